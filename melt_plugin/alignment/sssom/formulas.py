"""Decides which SSSOM cells get the apostrophe that stops a spreadsheet from running them.

SSSOM defines no such escape, so other tools read the apostrophe as text. A label such as "-1 frameshift" is
therefore written unchanged, and only a cell that a spreadsheet would evaluate as code is escaped.
"""

import csv
import re
from collections.abc import Collection

from melt_plugin.common.io.table import Table, escape_formula

#: Starts with "=", or with another formula character and has a function call, a DDE link or arithmetic.
_ACTIVE_FORMULA = re.compile(r"\s*+(?:=.|[-+@](?:.*?\w\(|.*[|!]|[\d\s.()]++[-+*/^&]\s*+\d))", re.S)


def escape_active_formula(text: str, verbatim_formulas: Collection[str]) -> str:
    """Return `text`, escaped if it is an active formula that is not in `verbatim_formulas`."""
    if text[:1].isalnum():
        return text
    # The reader would remove a leading apostrophe before a formula character.
    needs_escape = text.startswith("'") or (_ACTIVE_FORMULA.match(text) and text not in verbatim_formulas)
    return escape_formula(text) if needs_escape else text


def find_verbatim_formulas(table: Table) -> list[str]:
    """Return the active formulas that `table` has without an escape."""
    rows = csv.reader(table.lines[table.data_index :], delimiter=table.separator, skipinitialspace=True)
    return sorted({cell.strip() for row in rows for cell in filter(_ACTIVE_FORMULA.match, row)})
