"""Recognizes a headerless table of id pairs, with optional labels and a confidence.

Such a table could also be a term list, so it is tried only where the caller expects an alignment.
"""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.identifiers import is_iri
from melt_plugin.common.io.table import SEPARATORS, Table, get_row_width, iter_start_indices, split_row

#: The column roles of each accepted layout.
_LAYOUTS = [
    (*columns, *confidence)
    for columns in (
        ("source", "target"),
        ("source", "source_label", "target", "target_label"),
        ("source", "target", "source_label", "target_label"),
        ("source_label", "source", "target_label", "target"),
    )
    for confidence in (("confidence",), ())
]
_SAMPLE_ROWS = 30
_CURIE_OR_BRACKETED_IRI = re.compile(r"[A-Za-z][\w.-]*:\S+|<\S+:\S+>")
_CODE = re.compile(r"[^\s\d]*+\d\S*")
_DECIMAL = re.compile(r"[01]([.,]\d+)?")


def find_pair_table(lines: list[str], label: str) -> Table | None:
    """Return the table in `lines` if its first rows fit one of `_LAYOUTS`, or None."""
    indices = list(iter_start_indices(lines))
    for separator in SEPARATORS:
        # A title has one cell.
        start = next(
            (index for index in indices if get_row_width(split_row(lines[index], separator)) > 1), None
        )
        if start is None:
            continue
        first_rows = csv.reader(
            lines[start : start + _SAMPLE_ROWS], delimiter=separator, skipinitialspace=True
        )
        try:
            width = max(map(get_row_width, first_rows))
            table = Table(label, separator, lines, start, start, [""] * width, {})
            columns = list(
                zip(*(cells for _, cells in islice(table.parse_rows(), _SAMPLE_ROWS)), strict=True)
            )
        except (InputError, csv.Error):
            continue
        for layout in _LAYOUTS:
            # Two ids and other columns, without labels, could be a term and its parent.
            fits_width = len(layout) == width or ("source_label" in layout and len(layout) < width)
            if columns and fits_width and all(map(_fits_role, layout, columns)):
                roles = {role: [index] for index, role in enumerate(layout)}
                return replace(table, header=[*layout, *table.header[len(layout) :]], columns=roles)
    return None


def _fits_role(role: str, cells: Sequence[str]) -> bool:
    if role == "confidence":
        return all(map(_DECIMAL.fullmatch, filter(None, cells)))
    if role.endswith("_label"):
        return not any(map(is_iri, cells))
    if all(is_iri(cell) or _CURIE_OR_BRACKETED_IRI.fullmatch(cell) for cell in cells):
        return True
    # A header such as "id1" looks like a code too, but has more letters than the codes below it.
    letter_counts = [sum(map(str.isalpha, cell)) for cell in cells]
    return all(map(_CODE.fullmatch, cells)) and letter_counts[0] <= max(letter_counts[1:], default=0)
