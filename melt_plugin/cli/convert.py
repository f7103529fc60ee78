"""Write an alignment in another format."""

import argparse
import logging
from dataclasses import replace

from melt_plugin.alignment import read_alignment
from melt_plugin.alignment.formats import list_dropped_details
from melt_plugin.alignment.side_namespaces import validate_namespaces
from melt_plugin.cli.graph_options import load_optional_graphs, look_up_entities
from melt_plugin.cli.options import add_graph_options, add_namespace_options
from melt_plugin.cli.output import add_output_options, save_alignment, select_format
from melt_plugin.cli.table_options import add_table_options

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    parser.add_argument("alignment", metavar="ALIGNMENT", help="Alignment XML, SSSOM, a table or RDF")
    add_output_options(parser)
    add_graph_options(parser, "for labels and kinds, and to check that its entities exist")
    add_namespace_options(parser)
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> None:
    """Convert the alignment, and warn about details that the output format cannot represent."""
    validate_namespaces(arguments.source_namespace, arguments.target_namespace)
    format = select_format(arguments)
    alignment = read_alignment(arguments.alignment)
    dropped = list_dropped_details(alignment, format)
    if graphs := load_optional_graphs(arguments):
        from melt_plugin.alignment.staleness import warn_about_stale_entities

        alignment = look_up_entities(alignment, graphs, arguments)
        warn_about_stale_entities(alignment, *graphs)
    alignment = replace(
        alignment,
        source_namespace=arguments.source_namespace or alignment.source_namespace,
        target_namespace=arguments.target_namespace or alignment.target_namespace,
    )
    summary_suffix = save_alignment(alignment, format, arguments)
    if dropped:
        log.warning("the %s format cannot represent: %s", format, "; ".join(dropped))
    log.info("%s read%s", alignment.summary(), summary_suffix)
