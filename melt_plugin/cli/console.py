"""Output on stderr: the library's log and, on a terminal, a progress line."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_ERASE_LINE = "\r\x1b[K"


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        erase = _ERASE_LINE if sys.stderr.isatty() else ""
        return f"{erase}{'warning: ' if record.levelno >= logging.WARNING else ''}{record.getMessage()}"


@contextmanager
def log_to_stderr(*, quiet: bool) -> Iterator[None]:
    """Write the library's log to stderr inside the `with` block; only warnings and errors if `quiet`."""
    logger, handler = logging.getLogger("melt_plugin"), logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter())
    level = logger.level
    logger.setLevel(logging.WARNING if quiet else logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


@contextmanager
def show_progress(*, quiet: bool, prefix: str = "") -> Iterator[Callable[[str, int, int], None] | None]:
    """Yield a progress callback that updates one terminal line, or None if `quiet` or stderr is not a
    terminal.
    """
    if quiet or not sys.stderr.isatty():
        yield None
        return

    def print_progress(stage: str, completed: int, total: int) -> None:
        count = f" {completed:,}/{total:,}" if total > 1 else ""
        print(f"{_ERASE_LINE}{prefix}{stage}{count}", end="", file=sys.stderr, flush=True)

    try:
        yield print_progress
    finally:
        print(_ERASE_LINE, end="", file=sys.stderr, flush=True)
