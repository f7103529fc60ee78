"""Reads SSSOM/TSV, with embedded or external metadata."""

import logging
import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from melt_plugin.alignment.columns import iter_records
from melt_plugin.alignment.model import Alignment
from melt_plugin.alignment.sssom.formulas import find_verbatim_formulas
from melt_plugin.alignment.sssom.records import Record, build_alignment
from melt_plugin.alignment.sssom.slots import (
    ENUM_SLOTS,
    MULTIVALUED_SLOTS,
    REFERENCE_SLOTS,
    VERSION_1_1_SLOTS,
)
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import open_document, read_text
from melt_plugin.common.io.table import Table, normalize_header

log = logging.getLogger(__name__)

_SLOT_BY_ROLE = {
    "source": "subject_id",
    "source_label": "subject_label",
    "predicate": "predicate_id",
    "modifier": "predicate_modifier",
    "target": "object_id",
    "target_label": "object_label",
    "justification": "mapping_justification",
    "confidence": "confidence",
}
_SLOT_BY_HEADER = {
    normalize_header(slot): slot
    for slot in (*REFERENCE_SLOTS, *MULTIVALUED_SLOTS, *VERSION_1_1_SLOTS, *ENUM_SLOTS)
}
#: The nesting limit of the metadata. SSSOM itself needs three levels.
_MAX_DEPTH = 16
_TABLE_SUFFIX = re.compile(r"(\.sssom)?\.[tc]sv(\.gz|\.zip)?\Z", re.I)


def read_sssom(table: Table, path: Path | None, max_bytes: int | None) -> Alignment:
    lines = [line[1:] if line.startswith("#") else "" for line in table.iter_preamble()]
    metadata = _parse_metadata(textwrap.dedent("\n".join(lines)), table.label)
    if "curie_map" not in metadata and path and (metadata_path := find_metadata_file(path)):
        label = f"{metadata_path.name}, beside {table.label}"
        log.info("%s: its metadata is read from %s", table.label, metadata_path.name)
        with open_document(metadata_path, label, max_bytes) as stream:
            metadata = _parse_metadata(read_text(stream, label), label) | metadata
    alignment = build_alignment(_iter_sssom_records(table), metadata, table.label)
    return replace(alignment, verbatim_formulas=find_verbatim_formulas(table))


def _iter_sssom_records(table: Table) -> Iterator[Record]:
    # Normalize headers such as "Reviewer agreement" to their slot names.
    table = replace(
        table, header=[_SLOT_BY_HEADER.get(normalize_header(name), name) for name in table.header]
    )
    for line, cells_by_role, extra in iter_records(table, _SLOT_BY_ROLE):
        yield (
            f"{table.label}, line {line}",
            extra | {_SLOT_BY_ROLE[role]: cell for role, cell in cells_by_role.items() if cell},
        )


def find_metadata_file(path: Path) -> Path | None:
    """Return the external metadata file, or None. Symlinks out of the table's directory are ignored."""
    if not _TABLE_SUFFIX.search(path.name):
        return None
    stem, directories = _TABLE_SUFFIX.sub("", path.name), (path.parent.resolve(), path.resolve().parent)
    candidates = (path.with_name(f"{stem}.sssom.{suffix}") for suffix in ("yml", "yaml"))
    return next(
        (
            candidate
            for candidate in candidates
            if candidate.is_file() and candidate.resolve().parent in directories
        ),
        None,
    )


def _parse_metadata(text: str, label: str) -> dict[str, Any]:
    import yaml

    try:
        depth = 0
        for event in yaml.parse(text, yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            # Parsing time grows with the square of the depth, and aliases expand exponentially when written.
            if depth > _MAX_DEPTH or isinstance(event, yaml.AliasEvent):
                problem = "it is nested too deeply" if depth > _MAX_DEPTH else "it has an alias"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=cast(yaml.Mark, event.start_mark))
        # A base loader keeps every value a string, including the prefix NO and the version 1.10.
        metadata = yaml.load(text, yaml.CBaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "reason", error)
        raise InputError(
            f"{label}, line {mark.line + 1 if mark else 1}: the metadata is not plain YAML ({cause}); fix it"
        ) from None
    if not isinstance(metadata, dict):
        return {"comment": text.strip()} if metadata else {}
    curie_map = metadata.get("curie_map") or {}
    if not isinstance(curie_map, dict) or not all(isinstance(iri, str) for iri in curie_map.values()):
        raise InputError(f"{label}: the curie_map is not a map; give it a line '  prefix: IRI' each")
    return {slot: value for slot, value in metadata.items() if value}
