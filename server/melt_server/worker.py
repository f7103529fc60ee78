"""The worker process that runs matches. It is separate, so that the server survives an out-of-memory kill."""

import gc
import logging
import signal
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from http import HTTPStatus
from itertools import count
from multiprocessing import current_process, get_context
from multiprocessing.connection import Connection

import psutil

import melt_plugin
from melt_plugin import RobintError, Settings
from melt_server.options import log_to_stderr
from melt_server.task import Task

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Failure:
    """The HTTP status and message returned to the client for a failed task."""

    status: HTTPStatus
    message: str


class Worker:
    """A child process that keeps its models loaded. It takes one call at a time."""

    def __init__(self, defaults: Settings, max_bytes: int) -> None:
        # Not forked: the server has threads, and CUDA does not survive a fork.
        context = get_context("spawn")
        self._pipe, child_pipe = context.Pipe()
        self._process = context.Process(
            target=_run_worker_loop, args=(child_pipe, defaults, max_bytes), daemon=True
        )
        self._process.start()
        child_pipe.close()

    def run(self, task: Task | None) -> Failure | None:
        """Run the task, or just load the model if there is none."""
        try:
            self._pipe.send(task)
            failure: Failure | None = self._pipe.recv()
        except EOFError, OSError:
            self._process.join()
            return Failure(HTTPStatus.INTERNAL_SERVER_ERROR, _describe_exit_code(self._process.exitcode))
        return failure

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def kill(self) -> None:
        children = []
        with suppress(psutil.Error):
            children = psutil.Process(self._process.pid).children(recursive=True) if self.is_alive() else []
        self._process.kill()
        for child in children:
            with suppress(psutil.Error):
                child.terminate()
        self._process.join()


def _describe_exit_code(exit_code: int | None) -> str:
    # The Linux OOM killer sends SIGKILL (9).
    if exit_code == -9:
        return "the matching process was killed, most likely for lack of memory; give the server more"
    return f"the matching process ended with status {exit_code}; see the server's log"


def _run_worker_loop(pipe: Connection, defaults: Settings, max_bytes: int) -> None:
    # SIGINT reaches the whole process group; the server handles shutdown.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    log_to_stderr()
    # Matching makes many objects and few cycles, and every full collection would walk all of torch.
    gc.set_threshold(100_000)
    # A daemon process cannot have children, which a large match needs. `Worker.kill` terminates them.
    current_process().daemon = False
    with suppress(EOFError, ConnectionError), ExitStack() as exit_stack:
        for task_index in count():
            pipe.send(_run_task(pipe.recv(), defaults, max_bytes, exit_stack))
            # The collector counts objects and not bytes, so a cycle that holds tensors would stay for long.
            gc.collect()
            if task_index == 0:
                # Exempt the imported modules, so that later collections take milliseconds.
                gc.freeze()


def _run_task(task: Task | None, defaults: Settings, max_bytes: int, exit_stack: ExitStack) -> Failure | None:
    try:
        if defaults.ray is not None:
            from melt_plugin.compute.executors.connection import open_connection

            open_connection(defaults.ray, exit_stack)
        if task is None:
            melt_plugin.Matcher(defaults).warm_up()
        else:
            task.run(defaults, max_bytes)
    except RobintError as error:
        return Failure(HTTPStatus.BAD_REQUEST, str(error))
    except MemoryError:
        return Failure(HTTPStatus.INTERNAL_SERVER_ERROR, "the match ran out of memory; give the server more")
    except Exception as error:
        log.exception("the match failed")
        confidential = task is not None and any(document.confidential for document in task.documents.values())
        cause = "see the server's log" if confidential else str(error)
        return Failure(HTTPStatus.INTERNAL_SERVER_ERROR, f"the match failed: {type(error).__name__}: {cause}")
    return None
