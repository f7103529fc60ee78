"""The row view of an annotation or a crosswalk, in which a source is decided with all of its candidates."""

from collections.abc import Sequence

from melt_plugin import Alignment, InputError
from melt_plugin.annotation.review_source import has_ranked_candidates
from melt_plugin.explain import EvidenceStore, Statement
from melt_plugin.explain.evidence_store import statement_from_row
from melt_plugin.explain.imported_alignment import deserialize_cell
from melt_plugin.explain.model import Pair
from melt_plugin.explain.profile import add_qualifiers
from melt_plugin.explain.schema import VISIBLE
from melt_server.review.pagination import ListFilter, add_cursor_condition, build_page

#: The SQL condition for each selectable list of rows.
FILTERS = {
    "undecided": "NOT (accepted OR rejected OR vanished)",
    "accepted": "accepted",
    "rejected": "rejected",
    "vanished": "vanished",
    "all": "1",
}
#: A row is decided once all of its candidates are. Its sort key does not depend on decisions.
_ROWS_SQL = f"""SELECT source,
        CAST(10000 * coalesce(max(confidence * listed * NOT denied), 0) AS INTEGER) AS top,
        max(verdict IS 'accepted') AND min(verdict NOT NULL OR denied OR vanished) AS accepted,
        min(verdict IS 'rejected') AS rejected,
        min(vanished) OR max(vanished AND verdict IS 'accepted') AS vanished
    FROM pairs WHERE {VISIBLE} AND {{condition}} GROUP BY +source"""


def is_row_review(evidence_store: EvidenceStore) -> bool:
    if not evidence_store.get_metadata("opened"):
        return False
    first_cells = [
        deserialize_cell(cell) for (cell,) in evidence_store.query("SELECT cell FROM cells LIMIT 1")
    ]
    return has_ranked_candidates(
        Alignment(first_cells, metadata=evidence_store.get_metadata("heading")["metadata"])
    )


def count_rows(evidence_store: EvidenceStore, list_filter: ListFilter) -> dict[str, int]:
    columns = ", ".join(
        f"count(*) FILTER (WHERE {condition}) AS '{name}'" for name, condition in FILTERS.items()
    )
    rows_sql, parameters = _build_rows_sql(list_filter)
    return dict(evidence_store.query(f"SELECT {columns} FROM ({rows_sql})", **parameters).fetchone())


def list_rows(
    evidence_store: EvidenceStore,
    list_name: str,
    list_filter: ListFilter,
    cursor: Sequence[str],
    page_size: int,
) -> dict[str, object]:
    """Return the leading pair of each row after `cursor`, by ascending best score."""
    if list_name not in FILTERS:
        raise InputError(f"unknown list {list_name!r}; choose from {', '.join(FILTERS)}")
    rows_sql, parameters = _build_rows_sql(list_filter)
    conditions, parameters = add_cursor_condition(([FILTERS[list_name]], parameters), cursor, "top", "source")
    sql = f"""SELECT top, source FROM ({rows_sql}) WHERE {" AND ".join(conditions)}
        ORDER BY top, source LIMIT :size"""
    keyed_items = [
        ((top, source), add_qualifiers(evidence_store, evidence_store.get_pair(statement)[0]))
        for top, source in evidence_store.query(sql, size=page_size, **parameters)
        if (statement := find_leading_statement(evidence_store, source))
    ]
    return build_page(keyed_items, page_size)


def find_leading_statement(evidence_store: EvidenceStore, source: int) -> Statement | None:
    """Return the accepted candidate of `source`, else its best undecided one, else its best rejected one."""
    sql = f"""SELECT source, target, relation FROM pairs WHERE source = :source AND {VISIBLE}
        ORDER BY verdict IS NOT 'accepted', verdict IS 'rejected', denied, confidence DESC, rowid LIMIT 1"""
    return next(map(statement_from_row, evidence_store.query(sql, source=source)), None)


def list_candidates(evidence_store: EvidenceStore, source: int) -> list[Pair]:
    """Return the candidates of `source` by descending score, followed by those that a reviewer added."""
    clauses = f"WHERE source = :source AND {VISIBLE} ORDER BY NOT listed, confidence DESC, rowid LIMIT -1"
    return [
        add_qualifiers(evidence_store, pair)
        for pair, _ in evidence_store.select_pairs(clauses, source=source)
    ]


def hide_new_candidates(evidence_store: EvidenceStore) -> None:
    """Unlist the candidates that a new annotation proposes for rows that already have an accepted term."""
    evidence_store.query(
        f"""UPDATE pairs SET listed = 0, eligible = 0 WHERE listed AND verdict IS NULL
        AND source IN (SELECT source FROM pairs WHERE {VISIBLE} AND verdict = 'accepted' AND NOT vanished)"""
    )


def _build_rows_sql(list_filter: ListFilter) -> tuple[str, dict[str, str]]:
    """Return a query for the rows of which any candidate passes `list_filter`, and its parameters."""
    conditions, parameters = list_filter.build_pair_conditions()
    condition = f"source IN (SELECT source FROM pairs WHERE {' AND '.join(conditions)})"
    return _ROWS_SQL.format(condition="1" if list_filter == ListFilter() else condition), parameters
