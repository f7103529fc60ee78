"""Reads a spreadsheet of terms as a hierarchy of classes."""

import logging
import re
from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import chain, repeat

from melt_plugin.common.io.headers import TERM_LIST_HEADERS
from melt_plugin.common.io.identifiers import LOCAL_ID_NAMESPACE, id_to_iri, iri_to_id, is_iri
from melt_plugin.common.io.namespaces import LABEL, OBO_DEFINITION, OWL, PARENT
from melt_plugin.common.io.table import Table
from melt_plugin.graph.parsing.cells import declare_row, is_empty, normalize_cells, split_cell
from melt_plugin.graph.parsing.hierarchies import TermLayout, read_term_layout
from melt_plugin.graph.parsing.triples import TriplesBuilder

log = logging.getLogger(__name__)


def read_term_list(table: Table) -> TriplesBuilder:
    """Create one class per id. Rows with the same id are merged."""
    rows = [(line, normalize_cells(cells)) for line, cells in table.iter_rows()]
    builder = TriplesBuilder(table)
    labels: dict[str, set[str]] = {}
    parents: list[tuple[str, int, str]] = []
    layout = read_term_layout(table, rows)
    if "id" in table.columns and not layout.hierarchy:
        for (line, cells), row_term in zip(rows, layout.terms, strict=True):
            if row_term.label and not cells[layout.id_columns[0]]:
                raise table.create_missing_id_error(line, layout.id_columns[0])
    definition_columns = [
        index
        for index in sorted({*table.columns.get("definition", ()), *table.columns.get("text", ())})
        if index not in layout.label_columns and re.search("(?i)definition|description", table.header[index])
    ]
    _log_layout(table, layout, definition_columns)
    # The ancestors that the layout implies have no row.
    all_cells = chain((cells for _, cells in rows), repeat([""] * len(table.header)))
    for (term_id, name, parent_id), cells in zip(layout.terms, all_cells, strict=False):
        if not term_id:
            continue
        term = declare_row(builder, table, term_id, cells, OWL + "Class")
        labels.setdefault(term, set())
        if name:
            labels[term].add(name)
            builder.add_value(term, LABEL, name, None)
        if parent_id and parent_id != term_id:
            builder.add_link(term, PARENT, id_to_iri(parent_id))
        for index in definition_columns:
            if not is_empty(cells[index]):
                builder.add_value(term, OBO_DEFINITION, cells[index], None)
        parents += [(term, index, cells[index]) for index in table.columns.get("parents", ())]

    skipped_lines = [
        f"line {line}" for (line, _), term in zip(rows, layout.terms, strict=False) if not term.id
    ]
    _warn_about_cases(table.label, "rows skipped, because they have no id and no label", skipped_lines)
    _link_parents(builder, _parse_parent_cells(parents, labels), labels, table.label)
    unlabelled_terms = [
        term for term, names in labels.items() if not names and term.startswith(LOCAL_ID_NAMESPACE)
    ]
    _warn_about_cases(table.label, "terms without a label", list(map(iri_to_id, unlabelled_terms)))
    merged_ids = [iri_to_id(term) for term, names in labels.items() if len(names) > 1]
    _warn_about_cases(table.label, "ids that have several labels, and count as one term", merged_ids)
    return builder


def _log_layout(table: Table, layout: TermLayout, definition_columns: list[int]) -> None:
    def join_headers(indices: Iterable[int]) -> str:
        return ", ".join(table.header[index] or f"column {index + 1}" for index in indices)

    hierarchy = join_headers(table.columns.get("parents", ())) or layout.hierarchy
    log.info(
        "%s: terms with %s, labels from %s, and %s",
        table.label,
        f"ids from {join_headers(layout.id_columns)}" if layout.id_columns else "labels as ids",
        join_headers(layout.label_columns),
        f"parents from {hierarchy}" if hierarchy else "no parents",
    )
    used_columns = {*layout.id_columns, *layout.label_columns, *definition_columns}.union(
        *(table.columns.get(role, ()) for role in TERM_LIST_HEADERS if role not in ("id", "label"))
    )
    if unused := [index for index, header in enumerate(table.header) if header and index not in used_columns]:
        log.info("%s: columns not used: %s", table.label, join_headers(unused))


def _parse_parent_cells(cells: list[tuple[str, int, str]], terms: Container[str]) -> list[tuple[str, str]]:
    """Return (term, parent text) pairs from the (term, column index, cell) entries of `cells`.

    In a column that has blank cells, "NA" may be a row id, such as North America's.
    """
    columns_with_blanks = {column_index for _, column_index, cell in cells if not cell}
    return [
        (term, parent)
        for term, column_index, cell in cells
        for parent in split_cell(cell)
        or [cell] * (column_index in columns_with_blanks and id_to_iri(cell) in terms)
    ]


def _link_parents(
    builder: TriplesBuilder, parents: list[tuple[str, str]], labels: dict[str, set[str]], document: str
) -> None:
    terms_by_label = defaultdict(list)
    for term, names in labels.items():
        for name in names:
            terms_by_label[name.casefold()].append(term)

    def find_term(parent_text: str) -> str | None:
        # An integer column with missing values is often saved as floats: 1.0, 2.0.
        for iri in (id_to_iri(parent_text), id_to_iri(parent_text.removesuffix(".0"))):
            if iri in labels:
                return iri
        candidates = terms_by_label.get(parent_text.casefold(), [])
        return candidates[0] if len(candidates) == 1 else None

    unresolved = []
    for term, parent_text in parents:
        parent_iris = (
            [parent]
            if (parent := find_term(parent_text))
            else [find_term(part.strip()) for part in parent_text.split(",")]
        )
        if all(parent_iris) or is_iri(parent_text):
            for parent in parent_iris if all(parent_iris) else [parent_text]:
                builder.add_link(term, PARENT, parent or parent_text)
        else:
            unresolved.append(parent_text)
    _warn_about_cases(
        document, "parents skipped, because they are not the id or the label of one row", unresolved
    )


def _warn_about_cases(document: str, description: str, cases: list[str]) -> None:
    if cases:
        log.warning("%s: %s: %d, such as %r", document, description, len(cases), cases[0])
