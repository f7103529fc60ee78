"""A document's statements as integer columns: the output of every parser."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np
from numpy.typing import NDArray
from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.table import Table


@dataclass(frozen=True)
class Triples:
    """Statements in parse order, including duplicates."""

    #: The name of the document in messages.
    label: str
    #: Distinct IRIs and blank nodes. A blank node starts with "_:".
    nodes: list[str]
    #: Distinct lexical forms.
    literals: list[str]
    #: Distinct language tags, in lower case; "" stands for none.
    languages: list[str]
    #: Rows of subject, predicate and object, all indices into `nodes`.
    links: NDArray[np.int32]
    #: Rows of subject node, predicate node, literal and language.
    values: NDArray[np.int32]
    #: The prefixes that a Turtle or RDF/XML document declares.
    prefixes: dict[str, str] = field(default_factory=dict)
    #: The table that the statements were read from.
    table: Table | None = None


class TriplesBuilder:
    """Builds `Triples`. Strings are assigned ids in order of first occurrence."""

    def __init__(self, table: Table | None = None) -> None:
        self.nodes, self._literals, self._languages = (
            defaultdict[str, int](count().__next__) for _ in range(3)
        )
        self._links, self._values = array("i"), array("i")
        #: The original tag for each placeholder that stood in for an invalid language tag.
        self.original_languages: dict[str, str] = {}
        self.prefixes: dict[str, str] = {}
        self._table = table

    def add_link(self, subject: str, predicate: str, node: str) -> None:
        """Add a statement whose object is an IRI or a blank node."""
        self._links.extend((self.nodes[subject], self.nodes[predicate], self.nodes[node]))

    def add_value(self, subject: str, predicate: str, text: str, language: str | None) -> None:
        """Add a statement whose object is a literal."""
        nodes, tag = self.nodes, language.strip().lower() if language else ""
        self._values.extend((nodes[subject], nodes[predicate], self._literals[text], self._languages[tag]))

    def add_quads(self, quads: Iterable[Quad]) -> None:
        """Add `quads`, ignoring their graph names. Quads whose object is a triple term are skipped."""
        # This is the inner loop of loading, so `add_link` and `add_value` are inlined.
        nodes, literals, languages = self.nodes, self._literals, self._languages
        append_link, append_value = self._links.extend, self._values.extend
        for quad in quads:
            subject_term, object_term = quad.subject, quad.object
            subject = subject_term.value if type(subject_term) is NamedNode else str(subject_term)
            if type(object_term) is NamedNode:
                append_link((nodes[subject], nodes[quad.predicate.value], nodes[object_term.value]))
            elif type(object_term) is Literal:
                tag = (object_term.language or "").strip().lower()
                append_value(
                    (nodes[subject], nodes[quad.predicate.value], literals[object_term.value], languages[tag])
                )
            elif type(object_term) is BlankNode:
                append_link((nodes[subject], nodes[quad.predicate.value], nodes[str(object_term)]))

    def extend(self, chunk: Triples) -> None:
        """Append the statements of `chunk`. Blank nodes with the same label are the same node."""
        nodes, literals, languages = (
            np.fromiter(map(id_map.__getitem__, strings), np.int32, len(strings))
            for id_map, strings in (
                (self.nodes, chunk.nodes),
                (self._literals, chunk.literals),
                (self._languages, chunk.languages),
            )
        )
        subject, predicate, text, tag = chunk.values.T
        self._links.frombytes(nodes[chunk.links].tobytes())
        values = np.column_stack([nodes[subject], nodes[predicate], literals[text], languages[tag]])
        self._values.frombytes(values.tobytes())

    def build_chunk(self, label: str) -> Triples:
        """Return the triples added so far, with the original blank node labels."""
        return Triples(
            label=label,
            nodes=list(self.nodes),
            literals=list(self._literals),
            languages=[self.original_languages.get(tag, tag) for tag in self._languages],
            links=np.frombuffer(self._links, dtype=np.int32).reshape(-1, 3),
            values=np.frombuffer(self._values, dtype=np.int32).reshape(-1, 4),
            prefixes=self.prefixes,
            table=self._table,
        )

    def build(self, label: str) -> Triples:
        """Return the triples with blank nodes relabelled by index, since parsers generate random labels."""
        if not self._links and not self._values:
            raise InputError(f"{label}: contains no statements; check that it is the right file")
        nodes = [f"_:{index}" if node.startswith("_:") else node for node, index in self.nodes.items()]
        return replace(self.build_chunk(label), nodes=nodes)


def merge_chunks(chunks: Iterable[Triples], label: str) -> Triples:
    """Merge `chunks` as one document: blank node labels are shared between chunks."""
    builder = TriplesBuilder()
    for chunk in chunks:
        builder.extend(chunk)
    return builder.build(label)
