"""An array-only graph representation that processes can share, with subgraph extraction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from melt_plugin.common.io.identifiers import DEFAULT_BASE
from melt_plugin.graph.model import Graph, Ids, Kind, Mask
from melt_plugin.graph.relational_ops import deduplicate_rows, filter_by_subject


@dataclass(frozen=True)
class PackedStrings:
    """Concatenated UTF-8 strings: string `i` is `content[offsets[i]:offsets[i + 1]]`."""

    content: NDArray[np.uint8]
    offsets: NDArray[np.int64]

    @classmethod
    def from_strings(cls, strings: Sequence[str]) -> Self:
        encoded = [string.encode(errors="surrogatepass") for string in strings]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, indices: NDArray[np.integer]) -> list[str]:
        content, spans = (
            self.content.data,
            zip(self.offsets[indices].tolist(), self.offsets[1:][indices].tolist(), strict=True),
        )
        return [str(content[start:end], "utf-8", "surrogatepass") for start, end in spans]


@dataclass(frozen=True)
class PackedGraph:
    #: The graph without its strings.
    tables: Graph
    iris: PackedStrings
    texts: PackedStrings

    @classmethod
    def from_graph(cls, graph: Graph) -> Self:
        return cls(
            replace(graph, iris=[], texts=[], table=None),
            PackedStrings.from_strings(graph.iris),
            PackedStrings.from_strings(graph.texts),
        )

    def __len__(self) -> int:
        return len(self.iris)

    def unpack(self) -> Graph:
        iris, texts = (strings[np.arange(len(strings))] for strings in (self.iris, self.texts))
        return replace(self.tables, iris=iris, texts=texts)

    def extract_subgraph(
        self, entity_mask: Mask, edges: Ids, placeholder_ids: Ids, placeholder_count: int
    ) -> Graph:
        """Return the entities in `entity_mask`, in order, followed by `placeholder_count` empty entities.

        An endpoint `e` of `edges` outside the mask is replaced by placeholder number `placeholder_ids[e]`.
        """
        graph, entities = self.tables, np.flatnonzero(entity_mask)
        new_ids = np.where(entity_mask, entity_mask.cumsum() - 1, len(entities) + placeholder_ids).astype(
            np.int32
        )
        names, attributes, references = (
            filter_by_subject(entity_mask, rows) for rows in (graph.names, graph.attributes, graph.references)
        )
        attributes = attributes[entity_mask.take(attributes[:, 1])]
        columns = names[:, 2], attributes[:, 2], references[:, 1]
        texts = np.unique(np.concatenate(columns))
        for column in columns:
            column[:] = np.searchsorted(texts, column)
        for column in (names[:, 0], attributes[:, 0], attributes[:, 1], references[:, 0]):
            column[:] = new_ids[column]
        matchable, described, excluded = (
            np.pad(mask[entities], (0, placeholder_count))
            for mask in (graph.matchable, graph.described, graph.barred)
        )
        return replace(
            graph,
            iris=self.iris[entities] + [DEFAULT_BASE] * placeholder_count,
            texts=self.texts[texts],
            kinds=np.pad(graph.kinds[entities], (0, placeholder_count), constant_values=Kind.INSTANCE),
            matchable=matchable,
            described=described,
            barred=excluded,
            names=names,
            edges=deduplicate_rows(new_ids[edges]),
            attributes=attributes,
            references=references,
            replacements=graph.replacements[:0],
            axioms=graph.axioms[:0],
        )
