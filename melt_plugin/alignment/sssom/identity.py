"""Chooses the `mapping_set_id` of a serialized mapping set."""

import hashlib
import json
import uuid
from typing import Any

from melt_plugin.alignment.correspondences import Correspondence, CorrespondenceSet
from melt_plugin.alignment.predicates import get_justification


def get_identity_slots(alignment: CorrespondenceSet) -> dict[str, Any]:
    """Return the id slots: an explicit id, the original id of an unedited set, or else a content id."""
    set_id = alignment.metadata.get("mapping_set_id")
    original_id, original_content_id = alignment.identity or (None, None)
    if set_id and set_id != original_id:
        return {"mapping_set_id": set_id}
    content_id = compute_content_id(alignment)
    if not set_id or content_id == original_content_id:
        return {"mapping_set_id": set_id or content_id}
    previous_sources = alignment.metadata.get("mapping_set_source") or []
    sources = [*([previous_sources] if isinstance(previous_sources, str) else previous_sources), set_id]
    return {"mapping_set_id": content_id, "mapping_set_source": list(dict.fromkeys(map(str, sources)))}


def compute_content_id(alignment: CorrespondenceSet) -> str:
    """Return a URN that hashes the set's SSSOM content, independent of row order and prefixes."""
    metadata = {
        slot: value
        for slot, value in alignment.metadata.items()
        if slot not in ("mapping_set_id", "curie_map")
    }
    header = json.dumps([alignment.source_iri, alignment.target_iri, metadata], sort_keys=True, default=str)
    digest = hashlib.sha256(header.encode() + b"".join(sorted(map(_hash_cell, alignment))))
    return uuid.uuid5(uuid.NAMESPACE_OID, digest.hexdigest()).urn


def _hash_cell(cell: Correspondence) -> bytes:
    confidence = repr(float(cell.confidence)) if cell.states_confidence() else ""
    parts = [cell.source, cell.relation, cell.target, cell.source_label, cell.target_label, confidence]
    parts += [get_justification(cell), *map("\1".join, sorted(cell.extra.items()))]
    return hashlib.sha256("\0".join(parts).encode(errors="backslashreplace")).digest()
