"""The options and the output that `annotate` and `crosswalk` share."""

import argparse
import logging
import time
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from melt_plugin.annotation.result import FORMATS, Annotations, infer_format
from melt_plugin.cli.console import show_progress
from melt_plugin.cli.options import add_namespace_options
from melt_plugin.cli.output import write_chunks
from melt_plugin.cli.table_options import add_table_options
from melt_plugin.common.settings import DEVICES, Settings

log = logging.getLogger(__name__)


def add_ranking_options(parser: argparse.ArgumentParser, default_top: int) -> None:
    add, suffixes = parser.add_argument, ".csv, .xlsx, .parquet, .sssom.tsv, .rdf, .ttl, or any other for TSV"
    add("--top", type=int, default=default_top, metavar="N", help="targets per term (default: %(default)s)")
    add("-o", "--output", default="-", metavar="FILE", help=f"where to write: {suffixes} (default: stdout)")
    add("--format", choices=FORMATS, help="the format, whatever the file's name")
    add_namespace_options(parser)
    add = parser.add_argument_group("matching", argument_default=argparse.SUPPRESS).add_argument
    add("--threshold", type=float, metavar="0..1", help="the minimum score to return")
    add(
        "--target-prefix",
        action="append",
        metavar="IRI",
        help="return only ids that start like this; repeatable",
    )
    add(
        "--target-branch",
        action="append",
        metavar="IRI",
        help="return only this term and those below; repeatable",
    )
    add("--source-language", metavar="CODE", help="the terms' language (default: detected)")
    add("--model", metavar="NAME_OR_DIRECTORY", help="a Hugging Face encoder (default: chosen by language)")
    add("--device", choices=DEVICES, help=f"default: {Settings.device}")
    add("--no-cache", dest="cache", action="store_false", help="keep no index, vectors or answers on disk")
    add_table_options(parser)


def get_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return the namespaces in `arguments`, and the options that are fields of `Settings`."""
    names = {"source_namespace", "target_namespace", *(field.name for field in fields(Settings))}
    return {name: value for name, value in vars(arguments).items() if name in names}


def run_ranking_job(job: Callable[..., Annotations], arguments: argparse.Namespace) -> None:
    """Call `job` with a `progress` keyword, write its result and log the summary."""
    start_time, path = time.perf_counter(), arguments.output
    format = arguments.format or infer_format(path)
    if not arguments.format and path.lower().endswith((".json", ".xls", ".ods", ".gz")):
        log.warning("%s will hold a table with tabs; end its name in .tsv, .csv or .xlsx", path)
    with show_progress(quiet=arguments.quiet) as progress:
        result = job(progress=progress)
    summary_suffix = write_chunks(path, result.pieces(format))
    log.info("%s in %.1f s%s", result.summary(), time.perf_counter() - start_time, summary_suffix)
