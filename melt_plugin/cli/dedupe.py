"""Cluster the rows of one or several tables that describe the same thing."""

import argparse
import logging
import time

from melt_plugin.alignment import FORMATS, formats
from melt_plugin.cli.console import show_progress
from melt_plugin.cli.output import write_chunks
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.table import TableOptions
from melt_plugin.common.io.table_writer import TABLE_FORMATS, infer_table_format, serialize_table
from melt_plugin.common.progress import ignore_progress
from melt_plugin.common.settings import DEVICES, Settings

log = logging.getLogger(__name__)

_SUFFIXES = ".csv, .tsv, .xlsx or .parquet for the rows; .sssom.tsv, .rdf or .ttl for the pairs"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add = parser.add_argument
    add("tables", nargs="+", metavar="TABLE", help="a table of records, or an RDF graph of instances")
    add("-o", "--output", default="-", metavar="FILE", help=f"{_SUFFIXES} (default: CSV on stdout)")
    add(
        "--format",
        choices=list(dict.fromkeys([*TABLE_FORMATS, *FORMATS])),
        help="the format, whatever the file's name",
    )
    add("--threshold", type=float, metavar="0..1", help="the minimum confidence of a merge (default: 0.5)")
    add("--seeds", metavar="FILE", help="an alignment of known duplicates (=) and non-duplicates (%%)")
    add("--previous", metavar="FILE", help="an earlier output, whose rows keep their cluster ids")
    add("--id", metavar="COLUMN", help="the column of the ids (default: detected)")
    add("--name", metavar="COLUMN,...", help="the columns that name a record (default: detected)")
    add("--sheet", metavar="SHEET", help="a workbook's sheet, by name or number")
    add("--device", choices=DEVICES, default=Settings.device, help="default: %(default)s")
    add("--ray", metavar="ADDRESS", help="run on Ray: local, or a cluster's HOST:PORT")


def run(arguments: argparse.Namespace) -> None:
    """Validate the output's format, then cluster and write the result."""
    from melt_plugin.pipeline.deduplication import find_clusters

    start_time, format = time.perf_counter(), arguments.format or _infer_format(arguments.output)
    settings = Settings(threshold=arguments.threshold, device=arguments.device, ray=arguments.ray)
    names = [name.strip() for name in arguments.name.split(",")] if arguments.name else []
    options = TableOptions(arguments.sheet, arguments.id, names)
    with show_progress(quiet=arguments.quiet) as progress:
        clusters = find_clusters(
            arguments.tables,
            settings,
            options,
            arguments.seeds,
            arguments.previous,
            progress or ignore_progress,
        )
    if format in TABLE_FORMATS:
        table = clusters.build_table()
        chunks = serialize_table(table.header, table.rows, format)
    else:
        chunks = formats.serialize_chunks(clusters.build_alignment(), format)
    summary_suffix, ids = write_chunks(arguments.output, chunks), clusters.cluster_ids
    elapsed_seconds = time.perf_counter() - start_time
    log.info("%d rows in %d clusters in %.1f s%s", len(ids), len(set(ids)), elapsed_seconds, summary_suffix)


def _infer_format(path: str) -> str:
    alignment_format = formats.infer_format(path, "")
    format = alignment_format if alignment_format == "sssom" else infer_table_format(path) or alignment_format
    if not format and path != "-":
        raise InputError(f"{path}: its suffix names no format; end it in {_SUFFIXES}, or give --format")
    return format or "csv"
