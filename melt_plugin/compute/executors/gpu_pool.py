"""Ray actors with one GPU each. A job goes to whichever is alive and idle."""

import logging
import time
from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any

import ray

from melt_plugin.compute.executors.executor import Job
from melt_plugin.compute.executors.ray_worker import GpuWorker

log = logging.getLogger(__name__)

POLL_INTERVAL_SECONDS = 0.2
#: How often a job is run again after its worker or node is lost.
MAX_RETRIES = 3
#: A stage that has no resources for this long reports it, or leaves the GPUs for the CPUs.
WAIT_TIMEOUT_SECONDS = 15


class GpuPool:
    """Ray does not restart these actors: a restart would wait for a GPU while other actors are idle."""

    def __init__(self, actor_options: Mapping[str, object], *, is_required: bool) -> None:
        actor_class: Any = ray.remote(GpuWorker)
        self._actor_class = actor_class.options(num_cpus=0, num_gpus=1, **actor_options)
        self._is_required = is_required
        self._actors: list[Any] = []
        #: When the pool was first found without a GPU, or None while it has one.
        self._wait_start: float | None = None
        self._has_warned = False

    def run_jobs(self, jobs: Mapping[int, Job]) -> Iterator[dict[int, Any]]:
        """Periodically yield the outcomes of `run_job` so far, by job id.

        Unless a GPU is required, stop early if none can be had. Outcomes are copied to this process, since
        Ray could recompute a lost one only on the actor that was lost with it.
        """
        gpu_count = int(ray.cluster_resources().get("GPU", 0))
        # One more actor than there are GPUs tells an autoscaler about the demand.
        actor_count = min(len(jobs), gpu_count + 1) if gpu_count or self._is_required else 0
        queue, outcomes, failure_count = deque(jobs), dict[int, Any](), 0
        #: By pending call: its actor, and its job id or None for a ping.
        calls: dict[Any, tuple[Any, int | None]] = {
            actor.ping.remote(): (actor, None) for actor in self._actors
        }
        idle_actors: list[Any] = []
        failure_limit = MAX_RETRIES * max(actor_count, len(self._actors))
        while actor_count and len(outcomes) < len(jobs):
            while len(self._actors) < actor_count:
                self._actors.append(actor := self._actor_class.remote())
                calls[actor.ping.remote()] = actor, None
            while queue and idle_actors:
                actor, next_id = idle_actors.pop(), queue.popleft()
                calls[actor.run_job.remote(*jobs[next_id])] = actor, next_id
            for call in ray.wait(list(calls), timeout=POLL_INTERVAL_SECONDS)[0]:
                actor, job_id = calls.pop(call)
                try:
                    outcome = ray.get(call)
                except (ray.exceptions.RayActorError, ray.exceptions.ObjectLostError):
                    if (failure_count := failure_count + 1) > failure_limit:
                        raise
                    ray.kill(actor)
                    self._actors.remove(actor)
                    queue.extend([] if job_id is None else [job_id])
                else:
                    idle_actors.append(actor)
                    outcomes |= {} if job_id is None else {job_id: outcome}
            yield outcomes
            if idle_actors or len(queue) + len(outcomes) < len(jobs):
                self._wait_start, self._has_warned = None, False
            elif self._check_timeout() and not self._is_required:
                return

    def close(self) -> None:
        for actor in self._actors:
            ray.kill(actor)

    def _check_timeout(self) -> bool:
        """Return whether the pool has been without a GPU for too long, and warn about that once."""
        self._wait_start = self._wait_start or time.monotonic()
        is_expired = time.monotonic() - self._wait_start > WAIT_TIMEOUT_SECONDS
        if is_expired and not self._has_warned:
            self._has_warned = True
            action = "waiting for one, as --device cuda asks" if self._is_required else "using its CPUs"
            log.warning("the Ray cluster has no free GPU; %s", action)
        return is_expired
