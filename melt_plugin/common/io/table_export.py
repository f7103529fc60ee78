"""Exports workbooks, Parquet files and DataFrames as tab-separated text, which every table reader parses."""

import csv
import datetime
import io
import logging
import re
import sys
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, BinaryIO

from melt_plugin.common.errors import InputError

log = logging.getLogger(__name__)

Rows = Iterable[Iterable[object]]

#: The `str` of the missing values of Python, NumPy and pandas.
_MISSING_VALUES = ("None", "nan", "NaN", "NaT", "<NA>")
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_MAX_ODS_CELLS = 10_000_000
#: A number format that pads with zeros, such as 0000 or 00\.00.
_PADDED_FORMAT = re.compile(r'0(?:0|\\[ .-]|"[ .-]"|[ -])*0|00+\.0+')


def export_workbook(stream: BinaryIO, label: str, sheet: str | None, max_bytes: int | None) -> bytes:
    """Return the text of `sheet`, given by name or by number from 1, of an Excel or ODS workbook.

    The default is the first visible sheet that has at least a quarter as many rows as the longest one.
    """
    with _translate_errors(label, "workbook"), warnings.catch_warnings(action="ignore"):
        members = zipfile.ZipFile(stream).infolist() if zipfile.is_zipfile(stream) else []
        check_size_limit(sum(member.file_size for member in members), label, max_bytes)
        is_xlsx = any(member.filename == "xl/workbook.xml" for member in members)
        if any(member.filename == "content.xml" for member in members):
            with zipfile.ZipFile(stream).open("content.xml") as content:
                _check_ods_size(content, label, max_bytes)
        stream.seek(0)
        readers, visible_names = (_open_xlsx if is_xlsx else _open_with_calamine)(stream)
        names = visible_names if sheet is None else [_find_sheet(list(readers), sheet, label)]
        tables = {name: _format_rows(readers[name](), label, max_bytes) for name in names}
    row_counts = {name: count for name, rows in tables.items() if (count := sum(map(bool, rows)))}
    if not row_counts:
        raise InputError(f"{label}: the sheet is empty; check that it is the right file and sheet")
    name = next(name for name, count in row_counts.items() if 4 * count >= max(row_counts.values()))
    if other_names := [repr(other) for other in row_counts if other != name]:
        message = "%s: sheet %r is read, and not %s; choose one with --source-sheet or --target-sheet"
        log.warning(message, label, name, ", ".join(other_names))
    return _join_rows(tables[name], label, max_bytes)


def export_parquet(stream: BinaryIO, label: str, max_bytes: int | None) -> bytes:
    import pyarrow.parquet

    def iter_rows() -> Iterator[Iterable[object]]:
        file = pyarrow.parquet.ParquetFile(stream)
        # pandas stores an unnamed index as a column.
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        yield names
        for batch in file.iter_batches(batch_size=1024, columns=names):
            yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)

    with _translate_errors(label, "Parquet file"):
        return _join_rows(_format_rows(iter_rows(), label, max_bytes), label, max_bytes, min_width=2)


def export_dataframe(frame: Any, label: str) -> bytes:
    """Return the text of a pandas or polars DataFrame. A pandas index counts if it is named or is text."""
    # An instance implies that its library is in `sys.modules`, so the type checks import neither.
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if pandas and isinstance(frame, pandas.DataFrame):
        if frame.index.dtype.kind not in "iu" or any(frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)
        is_numbered = frame.columns.dtype.kind == "i"
        header = [f"column {name + 1}" if is_numbered else name for name in frame.columns]
        rows = frame.itertuples(index=False, name=None)
    elif polars and isinstance(frame, polars.DataFrame | polars.LazyFrame):
        frame = frame.lazy().collect()
        header, rows = frame.columns, frame.iter_rows()
    else:
        raise InputError(
            f"{label}: cannot read an object of type {type(frame).__name__}; "
            "give a path, or a pandas or polars DataFrame"
        )
    return _join_rows(_format_rows([header, *rows], label, None), label, None, min_width=2)


def format_cell(value: object) -> str:
    """Return `value` as text: 7.0 as 7, dates in ISO 8601, lists joined by "|", and missing values as ""."""
    match value:
        case str():
            return value
        case _ if str(value) in _MISSING_VALUES:
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case datetime.datetime():
            return value.isoformat().removesuffix("T00:00:00")
        case bytes():
            return value.decode(errors="replace")
        case Iterable() if not isinstance(value, dict):
            return "|".join(map(format_cell, value))
    return str(value)


def _open_xlsx(stream: BinaryIO) -> tuple[dict[str, Callable[[], Rows]], list[str]]:
    """Return each sheet's row reader, and the names of the visible sheets.

    Unlike calamine, openpyxl reports the cell formats that hold leading zeros and indentation.
    """
    import openpyxl

    def iter_rows(sheet: Any) -> Rows:
        # Many programs write wrong dimensions.
        sheet.reset_dimensions()
        return (map(_format_xlsx_cell, row) for row in sheet.iter_rows())

    sheets = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False).worksheets
    visible_names = [sheet.title for sheet in sheets if sheet.sheet_state == "visible"]
    return {sheet.title: partial(iter_rows, sheet) for sheet in sheets}, visible_names


