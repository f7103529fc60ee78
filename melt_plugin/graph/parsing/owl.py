"""Reads OWL/XML and OWL functional syntax, through the mapping of OWL to RDF.

py-horned-owl does the mapping. Unlike owlready2 it follows no imports and keeps no global state.
"""

import io
import re
from typing import Any, BinaryIO, Literal
from urllib.parse import urljoin

from lxml import etree

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import read_text
from melt_plugin.common.io.identifiers import DEFAULT_BASE
from melt_plugin.common.io.namespaces import OWL, RDF, RDFS, XSD
from melt_plugin.common.io.xml_stream import Element, parse_incrementally
from melt_plugin.graph.parsing.depth_limit import FUNCTIONAL_IGNORED_SPANS, check_nesting
from melt_plugin.graph.parsing.rdf_text import read_turtle
from melt_plugin.graph.parsing.triples import TriplesBuilder

# OWL 2 lets a document use these undeclared; py-horned-owl does not.
_STANDARD_PREFIXES = {
    "rdf": RDF,
    "rdfs": RDFS,
    "xsd": XSD,
    "owl": OWL,
}
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_LANGUAGE_TAG = re.compile(r"[A-Za-z]+(-[A-Za-z0-9]+)*")
_ABSOLUTE_IRI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_INVALID_LANGUAGE_TAG = re.compile(r'"@[A-Za-z0-9-]*_')
_TAGGED_LITERAL = re.compile(r'("(?:[^"\\]++|\\.)*+"@)([\w-]+)|' + FUNCTIONAL_IGNORED_SPANS.decode(), re.S)
#: A blank node with a doubled "_:" prefix, as the subject or object of an N-Triples line.
_DOUBLE_PREFIX_NODE = re.compile(r'^_:_:\S+|(?<=> )_:_:[^\s"]+(?= \.$)', re.M)


def _sanitize_tag(tag: str, placeholders: dict[str, str]) -> str:
    """Return `tag`, or its entry in `placeholders` if the intermediate parsers reject it (en_GB)."""
    if _LANGUAGE_TAG.fullmatch(tag):
        return tag
    return placeholders.setdefault(tag.strip().lower(), f"und-x-{len(placeholders)}")


def read_functional(stream: BinaryIO, label: str) -> TriplesBuilder:
    """Parse a document in OWL functional syntax."""
    text = read_text(stream, label)
    check_nesting(text.encode(), FUNCTIONAL_IGNORED_SPANS, label)
    # The prefixes are prepended to line 1, which preserves the line numbers in errors.
    prefixes = "".join(f"Prefix({name}:=<{iri}>)" for name, iri in _STANDARD_PREFIXES.items())
    placeholders: dict[str, str] = {}
    if _INVALID_LANGUAGE_TAG.search(text):
        text = _TAGGED_LITERAL.sub(
            lambda match: match[1] + _sanitize_tag(match[2], placeholders) if match[1] else match[0], text
        )
    return _map_to_rdf(prefixes + text, "ofn", placeholders, label)


def read_owl_xml(stream: BinaryIO, label: str) -> TriplesBuilder:
    """Parse an OWL/XML document."""
    *_, (root, _) = parse_incrementally(stream, label)
    _resolve_iris(root)
    placeholders = _normalize_elements(root)
    for name, iri in _STANDARD_PREFIXES.items():
        root.insert(0, etree.SubElement(root, f"{{{OWL}}}Prefix", name=name, IRI=iri))
    return _map_to_rdf(etree.tostring(root, encoding="unicode"), "owx", placeholders, label)


def _normalize_elements(root: Element) -> dict[str, str]:
    """Rewrite in place the elements that py-horned-owl parses incorrectly. Return the tags' placeholders."""
    placeholders: dict[str, str] = {}
    for element in root.iter(*(f"{{{OWL}}}{name}" for name in ("AbbreviatedIRI", "Import", "Body", "Head"))):
        element.text = element.text or ""
    for element in list(root.iter(f"{{{OWL}}}Literal")):
        # It reads past the end of an empty <Literal/>, and never terminates if no other literal follows.
        element.text = "".join(map(str, element.itertext())) if len(element) else element.text or ""
        del element[:]
        if tag := str(element.attrib.pop(_XML_LANG, "")):
            element.set(_XML_LANG, _sanitize_tag(tag, placeholders))
    for element in root.iter(f"{{{OWL}}}AnonymousIndividual"):
        element.set("nodeID", _sanitize_node_id(element.get("nodeID", "").strip()))
    return placeholders


def _sanitize_node_id(name: str) -> str:
    """Hex-encode a blank node `name`: py-horned-owl always prepends "_:" and does not validate names."""
    return f"n{name.removeprefix('_:').encode().hex()}"


def _resolve_iris(root: Element) -> None:
    # py-horned-owl ignores xml:base, and appends every relative IRI to the ontology's.
    base = root.get("{http://www.w3.org/XML/1998/namespace}base") or root.get("ontologyIRI") or ""
    base = urljoin(DEFAULT_BASE, base).partition("#")[0]

    def resolve_iri(iri: str) -> str:
        if _ABSOLUTE_IRI.match(iri):
            return iri
        # urljoin drops an empty fragment, and the base too if that is a URN.
        path, separator, fragment = iri.partition("#")
        return (urljoin(base, path) if path else base) + separator + fragment

    for element in root.iter():
        if (iri := element.get("IRI")) is not None:
            element.set("IRI", resolve_iri(iri))
        elif element.tag == f"{{{OWL}}}IRI":
            element.text = resolve_iri((element.text or "").strip())


def _map_to_rdf(
    text: str, syntax: Literal["ofn", "owx"], placeholders: dict[str, str], label: str
) -> TriplesBuilder:
    import pyhornedowl

    # Its type stubs omit N-Triples, but its RDF/XML output is malformed when an IRI ends in a number.
    n_triples: Any = "nt"
    try:
        triples = pyhornedowl.open_ontology_from_string(text, syntax).save_to_string(n_triples)
    except (KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # A Rust panic is not an Exception, and its class cannot be imported.
        raise _create_syntax_error(str(error), text, syntax, label) from error
    if "_:_:" in triples:
        triples = _DOUBLE_PREFIX_NODE.sub(lambda match: f"_:{_sanitize_node_id(match[0][2:])}", triples)
    builder = read_turtle(io.BytesIO(triples.encode()), label)
    builder.original_languages = {placeholder: tag for tag, placeholder in placeholders.items()}
    return builder


def _create_syntax_error(message: str, text: str, syntax: str, label: str) -> InputError:
    position = re.search(r"Byte(?:Position|Span)\((\d+)[.\d]*\)\)$", message)
    # The positions in OWL/XML refer to the normalized document.
    if position and syntax == "ofn":
        label += ", line " + str(text.encode().count(b"\n", 0, int(position[1])) + 1)
    # For the first two errors the library reports grammar rule names and a misleading end of file.
    if "ParsingError" in message:
        cause = "unexpected text, or a missing bracket"
    elif "Unexpected EoF" in message:
        cause = "an element is unknown or lacks a part"
    else:
        cause = quoted[1] if (quoted := re.search(r'"(.+?)"', message)) else message
    syntax_name = "OWL functional syntax" if syntax == "ofn" else "OWL/XML"
    return InputError(
        f"{label}: not valid as {syntax_name} ({' '.join(cause.split())[:200]}); "
        "fix it, or download the file again if it is truncated"
    )
