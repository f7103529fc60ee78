"""Explanations of why a pair was or was not matched.

A match is recorded once in an evidence store: SQLite tables of both graphs and of every scored pair. `robint
explain`, `robint report` and the review page read from the store and need no model.
"""

from melt_plugin.explain.evidence_store import EvidenceStore, Statement
from melt_plugin.explain.model import Explanation
from melt_plugin.explain.pair import explain_statement

__all__ = ["EvidenceStore", "Explanation", "Statement", "explain_statement"]
