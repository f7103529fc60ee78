"""Reads the mappings of an RDF document: SSSOM/RDF, annotated OWL axioms, or bare triples."""

import logging
import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from melt_plugin.alignment.correspondences import Correspondence
from melt_plugin.alignment.model import Alignment
from melt_plugin.alignment.predicates import PREDICATE_SEMANTICS
from melt_plugin.alignment.prefixes import Prefixes
from melt_plugin.alignment.sssom.records import build_alignment
from melt_plugin.alignment.sssom.slots import SLOT_BY_PROPERTY, to_metadata, to_tsv_slots
from melt_plugin.alignment.turtle_writer import ALIGN
from melt_plugin.common.io.namespaces import LOGMAP, OWL, SSSOM, TYPE
from melt_plugin.graph.local_names import split_iri
from melt_plugin.graph.parsing.triples import Triples

log = logging.getLogger(__name__)

#: The values of each predicate on one node.
PropertyValues = dict[str, list[str]]

_AXIOM_PROPERTIES = [f"{OWL}annotated{part}" for part in ("Source", "Property", "Target")]
_HEADER_TYPES = {OWL + "Ontology", OWL + "AnnotationProperty"}
_RELATION_PROPERTIES = (ALIGN + "relation", LOGMAP + "relation")
_EXTENSION_DEFINITIONS = SSSOM + "extension_definitions"
_NON_SLOT_PROPERTIES = {
    TYPE,
    *_RELATION_PROPERTIES,
    LOGMAP + "entity1",
    LOGMAP + "entity2",
    SSSOM + "mappings",
    _EXTENSION_DEFINITIONS,
}
#: SSSOM's namespace for extension slots that define no property.
_UNDEFINED_NAMESPACE = "http://sssom.invalid/"


def read_mappings(triples: Triples) -> Alignment:
    document = _Document(triples)
    mapping_sets = document.find_nodes_by_type(SSSOM + "MappingSet")
    header = next(iter(mapping_sets or document.find_nodes_by_type(OWL + "Ontology")), "_:")
    axioms = {
        node: properties
        for node, properties in document.by_subject.items()
        if _AXIOM_PROPERTIES[1] in properties and node != header
    }
    # SSSOM/RDF's direct triples are only a convenience, and must not be read as records.
    statements = axioms if mapping_sets else _collect_statements(document, axioms)
    document.define_extensions(header)
    records = [document.build_record(node, properties) for node, properties in statements.items()]
    alignment = build_alignment(records, document.build_metadata(header), triples.label)
    return (
        alignment
        if mapping_sets or _needs_sssom(alignment)
        else _normalize_owl_mappings(alignment, list(statements.values()))
    )


def _collect_statements(
    document: "_Document", axioms: dict[str, PropertyValues]
) -> dict[str, PropertyValues]:
    """Return each annotated axiom, and each mapping triple without an annotation, by node."""
    annotated: dict[tuple[str, ...], dict[str, PropertyValues]] = defaultdict(dict)
    for node, properties in axioms.items():
        same_triple = annotated[
            tuple(properties.get(axiom_property, [""])[0] for axiom_property in _AXIOM_PROPERTIES)
        ]
        # The OWL API writes each of LogMap's equivalences twice.
        if LOGMAP + "measure" not in properties or properties not in same_triple.values():
            same_triple[node] = properties
    statements: dict[str, PropertyValues] = {}
    ignored_count = 0
    for link in document.links:
        subject, predicate, node = link
        if link in annotated:
            statements |= annotated.pop(link)
        elif (
            predicate.lower() in PREDICATE_SEMANTICS
            and predicate != TYPE
            and "_:" not in (subject[:2], node[:2])
        ):
            statements[f"_:triple{len(statements)}"] = {
                axiom_property: [value] for axiom_property, value in zip(_AXIOM_PROPERTIES, link, strict=True)
            }
        else:
            ignored_count += predicate != TYPE and not document.is_metadata_node(subject)
    ignored_count += sum(not document.is_metadata_node(subject) for subject, _, _ in document.values)
    if ignored_count:
        log.warning(
            "%s: statements skipped, because they are not mappings: %d", document.label, ignored_count
        )
    # A negated mapping or a literal mapping has an annotation but no triple.
    remaining = (item for group in annotated.values() for item in group.items())
    return statements | {
        node: properties for node, properties in remaining if SSSOM + "mapping_justification" in properties
    }


def _needs_sssom(alignment: Alignment) -> bool:
    """Return whether `alignment` has authors, negations or metadata that plain Turtle cannot represent."""
    curated = (cell.relation == "%" or cell.extra.keys() - {"predicate_id"} for cell in alignment)
    return bool(alignment.metadata.keys() - {"curie_map"}) or any(curated)


