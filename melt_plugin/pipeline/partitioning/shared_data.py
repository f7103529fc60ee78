"""The data from which every partition is extracted. Ids are those of the global task."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from melt_plugin.common.io.namespaces import TYPE
from melt_plugin.graph import Kind
from melt_plugin.graph.model import Graph, Ids, Mask
from melt_plugin.graph.packed import PackedGraph
from melt_plugin.graph.relational_ops import filter_by_subject
from melt_plugin.graph.vocabulary import RELATIONS
from melt_plugin.pipeline.plan import Plan
from melt_plugin.preprocess.normalization.languages import Languages
from melt_plugin.preprocess.task import EntityCategory, Task
from melt_plugin.preprocess.task.constraints import Constraints

type Indices = NDArray[np.int64]


@dataclass(frozen=True)
class GraphSide:
    """One graph, with graph-local ids."""

    graph: PackedGraph
    #: The global id of its first entity.
    offset: int
    #: Classes, properties and any other entity that is used as a predicate.
    is_term: Mask
    #: Unnamed instances with exactly one incoming edge. They hold values of that edge's subject.
    is_nested: Mask
    #: The ids of `RELATIONS`.
    relations: Ids

    @classmethod
    def from_graph(cls, graph: Graph, offset: int) -> Self:
        relations = np.array([graph.find(iri) for iri in RELATIONS], dtype=np.int32)
        is_term = graph.kinds != Kind.INSTANCE
        is_term[graph.edges[:, 1]] = is_term[graph.attributes[:, 1]] = is_term[relations] = True
        is_nested = ~is_term & (np.bincount(graph.edges[:, 2], minlength=len(graph)) == 1)
        is_nested[graph.names[:, 0]] = False
        return cls(PackedGraph.from_graph(graph), offset, is_term, is_nested, relations)

    @property
    def span(self) -> slice:
        return slice(self.offset, self.offset + len(self.graph))

    def build_mask(self, entities: Indices) -> Mask:
        """Return a mask of this graph's entities that are among the global ids `entities`."""
        mask = np.zeros_like(self.is_term)
        mask[entities[(entities >= self.span.start) & (entities < self.span.stop)] - self.offset] = True
        return mask

    def get_incident_edges(self, is_selected: Mask) -> Ids:
        edges = self.graph.tables.edges
        return edges[is_selected.take(edges[:, 0]) | is_selected.take(edges[:, 2])]

    def get_term_usage(self, is_selected: Mask) -> Ids:
        """Return (entity, term) rows: each selected entity with its classes and the properties it uses."""
        edges, attributes = (
            filter_by_subject(is_selected, rows)
            for rows in (self.graph.tables.edges, self.graph.tables.attributes)
        )
        is_type_edge = edges[:, 1] == self.relations[RELATIONS.index(TYPE)]
        return np.concatenate([edges[is_type_edge, ::2], edges[~is_type_edge, :2], attributes[:, :2]])


@dataclass(frozen=True)
class SharedData:
    sides: tuple[GraphSide, GraphSide]
    constraints: Constraints
    #: The instances that need a match.
    is_matchable: Mask
    plan: Plan
    #: The number of one side's instances in a partition.
    partition_size: int
    languages: Languages

    @classmethod
    def from_task(cls, task: Task, languages: Languages, constraints: Constraints, plan: Plan) -> Self:
        """Pack `task`, which is on the CPU."""
        assert plan.partition_sizes
        return cls(
            (GraphSide.from_graph(task.source, 0), GraphSide.from_graph(task.target, task.target_offset)),
            constraints,
            (constraints.get_unmatched_mask(task) & (task.category == EntityCategory.INSTANCE)).numpy(),
            replace(plan, learn_from_seeds=False),
            plan.partition_sizes.partition,
            languages,
        )

    @property
    def target_offset(self) -> int:
        return self.sides[1].offset

    def count_by_side(self, mask: Mask) -> list[int]:
        """Return the numbers of sources and of targets in `mask`."""
        return [int(np.count_nonzero(mask[side.span])) for side in self.sides]
