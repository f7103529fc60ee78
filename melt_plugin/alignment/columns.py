"""Parses the rows and values of correspondence tables: SSSOM, Bio-ML and user-defined."""

import math
from collections.abc import Collection, Iterator

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.table import Table


def iter_records(
    table: Table, roles: Collection[str]
) -> Iterator[tuple[int, dict[str, str], dict[str, str]]]:
    """Yield each row's line number, its cells by role ("" if absent), and other cells by header."""
    role_indices = {role: table.columns[role][0] for role in roles if role in table.columns}
    extra_indices: dict[str, int] = {}
    for index, name in enumerate(table.header):
        if index not in role_indices.values():
            extra_indices[
                name if name and name not in extra_indices else f"{name or 'column'}_{index + 1}"
            ] = index
    defaults = dict.fromkeys(roles, "")
    for line, cells in table.iter_rows():
        cells_by_role = defaults | {role: cells[index] for role, index in role_indices.items()}
        yield (
            line,
            cells_by_role,
            {name: cells[index] for name, index in extra_indices.items() if cells[index]},
        )


def parse_confidence(text: str, location: str) -> float:
    """Parse `text`, allowing a decimal comma or a percent sign. Errors start with `location`."""
    try:
        number = float(text.replace(",", ".").removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = math.nan
    # In a value above 1, a comma could be a thousands separator.
    if not math.isfinite(number) or ("," in text and number > 1):
        raise InputError(f"{location}: {text[:40]!r} is not a confidence; write a number such as 0.95")
    return number
