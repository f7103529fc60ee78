"""Preserves the uninterpreted parts of an Alignment XML file, so that they can be written back."""

import re
from collections.abc import Collection, Iterable

from lxml import etree

from melt_plugin.alignment.correspondences import Markup
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.identifiers import percent_encode
from melt_plugin.common.io.namespaces import RDF
from melt_plugin.common.io.xml_stream import Element

_MAX_DEPTH = 100
#: The prefixes declared in every output document.
_DEFAULT_PREFIXES = {RDF: "rdf", "http://www.w3.org/XML/1998/namespace": "xml"}
_SPECIAL_CHARACTER = re.compile('[&<>"\x00-\x1f\ud800-\udfff\ufffe\uffff]')
# White space is escaped because a parser turns it into spaces inside an attribute.
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}


def element_to_markup(
    element: Element, alignment_namespaces: Collection[str | None], label: str, depth: int = 0
) -> Markup:
    """Convert `element` to `Markup`. Element names in `alignment_namespaces` get no prefix."""
    if depth > _MAX_DEPTH:
        raise InputError(f"{label}, line {element.sourceline}: an extension is nested too deeply; remove it")
    attributes: dict[str, str] = {}

    def qualify_name(tag: str, default_namespaces: Collection[str | None]) -> str:
        name = etree.QName(tag)
        if name.namespace is None or name.namespace in default_namespaces:
            return name.localname
        if name.namespace in _DEFAULT_PREFIXES:
            return f"{_DEFAULT_PREFIXES[name.namespace]}:{name.localname}"
        declared_prefixes = (
            key for key, namespace in element.nsmap.items() if namespace == name.namespace and key != "rdf"
        )
        prefix = next(filter(None, declared_prefixes), f"ext{len(attributes)}")
        attributes[f"xmlns:{prefix}"] = name.namespace
        return f"{prefix}:{name.localname}"

    name = qualify_name(element.tag, alignment_namespaces)
    for key, value in element.items():
        attributes[qualify_name(str(key), ())] = str(value)
    content: list[str | Markup] = [element.text or ""]
    for child in element:
        content += [element_to_markup(child, alignment_namespaces, label, depth + 1), child.tail or ""]
    return name, attributes, [node for node in content if not isinstance(node, str) or node.strip()]


def serialize_markup(node: str | Markup) -> str:
    if isinstance(node, str):
        return escape_xml(node)
    name, attributes, content = node
    start = name + serialize_attributes(attributes.items())
    return f"<{start}>{''.join(map(serialize_markup, content))}</{name}>" if content else f"<{start}/>"


def serialize_attributes(attributes: Iterable[tuple[str, str]]) -> str:
    return "".join(f' {name}="{escape_xml(value)}"' for name, value in attributes)


def get_child_elements(markup: Markup | None) -> list[Markup]:
    return [node for node in markup[2] if not isinstance(node, str)] if markup else []


def escape_xml(text: str) -> str:
    # Other control characters are invalid in XML, so they are percent-encoded.
    return _SPECIAL_CHARACTER.sub(lambda match: _ESCAPES.get(match[0]) or percent_encode(match), text)
