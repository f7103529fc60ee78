"""The log-odds by which a source's targets are ranked."""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass
class RankingParameters:
    #: The log-odds per unit of each feature, and those of a pair whose features are all 0.
    weights: dict[str, float]
    bias: float


@dataclass
class CrosswalkParameters(RankingParameters):
    #: The weight in a term's context of its parent and of its children, and per further ancestor.
    decay: float = 0.5
    #: Labels with a higher cosine may be equivalent.
    anchor_cosine: float = 0.6
    #: Lower hubness is no evidence: all targets have it if the sources are few or unrelated to them.
    min_hubness: float = 0.3


ANNOTATION = RankingParameters(
    {
        "overlap": 2.4,
        "target_overlap": 1.6,
        "synonymy": 1.2,
        "conflict": -0.8,
        "reliability": 1.6,
        "label": 0.4,
        "retained": 0.8,
        "exactness": 0.6,
        "coverage": 0.8,
        "centroid": 0.8,
        "descendants": 0.2,
        "sameness": 0.8,
        "context": 20,
        "translation": 8,
    },
    bias=-7.2,
)
CROSSWALK = CrosswalkParameters(
    {
        "label_cosine": 3.5,
        "context_cosine": 11,
        "ngram_cosine": 2.8,
        "hubness": -7.3,
        "equal": 3,
        "leaf": 0.5,
        "residual": 0.7,
        "parent": 2.3,
        "siblings": 1.2,
        "outside": -4,
        "inherited": 1.5,
        "claimed": -2.5,
    },
    bias=-3.5,
)


def compute_ranking_score(columns: Mapping[str, Tensor], parameters: RankingParameters) -> Tensor:
    """Return the log-odds from those `columns` that have a weight in `parameters`."""
    terms = [weight * columns[name] for name, weight in parameters.weights.items() if name in columns]
    return torch.stack(terms).sum(0) + parameters.bias
