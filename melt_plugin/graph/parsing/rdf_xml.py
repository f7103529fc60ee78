"""Parses RDF/XML.

pyoxigraph accepts only UTF-8 and expands entities without limit, so lxml parses the XML and passes it batches
of top-level descriptions.
"""

from typing import BinaryIO

from lxml import etree
from pyoxigraph import Quad, RdfFormat, parse

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.identifiers import DEFAULT_BASE
from melt_plugin.common.io.namespaces import RDF
from melt_plugin.common.io.xml_stream import Element, parse_incrementally
from melt_plugin.graph.parsing.triples import TriplesBuilder

ROOT_TAG = f"{{{RDF}}}RDF"
_ID, _NODE_ID, _ABOUT, _PARSE_TYPE = (f"{{{RDF}}}{name}" for name in ("ID", "nodeID", "about", "parseType"))


def read_rdf_xml(stream: BinaryIO, label: str) -> TriplesBuilder:
    """Parse an RDF/XML document."""
    builder = TriplesBuilder()
    for root, is_complete in parse_incrementally(stream, label):
        if root.tag == ROOT_TAG:
            _add_descriptions(builder, root, list(root) if is_complete else list(root)[:-1], label)
        elif is_complete:
            # A document with a single description may omit rdf:RDF.
            _add_descriptions(builder, etree.Element(ROOT_TAG), [root], label)
    builder.prefixes = {prefix: namespace for prefix, namespace in root.nsmap.items() if prefix}
    return builder


def _add_descriptions(
    builder: TriplesBuilder, root: Element, descriptions: list[Element], label: str
) -> None:
    batch = etree.Element(ROOT_TAG, root.attrib, root.nsmap)  # type: ignore[arg-type]
    batch.extend(descriptions)
    try:
        builder.add_quads(_parse_batch(batch))
    except SyntaxError as error:
        # pyoxigraph's position is relative to the batch, so retry each description to find the source line.
        if len(descriptions) > 1:
            for description in descriptions:
                _add_descriptions(builder, root, [description], label)
        line = (descriptions[0] if descriptions else root).sourceline
        cause = " ".join(error.msg.split())[:200]
        raise InputError(
            f"{label}, line {line}: the element that starts here is not valid RDF/XML ({cause}); "
            "fix it, or export the file again"
        ) from error


def _parse_batch(batch: Element, *, is_sanitized: bool = False) -> list[Quad]:
    try:
        document = etree.tostring(batch, encoding="utf-8")
        return list(parse(document, RdfFormat.RDF_XML, base_iri=DEFAULT_BASE, lenient=True))
    except SyntaxError as error:
        if is_sanitized or ("rdf:ID" not in error.msg and "rdf:nodeID" not in error.msg):
            raise
    _sanitize_ids(batch)
    return _parse_batch(batch, is_sanitized=True)


def _sanitize_ids(batch: Element) -> None:
    """Rewrite ids in `batch` that are repeated or are not XML names, such as "_:genid7" and "3ToedSloth"."""
    stack = [(child, True) for child in batch]
    while stack:
        element, is_node = stack.pop()
        if (name := element.get(_NODE_ID)) is not None and not _is_xml_name(name):
            element.set(_NODE_ID, f"mended-{name.encode().hex()}")
        # On a property element, rdf:ID only reifies the statement, so it is dropped.
        if _ID in element.attrib and _ABOUT not in element.attrib:
            if is_node:
                element.set(_ABOUT, f"#{element.get(_ID)}")
            del element.attrib[_ID]
        parse_type = None if is_node else element.get(_PARSE_TYPE)
        if parse_type in (None, "Resource", "Collection"):
            stack += [(child, not is_node and parse_type != "Resource") for child in element]


def _is_xml_name(name: str) -> bool:
    try:
        return etree.QName(RDF, name).localname == name
    except ValueError:
        return False
