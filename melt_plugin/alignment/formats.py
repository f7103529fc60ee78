"""The output formats of an alignment, and the relations and details that each supports."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from melt_plugin.alignment.correspondences import RELATIONS, Correspondence, CorrespondenceSet
from melt_plugin.alignment.markup import get_child_elements
from melt_plugin.alignment.predicates import SKOS_PREDICATES, is_negated
from melt_plugin.alignment.side_namespaces import qualify_ids, unqualify_ids
from melt_plugin.alignment.sssom.writer import qualify_sssom_ids, write_sssom
from melt_plugin.alignment.tsv_writer import write_tsv
from melt_plugin.alignment.turtle_writer import write_owl, write_turtle
from melt_plugin.alignment.xml_header import list_header_extensions
from melt_plugin.alignment.xml_writer import write_xml
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import Location
from melt_plugin.common.io.headers import MAPPING_HEADERS
from melt_plugin.common.io.table import map_columns

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Format:
    write: Callable[[CorrespondenceSet], Iterator[str]]
    relations: Collection[str]
    #: The details that the format preserves, by their names in `list_dropped_details`.
    details: Collection[str]
    #: Converts plain ids to the form in which the format writes them.
    convert_ids: Callable[[CorrespondenceSet], CorrespondenceSet] = qualify_ids


_CURATION_DETAILS = ("labels", "justifications", "review marks")
_FORMATS = {
    "xml": _Format(write_xml, RELATIONS, ("view scores", "extensions", "ontology IRIs")),
    "sssom": _Format(
        write_sssom,
        (*SKOS_PREDICATES, "%"),
        (*_CURATION_DETAILS, "columns", "metadata", "ontology IRIs"),
        qualify_sssom_ids,
    ),
    # Rejections are omitted: Bio-ML tools read every row as a match, and OWL tools every annotated axiom.
    "tsv": _Format(write_tsv, set(RELATIONS) - {"%"}, ("columns",), unqualify_ids),
    "owl": _Format(write_owl, SKOS_PREDICATES, (*_CURATION_DETAILS, "ontology IRIs")),
    "skos": _Format(write_turtle, SKOS_PREDICATES, (*_CURATION_DETAILS, "ontology IRIs")),
}
#: The column roles that an extra column must not have, by table format.
_RESERVED_ROLES = {"tsv": {"relation", "confidence", "candidates"}, "sssom": {"modifier", "candidates"}}
FORMATS = tuple(_FORMATS)
_FORMAT_BY_SUFFIX = {
    ".sssom.tsv": "sssom",
    ".tsv": "tsv",
    ".skos.ttl": "skos",
    ".ttl": "owl",
    ".rdf": "xml",
    ".xml": "xml",
}


def infer_format(path: Location, default: str = "xml") -> str:
    """Return the format implied by the suffix of `path`, or `default`."""
    name = os.fspath(path).lower()
    return next((format for suffix, format in _FORMAT_BY_SUFFIX.items() if name.endswith(suffix)), default)


def serialize_chunks(alignment: CorrespondenceSet, format: str) -> Iterator[bytes]:
    """Yield the serialized document in UTF-8 chunks, to bound memory use."""
    if format not in _FORMATS:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    supported: list[Correspondence] = []
    omitted_counts: Counter[str] = Counter()
    for cell in alignment:
        if unsupported_type := _get_unsupported_type(
            cell, format, is_original_format=format == alignment.format
        ):
            omitted_counts[unsupported_type] += 1
        else:
            supported.append(cell)
    for cell_type, count in omitted_counts.items():
        log.warning("%s left out, because the %s format cannot state them: %d", cell_type, format, count)
    if format in _RESERVED_ROLES:
        supported = _rename_reserved_columns(supported, alignment.extra_columns(), _RESERVED_ROLES[format])
    alignment = _FORMATS[format].convert_ids(replace(alignment, correspondences=supported))
    lines = _FORMATS[format].write(alignment)
    while chunk := "".join(islice(lines, 1000)):
        yield chunk.encode(errors="backslashreplace")


def _get_unsupported_type(cell: Correspondence, format: str, *, is_original_format: bool) -> str | None:
    """Return the warning's term for `cell` if `format` cannot represent it, otherwise None."""
    # A TSV input keeps its existing rows, but manual rejections add no new ones.
    if is_original_format and format == "tsv" and not cell.reviewed:
        return None
    if not (cell.source or cell.target) and format != "sssom":
        return "cells without any entity"
    if cell.relation == "?" and format != "sssom" and is_negated(cell):
        return "denials of a looser relation"
    if cell.relation in _FORMATS[format].relations or format == "xml":
        return None
    return "rejections" if cell.relation == "%" else f"{cell.relation} cells"


def _rename_reserved_columns(
    cells: list[Correspondence], columns: list[str], roles: set[str]
) -> list[Correspondence]:
    """Prefix each of the extra `columns` whose name would be read as one of `roles`."""
    new_names = {
        name: f"ext_{name}"
        for name in columns
        if map_columns([name], MAPPING_HEADERS).keys() & roles and name != "predicate_modifier"
    }
    if not new_names:
        return cells
    return [
        replace(cell, extra={new_names.get(name, name): text for name, text in cell.extra.items()})
        for cell in cells
    ]


def list_dropped_details(alignment: CorrespondenceSet, format: str) -> list[str]:
    """Return the names of the details in `alignment` that `format` cannot represent."""
    if format == alignment.format:
        return []
    extensions = (name for cell in alignment for name, _, _ in get_child_elements(cell.markup))
    supported_columns = ("predicate_id",) if format in ("owl", "skos") else ()
    present: dict[str, bool | list[str]] = {
        "labels": any(cell.source_label or cell.target_label for cell in alignment),
        "justifications": any(cell.justification for cell in alignment),
        "review marks": any(cell.reviewed for cell in alignment),
        "view scores": any(cell.views for cell in alignment),
        "extensions": list(dict.fromkeys([*list_header_extensions(alignment), *extensions])),
        "ontology IRIs": bool(alignment.source_iri or alignment.target_iri),
        "columns": [name for name in alignment.extra_columns() if name not in supported_columns],
        "metadata": [name for name in alignment.metadata if name != "curie_map"],
    }
    return [
        f"{detail} ({', '.join(names)})" if isinstance(names, list) else detail
        for detail, names in present.items()
        if names and detail not in _FORMATS[format].details
    ]
