"""Write one HTML file that shows an alignment, its evidence and its errors."""

import argparse
import logging
import sqlite3
from contextlib import closing

from melt_plugin.alignment import read_alignment
from melt_plugin.cli.match_inputs import MatchInputs
from melt_plugin.cli.options import add_input_options, add_scoring_options
from melt_plugin.common.io.output import write_output

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add_input_options(parser)
    add = parser.add_argument
    add("-o", "--output", required=True, metavar="FILE", help="the HTML file to write")
    add("--alignment", metavar="FILE", help="report on this alignment, from any matcher, instead of RobINT's")
    add("--reference", metavar="FILE", help="the alignment that is known to be right")
    add_scoring_options(parser)
    add("--explained", type=int, default=1000, metavar="N", help="pairs with evidence (default: %(default)s)")


def run(arguments: argparse.Namespace) -> None:
    """Check the inputs, match, and write the page."""
    from melt_plugin.alignment.lookup import resolve_iris
    from melt_plugin.annotation.review_source import load_annotated_terms, restore_decisions
    from melt_plugin.explain.imported_alignment import import_alignment
    from melt_plugin.explain.orientation import GraphIris
    from melt_plugin.explain.report import render_report
    from melt_plugin.pipeline.recording.match_writer import record_match

    imported_alignment, reference = (
        None if path is None else read_alignment(path) for path in (arguments.alignment, arguments.reference)
    )
    terms = load_annotated_terms(arguments.source, imported_alignment, label=arguments.source)
    inputs = MatchInputs(arguments, terms)
    namespaces = arguments.source_namespace, arguments.target_namespace
    imported_alignment, reference = (
        cells and resolve_iris(cells, inputs.source, inputs.target, namespaces)
        for cells in (imported_alignment, reference)
    )
    analysis = inputs.analyse(
        imported_alignment
        and GraphIris(inputs.source.iris, inputs.target.iris).get_candidates(imported_alignment)
    )
    with closing(sqlite3.connect("")) as connection:
        evidence_store = record_match(connection, analysis)
        if imported_alignment is not None:
            import_alignment(evidence_store, restore_decisions(imported_alignment))
        page = render_report(
            evidence_store,
            reference,
            max_explained=arguments.explained,
            paths={
                role: path
                for role in ("source", "target", "alignment", "reference")
                if (path := getattr(arguments, role))
            },
            with_recall_plus=terms is None,
            partial=arguments.partial,
            ignore_prefixes=arguments.ignore_prefix,
        )
    write_output(arguments.output, [page])
    log.info("report written to %s", arguments.output)
