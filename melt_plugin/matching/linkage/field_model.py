"""The match weights of table records, corrected for correlated columns and for relatives."""

from dataclasses import dataclass, replace
from math import exp
from typing import Self

import torch
from torch import Tensor

from melt_plugin.compute.tensors.ragged import max_by_group, rank_by_group, sum_by_group
from melt_plugin.matching.linkage.column_roles import ColumnRoles
from melt_plugin.matching.linkage.comparison import Comparisons, FieldComparer
from melt_plugin.matching.linkage.match_weights import LEVEL_COUNT, MatchWeights, count_levels
from melt_plugin.matching.linkage.word_comparison import Level
from melt_plugin.matching.scoring.parameters import RECORDS

#: An agreement is discounted by its correlation with this many of the pair's stronger agreements.
_MAX_CONDITIONING_FIELDS = 4
#: The approximate number of field comparisons in the sample of neighbours.
_NEIGHBOUR_COMPARISON_COUNT = 80_000


class FieldStatistics:
    """What the field model needs that does not depend on beliefs."""

    def __init__(self, comparer: FieldComparer, column_roles: ColumnRoles, overlap_factor: float) -> None:
        """`overlap_factor` scales the positive weight of values that overlap and yet conflict."""
        columns = comparer.fields.columns
        self.comparer, self.overlap_factor = comparer, overlap_factor
        is_identity, is_household, is_key = (
            torch.stack([mask[columns.source], mask[columns.target]]) for mask in column_roles
        )
        self.is_household = is_household.any(0)
        self.is_identity, self.is_key = is_identity.any(0) & ~self.is_household, is_key.all(0)
        self.is_identity &= ~comparer.is_code
        cells_per_record = len(comparer.records.cells.owner) / max(1, int(comparer.records.described.sum()))
        self.neighbour_pairs, self.shared_field = comparer.sample_neighbours(
            int(_NEIGHBOUR_COMPARISON_COUNT / max(1, cells_per_record))
        )
        #: The comparisons of random pairs that are equal in `shared_field`.
        self.neighbours = comparer.compare_pairs(self.neighbour_pairs)


