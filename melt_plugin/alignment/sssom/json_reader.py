"""Reads SSSOM as JSON, with its prefixes in a `curie_map` or a JSON-LD context."""

import json
import re
from typing import Any, BinaryIO

from melt_plugin.alignment.model import Alignment
from melt_plugin.alignment.prefixes import Prefixes
from melt_plugin.alignment.sssom.records import build_alignment
from melt_plugin.alignment.sssom.slots import to_metadata, to_tsv_slots
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.identifiers import is_iri
from melt_plugin.common.io.json_text import read_json


def read_sssom_json(stream: BinaryIO, label: str) -> Alignment:
    document = read_json(stream, label)
    mappings = document.pop("mappings", None) or []
    if not _is_object_list(mappings):
        raise InputError(f"{label}: its mappings are not a list of objects; export the set again")
    prefixes = Prefixes(
        _parse_prefixes(document.get("@context")) | _parse_prefixes(document.pop("curie_map", None))
    )
    records = [
        (f"{label}, mapping {number}", to_tsv_slots(_get_slot_values(mapping), prefixes))
        for number, mapping in enumerate(mappings, 1)
    ]
    definitions = document.pop("extension_definitions", None) or []
    if not _is_object_list(definitions):
        raise InputError(
            f"{label}: its extension_definitions are not a list of objects; export the set again"
        )
    metadata: dict[str, Any] = {**to_metadata(_get_slot_values(document), prefixes)}
    if definitions:
        metadata["extension_definitions"] = [
            to_tsv_slots(_get_slot_values(item), prefixes) for item in definitions
        ]
    metadata = {"curie_map": prefixes.get_declared(), **metadata}
    if re.search("[\ud800-\udfff]", json.dumps(metadata, ensure_ascii=False)):
        raise InputError(f"{label}: its metadata has a lone surrogate, such as \\ud800; export the set again")
    return build_alignment(records, metadata, label)


def _is_object_list(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _get_slot_values(slots: dict[str, Any]) -> dict[str, list[str]]:
    """Return the values of each non-empty slot as text."""
    return {
        slot: [item if isinstance(item, str) else json.dumps(item) for item in items]
        for slot, value in slots.items()
        if slot[:1] != "@" and value not in (None, "", [])
        for items in [value if isinstance(value, list) else [value]]
    }


def _parse_prefixes(context: Any) -> dict[str, str]:
    """Return the prefixes of a `curie_map` or JSON-LD context, ignoring terms and external references."""
    prefix_map = {}
    for entry in context if isinstance(context, list) else [context]:
        for name, value in entry.items() if isinstance(entry, dict) else ():
            if isinstance(value, dict):
                value = value.get("prefix_url") or (value.get("@prefix") and value.get("@id"))
            if isinstance(value, str) and is_iri(value) and name[:1] != "@":
                prefix_map[name] = value
    return prefix_map
