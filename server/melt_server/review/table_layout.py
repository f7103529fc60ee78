"""Gives an exported table the headers and the column order of the file that was opened."""

import io
import re
from itertools import batched
from pathlib import Path

from melt_plugin.common.io.files import open_document
from melt_plugin.common.io.format_detection import detect_syntax_by_signature
from melt_plugin.common.io.mapping_table import find_mapping_table
from melt_plugin.common.io.table import Table, format_tsv_lines, read_lines

#: One cell as it is written, with its quotes and escapes, which depend on the format.
_RAW_CELL = re.compile(r'("(?:[^"]++|"")*+"|[^\t\n]*+)[\t\n]')


def read_layout(path: Path) -> Table | None:
    """Return the table in the alignment file `path`, or None if it has another syntax."""
    with open_document(path, path.name) as stream:
        is_table = not detect_syntax_by_signature(stream, path.name)
        return find_mapping_table(read_lines(stream, path.name), path.name) if is_table else None


def apply_layout(content: bytes, layout: Table, *, rename: bool) -> bytes:
    """Return the table `content` with the columns of `layout` first, under its headers if `rename` is set."""
    lines = read_lines(io.BytesIO(content), "the export")
    table = find_mapping_table(lines, "the export")
    assert table is not None
    index_by_name = {name: index for index, name in enumerate(table.header)}
    by_role = {
        layout.columns[role][0]: table.columns[role][0]
        for role in layout.columns.keys() & table.columns.keys()
    }
    # The writers omit an empty column, which has no index here.
    indices = [by_role.get(position, index_by_name.get(name)) for position, name in enumerate(layout.header)]
    columns = [
        (name if rename or index is None else table.header[index], index)
        for name, index in zip(layout.header, indices, strict=True)
        if index is not None or (rename and name)
    ]
    columns += [(name, index) for index, name in enumerate(table.header) if index not in indices]
    rows = batched(_RAW_CELL.findall("".join(lines[table.data_index :])), len(table.header), strict=True)
    row_lines = (
        "\t".join("" if index is None else cells[index] for _, index in columns) + "\n" for cells in rows
    )
    header_lines = format_tsv_lines([[name for name, _ in columns]])
    return "".join([*lines[: table.header_index], *header_lines, *row_lines]).encode()
