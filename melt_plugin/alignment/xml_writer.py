"""Writes the Alignment format.

MELT reads it with a SAX handler that expects this very shape, so no RDF serializer is involved.
"""

import math
from collections.abc import Iterator
from functools import cache

from lxml import etree

from melt_plugin.alignment.correspondences import Correspondence, CorrespondenceSet, Markup
from melt_plugin.alignment.markup import (
    escape_xml,
    get_child_elements,
    serialize_attributes,
    serialize_markup,
)
from melt_plugin.alignment.xml_header import build_header, find_alignment_element
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.namespaces import RDF, XSD

NAMESPACE = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment"
#: MELT keys an additional confidence by this namespace, the view's name and this suffix.
VIEW_NAMESPACE = "http://melt.dws.uni-mannheim.de/configuration#"
VIEW_SUFFIX = "_confidence"

_DOCUMENT_START = f"""<?xml version="1.0" encoding="utf-8"?>
<rdf:RDF xmlns="{NAMESPACE}"
  xmlns:rdf="{RDF}"
  xmlns:melt="{VIEW_NAMESPACE}\""""
_FLOAT = XSD + "float"


def write_xml(alignment: CorrespondenceSet) -> Iterator[str]:
    """Yield the document in chunks, to bound memory use."""
    alignment_element = find_alignment_element(alignment.markup)
    yield (
        f"{_DOCUMENT_START}{_format_attributes(alignment.markup)}>\n"
        f"<Alignment{_format_attributes(alignment_element)}>\n"
    )
    yield from (f"  {serialize_markup(element)}\n" for element in build_header(alignment))
    yield from map(_format_cell, alignment)
    yield "</Alignment>\n"
    yield from (
        f"{serialize_markup(element)}\n"
        for element in get_child_elements(alignment.markup)
        if element is not alignment_element
    )
    yield "</rdf:RDF>\n"


def _format_cell(cell: Correspondence) -> str:
    relation, children = f"<relation>{escape_xml(cell.relation)}</relation>", []
    # Without a measure, the Alignment API ignores the relation and reads the cell as an equivalence.
    if cell.states_confidence() or cell.relation != "=":
        children.append(f'<measure rdf:datatype="{_FLOAT}">{_format_number(cell.confidence)}</measure>')
    for name, score in cell.views.items():
        tag = _get_view_tag(name)
        children.append(f"<{tag}>{_format_number(score)}</{tag}>")
    for element in get_child_elements(cell.markup):
        if element[0] != "relation":
            children.append(serialize_markup(element))
        elif cell.relation == "?":
            relation = serialize_markup(element)
    content = "\n    ".join([relation, *children])
    return (
        f"  <map><Cell{_format_attributes(cell.markup)}>\n"
        f'    <entity1 rdf:resource="{escape_xml(cell.source)}"/>\n'
        f'    <entity2 rdf:resource="{escape_xml(cell.target)}"/>\n'
        f"    {content}\n  </Cell></map>\n"
    )


def _format_attributes(markup: Markup | None) -> str:
    return (
        serialize_attributes(pair for pair in markup[1].items() if pair[0] != "xmlns:melt") if markup else ""
    )


@cache
def _get_view_tag(name: str) -> str:
    try:
        return f"melt:{etree.QName(VIEW_NAMESPACE, name + VIEW_SUFFIX).localname}"
    except ValueError:
        raise InputError(
            f"view {name!r} cannot name an XML element; use letters, digits and hyphens"
        ) from None


def _format_number(score: float) -> str:
    # Java's parser throws on "nan" and on the repr of a NumPy scalar.
    if not math.isfinite(score):
        raise InputError(f"a confidence is {score}, which MELT cannot read; give a finite number")
    return repr(float(score))
