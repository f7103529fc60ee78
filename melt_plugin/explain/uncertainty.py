"""The order in which pairs are presented for review."""

from melt_plugin.explain.evidence_store import EvidenceStore
from melt_plugin.matching.scoring.query_utility import compute_query_utility

#: An imported pair is ranked by RobINT's score for the equivalence of its entities.
_IMPORTED_RANK = """coalesce((SELECT score FROM pairs equal
    WHERE (equal.source, equal.target, equal.relation) = (pairs.source, pairs.target, '=')), 0)"""
#: The confidence of a pair that repair removed counts as at most 0.2 above the threshold.
_UTILITY_RANK = (
    """1 - query_utility(min(confidence, 1, iif(standing = 'repaired', :cutoff + 0.2, 1)), :cutoff)"""
)


def rank_by_uncertainty(evidence_store: EvidenceStore) -> None:
    """Set the integer sort key `doubt` of each listed pair; lists show the lowest first."""
    evidence_store.connection.create_function("query_utility", 2, compute_query_utility, deterministic=True)
    rank = _IMPORTED_RANK if evidence_store.get_metadata("opened") else _UTILITY_RANK
    sql = f"UPDATE pairs SET doubt = CAST(10000 * ({rank}) AS INTEGER) WHERE listed"
    evidence_store.query(sql, cutoff=evidence_store.get_metadata("threshold"))
