"""Classifies cells as true positives, false positives and false negatives, as MELT 3.3 does."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from melt_plugin.alignment import Alignment, read_alignment
from melt_plugin.alignment.side_namespaces import restore_plain_ids
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import Document
from melt_plugin.evaluate.assertions import is_scored
from melt_plugin.evaluate.id_expansion import unify_ids
from melt_plugin.evaluate.metrics import Cell, Evaluation

if TYPE_CHECKING:
    from melt_plugin.graph.parsing import GraphInput, Triples


def evaluate(
    alignment: Alignment | Document,
    reference: Alignment | Document,
    partial: bool = False,
    *,
    source: "GraphInput | Triples | None" = None,
    target: "GraphInput | Triples | None" = None,
    ignore_prefixes: Collection[str] = (),
    ignore_relations: bool = False,
) -> Evaluation:
    """Score `alignment` against `reference`. Confidences are ignored, so apply any threshold first.

    With `partial`, a cell is a false positive only if the reference contradicts it for its source or its
    target. Recall+ needs the `source` and `target` graphs. Cells with an IRI that starts with one of
    `ignore_prefixes` are dropped from both alignments. With `ignore_relations`, any asserted relation counts
    as "=", as in Bio-ML's scoring kit. CURIEs and plain ids are compared with the other alignment's IRIs.
    """
    if (source is None) != (target is None):
        raise InputError("only one graph is given, and recall+ needs both; give the source and the target")
    prefixes = (ignore_prefixes,) if isinstance(ignore_prefixes, str) else tuple(ignore_prefixes)
    alignments = unify_ids(_load_alignment(alignment), _load_alignment(reference))
    (predicted, _), (asserted, rejected) = (_select_cells(cells, prefixes) for cells in alignments)
    if ignore_relations:
        predicted = _merge_relations(frozenset(cell for cell in predicted if cell[2] != "?"))
        asserted = _merge_relations(asserted)
    reference_cells = asserted | rejected
    expected = frozenset(cell for cell in asserted if cell[2] not in (("?", "%") if partial else ("?",)))
    unexpected = predicted - expected
    false_positives = (
        _find_contradicted(unexpected, expected, reference_cells)
        if partial
        else frozenset(cell for cell in unexpected if (cell[0], cell[1], "?") not in reference_cells)
    )
    trivial = None
    if source is not None and target is not None:
        # Imported lazily: reading graphs imports NumPy, which scoring alone does not need.
        from melt_plugin.evaluate.baseline import find_trivial_cells

        trivial = find_trivial_cells(expected, source, target)
    return Evaluation(
        predicted & expected,
        false_positives,
        expected - predicted,
        trivial,
        _get_warnings(predicted, expected),
    )


def _load_alignment(alignment: Alignment | Document) -> Alignment:
    return restore_plain_ids(alignment) if isinstance(alignment, Alignment) else read_alignment(alignment)


def _merge_relations(cells: frozenset[Cell]) -> frozenset[Cell]:
    return frozenset(
        (source, target, relation if relation in ("?", "%") else "=") for source, target, relation in cells
    )


def _select_cells(alignment: Alignment, prefixes: tuple[str, ...]) -> tuple[frozenset[Cell], frozenset[Cell]]:
    """Return the cells to score, and the unscored rejections ("%")."""
    asserted: set[Cell] = set()
    rejected: set[Cell] = set()
    for cell in alignment:
        if cell.source.startswith(prefixes) or cell.target.startswith(prefixes):
            continue
        if is_scored(cell):
            asserted.add((cell.source, cell.target, cell.relation))
        elif cell.relation == "%":
            rejected.add((cell.source, cell.target, cell.relation))
    return frozenset(asserted), frozenset(rejected)


def _find_contradicted(
    unexpected: frozenset[Cell], expected: frozenset[Cell], reference_cells: frozenset[Cell]
) -> frozenset[Cell]:
    sources = {(source, relation) for source, _, relation in expected}
    targets = {(target, relation) for _, target, relation in expected}
    forbidden = set()
    for source, target, relation in reference_cells:
        if relation != "%":
            continue
        # An empty or "null" side means that the other entity is unmatched.
        if target.strip() in ("", "null"):
            sources.add((source, "="))
        elif source.strip() in ("", "null"):
            targets.add((target, "="))
        else:
            forbidden.add((source, target, "="))
    return frozenset(
        cell
        for cell in unexpected
        if (cell[0], cell[2]) in sources or (cell[1], cell[2]) in targets or cell in forbidden
    )


def _get_warnings(predicted: frozenset[Cell], expected: frozenset[Cell]) -> tuple[str, ...]:
    if not expected:
        return ("the reference has no cells to score against; check that it is the right file",)
    if not predicted:
        return ("the alignment has no cells",)
    predicted_iris, expected_iris = (
        [{cell[side] for cell in cells} for side in (0, 1)] for cells in (predicted, expected)
    )
    source_overlap, target_overlap = (
        len(predicted_iris[0] & expected_iris[0]),
        len(predicted_iris[1] & expected_iris[1]),
    )
    if (
        len(predicted_iris[0] & expected_iris[1]) + len(predicted_iris[1] & expected_iris[0])
        > source_overlap + target_overlap
    ):
        return (
            "the alignment's sources are the reference's targets, so the sides look swapped; "
            "match again with source and target exchanged",
        )
    if not source_overlap or not target_overlap:
        side = "source" if target_overlap else "target" if source_overlap else "source or target"
        return (
            f"the alignment and the reference share no {side} entity; "
            "check that they are about the same graphs and use the same namespaces",
        )
    return ()