def _normalize_owl_mappings(alignment: Alignment, statements: list[PropertyValues]) -> Alignment:
    """Represent OWL predicates by `kind` alone, and restore ">" cells that were written as a swapped "<"."""
    has_kinds = any(cell.kind for cell in alignment)

    def normalize_cell(cell: Correspondence, properties: PropertyValues) -> Correspondence:
        if not cell.kind:
            return replace(cell, kind="concept") if has_kinds else cell
        if cell.relation == "<" and any(
            properties.get(predicate) == [">"] for predicate in _RELATION_PROPERTIES
        ):
            swapped = replace(cell, source=cell.target, target=cell.source, relation=">", extra={})
            return replace(swapped, source_label=cell.target_label, target_label=cell.source_label)
        return replace(cell, extra={})

    cells = list(map(normalize_cell, alignment, statements))
    return replace(alignment, correspondences=cells, format="owl" if has_kinds else "skos")


class _Document:
    """An index of RDF statements by subject, with conversion to SSSOM slots."""

    def __init__(self, triples: Triples) -> None:
        nodes, self.label = triples.nodes, triples.label
        self.links = dict.fromkeys((nodes[s], nodes[p], nodes[o]) for s, p, o in triples.links.tolist())
        self.values = dict.fromkeys(
            (nodes[s], nodes[p], triples.literals[o]) for s, p, o, _ in triples.values.tolist()
        )
        self.by_subject: dict[str, PropertyValues] = defaultdict(dict)
        for subject, predicate, value in (*self.links, *self.values):
            if value:
                self.by_subject[subject].setdefault(predicate, []).append(value)
        self._prefixes = Prefixes(
            {name: iri for name, iri in triples.prefixes.items() if name and iri != ALIGN}
        )
        self._slots = {**SLOT_BY_PROPERTY, LOGMAP + "measure": "confidence"}
        self._extensions: list[dict[str, str]] = []

    def find_nodes_by_type(self, type_iri: str) -> list[str]:
        return [node for node, properties in self.by_subject.items() if type_iri in properties.get(TYPE, ())]

    def is_metadata_node(self, node: str) -> bool:
        properties = self.by_subject.get(node, {})
        return _AXIOM_PROPERTIES[1] in properties or not _HEADER_TYPES.isdisjoint(properties.get(TYPE, ()))

    def define_extensions(self, header: str) -> None:
        for node in self.by_subject.get(header, {}).get(_EXTENSION_DEFINITIONS, ()):
            properties = self.by_subject.get(node, {})
            definition = to_tsv_slots(self._get_slot_values(properties), self._prefixes)
            if "slot_name" in definition:
                self._extensions.append(definition)
                self._slots |= dict.fromkeys(properties.get(SSSOM + "property", ()), definition["slot_name"])

    def build_record(self, node: str, properties: PropertyValues) -> tuple[str, dict[str, str]]:
        values = self._get_slot_values(properties)
        # On a mapping, prov:wasDerivedFrom is another slot than on a set.
        if "mapping_set_source" in values:
            values["derived_from"] = values.pop("mapping_set_source")
        slots = to_tsv_slots(values, self._prefixes)
        location = f"{self.label}, at {slots.get('subject_id') or slots.get('subject_label', node)}"
        slots |= {slot: f"<{slots[slot]}>" for slot in ("subject_id", "object_id") if slot in slots}
        if not node.startswith("_:"):
            slots["record_id"] = self._prefixes.compress(node)
        return location, slots

    def build_metadata(self, header: str) -> dict[str, Any]:
        """Return the metadata of `header`. Call it last: `build_record` adds prefixes and extensions."""
        # LogMap gives all its results the same IRI, so that is not a set id.
        has_set_id = not header.startswith("_:") and f"{header}#" != LOGMAP
        metadata: dict[str, Any] = {"mapping_set_id": header} if has_set_id else {}
        metadata |= to_metadata(self._get_slot_values(self.by_subject.get(header, {})), self._prefixes)
        if self._extensions:
            metadata["extension_definitions"] = self._extensions
        return {"curie_map": self._prefixes.get_declared(), **metadata}

    def _get_slot_values(self, properties: PropertyValues) -> dict[str, list[str]]:
        return {
            self._resolve_slot(key): values
            for key, values in properties.items()
            if key not in _NON_SLOT_PROPERTIES
        }

    def _resolve_slot(self, predicate: str) -> str:
        if predicate not in self._slots:
            namespace, name = split_iri(predicate)
            if namespace not in (SSSOM, _UNDEFINED_NAMESPACE):
                name = "ext_" + re.sub(r"\W", "_", name)
                while name in self._slots.values():
                    name += "_"
                self._extensions.append({"slot_name": name, "property": self._prefixes.compress(predicate)})
            self._slots[predicate] = name
        return self._slots[predicate]
