"""Marginal probabilities of pairs, given that each entity has at most one counterpart."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import sum_by_group

_ITERATION_COUNT = 12
#: Keeps an entity's sum of odds accurate in float64 when one pair's odds are subtracted from it.
_MAX_LOG_ODDS = 30


def propagate_beliefs(pairs: Pairs, log_odds: Tensor, entity_count: int) -> Tensor:
    """Return each pair's marginal probability, by belief propagation on the bipartite graph.

    `log_odds` compares matching a pair with leaving both its entities unmatched. A pair without competitors
    keeps its own odds. A competitor has less effect the more likely its other entity is to match elsewhere.
    """
    odds = log_odds.double().clamp(max=_MAX_LOG_ODDS).exp()
    target_message = torch.ones_like(odds)
    for _ in range(_ITERATION_COUNT):
        source_message = odds * _compute_unmatched_probability(
            odds * target_message, pairs.source, entity_count
        )
        target_message = _compute_unmatched_probability(source_message, pairs.target, entity_count)
    weight = source_message * target_message
    # Before the messages converge, an entity's beliefs can sum to more than 1.
    belief = weight / (1 + weight)
    return (belief / sum_by_group(belief, pairs.source, entity_count)[pairs.source].clamp(min=1)).float()


def _compute_unmatched_probability(messages: Tensor, entity: Tensor, entity_count: int) -> Tensor:
    """Return, for each pair, the probability that no other pair matches its `entity`."""
    return 1 / (1 + (sum_by_group(messages, entity, entity_count)[entity] - messages).clamp(min=0))
