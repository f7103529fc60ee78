"""Queries over a document's statements, indexed by predicate."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from melt_plugin.common.io.namespaces import RDF, TYPE
from melt_plugin.graph.model import Ids, Mask
from melt_plugin.graph.parsing.triples import Triples
from melt_plugin.graph.relational_ops import join_rows
from melt_plugin.graph.vocabulary import BUILT_IN, RELATIONS


class StatementIndex:
    """Triples indexed by predicate. Node ids are those of `triples`."""

    def __init__(self, triples: Triples) -> None:
        self.triples = triples
        self.ids = {node: index for index, node in enumerate(triples.nodes)}
        for iri in RELATIONS:
            self.ids.setdefault(iri, len(self.ids))
        self.nodes = list(self.ids)
        self.is_blank = np.array([node.startswith("_:") for node in self.nodes])
        self.is_built_in = np.array([node.startswith(BUILT_IN) for node in self.nodes])
        self._links = triples.links[np.argsort(triples.links[:, 1], kind="stable")]
        self._values = triples.values[np.argsort(triples.values[:, 1], kind="stable")]

    def get_links(self, *predicates: str) -> Ids:
        """Return rows of (subject, object) for `predicates`."""
        return self._select_rows(self._links, predicates)[:, [0, 2]]

    def get_values(self, *predicates: str) -> Ids:
        """Return rows of (subject, literal, language) for `predicates`."""
        return self._select_rows(self._values, predicates)[:, [0, 2, 3]]

    def get_list_members(self, *predicates: str) -> Ids:
        """Return rows of (subject, member) for `predicates` whose object is an RDF list."""
        lists = self.get_links(*predicates)
        lists[:, 1] = self._list_ids[lists[:, 1]]
        items = self.get_links(RDF + "first")
        items[:, 0] = self._list_ids[items[:, 0]]
        return join_rows(lists, items)

    def get_instances(self, *classes: str) -> Ids:
        return self.get_subjects(TYPE, *classes)

    def get_subjects(self, predicate: str, *objects: str) -> Ids:
        links = self.get_links(predicate)
        return links[np.isin(links[:, 1], [self.ids.get(iri, -1) for iri in objects]), 0]

    def get_iris(self, nodes: Ids) -> list[str]:
        """Return the sorted, distinct IRIs of `nodes`, without the blank ones."""
        return sorted({self.nodes[node] for node in nodes if not self.is_blank[node]})

    def mask_nodes(self, *groups: NDArray[np.integer]) -> Mask:
        """Return a mask of shape (nodes,) that is True for the ids in any of `groups`."""
        mask = np.zeros(len(self.nodes), dtype=bool)
        for group in groups:
            mask[group] = True
        return mask

    def mask_iris(self, *iris: str) -> Mask:
        """Return a mask of shape (nodes,) that is True for `iris`."""
        return self.mask_nodes(np.array([self.ids[iri] for iri in iris if iri in self.ids], dtype=np.int32))

    @cached_property
    def _list_ids(self) -> Ids:
        """For each RDF list node, the last node of its list.

        Pointer doubling also terminates on a cyclic list.
        """
        last = np.arange(len(self.nodes), dtype=np.int32)
        rest = self.get_links(RDF + "rest")
        rest = rest[~self.is_built_in[rest[:, 1]]]
        last[rest[:, 0]] = rest[:, 1]
        for _ in range(len(rest).bit_length()):
            last[rest[:, 0]] = last[last[rest[:, 0]]]
        return last

    def _select_rows(self, rows: Ids, predicates: tuple[str, ...]) -> Ids:
        predicate_ids = np.array([self.ids.get(iri, -1) for iri in predicates], dtype=np.int32)
        spans = zip(
            np.searchsorted(rows[:, 1], predicate_ids),
            np.searchsorted(rows[:, 1], predicate_ids + 1),
            strict=True,
        )
        return np.concatenate([rows[start:end] for start, end in spans])
