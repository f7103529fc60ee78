"""Selects the pairs to ask the judge about."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import max_by_group, rank_by_group
from melt_plugin.matching.scoring.scored_pairs import ScoredPairs
from melt_plugin.matching.selection.selection import select_one_to_one

#: Control pairs count as positive from the first confidence, and as negative below the second.
_MIN_POSITIVE_CONFIDENCE = 0.9
_MAX_NEGATIVE_CONFIDENCE = 0.02
#: A question with less utility is not asked, whatever the budget.
_MIN_UTILITY = 1e-3


def select_control_pairs(
    scored_pairs: ScoredPairs, anchors: Pairs, is_eligible: Tensor, positive_count: int, negative_count: int
) -> Tensor:
    """Return a mask of up to `positive_count` certain matches and `negative_count` certain non-matches.

    Positives are preferably anchors. Negatives are preferably runners-up of confident pairs, which look
    similar.
    """
    confidence, competitor_confidence = scored_pairs.confidence, get_competitor_confidence(scored_pairs)
    margin = confidence - competitor_confidence + scored_pairs.pairs.is_in(anchors)
    positives = _select_top_k(margin, is_eligible & (confidence >= _MIN_POSITIVE_CONFIDENCE), positive_count)
    return positives | _select_top_k(
        confidence + (competitor_confidence >= _MIN_POSITIVE_CONFIDENCE),
        is_eligible & (confidence < _MAX_NEGATIVE_CONFIDENCE),
        negative_count,
    )


def select_uncertain_pairs(
    scored_pairs: ScoredPairs, utilities: Tensor, is_eligible: Tensor, count: int
) -> Tensor:
    """Return a mask of up to `count` pairs of highest utility.

    No two compete, as one answer may decide both.
    """
    is_eligible = is_eligible & (utilities >= _MIN_UTILITY)
    return _select_top_k(
        utilities,
        select_one_to_one(scored_pairs.pairs, utilities, _select_top_k(utilities, is_eligible, 2 * count)),
        count,
    )


def get_competitor_confidence(scored_pairs: ScoredPairs) -> Tensor:
    """Return, per pair, the highest confidence of another pair with the same source or target."""
    confidence, by_side = scored_pairs.confidence, []
    for entities in (scored_pairs.pairs.source, scored_pairs.pairs.target):
        entity_count, is_best = int(entities.max()) + 1, rank_by_group(confidence, entities) == 0
        best, second = (
            max_by_group(confidence, entities, entity_count),
            max_by_group(confidence * ~is_best, entities, entity_count),
        )
        by_side.append(torch.where(is_best, second[entities], best[entities]))
    return torch.maximum(*by_side)


def _select_top_k(scores: Tensor, is_eligible: Tensor, count: int) -> Tensor:
    indices = is_eligible.nonzero()[:, 0]
    top_indices = indices[scores[indices].argsort(descending=True, stable=True)[:count]]
    return torch.zeros_like(is_eligible).index_fill_(0, top_indices, True)
