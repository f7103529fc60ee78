"""Formats an explanation for a terminal."""

import re
import textwrap
from itertools import zip_longest

from melt_plugin.explain.model import Comparison, Competitor, Contribution, Explanation, HeatMap, Pair
from melt_plugin.explain.outcome_text import format_confidence

#: In a label these could move the cursor or reorder the line.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_DIRECTION_HEADINGS = {
    "for": "Evidence for",
    "against": "Evidence against",
    "neither": "Other views",
    "start": "Start",
}
_AGREEMENT_SYMBOLS = {"agree": "=", "overlap": "~", "differ": "x", None: " "}
_COLUMN_WIDTH = 46


def format_explanation(explanation: Explanation) -> str:
    pair = explanation.pair
    optional_sections = {
        "Side by side (= agree, ~ overlap, x differ)": [
            line for row in explanation.records for line in _format_comparison(row)
        ],
        "": _format_contributions(explanation.shares),
        "Matched neighbours": _format_matched_neighbours(explanation.neighbours),
        "Runners-up": list(map(_format_competitor, explanation.rivals)),
    }
    sections = [
        [f"{'Matched' if pair.matched else 'Not matched'}: {_format_pair(pair)}", explanation.reason],
        *(_format_profile(explanation, side) for side in ("source", "target")),
        *([heading, *lines] for heading, lines in optional_sections.items() if lines),
    ]
    return "\n\n".join("\n".join(map(_escape_controls, filter(None, lines))) for lines in sections)


def _escape_controls(line: str) -> str:
    return _CONTROL_CHARACTERS.sub(lambda match: ascii(match[0])[1:-1], line)


def _format_pair(pair: Pair) -> str:
    labels = (
        f"{term.label} [{term.qualifier}]" if term.qualifier else term.label
        for term in (pair.source, pair.target)
    )
    return f" {pair.relation} ".join(labels)


def _format_profile(explanation: Explanation, side: str) -> list[str]:
    """Return a heading for the entity on `side`, and its facts that the record comparison does not show."""
    profile = getattr(explanation, side)
    compared_names = {field.name for row in explanation.records if (field := getattr(row, side))}
    return [f"{side.title()}: {profile.term.label} ({profile.term.kind}) {profile.id}"] + [
        f"  {fact.name}: {'; '.join(fact.values)}{f'; and {fact.more} more' if fact.more else ''}"
        for fact in profile.facts
        if fact.name not in compared_names
    ]


def _format_comparison(row: Comparison) -> list[str]:
    texts = (f"{field.name}: {field.value}" if field else "" for field in (row.source, row.target))
    source_lines, target_lines = (
        textwrap.wrap(text, _COLUMN_WIDTH, subsequent_indent="  ", max_lines=4, placeholder=" ...")
        for text in texts
    )
    lines = zip_longest(source_lines, _AGREEMENT_SYMBOLS[row.agreement], target_lines, fillvalue="")
    return [f"  {left:<{_COLUMN_WIDTH}}  {symbol:1}  {right}".rstrip() for left, symbol, right in lines]


def _format_contributions(contributions: list[Contribution]) -> list[str]:
    has_log_odds = any(contribution.log_odds is not None for contribution in contributions)
    width = max([14, *(len(contribution.view) for contribution in contributions)])
    lines = [f"{'score':>{width + 8}}{'  log-odds' if has_log_odds else ''}"] if contributions else []
    for direction, heading in _DIRECTION_HEADINGS.items():
        group = [contribution for contribution in contributions if contribution.leaning == direction]
        if group or (has_log_odds and direction in ("for", "against")):
            lines.append((heading if has_log_odds else "Views") + ("" if group else ": none"))
        for contribution in group:
            log_odds = "" if contribution.log_odds is None else f"{contribution.log_odds:+.1f}"
            score = format_confidence(contribution.score)
            lines.append(
                f"  {contribution.view:<{width}}{score:>6}{log_odds:>10}  {contribution.meaning}".rstrip()
            )
            lines += textwrap.wrap(
                contribution.detail, 2 * _COLUMN_WIDTH, initial_indent=" " * 6, subsequent_indent=" " * 6
            )
    return lines


def _format_matched_neighbours(heat_map: HeatMap) -> list[str]:
    return [
        f"  {format_confidence(cell.confidence)}  "
        + " = ".join(
            f"{item.label} ({item.role})" for item in (heat_map.rows[cell.row], heat_map.columns[cell.column])
        )
        for cell in heat_map.cells
        if cell.matched
    ]


def _format_competitor(competitor: Competitor) -> str:
    pair = competitor.pair
    note = "matched" if pair.matched else competitor.taken_by and f"taken by {competitor.taken_by}"
    return f"  {format_confidence(pair.confidence):4}  {_format_pair(pair)}{f'  ({note})' if note else ''}"
