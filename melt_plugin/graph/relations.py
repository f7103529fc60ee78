"""Extracts edges and attributes of named nodes, inlining blank nodes into the nodes that refer to them."""

import numpy as np

from melt_plugin.common.io.identifiers import get_iri_variants
from melt_plugin.common.io.namespaces import OWL, PARENT, RDF, RDFS, SKOS, TYPE
from melt_plugin.graph import vocabulary as v
from melt_plugin.graph.model import Ids, Mask
from melt_plugin.graph.relational_ops import (
    compute_closure,
    deduplicate_rows,
    filter_by_subject,
    join_rows,
    stack_columns,
)
from melt_plugin.graph.statements import StatementIndex

#: The traversal limit for blank nodes and class expressions. Deeper statements say little about the owner.
MAX_DEPTH = 4
#: A blank node with more referring nodes than this is not discriminative, and is not inlined.
MAX_OWNERS = 64


def extract_schema_edges(statements: StatementIndex) -> Ids:
    """Return (head, relation, tail) rows for hierarchy, restrictions, domains, ranges, disjointness and
    types.
    """
    equivalents = statements.get_links(v.EQUIVALENT)
    # The named class and the class expression of each equivalence.
    definitions = filter_by_subject(statements.is_blank, np.concatenate([equivalents[:, ::-1], equivalents]))[
        :, ::-1
    ]
    conjuncts = statements.get_list_members(OWL + "intersectionOf")
    disjuncts = statements.get_list_members(OWL + "unionOf", OWL + "disjointUnionOf")
    operands = filter_by_subject(statements.is_blank, np.concatenate([conjuncts, disjuncts]))

    superclasses = np.concatenate([statements.get_links(PARENT), definitions, conjuncts])
    superclasses = compute_closure(superclasses, filter_by_subject(statements.is_blank, conjuncts), MAX_DEPTH)
    subclasses = np.concatenate([disjuncts, join_rows(definitions, disjuncts)])
    fillers = compute_closure(statements.get_links(*v.FILLERS, OWL + "hasValue"), operands, MAX_DEPTH)
    on_property = statements.get_links(OWL + "onProperty")
    restrictions = join_rows(on_property[:, [0, 1, 0]], fillers)

    pairs = {
        PARENT: np.concatenate(
            [
                superclasses,
                subclasses[:, ::-1],
                statements.get_links(RDFS + "subPropertyOf", *v.BROADER),
                statements.get_links(*v.NARROWER)[:, ::-1],
            ]
        ),
        v.DOMAIN: compute_closure(statements.get_links(v.DOMAIN), operands, MAX_DEPTH),
        v.RANGE: compute_closure(statements.get_links(v.RANGE), operands, MAX_DEPTH),
        **{
            name: statements.get_links(name)
            for name in (TYPE, v.INVERSE, v.DISJOINT, v.EQUIVALENT, v.RELATED)
        },
    }
    edges = [stack_columns(rows[:, 0], statements.ids[name], rows[:, 1]) for name, rows in pairs.items()]
    return np.concatenate([*edges, join_rows(superclasses, restrictions)])


def extract_replacements(statements: StatementIndex, is_deprecated: Mask) -> Ids:
    """Return rows of (deprecated node, replacement).

    OBO ontologies often give the replacement as an id literal.
    """
    literals = statements.triples.literals
    literal_rows = [
        (node, node_ids[0])
        for node, text, _ in statements.get_values(*v.REPLACED).tolist()
        if (
            node_ids := [
                statements.ids[iri]
                for iri in get_iri_variants(literals[text].strip())
                if iri in statements.ids
            ]
        )
    ]
    rows: Ids = np.concatenate(
        [statements.get_links(*v.REPLACED), np.array(literal_rows, dtype=np.int32).reshape(-1, 2)]
    )
    return rows.compress(is_deprecated[rows[:, 0]] & (rows[:, 0] != rows[:, 1]), axis=0)


def extract_facts(statements: StatementIndex, is_deprecated: Mask) -> tuple[Ids, Ids]:
    """Return non-built-in relations (node, predicate, node) and attributes (node, predicate, literal).

    A blank node's statements are assigned to the named nodes that reach it, with the last predicate of the
    path.
    """
    is_replacement = statements.mask_iris(*v.REPLACED)
    links, values = (
        rows[~(is_replacement[rows[:, 1]] & is_deprecated[rows[:, 0]]), :3]
        for rows in (statements.triples.links, statements.triples.values)
    )
    is_reserved = statements.is_built_in | statements.mask_iris(
        *v.DEFINITIONS, *(predicate for group in v.NAMES.values() for predicate in group)
    )
    is_list_predicate = statements.mask_iris(RDF + "first", RDF + "rest")
    links_to_blanks = links[
        statements.is_blank[links[:, 2]] & (is_list_predicate | ~is_reserved)[links[:, 1]]
    ][:, [0, 2]]
    exceeds_max_owners = (
        np.bincount(deduplicate_rows(links_to_blanks)[:, 1], minlength=len(statements.nodes)) > MAX_OWNERS
    )
    links_to_blanks = links_to_blanks[~exceeds_max_owners[links_to_blanks[:, 1]]]
    owners = compute_closure(
        links_to_blanks[~statements.is_blank[links_to_blanks[:, 0]]],
        links_to_blanks[statements.is_blank[links_to_blanks[:, 0]]],
        MAX_DEPTH,
    )

    direct_links = links[~is_reserved[links[:, 1]]]
    direct_values = values[
        (~is_reserved | statements.mask_iris(SKOS + "notation", RDF + "value"))[values[:, 1]]
    ]
    blank_links = links[
        statements.is_blank[links[:, 0]] & (~is_reserved | statements.mask_iris(RDF + "first"))[links[:, 1]]
    ]
    blank_values = values[statements.is_blank[values[:, 0]]]
    return (
        np.concatenate([direct_links, join_rows(owners, blank_links)]),
        np.concatenate([direct_values, join_rows(owners, blank_values)]),
    )
