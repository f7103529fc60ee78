"""Runs stages on this machine: in the caller's process, or in one process per core."""

import importlib
import multiprocessing
import os
import signal
import warnings
from collections.abc import Callable, Iterator, Sequence

from melt_plugin.common.errors import RobintError
from melt_plugin.common.progress import Progress
from melt_plugin.compute.executors.executor import (
    WORKER_BYTES,
    Job,
    LogEntry,
    ObjectRef,
    release_memory,
    replay_log_entries,
    run_with_log_capture,
    unwrap_references,
)

#: An idle worker exits after this time, which releases its memory.
_IDLE_TIMEOUT_SECONDS = 15


class LocalExecutor:
    remote = False

    def __init__(self, device: str, progress: Progress) -> None:
        self._device, self.progress = device, progress

    def put[T](self, value: T) -> ObjectRef[T]:
        return ObjectRef(value)

    def fetch[T](self, reference: ObjectRef[T]) -> T:
        value: T = reference.handle
        return value

    def run[T](self, stage: Callable[..., T], *job: object, uses_encoder: bool = False) -> ObjectRef[T]:
        return ObjectRef(stage(*unwrap_references(job), progress=self.progress))

    def map[T](
        self,
        stage_name: str,
        stage: Callable[..., T],
        jobs: Sequence[Job],
        *,
        uses_encoder: bool = False,
        uses_torch: bool = True,
    ) -> list[ObjectRef[T]]:
        in_process = (
            len(jobs) < 2 or (uses_encoder and self._has_gpu()) or (worker_count := _get_worker_count()) < 2
        )
        results = (
            (stage(*unwrap_references(job)) for job in jobs)
            if in_process
            else _run_in_workers(stage, jobs, worker_count, uses_torch)
        )
        references: list[ObjectRef[T]] = []
        self.progress(stage_name, 0, len(jobs))
        for result in results:
            references.append(ObjectRef(result))
            self.progress(stage_name, len(references), len(jobs))
        release_memory()
        return references

    def _has_gpu(self) -> bool:
        from melt_plugin.compute.tensors.device import select_device

        return select_device(self._device).type == "cuda"


def _get_worker_count() -> int:
    import joblib

    from melt_plugin.compute.executors.memory_limit import get_memory_limit

    # A daemon process cannot have children.
    if multiprocessing.current_process().daemon:
        return 1
    return int(min(joblib.cpu_count(), get_memory_limit() // 2 // WORKER_BYTES))


def _run_in_workers[T](
    stage: Callable[..., T], jobs: Sequence[Job], worker_count: int, uses_torch: bool
) -> Iterator[T]:
    """Yield the results of `jobs`. joblib memory-maps large arrays, and needs no `__main__` guard."""
    from joblib import Parallel, delayed
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    pool = Parallel(
        worker_count,
        "loky",
        return_as="generator",
        batch_size=1,
        idle_worker_timeout=_IDLE_TIMEOUT_SECONDS,
        initializer=_prepare_worker,
        initargs=(uses_torch,),
    )
    # A restart loses no job, and releases the worker's memory.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs", module="joblib")
    log_entries: list[LogEntry] = []
    try:
        for result, job_entries in pool(
            delayed(run_with_log_capture)(stage, *unwrap_references(job)) for job in jobs
        ):
            log_entries += job_entries
            yield result
    except TerminatedWorkerError as error:
        raise RobintError(
            "a worker process was killed, most likely for lack of memory; set LOKY_MAX_CPU_COUNT to use fewer"
        ) from error
    replay_log_entries(log_entries)


def _prepare_worker(uses_torch: bool) -> None:
    # Ctrl-C reaches the whole process group; the parent process stops the workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Stages that use a GPU run in the parent process. Each further CUDA context would take its own memory.
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    # loky restarts a worker that grows by 300 MB after its first job, as a later import of torch would cause.
    if uses_torch:
        importlib.import_module("torch")
