"""Runs stages as Ray tasks, and those that use an encoder on the actors of a `GpuPool`.

Ray schedules the tasks, transfers their data, and retries those of a lost worker.
"""

import logging
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any

import ray

from melt_plugin.common.errors import RobintError
from melt_plugin.common.progress import Progress, ignore_progress
from melt_plugin.compute.executors import gpu_pool
from melt_plugin.compute.executors.executor import (
    WORKER_BYTES,
    Job,
    LogEntry,
    ObjectRef,
    replay_log_entries,
    unwrap_references,
)
from melt_plugin.compute.executors.ray_worker import StageCall, StatusBoard, run_job

log = logging.getLogger(__name__)

#: The caller's Hugging Face settings that workers also need. Paths differ by machine, and HF_TOKEN is a
#: secret that an unencrypted or shared cluster would expose, so those are not sent.
_FORWARDED_VARIABLES = ("HF_ENDPOINT", "HF_HUB_OFFLINE")


class RayExecutor:
    remote = True

    def __init__(self, device: str, progress: Progress) -> None:
        self._device, self.progress, self._job_ids = device, progress, count()
        variables = {name: os.environ[name] for name in _FORWARDED_VARIABLES if name in os.environ}
        self._options = {"runtime_env": {"env_vars": variables}} if variables else {}
        self._task: Any = ray.remote(run_job)
        self._gpu_pool = gpu_pool.GpuPool(self._options, is_required=device == "cuda")
        # The driver's node is the only one that cannot be lost.
        node_selector = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
        board_class: Any = ray.remote(StatusBoard)
        self._board = board_class.options(num_cpus=0, label_selector=node_selector).remote()
        cpu_count = ray.cluster_resources().get("CPU")
        self._free_fraction = ray.available_resources().get("CPU", 0) / cpu_count if cpu_count else 1

    def put[T](self, value: T) -> ObjectRef[T]:
        return ObjectRef(ray.put(value))

    def fetch[T](self, reference: ObjectRef[T]) -> T:
        if not ray.wait([reference.handle], timeout=gpu_pool.WAIT_TIMEOUT_SECONDS)[0]:
            log.warning("waiting for Ray to transfer a result, or for a free CPU to recompute a lost one")
        with _translate_ray_errors():
            value: T = ray.get(reference.handle)
        return value

    def run[T](self, stage: Callable[..., T], *job: object, uses_encoder: bool = False) -> ObjectRef[T]:
        """Reserve one CPU, so that the job starts on a busy cluster too, and also use the unreserved ones."""
        call = StageCall(stage, self._board, self._free_fraction, self.progress is not ignore_progress)

        def forward_progress(_: int) -> None:
            for update in ray.get(self._board.pop_updates.remote()) if call.reports_progress else ():
                self.progress(*update)

        return self._run_jobs(call, [job], uses_encoder, forward_progress)[0]

    def map[T](
        self,
        stage_name: str,
        stage: Callable[..., T],
        jobs: Sequence[Job],
        *,
        uses_encoder: bool = False,
        uses_torch: bool = True,
    ) -> list[ObjectRef[T]]:
        call = StageCall(stage, self._board)
        return self._run_jobs(
            call, jobs, uses_encoder, lambda done: self.progress(stage_name, done, len(jobs))
        )

    def close(self) -> None:
        self._gpu_pool.close()
        ray.kill(self._board)

    def _run_jobs(
        self, call: StageCall, jobs: Sequence[Job], uses_encoder: bool, on_poll: Callable[[int], None]
    ) -> list[ObjectRef[Any]]:
        """Run `jobs`, and periodically pass the number of finished ones to `on_poll`."""
        arguments = {
            job_id: (call, job_id, *unwrap_references(job))
            for job, job_id in zip(jobs, self._job_ids, strict=False)
        }
        outcomes: dict[int, Any] = {}
        with _translate_ray_errors():
            for outcomes in self._gpu_pool.run_jobs(
                arguments if uses_encoder and self._device != "cpu" else {}
            ):
                on_poll(len(outcomes))
            task = self._task.options(
                num_cpus=1,
                memory=_get_task_bytes(),
                num_returns=2,
                max_retries=gpu_pool.MAX_RETRIES,
                **self._options,
            )
            tasks = {job_id: task.remote(*job) for job_id, job in arguments.items() if job_id not in outcomes}
            log_refs = {log_ref: job_id for job_id, (_, log_ref) in tasks.items()}
            log_entries = self._wait_for_tasks(log_refs, lambda pending: on_poll(len(jobs) - pending))
        replay_log_entries([*(entry for _, entries in outcomes.values() for entry in entries), *log_entries])
        return [
            ObjectRef(tasks[job_id][0]) if job_id in tasks else self.put(outcomes.pop(job_id)[0])
            for job_id in arguments
        ]

    def _wait_for_tasks(self, job_ids: dict[Any, int], on_poll: Callable[[int], None]) -> list[LogEntry]:
        """Return the log entries behind the keys of `job_ids`. An exception cancels the pending tasks."""
        pending, log_entries, has_warned = list(job_ids), list[LogEntry](), False
        check_time = time.monotonic() + gpu_pool.WAIT_TIMEOUT_SECONDS
        try:
            while pending:
                finished, pending = ray.wait(
                    pending, num_returns=len(pending), timeout=gpu_pool.POLL_INTERVAL_SECONDS
                )
                log_entries += [entry for job_entries in ray.get(finished) for entry in job_entries]
                on_poll(len(pending))
                if finished or time.monotonic() > check_time:
                    check_time = time.monotonic() + gpu_pool.WAIT_TIMEOUT_SECONDS
                    if not (finished or has_warned or self._is_running([job_ids[task] for task in pending])):
                        message = (
                            "waiting for a Ray node with a free CPU and %.1f GB of memory; see ray status"
                        )
                        log.warning(message, _get_task_bytes() / 2**30)
                        has_warned = True
        finally:
            for task in pending:
                ray.cancel(task)
        return log_entries

    def _is_running(self, job_ids: list[int]) -> bool:
        """Return whether one of the unfinished `job_ids` has started on a node that is still alive."""
        node_ids = ray.get(self._board.get_nodes.remote(job_ids))
        return any(node["Alive"] and node["NodeID"] in node_ids for node in ray.nodes())


def _get_task_bytes() -> int:
    """Return the memory to reserve per task. It must fit any node, as the others may be lost."""
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]
    return int(min([WORKER_BYTES, *(resources.get("memory", 0) for resources in nodes)]))


@contextmanager
def _translate_ray_errors() -> Iterator[None]:
    try:
        yield
    except ray.exceptions.RayTaskError as error:
        if isinstance(error.cause, RobintError):
            raise error.cause from None
        raise
    except ray.exceptions.RayError as error:
        cause = " ".join(str(error).split())[:200]
        if isinstance(error, ray.exceptions.RaySystemError) and "No module named" in cause:
            raise RobintError("a Ray worker cannot import RobINT; install it on every node") from error
        raise RobintError(f"the Ray cluster could not finish the match ({cause}); see its logs") from error
