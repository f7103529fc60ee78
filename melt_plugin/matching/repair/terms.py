"""The axioms of both graphs in one term id space, and the inclusions that they state."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from melt_plugin.common.io.namespaces import XSD
from melt_plugin.graph import vocabulary as v
from melt_plugin.graph.axioms import ANY, AxiomType
from melt_plugin.preprocess.task import Task

Terms = NDArray[np.int64]


class Facet(IntEnum):
    """What a term denotes. A term id is a subject id, which is a multiple of 8, plus a facet."""

    CLASS = 0
    #: For a restriction "some p": the individuals whose p-predecessors are all in the restriction.
    ABSORBED = 1
    ROLE = 2
    INVERSE_ROLE = 3
    #: The class of individuals that have a value of the property.
    DOMAIN = 4
    #: The class of the property's values.
    RANGE = 5


PROPERTY_FACETS = (Facet.ROLE, Facet.INVERSE_ROLE, Facet.DOMAIN, Facet.RANGE)
#: The OWL 2 datatypes, by value space. No value lies in two of these.
_VALUE_SPACES = (
    "string normalizedString token language Name NCName NMTOKEN",
    "decimal integer long int short byte nonNegativeInteger positiveInteger nonPositiveInteger "
    "negativeInteger unsignedLong unsignedInt unsignedShort unsignedByte",
    "dateTime dateTimeStamp",
    *("boolean", "float", "double", "anyURI", "hexBinary", "base64Binary"),
)


class Axioms:
    """Both graphs' axioms. Subjects 0 to `len(_VALUE_SPACES)` belong to neither graph."""

    _RESERVED_COUNT = len(_VALUE_SPACES) + 1

    def __init__(self, task: Task) -> None:
        self._task = task
        tables = [self._build_datatype_axioms()]
        next_free_id = task.size
        for side, graph in enumerate(task.graphs):
            rows = graph.axioms.astype(np.int64)
            ids = rows[:, 1:4]
            entities = np.where(
                ids < len(graph), ids + side * task.target_offset, ids - len(graph) + next_free_id
            )
            next_free_id = max(next_free_id, int(entities.max(initial=0)) + 1)
            rows[:, 1:4] = np.where(ids == ANY, ANY, self.encode_entities(entities))
            tables.append(rows)
        self._rows = np.concatenate(tables)

    def encode_entities(self, entities: Terms) -> Terms:
        """Return the subject id, which is also the class term, of each of `entities`."""
        return (entities + self._RESERVED_COUNT) * 8

    def decode_entities(self, terms: Terms) -> Terms:
        """Return the entity id of each of `terms`, or -1 if it is not the class term of an entity."""
        entities = terms // 8 - self._RESERVED_COUNT
        return np.where(
            (terms % 8 == Facet.CLASS) & (entities >= 0) & (entities < self._task.size), entities, -1
        )

    def select_rows(self, *axiom_types: AxiomType) -> Terms:
        """Return the rows (subject, operand, filler, count) of the axioms of `axiom_types`."""
        return np.concatenate([self._rows[self._rows[:, 0] == axiom_type, 1:] for axiom_type in axiom_types])

    def compute_inclusions(self) -> Terms:
        """Return rows of (term, including term)."""
        tables = [
            self.select_rows(AxiomType.SUBCLASS, AxiomType.INTERSECTION)[:, :2],
            self.select_rows(AxiomType.UNION)[:, 1::-1],
        ]
        tables.append(self.select_rows(AxiomType.DOMAIN)[:, :2] + (Facet.DOMAIN, Facet.CLASS))
        tables.append(self.select_rows(AxiomType.RANGE)[:, :2] + (Facet.RANGE, Facet.CLASS))
        tables.append(
            self.select_rows(AxiomType.SOME, AxiomType.AT_LEAST)[:, :2] + (Facet.CLASS, Facet.DOMAIN)
        )
        some = self.select_rows(AxiomType.SOME)
        tables.append(some[some[:, 2] == ANY, 1::-1] + (Facet.DOMAIN, Facet.CLASS))
        subproperties, inverses = (
            self.select_rows(AxiomType.SUBPROPERTY)[:, :2],
            self.select_rows(AxiomType.INVERSE)[:, :2],
        )
        for facet in PROPERTY_FACETS:
            inverse_rows = inverses + np.array([facet, facet ^ 1])
            tables += [subproperties + facet, inverse_rows, inverse_rows[:, ::-1]]
        return np.concatenate(tables)

    def _build_datatype_axioms(self) -> Terms:
        rows = []
        for value_space, names in enumerate(_VALUE_SPACES, 1):
            rows.append((AxiomType.ALL_DISJOINT, 0, 8 * value_space, ANY, 0))
            entities = [
                self._task.find_entity(side, iri) for iri in v.expand_names(XSD, names) for side in (0, 1)
            ]
            subjects = self.encode_entities(
                np.array([entity for entity in entities if entity is not None], dtype=np.int64)
            )
            rows += [(AxiomType.SUBCLASS, subject, 8 * value_space, ANY, 0) for subject in subjects.tolist()]
        return np.array(rows, dtype=np.int64)
