"""Reads the tab-separated files of a data set, and builds the graph of each side from them."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from importlib.resources.abc import Traversable
from urllib.parse import quote

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import read_text, translate_read_errors
from melt_plugin.common.io.namespaces import OWL, TYPE
from melt_plugin.datasets.model import Link
from melt_plugin.graph import Graph, build_graph
from melt_plugin.graph.parsing.triples import TriplesBuilder

_IRI = re.compile(r"<((?:[A-Za-z][\w+.-]*://|urn:).*)>|((?:[A-Za-z][\w+.-]*://|urn:).*)", re.S)
_RESERVED = re.compile(r"""[\x00-\x20%/#:?<>"{}|\\^`\[\]]""")
_DATATYPE = re.compile(r"\^\^(?:<[^\s>]+>|\w+:\w+)$")
_QUOTED = re.compile(r'"(.*)"(?:@([A-Za-z][\w-]*))?')
_ESCAPE = re.compile(r"""(?:\\u[0-9A-Fa-f]{4})+|\\U000[0-9A-Fa-f]{5}|\\[tnr"\\]""")


def read_rows(file: Traversable, *columns: str) -> Iterator[list[str]]:
    """Yield the fields of each non-blank line. A last column named "value" may be empty or contain tabs."""
    has_free_text = columns[-1] == "value"
    with translate_read_errors(str(file)):
        text = read_text(io.BytesIO(file.read_bytes()), str(file))
    for line_number, line in enumerate(io.StringIO(text, newline=None), 1):
        fields = line.split("\t", len(columns) - 1) if has_free_text else line.rstrip().split("\t")
        fields = [field.strip() for field in fields]
        if len(fields) == len(columns) and all(fields[: len(columns) - has_free_text]):
            yield fields
        elif any(fields):
            raise InputError(
                f"{file}: line {line_number} does not have {len(columns)} fields; "
                f"write {', '.join(columns)} on each line, with one tab between them"
            )


def convert_to_links(pairs: Iterable[Sequence[str]]) -> list[Link]:
    """Return the sorted, distinct IRI pairs for `pairs` of a source and a target identifier."""
    return sorted({(convert_to_iri(1, source), convert_to_iri(2, target)) for source, target in pairs})


def convert_to_iri(side_number: int, identifier: str, category: str = "entity") -> str:
    """Return the IRI of `identifier`. Each side has its own namespace, since a shared IRI matches itself."""
    if match := _IRI.fullmatch(identifier):
        return match[1] or match[2]
    local_name = _RESERVED.sub(lambda match: quote(match[0], safe=""), identifier)
    return f"http://{'source' if side_number == 1 else 'target'}.invalid/{category}/{local_name}"


def build_side_graph(
    directory: Traversable, side_number: int, relations: Iterable[Sequence[str]], instances: list[str]
) -> Graph:
    """Return the graph of `relations` and the side's attribute file, if it has one.

    The IRIs in `instances` are matchable even if they occur in no triple.
    """
    builder, label = TriplesBuilder(), f"{directory} (side {side_number})"
    get_iri = cache(partial(convert_to_iri, side_number))
    for head, relation, tail in relations:
        builder.add_link(get_iri(head), get_iri(relation, "property"), get_iri(tail))
    file = directory / f"attr_triples_{side_number}"
    for entity, attribute, value in read_rows(file, "entity", "attribute", "value") if file.is_file() else ():
        value = _DATATYPE.sub("", value)
        text, language = quoted.groups() if (quoted := _QUOTED.fullmatch(value)) else (value, None)
        if text := _ESCAPE.sub(_decode_escape, text):
            builder.add_value(get_iri(entity), get_iri(attribute, "property"), text, language)
    if builder.nodes and builder.nodes.keys().isdisjoint(instances):
        raise InputError(
            f"{label}: its triples mention none of its linked entities; "
            "check that the links' columns are source then target, spelled as in the triples"
        )
    for iri in instances:
        builder.add_link(iri, TYPE, OWL + "NamedIndividual")
    return build_graph(builder.build(label))


def _decode_escape(escape: re.Match[str]) -> str:
    """Decode an N-Triples escape. Some exports write one character as a surrogate pair."""
    text = escape[0].encode().decode("unicode_escape")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
