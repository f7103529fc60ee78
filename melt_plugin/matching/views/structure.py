"""The fraction of matched neighbours that two entities have in common."""

import torch
from torch import Tensor

from melt_plugin.common.io.namespaces import TYPE
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import sort_unique
from melt_plugin.matching.scoring.parameters import OVERLAP
from melt_plugin.matching.views.base import View
from melt_plugin.matching.views.context import Iteration, ViewContext
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.matching.views.key_overlap import (
    RoleStatistics,
    compute_key_overlap,
    compute_role_statistics,
)
from melt_plugin.matching.views.values import build_entity_keys
from melt_plugin.preprocess.task.bags import Bags, build_role_bags, compute_rarity

#: The number of candidates per entity and iteration proposed from matched neighbours.
_CANDIDATE_COUNT = 5


class StructureView(View):
    def propose_candidates(self, iteration: Iteration) -> Pairs:
        entity_keys = self.context.get_cached(build_entity_keys)
        return iteration.get_cached(_build_neighbour_bags).propose_candidates(
            _CANDIDATE_COUNT, iteration.query_mask, secondary_bags=entity_keys
        )

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        shared, unshared = compute_key_overlap(
            iteration.get_cached(_build_neighbour_bags), iteration.get_cached(compute_relation_roles), pairs
        )
        return FeatureTable(pairs, {"structure": shared, "structure.unshared": unshared})


def compute_relation_roles(iteration: Iteration) -> RoleStatistics:
    return compute_role_statistics(
        iteration.get_cached(_build_neighbour_bags), iteration.matched, iteration.belief
    )


def _build_neighbour_bags(iteration: Iteration) -> Bags:
    """Return each entity's matched neighbours. A key is a matched pair, and a role is a directed relation."""
    task, matched = iteration.context.task, iteration.matched
    edges = task.edges
    entity_index, entry = edges.lists[torch.cat([matched.source, matched.target])].flatten()
    key = entity_index % max(1, len(matched))
    _, inverse, fan_outs = torch.unique(
        pack_ids(entity_index, edges.role[entry]), return_inverse=True, return_counts=True
    )
    weight = (iteration.belief * _compute_independence(iteration))[key] * compute_rarity(fan_outs[inverse])
    keep = (task.category[edges.other[entry]] >= 0) & ~iteration.context.get_cached(
        _find_universal_type_edges
    )[entry]
    return build_role_bags(
        task, edges.other[entry][keep], key[keep], weight[keep], edges.role[entry][keep] ^ 1
    )


def _find_universal_type_edges(context: ViewContext) -> Tensor:
    """Return a mask of the class-to-instance edges whose class contains every typed instance of its graph."""
    task = context.task
    edges = task.edges
    is_type_edge = task.is_relation(edges.role >> 1, TYPE) & (edges.role & 1 == 1)
    typed_counts = torch.bincount(
        (sort_unique(edges.other[is_type_edge]) >= task.target_offset).long(), minlength=2
    )
    member_counts = torch.bincount(edges.owner[is_type_edge], minlength=task.size)[edges.owner]
    return is_type_edge & (member_counts == typed_counts[(edges.owner >= task.target_offset).long()])


def _compute_independence(iteration: Iteration) -> Tensor:
    """Return a weight per matched pair, lower if only its neighbours support it."""
    features = iteration.features
    direct_similarity = (
        features.get_column("name", 0)
        .maximum(features.get_column("lexical", 0))
        .maximum(2 * features.get_column("values", 0))
    )
    return 1 - OVERLAP.circularity_discount * (
        1 - features.pairs.reindex_values(direct_similarity.clamp(max=1), iteration.matched, 1)
    )
