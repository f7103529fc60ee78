"""Opens the SQLite files of a review."""

import sqlite3
from pathlib import Path

from melt_plugin import InputError

_BUSY_TIMEOUT_SECONDS = 60


def connect(path: Path) -> sqlite3.Connection:
    """Connect to the existing database at `path`. The caller begins and commits; closing rolls back."""
    # The default rollback journal, since only that commits several files atomically.
    connection = sqlite3.connect(
        _to_read_write_uri(path), uri=True, timeout=_BUSY_TIMEOUT_SECONDS, autocommit=True
    )
    connection.row_factory = sqlite3.Row
    connection.execute("PRAGMA synchronous = EXTRA")
    return connection


def attach_database(connection: sqlite3.Connection, path: Path, schema: str, expected_version: int) -> None:
    connection.execute(f"ATTACH ? AS {schema}", (_to_read_write_uri(path),))
    check_version(connection, schema, expected_version)


def get_version(connection: sqlite3.Connection, schema: str = "main") -> int:
    stored_version: int = connection.execute(f"PRAGMA {schema}.user_version").fetchone()[0]
    return stored_version


def check_version(connection: sqlite3.Connection, schema: str, expected_version: int) -> None:
    if (stored_version := get_version(connection, schema)) != expected_version:
        raise InputError(
            f"this review is stored in format {stored_version}, "
            f"and this RobINT reads format {expected_version}; "
            "open it with the release that wrote it"
        )


def _to_read_write_uri(path: Path) -> str:
    return f"{path.as_uri()}?mode=rw"
