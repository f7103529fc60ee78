"""The format-independent assertion that a correspondence makes."""

from dataclasses import replace
from typing import NamedTuple

from melt_plugin.alignment.correspondences import RELATIONS, Correspondence
from melt_plugin.alignment.predicates import (
    SKOS_PREDICATES,
    get_reviewer_agreement,
    interpret_predicate,
    is_negated,
)
from melt_plugin.alignment.prefixes import BUILT_IN_PREFIXES, Prefixes

_PREFIXES = Prefixes({})
_PREDICATE_SLOTS = ("predicate_id", "predicate_modifier")


class Assertion(NamedTuple):
    """One relation between two entities, asserted or negated (`denied`). A "%" cell negates "="."""

    #: One of `RELATIONS`, or a predicate that has no symbol, such as "skos:closeMatch".
    relation: str
    denied: bool


def get_assertion(cell: Correspondence) -> Assertion:
    if cell.relation != "?" or not (predicate := cell.extra.get("predicate_id")):
        return Assertion("=" if cell.relation == "%" else cell.relation, is_negated(cell))
    iri = _PREFIXES.expand(predicate) or predicate
    relation = interpret_predicate(iri, False, False)[1]
    if relation == "?" and iri != _PREFIXES.expand(SKOS_PREDICATES["?"]):
        relation = _PREFIXES.compress(iri) if iri.startswith(tuple(BUILT_IN_PREFIXES.values())) else predicate
    return Assertion(relation, is_negated(cell))


def apply_assertion(cell: Correspondence, assertion: Assertion) -> Correspondence | None:
    """Return `cell` changed to express `assertion`, or None if no format can represent it."""
    extra = {name: text for name, text in cell.extra.items() if name not in _PREDICATE_SLOTS}
    # Negation preserves the original predicate, such as owl:sameAs.
    original_predicate = (
        cell.extra.get("predicate_id") if get_assertion(cell).relation == assertion.relation else None
    )
    predicate, symbol = (
        (original_predicate, assertion.relation)
        if assertion.relation in RELATIONS
        else (original_predicate or assertion.relation, "?")
    )
    if assertion.denied:
        symbol = "%" if assertion.relation == "=" else "?"
        if symbol == "?" and not (predicate := predicate or SKOS_PREDICATES.get(assertion.relation)):
            return None
        # A cell with an empty side is already a negation.
        if predicate and cell.source and cell.target:
            extra["predicate_modifier"] = "Not"
    return replace(cell, relation=symbol, extra=extra | ({"predicate_id": predicate} if predicate else {}))


def is_decided(cell: Correspondence) -> bool:
    """Return whether a reviewer confirmed the assertion. Agreement 0, or < 0 on a negation, does not."""
    agreement = get_reviewer_agreement(cell.extra)
    return cell.reviewed and (agreement > 0 or (agreement < 0 and "predicate_modifier" not in cell.extra))


def is_scored(cell: Correspondence) -> bool:
    """Return whether `cell` counts in evaluation: MELT's plain "%" cells do, SSSOM negations do not."""
    if cell.relation == "%":
        return not (cell.reviewed or cell.justification)
    return not get_assertion(cell).denied
