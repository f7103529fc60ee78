"""The names, relations and attributes of one entity."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from melt_plugin.common.io.identifiers import iri_to_id
from melt_plugin.explain.evidence_store import EvidenceStore
from melt_plugin.explain.model import Fact, Pair, Profile, Term
from melt_plugin.graph.local_names import split_iri

_MAX_VALUES = 8
_MAX_FACTS = 24
#: The (outgoing, incoming) roles of built-in relations, by IRI suffix.
_ROLES = {
    "rdf-schema#subClassOf": ("parent", "child"),
    "22-rdf-syntax-ns#type": ("type", "instance"),
    "rdf-schema#domain": ("domain", "domain of"),
    "rdf-schema#range": ("range", "range of"),
    "owl#disjointWith": ("disjoint with", "disjoint with"),
    "owl#inverseOf": ("inverse of", "inverse of"),
    "owl#equivalentClass": ("equivalent to", "equivalent to"),
}
_FACT_ORDER = ("name", "synonym", "definition", "type", "parent", "domain", "range", "child")
#: Attributes, outgoing edges and incoming edges, each limited, since a class can have a million instances.
_VALUES_SQL = """
    SELECT p.iri, p.label, '← ' || p.label, coalesce(text, n.label), predicate, neighbour, is_incoming FROM (
        SELECT * FROM (SELECT attribute AS predicate, text, NULL AS neighbour, 0 AS is_incoming
            FROM attributes WHERE entity = :entity LIMIT 500)
        UNION ALL SELECT * FROM (SELECT relation, NULL, tail, 0 FROM edges WHERE head = :entity LIMIT 500)
        UNION ALL SELECT * FROM (SELECT relation, NULL, head, 1 FROM edges WHERE tail = :entity LIMIT 500)
    ) CROSS JOIN entities p ON p.id = predicate LEFT JOIN entities n ON n.id = neighbour"""


class Value(NamedTuple):
    """An attribute value or an edge of an entity."""

    #: The attribute's label, or the neighbour's role.
    name: str
    #: The literal, or the neighbour's label.
    text: str
    #: The entity ids of the attribute or relation, and of the neighbour.
    predicate: int | None = None
    neighbour: int | None = None
    is_incoming: bool = False


def get_values(evidence_store: EvidenceStore, entity: int) -> list[Value]:
    """Return the attribute values, the outgoing edges and the incoming edges of `entity`, in that order."""
    return [
        Value(_ROLES.get(row["iri"].rpartition("/")[2], row[1:3])[row["is_incoming"]], *row[3:])
        for row in evidence_store.query(_VALUES_SQL, entity=entity)
    ]


def build_profile(evidence_store: EvidenceStore, entity: int) -> Profile:
    term = evidence_store.get_term(entity)
    texts_by_name: dict[str, dict[str, None]] = defaultdict(dict)
    for value in [*_get_other_names(evidence_store, entity, term.label), *get_values(evidence_store, entity)]:
        texts_by_name[value.name][value.text] = None
    facts = [
        Fact(name, list(texts)[:_MAX_VALUES], max(0, len(texts) - _MAX_VALUES))
        for name, texts in texts_by_name.items()
    ]
    return Profile(term, term.iri and iri_to_id(term.iri), sorted(facts, key=_get_sort_key)[:_MAX_FACTS])


def add_qualifiers(evidence_store: EvidenceStore, pair: Pair) -> Pair:
    """Return `pair` with a qualifier for each term whose label is not unique in its graph."""
    source, target = (
        qualify_term(evidence_store, 0, pair.source),
        qualify_term(evidence_store, 1, pair.target),
    )
    return replace(pair, source=source, target=target)


def qualify_term(evidence_store: EvidenceStore, side: int, term: Term) -> Term:
    """If another entity has the label of `term`, qualify it by its id and a value that the other lacks."""
    sql = """SELECT id FROM entities WHERE side = :side AND label = :label COLLATE NOCASE AND iri != :iri
        AND kind = :kind LIMIT 1"""
    homonym = evidence_store.query(sql, side=side, label=term.label, iri=term.iri, kind=term.kind).fetchone()
    if homonym is None:
        return term
    other_texts = {value.text for value in get_values(evidence_store, homonym[0])}
    values = get_values(evidence_store, evidence_store.require_entity(side, term.iri))
    distinct_texts = [value.text for value in values if value.text not in other_texts]
    return replace(term, qualifier=": ".join([unquote(split_iri(term.iri)[1]), *distinct_texts[:1]]))


def _get_other_names(evidence_store: EvidenceStore, entity: int, label: str) -> list[Value]:
    """Return the names of `entity` other than `label`, with a language tag unless they are English."""
    sql = """SELECT CASE origin WHEN 'label' THEN 'name' WHEN 'exact synonym' THEN 'synonym' ELSE origin END,
            text || iif(language IN ('', 'en') OR language GLOB 'en-*', '', ' @' || language)
        FROM names WHERE entity = :entity AND text != :label AND origin != 'local name' ORDER BY rowid"""
    return [Value(*row) for row in evidence_store.query(sql, entity=entity, label=label)]


def _get_sort_key(fact: Fact) -> tuple[int, str]:
    heading = "synonym" if fact.name.endswith(" synonym") else fact.name
    return _FACT_ORDER.index(heading) if heading in _FACT_ORDER else len(_FACT_ORDER), fact.name.casefold()
