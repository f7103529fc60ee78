"""Searches for an entity's counterpart: the matcher's candidates first, then the most similar names."""

import heapq
import json

import numpy as np
from numpy.typing import NDArray

from melt_plugin.explain import EvidenceStore
from melt_plugin.explain.evidence_store import SIDES
from melt_plugin.explain.profile import build_profile
from melt_plugin.explain.search import build_word_conditions, fold_text
from melt_plugin.explain.similarity import NO_SIMILARITY, compute_similarities
from melt_server.review.rows import is_row_review

_MAX_RESULTS = 30
#: Added to a candidate's log-odds, so that it ranks above any cosine.
_CANDIDATE_OFFSET = 1000
_SHOWN_FACTS = ("name", "synonym", "definition", "parent", "type")


def search_entities(
    evidence_store: EvidenceStore, side: int, search: str, kind: str, similar_to: int | None
) -> list[dict[str, object]]:
    """Return the entities on `side` that best match `search`, ranked by similarity to the entity
    `similar_to`.
    """
    relevance = None if similar_to is None else _compute_relevance(evidence_store, side, similar_to)
    entity_ids = []
    if relevance is not None and similar_to is not None and not search.strip():
        top_ids = np.argsort(-relevance, kind="stable")[:_MAX_RESULTS]
        entity_ids = top_ids[relevance[top_ids] > NO_SIMILARITY].tolist()
        # A review without stored vectors has only the candidates, so also search by label.
        search = evidence_store.get_term(similar_to).label
    if len(entity_ids) < _MAX_RESULTS:
        entity_ids = list(
            dict.fromkeys([*entity_ids, *_search_by_words(evidence_store, side, search, kind, relevance)])
        )
    return [_describe_entity(evidence_store, side, entity) for entity in entity_ids[:_MAX_RESULTS]]


def _compute_relevance(evidence_store: EvidenceStore, side: int, similar_to: int) -> NDArray[np.float32]:
    relevance = compute_similarities(evidence_store, similar_to, side)
    sql = f"""SELECT {SIDES[side]}, score, shares FROM pairs
        WHERE {SIDES[1 - side]} = :like AND score NOT NULL AND NOT vanished"""
    for candidate, score, contributions in evidence_store.query(sql, like=similar_to):
        # Use the log-odds before competition: a counterpart wrongly matched elsewhere has a confidence near
        # 0.
        relevance[candidate] = _CANDIDATE_OFFSET + (
            sum(filter(None, json.loads(contributions).values())) if contributions else score
        )
    return relevance


def _search_by_words(
    evidence_store: EvidenceStore, side: int, search: str, kind: str, relevance: NDArray[np.float32] | None
) -> list[int]:
    """Return ids of the entities that contain the most words of `search`, exact name or id matches first."""
    conditions, parameters = build_word_conditions(search)
    sql = f"""SELECT id, {" + ".join(conditions) or 1} AS hits, instr(words, :whole) > 0, kind = :kind,
        length(label) FROM entities NOT INDEXED WHERE side = :side AND state = 'present' AND hits
        AND (family >= 0 OR EXISTS (SELECT 1 FROM pairs WHERE {SIDES[side]} = id))"""
    rows = evidence_store.query(
        sql, side=side, kind=kind, whole=f"\n{fold_text(search.strip())}\n", **parameters
    )
    sort_keys = (
        (-hit_count, -is_exact, 0 if relevance is None else -relevance[entity], -same_kind, length, entity)
        for entity, hit_count, is_exact, same_kind, length in rows
    )
    top_keys = heapq.nsmallest(_MAX_RESULTS, sort_keys)
    return [key[-1] for key in top_keys if key[0] == top_keys[0][0]]


def _describe_entity(evidence_store: EvidenceStore, side: int, entity: int) -> dict[str, object]:
    entity_profile = build_profile(evidence_store, entity)
    facts = [
        fact for fact in entity_profile.facts if fact.name.endswith(_SHOWN_FACTS)
    ] or entity_profile.facts[:3]
    return {
        "term": entity_profile.term,
        "id": entity_profile.id,
        "facts": facts,
        # Any number of rows may have the same term.
        "partner": None if is_row_review(evidence_store) else evidence_store.find_counterpart(side, entity),
    }
