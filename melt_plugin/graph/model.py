"""The columnar graph."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from melt_plugin.common.io.table import Table

Ids = NDArray[np.int32]
Mask = NDArray[np.bool_]


class Kind(IntEnum):
    CLASS = 0
    CONCEPT = 1
    OBJECT_PROPERTY = 2
    DATA_PROPERTY = 3
    RDF_PROPERTY = 4
    INSTANCE = 5


class Origin(IntEnum):
    """The source of a name, in descending order of reliability."""

    LABEL = 0
    LOCAL_NAME = 1
    EXACT_SYNONYM = 2
    RELATED_SYNONYM = 3
    BROAD_SYNONYM = 4
    NARROW_SYNONYM = 5


class Exactness(IntEnum):
    """The stated exactness of a cross-reference, in descending order of reliability."""

    #: skos:exactMatch, owl:sameAs, an OWL equivalence, or an xref that is qualified as equivalent or exact.
    EXACT = 0
    UNSTATED = 1
    #: An xref that is qualified as related, close, broader, narrower or the like.
    INEXACT = 2


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """An ontology, thesaurus or knowledge graph.

    Every IRI, including predicates, is an entity whose id is its index in `iris`. Entities are sorted by name
    and then by IRI, and tables have sorted, distinct rows, so the graph is independent of statement order.
    """

    label: str
    #: The ontology's own IRI, where it declares one.
    iri: str | None
    iris: list[str]
    texts: list[str]
    languages: list[str]
    kinds: NDArray[np.int8]
    #: May be paired with another IRI.
    matchable: Mask
    #: Is the subject of more than a mention, and is not `barred`.
    described: Mask
    #: Is built in, deprecated or excluded from alignments.
    barred: Mask
    #: Rows of entity, origin, text and language.
    names: Ids
    #: Rows of head, relation and tail. Every kind of hierarchy is given as rdfs:subClassOf.
    edges: Ids
    #: Rows of entity, attribute and text. A definition is a value of skos:definition.
    attributes: Ids
    #: Rows of entity, text and `Exactness`. The text is the IRI or code of a term that the entity cites.
    references: Ids
    #: Rows of deprecated entity and the entity that replaces it, which may itself be deprecated or foreign.
    replacements: Ids
    #: Rows of (type, subject, operand, filler, count); see `AxiomType`. Class expressions are in parse order.
    axioms: Ids
    #: The source table, if any, which `table_conversion` may parse again as terms or records.
    table: Table | None = None
    #: The IRIs that are marked as deprecated, obsolete or superseded.
    deprecated_iris: frozenset[str] = frozenset()

    def __len__(self) -> int:
        return len(self.iris)

    def __repr__(self) -> str:
        return f"<Graph {self.label}: {self.matchable.sum()} entities, {len(self.edges)} edges>"

    @property
    def names_matchable(self) -> Mask:
        """For each row of `names`, whether its entity is matchable."""
        owners = self.names[:, 0]
        return self.matchable[owners]

    def find(self, iri: str) -> int | None:
        """Return the entity id of `iri`, or None if absent."""
        return self._ids.get(iri)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_ids"}

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {iri: index for index, iri in enumerate(self.iris)}
