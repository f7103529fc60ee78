"""Writes a finished match into an evidence store."""

import json
import sqlite3
from collections.abc import Iterator, Mapping

from torch import Tensor

from melt_plugin.explain.evidence_store import EvidenceStore, Statement
from melt_plugin.explain.record_comparison import FieldPair
from melt_plugin.explain.schema import INDEXES, TABLES
from melt_plugin.explain.uncertainty import rank_by_uncertainty
from melt_plugin.matching.selection.policy import DEFAULT_THRESHOLD
from melt_plugin.pipeline.analysis import Analysis
from melt_plugin.pipeline.recording.graph_writer import record_graphs
from melt_plugin.pipeline.result import round_confidence

#: A pair with a lower confidence is shown only as a competitor of another pair.
MIN_LISTED_CONFIDENCE = 0.1


def record_match(connection: sqlite3.Connection, analysis: Analysis) -> EvidenceStore:
    """Write `analysis` into the empty database of `connection` and return its evidence store."""
    connection.executescript(TABLES)
    alignment, threshold = analysis.alignment, analysis.plan.policy.threshold
    if threshold is None:
        # AMD and subsumption have their own thresholds.
        threshold = min([DEFAULT_THRESHOLD, *(cell.confidence for cell in alignment)])
    evidence_store = EvidenceStore(connection, threshold)
    metadata = {
        "graphs": [{"label": graph.label, "iri": graph.iri} for graph in analysis.task.graphs],
        "heading": {
            "source_iri": alignment.source_iri,
            "target_iri": alignment.target_iri,
            "metadata": dict(alignment.metadata),
            "source_namespace": analysis.plan.source_namespace,
            "target_namespace": analysis.plan.target_namespace,
        },
        "threshold": threshold,
        "floor": min(MIN_LISTED_CONFIDENCE, threshold),
        "subsumption": analysis.plan.subsumption,
        "field_pairs": _get_field_pairs(analysis),
    }
    for name, value in metadata.items():
        evidence_store.set_metadata(name, value)
    kinds = record_graphs(connection, analysis)
    connection.executemany(
        """INSERT INTO pairs (source, target, standing, confidence, score, kind, views, shares)
        VALUES (?1, ?2, 'scored', ?3, ?3, ?4, ?5, ?6)""",
        _build_pair_rows(analysis, kinds),
    )
    connection.executescript(INDEXES)
    _mark_listed_pairs(evidence_store, analysis)
    _record_outcomes(evidence_store, analysis)
    rank_by_uncertainty(evidence_store)
    connection.commit()
    return evidence_store


def _get_field_pairs(analysis: Analysis) -> list[FieldPair]:
    find_entity, links = analysis.task.find_entity, analysis.table_links
    return [
        FieldPair(find_entity(0, source), find_entity(1, target), factor, *month_first)
        for source, target, factor, month_first in (links.get_field_pairs() if links else ())
    ]


def _build_pair_rows(analysis: Analysis, kinds: list[str]) -> Iterator[tuple[object, ...]]:
    scored_pairs = analysis.scored_pairs
    sources = scored_pairs.pairs.source.tolist()
    return zip(
        sources,
        scored_pairs.pairs.target.tolist(),
        scored_pairs.confidence.tolist(),
        (kinds[source] for source in sources),
        _serialize_rows(scored_pairs.views.columns, len(sources)),
        _serialize_rows(scored_pairs.contributions.columns, len(sources)),
        strict=True,
    )


def _serialize_rows(columns: Mapping[str, Tensor], row_count: int) -> Iterator[str | None]:
    # A template, because there can be millions of rows and json.dumps takes several times as long.
    template = "{" + ",".join(f"{json.dumps(name)}:%.3g" for name in columns) + "}"
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return (
        ((template % row).replace(":nan", ":null") for row in rows) if columns else iter([None] * row_count)
    )


def _mark_listed_pairs(evidence_store: EvidenceStore, analysis: Analysis) -> None:
    """List the alignment's cells, and the unselected pairs in scope that reach the store's floor."""
    task, scored_pairs, threshold = analysis.task, analysis.scored_pairs, evidence_store.threshold
    pairs, is_listed = scored_pairs.pairs, scored_pairs.confidence >= evidence_store.get_metadata("floor")
    is_listed &= analysis.mask_requested(pairs) & ~pairs.is_in(analysis.selection.pairs)
    is_listed &= ~task.excluded[pairs.source] & ~task.excluded[pairs.target]
    columns = (column[is_listed].tolist() for column in (pairs.source, pairs.target, scored_pairs.confidence))
    for source, target, score in zip(*columns, strict=True):
        # At or above the threshold, only selected pairs are eligible.
        confidence = round_confidence(score)
        evidence_store.set_pair(
            Statement(source, target), confidence=confidence, listed=1, eligible=confidence < threshold
        )
    for cell in analysis.alignment:
        source, target = task.find_entity(0, cell.source), task.find_entity(1, cell.target)
        assert source is not None and target is not None
        # Rounding must not move a selected pair's confidence below the threshold.
        confidence = max(cell.confidence, threshold)
        evidence_store.set_pair(
            Statement(source, target, cell.relation), confidence=confidence, listed=1, eligible=1
        )


def _record_outcomes(evidence_store: EvidenceStore, analysis: Analysis) -> None:
    constraints = analysis.constraints
    for state, pairs in (
        ("shared", constraints.shared_iri_pairs),
        ("seed", constraints.seeds),
        ("forbidden", constraints.forbidden),
    ):
        for source, target in zip(pairs.source.tolist(), pairs.target.tolist(), strict=True):
            evidence_store.set_pair(Statement(source, target), standing=state)
    for packed_pair, conflict in analysis.selection.conflicts.items():
        others = zip(
            conflict.conflicting_pairs.source.tolist(),
            conflict.conflicting_pairs.target.tolist(),
            strict=True,
        )
        details = {
            "class": evidence_store.get_term(conflict.unsatisfiable).label,
            "with": [[evidence_store.get_term(entity).iri for entity in other] for other in others],
        }
        removed = Statement(*divmod(packed_pair, 1 << 32))
        evidence_store.set_pair(removed, standing="repaired", eligible=0, clash=json.dumps(details))
