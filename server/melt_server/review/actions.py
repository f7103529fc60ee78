"""A reviewer's actions, with optimistic concurrency control.

Each action carries the revision that the client last saw, and is rejected if that is stale. A client that
omits the revision acts on the stored state.
"""

from dataclasses import asdict

from werkzeug.exceptions import Conflict

from melt_plugin import InputError
from melt_plugin.explain import EvidenceStore, Statement
from melt_plugin.explain.model import Pair
from melt_plugin.explain.outcome_text import quote_pair
from melt_plugin.explain.schema import VISIBLE
from melt_server.review import decisions
from melt_server.review.store import Review

_RELATIONS = ("=", "<", ">", "?", "skos:closeMatch", "skos:relatedMatch")
_BODY_FORMAT_MESSAGE = 'send a list of {"source": IRI, "target": IRI, "relation": "=", "verdict": "accepted"}'


def apply_decisions(review: Review, body: object, client_revision: int | None, tab: str | None) -> list[Pair]:
    """Record the changed verdicts in `body` as one undo step, and return all of its pairs."""
    _reject_if_stale(client_revision, review.matched_at, "the review has been matched again")
    evidence_store = review.attach_evidence_store()
    verdicts = dict(
        _parse_decision(evidence_store, item) for item in (body if isinstance(body, list) else [None])
    )
    changes = []
    for statement, verdict in verdicts.items():
        pair, row = evidence_store.get_pair(statement)
        change = f"{quote_pair(pair)} has been {pair.verdict or 'cleared'}"
        _reject_if_stale(client_revision, row["revision"] if row else 0, change)
        if verdict == "accepted" and not (pair.source.iri and pair.target.iri):
            raise InputError(
                "this row says that an entity has no counterpart; search for one, and accept that"
            )
        if verdict != pair.verdict:
            changes.append((statement, verdict))
    if changes:
        decisions.record_decisions(evidence_store, changes, review.increment_revision(), tab)
    return [evidence_store.get_pair(statement)[0] for statement in verdicts]


def undo_step(review: Review, step: int | None) -> list[dict[str, object]]:
    """Undo `step`, or the last step if it is None. Return its pairs, each with the `undone` verdict."""
    evidence_store = review.attach_evidence_store()
    if step is None and not (step := decisions.get_last_step(review.connection)):
        return []
    if not decisions.is_step_active(review.connection, step):
        raise Conflict("that decision has been undone or overruled in the meantime, so nothing was changed")
    return [
        asdict(evidence_store.get_pair(statement)[0]) | {"undone": verdict}
        for statement, verdict in decisions.undo_step(
            evidence_store, step, review.increment_revision()
        ).items()
    ]


def set_threshold(review: Review, threshold: object, client_revision: int | None) -> None:
    if isinstance(threshold, bool) or not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
        raise InputError("the threshold is out of range; send a number from 0 to 1")
    _reject_if_stale(client_revision, review.matched_at, "the review has been matched again")
    _reject_if_stale(client_revision, review.moved_at, "the threshold has been moved")
    review.update(threshold=threshold, moved_at=review.increment_revision())


def resolve_statement(
    evidence_store: EvidenceStore, source: str, target: str, relation: str | None
) -> Statement:
    """Return the statement for two IRIs. `relation` defaults to the pair's only listed one, or else "="."""
    entity_ids = evidence_store.require_entity(0, source), evidence_store.require_entity(1, target)
    sql = f"SELECT relation FROM pairs WHERE source = :source AND target = :target AND {VISIBLE}"
    listed_relations = [
        listed_relation
        for (listed_relation,) in evidence_store.query(sql, source=entity_ids[0], target=entity_ids[1])
    ]
    return Statement(*entity_ids, relation or (listed_relations[0] if len(listed_relations) == 1 else "="))


def _parse_decision(evidence_store: EvidenceStore, item: object) -> tuple[Statement, str | None]:
    match item:
        case {
            "source": str(source),
            "target": str(target),
            "verdict": "accepted" | "rejected" | None as verdict,
            **rest,
        }:
            relation = rest.get("relation")
            if not isinstance(relation, str | None):
                raise InputError(_BODY_FORMAT_MESSAGE)
            if relation is None or _is_valid_relation(evidence_store, relation):
                return resolve_statement(evidence_store, source, target, relation), verdict
            raise InputError(
                f"{relation!r} is not a relation to decide on; give {', '.join(_RELATIONS)} or a listed one"
            )
    raise InputError(_BODY_FORMAT_MESSAGE)


def _is_valid_relation(evidence_store: EvidenceStore, relation: str) -> bool:
    sql = f"SELECT 1 FROM pairs WHERE {VISIBLE} AND relation = :relation"
    return relation in _RELATIONS or bool(evidence_store.query(sql, relation=relation).fetchone())


def _reject_if_stale(client_revision: int | None, changed_revision: int, description: str) -> None:
    if client_revision is not None and client_revision < changed_revision:
        raise Conflict(f"{description} in the meantime, so nothing was changed")
