"""Derives the exactness of cross-references from their axiom annotations."""

from collections.abc import Callable

import numpy as np

from melt_plugin.common.io.namespaces import LABEL, OWL, XREF
from melt_plugin.graph.local_names import split_iri
from melt_plugin.graph.model import Exactness, Ids
from melt_plugin.graph.parsing.xref_comments import classify_exactness
from melt_plugin.graph.relational_ops import deduplicate_rows, join_rows, stack_columns
from melt_plugin.graph.statements import StatementIndex

_EXACTNESS_BY_FLAG = {True: Exactness.EXACT, None: Exactness.UNSTATED, False: Exactness.INEXACT}


def extract_qualified_xrefs(statements: StatementIndex) -> tuple[Ids, Ids]:
    """Return two tables of (node, exactness, referenced term): for literal targets and for node targets."""
    axioms = statements.mask_nodes(statements.get_subjects(OWL + "annotatedProperty", XREF))
    # A label names the referenced term: "age-related cataract" does not qualify the reference.
    is_comment = ~statements.mask_iris(
        LABEL, *(f"{OWL}annotated{suffix}" for suffix in ("Source", "Property", "Target"))
    )
    values, links = (
        rows[axioms[rows[:, 0]] & is_comment[rows[:, 1]]]
        for rows in (statements.triples.values, statements.triples.links)
    )
    axiom_exactness = np.concatenate(
        [
            _classify_comments(values, lambda text: statements.triples.literals[text]),
            _classify_comments(links, lambda node: split_iri(statements.nodes[node])[1]),
        ]
    )
    source_rows = join_rows(axiom_exactness, statements.get_links(OWL + "annotatedSource"))[:, [2, 0, 1]]
    return (
        join_rows(source_rows, statements.get_values(OWL + "annotatedTarget")[:, :2]),
        join_rows(source_rows, statements.get_links(OWL + "annotatedTarget")),
    )


def merge_references(references: Ids) -> Ids:
    """Return one row per (entity, text) of `references`. EXACT together with INEXACT gives UNSTATED."""
    rows = deduplicate_rows(references)
    _, first_rows, groups = np.unique(
        rows[:, 0].astype(np.int64) << 32 | rows[:, 1], return_index=True, return_inverse=True
    )
    offsets = np.bincount(groups, weights=rows[:, 2] - Exactness.UNSTATED).astype(np.int32)
    return stack_columns(*rows[first_rows, :2].T, offsets + Exactness.UNSTATED)


def _classify_comments(rows: Ids, get_text: Callable[[int], str]) -> Ids:
    """Return (exactness, axiom, axiom) for those `rows` of (axiom, predicate, comment) that state one."""
    comments, inverse = np.unique(rows[:, 2], return_inverse=True)
    exactness = np.array(
        [_EXACTNESS_BY_FLAG[classify_exactness(get_text(comment))] for comment in comments.tolist()]
    )[inverse]
    return stack_columns(exactness, rows[:, 0], rows[:, 0])[exactness != Exactness.UNSTATED]
