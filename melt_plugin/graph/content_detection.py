"""Detects whether RDF statements are a graph or an alignment between the terms of other documents."""

import re
from enum import Enum, auto

import numpy as np

from melt_plugin.common.io.namespaces import LOGMAP, OBO, OWL, PARENT, RDF, RDFS, SKOS, SSSOM, TYPE
from melt_plugin.graph import vocabulary as v
from melt_plugin.graph.local_names import split_iri
from melt_plugin.graph.model import Ids, Mask, Origin
from melt_plugin.graph.statements import StatementIndex


class ContentType(Enum):
    GRAPH = auto()
    ALIGNMENT = auto()
    #: For example, labelled terms that are all mapped.
    AMBIGUOUS = auto()


_HIERARCHY = (PARENT, RDFS + "subPropertyOf")
_HEADER_TYPES = (
    OWL + "Ontology",
    OWL + "AnnotationProperty",
    *v.expand_names("http://rdfs.org/ns/void#", "Linkset Dataset"),
)
_DECLARATIONS = (
    *v.expand_names(OWL, "Class ObjectProperty DatatypeProperty NamedIndividual Thing"),
    *(RDFS + "Class", RDF + "Property", SKOS + "Concept"),
)
_REIFICATION_PREDICATES = v.expand_names(OWL, "annotatedSource annotatedProperty annotatedTarget")
#: How SSSOM and LogMap annotate a mapping.
_SCORE_PREDICATES = (SSSOM + "confidence", SSSOM + "mapping_justification", LOGMAP + "measure")
_OBO_PREFIX = re.compile(rf"{re.escape(OBO)}[^/#]+_")


def is_alignment(statements: StatementIndex) -> bool:
    """Return whether `statements` has only mappings.

    Any labelled non-metadata node short-circuits to False.
    """
    labelled = statements.get_values(*v.NAMES[Origin.LABEL])[:, 0]
    return (
        not (~_find_document_metadata(statements))[labelled].any()
        and detect_content_type(statements) is ContentType.ALIGNMENT
    )


def detect_content_type(statements: StatementIndex) -> ContentType:
    """Classify `statements` as a graph, an alignment or ambiguous."""
    links, is_metadata = statements.triples.links, _find_document_metadata(statements)
    scored = statements.mask_nodes(
        statements.get_links(*_SCORE_PREDICATES)[:, 0], statements.get_values(*_SCORE_PREDICATES)[:, 0]
    )
    endpoint_links = [
        statements.get_links(predicate)
        for predicate in (_REIFICATION_PREDICATES[0], _REIFICATION_PREDICATES[2])
    ]
    annotated = statements.mask_nodes(*(rows[scored[rows[:, 0]], 1] for rows in endpoint_links))
    named = ~statements.is_blank[links[:, 0]] & ~statements.is_blank[links[:, 2]]
    is_explicit_mapping = named & statements.mask_iris(*v.IDENTITIES, *v.LOOSER_MATCHES)[links[:, 1]]
    is_explicit_mapping |= annotated[links[:, 0]] & annotated[links[:, 2]]
    # OWL predicates also state a graph's own axioms, which mostly link terms of one namespace.
    equivalence = named & statements.mask_iris(*v.EQUIVALENCES)[links[:, 1]]
    hierarchy = named & statements.mask_iris(*_HIERARCHY)[links[:, 1]] & ~statements.is_built_in[links[:, 2]]
    mapping = is_explicit_mapping | equivalence | hierarchy
    mapped = statements.mask_nodes(links[mapping][:, [0, 2]]) | annotated
    declared = (
        (links[:, 1] == statements.ids[TYPE])
        & statements.mask_iris(*_DECLARATIONS)[links[:, 2]]
        & mapped[links[:, 0]]
    )
    described = (
        statements.mask_nodes(links[~mapping & ~declared, 0], statements.triples.values[:, 0]) & ~is_metadata
    )
    if not mapped.any():
        empty_result = (
            not described.any() and statements.mask_iris(*_SCORE_PREDICATES, SSSOM + "MappingSet").any()
        )
        return ContentType.ALIGNMENT if empty_result else ContentType.GRAPH
    # An alignment may describe up to one unmapped node per 10 mapped nodes.
    if 10 * (described & ~mapped & ~statements.is_blank).sum() > mapped.sum():
        return ContentType.GRAPH
    if _is_same_namespace(statements, links[hierarchy & ~is_explicit_mapping]).any():
        return ContentType.GRAPH
    if described.any():
        return ContentType.AMBIGUOUS
    crosses_namespaces = (
        is_explicit_mapping.any()
        or annotated.any()
        or not _is_same_namespace(statements, links[equivalence]).all()
    )
    return ContentType.ALIGNMENT if crosses_namespaces else ContentType.AMBIGUOUS


def _find_document_metadata(statements: StatementIndex) -> Mask:
    """Flag header nodes, axiom annotations, their objects (such as authors) and built-in terms."""
    links = statements.triples.links
    is_metadata = statements.mask_nodes(
        statements.get_instances(*_HEADER_TYPES, SSSOM + "MappingSet"),
        statements.get_links(_REIFICATION_PREDICATES[1])[:, 0],
    )
    is_metadata_link = ~statements.mask_iris(
        *_REIFICATION_PREDICATES, *_HIERARCHY, *v.EQUIVALENCES, v.DOMAIN, v.RANGE
    )[links[:, 1]]
    return (
        is_metadata
        | statements.mask_nodes(links[is_metadata[links[:, 0]] & is_metadata_link, 2])
        | statements.is_built_in
    )


def _is_same_namespace(statements: StatementIndex, links: Ids) -> Mask:
    def get_namespace(node: int) -> str:
        iri = statements.nodes[node]
        return match[0] if (match := _OBO_PREFIX.match(iri)) else split_iri(iri)[0]

    return np.array(
        [get_namespace(head) == get_namespace(tail) for head, _, tail in links.tolist()], dtype=bool
    )
