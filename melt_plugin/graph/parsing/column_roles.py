"""Assigns roles to a table's columns, from the user's choice, the headers and the data.

Besides the roles of `TERM_LIST_HEADERS`, these are assigned:

- "name": the columns that name a term, if the user, the headers or the data single them out.
- "text": the other candidates for that.
- "key": the candidates for an id column that no header declares, most likely first.
- "levels" and "level_codes": the label and the code column of each level of a hierarchy, from the top.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.headers import TERM_LIST_HEADERS
from melt_plugin.common.io.table import Table, TableOptions, map_columns, normalize_header
from melt_plugin.graph.parsing.cell_types import (
    ID_WORDS,
    LABEL_WORDS,
    is_code_column,
    is_text_column,
    rank_header,
    split_header,
)
from melt_plugin.graph.parsing.cells import is_empty, normalize_cells
from melt_plugin.graph.parsing.levels import find_level_columns

#: A first column with such a header contains row ids.
ID_HEADER = re.compile(
    r"|#|(?i:no\.?|nr\.?|row|index|key|sku|unnamed: 0|(.*[\W_]|uu|gu|rec|record)id)|.*[a-z]I[Dd]"
)
#: Matches the headers of numbers that describe a row and do not identify it.
_VALUE_HEADER = re.compile(
    r"(?i)phone|mobile|fax|house|street|zip|post|year|date|price|amount|total|\b(tel|age|of)\b"
)
#: Matches the cells of measurements and dates.
_VALUE_CELL = re.compile(r"-\d.*|\d+\.\d{3,}|\d{4}-\d\d-\d\d.*|\d+/\d+/\d+")
_PARENT_WORDS = ("parent", "broader", "superordinate")


def assign_roles(table: Table, options: TableOptions) -> Table:
    """Return `table` with the roles of its columns. Raise InputError if `options` names an absent column."""
    chosen = {
        role: [_find_column(table, header) for header in headers]
        for role, headers in (("id", [options.id]), ("parents", [options.parent]), ("name", options.name))
        if any(headers)
    }
    # A chosen column keeps no other role, except that it may be both the id and the name.
    chosen_indices = {index for indices in chosen.values() for index in indices}
    columns = {
        role: remaining
        for role, indices in map_columns(table.header, TERM_LIST_HEADERS).items()
        if (
            remaining := [
                index
                for index in indices
                if index not in chosen_indices or (role == "label" and index not in chosen.get("parents", ()))
            ]
        )
    } | chosen
    values = dict(enumerate(zip(*map(normalize_cells, table.read_sample()), strict=True)))
    declared = {index for role, indices in columns.items() if role != "definition" for index in indices}
    free_values = {index: cells for index, cells in values.items() if index not in declared and any(cells)}
    texts = [index for index, cells in free_values.items() if is_text_column(cells)]
    codes = [index for index, cells in free_values.items() if is_code_column(cells)]

    columns["key"] = _rank_keys(table, {index: values[index] for index in codes})
    if "label" in columns and "parents" not in columns:
        # The index that pandas exports is not an id.
        columns["key"] = [
            index for index in columns["key"] if table.header[index] or not _is_counter(values[index])
        ]
    columns["text"] = [index for index in texts if rank_header(table.header[index], _PARENT_WORDS) is None]
    if "name" not in columns:
        columns["name"] = columns.get("label", [])[:1] or _find_name_column(table.header, columns["text"])
    if "parents" not in columns:
        columns["parents"] = _find_parent_column(table.header, columns, values, list(free_values))
    if not columns["parents"] and not options.name:
        columns |= find_level_columns(table.header, values, columns, codes)
    taken = (columns.get("levels") or columns["name"]) + columns["parents"] + columns.get("level_codes", [])
    for role in ("key", "text", "definition"):
        columns[role] = [index for index in columns.get(role, ()) if index not in taken]
    return replace(
        table, columns={role: indices for role, indices in columns.items() if indices}, options=options
    )


def _find_column(table: Table, header: str | None) -> int:
    keys = list(map(normalize_header, table.header))
    if header in table.header:
        return table.header.index(header)
    if (key := normalize_header(header or "")) and key in keys:
        return keys.index(key)
    raise InputError(
        f"{table.label}: no column is headed {header!r}; choose from {', '.join(filter(None, table.header))}"
    )


def _rank_keys(table: Table, codes: dict[int, tuple[str, ...]]) -> list[int]:
    """Return the columns of `codes` whose values mostly differ, and whose header or position suits an id."""
    header, ranks = table.header, {}
    for index, cells in codes.items():
        rank = rank_header(header[index], ID_WORDS)
        is_value = _VALUE_HEADER.search(" ".join(split_header(header[index]))) or _VALUE_CELL.fullmatch(
            cells[0]
        )
        is_distinct = len(set(cells) - {""}) > (0.5 if rank is not None else 0.9) * len(cells)
        if (
            is_distinct
            and not is_value
            and (rank is not None or index == 0 or len(header) == 2 or not table.has_header())
        ):
            # A code says more than a row number, which is often beside it.
            ranks[index] = (_is_counter(cells), len(ID_WORDS) if rank is None else rank)
    return sorted(ranks, key=ranks.__getitem__)


def _is_counter(cells: Sequence[str]) -> bool:
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    return len(numbers) == len(cells) and min(numbers) <= 1 and max(numbers) < 2 * len(cells)


def _find_name_column(header: Sequence[str], texts: list[int]) -> list[int]:
    """Return the one of `texts` with the best header, or else the only one, or else none."""
    ranks = {index: rank for index in texts if (rank := rank_header(header[index], LABEL_WORDS)) is not None}
    return [min(ranks, key=ranks.__getitem__)] if ranks else texts if len(texts) == 1 else []


def _find_parent_column(
    header: Sequence[str],
    columns: dict[str, list[int]],
    values: dict[int, tuple[str, ...]],
    candidates: list[int],
) -> list[int]:
    """Return the one of `candidates` whose cells are the ids or names of other rows, or none."""
    for index in candidates:
        has_parent_header = rank_header(header[index], _PARENT_WORDS) is not None
        ids = [column for column in columns.get("id", []) + columns["key"] if column != index][:1]
        for column in ids + columns["name"] * has_parent_header:
            known = set(values[column])
            parents = [
                cell
                for cell, own in zip(values[index], values[column], strict=True)
                if not is_empty(cell) and cell != own
            ]
            resolved_count = sum(cell in known for cell in parents)
            # Without a header that says so, any small numbers would pass for references to row numbers.
            is_tree = len(known) / 2 <= resolved_count == len(parents) < len(known) and not _is_counter(
                values[column]
            )
            if is_tree or (has_parent_header and 2 * resolved_count > len(parents)):
                return [index]
    return []
