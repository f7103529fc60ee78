"""Loads the optional graphs of `convert` and `diff`, and looks up an alignment's entities in them."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

from melt_plugin.alignment import Alignment
from melt_plugin.cli.table_options import get_table_options
from melt_plugin.common.errors import InputError

if TYPE_CHECKING:
    from melt_plugin.graph import Graph


def load_optional_graphs(arguments: argparse.Namespace) -> "Sequence[Graph]":
    """Return the graphs that --source and --target name, read as a match reads them, or none."""
    if arguments.source is None and arguments.target is None:
        return ()
    if arguments.source is None or arguments.target is None:
        raise InputError("only one graph is given; give both --source and --target")
    from melt_plugin.graph import load_graph
    from melt_plugin.graph.table_conversion import convert_table_pair

    options = [get_table_options(arguments, side) for side in ("source", "target")]
    graphs = [
        load_graph(path, follow_imports=True, table_options=table_options)
        for path, table_options in zip((arguments.source, arguments.target), options, strict=True)
    ]
    return convert_table_pair(graphs, [table_options.name for table_options in options])


def look_up_entities(
    alignment: Alignment, graphs: "Sequence[Graph]", arguments: argparse.Namespace
) -> Alignment:
    """Return `alignment` with the IRIs, labels and kinds that its entities have in `graphs`."""
    from melt_plugin.alignment.entity_metadata import add_entity_metadata
    from melt_plugin.alignment.lookup import resolve_iris

    namespaces = arguments.source_namespace, arguments.target_namespace
    return add_entity_metadata(resolve_iris(alignment, graphs[0], graphs[1], namespaces), *graphs)
