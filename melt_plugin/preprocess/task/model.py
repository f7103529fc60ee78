"""Two graphs as one set of tensors, and pairs of their entities."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from melt_plugin.common.io.identifiers import DEFAULT_BASE
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import RaggedIndex
from melt_plugin.graph import Graph, Kind
from melt_plugin.graph.label_graph import build_label_graph
from melt_plugin.graph.vocabulary import DISJOINT


class EntityCategory(IntEnum):
    """Entities are paired only within one category."""

    NONE = -1
    CLASS = 0
    PROPERTY = 1
    INSTANCE = 2


_CATEGORY_BY_KIND = [EntityCategory.CLASS] * 2 + [EntityCategory.PROPERTY] * 3 + [EntityCategory.INSTANCE]


@dataclass(frozen=True)
class Edges:
    """Both directions of each edge, sorted by owner.

    `role` is 2 * relation, plus 1 for the reverse direction.
    """

    owner: Tensor
    role: Tensor
    other: Tensor
    #: The number of entities linked to `other` by the same role: 1 if the edge identifies the owner.
    fan_out: Tensor
    lists: RaggedIndex


@dataclass(frozen=True)
class PartitionContext:
    """Information about the full task that one partition needs."""

    #: The instance count of the smaller graph, and the number of pairs already resolved.
    instance_count: int
    resolved_count: int
    #: A sample of the resolved pairs, matched again so that the views are not fitted on hard cases only.
    examples: Pairs
    #: The number of partitions like this one.
    partition_count: int
    #: The partition's fixed candidates, or None if its instances retrieve their own.
    candidates: Pairs | None
    #: The number of candidates that are likely matches counted by another partition.
    external_pair_count: int = 0

    def estimate_total_pairs(self, local_count: Tensor) -> Tensor:
        """Estimate the pair count of the full task, resolved pairs included, from this partition's
        `local_count`.
        """
        return self.resolved_count + self.partition_count * (
            local_count - len(self.examples) - self.external_pair_count
        ).clamp(min=0)

    def compute_pair_weights(self, pairs: Pairs) -> Tensor:
        """Return the sample weight of each of `pairs` in the full task, relative to 1 for an example."""
        fraction = (
            min(1, self.partition_count * len(self.examples) / self.resolved_count)
            if self.resolved_count
            else 1
        )
        return torch.where(pairs.is_in(self.examples), 1.0, fraction)


@dataclass(frozen=True, eq=False)
class Task:
    """A source and a target graph. The source's entities come first, then the target's."""

    source: Graph
    target: Graph
    device: torch.device
    #: Mask of entities that the user's scope filters restrict to context.
    out_of_scope: Tensor | None = None
    partition_context: PartitionContext | None = None

    @classmethod
    def from_graph(cls, graph: Graph, device: torch.device) -> Self:
        """Return the tensors of `graph` alone. Entities keep their ids, since the source is empty."""
        return cls(build_label_graph([]), graph, device)

    @property
    def graphs(self) -> tuple[Graph, Graph]:
        return self.source, self.target

    @property
    def target_offset(self) -> int:
        """The id of the first target entity."""
        return len(self.source)

    @property
    def size(self) -> int:
        return len(self.source) + len(self.target)

    @cached_property
    def iris(self) -> list[str]:
        return self.source.iris + self.target.iris

    @cached_property
    def texts(self) -> list[str]:
        return self.source.texts + self.target.texts

    @cached_property
    def kind(self) -> Tensor:
        return self.concat_columns(self.source.kinds, self.target.kinds)

    @cached_property
    def described(self) -> Tensor:
        return self.concat_columns(self.source.described, self.target.described).bool()

    @cached_property
    def excluded(self) -> Tensor:
        return self.concat_columns(self.source.barred, self.target.barred).bool()

    @cached_property
    def shared_iri_pairs(self) -> Pairs:
        """The pairs of entities with the same IRI in both graphs.

        Excludes relative IRIs, which are local to their document, and IRIs that one graph only mentions, as
        with rdfs:seeAlso.
        """
        common = set(self.source.iris).intersection(self.target.iris)
        absolute = [iri for iri in common if not iri.startswith(DEFAULT_BASE)]
        pairs = Pairs.from_ids(
            *(self.make_tensor([self.find_entity(side, iri) for iri in absolute]) for side in (0, 1))
        )
        used = (
            self.concat_columns(self.source.matchable, self.target.matchable).bool()
            | self.described
            | self.excluded
        )
        return pairs[used[pairs.source] == used[pairs.target]]

    @cached_property
    def category(self) -> Tensor:
        matchable = self.concat_columns(self.source.matchable, self.target.matchable).bool()
        matchable[self.shared_iri_pairs.source] = matchable[self.shared_iri_pairs.target] = False
        if self.out_of_scope is not None:
            matchable &= ~self.out_of_scope
        return self.make_tensor(_CATEGORY_BY_KIND)[self.kind].masked_fill(~matchable, EntityCategory.NONE)

    @property
    def has_fixed_candidates(self) -> bool:
        return self.partition_context is not None and self.partition_context.candidates is not None

    @cached_property
    def attributes(self) -> Tensor:
        """Rows of entity, attribute and text."""
        offsets = [self.target_offset, self.target_offset, len(self.source.texts)]
        return self.concat_tables(self.source.attributes, self.target.attributes, offsets)

    def find_entity(self, side: int, iri: str) -> int | None:
        """Return the task-wide id of `iri` in graph `side` (0 or 1), or None."""
        index = self.graphs[side].find(iri)
        return None if index is None else index + side * self.target_offset

    def make_tensor(self, values: object) -> Tensor:
        """Convert `values` to an int64 tensor on the task's device."""
        return torch.from_numpy(np.array(values, dtype=np.int64)).to(self.device)

    def concat_columns(self, source: NDArray[np.generic], target: NDArray[np.generic]) -> Tensor:
        return self.make_tensor(np.concatenate([source, target]))

    def concat_tables(
        self, source: NDArray[np.int32], target: NDArray[np.int32], offsets: list[int]
    ) -> Tensor:
        """Concatenate a source and a target table, adding `offsets` to the target's columns."""
        return self.concat_columns(source, target + np.array(offsets, dtype=np.int32))

    def are_compatible(self, pairs: Pairs) -> Tensor:
        """Return a mask of the `pairs` whose entity kinds can be equivalent."""
        category = self.category[pairs.source]
        kinds = 1 << self.kind[pairs.source] | 1 << self.kind[pairs.target]
        mixed = kinds == 1 << Kind.OBJECT_PROPERTY | 1 << Kind.DATA_PROPERTY
        return (category == self.category[pairs.target]) & (category != EntityCategory.NONE) & ~mixed

    def is_relation(self, relations: Tensor, iri: str) -> Tensor:
        """Return a mask of the `relations` equal to `iri`, one of `vocabulary.RELATIONS`, which every graph
        contains.
        """
        source, target = (self.find_entity(side, iri) or 0 for side in (0, 1))
        return (relations == source) | (relations == target)

    @cached_property
    def edges(self) -> Edges:
        rows = self.concat_tables(self.graphs[0].edges, self.graphs[1].edges, [self.target_offset] * 3)
        head, relation, tail = rows[~self.is_relation(rows[:, 1], DISJOINT)].T
        owner, other = torch.cat([head, tail]), torch.cat([tail, head])
        role = torch.cat([2 * relation, 2 * relation + 1])
        _, group_index, fan_outs = torch.unique(
            pack_ids(other, role), return_inverse=True, return_counts=True
        )
        order = owner.argsort(stable=True)
        return Edges(
            owner[order],
            role[order],
            other[order],
            fan_outs[group_index][order],
            RaggedIndex.from_owners(owner, self.size),
        )

    def get_neighbours(self, iri: str, *, backwards: bool = False) -> tuple[Tensor, Tensor]:
        """Return the sorted owners and the other endpoints of the edges of the built-in relation `iri`."""
        edges = self.edges
        mask = self.is_relation(edges.role >> 1, iri) & (edges.role & 1 == backwards)
        return edges.owner[mask], edges.other[mask]
