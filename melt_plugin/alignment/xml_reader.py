"""Reads the Alignment format.

Published alignments are often not valid RDF/XML and spell the namespace in several ways, so they are
read as plain XML, by local name.
"""

import logging
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from typing import BinaryIO

from lxml import etree

from melt_plugin.alignment.columns import parse_confidence
from melt_plugin.alignment.correspondences import Correspondence, Markup
from melt_plugin.alignment.markup import element_to_markup, get_child_elements
from melt_plugin.alignment.model import Alignment
from melt_plugin.alignment.predicates import parse_relation
from melt_plugin.alignment.xml_header import find_alignment_element, get_ontology_iri
from melt_plugin.alignment.xml_writer import NAMESPACE, VIEW_NAMESPACE, VIEW_SUFFIX
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.xml_stream import Element, parse_incrementally

log = logging.getLogger(__name__)

_FIELDS = {"entity1", "entity2", "relation", "measure"}


def read_xml(stream: BinaryIO, label: str) -> Alignment:
    """Read the Alignment format. IRIs are kept exactly as written."""
    cells: list[Correspondence] = []
    unknown_relations: Counter[str] = Counter()
    for root, is_complete in parse_incrementally(stream, label):
        cell_elements = list(root.iter("{*}Cell"))
        complete_elements = cell_elements if is_complete else cell_elements[:-1]
        cells += [_parse_cell(cell, unknown_relations, label) for cell in complete_elements]
        for cell in complete_elements:
            _discard_cell(cell)
    if unknown_relations:
        message = "%s: relations read as ?, because their name is not known: %d, such as %r"
        log.warning(message, label, unknown_relations.total(), unknown_relations.most_common(1)[0][0][:60])
    document = _get_remaining_markup(root, label)
    header = get_child_elements(find_alignment_element(document))
    return Alignment(
        cells, get_ontology_iri(header, 1), get_ontology_iri(header, 2), format="xml", markup=document
    )


def _parse_cell(cell: Element, unknown_relations: Counter[str], label: str) -> Correspondence:
    fields: dict[str, Element] = {}
    views: dict[str, float] = {}
    for child in cell:
        namespace, name = _split_tag(child.tag)
        if namespace == VIEW_NAMESPACE and name.endswith(VIEW_SUFFIX):
            # A non-numeric value is kept as an extension.
            with suppress(InputError):
                views[name.removesuffix(VIEW_SUFFIX)] = _parse_number(child, label)
        # An extension such as dc:relation shares only its local name with the format's own.
        elif name in _FIELDS and (name not in fields or namespace == _split_tag(cell.tag)[0]):
            fields[name] = child
    source, target = _get_iri(fields.get("entity1")), _get_iri(fields.get("entity2"))
    relation_name = _get_iri(fields.get("relation")) or "="
    if not (parsed_relation := parse_relation(relation_name)):
        unknown_relations[relation_name] += 1
    relation, predicate = parsed_relation or ("?", "")
    # In a partial reference, "%" with one side empty means that the other entity is unmatched.
    if not (source and target) and not (relation == "%" and (source or target)):
        raise InputError(
            f"{label}, line {cell.sourceline}: the cell does not name two entities; "
            "give entity1 and entity2 an rdf:resource each (EDOAL expressions are not supported)"
        )
    has_measure = bool(_get_text(fields.get("measure")))
    confidence = _parse_number(fields["measure"], label) if has_measure else 1.0
    # A relation name more specific than "?" is preserved for output.
    if relation == "?" != relation_name:
        relation_element = fields.pop("relation")
        relation_element.clear()
        relation_element.tag, relation_element.text = "relation", relation_name
    markup = None
    if len(cell) > len(fields) + len(views) or cell.attrib:
        score_tags = {f"{{{VIEW_NAMESPACE}}}{name}{VIEW_SUFFIX}" for name in views}
        cell[:] = [child for child in cell if child.tag not in score_tags and child not in fields.values()]
        markup = element_to_markup(cell, _get_alignment_namespaces(cell), label)
    return Correspondence(
        source or "",
        target or "",
        relation,
        confidence,
        views,
        extra={"predicate_id": predicate} if predicate else {},
        confidence_stated=has_measure,
        markup=markup,
    )


def _get_remaining_markup(root: Element, label: str) -> Markup:
    """Return the document without its cells, wrapped in rdf:RDF if it was not."""
    if (alignment := next(root.iter("{*}Alignment"), None)) is None:
        raise InputError(f"{label}: its Alignment element is inside a Cell; put the cells inside it")
    for map_element in list(alignment.iterchildren("{*}map")):
        if not len(map_element):
            alignment.remove(map_element)
    markup = element_to_markup(root, _get_alignment_namespaces(alignment), label)
    return ("rdf:RDF", {}, [markup]) if root is alignment else markup


def _get_alignment_namespaces(element: Element) -> tuple[str | None, ...]:
    return etree.QName(element).namespace, NAMESPACE, NAMESPACE + "#"


@lru_cache(maxsize=256)
def _split_tag(tag: str) -> tuple[str, str]:
    namespace, _, name = tag.rpartition("}")
    return namespace[1:], name


def _get_iri(element: Element | None) -> str | None:
    if element is None:
        return None
    for key, value in element.items():
        if _split_tag(key)[1] in ("resource", "about"):
            return str(value)
    # A named entity may be wrapped, as in EDOAL's <Class rdf:about="..."/>.
    if len(element) == 1:
        return next((str(value) for key, value in element[0].items() if _split_tag(key)[1] == "about"), None)
    return _get_text(element) or None


def _get_text(element: Element | None) -> str:
    return "" if element is None else (element.text or "").strip()


def _parse_number(element: Element, label: str) -> float:
    return parse_confidence(_get_text(element), f"{label}, line {element.sourceline}")


def _discard_cell(cell: Element) -> None:
    """Remove a parsed `cell` from the tree, and its `map` if that is then empty."""
    parent = cell.getparent()
    if parent is None:
        return
    cell.clear()
    parent.remove(cell)
    grandparent = parent.getparent()
    if grandparent is not None and _split_tag(parent.tag)[1] == "map" and not len(parent):
        grandparent.remove(parent)
