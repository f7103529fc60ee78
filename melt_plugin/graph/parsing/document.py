"""Dispatches a document to the parser for its syntax."""

from collections.abc import Callable
from typing import BinaryIO

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.format_detection import ALIGNMENT_SYNTAXES, Syntax, detect_syntax
from melt_plugin.common.io.table import NO_OPTIONS, Table, TableOptions, read_lines
from melt_plugin.graph.parsing.column_roles import assign_roles
from melt_plugin.graph.parsing.obo import read_obo
from melt_plugin.graph.parsing.obo_graphs import read_obo_graphs
from melt_plugin.graph.parsing.owl import read_functional, read_owl_xml
from melt_plugin.graph.parsing.rdf_text import read_json_ld, read_turtle
from melt_plugin.graph.parsing.rdf_xml import read_rdf_xml
from melt_plugin.graph.parsing.record_table import has_record_columns, is_classification, read_records
from melt_plugin.graph.parsing.table_layout import find_delimited_table
from melt_plugin.graph.parsing.term_list import read_term_list
from melt_plugin.graph.parsing.text_lists import find_coded_list, find_plain_list
from melt_plugin.graph.parsing.triples import TriplesBuilder

READERS: dict[Syntax, Callable[[BinaryIO, str], TriplesBuilder]] = {
    Syntax.RDF_XML: read_rdf_xml,
    Syntax.OWL_XML: read_owl_xml,
    Syntax.FUNCTIONAL: read_functional,
    Syntax.JSON_LD: read_json_ld,
    Syntax.TURTLE: read_turtle,
    Syntax.OBO: read_obo,
    Syntax.OBO_GRAPHS: read_obo_graphs,
}


def read_document(stream: BinaryIO, label: str, options: TableOptions = NO_OPTIONS) -> TriplesBuilder:
    """Detect the syntax of `stream` and parse its statements."""
    syntax, table = detect_syntax(stream, label)
    if syntax in ALIGNMENT_SYNTAXES and not (table and options.get_headers()):
        raise create_not_a_graph_error(label)
    if syntax in READERS:
        reject_column_choice(options, label)
        return READERS[syntax](stream, label)
    table = find_graph_table(table.lines if table else read_lines(stream, label), label, options)
    if table is None:
        raise InputError(
            f"{label}: this text is not RDF, OBO, a table or a list of terms; check that it is the right file"
        )
    return read_table(table)


def find_graph_table(lines: list[str], label: str, options: TableOptions = NO_OPTIONS) -> Table | None:
    """Return the table or the list in `lines`, with the roles of its columns, or None."""
    table = (
        find_delimited_table(lines, label, options)
        or find_coded_list(lines, label)
        or find_plain_list(lines, label)
    )
    return table and assign_roles(table, options)


def read_table(table: Table) -> TriplesBuilder:
    """Parse `table` as records or as terms. `convert_table_pair` also considers the other input."""
    is_records = has_record_columns(table) and not is_classification(table)
    return read_records(table) if is_records else read_term_list(table)


def reject_column_choice(options: TableOptions, label: str) -> None:
    """Raise InputError if `options` has a column for `label`, which is no table."""
    if header := options.id or options.parent:
        raise InputError(f"{label}: it is not a table, so it has no column {header!r}; leave out the column")


def create_not_a_graph_error(label: str) -> InputError:
    return InputError(f"{label}: this is an alignment, not a graph; give the ontology or term list itself")
