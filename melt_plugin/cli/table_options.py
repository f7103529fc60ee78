"""The options that choose the sheet and the columns of a table."""

import argparse
from collections.abc import Sequence

from melt_plugin.common.io.table import TableOptions


def add_table_options(parser: argparse.ArgumentParser, sides: Sequence[str] = ("source", "target")) -> None:
    """Add the options for each of `sides`. Their destinations are fields of `Settings`."""
    description = "A column is given by its header. What is not given is detected, and logged."
    add = parser.add_argument_group("tables", description, argument_default=argparse.SUPPRESS).add_argument
    for side in sides:
        add(f"--{side}-sheet", metavar="SHEET", help=f"the {side} workbook's sheet, by name or number")
        add(f"--{side}-id", metavar="COLUMN", help=f"the column of the {side}'s ids")
        add(
            f"--{side}-name",
            action="extend",
            type=lambda text: [name.strip() for name in text.split(",")],
            metavar="COLUMN,...",
            help=f"the columns that name the {side}'s terms or records",
        )
        add(f"--{side}-parent", metavar="COLUMN", help=f"the column of the {side} terms' parents")


def get_table_options(arguments: argparse.Namespace, side: str) -> TableOptions:
    """Return the choices for `side`, "source" or "target"."""
    return TableOptions.from_settings(vars(arguments), side)
