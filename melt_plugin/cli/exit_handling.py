"""Exit handling: converts expected errors and signals to a one-line message and an exit status."""

import atexit
import errno
import gc
import io
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from types import FrameType
from typing import NoReturn

from melt_plugin.cli.exit_status import EXIT_BAD_INPUT, EXIT_BROKEN_PIPE, EXIT_INTERRUPTED
from melt_plugin.common.errors import RobintError

_DISK_FULL_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def run_and_exit() -> NoReturn:
    # A shell makes its background jobs ignore SIGINT; keep that disposition.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _handle_sigint)
    # Importing torch and reading graphs create millions of objects and no garbage. The default collection
    # rate and interpreter teardown would add 25% to the time of a small match.
    gc.set_threshold(1_000_000)
    # Exit handlers run in reverse order, so this one skips the teardown after those of all libraries.
    status = 1
    atexit.register(lambda: os._exit(status))
    try:
        status = run_command(None)
    except SystemExit as exit_request:
        status = int(exit_request.code or 0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(status)


def run_command(argv: Sequence[str] | None) -> int:
    """Run the command in `argv` and return its exit status, reporting expected errors in one line."""
    # A redirected stdout on Windows has a legacy code page, which cannot encode every label.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            from melt_plugin.cli.commands import run

            return run(argv)
        finally:
            sys.stdout.flush()
    except RobintError as error:
        return _report_error(" ".join(str(error).splitlines()), EXIT_BAD_INPUT)
    except KeyboardInterrupt:
        return _report_error("interrupted", EXIT_INTERRUPTED)
    except BrokenPipeError:
        _discard_stdout()
        return EXIT_BROKEN_PIPE
    except OSError as error:
        if error.errno not in _DISK_FULL_ERRNOS:
            raise
        _discard_stdout()
        filename = error.filename or "the output"
        return _report_error(
            f"{filename} cannot be written ({error.strerror}); free some space, or write elsewhere",
            EXIT_BAD_INPUT,
        )


def _handle_sigint(signal_number: int, frame: FrameType | None) -> None:
    """Exit immediately during an import, and otherwise raise KeyboardInterrupt.

    An import may suppress the exception, report it as a broken installation, or abort on it.
    """
    modules = {caller.f_globals.get("__name__") for caller, _ in traceback.walk_stack(frame)}
    # While an output file is being written, its temporary file must be removed first.
    if "importlib._bootstrap" in modules and "melt_plugin.common.io.output" not in modules:
        os.write(2, b"\n" * os.isatty(2) + b"robint: interrupted\n")
        os._exit(EXIT_INTERRUPTED)
    raise KeyboardInterrupt


def _report_error(message: str, status: int) -> int:
    # stderr may be redirected to the same full disk.
    with suppress(OSError):
        print(f"robint: {message}", file=sys.stderr)
    return status


def _discard_stdout() -> None:
    """Redirect stdout to the null device; Python flushes it at exit and would report the error again."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
