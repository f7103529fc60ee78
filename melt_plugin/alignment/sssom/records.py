"""Builds an alignment from the records and metadata of a mapping set in any SSSOM serialization."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from melt_plugin.alignment.columns import parse_confidence
from melt_plugin.alignment.correspondences import Correspondence
from melt_plugin.alignment.model import Alignment
from melt_plugin.alignment.predicates import (
    MANUAL_JUSTIFICATIONS,
    SKOS_PREDICATES,
    get_reviewer_agreement,
    has_reviewer,
    interpret_predicate,
)
from melt_plugin.alignment.prefixes import BUILT_IN_PREFIXES, Prefixes
from melt_plugin.alignment.sssom.identity import compute_content_id
from melt_plugin.alignment.sssom.slots import (
    JUSTIFICATION_BY_MATCH_TYPE,
    LITERAL,
    NO_TERM_FOUND,
    UNBOUNDED_CONFIDENCE_KEY,
)
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.identifiers import id_to_iri

log = logging.getLogger(__name__)

#: A record's location for messages, and its non-empty slots in SSSOM/TSV syntax. An entity may also be
#: `<IRI>`.
Record = tuple[str, dict[str, str]]


def build_alignment(records: Iterable[Record], metadata: dict[str, Any], label: str) -> Alignment:
    prefixes = Prefixes(metadata.get("curie_map", {}))
    undeclared_prefixes: Counter[str] = Counter()

    def pop_entity_iri(slots: dict[str, str], side: str, location: str) -> str:
        curie = slots.pop(f"{side}_id", "")
        if not curie:
            # A literal is identified by its text, like a term in a list without ids.
            if (
                slots.get(f"{side}_type", metadata.get(f"{side}_type")) == LITERAL
                and f"{side}_label" in slots
            ):
                return id_to_iri(slots[f"{side}_label"])
            raise InputError(f"{location}: the row lacks its {side}_id; fill it in")
        if not (iri := prefixes.expand(curie)) and not curie.startswith("<"):
            undeclared_prefixes[curie.partition(":")[0]] += 1
        iri = iri or id_to_iri(curie)
        return "" if iri == NO_TERM_FOUND else iri

    cells = [
        _build_correspondence(
            pop_entity_iri(slots, "subject", location),
            pop_entity_iri(slots, "object", location),
            slots,
            prefixes,
            location,
        )
        for location, slots in records
    ]
    if undeclared_prefixes:
        message = "%s: ids kept as typed, because the curie_map lacks their prefix: %d, such as %s"
        log.warning(message, label, undeclared_prefixes.total(), undeclared_prefixes.most_common(1)[0][0])
    source_iri, target_iri = (
        prefixes.expand(str(metadata.pop(slot))) if prefixes.expand(str(metadata.get(slot, ""))) else None
        for slot in ("subject_source", "object_source")
    )
    alignment = Alignment(cells, source_iri, target_iri, metadata=metadata, format="sssom")
    set_id = metadata.get("mapping_set_id")
    return replace(alignment, identity=(str(set_id), compute_content_id(alignment))) if set_id else alignment


def _build_correspondence(
    source: str, target: str, slots: dict[str, str], prefixes: Prefixes, location: str
) -> Correspondence:
    """Pop the recognized slots from `slots`. The remainder becomes the correspondence's `extra`."""
    predicate, modifier = slots.pop("predicate_id", ""), slots.pop("predicate_modifier", "").title()
    if not predicate:
        raise InputError(f"{location}: the row lacks its predicate_id; fill it in")
    if modifier not in ("", "Not"):
        raise InputError(f"{location}: {modifier[:40]!r} is not a predicate_modifier; write Not, or nothing")
    agreement = get_reviewer_agreement(slots, location)
    kind, relation = interpret_predicate(
        prefixes.expand(predicate), bool(modifier), not (source and target), agreement
    )
    if (
        predicate != SKOS_PREDICATES.get("=" if relation == "%" else relation)
        or agreement <= 0
        or (modifier and relation != "%")
    ):
        slots |= {"predicate_id": predicate} | ({"predicate_modifier": modifier} if modifier else {})
    justification = slots.pop("mapping_justification", "")
    if not justification and slots.get("match_type") in JUSTIFICATION_BY_MATCH_TYPE:
        justification = JUSTIFICATION_BY_MATCH_TYPE[slots.pop("match_type")]
    justification = justification.removeprefix("semapv:").removeprefix(BUILT_IN_PREFIXES["semapv"])
    confidence = _pop_confidence(slots, location)
    return Correspondence(
        source,
        target,
        relation,
        1.0 if confidence is None else confidence,
        source_label=slots.pop("subject_label", ""),
        target_label=slots.pop("object_label", ""),
        kind=kind,
        reviewed=justification in MANUAL_JUSTIFICATIONS or has_reviewer(slots),
        justification=justification,
        extra=slots,
        confidence_stated=confidence is not None,
    )


def _pop_confidence(slots: dict[str, str], location: str) -> float | None:
    if "confidence" not in slots:
        return None
    confidence = parse_confidence(slots.pop("confidence"), location)
    other_entries, _, last_entry = slots.get("other", "").rpartition("|")
    if last_entry.startswith(UNBOUNDED_CONFIDENCE_KEY):
        del slots["other"]
        slots |= {"other": other_entries} if other_entries else {}
        # The unbounded value applies only if the clamped confidence was not edited.
        unbounded = parse_confidence(last_entry.removeprefix(UNBOUNDED_CONFIDENCE_KEY), location)
        return unbounded if min(max(unbounded, 0), 1) == confidence else confidence
    return confidence
