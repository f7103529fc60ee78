"""Compares any two entities by the name vectors in an evidence store, without a model."""

import sqlite3

import numpy as np
from numpy.typing import NDArray

from melt_plugin.explain.evidence_store import EvidenceStore

#: Unit vectors are quantized to one signed byte per dimension.
INT8_SCALE = 127
OWNER_DTYPE = np.dtype("<i4")
#: Sentinel below the minimum cosine of -1.
NO_SIMILARITY = -2


def compute_similarities(evidence_store: EvidenceStore, entity: int, side: int) -> NDArray[np.float32]:
    """Return, indexed by entity id, the maximum cosine between that entity's names and those of `entity`.

    Entities outside `side` or outside the category of `entity` get `NO_SIMILARITY`.
    """
    (max_id,) = evidence_store.query("SELECT max(id) FROM entities").fetchone()
    similarities = np.full(max_id + 1, NO_SIMILARITY, np.float32)
    blocks = map(
        _decode_block,
        evidence_store.query("SELECT * FROM vectors WHERE :id BETWEEN first AND last", id=entity),
    )
    entity_vectors = [vector for owners, vectors in blocks for vector in vectors[owners == entity]]
    if entity_vectors:
        query_vectors = np.array(entity_vectors, np.float32) / INT8_SCALE**2
        sql = "SELECT * FROM vectors WHERE side = :side AND (family = :family OR :family < 0)"
        for owners, vectors in map(
            _decode_block, evidence_store.query(sql, side=side, family=evidence_store.get_category(entity))
        ):
            np.maximum.at(similarities, owners, (vectors.astype(np.float32) @ query_vectors.T).max(axis=1))
    return similarities


def _decode_block(row: sqlite3.Row) -> tuple[NDArray[np.int32], NDArray[np.int8]]:
    owners = np.frombuffer(row["owners"], OWNER_DTYPE)
    return owners, np.frombuffer(row["vectors"], np.int8).reshape(len(owners), -1)
