"""Exports a review as an alignment."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from werkzeug.exceptions import NotFound

from melt_plugin import Alignment, Correspondence, InputError
from melt_plugin.alignment import FORMATS
from melt_plugin.alignment.formats import _get_unsupported_type, list_dropped_details
from melt_plugin.annotation.result import ANNOTATION_COMMENT, CROSSWALK_COMMENT
from melt_plugin.common.io.mapping_table import find_mapping_table
from melt_plugin.evaluate.assertions import get_assertion
from melt_plugin.explain import EvidenceStore
from melt_plugin.explain.export import ORIGINAL_CONFIDENCE, build_reviewed_alignment
from melt_server.review.row_export import arrange_by_row
from melt_server.review.rows import is_row_review
from melt_server.review.table_layout import apply_layout, read_layout

_REVIEWED_SAMPLE = Alignment([Correspondence("", "", reviewed=True)])
_ANNOTATION_HEADER = "source\tsource_label\trank\ttarget\ttarget_label\trelation\tscore\n"


def build_export(evidence_store: EvidenceStore, format_name: str, *, accepted_only: bool) -> Alignment:
    if format_name not in FORMATS:
        raise NotFound(f"unknown format {format_name!r}; choose from {', '.join(FORMATS)}")
    by_row = is_row_review(evidence_store)
    alignment = build_reviewed_alignment(
        evidence_store,
        as_imported=format_name == evidence_store.get_metadata("format"),
        # If the format drops the `reviewed` flag, MELT would score a rejection as a false positive.
        include_rejections=by_row or not list_dropped_details(_REVIEWED_SAMPLE, format_name),
        accepted_only=accepted_only,
    )
    if by_row:
        sql = "SELECT 1 FROM entities CROSS JOIN edges ON head = id WHERE side = 0 LIMIT 1"
        has_hierarchy = evidence_store.query(sql).fetchone()
        alignment = arrange_by_row(
            alignment, format_name, CROSSWALK_COMMENT if has_hierarchy else ANNOTATION_COMMENT
        )
    return replace(
        alignment, correspondences=[_move_original_confidence(cell, format_name) for cell in alignment]
    )


def serialize_export(
    evidence_store: EvidenceStore, alignment: Alignment, format_name: str, imported_file: Path
) -> bytes:
    """Serialize `alignment`. A table in the format of `imported_file` gets that file's columns."""
    layout = None
    if format_name in ("tsv", "sssom") and format_name == evidence_store.get_metadata("format"):
        # The file was readable when it was opened, but a later release may refuse it.
        with suppress(InputError):
            layout = read_layout(imported_file)
    elif format_name == "tsv" and is_row_review(evidence_store):
        layout = find_mapping_table([_ANNOTATION_HEADER], "the header")
    content = alignment.serialize(format_name)
    return apply_layout(content, layout, rename=format_name == "tsv") if layout else content


def count_exported_cells(alignment: Alignment, format_name: str) -> dict[str, int]:
    """Count the correspondences, duplicates and denials written, and those that the format cannot express."""
    supported_cells = [
        cell
        for cell in alignment
        if not _get_unsupported_type(cell, format_name, is_original_format=format_name == alignment.format)
    ]
    written_keys, all_keys = (
        [
            (cell.source, cell.target, assertion.relation)
            for cell in cells
            if not (assertion := get_assertion(cell)).denied
        ]
        for cells in (supported_cells, alignment)
    )
    return {
        "correspondences": len(written_keys),
        "repeats": len(written_keys) - len(set(written_keys)),
        "denials": len(supported_cells) - len(written_keys),
        "left_out": len(all_keys) - len(written_keys),
    }


def _move_original_confidence(cell: Correspondence, format_name: str) -> Correspondence:
    """Return `cell` with its confidence from before the review in the slot that `format_name` has for it."""
    if format_name == "tsv" or ORIGINAL_CONFIDENCE not in cell.extra:
        return cell
    extra = dict(cell.extra)
    entry = f"{ORIGINAL_CONFIDENCE}={extra.pop(ORIGINAL_CONFIDENCE)}"
    if format_name == "sssom":
        return replace(cell, extra=extra | {"other": "|".join(filter(None, [extra.get("other"), entry]))})
    with suppress(ValueError):
        return replace(
            cell,
            extra=extra,
            views={**cell.views, ORIGINAL_CONFIDENCE: float(cell.extra[ORIGINAL_CONFIDENCE])},
        )
    return cell
