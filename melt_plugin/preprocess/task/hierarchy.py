"""Traversal of a hierarchy, upwards or downwards. Cycles are allowed."""

from typing import Self

import torch
from torch import Tensor

from melt_plugin.common.io.namespaces import PARENT
from melt_plugin.compute.tensors.multimap import Multimap
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import find_indices, sort_unique
from melt_plugin.preprocess.task import Task


class Hierarchy(Multimap):
    """Maps each entity to its parents, or to its children if the edges are reversed."""

    @classmethod
    def from_task(
        cls, task: Task, *relations: str, downward: bool = False, max_fan_out: int | None = None
    ) -> Self:
        """Follow the built-in `relations` (default `PARENT`), at most `max_fan_out` edges per entity."""
        edges = [task.get_neighbours(iri, backwards=downward) for iri in relations or (PARENT,)]
        start, end = (torch.cat(column) for column in zip(*edges, strict=True))
        return cls.from_rows(start, end, task.size, max_fan_out)

    def find_ancestors(self, entities: Tensor, max_depth: int) -> Pairs:
        """Return (entity, ancestor) pairs, 1 to `max_depth` edges apart, for each of `entities`."""
        ancestors, frontier = Pairs(entities[:0]), Pairs.from_ids(entities, entities)
        for _ in range(max_depth):
            row, parent = self.look_up(frontier.target)
            frontier = Pairs.from_ids(frontier.source[row], parent)
            frontier = frontier[~frontier.is_in(ancestors)]
            if not len(frontier):
                break
            ancestors |= frontier
        return ancestors

    def find_ancestor_rows(self, pairs: Pairs, max_depth: int) -> tuple[Tensor, Tensor]:
        """Return rows (i, j) of `pairs` with the same source, where target j is an ancestor of target i."""
        ancestors = self.find_ancestors(pairs.target, max_depth)
        ancestor_map = Multimap.from_rows(ancestors.source, ancestors.target, len(self.lists.sizes))
        row, ancestor = ancestor_map.look_up(pairs.target)
        ancestor_row = find_indices(pairs.codes, pack_ids(pairs.source[row], ancestor))
        is_valid = (ancestor_row >= 0) & (ancestor_row != row)
        return row[is_valid], ancestor_row[is_valid]

    def mask_reachable(self, roots: Tensor) -> Tensor:
        """Return a mask of `roots` and all entities reachable from them, in time linear in the edge count."""
        visited = torch.zeros_like(self.lists.sizes, dtype=torch.bool)
        while len(roots):
            visited[roots] = True
            roots = sort_unique(self.look_up(roots)[1])
            roots = roots[~visited[roots]]
        return visited
