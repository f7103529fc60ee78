"""The fraction of values, and of their words, that two entities have in common."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.views.base import CANDIDATES_PER_KEY_KIND, View
from melt_plugin.matching.views.context import Iteration, ViewContext
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.matching.views.key_overlap import (
    RoleStatistics,
    compute_key_overlap,
    compute_role_statistics,
)
from melt_plugin.matching.views.record_inputs import build_values
from melt_plugin.preprocess.normalization.values import build_value_bags
from melt_plugin.preprocess.task.bags import Bags


class ValueView(View):
    def retrieve_candidates(self, unmatched: Tensor) -> Pairs:
        return self.context.get_cached(_build_value_bags).propose_candidates(
            CANDIDATES_PER_KEY_KIND, unmatched, secondary_bags=self.context.get_cached(_build_name_keys)
        )

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        shared, unshared = compute_key_overlap(
            self.context.get_cached(_build_value_bags), iteration.get_cached(compute_attribute_roles), pairs
        )
        return FeatureTable(pairs, {"values": shared, "values.unshared": unshared})


def compute_attribute_roles(iteration: Iteration) -> RoleStatistics:
    return compute_role_statistics(
        iteration.context.get_cached(_build_value_bags), iteration.matched, iteration.belief
    )


def _build_value_bags(context: ViewContext) -> Bags:
    return build_value_bags(context.task, context.get_cached(build_values))


def _build_name_keys(context: ViewContext) -> Bags:
    names = context.names
    return Bags(context.task, names.owner, context.words.key[names.phrase], names.reliability)


def build_entity_keys(context: ViewContext) -> Bags:
    """Return bags of each entity's whole values and names."""
    bags, names = context.get_cached(_build_value_bags), context.get_cached(_build_name_keys)
    is_whole_value = bags.role & 1 == 0
    return Bags(
        context.task,
        torch.cat([bags.owner[is_whole_value], names.owner]),
        torch.cat([2 * bags.key[is_whole_value], 2 * names.key + 1]),
        torch.cat([bags.weight[is_whole_value], names.weight]),
    )
