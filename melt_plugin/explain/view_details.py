"""Quotes what a view compared in one pair: the context of two terms, or the fields of two records."""

import textwrap
from collections.abc import Callable, Sequence

from melt_plugin.explain.evidence_store import EvidenceStore, Statement
from melt_plugin.explain.model import Comparison
from melt_plugin.explain.profile import get_values

_MAX_RELATIVES = 4
_MAX_TEXT_LENGTH = 120
#: The views that sum over fields, with the agreement of the fields to name.
_AGREEMENT_BY_VIEW = {"fields": "agree", "contradiction": "differ"}


def describe_view(
    evidence_store: EvidenceStore, view: str, statement: Statement, records: Sequence[Comparison]
) -> str:
    """Return what `view` compared in `statement`, as "source ↔ target", or "" if it has no such text."""
    if view in _AGREEMENT_BY_VIEW:
        names = (
            " ↔ ".join(dict.fromkeys([row.source.name, row.target.name]))
            for row in records
            if row.source and row.target and row.agreement == _AGREEMENT_BY_VIEW[view]
        )
        return "; ".join(dict.fromkeys(names))
    quote = _CONTEXT_BY_VIEW.get(view)
    texts = [quote(evidence_store, entity) for entity in statement[:2]] if quote else []
    return " ↔ ".join(text or "none" for text in texts) if any(texts) else ""


def _quote_ancestors(evidence_store: EvidenceStore, entity: int) -> str:
    """Return the nearest ancestors of `entity`, or the children of a root, which the view then compares."""
    labels: dict[int, str] = {}
    queue = [entity]
    while queue and len(labels) < _MAX_RELATIVES:
        for value in get_values(evidence_store, queue.pop(0)):
            if value.name == "parent" and value.neighbour is not None and value.neighbour not in labels:
                labels[value.neighbour] = value.text
                queue.append(value.neighbour)
    if labels:
        return f"under {', '.join(list(labels.values())[:_MAX_RELATIVES])}"
    children = _list_texts(evidence_store, entity, "child")
    return f"above {', '.join(children)}" if children else ""


def _quote_definition(evidence_store: EvidenceStore, entity: int) -> str:
    definitions = _list_texts(evidence_store, entity, "definition")
    return f"“{textwrap.shorten(definitions[0], _MAX_TEXT_LENGTH, placeholder='…')}”" if definitions else ""


def _quote_signature(evidence_store: EvidenceStore, entity: int) -> str:
    domain, range_ = (", ".join(_list_texts(evidence_store, entity, role)) for role in ("domain", "range"))
    return f"from {domain or 'anything'} to {range_ or 'anything'}" if domain or range_ else ""


def _list_texts(evidence_store: EvidenceStore, entity: int, name: str) -> list[str]:
    return [value.text for value in get_values(evidence_store, entity) if value.name == name][:_MAX_RELATIVES]


_CONTEXT_BY_VIEW: dict[str, Callable[[EvidenceStore, int], str]] = {
    "ancestors": _quote_ancestors,
    "category": _quote_ancestors,
    "definition": _quote_definition,
    "signature": _quote_signature,
}
