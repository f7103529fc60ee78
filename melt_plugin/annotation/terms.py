"""Reads the terms to annotate: one column of a table, or a plain list."""

import logging
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import DataFrame, Document, get_label, open_document
from melt_plugin.common.io.format_detection import detect_syntax_by_signature
from melt_plugin.common.io.table import NO_OPTIONS, Table, TableOptions, read_lines
from melt_plugin.graph.parsing.cells import is_empty
from melt_plugin.graph.parsing.column_roles import assign_roles
from melt_plugin.graph.parsing.table_layout import find_delimited_table
from melt_plugin.graph.parsing.text_lists import find_coded_list, unquote_line

log = logging.getLogger(__name__)


class Term(NamedTuple):
    #: The row's id, or else its number.
    id: str
    text: str
    #: The row's other cells, by header.
    columns: Mapping[str, str] = {}


def convert_to_terms(texts: Iterable[object]) -> list[Term]:
    """Return `texts` as terms numbered from 1. None and a data frame's NaN are empty cells."""
    terms = []
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str) and text is not None and not is_empty(str(text)):
            raise InputError(f"term {number} is of type {type(text).__name__}; give each term as a string")
        terms.append(Term(str(number), _normalize_text(text) if isinstance(text, str) else ""))
    return terms


def read_terms(
    document: Document,
    options: TableOptions = NO_OPTIONS,
    *,
    label: str | None = None,
    max_bytes: int | None = None,
) -> list[Term]:
    """Return one term per row of `document`, in order. `options.name` selects the column of terms."""
    label = label or get_label(document)
    with open_document(document, label, max_bytes, options.sheet) as stream:
        if detect_syntax_by_signature(stream, label):
            raise InputError(
                f"{label}: this is not a table or a list; give the terms first, as a table or one a line, "
                "and then the ontology"
            )
        lines = read_lines(stream, label)
    if table := _find_term_table(lines, label, options):
        # The numbers of a DataFrame's rows are their positions, also after an empty row.
        terms = _extract_terms(table, keep_empty=isinstance(document, DataFrame))
    elif headers := options.get_headers():
        raise InputError(f"{label}: no column is headed {headers[0]!r}; leave --column out for a plain list")
    else:
        log.info("%s: one term a line, and the rows are numbered", label)
        terms = convert_to_terms(map(unquote_line, filter(str.strip, lines)))
    if not terms:
        raise InputError(f"{label}: it contains no terms; check that it is the right file")
    return terms


def _find_term_table(lines: list[str], label: str, options: TableOptions) -> Table | None:
    # After a single space, a number is part of the term, as in "5 mg tablet".
    table = find_delimited_table(lines, label, options) or find_coded_list(lines, label, min_gap=2)
    if table is None or "name" in (table := assign_roles(table, options)).columns:
        return table
    # The lines "1,2-diol" and "2,4-dione" only resemble a table without a header.
    if not table.has_header() and "text" not in table.columns:
        return None
    headers = [
        header
        for index, header in enumerate(table.header)
        if header and index not in table.columns.get("id", ())
    ]
    if len(headers) == 1:
        return assign_roles(table, replace(options, name=headers))
    raise InputError(
        f"{label}: no header says which column holds the terms; "
        f"give --column with one of {', '.join(headers)}"
    )


def _extract_terms(table: Table, *, keep_empty: bool) -> list[Term]:
    name_columns = table.columns["name"]
    candidates = (
        index
        for index in (*table.columns.get("key", ()), 0)
        if index not in name_columns and table.is_key(index)
    )
    id_column = table.columns["id"][0] if "id" in table.columns else next(candidates, None)
    log.info(
        "%s: terms from %s, %s",
        table.label,
        ", ".join(table.header[index] for index in name_columns),
        "rows are numbered"
        if id_column is None
        else f"ids from {table.header[id_column] or 'the first column'}",
    )
    other_headers = {
        index: header
        for index, header in enumerate(table.header)
        if header and index not in (id_column, *name_columns)
    }
    return [
        Term(
            row_id,
            _normalize_text(" ".join(cells[index] for index in name_columns)),
            {header: cells[index] for index, header in other_headers.items()},
        )
        for row_id, cells in table.iter_identified_rows(
            id_column, keep_empty=keep_empty and id_column is None
        )
    ]


def _normalize_text(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))