def _format_xlsx_cell(cell: Any) -> object:
    if isinstance(cell.value, str):
        return "  " * min(int(cell.alignment.indent), 250) + cell.value
    if (
        type(cell.value) not in (int, float)
        or cell.value < 0
        or not _PADDED_FORMAT.fullmatch(cell.number_format)
    ):
        return cell.value
    if decimal_match := re.fullmatch(r"0+\.(0+)", cell.number_format):
        return f"{cell.value:0{len(cell.number_format)}.{len(decimal_match[1])}f}"
    others = re.sub(r'[\\"]', "", cell.number_format)[1:]
    digits, digit_count = f"{cell.value:0{cell.number_format.count('0')}.0f}", others.count("0")
    # The first placeholder takes any surplus digits.
    trailing_digits = iter(digits[-digit_count:])
    return digits[:-digit_count] + "".join(next(trailing_digits) if char == "0" else char for char in others)


def _open_with_calamine(stream: BinaryIO) -> tuple[dict[str, Callable[[], Rows]], list[str]]:
    """Return the same as `_open_xlsx`, for ODS and .xls."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    def iter_rows(name: str) -> Rows:
        return workbook.get_sheet_by_name(name).iter_rows()

    workbook = CalamineWorkbook.from_filelike(stream)
    sheets = workbook.sheets_metadata
    visible_names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    return {sheet.name: partial(iter_rows, sheet.name) for sheet in sheets}, visible_names


def _check_ods_size(content: IO[bytes], label: str, max_bytes: int | None) -> None:
    """Refuse repeated rows and cells that expand too far. calamine aborts if it cannot allocate them."""
    from lxml import etree

    def count_repeats(element: Any, axis: str) -> int:
        return max(1, int(element.get(f"{_ODS_TABLE}number-{axis}-repeated", 1)))

    sheet, row_count, width, text_size = None, 0, 0, 0
    for _, row in etree.iterparse(content, tag=f"{_ODS_TABLE}table-row", resolve_entities=False):
        repeat_count = count_repeats(row, "rows")
        if (row_sheet := next(row.iterancestors(f"{_ODS_TABLE}table"), None)) is not sheet:
            sheet, row_count, width = row_sheet, 0, 0
        row_count += repeat_count
        column_count = 0
        for cell in row:
            column_count += count_repeats(cell, "columns")
            if len(cell) or any("value" in name for name in cell.attrib):
                width = max(width, column_count)
                text_size += repeat_count * count_repeats(cell, "columns") * sum(map(len, cell.itertext()))
                check_size_limit(text_size, label, max_bytes)
                if row_count * width > _MAX_ODS_CELLS:
                    raise InputError(
                        f"{label}: a sheet spans more than {_MAX_ODS_CELLS:,} cells; save it as CSV"
                    )
        row.clear()


def _find_sheet(names: list[str], sheet: str, label: str) -> str:
    by_key = {str(number): name for number, name in enumerate(names, 1)}
    by_key |= {name.strip().casefold(): name for name in names}
    if (name := by_key.get(sheet.strip().casefold())) is None:
        raise InputError(f"{label}: it has no sheet {sheet!r}; choose from {', '.join(map(repr, names))}")
    return name


def _format_rows(rows: Rows, label: str, max_bytes: int | None) -> list[list[str]]:
    """Return the text of each row's cells, without the trailing empty ones."""
    formatted_rows, size = [], 0
    for row in rows:
        cells = list(map(format_cell, row))
        size += 1 + sum(map(len, cells)) + len(cells)
        check_size_limit(size, label, max_bytes)
        while cells and not cells[-1]:
            cells.pop()
        formatted_rows.append(cells)
    return formatted_rows


def _join_rows(rows: Sequence[list[str]], label: str, max_bytes: int | None, min_width: int = 1) -> bytes:
    """Return `rows` as TSV. A `min_width` of 2 marks a single column as a table, which has a header."""
    width = max(min_width, *map(len, rows))
    check_size_limit(width * sum(map(bool, rows)), label, max_bytes)
    writer = csv.writer(buffer := io.StringIO(), delimiter="\t")
    writer.writerows(cells and cells + [""] * (width - len(cells)) for cells in rows)
    return buffer.getvalue().encode(errors="replace")


def check_size_limit(size: int, label: str, max_bytes: int | None) -> None:
    if max_bytes is not None and size > max_bytes:
        raise InputError(
            f"{label}: the content is larger than the limit of {max_bytes:,} bytes; "
            "give a smaller file or raise the limit"
        )


@contextmanager
def _translate_errors(label: str, description: str) -> Iterator[None]:
    try:
        yield
    except (InputError, ImportError, KeyboardInterrupt, SystemExit):
        raise
    # The libraries raise errors of many types for a damaged file, and a Rust panic is not an Exception.
    except BaseException as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(
            f"{label}: this {description} is damaged or has a password ({cause}); "
            "save it again without one, or download it again"
        ) from error
