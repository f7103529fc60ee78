"""Tolerant parsing of delimited tables, whether exported from spreadsheets or typed by hand."""

import csv
import io
import logging
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import islice
from string import digits
from typing import Any, BinaryIO, Self

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import read_text

log = logging.getLogger(__name__)

#: The accepted headers for each column role, as `normalize_header` returns them, most likely first.
Headers = Mapping[str, Sequence[str]]

# A one-column table matches every separator and takes the first (tab), so its commas stay text.
SEPARATORS = "\t,;|"
_MAX_TITLE_ROWS = 30
SAMPLE_ROWS = 2000
#: Short rows are padded to the header's width. These limits keep memory linear in the size of the file.
_MAX_PADDING, _MAX_PADDING_PER_ROW = 1_000_000, 100
_WORD_CHARACTER = re.compile(r"[^\W_]")
_NEEDS_QUOTES = re.compile('["\t\r\n]')
# A spreadsheet would run this as a formula. Leading apostrophes count, so that adding one can be undone.
_FORMULA = re.compile(r"['\s]*(?!=\Z|[-+][\d.]+(e[-+]?\d+)?\Z)[=+@-]")


@dataclass(frozen=True)
class TableOptions:
    """The user's choice of a table's sheet and columns. What is not chosen is detected."""

    #: A workbook's sheet, by name or by number from 1.
    sheet: str | None = None
    #: The headers of the id column, of the name columns and of the parent column.
    id: str | None = None
    name: Sequence[str] = ()
    parent: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", (self.name,) if isinstance(self.name, str) else tuple(self.name))
        object.__setattr__(self, "sheet", None if self.sheet is None else str(self.sheet))

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any], side: str) -> Self:
        """Return the options that `settings` has for `side`, under keys such as "source_id"."""
        keys = {field.name: f"{side}_{field.name}" for field in fields(cls)}
        return cls(**{name: settings[key] for name, key in keys.items() if settings.get(key)})

    def get_headers(self) -> list[str]:
        return [header for header in (self.id, *self.name, self.parent) if header]


NO_OPTIONS = TableOptions()
#: The fields of `Settings` that make up the `TableOptions` of the two inputs.
TABLE_SETTINGS = tuple(
    f"{side}_{field.name}" for side in ("source", "target") for field in fields(TableOptions)
)


@dataclass(frozen=True)
class Table:
    label: str
    separator: str
    #: All lines of the document. Those before `header_index` are a preamble; the rows start at `data_index`.
    lines: list[str]
    header_index: int
    data_index: int
    header: list[str]
    #: The column indices for each role, most likely first.
    columns: dict[str, list[int]]
    options: TableOptions = NO_OPTIONS

    def iter_rows(self, *, keep_empty: bool = False) -> Iterator[tuple[int, list[str]]]:
        """Yield each row's line number and stripped cells, one per column. Log any rows above the table."""
        if skipped := [
            split_row(row, self.separator) for row in self.lines[: self.header_index] if is_row(row)
        ]:
            # Rows as wide as the table may be data, or its real header.
            is_suspect = max(map(get_row_width, skipped)) >= get_row_width(self.header) > 1
            message = "%s: the table starts on line %d, and the rows above it are not read"
            log.log(
                logging.WARNING if is_suspect else logging.INFO, message, self.label, self.header_index + 1
            )
        return self.parse_rows(keep_empty=keep_empty)

    def has_header(self) -> bool:
        """Return whether `header` is in the file. If not, it is generated."""
        return self.header_index < self.data_index

    def read_sample(self) -> list[list[str]]:
        """Return the cells of the first rows, from which the roles of the columns are inferred."""
        return [cells for _, cells in islice(self.parse_rows(), SAMPLE_ROWS)]

    def parse_rows(self, *, keep_empty: bool = False) -> Iterator[tuple[int, list[str]]]:
        """Yield what `iter_rows` does, without logging. Empty rows are skipped unless `keep_empty` is set."""
        lines = islice(self.lines, self.data_index, None)
        reader = csv.reader(lines, delimiter=self.separator, strict=True, skipinitialspace=True)
        width, line = len(self.header), self.data_index + 1
        padding_allowance = _MAX_PADDING
        try:
            for row in reader:
                cells = list(map(_unescape_cell if "'" in "".join(row) else str.strip, row))
                if any(cells[width:]):
                    raise self.create_error(
                        line,
                        f"the row has more cells than the header's {width}; "
                        f"put quotes around a value that holds {self.separator!r}",
                    )
                if keep_empty or any(cells):
                    padding_allowance += _MAX_PADDING_PER_ROW - (width - len(cells))
                    if padding_allowance < 0:
                        raise self.create_error(
                            line,
                            f"the rows have far fewer cells than the header's {width:,}; "
                            f"delete the unused columns",
                        )
                    cells = cells[:width] + [""] * (width - len(cells))
                    # Concatenated tables repeat their header.
                    if cells != self.header:
                        yield line, cells
                line = self.data_index + 1 + reader.line_num
        except csv.Error as error:
            if "field limit" in str(error):
                raise self.create_error(
                    line,
                    f"a value is longer than {csv.field_size_limit():,} characters, "
                    "or its quotes do not close; shorten it, or close them",
                ) from None
            raise self.create_error(
                line,
                f"a value's quotes do not close ({error}); quote the whole value, and double its own quotes",
            ) from None

    def iter_identified_rows(
        self, id_column: int | None, *, keep_empty: bool = False
    ) -> Iterator[tuple[str, list[str]]]:
        """Yield each row's id and cells. If `id_column` is None, the rows are numbered from 1."""
        for row_number, (line, cells) in enumerate(self.iter_rows(keep_empty=keep_empty), 1):
            if id_column is not None and not cells[id_column]:
                raise self.create_missing_id_error(line, id_column)
            yield str(row_number) if id_column is None else cells[id_column], cells

    def is_key(self, column: int) -> bool:
        """Return whether each row has a value of its own in `column`."""
        values = [cells[column] for _, cells in self.parse_rows()]
        return len(set(values) - {""}) == len(values)

    def iter_preamble(self) -> Iterator[str]:
        """Yield the lines above the header, without the quotes and padding that a spreadsheet adds."""
        for line in self.lines[: self.header_index]:
            if line.startswith('"'):
                line = self.separator.join(
                    next(csv.reader([line[: csv.field_size_limit()]], delimiter=self.separator))
                )
            yield line.rstrip(f"{self.separator} \r\n")

    def create_missing_id_error(self, line: int, id_column: int) -> InputError:
        return self.create_error(
            line, f"the row has no {self.header[id_column]}; fill it in or delete the row"
        )

    def create_error(self, line: int, message: str) -> InputError:
        return InputError(f"{self.label}, line {line}: {message}")


