"""Migrates a review from format 1 (release 0.1.0) to the current format.

The original is copied to `BACKUP_DIRECTORY`, the evidence is converted into a new run directory, and one
commit switches the review to it. So after a failed or interrupted migration the review is still in format 1.
"""

import io
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from werkzeug.datastructures import FileStorage

from melt_plugin import Alignment, Correspondence, InputError, read_alignment
from melt_plugin.evaluate.assertions import get_assertion
from melt_plugin.explain import EvidenceStore, schema
from melt_plugin.explain.evidence_store import VANISHED_STATES, get_entity_state
from melt_plugin.explain.imported_alignment import import_alignment
from melt_plugin.explain.search import build_search_text
from melt_server.review import decisions
from melt_server.review.database import attach_database, connect, get_version
from melt_server.review.job import INTERRUPTED_MESSAGE
from melt_server.review.schema import EVIDENCE_FILE, REVIEW_FILE, TABLES
from melt_server.review.titles import build_title
from melt_server.review.uploads import copy_upload

BACKUP_DIRECTORY = "format-1"
#: A fixed name, so that the next attempt replaces what an interrupted one left.
_RUN_DIRECTORY = "run-migrated"
#: Format 1 had one row for a pair, whose evidence was for equivalence whatever its relation.
_COPY_EVIDENCE_SQL = f"""
INSERT INTO about SELECT * FROM old.about WHERE name != 'metadata';
INSERT INTO entities SELECT id, side, iri, label, kind,
    state_of(iri, state), family, words(iri, label, words)
    FROM old.entities WHERE iri != '';
INSERT INTO names SELECT * FROM old.names ORDER BY rowid;
INSERT INTO attributes SELECT * FROM old.attributes;
INSERT INTO edges SELECT * FROM old.edges;
INSERT INTO pairs (
    source, target, standing, confidence, score, listed, eligible, doubt, kind, vanished, views, shares, clash
) SELECT source, target, iif(standing = 'opened', iif(score IS NULL, 'unscored', 'scored'), standing),
    iif(listed, CAST(format('%.4g', confidence) AS REAL), confidence), score, listed, eligible, doubt, p.kind,
    s.state IN {VANISHED_STATES} OR t.state IN {VANISHED_STATES}, views, shares, clash
    FROM old.pairs p JOIN main.entities s ON s.id = source JOIN main.entities t ON t.id = target;
"""
_IMPORTED_CELLS_SQL = """SELECT s.iri, t.iri, relation, confidence, provenance FROM old.pairs
    JOIN old.entities s ON s.id = source JOIN old.entities t ON t.id = target WHERE standing = 'opened'"""
#: Format 1 identified the other pairs of a conflict by their labels.
_PAIR_BY_LABELS_SQL = """SELECT s.iri, t.iri FROM entities s
    JOIN pairs ON source = s.id JOIN entities t ON t.id = target
    WHERE s.side = 0 AND s.label = ? COLLATE NOCASE AND t.label = ? ORDER BY confidence DESC"""

type _Cells = dict[tuple[str, str], Correspondence]


def migrate_review(directory: Path) -> None:
    """Convert the review in `directory` in place, keeping the original in its `BACKUP_DIRECTORY`."""
    if old_run := _convert_review(directory, directory):
        shutil.rmtree(old_run)


def convert_to_copy(directory: Path, copy_directory: Path) -> Path:
    """Convert the review in `directory`, which is only read, into `copy_directory`, and return that."""
    with closing(connect(directory / REVIEW_FILE)) as connection:
        if get_version(connection) != 1:
            return directory
        (copy_directory / REVIEW_FILE).write_bytes(connection.serialize())
    _convert_review(directory, copy_directory)
    return copy_directory


