"""Transfers the scores and cells of decided pairs to a new match.

The matcher does not score seeds, their competitors, forbidden pairs or pairs with a vanished term. Without
the previous scores a decision could not be inspected, and clearing it would lose the pair.
"""

import sqlite3
from collections.abc import Sequence
from dataclasses import replace

from melt_plugin.explain import EvidenceStore, Statement
from melt_plugin.explain.evidence_store import VANISHED_STATES, statement_from_row
from melt_plugin.explain.imported_alignment import get_imported_cells, store_cell
from melt_plugin.explain.model import Pair
from melt_plugin.explain.schema import MATCHED
from melt_plugin.explain.uncertainty import rank_by_uncertainty
from melt_server.review.identifiers import Renames

_EVIDENCE_COLUMNS = ("score", "views", "shares")
_IS_CONSTRAINT = "standing IN ('seed', 'forbidden')"


def list_vanished_pairs(
    old_store: EvidenceStore, new_store: EvidenceStore, renames: Renames, sides: Sequence[int]
) -> None:
    """List in `new_store` the undecided pairs that leave the alignment because a term on `sides` has gone."""
    sql = f"SELECT side, iri FROM entities WHERE state NOT IN {VANISHED_STATES}"
    present = set(map(tuple, new_store.query(sql)))
    for pair, _ in old_store.select_pairs(f"WHERE {MATCHED} AND verdict IS NULL AND NOT vanished"):
        source, target, relation = key = _get_pair_key(pair, renames)
        if any((side, key[side]) not in present for side in sides):
            entities = (
                new_store.get_or_add_entity(0, source, pair.source.label),
                new_store.get_or_add_entity(1, target, pair.target.label),
            )
            new_store.set_pair(
                Statement(*entities, relation), confidence=pair.confidence, listed=1, eligible=1
            )


def transfer_decided_pairs(old_store: EvidenceStore, new_store: EvidenceStore, renames: Renames) -> None:
    """Copy the evidence of decided pairs and their competitors from `old_store` to `new_store`."""
    decided_keys = {
        (pair.source.iri, pair.target.iri, pair.relation)
        for pair, _ in new_store.select_pairs(f"WHERE {_IS_CONSTRAINT} OR verdict NOT NULL")
    }
    new_store.query(
        f"""UPDATE pairs SET standing = 'unscored', confidence = NULL, listed = 0, eligible = 0
        WHERE {_IS_CONSTRAINT}"""
    )
    min_confidence = None if new_store.get_metadata("opened") else new_store.get_metadata("floor")
    copied_cells = False
    old_iris = [{new: old for old, new in side.items()} for side in renames]
    for source_iri, target_iri in {key[:2] for key in decided_keys}:
        entity_ids = {
            "source": old_store.find_entity(0, old_iris[0].get(source_iri, source_iri)),
            "target": old_store.find_entity(1, old_iris[1].get(target_iri, target_iri)),
        }
        for pair, row in old_store.select_pairs("WHERE source = :source OR target = :target", **entity_ids):
            key = _get_pair_key(pair, renames)
            source, target = new_store.find_entity(0, key[0]), new_store.find_entity(1, key[1])
            if source is None or target is None:
                continue
            statement = Statement(source, target, pair.relation)
            _copy_score(new_store, statement, row, min_confidence if key in decided_keys else None)
            if key in decided_keys and not get_imported_cells(new_store, statement):
                copied_cells |= _copy_cells(old_store, new_store, statement, row, renames)
    if copied_cells:
        _copy_prefixes(old_store, new_store)
    rank_by_uncertainty(new_store)


def _get_pair_key(pair: Pair, renames: Renames) -> tuple[str, str, str]:
    """Return the IRIs and the relation that `pair`, from the old store, has in the new one."""
    source, target = pair.source.iri, pair.target.iri
    return renames[0].get(source, source), renames[1].get(target, target), pair.relation


def _copy_score(
    new_store: EvidenceStore, statement: Statement, old_row: sqlite3.Row, min_confidence: float | None
) -> None:
    """Copy the score in `old_row` if the pair has none. It is listed if it reaches `min_confidence`."""
    pair, row = new_store.get_pair(statement)
    if pair.score is not None or (old_row["score"] is None and old_row["standing"] != "shared"):
        return
    columns = {name: old_row[name] for name in _EVIDENCE_COLUMNS}
    if pair.standing == "unscored":
        confidence = old_row["score" if old_row["standing"] == "opened" else "confidence"]
        listed = (
            min_confidence is not None
            and (confidence or 0) >= min_confidence
            and not (row and row["vanished"])
        )
        state = "shared" if old_row["standing"] == "shared" else "scored"
        columns |= {
            "standing": "repaired" if old_row["clash"] and min_confidence is not None else state,
            "clash": old_row["clash"],
            "confidence": confidence,
            "listed": listed,
            "eligible": listed and not old_row["clash"],
        }
    new_store.set_pair(statement, **columns)


def _copy_cells(
    old_store: EvidenceStore,
    new_store: EvidenceStore,
    statement: Statement,
    row: sqlite3.Row,
    renames: Renames,
) -> bool:
    """Copy a decided pair's imported cells, with their authors and comments.

    Return whether there were any.
    """
    cells = get_imported_cells(old_store, statement_from_row(row))
    for cell, is_reversed in cells:
        first, second = renames[:: -1 if is_reversed else 1]
        renamed = replace(
            cell, source=first.get(cell.source, cell.source), target=second.get(cell.target, cell.target)
        )
        store_cell(new_store, statement, renamed, is_reversed=is_reversed)
    return bool(cells)


def _copy_prefixes(old_store: EvidenceStore, new_store: EvidenceStore) -> None:
    """Copy the CURIE map and extension definitions that the copied cells depend on."""
    header = new_store.get_metadata("heading")
    old_metadata, new_metadata = old_store.get_metadata("heading")["metadata"], header["metadata"]
    new_metadata["curie_map"] = old_metadata.get("curie_map", {}) | new_metadata.get("curie_map", {})
    if definitions := new_metadata.get("extension_definitions") or old_metadata.get("extension_definitions"):
        new_metadata["extension_definitions"] = definitions
    new_store.set_metadata("heading", header)
