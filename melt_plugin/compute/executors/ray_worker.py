"""The code that runs in Ray's worker processes."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import ray

from melt_plugin.common.errors import ModelError
from melt_plugin.common.progress import ignore_progress
from melt_plugin.compute.executors.executor import LogEntry, run_with_log_capture


class StatusBoard:
    """An actor that collects progress updates, and the node on which each job has started."""

    def __init__(self) -> None:
        self._updates: list[tuple[str, int, int]] = []
        self._node_by_job: dict[int, str] = {}

    def add_update(self, stage: str, done: int, total: int) -> None:
        self._updates.append((stage, done, total))

    def pop_updates(self) -> list[tuple[str, int, int]]:
        updates, self._updates = self._updates, []
        return updates

    def mark_started(self, job_id: int, node_id: str) -> None:
        self._node_by_job[job_id] = node_id

    def get_nodes(self, job_ids: list[int]) -> set[str | None]:
        return set(map(self._node_by_job.get, job_ids))


@dataclass(frozen=True)
class StageCall:
    """A stage, and how to call it."""

    stage: Callable[..., object]
    #: The handle of the `StatusBoard`.
    board: Any
    #: For `Executor.run`, the fraction of its node's cores that the job uses. None for `Executor.map`.
    core_fraction: float | None = None
    reports_progress: bool = False

    def send_progress(self, stage: str, done: int, total: int) -> None:
        ray.get(self.board.add_update.remote(stage, done, total))


def run_job(call: StageCall, job_id: int, *arguments: object) -> tuple[object, list[LogEntry]]:
    """Return the result of `call` on `arguments`, and its log entries."""
    node_id, thread_count, options = ray.get_runtime_context().get_node_id(), 1, {}
    call.board.mark_started.remote(job_id, node_id)
    if not ray.get_gpu_ids():
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    if call.core_fraction is not None:
        resources = next(node["Resources"] for node in ray.nodes() if node["NodeID"] == node_id)
        thread_count = max(1, int(call.core_fraction * resources.get("CPU", 1)))
        options["progress"] = call.send_progress if call.reports_progress else ignore_progress
    # Workers are reused for jobs with different thread counts.
    if thread_count > 1 or "torch" in sys.modules:
        import torch

        torch.set_num_threads(thread_count)
    try:
        return run_with_log_capture(call.stage, *arguments, **options)
    except ModelError as error:
        node = ray.util.get_node_ip_address()
        raise ModelError(
            f"on Ray node {node}: {error}. The caller's token and files are not sent, "
            "so do this on each node, and set any HF_TOKEN there before `ray start`"
        ) from None


class GpuWorker:
    """An actor whose process caches the models that its stages load."""

    run_job = staticmethod(run_job)

    def ping(self) -> None:
        """Return as soon as the actor has a GPU."""
