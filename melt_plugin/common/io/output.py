"""Atomic writing of output files."""

import os
import shutil
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import Location, to_local_path

_TERMINATING_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


def check_output_path(path: Location, *, inputs: Iterable[Location] = ()) -> None:
    """Raise InputError if `path` is not writable or is one of `inputs`."""
    target = to_local_path(path)
    with _translate_os_errors(path):
        if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
            raise InputError(f"{path}: this names a directory; give the name of a file to write")
        if target.is_file() and any(
            input_path.exists() and target.samefile(input_path) for input_path in map(to_local_path, inputs)
        ):
            raise InputError(f"{path}: this is also an input and would be overwritten; choose another name")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"{path}: the file is read-only; choose another name")
        if not _is_stream(target):
            with _create_temporary_file(Path(os.path.realpath(target))):
                pass


def write_output(path: Location, chunks: Iterable[bytes]) -> None:
    """Write `chunks` to `path`, following symbolic links. A regular file is replaced atomically."""
    check_output_path(path)
    target = to_local_path(path)
    with _translate_os_errors(path):
        if _is_stream(target):
            with target.open("ab") as stream:
                stream.writelines(chunks)
            return
        target = Path(os.path.realpath(target))
        with _create_temporary_file(target) as temporary_file:
            with temporary_file.open("wb") as stream:
                if target.exists():
                    shutil.copymode(target, temporary_file)
                stream.writelines(chunks)
                stream.flush()
                os.fsync(stream.fileno())
            temporary_file.replace(target)


def _is_stream(target: Path) -> bool:
    # /dev/stdout resolves to a regular file when the shell redirects it; replacing that would undo ">>".
    is_descriptor = str(target).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/"))
    return is_descriptor or (target.exists() and not target.is_file())


@contextmanager
def _create_temporary_file(target: Path) -> Iterator[Path]:
    # tempfile would make it readable by its owner only, whatever the umask.
    temporary_file = target.with_name(f".robint-{os.urandom(8).hex()}.tmp")
    with _remove_on_exit(temporary_file):
        temporary_file.touch(exist_ok=False)
        yield temporary_file


@contextmanager
def _remove_on_exit(file: Path) -> Iterator[None]:
    """Remove `file` at the end of the block, or before a signal ends the process without unwinding it."""

    def remove_and_terminate(signal_number: int, _frame: object) -> None:
        file.unlink(missing_ok=True)
        signal.signal(signal_number, signal.SIG_DFL)
        signal.raise_signal(signal_number)

    # Only the main thread can set a handler, and one that the caller has set stays.
    is_main_thread = threading.current_thread() is threading.main_thread()
    signals = [
        number
        for number in _TERMINATING_SIGNALS
        if is_main_thread and signal.getsignal(number) is signal.SIG_DFL
    ]
    for number in signals:
        signal.signal(number, remove_and_terminate)
    try:
        yield
    finally:
        file.unlink(missing_ok=True)
        for number in signals:
            signal.signal(number, signal.SIG_DFL)


@contextmanager
def _translate_os_errors(path: Location) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except FileNotFoundError:
        raise InputError(f"{path}: its directory does not exist; create it or choose another path") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}); choose another path") from error