def read_lines(stream: BinaryIO, label: str) -> list[str]:
    lines = io.StringIO(read_text(stream, label), newline="").readlines()
    # A table copied from Markdown may include the code fence.
    if lines and lines[0].startswith("```"):
        return ["\n" if line.startswith("```") else line for line in lines]
    return lines


def find_table(
    lines: list[str], label: str, headers: Headers, has_required_roles: Callable[[Collection[str]], bool]
) -> Table | None:
    """Return the table under the first header that passes `has_required_roles`, or None.

    A line that is a title above a header with more roles is skipped.
    """
    best_table: Table | None = None
    # A header may itself start with "#", for a column of row numbers.
    for index in sorted({0, *iter_start_indices(lines)}) if lines else []:
        separators = (candidate for candidate in SEPARATORS if candidate == "\t" or candidate in lines[index])
        table = max(
            (_create_table(lines, label, index, separator, headers) for separator in separators),
            key=lambda table: (has_required_roles(table.columns), len(table.columns)),
        )
        if has_required_roles(table.columns) and (
            best_table is None
            or (len(table.columns) > len(best_table.columns) and _is_title(best_table, table))
        ):
            best_table = table
    return best_table


def _create_table(lines: list[str], label: str, header_index: int, separator: str, headers: Headers) -> Table:
    header = split_row(lines[header_index], separator)
    return Table(
        label, separator, lines, header_index, header_index + 1, header, map_columns(header, headers)
    )


def map_columns(header: list[str], headers: Headers) -> dict[str, list[int]]:
    """Return the indices in `header` for each role of `headers` that it has."""
    roles = {name: (role, rank) for role, names in headers.items() for rank, name in enumerate(names)}
    matches = [
        (match, index)
        for index, key in enumerate(map(normalize_header, header))
        if (match := roles.get(key) or roles.get(key.rstrip(digits)))
    ]
    columns: dict[str, list[int]] = {}
    for (role, _), index in sorted(matches):
        columns.setdefault(role, []).append(index)
    return columns


def iter_start_indices(lines: list[str]) -> Iterator[int]:
    """Yield the indices of the lines where a table may start."""
    return islice((index for index, line in enumerate(lines) if is_row(line)), _MAX_TITLE_ROWS + 1)


def split_row(line: str, separator: str) -> list[str]:
    reader = csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True)
    return list(map(_unescape_cell, next(reader, [])))


def escape_formula(text: str) -> str:
    """Return `text` with a leading apostrophe if a spreadsheet would run it as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def format_tsv_lines(
    rows: Iterable[Iterable[str]], escape: Callable[[str], str] = escape_formula
) -> Iterator[str]:
    """Yield TSV lines. By default, a spreadsheet reads each value as one text cell."""
    return ("\t".join(map(_quote_cell, map(escape, row))) + "\n" for row in rows)


def _is_title(upper: Table, lower: Table) -> bool:
    """Return whether `upper`'s header is a title. If not, `lower`'s is a data row that resembles one."""
    above, below = lower.lines[lower.header_index - 1], lower.lines[lower.data_index :]
    if not normalize_header(above) and below and normalize_header(below[0]):
        return True
    rows = list(islice(filter(is_row, below), _MAX_TITLE_ROWS))
    uses_separator = 2 * sum(lower.separator in row for row in rows) >= len(rows)
    upper_cells = split_row(upper.lines[upper.header_index], lower.separator)
    return uses_separator and get_row_width(upper_cells) < get_row_width(lower.header)


def get_row_width(cells: list[str]) -> int:
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)


def is_row(line: str) -> bool:
    return not line.startswith(("#", '"#')) and _WORD_CHARACTER.search(line) is not None


def normalize_header(header: str) -> str:
    return re.sub(r"[\W_]+", "", header).lower()


def _quote_cell(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _unescape_cell(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
