"""The disk cache: SQLite files in the user's cache directory, safe for concurrent and killed runs."""

import logging
import sqlite3
import time
import weakref
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from melt_plugin.common.io.directories import get_cache_directory

log = logging.getLogger(__name__)

#: Above this size, `BlobCache` evicts its least recently used values.
MAX_CACHE_BYTES = 4 * 2**30
#: SQLite errors caused by the disk, by other processes or by one value. Any other means a corrupt file.
_NON_CORRUPTION_ERRORS = (
    "BUSY", "LOCKED", "PROTOCOL", "FULL", "IOERR", "NOMEM", "CANTOPEN", "PERM", "READONLY", "TOOBIG"
)  # fmt: skip
_BLOB_SCHEMA = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS vectors (key BLOB NOT NULL UNIQUE, day INTEGER NOT NULL, vector BLOB NOT NULL);
    CREATE INDEX IF NOT EXISTS vectors_by_day ON vectors (day);
"""
_USED_BYTES_SQL = """SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
_EVICTION_SQL = "DELETE FROM vectors WHERE rowid IN (SELECT rowid FROM vectors ORDER BY day, rowid LIMIT ?)"


class CacheDatabase:
    """One cache file, opened on first use. No failure of it ends a run, since no job needs the cache.

    `file_name` includes the version of `schema`. A corrupt file is replaced only if it is `disposable`.
    """

    def __init__(self, file_name: str, schema: str, *, disposable: bool) -> None:
        self._path: Path | None = get_cache_directory() / file_name
        self._schema, self._disposable = schema, disposable
        self._connection: sqlite3.Connection | None = None

    def run_transaction[T](self, operation: Callable[[sqlite3.Connection], T]) -> T | None:
        """Return the result of `operation`, or None once an error has disabled the cache."""
        while self._path:
            try:
                with self._connection or self._connect(self._path) as connection:
                    return operation(connection)
            # SQLite quotes a damaged schema in its message, which Python then cannot decode.
            except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
                self._recover_from_error(self._path, error)
        return None

    def _connect(self, path: Path) -> sqlite3.Connection:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
        self._connection = sqlite3.connect(path, timeout=30, check_same_thread=False)
        weakref.finalize(self, self._connection.close)
        self._connection.executescript(self._schema)
        return self._connection

    def _recover_from_error(self, path: Path, error: Exception) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
        code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
        if not self._disposable or isinstance(error, OSError) or code.startswith(_NON_CORRUPTION_ERRORS):
            level = logging.INFO if self._disposable else logging.WARNING
            log.log(level, "%s: the cache is not used (%s); repair or delete the file", path, error)
            self._path = None
            return
        log.info("%s: the cache is damaged, and is being rebuilt", path)
        # A second failure disables the cache.
        self._disposable = False
        for suffix in ("-wal", "-shm", ""):
            with suppress(OSError):
                Path(f"{path}{suffix}").unlink()


class BlobCache:
    """Checksummed values of under 1 GB each, by key, with least-recently-used eviction."""

    def __init__(self) -> None:
        self._database = CacheDatabase("vectors-1.sqlite", _BLOB_SCHEMA, disposable=True)
        self._day = int(time.time() // 86_400)

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """Return the intact values among those of `keys`, which are at most 30,000."""
        return self._database.run_transaction(lambda connection: self._read_rows(connection, keys)) or {}

    def put(self, values: Mapping[bytes, bytes]) -> None:
        self._database.run_transaction(lambda connection: self._write_rows(connection, values))

    def _read_rows(self, connection: sqlite3.Connection, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        condition = f"key IN ({','.join('?' * len(keys))})"
        query = f"SELECT CAST(key AS BLOB), day, CAST(vector AS BLOB) FROM vectors WHERE {condition}"
        rows = connection.execute(query, keys).fetchall()
        stale_keys = [(self._day, key) for key, day, _ in rows if day != self._day]
        connection.executemany("UPDATE vectors SET day = ? WHERE key = ?", stale_keys)
        return {
            key: value
            for key, _, row in rows
            if key and row and row[-4:] == _compute_checksum(key, value := row[:-4])
        }

    def _write_rows(self, connection: sqlite3.Connection, values: Mapping[bytes, bytes]) -> None:
        rows = [(key, self._day, value + _compute_checksum(key, value)) for key, value in values.items()]
        connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
        while connection.execute(_USED_BYTES_SQL).fetchone()[0] > MAX_CACHE_BYTES:
            if not connection.execute(_EVICTION_SQL, [len(rows)]).rowcount:
                break


def _compute_checksum(key: bytes, value: bytes) -> bytes:
    """Return the CRC-32 of both. SQLite would return a corrupt value, or another key's, without an error."""
    return zlib.crc32(value, zlib.crc32(key)).to_bytes(4)
