"""Infers each node's kind from declarations and usage, and whether it may be matched."""

import numpy as np
from numpy.typing import NDArray

from melt_plugin.common.io.namespaces import OBO_IN_OWL, OWL, PARENT, RDF, RDFS, SKOS, TYPE
from melt_plugin.graph import vocabulary as v
from melt_plugin.graph.model import Ids, Kind, Mask
from melt_plugin.graph.statements import StatementIndex


def infer_node_kinds(statements: StatementIndex) -> NDArray[np.int8]:
    """Return each node's `Kind`. Later rules override earlier ones, so declarations override usage."""
    kinds = np.full(len(statements.nodes), Kind.INSTANCE, dtype=np.int8)
    class_axioms = statements.get_links(PARENT, v.EQUIVALENT, v.DISJOINT)
    used_as_class = statements.get_links(TYPE, v.DOMAIN, v.RANGE, *v.FILLERS)[:, 1]
    operands = statements.get_list_members(OWL + "unionOf", OWL + "intersectionOf")[:, 1]
    rules = (
        (
            Kind.CONCEPT,
            statements.mask_nodes(
                statements.get_links(*v.BROADER, *v.NARROWER), statements.get_links(SKOS + "inScheme")[:, 0]
            ),
        ),
        (Kind.CLASS, statements.mask_nodes(class_axioms, used_as_class, operands)),
        (Kind.RDF_PROPERTY, _find_used_properties(statements)),
        (Kind.CONCEPT, statements.get_instances(SKOS + "Concept")),
        (Kind.CLASS, statements.get_instances(OWL + "Class", RDFS + "Class")),
        (Kind.RDF_PROPERTY, statements.get_instances(RDF + "Property", OWL + "AnnotationProperty")),
        (Kind.OBJECT_PROPERTY, statements.get_instances(*v.OBJECT_PROPERTY_TYPES)),
        (Kind.DATA_PROPERTY, statements.get_instances(OWL + "DatatypeProperty")),
    )
    for kind, nodes in rules:
        kinds[nodes] = kind
    return kinds


def _find_used_properties(statements: StatementIndex) -> Mask:
    return statements.mask_nodes(
        statements.triples.links[:, 1],
        statements.triples.values[:, 1],
        statements.get_links(RDFS + "subPropertyOf", OWL + "equivalentProperty", v.INVERSE),
        statements.get_links(v.DOMAIN, v.RANGE)[:, 0],
        statements.get_links(OWL + "onProperty")[:, 1],
        statements.get_instances(OWL + "FunctionalProperty", OWL + "InverseFunctionalProperty"),
    )


def find_metadata_nodes(statements: StatementIndex, kinds: NDArray[np.int8]) -> Mask:
    """Flag the nodes that describe the document or carry another node's name, definition or xref."""
    text_predicates = [predicate for group in v.NAMES.values() for predicate in group]
    text_nodes = statements.get_links(*text_predicates, *v.DEFINITIONS)[:, 1]
    is_metadata = statements.mask_nodes(
        statements.get_instances(*v.METADATA_TYPES), text_nodes, find_xref_nodes(statements)
    )
    is_metadata[kinds != Kind.INSTANCE] = False
    return is_metadata


def find_xref_nodes(statements: StatementIndex) -> Ids:
    """Return the ids of the nodes that only carry the code of a cross-reference."""
    return statements.get_instances(OBO_IN_OWL + "DbXref")


def find_excluded_nodes(statements: StatementIndex, is_deprecated: Mask) -> Mask:
    """Return a mask of the nodes that are never aligned: built-in, deprecated, or with use_in_alignment
    false.
    """
    flag_predicates = [
        node for node in statements.nodes if node.endswith(("#use_in_alignment", "/use_in_alignment"))
    ]
    return statements.mask_nodes(
        np.flatnonzero(statements.is_built_in),
        np.flatnonzero(is_deprecated),
        _find_flagged_nodes(statements, flag_predicates, ("false", "0")),
    )


def find_deprecated_nodes(statements: StatementIndex) -> Mask:
    """Return a mask of the nodes that are marked as deprecated, obsolete or superseded."""
    return statements.mask_nodes(
        _find_flagged_nodes(statements, [OWL + "deprecated"], ("true", "1")),
        statements.get_links(*v.SUPERSEDED)[:, 0],
        statements.get_values(*v.SUPERSEDED)[:, 0],
        statements.get_instances(OWL + "DeprecatedClass", OWL + "DeprecatedProperty"),
        statements.get_subjects(PARENT, OBO_IN_OWL + "ObsoleteClass"),
    )


def find_subject_nodes(statements: StatementIndex) -> Mask:
    """Flag the subjects of any statement other than a mention of one of the document's own terms."""
    links = statements.triples.links
    is_mention = statements.mask_iris(*v.MENTIONS)[links[:, 1]] & ~statements.is_blank[links[:, 2]]
    is_described = statements.mask_nodes(links[~is_mention, 0], statements.triples.values[:, 0])
    return is_described | statements.mask_nodes(links[is_mention & ~is_described[links[:, 2]], 0])


def _find_flagged_nodes(
    statements: StatementIndex, predicates: list[str], flag_values: tuple[str, ...]
) -> Ids:
    literals = statements.triples.literals
    rows = statements.get_values(*predicates).tolist() if predicates else []
    return np.array(
        [node for node, text, _ in rows if literals[text].strip().lower() in flag_values], np.int32
    )
