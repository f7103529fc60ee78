"""A reviewer's decisions. The log is authoritative; each verdict is copied to its pair for fast queries."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from melt_plugin.explain import EvidenceStore, Statement
from melt_plugin.explain.schema import STATEMENT_CONDITION
from melt_server.review.identifiers import Renames

_INSERT_LOG_SQL = """
    REPLACE INTO log (source, target, relation, step, verdict, source_label, target_label, tab)
    SELECT s.iri, t.iri, relation, :step, verdict, s.label, t.label, :tab
    FROM pairs CROSS JOIN entities s ON s.id = source CROSS JOIN entities t ON t.id = target WHERE """
#: SQL condition: no later step changed a statement of the step `own.step`.
_NOT_SUPERSEDED = """NOT EXISTS (SELECT 1 FROM log same JOIN log later USING (source, target, relation)
    WHERE same.step = own.step AND later.step > own.step)"""


class Decision(NamedTuple):
    """The latest log row for a statement. It uses IRIs, because entity ids change between matches."""

    source: str
    target: str
    relation: str
    verdict: str | None
    source_label: str
    target_label: str

    def get_or_add_statement(self, evidence_store: EvidenceStore) -> Statement:
        """Return the statement by entity ids, adding missing entities on their original sides."""
        source = evidence_store.get_or_add_entity(0, self.source, self.source_label)
        return Statement(
            source, evidence_store.get_or_add_entity(1, self.target, self.target_label), self.relation
        )


_COLUMNS = ", ".join(Decision._fields)


def record_decisions(
    evidence_store: EvidenceStore,
    verdicts: Iterable[tuple[Statement, str | None]],
    step: int,
    tab: str | None,
) -> None:
    """Record `verdicts` under the number `step`. A verdict of None clears the decision."""
    for statement, verdict in verdicts:
        evidence_store.set_pair(statement, verdict=verdict, revision=step)
        evidence_store.query(_INSERT_LOG_SQL + STATEMENT_CONDITION, step=step, tab=tab, **statement._asdict())


def get_last_step(connection: sqlite3.Connection, tab: str | None = None, since: int | None = None) -> int:
    """Return the step to undo next, or 0.

    With `since`, only the steps of `tab` count, and the steps up to that revision that no tab made.
    """
    sql = f"""SELECT step FROM log own WHERE step > 0
        AND (:since IS NULL OR tab = :tab OR tab IS NULL AND step <= :since)
        AND {_NOT_SUPERSEDED} ORDER BY step DESC LIMIT 1"""
    return next((step for (step,) in connection.execute(sql, {"tab": tab, "since": since})), 0)


def is_step_active(connection: sqlite3.Connection, step: int) -> bool:
    """Return whether `step` is neither undone nor superseded."""
    sql = (
        "SELECT 1 FROM (SELECT step FROM log WHERE step = ? AND step > 0 LIMIT 1) own WHERE "
        f"{_NOT_SUPERSEDED}"
    )
    return connection.execute(sql, (step,)).fetchone() is not None


def undo_step(evidence_store: EvidenceStore, step: int, revision: int) -> dict[Statement, str | None]:
    """Undo the active step `step`, and return the verdict that it had given each of its statements."""
    sql = f"DELETE FROM log WHERE step = :step RETURNING {_COLUMNS}"
    undone_verdicts = {}
    for decision in map(Decision._make, evidence_store.query(sql, step=step).fetchall()):
        sql = f"SELECT verdict FROM log WHERE {STATEMENT_CONDITION} ORDER BY step DESC"
        previous_row = evidence_store.query(sql, **decision._asdict()).fetchone()
        statement = decision.get_or_add_statement(evidence_store)
        evidence_store.set_pair(statement, verdict=previous_row and previous_row[0], revision=revision)
        undone_verdicts[statement] = decision.verdict
    return undone_verdicts


def rename_in_log(connection: sqlite3.Connection, renames: Renames) -> None:
    """Apply `renames` to all rows of the log at once, since one row's new IRI may be another's old one."""
    if any(renames):
        rows = connection.execute("DELETE FROM log RETURNING *").fetchall()
        connection.executemany(
            "REPLACE INTO log VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (renames[0].get(source, source), renames[1].get(target, target), *rest)
                for source, target, *rest in rows
            ),
        )


def sync_with_log(evidence_store: EvidenceStore) -> None:
    """Log the imported verdicts of a new match, then apply the logged decisions to its pairs."""
    # Imported verdicts are step 0, so any decision made in review overrides them.
    evidence_store.query(f"{_INSERT_LOG_SQL} verdict NOT NULL", step=0, tab=None)
    for decision in get_latest_decisions(evidence_store.connection):
        evidence_store.set_pair(decision.get_or_add_statement(evidence_store), verdict=decision.verdict)


def get_latest_decisions(connection: sqlite3.Connection) -> list[Decision]:
    return list(map(Decision._make, connection.execute(f"SELECT {_COLUMNS} FROM decisions")))
