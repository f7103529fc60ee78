"""Extracts a partition: some instances, the classes and properties they use, and their matched neighbours."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import look_up_values
from melt_plugin.graph.model import Ids, Mask
from melt_plugin.graph.relational_ops import filter_by_subject
from melt_plugin.pipeline.partitioning.shared_data import GraphSide, Indices, SharedData
from melt_plugin.preprocess.normalization.languages import Languages
from melt_plugin.preprocess.task import Task

#: The depth to which nested values are included.
_MAX_NESTING_DEPTH = 2


@dataclass(frozen=True)
class Partition:
    task: Task
    languages: Languages
    #: The included entities' ids in the global task and in this one. Both are sorted.
    global_ids: Tensor
    local_ids: Tensor
    #: One placeholder pair per matched pair that an instance of this partition links to.
    placeholder_pairs: Pairs

    def to_local_ids(self, entities: Tensor) -> Tensor:
        """Map global entity ids to local ones, or to -1 outside this partition."""
        return look_up_values(self.global_ids, self.local_ids, entities.to(self.task.device), -1)

    def to_local_pairs(self, pairs: Pairs) -> Pairs:
        """Return the global `pairs` that lie within this partition, with local ids."""
        source, target = self.to_local_ids(pairs.source), self.to_local_ids(pairs.target)
        return Pairs(pack_ids(source, target)[(source >= 0) & (target >= 0)])

    def to_global_pairs(self, pairs: Pairs) -> Pairs:
        """Return the local `pairs` with global ids, on the CPU."""
        source, target = (
            look_up_values(self.local_ids, self.global_ids, entities)
            for entities in (pairs.source, pairs.target)
        )
        return Pairs(pack_ids(source, target).cpu())


def extract_partition(
    shared_data: SharedData,
    instances: Indices,
    device: torch.device,
    match_ids: Ids,
    *,
    all_terms: bool = False,
) -> Partition:
    """Extract the partition of `instances` (global ids). `match_ids` is `MatchState.match_ids`."""
    subgraphs = [
        _select_subgraph(side, side.build_mask(instances), match_ids[side.span], all_terms)
        for side in shared_data.sides
    ]
    is_linked = np.zeros(len(match_ids), dtype=bool)
    for side, (is_selected, edges) in zip(shared_data.sides, subgraphs, strict=True):
        endpoints = edges[:, ::2].ravel()
        is_linked[match_ids[side.span].take(endpoints[~is_selected.take(endpoints)])] = True
    placeholder_ids, placeholder_count = (is_linked.cumsum() - 1).astype(np.int32), int(is_linked.sum())
    source, target = (
        side.graph.extract_subgraph(
            is_selected, edges, placeholder_ids.take(match_ids[side.span]), placeholder_count
        )
        for side, (is_selected, edges) in zip(shared_data.sides, subgraphs, strict=True)
    )
    task = Task(source, target, device)
    global_ids = task.make_tensor(
        np.flatnonzero(np.concatenate([is_selected for is_selected, _ in subgraphs]))
    )
    local_ids = torch.arange(len(global_ids), device=device) + placeholder_count * (
        global_ids >= shared_data.target_offset
    )
    placeholder_offsets = torch.arange(-placeholder_count, 0, device=device)
    tags = [
        side_tags[is_selected.take(side.graph.tables.names[:, 0])]
        for side_tags, side, (is_selected, _) in zip(
            shared_data.languages.name_tags, shared_data.sides, subgraphs, strict=True
        )
    ]
    return Partition(
        task,
        replace(shared_data.languages, name_tags=tags),
        global_ids,
        local_ids,
        Pairs(pack_ids(task.target_offset + placeholder_offsets, task.size + placeholder_offsets)),
    )


def _select_subgraph(side: GraphSide, is_selected: Mask, match_ids: Ids, all_terms: bool) -> tuple[Mask, Ids]:
    """Return the entity mask and the edges of the subgraph around the instances in `is_selected`."""
    tables = side.graph.tables
    for _ in range(_MAX_NESTING_DEPTH * bool(side.is_nested.any())):
        tails = filter_by_subject(is_selected, tables.edges)[:, 2]
        is_selected[tails[side.is_nested.take(tails)]] = True
    edges = side.get_incident_edges(is_selected)
    is_available = is_selected | side.is_term | (match_ids >= 0)
    edges = edges[is_available.take(edges[:, 0]) & is_available.take(edges[:, 2])]
    is_used = np.full_like(is_selected, all_terms)
    is_used[edges] = is_used[filter_by_subject(is_selected, tables.attributes)[:, 1]] = is_used[
        side.relations
    ] = True
    used_terms = side.is_term & is_used
    term_edges = filter_by_subject(used_terms, tables.edges)
    term_edges = term_edges[used_terms.take(term_edges[:, 1]) & used_terms.take(term_edges[:, 2])]
    return is_selected | used_terms, np.concatenate([edges, term_edges])
