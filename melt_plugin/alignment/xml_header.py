"""The header of an Alignment XML file: its metadata and its two ontologies."""

import re

from melt_plugin.alignment.correspondences import CorrespondenceSet, Markup
from melt_plugin.alignment.markup import get_child_elements

_DEFAULT_HEADER: list[Markup] = [("xml", {}, ["yes"]), ("level", {}, ["0"]), ("type", {}, ["??"])]
_IRI = re.compile(r"[A-Za-z][\w+.-]*:\S*")


def get_ontology_iri(header: list[Markup], side: int) -> str | None:
    """Return the IRI of ontology `side` (1 or 2), or None. LogMap writes non-IRI text there."""
    for tag in (f"uri{side}", f"onto{side}"):
        for element in (element for element in header if element[0] == tag):
            for _, attributes, _ in (element, *get_child_elements(element)):
                if iri := attributes.get("rdf:about") or attributes.get("rdf:resource"):
                    return iri
            if _IRI.fullmatch(text := _get_text(element)):
                return text
    return None


def find_alignment_element(document: Markup | None) -> Markup | None:
    return next((node for node in get_child_elements(document) if node[0] == "Alignment"), None)


def build_header(alignment: CorrespondenceSet) -> list[Markup]:
    """Return the elements that precede the cells: the original ones, updated to match `alignment`."""
    header = get_child_elements(find_alignment_element(alignment.markup))
    # MELT rejects the EDOAL level, and named entities are written without EDOAL.
    header = [node for node in header if node[0] != "level" or not _get_text(node).startswith("2")]
    header = [node for node in _DEFAULT_HEADER if node[0] not in {name for name, _, _ in header}] + header
    for side, iri in enumerate((alignment.source_iri, alignment.target_iri), 1):
        if (iri or None) != get_ontology_iri(header, side):
            header = [node for node in header if node[0] not in (f"uri{side}", f"onto{side}")]
            header += [(f"onto{side}", {}, [("Ontology", {"rdf:about": iri}, [])])] if iri else []
    return header


def list_header_extensions(alignment: CorrespondenceSet) -> list[str]:
    """Return the names of the header elements other than the ontologies and format constants."""
    standard_tags = ("xml", "level", "type", "onto1", "onto2", "uri1", "uri2")
    return [
        name
        for name, _, _ in get_child_elements(find_alignment_element(alignment.markup))
        if name not in standard_tags
    ]


def _get_text(element: Markup) -> str:
    return "".join(node for node in element[2] if isinstance(node, str)).strip()
