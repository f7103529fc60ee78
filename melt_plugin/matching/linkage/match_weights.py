"""Fellegi-Sunter match weights: the log-likelihood ratio log(m / u) of each comparison.

`m` is the frequency of a level among matches, and `u` its frequency among non-matches.
"""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from melt_plugin.compute.tensors.ragged import sum_by_group
from melt_plugin.matching.linkage.comparison import Comparisons
from melt_plugin.matching.linkage.word_comparison import Level
from melt_plugin.matching.scoring.parameters import RECORDS

LEVEL_COUNT = Level.EQUAL + 1
#: The maximum magnitude of one field's weight.
_MAX_MATCH_WEIGHT = 12
#: The match weight at which a view's score is 0.5.
_HALF_SCORE_WEIGHT = 5


@dataclass(frozen=True)
class MatchWeights:
    #: Of shape (fields, levels): the smoothed counts among matches, and `u`.
    match_counts: Tensor
    u: Tensor

    @classmethod
    def from_beliefs(
        cls,
        comparisons: Comparisons,
        belief: Tensor,
        random_comparisons: Comparisons,
        pair_counts: Tensor,
        pair_weight: Tensor | float = 1,
    ) -> Self:
        """`pair_counts` is the number of record pairs that fill each field, and `pair_weight` the weight with
        which each pair counts as a match.
        """
        field_count = len(pair_counts)
        match_counts = count_levels(comparisons, (belief * pair_weight)[comparisons.pair], field_count)
        match_counts += RECORDS.prior_level_count
        match_counts[:, Level.EQUAL] += 1
        random_counts = count_levels(
            random_comparisons, torch.ones_like(random_comparisons.frequency), field_count
        )
        # Random pairs rarely reach high levels, so those are estimated from the non-matching candidates.
        non_match_counts = count_levels(comparisons, (1 - belief)[comparisons.pair], field_count) + 1
        u = torch.maximum(
            random_counts / random_counts.sum(1, keepdim=True), non_match_counts / pair_counts[:, None]
        )
        return cls(match_counts, u.clamp(max=1))

    @property
    def m(self) -> Tensor:
        return self.match_counts / self.match_counts.sum(1, keepdim=True)

    def weigh_comparisons(self, comparisons: Comparisons, own_counts: Tensor | float = 0) -> Tensor:
        """Return each row's match weight. Its `own_counts` are left out of its estimate of `m`."""
        index = comparisons.field * LEVEL_COUNT + comparisons.level
        m = (self.match_counts.take(index) - own_counts) / (
            self.match_counts.sum(1)[comparisons.field] - own_counts
        )
        # Agreement on a frequent value has a lower weight.
        weight = torch.where(
            comparisons.level == Level.EQUAL,
            (m / comparisons.frequency).clamp(min=1),
            torch.minimum(m / self.u.take(index), 1 / comparisons.frequency),
        )
        return weight.log().clamp(-_MAX_MATCH_WEIGHT, _MAX_MATCH_WEIGHT)


def count_levels(comparisons: Comparisons, weight: Tensor, field_count: int) -> Tensor:
    """Return the sum of each row's `weight`, of shape (fields, levels)."""
    index = comparisons.field * LEVEL_COUNT + comparisons.level
    return sum_by_group(weight, index, field_count * LEVEL_COUNT).view(field_count, LEVEL_COUNT)


def compute_ceiling(prior_log_odds: Tensor, weight_sum: Tensor, negative_sum: Tensor) -> Tensor:
    """Return the maximum log-odds of each pair, which is infinite unless its values contradict each other.

    It depends only on match weights, so an equal name or a lack of competitors cannot override it.
    """
    ceiling = prior_log_odds + weight_sum + RECORDS.ceiling_relief * (weight_sum - 1).clamp(min=0)
    return torch.where(negative_sum < RECORDS.contradiction_log_odds, ceiling, torch.inf)


def weight_to_score(weight: Tensor) -> Tensor:
    """Return a view's score, from 0 to 1, for the magnitude of `weight`."""
    return weight.abs() / (weight.abs() + _HALF_SCORE_WEIGHT)
