"""Result files of URL-encoded requests, which the client reads after the response."""

import secrets
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

_CLEANUP_INTERVAL_SECONDS = 60


class ResultStore:
    """A directory whose files are deleted once they are `ttl_seconds` old."""

    def __init__(self, directory: Path, ttl_seconds: float) -> None:
        directory.mkdir()
        self.directory = directory
        self._ttl_seconds = ttl_seconds
        Thread(target=self._run_cleanup_loop, daemon=True).start()

    def add_result(self, result: Path) -> Path:
        """Move `result` into the directory under an unguessable name, and return its new path."""
        return result.rename(self.directory / f"{secrets.token_hex(16)}.rdf")

    def delete_expired(self) -> None:
        for path in self.directory.glob("*.rdf"):
            # MELT's executor deletes results too.
            with suppress(FileNotFoundError):
                if time.time() - path.stat().st_mtime > self._ttl_seconds:
                    path.unlink()

    def _run_cleanup_loop(self) -> None:
        while True:
            time.sleep(_CLEANUP_INTERVAL_SECONDS)
            self.delete_expired()
