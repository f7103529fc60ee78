"""Evidence from exclusivity: whether a better pair matches either record, relative to the base rate.

A record has at most one counterpart. The records of a non-match have a better pair as often as any records
do, and those of a match rarely. This separates the two without labels.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from melt_plugin.compute.tensors.hashing import hash_integers
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import group_keys, max_by_group, rank_by_group, sum_by_group
from melt_plugin.preprocess.normalization.records import Records

#: The pseudo-count with which the whole graph's rate smooths the rate of one kind of record.
_PRIOR_RECORD_COUNT = 50
#: The slope at which a pair's probability decreases with a better pair's margin in log-odds.
_MARGIN_SCALE = 2
#: Log-odds are clamped to this magnitude, so that one sort key can hold both kind and log-odds.
_MAX_LOG_ODDS = 100


class ExclusivityModel:
    """`sides` are the sides whose records have at most one counterpart.

    Records have the same kind if they fill the same columns. Rates are per kind: in a table of films and
    actors, most films but few actors may have a counterpart.
    """

    def __init__(self, records: Records, pairs: Pairs, sides: Sequence[int]) -> None:
        cells = records.cells
        column_hashes = torch.zeros_like(records.inputs.category).index_add_(
            0, cells.owner, hash_integers(cells.column)
        )
        #: For each side: each record's kind, and each pair's record index.
        self._sides = []
        for side in sides:
            entities, record_index = group_keys((pairs.source, pairs.target)[side])
            self._sides.append((group_keys(column_hashes[entities])[1], record_index))

    def compute_log_likelihood_ratio(self, log_odds: Tensor) -> Tensor:
        """Return each log-likelihood ratio, match to non-match, of no better pair using its records."""
        log_odds = log_odds.clamp(1 - _MAX_LOG_ODDS, _MAX_LOG_ODDS - 1)
        is_mutual_best = torch.stack(
            [rank_by_group(log_odds, record_index) == 0 for _, record_index in self._sides]
        ).all(0)
        log_ratio = torch.zeros_like(log_odds)
        for kind, record_index in self._sides:
            best_log_odds = max_by_group(
                log_odds[is_mutual_best], record_index[is_mutual_best], len(kind), -_MAX_LOG_ODDS
            )
            base_rate = (torch.searchsorted(best_log_odds.sort().values, log_odds, right=True) + 1) / (
                len(kind) + 1
            )
            kind_offset = kind.double() * 4 * _MAX_LOG_ODDS
            sorted_keys, sizes = (kind_offset + best_log_odds).sort().values, torch.bincount(kind)
            lower_count = (
                torch.searchsorted(sorted_keys, kind_offset[record_index] + log_odds, right=True)
                - (sizes.cumsum(0) - sizes)[kind[record_index]]
            )
            margin = log_odds - best_log_odds[record_index]
            log_ratio += (
                F.logsigmoid(_MARGIN_SCALE * margin) * (margin < 0)
                - _smooth_fraction(lower_count, sizes[kind[record_index]], base_rate).log()
            )
        return log_ratio

    def compute_log_unmatched_rate(self, belief: Tensor) -> Tensor:
        """Return the log-probability that records of each pair's kinds are unmatched."""
        log_rate = torch.zeros_like(belief)
        for kind, record_index in self._sides:
            unmatched, sizes = (
                1 - sum_by_group(belief, record_index, len(kind)).clamp(max=1),
                torch.bincount(kind),
            )
            base_rate = (unmatched.sum() + 2) / (len(kind) + 2)
            log_rate += _smooth_fraction(sum_by_group(unmatched, kind, len(sizes)), sizes, base_rate).log()[
                kind[record_index]
            ]
        return log_rate


def _smooth_fraction(count: Tensor, total: Tensor, base_rate: Tensor) -> Tensor:
    return (count + _PRIOR_RECORD_COUNT * base_rate) / (total + _PRIOR_RECORD_COUNT)
