"""List the added, removed and changed correspondences of two alignments."""

import argparse
import json
import logging
from collections import Counter
from dataclasses import replace

from melt_plugin.alignment import Alignment, read_alignment
from melt_plugin.cli.graph_options import load_optional_graphs, look_up_entities
from melt_plugin.cli.options import add_graph_options, add_json_option, add_namespace_options
from melt_plugin.cli.output import write_chunks
from melt_plugin.cli.table_options import add_table_options
from melt_plugin.common.io.table import format_tsv_lines
from melt_plugin.evaluate.changes import DEFAULT_TOLERANCE, Change, list_changes
from melt_plugin.evaluate.id_expansion import unify_ids

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add = parser.add_argument
    add("old", metavar="OLD", help="the earlier alignment, in any format")
    add("new", metavar="NEW", help="the later alignment")
    add("-o", "--output", default="-", metavar="FILE", help="where to write the TSV table (default: stdout)")
    help_text = "ignore changes of confidence up to this size (default: %(default)s)"
    add("--tolerance", type=float, default=DEFAULT_TOLERANCE, metavar="0..1", help=help_text)
    add_graph_options(parser, "to list pairs whose entities are deprecated, replaced or gone")
    add_namespace_options(parser)
    add_table_options(parser)
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> None:
    """Write a row per change, and log the number of each kind."""
    old, new = unify_ids(read_alignment(arguments.old), read_alignment(arguments.new))
    stale_entities = []
    if graphs := load_optional_graphs(arguments):
        from melt_plugin.alignment.staleness import find_stale_entities

        old, new = (look_up_entities(alignment, graphs, arguments) for alignment in (old, new))
        stale_entities = find_stale_entities(replace(old, correspondences=[*old, *new]), *graphs)
    changes = list_changes(old, new, stale_entities, arguments.tolerance)
    if arguments.json:
        lines = iter([json.dumps([change._asdict() for change in changes], indent=2), "\n"])
    else:
        rows = (["" if value is None else str(value) for value in change] for change in changes)
        lines = format_tsv_lines([Change._fields, *rows])
    summary_suffix = write_chunks(
        arguments.output, (line.encode(errors="backslashreplace") for line in lines)
    )
    counts = Counter(change.change for change in changes)
    log.info(
        "%s%s",
        ", ".join(f"{kind}: {count:,}" for kind, count in sorted(counts.items())) or "no changes",
        summary_suffix,
    )
    _warn_if_sides_are_swapped(old, new)


def _warn_if_sides_are_swapped(old: Alignment, new: Alignment) -> None:
    old_pairs, new_pairs = ({(cell.source, cell.target) for cell in cells} for cells in (old, new))
    if len(old_pairs & {pair[::-1] for pair in new_pairs}) > len(old_pairs & new_pairs):
        log.warning("the sources of one alignment are the targets of the other, so the sides look swapped")
