"""Reads the Turtle family and JSON-LD."""

import codecs
import re
from collections.abc import Iterator
from typing import BinaryIO

from pyoxigraph import DefaultGraph, Quad, RdfFormat, parse

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import read_bytes
from melt_plugin.common.io.identifiers import DEFAULT_BASE
from melt_plugin.graph.parsing.depth_limit import JSON_IGNORED_SPANS, TURTLE_IGNORED_SPANS, check_nesting
from melt_plugin.graph.parsing.triples import TriplesBuilder


def read_turtle(stream: BinaryIO, label: str) -> TriplesBuilder:
    """Parse a Turtle, N-Triples, TriG, N-Quads or N3 document."""
    # These syntaxes can share a prefix of any length, so each parser is tried in turn. TriG's grammar
    # includes Turtle and N-Triples.
    return _read_rdf(
        stream, label, "Turtle or a related RDF syntax", RdfFormat.TRIG, RdfFormat.N_QUADS, RdfFormat.N3
    )


def read_n_triples(stream: BinaryIO, label: str) -> TriplesBuilder:
    return _read_rdf(stream, label, "N-Triples", RdfFormat.N_TRIPLES)


def read_json_ld(stream: BinaryIO, label: str) -> TriplesBuilder:
    """Parse a JSON-LD document whose context is inline."""
    check_nesting(read_bytes(stream), JSON_IGNORED_SPANS, label)
    return _read_rdf(stream, label, "JSON-LD", RdfFormat.JSON_LD)


def _read_rdf(stream: BinaryIO, label: str, description: str, *syntaxes: RdfFormat) -> TriplesBuilder:
    """Parse `stream` as the first of `syntaxes` that accepts it, or report the error furthest into it."""
    stream.seek(0)
    # A triple term is the only construct of the Turtle family on which the parser recurses.
    if any(b"<<(" in chunk for chunk in iter(lambda: stream.read(1 << 20) + stream.readline(), b"")):
        check_nesting(read_bytes(stream), TURTLE_IGNORED_SPANS, label)
    errors = []
    for syntax in syntaxes:
        try:
            return _parse_stream(stream, syntax, label)
        except SyntaxError as error:
            errors.append(error)
    raise _create_syntax_error(label, description, max(errors, key=lambda error: error.lineno or 0))


def _parse_stream(stream: BinaryIO, syntax: RdfFormat, label: str) -> TriplesBuilder:
    stream.seek(3 if read_bytes(stream, 3) == codecs.BOM_UTF8 else 0)
    parser = parse(stream, syntax, base_iri=DEFAULT_BASE, lenient=True)
    quads: Iterator[Quad] = parser
    if syntax == RdfFormat.N3:
        quads = _filter_asserted_quads(quads)
    elif syntax == RdfFormat.JSON_LD:
        # JSON-LD ignores a key that its context does not define; the lenient parser would keep it.
        quads = (quad for quad in quads if ":" in quad.predicate.value)
    builder = TriplesBuilder()
    try:
        builder.add_quads(quads)
    except MemoryError as error:
        if "buffer maximal size" not in str(error):
            raise
        raise InputError(
            f"{label}: one of its texts is longer than 16 MiB; shorten it or leave it out"
        ) from None
    builder.prefixes = parser.prefixes
    return builder


def _filter_asserted_quads(quads: Iterator[Quad]) -> Iterator[Quad]:
    """Yield the asserted statements of an N3 document, skipping those quoted in formulas and rules."""
    while True:
        try:
            yield from (quad for quad in quads if isinstance(quad.graph_name, DefaultGraph))
            return
        except SyntaxError as error:
            # The parser raises for each statement that has a variable, and can then continue.
            if "variables are not allowed" not in error.msg:
                raise


def _create_syntax_error(label: str, syntax: str, error: SyntaxError) -> InputError:
    location = f"{label}, line {error.lineno}" if error.lineno else label
    cause = " ".join(re.sub(r"^Parser error .*?: ", "", error.msg).split())[:200]
    if "remote context" in error.msg:
        return InputError(
            f"{label}: its JSON-LD @context is in another document, and nothing is fetched; "
            "paste the context into the file"
        )
    if "utf-8" in cause.lower():
        return InputError(f"{location}: the text is not UTF-8; save the file as UTF-8")
    return InputError(
        f"{location}: not valid as {syntax} ({cause}); fix it, or download the file again if it is truncated"
    )
