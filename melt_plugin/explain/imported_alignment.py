"""Imports an external alignment losslessly into an evidence store, as the alignment under review."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

from melt_plugin.alignment import Alignment, Correspondence
from melt_plugin.evaluate.assertions import get_assertion, is_decided
from melt_plugin.explain.evidence_store import EvidenceStore, Statement
from melt_plugin.explain.schema import STATEMENT_CONDITION
from melt_plugin.explain.uncertainty import rank_by_uncertainty

#: An optional field of a cell is stored only if it differs from its default.
_DEFAULTS = asdict(Correspondence("", ""))


def import_alignment(evidence_store: EvidenceStore, alignment: Alignment) -> None:
    """List the statements of `alignment` instead of RobINT's. Several cells may map to one statement."""
    evidence_store.query("UPDATE pairs SET listed = 0, eligible = 0, confidence = score")
    graph_iris, reversed_count = evidence_store.get_graph_iris(), 0
    statements: dict[Statement, list[Correspondence]] = defaultdict(list)
    for cell in alignment:
        statement, is_reversed = evidence_store.get_or_add_statement(graph_iris, cell)
        store_cell(evidence_store, statement, cell, is_reversed=is_reversed)
        statements[statement].append(cell)
        reversed_count += is_reversed
    for statement, cells in statements.items():
        positive_cells = [cell for cell in cells if not get_assertion(cell).denied]
        evidence_store.set_pair(
            statement,
            verdict=get_imported_verdict(cells),
            confidence=max(cell.confidence for cell in positive_cells or cells),
            standing="opened",
            listed=1,
            eligible=bool(positive_cells),
            denied=not positive_cells,
        )
    evidence_store.threshold = min([0, *(cell.confidence for cell in alignment)])
    evidence_store.include_vanished = True
    # Without the empty fields, which an earlier release that reads this format may not have.
    header = {name: value for name, value in vars(alignment).items() if value and name != "correspondences"}
    header = {"source_iri": None, "target_iri": None, "metadata": {}} | header
    for name, value in {
        "threshold": evidence_store.threshold,
        "floor": evidence_store.threshold,
        "heading": header,
        "opened": True,
        "format": alignment.format,
        "turned": 2 * reversed_count > len(alignment),
    }.items():
        evidence_store.set_metadata(name, value)
    rank_by_uncertainty(evidence_store)


def get_imported_verdict(cells: Sequence[Correspondence]) -> str | None:
    """Return the human decision recorded in `cells`, or None if there is none or the cells disagree."""
    denials = {get_assertion(cell).denied for cell in cells}
    if len(denials) != 1 or not any(map(is_decided, cells)):
        return None
    return "rejected" if denials.pop() else "accepted"


def store_cell(
    evidence_store: EvidenceStore, statement: Statement, cell: Correspondence, *, is_reversed: bool
) -> None:
    stored_fields = {
        name: getattr(cell, name)
        for name, default in _DEFAULTS.items()
        if name in ("source", "target") or getattr(cell, name) != default
    }
    evidence_store.connection.execute(
        "INSERT INTO cells VALUES (NULL, ?, ?, ?, ?, ?)", (*statement, is_reversed, json.dumps(stored_fields))
    )


def deserialize_cell(cell_json: str) -> Correspondence:
    return Correspondence(**json.loads(cell_json))


def get_imported_cells(
    evidence_store: EvidenceStore, statement: Statement
) -> list[tuple[Correspondence, bool]]:
    """Return the imported cells that assert or deny `statement`, each with whether it is target first."""
    sql = f"SELECT cell, turned FROM cells WHERE {STATEMENT_CONDITION} ORDER BY place"
    return [
        (deserialize_cell(cell), bool(is_reversed))
        for cell, is_reversed in evidence_store.query(sql, **statement._asdict())
    ]
