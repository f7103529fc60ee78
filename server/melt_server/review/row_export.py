"""Arranges the export of an annotation or a crosswalk by row."""

from collections import defaultdict
from dataclasses import replace

from melt_plugin import Alignment, Correspondence
from melt_plugin.alignment.predicates import SKOS_PREDICATES
from melt_plugin.alignment.tsv import RANK_COLUMN
from melt_plugin.annotation.review_source import DECISION_COLUMN
from melt_plugin.evaluate.assertions import get_assertion
from melt_plugin.explain.export import ORIGINAL_CONFIDENCE

#: The columns of a table that describe one candidate. All others describe its row.
CANDIDATE_COLUMNS = (
    RANK_COLUMN,
    DECISION_COLUMN,
    ORIGINAL_CONFIDENCE,
    "ontology",
    "predicate_id",
    "predicate_modifier",
)
_RELATED = "skos:relatedMatch"


def arrange_by_row(alignment: Alignment, format_name: str, comment: str) -> Alignment:
    """Return `alignment`, which includes rejections, with the cells of each source together, accepted first.

    A row with an accepted cell omits its rejections: a broader term that was not chosen is still broader.
    `comment` marks the result as an annotation or a crosswalk in formats that have no ranks.
    """
    rows = defaultdict(list)
    for cell in alignment:
        rows[cell.source].append(cell)
    cells = []
    for row in rows.values():
        asserted = sorted(
            (cell for cell in row if not get_assertion(cell).denied), key=lambda cell: not cell.reviewed
        )
        if format_name == "tsv":
            row_columns = {name: text for name, text in row[0].extra.items() if name not in CANDIDATE_COLUMNS}
            cells += _build_table_rows(asserted or [_create_empty_cell(row[0])], row_columns)
        else:
            is_decided = any(cell.reviewed for cell in asserted)
            cells += map(_convert_table_cell, row if format_name == "sssom" and not is_decided else asserted)
    if format_name == "tsv":
        return replace(alignment, correspondences=cells, format="tsv")
    return replace(alignment, correspondences=cells, metadata={"comment": comment, **alignment.metadata})


def _build_table_rows(cells: list[Correspondence], row_columns: dict[str, str]) -> list[Correspondence]:
    """Return the `cells` of one source ranked from 1, with their decisions in a column."""
    table_rows = []
    for rank, cell in enumerate(cells, 1):
        extra = (
            row_columns
            | {name: text for name, text in cell.extra.items() if text != _RELATED}
            | {RANK_COLUMN: str(rank)}
        )
        if cell.reviewed:
            extra[DECISION_COLUMN] = "accepted" if cell.target else "rejected"
        table_rows.append(replace(cell, extra=extra, reviewed=False))
    return table_rows


def _create_empty_cell(denial: Correspondence) -> Correspondence:
    """Return the cell that `robint annotate` writes for a row without candidates."""
    return Correspondence(
        denial.source, "", "", 0.0, source_label=denial.source_label, reviewed=denial.reviewed
    )


def _convert_table_cell(cell: Correspondence) -> Correspondence:
    """Return `cell` as `robint annotate` writes it in SSSOM: without a rank, and "?" as skos:relatedMatch."""
    extra = {name: text for name, text in cell.extra.items() if name != RANK_COLUMN}
    if cell.relation == "?" and extra.get("predicate_id") in (None, SKOS_PREDICATES["?"]):
        extra["predicate_id"] = _RELATED
    return replace(cell, extra=extra)
