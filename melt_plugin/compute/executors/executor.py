"""The executor interface. A stage is a plain function that does not depend on where it runs."""

import ctypes
import gc
import logging
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from logging.handlers import QueueHandler
from queue import SimpleQueue
from typing import Any, Protocol

from melt_plugin.common.progress import Progress

#: A stage's arguments. An `ObjectRef` is resolved to its value before the call.
type Job = Sequence[object]
#: Logger name, level and message.
type LogEntry = tuple[str, int, str]
#: The memory budget of one worker.
WORKER_BYTES = 2 * 2**30
#: After a shorter job, releasing memory costs more than it saves.
_MIN_TRIM_SECONDS = 2


@dataclass(frozen=True)
class ObjectRef[T]:
    """A reference to a value in the executor's object store."""

    handle: Any


class Executor(Protocol):
    #: Whether stages run on other machines, so that the caller should delegate all their work.
    remote: bool
    progress: Progress

    def put[T](self, value: T) -> ObjectRef[T]: ...

    def fetch[T](self, reference: ObjectRef[T]) -> T: ...

    def run[T](self, stage: Callable[..., T], *job: object, uses_encoder: bool = False) -> ObjectRef[T]:
        """Run one job with all cores of a machine. `stage` also gets the keyword argument `progress`."""

    def map[T](
        self,
        stage_name: str,
        stage: Callable[..., T],
        jobs: Sequence[Job],
        *,
        uses_encoder: bool = False,
        uses_torch: bool = True,
    ) -> list[ObjectRef[T]]:
        """Run `jobs` in parallel, one core each. With `uses_encoder` they run on a GPU if there is one.

        Without `uses_torch`, a new worker process does not import torch.
        """


def unwrap_references(job: Job) -> list[Any]:
    return [argument.handle if isinstance(argument, ObjectRef) else argument for argument in job]


def run_with_log_capture[T](
    stage: Callable[..., T], *arguments: object, **options: object
) -> tuple[T, list[LogEntry]]:
    """Run `stage` in a worker, and return its result and its log entries."""
    logger, records = logging.getLogger("melt_plugin"), SimpleQueue[logging.LogRecord]()
    logger.handlers, logger.propagate = [QueueHandler(records)], False
    logger.setLevel(logging.INFO)
    # A stage creates many objects and few cycles, and each full collection would traverse all of torch.
    gc.set_threshold(100_000)
    start_time = time.monotonic()
    result = stage(*arguments, **options)
    if time.monotonic() - start_time > _MIN_TRIM_SECONDS:
        release_memory()
    captured = [records.get() for _ in range(records.qsize())]
    return result, [(record.name, record.levelno, record.getMessage()) for record in captured]


def release_memory() -> None:
    """Return freed memory to the OS.

    Glibc retains it, so a process would grow to the sum of its jobs' peaks.
    """
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def replay_log_entries(entries: Iterable[LogEntry]) -> None:
    """Log the workers' `entries` in this process, without duplicates."""
    for name, level, message in dict.fromkeys(entries):
        logging.getLogger(name).log(level, "%s", message)
