"""Builds the alignment that an evidence store represents, for exports and reports."""

import sqlite3
from collections import defaultdict
from dataclasses import replace
from typing import Any

from melt_plugin.alignment import Alignment, Correspondence
from melt_plugin.alignment.predicates import MANUAL_JUSTIFICATIONS
from melt_plugin.alignment.provenance import add_provenance
from melt_plugin.common.io.identifiers import iri_to_id
from melt_plugin.evaluate.assertions import Assertion, apply_assertion, get_assertion, is_decided
from melt_plugin.explain.evidence_store import EvidenceStore, Statement, statement_from_row
from melt_plugin.explain.imported_alignment import deserialize_cell, get_imported_verdict
from melt_plugin.explain.model import Pair, Term
from melt_plugin.explain.orientation import invert_relation
from melt_plugin.explain.schema import MATCHED, VISIBLE

#: Prefixes of the SSSOM columns that record who asserted a row, and when.
_ATTRIBUTION_PREFIXES = ("author_", "reviewer_", "review_", "mapping_date")
#: SQL condition: the pair was accepted in review and the imported alignment did not assert it.
_ADDED_IN_REVIEW = "verdict = 'accepted' AND (denied OR standing != 'opened')"
#: A "no counterpart" cell is omitted once a reviewer accepts a counterpart for its entity.
_EXPORTED_PAIRS = f"""p WHERE {VISIBLE} AND (:vanished OR NOT vanished)
    AND ({MATCHED} OR verdict NOT NULL OR standing = 'opened')
    AND (verdict = 'accepted' OR NOT :accepted_only)
    AND NOT (target IS (SELECT id FROM entities WHERE side = 1 AND iri = '') AND EXISTS (
        SELECT 1 FROM pairs WHERE source = p.source AND relation = p.relation AND {_ADDED_IN_REVIEW}))
    AND NOT (source IS (SELECT id FROM entities WHERE side = 0 AND iri = '') AND EXISTS (
        SELECT 1 FROM pairs WHERE target = p.target AND relation = p.relation AND {_ADDED_IN_REVIEW}))"""
#: The extra column that keeps the confidence of an imported cell when a verdict sets it to 1.
ORIGINAL_CONFIDENCE = "original_confidence"
_OTHER_SIDE = {"subject": "object", "object": "subject"}


def build_reviewed_alignment(
    evidence_store: EvidenceStore, *, as_imported: bool, include_rejections: bool, accepted_only: bool = False
) -> Alignment:
    """Return the `MATCHED` pairs and, with `include_rejections`, the rejected and denied pairs.

    With `as_imported`, each imported cell, denials included, is unchanged unless a reviewer changed it.
    Otherwise cells are source first and use the graphs' IRIs and labels.
    """
    imported_rows: dict[Statement, list[sqlite3.Row]] = defaultdict(list)
    for row in evidence_store.query("SELECT * FROM cells ORDER BY place"):
        imported_rows[statement_from_row(row)].append(row)
    target_first = bool(evidence_store.get_metadata("turned"))
    cells_by_index: dict[int, Correspondence] = {}
    added: dict[bool, list[Correspondence]] = {False: [], True: []}
    for pair, row in evidence_store.select_pairs(_EXPORTED_PAIRS, accepted_only=accepted_only):
        # Cells of a removed alignment file are exported only if their pair has a verdict.
        if (pair.standing == "opened" or pair.verdict) and (rows := imported_rows[statement_from_row(row)]):
            originals = [deserialize_cell(cell_row["cell"]) for cell_row in rows]
            revised = _apply_verdict(pair, originals, mark_rejections=include_rejections)
            for cell_row, original, cell in zip(rows, originals, revised, strict=True):
                include_denials = include_rejections or (as_imported and get_assertion(original).denied)
                include_denials &= not accepted_only
                if cell and _should_export(pair, cell, include_denials=include_denials):
                    cells_by_index[cell_row["place"]] = (
                        cell if as_imported else _normalize_cell(cell, pair, is_reversed=cell_row["turned"])
                    )
        elif (cell := _create_cell(pair, row)) and _should_export(
            pair, cell, include_denials=include_rejections
        ):
            added[cell.reviewed].append(_reverse_cell(cell) if as_imported and target_first else cell)
    new_cells = [*add_provenance(Alignment(added[False]), Alignment(), {}), *added[True]]
    new_cells.sort(key=lambda cell: (cell.source, cell.target, cell.relation))
    header = evidence_store.get_metadata("heading")
    if evidence_store.get_metadata("opened") and not as_imported:
        stated_iris = (header["source_iri"], header["target_iri"])[:: -1 if target_first else 1]
        header["source_iri"], header["target_iri"] = (
            graph["iri"] or iri
            for graph, iri in zip(evidence_store.get_metadata("graphs"), stated_iris, strict=True)
        )
    cells = [cells_by_index[index] for index in sorted(cells_by_index)] + new_cells
    return Alignment(**header | {"correspondences": cells})


