"""Gathers the evidence for one pair."""

import json
from dataclasses import replace

from melt_plugin.alignment import Correspondence
from melt_plugin.alignment.markup import get_child_elements
from melt_plugin.common.view_registry import VIEWS
from melt_plugin.evaluate.assertions import get_assertion
from melt_plugin.explain.evidence_store import SIDES, EvidenceStore, Statement
from melt_plugin.explain.heat_map import build_heat_map
from melt_plugin.explain.imported_alignment import get_imported_cells
from melt_plugin.explain.model import Competitor, Contribution, Explanation
from melt_plugin.explain.outcome_text import describe_outcome, format_confidence, get_cautions
from melt_plugin.explain.profile import add_qualifiers, build_profile
from melt_plugin.explain.record_comparison import compare_records
from melt_plugin.explain.schema import MATCHED
from melt_plugin.explain.view_details import describe_view

#: How many competing sources and targets are shown. Together they fit the shortcut keys 1 to 9.
_MAX_COMPETITORS = (4, 5)
#: The bias term, common to all pairs of a kind. It is not evidence about this pair.
_BIAS_NAME = "bar"
_VIEW_CAPTIONS = {view.name: view.caption for view in VIEWS} | {_BIAS_NAME: "what any such pair must clear"}
#: A contribution of smaller magnitude would be displayed as 0.0.
_MIN_LOG_ODDS = 0.05


def explain_statement(evidence_store: EvidenceStore, statement: Statement) -> Explanation:
    """Explain why `statement` is or is not in the alignment. It may have any entities and relation."""
    source, target, _ = statement
    pair, row = evidence_store.get_pair(statement)
    competitors = [
        *_find_competitors(evidence_store, 1, source, target),
        *_find_competitors(evidence_store, 0, target, source),
    ]
    # Views score only equivalence; that score is also shown for an imported pair with another relation.
    scored_row = evidence_store.get_pair(Statement(source, target))[1] if pair.standing == "opened" else row
    cells = get_imported_cells(evidence_store, statement)
    records = compare_records(evidence_store, source, target)
    contributions = [
        contribution
        if contribution.leaning == "neither"
        else replace(
            contribution, detail=describe_view(evidence_store, contribution.view, statement, records)
        )
        for contribution in (
            _get_contributions(scored_row["views"], scored_row["shares"]) if scored_row else []
        )
    ]
    return Explanation(
        pair=pair,
        reason=describe_outcome(evidence_store, statement, competitors),
        cautions=get_cautions(evidence_store, statement, pair),
        cells=[_format_cell(cell) for cell, _ in cells if len(cells) > 1 or _list_details(cell)],
        source=build_profile(evidence_store, source),
        target=build_profile(evidence_store, target),
        records=records,
        shares=contributions,
        neighbours=build_heat_map(evidence_store, source, target),
        rivals=competitors,
    )


def _format_cell(cell: Correspondence) -> str:
    verb = "Denied" if get_assertion(cell).denied else "Stated"
    confidence = (
        f"at {format_confidence(cell.confidence)}" if cell.states_confidence() else "with no confidence"
    )
    return "; ".join([f"{verb} {confidence}", *_list_details(cell)])


def _list_details(cell: Correspondence) -> list[str]:
    """Return the justification, the further columns and the XML annotations of an imported cell."""
    return [
        *filter(None, [cell.justification]),
        *(f"{name}: {text}" for name, text in cell.extra.items() if "predicate" not in name),
        *(
            f"{name}: {text}"
            for name, _, content in get_child_elements(cell.markup)
            for text in content
            if isinstance(text, str)
        ),
    ]


def _get_contributions(scores_json: str | None, log_odds_json: str | None) -> list[Contribution]:
    """Return each view's score and contribution, by descending absolute log-odds."""
    scores, log_odds = json.loads(scores_json or "{}"), json.loads(log_odds_json or "{}")
    contributions = [
        Contribution(
            view,
            _VIEW_CAPTIONS.get(view, ""),
            scores.get(view),
            log_odds.get(view),
            _get_direction(view, log_odds.get(view) or 0),
        )
        for view in log_odds | scores
        if log_odds.get(view) or scores.get(view) is not None
    ]
    return sorted(contributions, key=lambda contribution: -abs(contribution.log_odds or 0))


def _get_direction(view: str, log_odds: float) -> str:
    if view == _BIAS_NAME:
        return "start"
    return "neither" if abs(log_odds) < _MIN_LOG_ODDS else "for" if log_odds > 0 else "against"


def _find_competitors(
    evidence_store: EvidenceStore, side: int, entity: int, current_counterpart: int
) -> list[Competitor]:
    """Return the most confident pairs of `entity` whose entity on `side` is not `current_counterpart`."""
    # The wildcard of a "no counterpart" cell neither has competitors nor is one.
    clauses = f"""WHERE {SIDES[1 - side]} = :entity AND {SIDES[side]} != :current
        AND NOT EXISTS (SELECT 1 FROM entities WHERE id IN (source, target) AND iri = '')
        AND (confidence NOT NULL OR verdict NOT NULL) AND (NOT vanished OR listed OR verdict NOT NULL)
        ORDER BY {MATCHED} DESC, confidence DESC LIMIT {_MAX_COMPETITORS[side]}"""
    competitors = []
    for pair, row in evidence_store.select_pairs(clauses, entity=entity, current=current_counterpart):
        counterpart = None if pair.matched else evidence_store.find_counterpart(side, row[SIDES[side]])
        competitors.append(
            Competitor(
                add_qualifiers(evidence_store, pair), SIDES[side], counterpart.label if counterpart else None
            )
        )
    return competitors
