"""RoBERTa-INT's neighbour interaction, with its relation mask and multi-hop pairings."""

import torch
from torch import Tensor
from torch.nn import functional as F

from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import (
    RaggedIndex,
    find_indices,
    group_keys,
    rank_by_group,
    sort_unique,
)
from melt_plugin.matching.views.kernels import ItemLists, compute_interaction
from melt_plugin.preprocess.task import Task


class NeighbourView:
    """Compares the names of two entities' neighbours.

    `vector_rows` is each entity's row in `vectors`, or -1 if it has no name. Each entity retains its
    `max_items` most discriminative neighbours: those that the fewest entities reach by the same relation.
    """

    def __init__(
        self,
        task: Task,
        vectors: Tensor,
        vector_rows: Tensor,
        max_items: int,
        *,
        masked: bool = True,
        hops: int = 2,
    ) -> None:
        self._task, self._vectors, self._vector_rows, self._max_items, self._hops = (
            task,
            vectors,
            vector_rows,
            max_items,
            hops,
        )
        edges = task.edges
        relations, self._relation = group_keys(edges.role >> 1)
        named_edges = (vector_rows[edges.other] >= 0).nonzero()[:, 0]
        self._masks = self._compute_relation_vectors(named_edges, len(relations)) if masked else None
        self._edge = named_edges[
            rank_by_group(-edges.fan_out[named_edges], edges.owner[named_edges]) < max_items
        ]
        self._lists = RaggedIndex.from_owners(edges.owner[self._edge], task.size)

    def __call__(self, pairs: Pairs) -> Tensor:
        """Return kernel features for the hop pairings (1, 1), (1, 2), (2, 1) and (2, 2)."""
        hop_lists = [self.get_first_hop()]
        if self._hops > 1:
            hop_lists.append(self.compute_second_hop(sort_unique(torch.cat([pairs.source, pairs.target]))))
        return torch.cat(
            [
                compute_interaction(left, right, pairs.source, pairs.target, self._vectors, self._masks)
                for left in hop_lists
                for right in hop_lists
            ],
            dim=1,
        )

    def get_first_hop(self) -> ItemLists:
        return self._build_item_lists(self._lists, self._edge)

    def compute_second_hop(self, entities: Tensor) -> ItemLists:
        """Return the entities exactly two edges from the sorted `entities`, masked by the second relation."""
        edges = self._task.edges
        batch_edges = []
        for batch in entities.split(max(1, 2**22 // self._max_items**2)):
            owner_index, first = self._lists[batch].flatten()
            owner, middle = batch[owner_index], edges.other[self._edge[first]]
            one_hop_codes = sort_unique(torch.cat([pack_ids(owner, middle), pack_ids(batch, batch)]))
            owner_index, second = self._lists[middle].flatten()
            owner, degree, edge = (
                owner[owner_index],
                self._lists.sizes[middle][owner_index],
                self._edge[second],
            )
            is_two_hop = find_indices(one_hop_codes, pack_ids(owner, edges.other[edge])) < 0
            owner, degree, edge = owner[is_two_hop], degree[is_two_hop], edge[is_two_hop]
            is_first = rank_by_group(-degree, group_keys(pack_ids(owner, edges.other[edge]))[1]) == 0
            owner, degree, edge = owner[is_first], degree[is_first], edge[is_first]
            batch_edges.append(torch.stack([owner, edge])[:, rank_by_group(-degree, owner) < self._max_items])
        owner, edge = torch.cat(batch_edges, dim=1)
        return self._build_item_lists(RaggedIndex.from_owners(owner, self._task.size), edge)

    def _build_item_lists(self, lists: RaggedIndex, edge: Tensor) -> ItemLists:
        return ItemLists(lists, self._vector_rows[self._task.edges.other[edge]], self._relation[edge])

    def _compute_relation_vectors(self, named_edges: Tensor, relation_count: int) -> Tensor:
        """Return, per relation, the normalized concatenation of its mean head and mean tail vectors."""
        edges = self._task.edges
        # A backward edge leads to a head, a forward edge to a tail.
        end, order = (2 * self._relation[named_edges] + 1 - (edges.role[named_edges] & 1)).sort(stable=True)
        rows = self._vector_rows[edges.other[named_edges]][order]
        means = F.embedding_bag(
            rows, self._vectors, RaggedIndex.from_owners(end, 2 * relation_count).starts, mode="mean"
        )
        return F.normalize(means.view(relation_count, 2 * self._vectors.shape[1]).float()).to(means.dtype)
