"""Training the interaction model on a frozen encoder."""

import math
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor

from melt_plugin.common.errors import InputError
from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import RaggedIndex
from melt_plugin.compute.tensors.training_loop import TrainingStage, run_epochs, use_seed
from melt_plugin.matching.scoring.reweighting import fit_logistic
from melt_plugin.roberta_int.candidates import find_top_candidates
from melt_plugin.roberta_int.config import TrainingConfig
from melt_plugin.roberta_int.encoder_training import compute_margin_loss
from melt_plugin.roberta_int.features import Interactions
from melt_plugin.roberta_int.scorer import Examples, Scorer

#: The standard deviation of an uninformative prior.
_PRIOR_STD_DEV = 1000.0


def build_training_examples(interactions: Interactions, links: Pairs, config: TrainingConfig) -> Examples:
    """Return each training source paired with its nearest training targets.

    A link that retrieval misses is omitted, because the scorer never sees such pairs at inference.
    """
    pairs = find_top_candidates(interactions.vectors, links.source, links.target, config.candidates)
    return Examples.from_pairs(interactions, pairs)


def fit_scorer(
    examples: Examples,
    links: Pairs,
    config: TrainingConfig,
    *,
    checkpoint: Path | None = None,
    progress: Progress | None = None,
) -> Scorer:
    """Train a scorer to rank each of `links` above the other `examples` with the same source."""
    pairs, vectors = examples.pairs, examples.interactions.vectors
    is_link = pairs.is_in(links)
    positives, negatives = is_link.nonzero()[:, 0], (~is_link).nonzero()[:, 0]
    negatives_by_source = RaggedIndex.from_owners(pairs.source[negatives], len(vectors))
    positives = positives[negatives_by_source.sizes[pairs.source[positives]] > 0]
    if not len(positives):
        raise InputError(
            "no training link is among its source's candidates beside a wrong one; "
            "give more links, more candidates, or an encoder that knows the graphs' languages"
        )
    with use_seed(config.seed, vectors.device):
        scorer = Scorer(config, vectors.shape[1]).to(vectors.device)
    scorer.fit_standardisation(examples)

    def iterate_losses() -> Iterator[Tensor]:
        order = positives[torch.randperm(len(positives)).to(positives.device)]
        rows = torch.cat(
            [
                order[:, None],
                negatives[negatives_by_source[pairs.source[order]].sample_indices(config.scorer_negatives)],
            ],
            1,
        )
        for batch in torch.split(rows, config.scorer_batch):
            # Formula 8 gives a similarity, and formula 2 expects a distance.
            distance = -scorer(examples, batch.flatten()).view(batch.shape)
            yield compute_margin_loss(distance[:, :1], distance[:, 1:], config.scorer_margin)

    stage = TrainingStage(
        "scorer", config.scorer_epochs, config.scorer_rate, config.seed, checkpoint, progress
    )
    run_epochs(stage, scorer, math.ceil(len(positives) / config.scorer_batch), iterate_losses)
    has_link = torch.isin(pairs.source, links.source)
    scorer.calibration.copy_(
        fit_calibration(scorer.compute_similarities(examples)[has_link], is_link[has_link])
    )
    return scorer


def fit_calibration(scores: Tensor, is_positive: Tensor) -> Tensor:
    """Return the slope and offset of Platt scaling.

    Its smoothed labels keep both finite on separable `scores`.
    """
    scores, positive_count = scores.double(), is_positive.sum()
    labels = torch.where(
        is_positive, (positive_count + 1) / (positive_count + 2), 1 / (len(is_positive) - positive_count + 2)
    ).double()
    rows = torch.stack([scores, torch.ones_like(scores)], dim=1)
    return fit_logistic(rows, labels, _PRIOR_STD_DEV).float()
