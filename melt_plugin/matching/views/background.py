"""Penalizes pairs that a background graph distinguishes."""

import torch

from melt_plugin.compute.tensors.multimap import Multimap
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import RaggedIndex
from melt_plugin.matching.views.base import Phase, View
from melt_plugin.matching.views.context import Iteration
from melt_plugin.matching.views.feature_table import FeatureTable


class BackgroundView(View):
    """Flags pairs that map to parent and child, or sibling, background concepts and to no common one."""

    phases = Phase.ON_ADMISSION

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        if not self.context.background_graphs:
            return FeatureTable(pairs)
        same, related = torch.zeros(2, len(pairs), device=pairs.codes.device)
        for background_graph in self.context.background_graphs:
            links, parents = background_graph.links, background_graph.parents
            concepts = RaggedIndex.from_owners(links.source, self.context.task.size)
            pair, left, right = concepts[pairs.source].cross_join(concepts[pairs.target])
            left, right = links.target[left], links.target[right]
            link_index, parent = Multimap.from_rows(
                parents.source, parents.target, len(background_graph.names.lists.sizes)
            ).look_up(left)
            is_parent_or_sibling = (parent == right[link_index]) | Pairs(
                pack_ids(right[link_index], parent)
            ).is_in(parents)
            same[pair[left == right]] = 1
            related[pair[Pairs(pack_ids(right, left)).is_in(parents)]] = related[
                pair[link_index[is_parent_or_sibling]]
            ] = 1
        return FeatureTable(pairs, {"background.apart": related * (1 - same)})