def _convert_review(original_directory: Path, directory: Path) -> Path | None:
    """Convert the database in `directory`, whose run is in `original_directory`. Return the old run."""
    with closing(connect(directory / REVIEW_FILE)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        # A concurrent request may have migrated it already.
        if get_version(connection) != 1:
            return None
        old_review = connection.execute("SELECT * FROM review").fetchone()
        old_run: Path | None = old_review["run"] and original_directory / old_review["run"]
        original_database = connection.serialize()
        log_rows = connection.execute("SELECT * FROM log").fetchall()
        connection.executescript(f"DROP VIEW decisions; DROP TABLE log; DROP TABLE review; {TABLES}")
        connection.execute(
            "INSERT INTO review (created, files, threshold, revision, failure) VALUES (?, ?, ?, ?, ?)",
            (
                *(old_review["created"], old_review["files"], old_review["threshold"]),
                *(
                    max((row["step"] for row in log_rows), default=0),
                    None if old_review["run"] else INTERRUPTED_MESSAGE,
                ),
            ),
        )
        run_directory = directory / _RUN_DIRECTORY
        try:
            if old_run:
                _convert_run(connection, log_rows, old_run, run_directory, json.loads(old_review["files"]))
            if directory == original_directory:
                _write_backup(directory / BACKUP_DIRECTORY, original_database, old_run)
        except BaseException:
            shutil.rmtree(run_directory, ignore_errors=True)
            raise
        connection.execute("COMMIT")
    return old_run


def _write_backup(backup_directory: Path, database: bytes, run: Path | None) -> None:
    backup_directory.mkdir(mode=0o700, exist_ok=True)
    copy_upload(FileStorage(io.BytesIO(database)), backup_directory / REVIEW_FILE)
    if run:
        (backup_directory / run.name).mkdir(mode=0o700, exist_ok=True)
        for path in run.iterdir():
            copy_upload(path, backup_directory / run.name / path.name)


def _convert_run(
    connection: sqlite3.Connection,
    log_rows: list[sqlite3.Row],
    old_run: Path,
    run: Path,
    files: dict[str, str],
) -> None:
    shutil.rmtree(run, ignore_errors=True)
    run.mkdir(mode=0o700)
    _copy_log(connection, log_rows, _copy_run(old_run, run, files))
    attach_database(connection, run / EVIDENCE_FILE, "dossier", schema.VERSION)
    evidence_store = EvidenceStore(connection)
    decisions.sync_with_log(evidence_store)
    connection.execute("UPDATE review SET run = ?, title = ?", (run.name, build_title(files, evidence_store)))


def _copy_run(old_directory: Path, new_directory: Path, files: dict[str, str]) -> _Cells:
    """Convert the run in `old_directory` into `new_directory`. Return the cells that format 1 imported."""
    for field in files:
        copy_upload(old_directory / field, new_directory / field)
    (new_directory / EVIDENCE_FILE).touch(mode=0o600)
    with closing(connect(new_directory / EVIDENCE_FILE)) as connection:
        attach_database(connection, old_directory / EVIDENCE_FILE, "old", 1)
        connection.create_function("state_of", 2, get_entity_state)
        connection.create_function(
            "words", 3, lambda iri, label, words: build_search_text(iri, [label, *words.split("\n")[:-1]])
        )
        connection.executescript(f"BEGIN; {schema.TABLES} {_COPY_EVIDENCE_SQL} {schema.INDEXES}")
        evidence_store = EvidenceStore(connection)
        (metadata,) = connection.execute("SELECT value FROM old.about WHERE name = 'metadata'").fetchone()
        source, target = (graph["iri"] for graph in evidence_store.get_metadata("graphs"))
        header = {"source_iri": source, "target_iri": target, "metadata": json.loads(metadata)}
        evidence_store.set_metadata("heading", header)
        _convert_conflict_labels(connection)
        cells = {
            (source, target): Correspondence(source, target, relation, confidence, **json.loads(provenance))
            for source, target, relation, confidence, provenance in connection.execute(_IMPORTED_CELLS_SQL)
        }
        if "alignment" in files:
            _reimport_alignment(
                evidence_store, new_directory / "alignment", Alignment(list(cells.values()), **header)
            )
        connection.execute("COMMIT")
    return cells


def _convert_conflict_labels(connection: sqlite3.Connection) -> None:
    for row_id, conflict_json in connection.execute(
        "SELECT rowid, clash FROM pairs WHERE clash NOT NULL"
    ).fetchall():
        conflict = json.loads(conflict_json)
        iri_pairs = (
            connection.execute(_PAIR_BY_LABELS_SQL, labels).fetchone() for labels in conflict["with"]
        )
        conflict["with"] = [tuple(iris) for iris in iri_pairs if iris]
        connection.execute("UPDATE pairs SET clash = ? WHERE rowid = ?", (json.dumps(conflict), row_id))


def _reimport_alignment(evidence_store: EvidenceStore, upload: Path, fallback: Alignment) -> None:
    """Import `upload` again, since format 1 stored only part of it. Use `fallback` if it is unreadable."""
    notes = [
        note
        for note in evidence_store.get_metadata("notes") or ()
        if not note.startswith("cells that repeat a pair")
    ]
    try:
        alignment = read_alignment(upload, label="the opened alignment")
    except InputError as error:
        alignment = fallback
        notes.append(f"{error}. The review holds what was read of it when it began.")
    import_alignment(evidence_store, alignment)
    evidence_store.set_metadata("notes", notes)


def _copy_log(connection: sqlite3.Connection, log_rows: list[sqlite3.Row], imported_cells: _Cells) -> None:
    for row in log_rows:
        cell = imported_cells.get((row["source"], row["target"]))
        # Imported verdicts (step 0) are restored from the alignment itself.
        if cell and row["step"] == 0:
            continue
        if not cell or cell.relation != row["relation"]:
            cell = Correspondence(row["source"], row["target"], row["relation"])
        relation, denied = get_assertion(cell)
        # Format 1 exported a denial as a denial, whether it was accepted or rejected.
        verdict = "rejected" if denied and row["verdict"] else row["verdict"]
        connection.execute(
            """REPLACE INTO log VALUES (
            :source, :target, :relation, :step, :verdict, :source_label, :target_label, :decided, NULL)""",
            dict(row) | {"relation": relation, "verdict": verdict},
        )
