"""Writes SSSOM/TSV: YAML metadata in comment lines, then a row per correspondence."""

import logging
import math
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from melt_plugin.alignment.correspondences import Correspondence, CorrespondenceSet
from melt_plugin.alignment.predicates import (
    SKOS_PREDICATES,
    get_justification,
    get_reviewer_agreement,
    interpret_predicate,
)
from melt_plugin.alignment.prefixes import LOCAL_CURIE_PREFIX, Prefixes
from melt_plugin.alignment.side_namespaces import DEFAULT_NAMESPACES, SIDE_PREFIXES, qualify_ids
from melt_plugin.alignment.sssom.formulas import escape_active_formula
from melt_plugin.alignment.sssom.identity import get_identity_slots
from melt_plugin.alignment.sssom.slots import (
    LITERAL,
    MULTIVALUED_SLOTS,
    NO_TERM_FOUND,
    TOOL_SLOTS,
    UNBOUNDED_CONFIDENCE_KEY,
    VERSION_1_0_JUSTIFICATIONS,
    VERSION_1_1_SET_SLOTS,
    VERSION_1_1_SLOTS,
    VERSION_1_1_VALUES,
)
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.identifiers import id_to_iri
from melt_plugin.common.io.namespaces import SSSOM
from melt_plugin.common.io.table import format_tsv_lines

log = logging.getLogger(__name__)

_SIDES = ("subject", "object")
_COLUMNS = (
    "subject_id",
    "subject_label",
    "predicate_id",
    "predicate_modifier",
    "object_id",
    "object_label",
    "mapping_justification",
    "confidence",
)
_REQUIRED_COLUMNS = {"subject_id", "predicate_id", "object_id", "mapping_justification"}
# SSSOM requires a license, and defines this IRI for an unspecified one.
_UNSPECIFIED_LICENSE = SSSOM + "license/unspecified"


def qualify_sssom_ids(alignment: CorrespondenceSet) -> CorrespondenceSet:
    """Apply `qualify_ids`, except to literals and to the undeclared CURIEs of a set that was read."""
    declared_namespaces = set(alignment.metadata.get("curie_map", {}).values())

    def is_exempt(cell: Correspondence, side: int) -> bool:
        iri = (cell.source, cell.target)[side]
        is_undeclared_curie = (
            alignment.format == "sssom"
            and DEFAULT_NAMESPACES[side] not in declared_namespaces
            and LOCAL_CURIE_PREFIX.match(iri) is not None
        )
        return is_undeclared_curie or _is_literal(cell, side, alignment)

    return qualify_ids(alignment, is_exempt)


def write_sssom(alignment: CorrespondenceSet) -> Iterator[str]:
    is_original_format = alignment.format == "sssom"
    alignment = alignment if is_original_format else _move_tool_to_rows(alignment)
    prefixes = Prefixes(_build_prefix_map(alignment), keep_local_curies=is_original_format)
    # The prefix map and the header come first in the file, but are known only after the last row.
    rows = [_build_row(cell, alignment, prefixes) for cell in alignment]
    used_columns = dict.fromkeys(name for row in rows for name in row)
    standard_columns = (
        name
        for name in _COLUMNS
        if not is_original_format or name in used_columns or name in _REQUIRED_COLUMNS
    )
    columns = list(dict.fromkeys([*standard_columns, *used_columns]))
    if out_of_range_count := sum(not 0 <= cell.confidence <= 1 for cell in alignment):
        log.warning(
            "confidences outside SSSOM's 0 to 1, now capped and kept in the column 'other': %d",
            out_of_range_count,
        )
    metadata = {"curie_map": {}, "mapping_set_id": "", "license": _UNSPECIFIED_LICENSE, **alignment.metadata}
    metadata |= get_identity_slots(alignment)
    if _needs_version_1_1(metadata, rows, columns):
        metadata.setdefault("sssom_version", "1.1")
    for slot, iri in (("subject_source", alignment.source_iri), ("object_source", alignment.target_iri)):
        if iri:
            metadata[slot] = prefixes.compress(iri)
    metadata["curie_map"] = dict(
        sorted((prefixes.get_declared() if is_original_format else prefixes.namespaces).items())
    )
    yield from _format_metadata_lines(metadata)
    escape = partial(escape_active_formula, verbatim_formulas=set(alignment.verbatim_formulas))
    yield from format_tsv_lines([columns])
    yield from format_tsv_lines(([row.get(name, "") for name in columns] for row in rows), escape)


def _build_prefix_map(alignment: CorrespondenceSet) -> dict[str, str]:
    """Return the set's prefixes, with `SIDE_PREFIXES` for the chosen namespaces if not taken."""
    prefix_map = dict(alignment.metadata.get("curie_map", {}))
    for prefix, namespace in zip(
        SIDE_PREFIXES, (alignment.source_namespace, alignment.target_namespace), strict=True
    ):
        is_free = prefix not in prefix_map or prefix_map[prefix] in DEFAULT_NAMESPACES
        if namespace and is_free and namespace not in (*DEFAULT_NAMESPACES, *prefix_map.values()):
            prefix_map[prefix] = namespace
    return prefix_map