@dataclass(frozen=True)
class FieldModel:
    statistics: FieldStatistics
    weights: MatchWeights
    #: Of shape (fields, fields, levels): among non-matches that agree in the first field, how much more often
    #: than by chance the second has the level, divided by its `m`.
    correlation: Tensor

    @classmethod
    def from_beliefs(
        cls,
        statistics: FieldStatistics,
        comparisons: Comparisons,
        belief: Tensor,
        prior_log_odds: Tensor | float,
        pair_weight: Tensor | float = 1,
        sampling_step: int = 1,
    ) -> Self:
        """`comparisons` are those of every `sampling_step`-th candidate pair."""
        comparer, neighbours, shared_field = (
            statistics.comparer,
            statistics.neighbours,
            statistics.shared_field,
        )
        weights = MatchWeights.from_beliefs(
            comparisons,
            belief,
            comparer.random_comparisons,
            comparer.pair_counts / sampling_step,
            pair_weight,
        )
        is_household, field_count = statistics.is_household, len(comparer.fields)
        prior = (is_household[:, None, None] & is_household[:, None]).expand(-1, -1, LEVEL_COUNT).float()
        model = cls(statistics, weights, prior)
        weight = model.weigh_comparisons(neighbours)
        log_odds, negative_sum = (
            sum_by_group(terms, neighbours.pair, len(shared_field)) for terms in (weight, weight.clamp(max=0))
        )
        # A lack of evidence does not show that two records differ: that takes contradictions.
        is_different = (log_odds + prior_log_odds < RECORDS.contradiction_log_odds) & (
            negative_sum < RECORDS.contradiction_log_odds
        )
        is_different = is_different[neighbours.pair].float()
        by_field_pair = neighbours._replace(
            field=shared_field[neighbours.pair] * field_count + neighbours.field
        )
        counts, match_counts = (
            count_levels(by_field_pair, weight, field_count**2).view(field_count, field_count, LEVEL_COUNT)
            for weight in (is_different, 1 - is_different)
        )
        totals = counts.sum(2, keepdim=True)
        # Matches reach a likelihood ratio r with probability r at most, and must not pass for a correlation.
        excess = (counts - totals * weights.u - exp(RECORDS.contradiction_log_odds) * match_counts - 1).clamp(
            min=0
        )
        pseudo_count = RECORDS.prior_neighbour_count
        return replace(
            model, correlation=(excess / weights.m + pseudo_count * prior) / (totals + pseudo_count)
        )

    def weigh_comparisons(self, comparisons: Comparisons, own_counts: Tensor | float = 0) -> Tensor:
        """Return each row's match weight, given the pair's stronger agreements."""
        weight = self.weights.weigh_comparisons(comparisons, own_counts)
        weight *= torch.where(
            (weight > 0) & (comparisons.level <= Level.OTHER_NUMBER), self.statistics.overlap_factor, 1
        )
        rows = (weight > 0).nonzero()[:, 0]
        pair, field, agreement = comparisons.pair[rows], comparisons.field[rows], weight[rows]
        index, pair_count = (
            field * LEVEL_COUNT + comparisons.level[rows],
            int(pair.max()) + 1 if len(pair) else 0,
        )
        # The weight and the row in one integer, so that a grouped maximum returns both.
        uniqueness, discount = comparisons.uniqueness[rows], torch.zeros_like(agreement)
        strength = (agreement * uniqueness * 2**10).long() << 32 | torch.arange(len(rows), device=rows.device)
        odds = agreement.exp()
        for _ in range(_MAX_CONDITIONING_FIELDS):
            strongest = max_by_group(strength, pair, pair_count)[pair]
            strength, given = strength.masked_fill(strength == strongest, 0), strongest & (2**32 - 1)
            correlation = self.correlation.take(field[given] * self.weights.u.numel() + index)
            loss = (odds * correlation).log1p().minimum(agreement) * uniqueness[given]
            discount = discount.maximum(loss * (strength > 0))
        weight = weight.index_copy(0, rows, agreement - discount) * comparisons.uniqueness
        # One move changes several household fields, so all but the strongest contradiction count half.
        rows = (self.statistics.is_household[comparisons.field] & (weight < 0)).nonzero()[:, 0]
        is_repeated = rank_by_group(-weight[rows], comparisons.pair[rows]) > 0
        return weight.index_copy(0, rows, weight[rows] / (1 + is_repeated))

    def find_decisive_levels(self, comparisons: Comparisons, belief: Tensor) -> Tensor:
        """Return a mask of shape (fields, levels): the contradictions that mark relatives, and not errors.

        Among pairs that otherwise match, such a contradiction of an identity field is rare, and yet more
        frequent than the table's errors explain.
        """
        statistics = self.statistics
        counts = count_levels(comparisons, belief[comparisons.pair], len(statistics.is_identity))
        level = torch.arange(LEVEL_COUNT, device=counts.device)
        kinds = torch.stack([level <= Level.OVERLAP, level == Level.OTHER_NUMBER]).float()
        conflict_counts, totals = counts @ kinds.T, counts.sum(1)
        rates = conflict_counts.sum(1) / totals.clamp(min=1)
        is_other = ~torch.eye(len(rates), dtype=torch.bool, device=rates.device)
        is_other &= ~statistics.comparer.is_code & (totals > belief.sum() / 4)
        # Moves inflate the rates of household fields, and relatives those of the others.
        error_rate = torch.minimum(
            *(
                torch.where(mask, rates, torch.nan).nanmedian(1).values.nan_to_num()
                for mask in (is_other, is_other & ~statistics.is_household)
            )
        )
        error_counts = (RECORDS.relative_excess * error_rate * totals).masked_fill(
            ~statistics.is_household.any(), torch.inf
        )
        is_rare = conflict_counts.sum(1, keepdim=True) < RECORDS.max_relative_rate * belief.sum()
        is_decisive = is_rare & (
            (conflict_counts < RECORDS.prior_relative_count) | (conflict_counts > error_counts[:, None])
        )
        return (is_decisive.float() @ kinds > 0) & statistics.is_identity[:, None]

    def mask_relatives(self, comparisons: Comparisons, decisive_levels: Tensor, pair_count: int) -> Tensor:
        """Return a mask of the pairs with one of `decisive_levels`, and no equal key to overrule it."""
        is_decisive = decisive_levels.take(comparisons.field * LEVEL_COUNT + comparisons.level)
        has_equal_key = self.statistics.is_key[comparisons.field] & (comparisons.level == Level.EQUAL)
        return max_by_group(is_decisive + 2 * has_equal_key, comparisons.pair, pair_count) == 1

    def accept_identical(self, comparisons: Comparisons, log_odds: Tensor, max_field_count: int) -> Tensor:
        """Return `log_odds`, positive for the pairs that agree in most fields and differ in none.

        `max_field_count` is the number of fields that two complete records have.
        """
        is_counted = ~self.statistics.comparer.is_code[comparisons.field]
        agreement_counts, difference_counts = (
            sum_by_group((mask & is_counted).long(), comparisons.pair, len(log_odds))
            for mask in (comparisons.level >= Level.VARIANT, comparisons.level < Level.VARIANT)
        )
        is_identical = (difference_counts == 0) & (4 * agreement_counts >= 3 * max(1, max_field_count))
        return torch.where(is_identical, log_odds.clamp(min=-RECORDS.contradiction_log_odds), log_odds)
