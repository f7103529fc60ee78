"""Detects whether one graph contains duplicate records."""

from typing import NamedTuple

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import rank_by_group, sum_by_group
from melt_plugin.matching.scoring.belief_propagation import propagate_beliefs

#: A pair scores like a match if its log-odds reach this quantile of the mutual best pairs.
_MATCH_QUANTILE = 0.3
#: Duplicates are detected if they exceed the count expected from similar non-matches by this factor.
_MIN_EXCESS_FACTOR = 3
#: The excess must also be more than this fraction of the matches.
_MIN_DUPLICATE_RATE = 0.02


class Duplication(NamedTuple):
    side: int
    #: The mean number of duplicates per match.
    rate: float


def detect_duplication(pairs: Pairs, log_odds: Tensor, entity_count: int) -> Duplication | None:
    """Return the side, 0 or 1, on which several records often match one record, or None.

    A second candidate that scores like a match is a duplicate or a similar non-match. The latter is as likely
    as any record to have its own counterpart; a duplicate has none.
    """
    sides = pairs.source, pairs.target
    is_top_ranked = [rank_by_group(log_odds, entities) == 0 for entities in sides]
    matches = is_top_ranked[0] & is_top_ranked[1] & (log_odds > 0)
    match_count = int(matches.sum())
    if not match_count:
        return None
    scores_like_match = log_odds >= log_odds[matches].kthvalue(1 + int(_MATCH_QUANTILE * match_count)).values
    is_matched = (
        torch.bincount(torch.cat([entities[matches] for entities in sides]), minlength=entity_count) > 0
    )
    excess, surplus_counts = [], []
    for side in (0, 1):
        secondary = scores_like_match & ~matches & is_matched[sides[1 - side]]
        surplus_count, matched_elsewhere = (
            (secondary & is_top_ranked[side]).sum(),
            (secondary & is_matched[sides[side]]).sum(),
        )
        unmatched = is_top_ranked[side].sum() - match_count - surplus_count
        excess.append(
            float(
                surplus_count - _MIN_EXCESS_FACTOR * (matched_elsewhere + 1) * (1 + unmatched / match_count)
            )
        )
        surplus_counts.append(int(surplus_count))
    side = excess.index(max(excess))
    # A surplus that occurs on both sides is not caused by duplicates.
    rate = (excess[side] - surplus_counts[1 - side]) / match_count
    return Duplication(side, rate / (1 - _MATCH_QUANTILE)) if rate > _MIN_DUPLICATE_RATE else None


def compute_beliefs(pairs: Pairs, log_odds: Tensor, entity_count: int, *, one_to_one: bool) -> Tensor:
    """Return each pair's probability, given its competitors.

    Unless `one_to_one` is set, the records of a side with duplicates can share a counterpart.
    """
    duplication = None if one_to_one else detect_duplication(pairs, log_odds, entity_count)
    if duplication is None:
        return propagate_beliefs(pairs, log_odds, entity_count)
    entity, counterpart = (pairs.target, pairs.source) if duplication.side else (pairs.source, pairs.target)
    odds = log_odds.double().clamp(max=30).exp() * torch.where(
        rank_by_group(log_odds, counterpart) == 0, 1, min(1, duplication.rate)
    )
    return (odds / (1 + sum_by_group(odds, entity, entity_count)[entity])).float()
