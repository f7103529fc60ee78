"""A review's match, as run in the worker process.

The job and the server share only the run directory. The job writes a progress file there, and the server
cancels by deleting the directory, which makes the job's next write fail.
"""

import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from logging.handlers import BufferingHandler

import melt_plugin
from melt_plugin import Alignment, Correspondence, Settings
from melt_plugin.explain import EvidenceStore
from melt_plugin.explain.imported_alignment import import_alignment
from melt_plugin.explain.orientation import GraphIris
from melt_plugin.pipeline.recording.match_writer import record_match
from melt_plugin.pipeline.recording.vector_writer import record_vectors
from melt_server.review.database import connect
from melt_server.review.decisions import Decision
from melt_server.review.identifiers import Renames
from melt_server.review.inputs import Inputs, read_inputs
from melt_server.review.progress import append_progress
from melt_server.review.rematch import Rematch
from melt_server.review.schema import EVIDENCE_FILE
from melt_server.task import Task

INTERRUPTED_MESSAGE = "the server was stopped before the match had finished"
_MAX_WARNINGS = 1000


@dataclass(frozen=True)
class Job(Task):
    """Matches `source` and `target`, optionally with an `alignment`, and writes an evidence store."""

    decisions: Sequence[Decision]
    rematch: Rematch | None

    def run(self, defaults: Settings, max_bytes: int | None = None) -> None:
        try:
            self._match_and_record(defaults, max_bytes)
        except Exception:
            # Cancellation is not an error, and must not restart the worker and unload its model.
            if self.result.parent.exists():
                raise

    def _match_and_record(self, defaults: Settings, max_bytes: int | None) -> None:
        with _capture_warnings() as warnings:
            inputs, renames = self._read_inputs(defaults, max_bytes)
            decisions = [
                item._replace(
                    source=renames[0].get(item.source, item.source),
                    target=renames[1].get(item.target, item.target),
                )
                for item in self.decisions
            ]
            graph_iris, imported = GraphIris(inputs.source.iris, inputs.target.iris), inputs.alignment
            analysis = melt_plugin.Matcher(replace(defaults, ray=None)).analyse(
                inputs.source,
                inputs.target,
                seeds=_build_seeds(decisions, graph_iris),
                candidates=imported and graph_iris.get_candidates(imported),
                progress=self._report_progress,
            )
            self._report_progress("saving", 0, 1)
            self.result.touch(mode=0o600)
            with closing(sqlite3.connect(self.result)) as connection, connection:
                evidence_store = record_match(connection, analysis)
                record_vectors(evidence_store, analysis)
                # Before the import, so that a cell with a vanished term resolves to the decided statement.
                for decision in decisions:
                    decision.get_or_add_statement(evidence_store)
                if imported is not None:
                    import_alignment(evidence_store, imported)
                evidence_store.set_metadata("renames", renames)
                evidence_store.set_metadata("annotated", inputs.is_renewed)
                evidence_store.set_metadata(
                    "files", {field: item.label for field, item in inputs.documents.items()}
                )
                evidence_store.set_metadata(
                    "notes", list(dict.fromkeys(item.getMessage() for item in warnings))
                )

    def _read_inputs(self, defaults: Settings, max_bytes: int | None) -> tuple[Inputs, Renames]:
        inputs = read_inputs(self.documents, max_bytes, self._report_progress)
        if self.rematch is None:
            return inputs, [{}, {}]
        with closing(connect(self.rematch.previous_run / EVIDENCE_FILE)) as connection:
            old_store = EvidenceStore(connection)
            inputs = self.rematch.revise_inputs(inputs, old_store, defaults, max_bytes, self._report_progress)
            return inputs, self.rematch.find_renames(inputs, old_store)

    def _report_progress(self, stage: str, done: int, total: int) -> None:
        append_progress(self.result.parent, stage, done, total)


def _build_seeds(decisions: Sequence[Decision], graph_iris: GraphIris) -> Alignment:
    """Return the equivalence verdicts, except for vanished pairs, which the matcher would try reversed."""
    return Alignment(
        [
            Correspondence(decision.source, decision.target, "=" if decision.verdict == "accepted" else "%")
            for decision in decisions
            if decision.verdict
            and decision.relation == "="
            and graph_iris.contains_pair(decision.source, decision.target)
        ]
    )


@contextmanager
def _capture_warnings() -> Iterator[list[logging.LogRecord]]:
    """Collect logged warnings for the review page, whose user cannot see the server's log."""
    handler = BufferingHandler(_MAX_WARNINGS)
    loggers = [logging.getLogger(name) for name in ("melt_plugin", __package__)]
    handler.setLevel(logging.WARNING)
    for logger in loggers:
        logger.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
