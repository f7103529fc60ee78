"""Text that describes the outcome for a pair."""

import json
from math import floor
from typing import Any

from melt_plugin.explain.evidence_store import SIDES, VANISHED_STATES, EvidenceStore, Statement
from melt_plugin.explain.model import Competitor, Pair

#: The reason for each value of `standing` that decides a pair without a score.
_CONSTRAINT_REASONS = {
    "seed": "It was given as a seed.",
    "shared": "Both graphs use this IRI, which settles it if both describe it.",
    "forbidden": "It was given as a forbidden pair.",
}
_VANISHED_DESCRIPTIONS = {
    "missing": "not in its graph",
    "deprecated": "deprecated, or marked as not for alignments",
}


def format_confidence(value: float | None) -> str:
    """Format `value` rounded down to two decimals, as the review page does.

    So only 1 is shown as 1.00, and a value below a threshold never appears to reach it.
    """
    return "" if value is None else f"{floor(value * 100 + 1e-4) / 100:.2f}"


def describe_outcome(
    evidence_store: EvidenceStore, statement: Statement, competitors: list[Competitor]
) -> str:
    """Return one or two sentences on why `statement` is or is not in the alignment."""
    pair, row = evidence_store.get_pair(statement)
    vanished_note = " ".join(
        f"The {side} is {_VANISHED_DESCRIPTIONS[term.state]}."
        for side, term in zip(SIDES, (pair.source, pair.target), strict=True)
        if term.state in VANISHED_STATES
    )
    score_note = vanished_note or _describe_score(evidence_store, statement)
    conflict = _describe_conflict(evidence_store, json.loads(row["clash"])) if row and row["clash"] else ""
    if pair.verdict:
        sentences = [f"This pair was {pair.verdict} in review.", score_note]
    elif pair.standing == "opened":
        sentences = [
            _describe_imported(evidence_store, pair),
            score_note or _describe_unscored(evidence_store, statement, pair),
            conflict and f"It {conflict}",
        ]
    elif pair.standing in _CONSTRAINT_REASONS or vanished_note:
        sentences = [_CONSTRAINT_REASONS.get(pair.standing, ""), vanished_note]
    elif pair.confidence is None and pair.relation == "=":
        sentences = [_describe_unscored(evidence_store, statement, pair)]
    elif pair.standing == "repaired":
        sentences = [f"Repair removed it: it {conflict}"]
    else:
        sentences = [
            _describe_selection(evidence_store, pair),
            "" if pair.matched else _describe_replacements(evidence_store, statement, competitors),
        ]
    return " ".join(filter(None, sentences))


def get_cautions(evidence_store: EvidenceStore, statement: Statement, pair: Pair) -> list[str]:
    """Return the warnings to show before a reviewer accepts `pair`."""
    messages = ["The opened alignment denies it."] if pair.denied else []
    # An imported cell with an empty IRI states that its other entity has no counterpart.
    denials = evidence_store.select_pairs(
        "WHERE (source = :source OR target = :target) AND relation = :relation AND denied",
        **statement._asdict(),
    )
    messages += [
        f"The opened alignment says that “{term.label}” has no counterpart."
        for denial, _ in denials
        for term, other in ((denial.source, denial.target), (denial.target, denial.source))
        if not (pair.denied or other.iri)
    ]
    if "Instance" not in pair.relation and _have_incompatible_kinds(evidence_store, statement, pair):
        messages.append(f"They are of different kinds: {pair.source.kind} and {pair.target.kind}.")
    return messages


def _describe_score(evidence_store: EvidenceStore, statement: Statement) -> str:
    """Return a sentence with the equivalence score of the two entities, or "" if they have none."""
    score = evidence_store.get_pair(statement._replace(relation="="))[0].score
    subject = "it" if statement.relation == "=" else "their equivalence"
    return "" if score is None else f"RobINT gives {subject} {format_confidence(score)}."


def _describe_imported(evidence_store: EvidenceStore, pair: Pair) -> str:
    if pair.denied:
        return "The opened alignment denies it."
    is_below = (pair.confidence or 0) < evidence_store.threshold
    suffix = f", which is below the threshold of {format_confidence(evidence_store.threshold)}" * is_below
    return f"The opened alignment gives it {format_confidence(pair.confidence)}{suffix}."


