"""Reads the cells that term lists and tables of records have in common."""

import re
import unicodedata

from melt_plugin.common.io.identifiers import id_to_iri
from melt_plugin.common.io.namespaces import OBO_IN_OWL, OWL, TYPE, XREF
from melt_plugin.common.io.table import Table
from melt_plugin.graph.parsing.triples import TriplesBuilder

#: The predicate for each role whose cells may have several values.
LIST_PREDICATES = {"synonyms": OBO_IN_OWL + "hasExactSynonym", "xrefs": XREF}

#: Null markers of R, pandas, SQL clients and spreadsheets. Case-sensitive, since "Na" is sodium.
_NULL_MARKERS = {
    *("", "NA", "<NA>", "character(0)"),
    *("NaN", "nan", "NaT", "None", "[]"),
    *("NULL", "null", "(null)", "[NULL]", "\\N"),
    *("#N/A", "N/A", "n/a", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!"),
}
# The comma is not a separator: it occurs in names such as "Fracture, closed".
_SEPARATOR = re.compile(r"[|;\r\n]")
_BRACKET_OR_SEPARATOR = re.compile(r"[][(){}|;\r\n]")


def declare_row(
    builder: TriplesBuilder, table: Table, row_id: str, cells: list[str], entity_type: str
) -> str:
    """Add the type, synonyms, xrefs and deprecation of a row to `builder`, and return its IRI."""
    entity = id_to_iri(row_id)
    builder.add_link(entity, TYPE, entity_type)
    for role, predicate in LIST_PREDICATES.items():
        for index in table.columns.get(role, ()):
            for item in split_cell(cells[index]):
                builder.add_value(entity, predicate, item, None)
    for index in table.columns.get("obsolete", ()):
        if cells[index].lower() in ("true", "1", "yes", "y", "x"):
            builder.add_value(entity, OWL + "deprecated", "true", None)
    return entity


def normalize_cells(cells: list[str]) -> list[str]:
    """Return `cells` in Unicode NFC, with plain spaces for no-break spaces."""
    if "".join(cells).isascii():
        return cells
    return [unicodedata.normalize("NFC", cell).replace("\xa0", " ") for cell in cells]


def is_empty(cell: str) -> bool:
    return cell in _NULL_MARKERS


def split_cell(cell: str) -> list[str]:
    """Return the values in `cell`. "NA" is kept next to a non-null value, since it may be an abbreviation."""
    if not _SEPARATOR.search(cell):
        return [] if cell in _NULL_MARKERS else [cell]
    values = [value for part in _split_outside_brackets(cell) if (value := part.strip())]
    return [] if _NULL_MARKERS.issuperset(values) else values


def _split_outside_brackets(cell: str) -> list[str]:
    """Split `cell` at each separator outside a same-line bracket pair, so "t(9;22)" is not split."""
    split_offsets: list[int] = []
    #: For each open bracket, the length of `split_offsets` when it was opened.
    bracket_stack: list[int] = []
    for delimiter in _BRACKET_OR_SEPARATOR.finditer(cell):
        if delimiter[0] in "([{":
            bracket_stack.append(len(split_offsets))
        elif delimiter[0] not in ")]}":
            split_offsets.append(delimiter.start())
            if delimiter[0] in "\r\n":
                bracket_stack.clear()
        elif bracket_stack:
            del split_offsets[bracket_stack.pop() :]
    return [
        cell[start + 1 : end]
        for start, end in zip([-1, *split_offsets], [*split_offsets, len(cell)], strict=True)
    ]
