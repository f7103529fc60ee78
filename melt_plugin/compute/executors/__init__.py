"""Executors that run stages on this machine or on a Ray cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from melt_plugin.common.progress import Progress
from melt_plugin.compute.executors.executor import Executor, ObjectRef
from melt_plugin.compute.executors.local_executor import LocalExecutor

__all__ = ["Executor", "ObjectRef", "open_executor"]


@contextmanager
def open_executor(ray: str | None, device: str, progress: Progress) -> Iterator[Executor]:
    """Yield an executor. `ray` is "local", a cluster's address, or None to run without Ray."""
    if ray is None:
        yield LocalExecutor(device, progress)
        return
    from melt_plugin.compute.executors.connection import connect_to_ray

    progress("connecting", 0, 1)
    with connect_to_ray(ray):
        from melt_plugin.compute.executors.ray_executor import RayExecutor

        cluster = RayExecutor(device, progress)
        try:
            yield cluster
        finally:
            cluster.close()
