"""The reviews on disk. docs/review.md describes the format."""

import json
import re
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from threading import Lock

from werkzeug.exceptions import Conflict, NotFound

from melt_plugin.explain import EvidenceStore
from melt_plugin.explain.schema import VERSION as EVIDENCE_VERSION
from melt_server.review.database import attach_database, check_version, connect, get_version
from melt_server.review.migration import convert_to_copy, migrate_review
from melt_server.review.rows import is_row_review
from melt_server.review.schema import EVIDENCE_FILE, REVIEW_FILE, TABLES, VERSION

_ID_PATTERN = re.compile(r"[0-9a-f]{16}")


@dataclass(frozen=True)
class Review:
    """A snapshot of one review at the start of a transaction."""

    directory: Path
    connection: sqlite3.Connection
    created: str
    #: The names of the uploaded files, by field.
    files: dict[str, str]
    title: str | None
    #: The directory of the latest finished match.
    run: Path | None
    #: The threshold that the reviewer chose, if any.
    threshold: float | None
    #: Incremented by every decision, undo, threshold change and finished match.
    revision: int
    #: The revisions of the latest match and of the latest threshold change.
    matched_at: int
    moved_at: int
    #: Why the latest match that was started has no result.
    failure: str | None

    def attach_evidence_store(self, run: Path | None = None) -> EvidenceStore:
        """Attach the evidence store of `run` (default: the latest), so both files commit atomically.

        Call it once.
        """
        run = run or self.run
        if run is None:
            raise Conflict(self.failure or "this review has no finished match; start a new review")
        attach_database(self.connection, run / EVIDENCE_FILE, "dossier", EVIDENCE_VERSION)
        evidence_store = EvidenceStore(self.connection, self.threshold)
        # An annotation follows its list, so a row that was removed from the list is not exported.
        evidence_store.include_vanished &= not is_row_review(evidence_store)
        return evidence_store

    def update(self, **columns: object) -> None:
        assignments = ", ".join(f"{name} = :{name}" for name in columns)
        self.connection.execute(f"UPDATE review SET {assignments}", columns)

    def increment_revision(self) -> int:
        """Store and return the revision for this transaction's change."""
        self.update(revision=self.revision + 1)
        return self.revision + 1


class ReviewStore:
    """A directory with a subdirectory for each review. Nothing is written before the first review."""

    def __init__(self, directory: Path, temp_directory: Path) -> None:
        self._directory, self._temp_directory = directory.absolute(), temp_directory
        self._conversion_lock = Lock()
        #: The converted copy of each review in format 1 that has been read, by its file's path and mtime.
        self._copies: dict[tuple[Path, int], Path] = {}

    def list_names(self) -> list[str]:
        directory_names = (path.parent.name for path in self._directory.glob(f"*/{REVIEW_FILE}"))
        return [name for name in directory_names if _ID_PATTERN.fullmatch(name)]

    def create_review(self, files: dict[str, str]) -> str:
        self._directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        directory = self._directory / secrets.token_hex(8)
        directory.mkdir(mode=0o700)
        # Use a temporary name until the schema is complete, since reviews may be listed concurrently.
        (temporary_path := directory / "draft").touch(mode=0o600)
        with closing(connect(temporary_path)) as connection:
            connection.executescript(TABLES)
            connection.execute("INSERT INTO review (files) VALUES (?)", (json.dumps(files),))
        temporary_path.rename(directory / REVIEW_FILE)
        return directory.name

    def delete_review(self, name: str) -> None:
        shutil.rmtree(directory := self._get_directory(name))
        with self._conversion_lock:
            for key in [key for key in self._copies if key[0] == directory]:
                shutil.rmtree(self._copies.pop(key))

    @contextmanager
    def open(self, name: str, *, write: bool = False) -> Iterator[Review]:
        """Open the review `name` in a transaction, which commits unless the block raises an exception.

        Only `write` changes its files. So a review in format 1 is read from a temporary converted copy, and
        migrated by the first change.
        """
        directory = self._get_directory(name)
        with closing(connect(directory / REVIEW_FILE)) as connection:
            is_format_1 = get_version(connection) == 1
        if is_format_1:
            with self._conversion_lock:
                directory = self._convert_format_1(directory, in_place=write)
        with closing(connect(directory / REVIEW_FILE)) as connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            check_version(connection, "main", VERSION)
            row = dict(connection.execute("SELECT * FROM review").fetchone())
            row |= {"files": json.loads(row["files"]), "run": row["run"] and directory / row["run"]}
            yield Review(directory, connection, **row)
            connection.execute("COMMIT")

    def _convert_format_1(self, directory: Path, *, in_place: bool) -> Path:
        """Return the directory that has the review of `directory` in the current format."""
        if in_place:
            migrate_review(directory)
            return directory
        key = directory, (directory / REVIEW_FILE).stat().st_mtime_ns
        if key not in self._copies:
            self._copies[key] = convert_to_copy(directory, Path(mkdtemp(dir=self._temp_directory)))
        return self._copies[key]

    def _get_directory(self, name: str) -> Path:
        if not (_ID_PATTERN.fullmatch(name) and (self._directory / name / REVIEW_FILE).is_file()):
            raise NotFound("there is no such review; it may have been deleted")
        return self._directory / name
