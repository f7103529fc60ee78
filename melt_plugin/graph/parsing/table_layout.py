"""Finds the table in a text whose headers may be unusual or missing."""

import csv
import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from melt_plugin.common.io.headers import TERM_LIST_HEADERS
from melt_plugin.common.io.table import (
    SEPARATORS,
    Table,
    TableOptions,
    find_table,
    get_row_width,
    is_row,
    iter_start_indices,
    normalize_header,
)
from melt_plugin.graph.parsing.cell_types import has_header_word, is_code, is_code_column

_SAMPLE_LINES = 300
_MAX_TITLE_ROWS = 30


class _Row(NamedTuple):
    #: The row is `lines[start:stop]`; a quoted cell may have line breaks.
    start: int
    stop: int
    cells: list[str]


def find_delimited_table(lines: list[str], label: str, options: TableOptions) -> Table | None:
    """Return the table in `lines`, by the headers in `options`, by a label header, or by its shape."""
    chosen = {key: (key,) for key in map(normalize_header, options.get_headers())}
    by_choice = find_table(lines, label, chosen, lambda roles: len(roles) == len(chosen)) if chosen else None
    by_header = by_choice or find_table(lines, label, TERM_LIST_HEADERS, lambda roles: "label" in roles)
    by_shape = _detect_table(lines, label)
    if by_header is None or (by_shape and _overrides(by_shape, by_header)):
        return by_shape
    # A plain list may have "name" or "title" among its terms.
    is_first = by_header.header_index <= next(iter_start_indices(lines), 0)
    is_list_item = len(by_header.header) == 1 and not is_first and lines[by_header.header_index - 1].strip()
    return by_shape if is_list_item and not by_choice else by_header


def _overrides(by_shape: Table, by_header: Table) -> bool:
    """Return whether the header of `by_header` is a data row, a title or only the first line of a header."""
    if by_shape.header_index <= by_header.header_index:
        is_data = any(is_code(cell) and (cell[0].isdigit() or "://" in cell) for cell in by_header.header)
        if by_shape.header_index < by_header.header_index or not by_shape.has_header():
            return is_data
        return by_shape.data_index > by_header.data_index
    return get_row_width(by_header.header) < get_row_width(by_shape.header) and has_header_word(
        by_shape.header
    )


def _detect_table(lines: list[str], label: str) -> Table | None:
    """Return the table of the separator that gives the most rows one width, or None if there is none."""
    samples = {separator: _sample_rows(lines, separator) for separator in SEPARATORS}
    scores = {separator: _measure_regularity(rows, lines, separator) for separator, rows in samples.items()}
    separator = max(scores, key=scores.__getitem__)
    if not scores[separator]:
        return None
    rows = samples[separator]
    first_row, is_header = _find_first_row(rows)
    if is_header:
        header = [" ".join(cell.split()) for cell in first_row.cells]
        return Table(label, separator, lines, first_row.start, first_row.stop, header, {})
    header = [f"column {index + 1}" for index in range(max(len(row.cells) for row in rows))]
    return Table(label, separator, lines, first_row.start, first_row.start, header, {})


def _sample_rows(lines: list[str], separator: str) -> list[_Row]:
    # A header may itself start with "#", for a column of row numbers.
    has_number_header = bool(lines) and lines[0].startswith(f"#{separator}")
    start = offset = 0 if has_number_header else next(iter_start_indices(lines), 0)
    reader = csv.reader(lines[offset : offset + _SAMPLE_LINES], delimiter=separator, skipinitialspace=True)
    rows = []
    with suppress(csv.Error):
        for cells in reader:
            if is_row(lines[start]) or (has_number_header and not start):
                rows.append(_Row(start, offset + reader.line_num, list(map(str.strip, cells))))
            start = offset + reader.line_num
    return rows


def _measure_regularity(rows: list[_Row], lines: list[str], separator: str) -> float:
    """Return the fraction of the rows below any title that have the usual width; 0 if they are no table."""
    body = rows[next((index for index, row in enumerate(rows) if len(row.cells) > 1), len(rows)) :]
    if len(body) < max(2, len(rows) / 3):
        return 0
    ((width, count),) = Counter(len(row.cells) for row in body).most_common(1)
    has_header = has_header_word(body[0].cells)
    if separator == "\t":
        # Tabs that only indent are not separators.
        is_table = 2 * sum(len(row.cells) > 1 for row in body) > len(body) and (
            body[0] is rows[0] or any(sum(map(bool, row.cells)) > 1 for row in body)
        )
    elif f"{separator} " in lines[body[0].start] and width < 3:
        # In "fracture, closed" the comma is punctuation.
        is_table = width > 1 and count >= 0.9 * len(body) and (has_header or is_code(body[0].cells[0]))
    else:
        is_table = width > 1 and count >= (0.5 if has_header else 0.8) * len(body)
    return count / len(body) if is_table else 0


def _find_first_row(rows: list[_Row]) -> tuple[_Row, bool]:
    """Return the first row below any title, and whether it is a header."""
    usual_width = sorted(get_row_width(row.cells) for row in rows)[len(rows) // 2]
    usual_count = sorted(sum(map(bool, row.cells)) for row in rows)[len(rows) // 2]
    candidates: list[_Row] = []
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        if _is_data(row.cells, [other.cells for other in rows[index + 1 :]]):
            return (candidates[-1], True) if candidates else (row, False)
        if sum(map(bool, row.cells)) > max(usual_count / 2, usual_width > 1):
            if get_row_width(row.cells) >= usual_width:
                return row, True
            candidates.append(row)
    return (candidates[0], True) if candidates else (rows[0], False)


def _is_data(cells: list[str], rows_below: list[list[str]]) -> bool:
    """Return whether the row `cells` has a code like those below it, or starts like the next row."""
    if sum(map(bool, cells)) < 2 or not rows_below or has_header_word(cells[:1]):
        return bool(cells[0] and rows_below and rows_below[0][0] == cells[0] and any(rows_below[0][1:]))
    for index, cell in enumerate(cells[:_SAMPLE_LINES]):
        if is_code(cell) and (any(map(str.isdigit, cell)) or not has_header_word(cells)):
            column = [row[index] for row in rows_below if index < len(row)]
            if is_code_column(column) and (len(cell) <= 2 or _get_shape(cell) in map(_get_shape, column)):
                return True
    return bool(cells[0]) and rows_below[0][0] == cells[0]


def _get_shape(code: str) -> str:
    """Return "A9.9" for "C13.2". A header such as "ISIC4" does not have the shape of the codes below it."""
    return "IRI" if "://" in code else re.sub(r"\d+", "9", re.sub(r"[^\W\d]", "A", code))
