"""Per-field agreement and disagreement of a graph's instances, weighted by the Fellegi-Sunter model."""

from functools import cached_property

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import sort_unique, sum_by_group
from melt_plugin.matching.linkage.column_matching import match_columns
from melt_plugin.matching.linkage.comparison import FieldComparer
from melt_plugin.matching.linkage.match_weights import MatchWeights, compute_ceiling, weight_to_score
from melt_plugin.matching.scoring.parameters import RECORDS
from melt_plugin.matching.views.base import Phase, View
from melt_plugin.matching.views.context import Iteration
from melt_plugin.matching.views.feature_table import UNKNOWN, FeatureTable
from melt_plugin.matching.views.record_inputs import filter_record_pairs, find_nearest_records, load_records
from melt_plugin.matching.views.text import compute_name_discount


class FieldView(View):
    """`fields` is the evidence for a pair, and `contradiction` the evidence against it."""

    phases = Phase.EACH_ITERATION

    @cached_property
    def _comparer(self) -> FieldComparer:
        context, records = self.context, self.context.get_cached(load_records)
        confident_pairs = context.anchors | context.get_cached(find_nearest_records).confident_pairs
        return FieldComparer(records, match_columns(records, confident_pairs))

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        context, partition_context = self.context, self.context.task.partition_context
        pairs = filter_record_pairs(context, pairs)
        if not len(pairs):
            return FeatureTable(pairs)
        comparer, belief = self._comparer, iteration.matched.reindex_values(iteration.belief, pairs)
        comparisons = comparer.compare_cached(pairs)
        if not iteration.features.is_known("fields").any():
            belief = belief.maximum(
                0.95 * pairs.is_in(context.get_cached(find_nearest_records).confident_pairs)
            )
        pair_weight = partition_context.compute_pair_weights(pairs) if partition_context else 1
        weight = MatchWeights.from_beliefs(
            comparisons, belief, comparer.random_comparisons, comparer.pair_counts, pair_weight
        ).weigh_comparisons(comparisons, (belief * pair_weight)[comparisons.pair])
        weight *= torch.where(weight > 0, "fields" in context.views, "contradiction" in context.views)
        is_compared = torch.bincount(comparisons.pair, minlength=len(pairs)) > 0

        def sum_by_pair(terms: Tensor) -> Tensor:
            return sum_by_group(terms, comparisons.pair, len(pairs)).masked_fill(~is_compared, UNKNOWN)

        # Agreement is capped and scaled down, because the view `values` counts it too.
        agreement = sum_by_pair(weight.clamp(min=0)).clamp(max=RECORDS.max_agreement)
        agreement *= RECORDS.graph_agreement_factor * compute_name_discount(iteration, pairs)
        conflict = 2 * sum_by_pair((weight + RECORDS.conflict_tolerance).clamp(max=0))
        prior = ((belief.sum() + 1) / (len(sort_unique(pairs.source)) * len(sort_unique(pairs.target)))).log()
        # An entity's text can have several codes, so a different one is no contradiction.
        negative_sum = sum_by_pair(weight.clamp(max=0) * ~comparer.is_code[comparisons.field])
        columns = {
            "fields": weight_to_score(agreement),
            "contradiction": weight_to_score(conflict),
            "fields.log_odds": agreement,
            "contradiction.log_odds": conflict,
            "contradiction.ceiling": compute_ceiling(prior, sum_by_pair(weight), negative_sum),
        }
        return FeatureTable(pairs, columns)
