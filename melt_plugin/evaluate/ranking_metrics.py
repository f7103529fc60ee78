"""Hits@k and the mean reciprocal rank."""

import math
from collections.abc import Sequence

from melt_plugin.alignment.rankings import Query, Rankings

HITS_CUTOFFS = (1, 5, 10)


def compute_rank_metrics(ranks: Sequence[float]) -> dict[str, float]:
    """Return MRR and Hits@k from the 1-based `ranks` of the correct answers; a miss is infinity."""
    totals = {"MRR": sum(1 / rank for rank in ranks)}
    totals |= {f"Hits@{cutoff}": sum(rank <= cutoff for rank in ranks) for cutoff in HITS_CUTOFFS}
    return {name: total / len(ranks) for name, total in totals.items()} if ranks else {}


def evaluate_rankings(rankings: Rankings) -> dict[str, float]:
    """Return MRR and Hits@k over the queries that have an answer, or {} if none has."""
    return compute_rank_metrics([_get_answer_rank(query) for query in rankings.queries if query.answer])


def _get_answer_rank(query: Query) -> float:
    """Return the 1-based rank of `query.answer`, or infinity. Ties keep the file's order."""
    ranked = list(query.candidates)
    if query.scores is not None:
        scored_candidates = sorted(zip(query.scores, ranked, strict=True), key=lambda pair: -pair[0])
        ranked = [target for _, target in scored_candidates]
    return ranked.index(query.answer) + 1 if query.answer in ranked else math.inf
