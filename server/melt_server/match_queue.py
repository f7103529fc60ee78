"""The queue of requests for the single worker process."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from http import HTTPStatus
from threading import Lock

from melt_server.task import Task
from melt_server.worker import Failure, Worker

log = logging.getLogger(__name__)

STOPPING = Failure(HTTPStatus.SERVICE_UNAVAILABLE, "the server is stopping; send the request again later")
_CLIENT_DISCONNECTED = Failure(HTTPStatus.REQUEST_TIMEOUT, "the caller has gone, so its match was stopped")
#: How often a queued request checks whether its client has disconnected.
_POLL_INTERVAL_SECONDS = 0.25


class MatchQueue:
    """Loads the model, then runs tasks in FIFO order, and replaces a failed worker."""

    def __init__(self, start_worker: Callable[[], Worker], max_length: int) -> None:
        self._start_worker = start_worker
        self._max_length = max_length
        self._lock = Lock()
        self._executor = ThreadPoolExecutor(max_workers=1)
        self._stopping = False
        self._worker = start_worker()
        self._running_task: Task | None = None
        #: The number of running and queued requests.
        self.length = 0
        #: "loading", "ready", or "failed" if the model could not be loaded.
        self.status = "loading"
        self._executor.submit(self._warm_up)

    def run(self, task: Task, is_disconnected: Callable[[], bool] = lambda: False) -> Failure | None:
        """Queue `task` and block until it ends, or cancel it once `is_disconnected()`.

        Return None on success.
        """
        with self._lock:
            if self._stopping:
                return STOPPING
            if self.length >= self._max_length:
                return Failure(
                    HTTPStatus.SERVICE_UNAVAILABLE,
                    f"{self._max_length} requests are waiting; try later, or raise the server's --max-queue",
                )
            self.length += 1
            future = self._executor.submit(self._run_task, task)
        try:
            while not wait([future], _POLL_INTERVAL_SECONDS).done:
                if is_disconnected() and (future.cancel() or self._interrupt_task(task)):
                    return _CLIENT_DISCONNECTED
            return future.result()
        finally:
            with self._lock:
                self.length -= 1

    def stop(self) -> None:
        """Kill the worker, and fail the running and queued tasks with `STOPPING`."""
        with self._lock:
            self._stopping = True
            self._worker.kill()
        self._executor.shutdown()

    def _interrupt_task(self, task: Task) -> bool:
        """Kill the worker if it is running `task`, and return whether it was.

        `_run_task` then replaces it.
        """
        with self._lock:
            if is_running := self._running_task is task:
                self._worker.kill()
        return is_running

    def _warm_up(self) -> None:
        failure = self._call_worker(None)
        self.status = "failed" if failure else "ready"
        if failure is not STOPPING:
            log.info("%s", f"no model is loaded: {failure.message}" if failure else "ready")

    def _run_task(self, task: Task) -> Failure | None:
        failure = self._call_worker(task)
        if failure is None:
            self.status = "ready"
        elif failure.status is HTTPStatus.INTERNAL_SERVER_ERROR:
            # Killing the process releases any state left by the error, including GPU memory.
            with self._lock:
                self._worker.kill()
                if not self._stopping:
                    self.status = "loading"
                    self._executor.submit(self._warm_up)
        return failure

    def _call_worker(self, task: Task | None) -> Failure | None:
        with self._lock:
            if self._stopping:
                return STOPPING
            if not self._worker.is_alive():
                self._worker = self._start_worker()
            self._running_task = task
        failure = self._worker.run(task)
        with self._lock:
            self._running_task = None
        return STOPPING if failure and self._stopping else failure
