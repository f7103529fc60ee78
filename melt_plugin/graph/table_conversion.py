"""Converts a table to terms or to records, depending on the graph that it is matched against."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from melt_plugin.common.io.table import Table, TableOptions
from melt_plugin.graph.builder import build_graph
from melt_plugin.graph.model import Graph, Kind
from melt_plugin.graph.parsing.column_roles import assign_roles
from melt_plugin.graph.parsing.document import read_table, reject_column_choice
from melt_plugin.graph.parsing.record_table import (
    has_code_header,
    has_record_columns,
    is_classification,
    read_records,
)
from melt_plugin.graph.parsing.term_list import read_term_list

log = logging.getLogger(__name__)


def apply_table_options(graph: Graph, options: TableOptions) -> Graph:
    """Return `graph`, parsed again if it is a table and `options` changes the choice of its columns."""
    table = graph.table
    if table is None:
        reject_column_choice(options, graph.label)
        return graph
    merged = replace(
        table.options, **{name: value for name, value in vars(options).items() if value and name != "sheet"}
    )
    if merged == table.options:
        return graph
    return build_graph(read_table(assign_roles(table, merged)).build(graph.label))


def convert_table_pair(graphs: Sequence[Graph], name_columns: Sequence[Sequence[str]]) -> list[Graph]:
    """Return the source and target `graphs`, with tables parsed consistently as terms or as records.

    `name_columns` has the user's choice of name columns for each graph.
    """
    graphs = [
        apply_table_options(graph, TableOptions(name=columns))
        for graph, columns in zip(graphs, name_columns, strict=True)
    ]
    tables = [graph.table for graph in graphs if graph.table]
    if len(tables) == 2:
        record_tables = list(filter(has_record_columns, tables))
        has_records = len(record_tables) == 2 or not all(map(_has_term_names, record_tables))
        use_records = has_records and not any(map(is_classification, tables))
    else:
        use_records = any(
            _should_read_as_records(table, graph) for table in tables for graph in graphs if not graph.table
        )
    if use_records:
        log.info("%s: read as records", " and ".join(table.label for table in tables))
    return list(map(convert_to_records if use_records else convert_to_terms, graphs))


def convert_to_terms(graph: Graph) -> Graph:
    """Return `graph`, parsed as a term list if it is a table."""
    if graph.table is None or not _is_records(graph):
        return graph
    return build_graph(read_term_list(graph.table).build(graph.label))


def _has_term_names(table: Table) -> bool:
    """Return whether `table` says what would name its rows as terms."""
    has_titles = "name" in table.columns and has_code_header(table)
    return has_titles or bool(table.options.name or table.columns.keys() & {"label", "levels"})


def convert_to_records(graph: Graph) -> Graph:
    """Return `graph`, parsed as records if it is a table."""
    if graph.table is None or _is_records(graph):
        return graph
    return build_graph(read_records(graph.table).build(graph.label))


def _is_records(graph: Graph) -> bool:
    return not (graph.kinds[graph.matchable] == Kind.CLASS).any()


def _should_read_as_records(table: Table, other: Graph) -> bool:
    """Return whether `table` should match the instances of `other`.

    A name list does only if classes are too few.
    """
    kinds = other.kinds[other.matchable]
    class_count, instance_count = (kinds <= Kind.CONCEPT).sum(), (kinds == Kind.INSTANCE).sum()
    if has_record_columns(table):
        return bool(instance_count > class_count or (instance_count and class_count <= 1))
    return bool(instance_count > class_count and 2 * class_count < len(table.lines) - table.data_index)
