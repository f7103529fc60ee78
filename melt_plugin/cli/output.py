"""The output path and format of a command's alignment."""

import argparse
import logging
import sys
from collections.abc import Iterable

from melt_plugin.alignment import FORMATS, Alignment, formats
from melt_plugin.alignment.model import validate_set_id
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.output import write_output

log = logging.getLogger(__name__)

#: File suffixes that suggest another format, although XML is written.
_UNSUPPORTED_SUFFIXES = (".csv", ".xlsx", ".json", ".jsonld", ".nt", ".obo", ".gz", ".zip")


class OutputPath(str):
    """The argparse `type` of an option other than -o that names a file to write; see `output_guard`."""


def add_output_options(parser: argparse.ArgumentParser) -> None:
    """Add -o, --format and --mapping-set-id."""
    add, suffixes = parser.add_argument, ".sssom.tsv, .tsv, .ttl, .skos.ttl, or any other for XML"
    add("-o", "--output", default="-", metavar="FILE", help=f"where to write: {suffixes} (default: stdout)")
    add("--format", choices=FORMATS, help="the format, whatever the file's name")
    add("--mapping-set-id", metavar="IRI", help="SSSOM's set id (default: by content)")


def select_format(arguments: argparse.Namespace, default: str = "xml") -> str:
    """Return the format named by `--format` or by the suffix of `-o`, or else `default`."""
    format: str = arguments.format or formats.infer_format(arguments.output, default)
    if arguments.mapping_set_id is not None:
        validate_set_id(arguments.mapping_set_id)
        if format != "sssom":
            raise InputError(
                "only SSSOM has a mapping set id; add --format sssom, or end the name in .sssom.tsv"
            )
    if format == "xml" and not arguments.format and arguments.output.lower().endswith(_UNSUPPORTED_SUFFIXES):
        log.warning("%s will hold plain XML; for a table, end its name in .tsv", arguments.output)
    return format


def save_alignment(alignment: Alignment, format: str, arguments: argparse.Namespace) -> str:
    """Write `alignment` to `arguments.output`, and return the suffix of the summary line."""
    if arguments.mapping_set_id:
        alignment = alignment.with_set_id(arguments.mapping_set_id)
    return write_chunks(arguments.output, formats.serialize_chunks(alignment, format))


def write_chunks(path: str | None, chunks: Iterable[bytes]) -> str:
    """Write `chunks` to `path`, or to stdout if it is "-", and return the suffix of the summary line."""
    if path and path != "-":
        write_output(path, chunks)
        return f", written to {path}"
    sys.stdout.buffer.writelines(chunks)
    sys.stdout.flush()
    return ""
