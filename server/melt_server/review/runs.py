"""Starts, monitors and cancels the matches of reviews. A review changes only when its match has finished."""

import json
import logging
import secrets
import shutil
import sqlite3
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from threading import Lock, Thread

from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import Conflict, NotFound

from melt_plugin import InputError
from melt_plugin.explain import EvidenceStore
from melt_server.match_queue import STOPPING, MatchQueue
from melt_server.review import decisions, rows
from melt_server.review.database import connect
from melt_server.review.decision_transfer import list_vanished_pairs, transfer_decided_pairs
from melt_server.review.job import INTERRUPTED_MESSAGE, Job
from melt_server.review.progress import PROGRESS_FILE, read_progress
from melt_server.review.rematch import Rematch
from melt_server.review.schema import EVIDENCE_FILE
from melt_server.review.store import Review, ReviewStore
from melt_server.review.titles import build_title
from melt_server.review.uploads import copy_upload, get_file_names
from melt_server.task import Document

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Run:
    directory: Path
    #: Whether the alignment under review (imported or RobINT's own) is from the same origin as before.
    same_alignment: bool


class RunManager:
    def __init__(self, store: ReviewStore, queue: MatchQueue) -> None:
        self._store, self._queue = store, queue
        self._lock = Lock()
        self._running: dict[str, _Run] = {}

    def start_match(
        self, name: str, uploads: Mapping[str, FileStorage], *, drop_alignment: bool = False
    ) -> None:
        """Start a match of the review `name`, with `uploads` replacing its stored files."""
        with self._lock:
            if name in self._running:
                raise Conflict("this review is being matched; wait for that, or cancel it")
            with self._store.open(name, write=True) as review:
                if review.run or not uploads.keys() >= review.files.keys():
                    # Fail now, rather than after the match, if the evidence is missing or in an unknown
                    # format.
                    review.attach_evidence_store()
                latest_decisions = decisions.get_latest_decisions(review.connection)
                # Stored in advance, since a killed server cannot record the failure.
                review.update(failure=INTERRUPTED_MESSAGE)
                directory = Path(mkdtemp(prefix="run-", dir=review.directory))
            drop_alignment &= "alignment" in review.files
            run = self._running[name] = _Run(directory, not drop_alignment and "alignment" not in uploads)
        files = review.files | get_file_names(uploads)
        try:
            for field in files:
                copy_upload(uploads.get(field) or Path(review.run or "", field), directory / field)
        except OSError as error:
            self._discard_run(name, run, f"the files could not be stored: {error.strerror}")
            raise
        documents = {field: Document(directory / field, label) for field, label in files.items()}
        rematch = Rematch(review.run, review.files, tuple(uploads), drop_alignment) if review.run else None
        job = Job(documents, directory / EVIDENCE_FILE, latest_decisions, rematch)
        Thread(target=self._run_job, args=(name, run, job)).start()

    def get_status(self, name: str) -> dict[str, object]:
        """Return the `progress` of the running match, or else the `failure` of the latest one."""
        # Hold the lock, so that a match cannot start or end between the two reads.
        with self._lock:
            if run := self._running.get(name):
                return {"progress": read_progress(run.directory), "failure": None}
            with self._store.open(name) as review:
                return {"progress": None, "failure": review.failure}

    def cancel_match(self, name: str) -> None:
        if run := self._running.get(name):
            self._discard_run(name, run, "the match was cancelled")

    def dismiss_failure(self, name: str) -> None:
        with self._lock, self._store.open(name, write=True) as review:
            if name not in self._running and review.run:
                review.update(failure=None)

    def _run_job(self, name: str, run: _Run, job: Job) -> None:
        if failure := self._queue.run(job):
            self._discard_run(name, run, INTERRUPTED_MESSAGE if failure is STOPPING else failure.message)
            return
        try:
            self._commit_run(name, run)
        except Exception as error:
            log.exception("a match could not be stored")
            self._discard_run(name, run, f"the match could not be stored: {error}")

    def _commit_run(self, name: str, run: _Run) -> None:
        with self._lock:
            if self._running.get(name) is not run:
                return
            used_titles = self._get_titles(excluded_name=name)
            with self._store.open(name, write=True) as review:
                new_store = review.attach_evidence_store(run.directory)
                _apply_review(review, new_store, same_alignment=run.same_alignment)
                files = new_store.get_metadata("files")
                same_files = review.title and files == review.files
                review.update(
                    run=run.directory.name,
                    files=json.dumps(files),
                    title=review.title if same_files else build_title(files, new_store, used_titles),
                    threshold=review.threshold if run.same_alignment else None,
                    matched_at=review.increment_revision(),
                    failure=None,
                )
            try:
                # Delete the previous run, and any left by a crash.
                for directory in set(review.directory.glob("run-*")) - {run.directory}:
                    _remove_directory(directory)
                (run.directory / PROGRESS_FILE).unlink()
            finally:
                # The review now depends on this run, so it must not be discarded.
                del self._running[name]

    def _get_titles(self, excluded_name: str) -> set[str]:
        titles = set()
        for name in set(self._store.list_names()) - {excluded_name}:
            with suppress(InputError, NotFound, OSError, sqlite3.Error), self._store.open(name) as review:
                titles.add(review.title or "")
        return titles

    def _discard_run(self, name: str, run: _Run, failure: str) -> None:
        with self._lock:
            if self._running.get(name) is not run:
                return
            try:
                _remove_directory(run.directory)
                with suppress(NotFound), self._store.open(name, write=True) as review:
                    review.update(failure=failure)
            finally:
                del self._running[name]


def _apply_review(review: Review, new_store: EvidenceStore, *, same_alignment: bool) -> None:
    """Apply the decisions of `review` to `new_store`, with what its previous match knew about them."""
    renames = new_store.get_metadata("renames")
    new_store.query("DELETE FROM about WHERE name = 'renames'")
    decisions.rename_in_log(review.connection, renames)
    decisions.sync_with_log(new_store)
    if review.run is None:
        return
    by_row = rows.is_row_review(new_store)
    with closing(connect(review.run / EVIDENCE_FILE)) as connection:
        old_store = EvidenceStore(connection, review.threshold)
        # An imported alignment lists its own vanished pairs, except an annotation, which is renewed.
        if by_row or (same_alignment and not new_store.get_metadata("opened")):
            list_vanished_pairs(old_store, new_store, renames, sides=(0,) if by_row else (0, 1))
        transfer_decided_pairs(old_store, new_store, renames)
    if by_row and new_store.get_metadata("annotated"):
        rows.hide_new_candidates(new_store)


def _remove_directory(directory: Path) -> None:
    # Rename first, so that a job that is still running cannot add files.
    # Windows refuses that while the job has a file open; the next finished match then removes the directory.
    with suppress(FileNotFoundError, PermissionError):
        shutil.rmtree(directory.rename(directory.with_name(f"run-{secrets.token_hex(8)}")))