def _describe_selection(evidence_store: EvidenceStore, pair: Pair) -> str:
    """Return why `pair`, which is neither decided nor imported, is or is not selected."""
    confidence, threshold = map(format_confidence, (pair.confidence, evidence_store.threshold))
    if evidence_store.get_metadata("opened"):
        return "The opened alignment lacks it." + (confidence and f" RobINT gives it {confidence}.")
    if pair.confidence is not None:
        comparison = "is below" if pair.confidence < evidence_store.threshold else "reaches"
        is_excluded = comparison == "reaches" and not pair.matched
        suffix = ", but the settings or an earlier decision leave it out" * is_excluded
        return f"Its confidence, {confidence}, {comparison} the threshold of {threshold}{suffix}."
    if pair.relation not in ("<", ">"):
        return f"RobINT does not look for the relation {pair.relation}."
    if evidence_store.get_metadata("subsumption"):
        return "RobINT's search for broader and narrower terms did not find it."
    return "RobINT looks for broader and narrower terms only with --subsumption."


def _describe_replacements(
    evidence_store: EvidenceStore, statement: Statement, competitors: list[Competitor]
) -> str:
    """Return a sentence with the matched pairs that have the same entities or one of them, or ""."""
    same_entities = evidence_store.select_pairs(
        "WHERE source = :source AND target = :target", **statement._asdict()
    )
    others = [*(pair for pair, _ in same_entities), *(competitor.pair for competitor in competitors)]
    quoted = "; ".join(quote_pair(pair) for pair in others if pair.matched)
    return quoted and f"Matched instead: {quoted}."


def _describe_conflict(evidence_store: EvidenceStore, conflict: dict[str, Any]) -> str:
    others = [
        evidence_store.get_pair(
            Statement(evidence_store.require_entity(0, source), evidence_store.require_entity(1, target))
        )[0]
        for source, target in conflict["with"]
        if evidence_store.find_entity(0, source) is not None
        and evidence_store.find_entity(1, target) is not None
    ]
    # IRIs that both graphs use take part in repair without being in the alignment.
    unmatched = [pair for pair in others if not pair.matched and (pair.standing != "shared" or pair.verdict)]
    if unmatched or len(others) < len(conflict["with"]):
        return "conflicted with a pair that is not in the alignment now. Accept it, or match again."
    suffix = f" together with {'; '.join(map(quote_pair, others))}" if others else ""
    return f"would make “{conflict['class']}” unsatisfiable{suffix}."


def _describe_unscored(evidence_store: EvidenceStore, statement: Statement, pair: Pair) -> str:
    for side, term in enumerate((pair.source, pair.target)):
        sql = f"SELECT standing FROM pairs WHERE {SIDES[side]} = :id AND standing IN ('seed', 'shared')"
        if term.state == "built-in":
            return f"It was not scored: “{term.label}” is a term of a standard vocabulary."
        if constraint_row := evidence_store.query(sql, id=statement[side]).fetchone():
            constraint_text = "a seed" if constraint_row[0] == "seed" else "an IRI that both graphs use"
            return f"It was not scored: “{term.label}” is already settled as {constraint_text}."
        if evidence_store.get_category(statement[:2][side]) < 0:
            return f"It was not scored: “{term.label}” is not among the entities to be matched."
    if _have_incompatible_kinds(evidence_store, statement, pair):
        return f"It was not scored: the kinds {pair.source.kind} and {pair.target.kind} cannot be equivalent."
    return "It was not among the candidates that names, values and neighbours suggested."


def _have_incompatible_kinds(evidence_store: EvidenceStore, statement: Statement, pair: Pair) -> bool:
    categories = {
        evidence_store.get_category(statement.source),
        evidence_store.get_category(statement.target),
    } - {-1}
    return len(categories) > 1 or {pair.source.kind, pair.target.kind} == {"object-property", "data-property"}


def quote_pair(pair: Pair) -> str:
    return f"“{pair.source.label}” {pair.relation} “{pair.target.label}”"