def _build_row(cell: Correspondence, alignment: CorrespondenceSet, prefixes: Prefixes) -> dict[str, str]:
    """Return the non-empty slots of `cell`."""
    row = {**cell.extra, "mapping_justification": get_justification(cell)}
    for side, (iri, label) in enumerate([(cell.source, cell.source_label), (cell.target, cell.target_label)]):
        is_literal = _is_literal(cell, side, alignment)
        row[f"{_SIDES[side]}_id"] = "" if is_literal else prefixes.compress(iri or NO_TERM_FOUND)
        row[f"{_SIDES[side]}_label"] = label
    row |= _get_predicate_slots(cell, prefixes)
    if not math.isfinite(confidence := float(cell.confidence)):
        raise InputError(f"a confidence is {confidence}, which SSSOM does not allow; give a finite number")
    row["confidence"] = repr(min(max(confidence, 0.0), 1.0)) if cell.states_confidence() else ""
    if not 0 <= confidence <= 1:
        row["other"] = "|".join(filter(None, [row.get("other"), f"{UNBOUNDED_CONFIDENCE_KEY}{confidence!r}"]))
    return {name: text for name, text in row.items() if text}


def _is_literal(cell: Correspondence, side: int, alignment: CorrespondenceSet) -> bool:
    """Return whether `side` of `cell` is a literal that is identified by its label alone."""
    iri, label = (cell.target, cell.target_label) if side else (cell.source, cell.source_label)
    slot = f"{_SIDES[side]}_type"
    return (
        cell.extra.get(slot, alignment.metadata.get(slot)) == LITERAL
        and bool(label)
        and iri == id_to_iri(label)
    )


def _move_tool_to_rows(alignment: CorrespondenceSet) -> CorrespondenceSet:
    """Move the set's tool to the rows without one, if other rows, such as seeds, name their own."""
    if not any("mapping_tool" in cell.extra for cell in alignment):
        return alignment
    metadata = dict(alignment.metadata)
    tool = {slot: metadata.pop(slot) for slot in TOOL_SLOTS if slot in metadata}
    cells = [
        cell if "mapping_tool" in cell.extra else replace(cell, extra={**cell.extra, **tool})
        for cell in alignment
    ]
    return replace(alignment, correspondences=cells, metadata=metadata)


def _needs_version_1_1(metadata: dict[str, Any], rows: list[dict[str, str]], columns: list[str]) -> bool:
    justifications = {row["mapping_justification"].removeprefix("semapv:") for row in rows}
    return bool(
        VERSION_1_1_SLOTS & {*metadata, *columns}
        or VERSION_1_1_SET_SLOTS & metadata.keys()
        or any(":" not in term for term in justifications - VERSION_1_0_JUSTIFICATIONS)
        or any(slots.get(slot) == value for slot, value in VERSION_1_1_VALUES for slots in (metadata, *rows))
    )


def _get_predicate_slots(cell: Correspondence, prefixes: Prefixes) -> dict[str, str]:
    """Return the predicate slots of `cell`: the original ones, unless its relation has changed."""
    unmatched, agreement = not (cell.source and cell.target), get_reviewer_agreement(cell.extra)
    predicate, modifier = cell.extra.get("predicate_id", ""), cell.extra.get("predicate_modifier", "")
    iri = prefixes.expand(predicate)
    if predicate and interpret_predicate(iri, bool(modifier), unmatched, agreement)[1] == cell.relation:
        return {"predicate_id": prefixes.compress(iri) if iri == predicate else predicate}
    rejected = cell.relation == "%"
    slots = {
        "predicate_id": SKOS_PREDICATES["=" if rejected else cell.relation],
        "predicate_modifier": "Not" if rejected and not unmatched else "",
    }
    # A reviewer's disagreement applied to the original relation, so its slots are cleared.
    stale_slots = (
        ("reviewer_agreement", "reviewer_id", "reviewer_label", "review_date") if agreement <= 0 else ()
    )
    return slots | dict.fromkeys(stale_slots, "")


def _format_metadata_lines(metadata: dict[str, Any]) -> Iterator[str]:
    import yaml

    # The value was read as a string, which YAML would quote.
    with suppress(KeyError, TypeError, ValueError):
        metadata["mapping_set_confidence"] = float(metadata["mapping_set_confidence"])
    metadata |= {slot: [metadata[slot]] for slot in MULTIVALUED_SLOTS if isinstance(metadata.get(slot), str)}
    # With ASCII output and no line folding, no value contains a tab or an unusual line break.
    text = yaml.safe_dump(metadata, sort_keys=False, width=sys.maxsize)
    return (f"#{line}\n" for line in text.splitlines())