def _should_export(pair: Pair, cell: Correspondence, *, include_denials: bool) -> bool:
    return include_denials if get_assertion(cell).denied else pair.matched


def _apply_verdict(
    pair: Pair, cells: list[Correspondence], *, mark_rejections: bool
) -> list[Correspondence | None]:
    """Return the imported `cells` updated for `pair.verdict`, with None for each that the verdict removes."""
    if pair.verdict == get_imported_verdict(cells):
        return list(cells)
    if pair.verdict is None:
        return [
            _strip_attribution(cell, denied=get_assertion(cell).denied) if cell.reviewed else cell
            for cell in cells
        ]
    denied = pair.verdict == "rejected"
    revised = [cell if get_assertion(cell).denied == denied else None for cell in cells]
    if (mark_rejections or not denied) and not any(cell and is_decided(cell) for cell in revised):
        # Record the verdict in one cell: the most confident, preferring those that agree with the verdict.
        best_index = max(
            range(len(cells)), key=lambda index: (revised[index] is not None, cells[index].confidence)
        )
        agrees = revised[best_index] and not cells[best_index].reviewed
        if cell := cells[best_index] if agrees else _strip_attribution(cells[best_index], denied=denied):
            authored = any(name.startswith("author_") for name in cell.extra)
            justification = "MappingReview" if authored else ""
            extra = (
                {**cell.extra, ORIGINAL_CONFIDENCE: repr(cell.confidence)}
                if cell.confidence != 1 and cell.source and cell.target
                else cell.extra
            )
            revised[best_index] = replace(
                cell, confidence=1.0, reviewed=True, justification=justification, extra=extra
            )
    return revised


def _strip_attribution(cell: Correspondence, *, denied: bool) -> Correspondence | None:
    """Return `cell` without author and reviewer metadata, as a denial if `denied`."""
    extra = {name: text for name, text in cell.extra.items() if not name.startswith(_ATTRIBUTION_PREFIXES)}
    justification = (
        "UnspecifiedMatching" if cell.justification in MANUAL_JUSTIFICATIONS else cell.justification
    )
    stripped = replace(cell, reviewed=False, justification=justification, extra=extra)
    return apply_assertion(stripped, Assertion(get_assertion(cell).relation, denied))


def _create_cell(pair: Pair, row: sqlite3.Row) -> Correspondence | None:
    decided = pair.verdict is not None
    cell = Correspondence(
        **_get_entity_fields(pair), confidence=1.0 if decided else row["confidence"], reviewed=decided
    )
    assertion = Assertion(
        pair.relation.removeprefix("^"), pair.verdict == "rejected" or (pair.denied and not decided)
    )
    return cell if assertion == get_assertion(cell) else apply_assertion(cell, assertion)


def _normalize_cell(cell: Correspondence, pair: Pair, *, is_reversed: bool) -> Correspondence:
    cell = _reverse_cell(cell) if is_reversed else cell
    cell_fields = {
        name: text for name in ("source_label", "target_label", "kind") if (text := getattr(cell, name))
    }
    return replace(cell, **(_get_entity_fields(pair) | cell_fields))


def _get_entity_fields(pair: Pair) -> dict[str, Any]:
    """Return the entity fields of a cell for `pair`, target first only if the relation has no inverse."""
    source, target = (pair.source, pair.target)[:: -1 if pair.relation.startswith("^") else 1]
    kinds = {term.kind.rpartition("-")[2] for term in (source, target)} - {"unknown"}
    return {
        "source": source.iri,
        "target": target.iri,
        "source_label": _get_label(source),
        "target_label": _get_label(target),
        "kind": kinds.pop() if len(kinds) == 1 else "concept",
    }


def _get_label(term: Term) -> str:
    """Return the label of `term`, or "" if it is a placeholder (the wildcard, or a missing entity's id)."""
    nameless = not term.iri or (term.kind == "unknown" and term.label == iri_to_id(term.iri))
    return "" if nameless else term.label


def _reverse_cell(cell: Correspondence) -> Correspondence:
    relation, denied = get_assertion(cell)
    if invert_relation(relation).startswith("^"):
        return cell
    names = (name.partition("_") for name in cell.extra)
    swapped_names = (_OTHER_SIDE.get(side, side) + separator + rest for side, separator, rest in names)
    reversed_cell = replace(
        cell,
        source=cell.target,
        target=cell.source,
        source_label=cell.target_label,
        target_label=cell.source_label,
        extra=dict(zip(swapped_names, cell.extra.values(), strict=True)),
    )
    return apply_assertion(reversed_cell, Assertion(invert_relation(relation), denied)) or cell
