"""Maps relations to and from RDF predicates, SSSOM records and other tools' names for them."""

from collections.abc import Mapping
from functools import lru_cache

from melt_plugin.alignment.columns import parse_confidence
from melt_plugin.alignment.correspondences import RELATIONS, Correspondence
from melt_plugin.alignment.prefixes import expand_built_in_curie
from melt_plugin.common.io.namespaces import SKOS

# "A skos:broadMatch B" says that B is the broader one.
SKOS_PREDICATES = {
    "=": "skos:exactMatch",
    "<": "skos:broadMatch",
    ">": "skos:narrowMatch",
    "?": "skos:mappingRelation",
    "InstanceOf": "rdf:type",
}
#: Keyed by (kind, relation). OWL represents ">" as "<" with the sides swapped.
OWL_PREDICATES = {
    ("class", "="): "owl:equivalentClass",
    ("class", "<"): "rdfs:subClassOf",
    ("property", "="): "owl:equivalentProperty",
    ("property", "<"): "rdfs:subPropertyOf",
    ("instance", "="): "owl:sameAs",
}

#: (kind, relation) by predicate CURIE.
_SEMANTICS_BY_CURIE = {
    **{f"skos:{name}Match": ("", "?") for name in ("close", "related")},
    **{curie: ("", relation) for relation, curie in SKOS_PREDICATES.items()},
    **{curie: semantics for semantics, curie in OWL_PREDICATES.items()},
}
#: The same by lowercase predicate IRI.
PREDICATE_SEMANTICS = {
    expand_built_in_curie(curie).lower(): item for curie, item in _SEMANTICS_BY_CURIE.items()
}

_JAVA_PACKAGE = "fr.inrialpes.exmo.align.impl.rel."
_ALIASES = {
    "=": "equiv equivalence equivalent equivalentto equal equals ≡",
    "<": "subsumed subsumedby skos:broader ⊑ <= ≤",
    ">": "subsume subsumes superclassof skos:narrower ⊒ >= ≥",
    "%": "incompat incompatible disjointfrom",
    "?": "unknown",
    "~>": "nontransitiveimplication",
}
#: The result of `parse_relation` by lowercase symbol, alias, IRI, CURIE, local name and MELT name.
_RELATION_BY_NAME = {
    name.lower(): (relation, "")
    for relation in RELATIONS
    for name in (relation, *_ALIASES.get(relation, "").split())
} | {
    name.lower(): (relation, curie if relation == "?" else "")
    for curie, (_, relation) in _SEMANTICS_BY_CURIE.items()
    for local_name in [curie.partition(":")[2]]
    for name in (expand_built_in_curie(curie), curie, local_name, local_name.removesuffix("Match"))
    # These alone are ambiguous about the direction.
    if name not in ("broad", "narrow", "type")
}

#: The justifications that mark a human decision. The first is the default.
MANUAL_JUSTIFICATIONS = ("ManualMappingCuration", "MappingReview")


@lru_cache(maxsize=256)
def parse_relation(name: str) -> tuple[str, str] | None:
    """Return (relation, predicate CURIE) for `name`, or None. The CURIE is "" unless the relation is "?"."""
    key = name.lower().replace(" ", "").replace(SKOS.lower(), "skos:")
    class_name = key.removeprefix(_JAVA_PACKAGE).rpartition("#")[2].removesuffix("relation")
    return _RELATION_BY_NAME.get(key) or _RELATION_BY_NAME.get(class_name)


def interpret_predicate(iri: str, negated: bool, unmatched: bool, agreement: float = 1) -> tuple[str, str]:
    """Return the (kind, relation) of an SSSOM record. Only a negated equivalence is a rejection ("%").

    `agreement` < 0 negates the record. `agreement` == 0, or more than one negation, gives "?".
    """
    kind, relation = PREDICATE_SEMANTICS.get(iri.lower(), ("", "?"))
    negation_count = negated + unmatched + (agreement < 0)
    if negation_count or agreement == 0:
        relation = "%" if relation == "=" and negation_count == 1 and agreement != 0 else "?"
    return kind, relation


def get_reviewer_agreement(slots: Mapping[str, str], location: str = "reviewer_agreement") -> float:
    """Return `reviewer_agreement`, from -1 to 1, or 1 if the slot is absent."""
    return parse_confidence(text, location) if (text := slots.get("reviewer_agreement")) else 1


def is_negated(cell: Correspondence) -> bool:
    """Return whether `cell` is negated, lacks an entity, or has a reviewer agreement <= 0."""
    has_negation = cell.relation == "%" or "predicate_modifier" in cell.extra
    return has_negation or not (cell.source and cell.target) or get_reviewer_agreement(cell.extra) <= 0


def has_reviewer(slots: Mapping[str, str]) -> bool:
    return bool(slots.get("reviewer_id") or slots.get("reviewer_label"))


def get_justification(cell: Correspondence) -> str:
    """Return a justification CURIE that is consistent with `cell.reviewed`."""
    term = cell.justification
    if cell.reviewed and term not in MANUAL_JUSTIFICATIONS and not (term and has_reviewer(cell.extra)):
        term = MANUAL_JUSTIFICATIONS[0]
    elif not term or (term in MANUAL_JUSTIFICATIONS and not cell.reviewed):
        term = "UnspecifiedMatching"
    return term if ":" in term else f"semapv:{term}"
