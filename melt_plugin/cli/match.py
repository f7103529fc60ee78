"""Match two graphs and write their alignment."""

import argparse
import logging
import time
from dataclasses import replace

import melt_plugin
from melt_plugin.alignment import Alignment, read_alignment
from melt_plugin.alignment.loader import read_pairs
from melt_plugin.alignment.provenance import propagate_provenance
from melt_plugin.alignment.rankings import Rankings
from melt_plugin.cli.console import show_progress
from melt_plugin.cli.options import add_input_options, build_settings
from melt_plugin.cli.output import OutputPath, add_output_options, save_alignment, select_format, write_chunks
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.table_writer import infer_table_format
from melt_plugin.evaluate.ranking_metrics import evaluate_rankings
from melt_plugin.matching.selection.policy import DEFAULT_THRESHOLD

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add_input_options(parser)
    add_output_options(parser)
    parser.add_argument("--candidates", metavar="FILE", help="pairs to score, or Bio-ML's or DISO's pools")
    parser.add_argument("--rescore", action="store_true", help="return only the candidates, each one scored")
    parser.add_argument(
        "--with-scores", action="store_true", help="write Bio-ML's lists with scores, as before 2026"
    )
    joined_help = "write both tables' rows side by side: .csv, .tsv, .xlsx or .parquet"
    parser.add_argument("--joined", type=OutputPath, metavar="FILE", help=joined_help)
    parser.add_argument("--ray", metavar="ADDRESS", help="run on Ray: local, or a cluster's HOST:PORT")


def run(arguments: argparse.Namespace) -> None:
    """Run the inexpensive validation first, then match and write the result."""
    start_time = time.perf_counter()
    settings = build_settings(arguments)
    if settings.rescore and arguments.candidates is None:
        raise InputError("--rescore has no pairs to score; give them with --candidates FILE")
    candidates = None if arguments.candidates is None else read_pairs(arguments.candidates)
    seeds = Alignment() if arguments.seeds is None else read_alignment(arguments.seeds)
    rankings = candidates if isinstance(candidates, Rankings) else None
    format = select_format(arguments, "tsv" if rankings else "xml")
    if isinstance(candidates, Rankings):
        # A ranking lists every candidate, so the threshold only sets the rank of "no match" in it.
        settings = replace(settings, rescore=True, threshold=None if format == "tsv" else settings.threshold)
        candidates = candidates.get_candidate_pairs()
    inputs = [arguments.source, arguments.target]
    if arguments.joined:
        from melt_plugin.pipeline.joining import Join, load_tables

        if not infer_table_format(arguments.joined):
            raise InputError(
                f"{arguments.joined}: --joined writes a table; end it in .csv, .tsv, .xlsx or .parquet"
            )
        inputs = load_tables(inputs, settings)
    with show_progress(quiet=arguments.quiet) as progress:
        alignment = melt_plugin.Matcher(settings).match(
            *inputs, seeds=seeds, candidates=candidates, progress=progress
        )
    if arguments.joined:
        Join.from_alignment(alignment, inputs, inputs, "outer").build_table().save(arguments.joined)
    if format == "sssom":
        # Keep the rejected pairs, so that the output can seed the next run without their reappearing.
        rejections = (cell for cell in propagate_provenance(seeds) if cell.relation == "%")
        alignment = replace(alignment, correspondences=[*alignment, *rejections])
    rankings = rankings and rankings.rank_by_alignment(
        alignment, getattr(arguments, "threshold", DEFAULT_THRESHOLD)
    )
    if rankings and format == "tsv":
        written_rankings = rankings if arguments.with_scores else rankings.drop_scores()
        summary_suffix = write_chunks(arguments.output, written_rankings.serialize_chunks())
    elif arguments.joined and arguments.output == "-" and not arguments.format:
        summary_suffix = f", joined in {arguments.joined}"
    else:
        summary_suffix = save_alignment(alignment, format, arguments)
    log.info("%s in %.1f s%s", alignment.summary(), time.perf_counter() - start_time, summary_suffix)
    if rankings and (scores := evaluate_rankings(rankings)):
        log.info("%s", ", ".join(f"{name} {value:.3f}" for name, value in scores.items()))
