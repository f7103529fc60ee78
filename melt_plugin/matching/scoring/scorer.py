"""Converts the views' features to log-odds: a weighted sum plus a bias."""

from collections.abc import Sequence

import torch
from torch import Tensor

from melt_plugin.matching.scoring.parameters import BIAS, COVERAGE_WEIGHT, SIMILARITY, WEIGHTS, Weight
from melt_plugin.matching.views.feature_table import FeatureTable

#: These views are independent of a record's fields. The contradiction ceiling does not apply to them.
INDEPENDENT_VIEWS = ("references", "structure", "trained", "judge")


def compute_contributions(
    features: FeatureTable, views: Sequence[str], category: Tensor, coverage: Tensor
) -> FeatureTable:
    """Return what each of `views` and the bias (column `bar`) add to each pair's log-odds.

    `category` is indexed by entity, and `coverage` by entity category.
    """
    contributions, pair_category = weigh_features(features, views, category), category[features.pairs.source]
    contributions["bar"] = (_to_tensor(BIAS, coverage) + _to_tensor(COVERAGE_WEIGHT, coverage) * coverage)[
        pair_category
    ]
    if "contradiction" in contributions:
        capped_sum = sum(
            contribution for name, contribution in contributions.items() if name not in INDEPENDENT_VIEWS
        )
        contributions["contradiction"] += (
            features.get_column("contradiction.ceiling", torch.inf) - capped_sum
        ).clamp(max=0)
    return FeatureTable(features.pairs, contributions)


def weigh_features(features: FeatureTable, views: Sequence[str], category: Tensor) -> dict[str, Tensor]:
    """Return the log-odds contribution of each of `views` that has a weighted column in `features`."""
    pair_category = category[features.pairs.source]
    has_unequal_names = features.get_column("name.likeness", 1) < SIMILARITY.equal_similarity
    contributions: dict[str, Tensor] = {}
    for column in features.columns:
        view, _, suffix = column.partition(".")
        if weight := WEIGHTS.get(column):
            term = _to_tensor(weight, category)[pair_category] * (
                features.get_column(column, weight.neutral) - weight.neutral
            )
            term = term * has_unequal_names if weight.unequal_names else term
        elif suffix == "log_odds":
            term = features.get_column(column, 0)
        else:
            continue
        contributions[view] = contributions.get(view, 0) + term
    return {view: contributions[view] for view in views if view in contributions}


def _to_tensor(weight: Weight, like: Tensor) -> Tensor:
    return like.new_tensor([weight.classes, weight.properties, weight.instances], dtype=torch.float32)
