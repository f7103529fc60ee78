"""Extracts logical axioms for reasoning. `Graph.edges` flattens them, so it is unsound for that purpose."""

from enum import IntEnum

import numpy as np

from melt_plugin.common.io.namespaces import OWL, PARENT, RDFS
from melt_plugin.graph import vocabulary as v
from melt_plugin.graph.model import Ids
from melt_plugin.graph.relational_ops import deduplicate_rows, join_rows, stack_columns
from melt_plugin.graph.statements import StatementIndex

#: Stands for a missing operand, and for owl:Thing as the filler of a restriction.
ANY = -1


class AxiomType(IntEnum):
    """The type of an axiom row (type, subject, operand, filler, count)."""

    SUBCLASS = 0
    DISJOINT = 1
    #: The operands of one subject are pairwise disjoint.
    ALL_DISJOINT = 2
    UNION = 3
    INTERSECTION = 4
    SUBPROPERTY = 5
    INVERSE = 6
    DOMAIN = 7
    RANGE = 8
    FUNCTIONAL = 9
    INVERSE_FUNCTIONAL = 10
    #: The subject is equivalent to the class of individuals with a value of the operand in the filler.
    SOME = 11
    #: The subject has at least `count` such values. One direction only, so it covers exact cardinalities.
    AT_LEAST = 12
    AT_MOST = 13
    ONLY = 14


def extract_axioms(statements: StatementIndex, entity_ids: Ids) -> Ids:
    """Return axiom rows; see `AxiomType`.

    `entity_ids` maps each node to its entity id or -1. Class expressions are numbered after the entities.
    """
    rows = np.concatenate([*_extract_simple_axioms(statements), *_extract_restrictions(statements)])
    rows[np.isin(rows[:, 3], statements.ids.get(OWL + "Thing", ANY)), 3] = ANY
    terms = rows[:, 1:4]
    anonymous = statements.mask_nodes(terms[terms != ANY]) & (entity_ids < 0)
    ids = np.where(anonymous, entity_ids.max() + anonymous.cumsum(), entity_ids)
    term_ids = ids[terms]
    term_ids[terms == ANY] = ANY
    rows[:, 1:4] = term_ids
    return deduplicate_rows(rows)


def _extract_simple_axioms(statements: StatementIndex) -> list[Ids]:
    def get_symmetric_links(predicate: str) -> list[Ids]:
        links = statements.get_links(predicate)
        return [links, links[:, ::-1]]

    def pair_with_self(nodes: Ids) -> Ids:
        return stack_columns(nodes, nodes)

    lists = statements.get_list_members(OWL + "members")
    partitions = statements.get_list_members(OWL + "disjointUnionOf")
    nothing = np.flatnonzero(statements.mask_iris(OWL + "Nothing")).astype(np.int32)
    pairs = {
        AxiomType.SUBCLASS: [statements.get_links(PARENT), *get_symmetric_links(v.EQUIVALENT)],
        AxiomType.DISJOINT: [statements.get_links(v.DISJOINT, OWL + "complementOf"), pair_with_self(nothing)],
        AxiomType.ALL_DISJOINT: [
            lists[np.isin(lists[:, 0], statements.get_instances(OWL + "AllDisjointClasses"))],
            # Members of two different disjoint unions of one class need not be disjoint.
            partitions[
                np.bincount(statements.get_links(OWL + "disjointUnionOf")[:, 0])[partitions[:, 0]] == 1
            ],
        ],
        AxiomType.UNION: [statements.get_list_members(OWL + "unionOf"), partitions],
        AxiomType.INTERSECTION: [statements.get_list_members(OWL + "intersectionOf")],
        AxiomType.SUBPROPERTY: [
            statements.get_links(RDFS + "subPropertyOf"),
            *get_symmetric_links(OWL + "equivalentProperty"),
        ],
        AxiomType.INVERSE: [
            statements.get_links(v.INVERSE),
            pair_with_self(statements.get_instances(OWL + "SymmetricProperty")),
        ],
        AxiomType.DOMAIN: [statements.get_links(v.DOMAIN)],
        AxiomType.RANGE: [statements.get_links(v.RANGE)],
        AxiomType.FUNCTIONAL: [pair_with_self(statements.get_instances(OWL + "FunctionalProperty"))],
        AxiomType.INVERSE_FUNCTIONAL: [
            pair_with_self(statements.get_instances(OWL + "InverseFunctionalProperty"))
        ],
    }
    return [
        stack_columns(axiom_type, rows[:, 0], rows[:, 1], ANY, 0)
        for axiom_type, tables in pairs.items()
        for rows in tables
    ]


def _extract_restrictions(statements: StatementIndex) -> list[Ids]:
    on_property = statements.get_links(OWL + "onProperty")[:, [0, 1, 0]]

    def build_rows(axiom_type: AxiomType, nodes: Ids, fillers: Ids | int, counts: Ids | int) -> Ids:
        rows = join_rows(on_property, stack_columns(nodes, fillers, counts))
        return stack_columns(axiom_type, *rows.T)

    some, only = (statements.get_links(OWL + name) for name in ("someValuesFrom", "allValuesFrom"))
    has_value_nodes = np.concatenate(
        [statements.get_links(OWL + "hasValue")[:, 0], statements.get_values(OWL + "hasValue")[:, 0]]
    )
    lower_bounds = _parse_cardinalities(statements, "minCardinality cardinality", minimum=1)
    upper_bounds = _parse_cardinalities(statements, "maxCardinality cardinality")
    min_cardinalities = _parse_cardinalities(statements, "minCardinality")
    qualified_bounds = _parse_cardinalities(
        statements, "minQualifiedCardinality qualifiedCardinality", minimum=1
    )
    qualifiers = statements.get_links(*v.expand_names(OWL, "onClass onDataRange"))
    qualified = join_rows(qualified_bounds[:, [0, 1, 0]], qualifiers)
    # Some tools write a qualified cardinality with the unqualified predicate; it bounds only the filler.
    upper_bounds = upper_bounds[~np.isin(upper_bounds[:, 0], qualifiers[:, 0])]
    return [
        build_rows(AxiomType.SOME, some[:, 0], some[:, 1], 1),
        build_rows(AxiomType.SOME, min_cardinalities[min_cardinalities[:, 1] == 1, 0], ANY, 1),
        build_rows(AxiomType.ONLY, only[:, 0], only[:, 1], 0),
        build_rows(AxiomType.AT_LEAST, has_value_nodes, ANY, 1),
        build_rows(AxiomType.AT_LEAST, lower_bounds[:, 0], ANY, lower_bounds[:, 1]),
        build_rows(AxiomType.AT_LEAST, qualified[:, 0], qualified[:, 2], qualified[:, 1]),
        build_rows(AxiomType.AT_MOST, upper_bounds[:, 0], ANY, upper_bounds[:, 1]),
    ]


def _parse_cardinalities(statements: StatementIndex, predicates: str, minimum: int = 0) -> Ids:
    """Return rows (restriction, cardinality) for the integers from `minimum` on with up to 9 digits."""
    rows = statements.get_values(*v.expand_names(OWL, predicates)).tolist()
    texts = ((node, statements.triples.literals[text].strip()) for node, text, _ in rows)
    cardinalities = [
        (node, int(text))
        for node, text in texts
        if text.isdecimal() and len(text) < 10 and int(text) >= minimum
    ]
    return np.array(cardinalities, dtype=np.int32).reshape(-1, 2)
