"""Writes a result table as CSV, TSV, Excel or Parquet, or converts it to a DataFrame."""

import csv
import importlib
import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, Literal

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import Location
from melt_plugin.common.io.output import write_output
from melt_plugin.common.io.table import escape_formula, format_tsv_lines

TABLE_FORMATS = ("csv", "tsv", "xlsx", "parquet")

Row = Sequence[str | int | float | bool | None]
DataFrameLibrary = Literal["pandas", "polars"]

_XLSX_MAX_ROWS, _XLSX_MAX_CELL_LENGTH = 1_048_576, 32_767
_INVALID_XML_CHARACTER = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def infer_table_format(path: Location) -> str | None:
    """Return the one of `TABLE_FORMATS` that is the suffix of `path`, or None."""
    return next((name for name in TABLE_FORMATS if os.fspath(path).lower().endswith(f".{name}")), None)


def write_table(
    path: Location, header: Sequence[str], rows: Iterable[Row], format: str | None = None
) -> None:
    """Write to `path` atomically. `format` defaults to the one implied by the suffix, and else to TSV."""
    write_output(path, serialize_table(header, rows, format or infer_table_format(path) or "tsv"))


def serialize_table(header: Sequence[str], rows: Iterable[Row], format: str) -> Iterator[bytes]:
    """Return the chunks of a file in `format`. No spreadsheet runs one of its text cells as a formula."""
    if format not in TABLE_FORMATS:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(TABLE_FORMATS)}")
    if format in ("xlsx", "parquet"):
        return iter([(_serialize_xlsx if format == "xlsx" else _serialize_parquet)(header, list(rows))])
    text_rows = (["" if value is None else str(value) for value in row] for row in chain([header], rows))
    lines = format_tsv_lines(text_rows) if format == "tsv" else map(_format_csv_line, text_rows)
    return (line.encode(errors="backslashreplace") for line in lines)


def build_dataframe(header: Sequence[str], rows: Iterable[Row], library: DataFrameLibrary = "pandas") -> Any:
    """Return a DataFrame of `library`, which the caller must have installed."""
    if library not in ("pandas", "polars"):
        raise InputError(f"unknown library {library!r}; choose from pandas, polars")
    try:
        module = importlib.import_module(library)
    except ModuleNotFoundError:
        raise InputError(f"{library} is not installed; run `pip install {library}`") from None
    return module.DataFrame(_collect_columns(header, list(rows)))


def _collect_columns(header: Sequence[str], rows: Sequence[Row]) -> dict[str, list[Any]]:
    """Return the values of each column, converted to one type. A repeated header gets a number."""
    columns: dict[str, list[Any]] = {}
    for index, name in enumerate(header):
        values = [row[index] for row in rows]
        # In a column of numbers, an empty text is a missing value.
        if types := {type(value) for value in values if value not in (None, "")} - {str}:
            has_text = any(isinstance(value, str) and value for value in values)
            convert: Any = str if has_text else float if len(types) > 1 else types.pop()
            values = [None if value in (None, "") else convert(value) for value in values]
        columns[f"{name}_{index + 1}" if name in columns else name] = values
    return columns


def _format_csv_line(cells: list[str]) -> str:
    csv.writer(buffer := io.StringIO()).writerow(map(escape_formula, cells))
    return buffer.getvalue().removesuffix("\r\n") + "\n"


def _serialize_xlsx(header: Sequence[str], rows: Sequence[Row]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def create_text_cell(text: str) -> Any:
        cell = WriteOnlyCell(sheet, _INVALID_XML_CHARACTER.sub("\ufffd", text))
        # The type keeps "=1+1" from being a formula, and the format keeps 007 as text when it is edited.
        cell.data_type, cell.number_format = "s", "@"
        return cell

    max_length = max((len(value) for row in rows for value in row if isinstance(value, str)), default=0)
    if len(rows) >= _XLSX_MAX_ROWS or max_length > _XLSX_MAX_CELL_LENGTH:
        raise InputError(
            f"an Excel sheet holds at most {_XLSX_MAX_ROWS:,} rows, and {_XLSX_MAX_CELL_LENGTH:,} characters "
            "in a cell; write a .csv or .parquet file"
        )
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    sheet.freeze_panes = "A2"
    for row in chain([header], rows):
        sheet.append(
            [create_text_cell(value) if value and isinstance(value, str) else value for value in row]
        )
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _serialize_parquet(header: Sequence[str], rows: Sequence[Row]) -> bytes:
    import pyarrow
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.table(_collect_columns(header, rows)), buffer := io.BytesIO())
    return buffer.getvalue()
