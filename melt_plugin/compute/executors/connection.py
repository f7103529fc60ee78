"""Starting Ray on this machine, or joining a cluster."""

import logging
import os
import signal
import socket
import textwrap
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from ipaddress import ip_address
from unittest.mock import patch
from urllib.parse import urlsplit

from melt_plugin.common.errors import InputError

#: Ray reads these as it is imported or started, and the processes that it starts inherit them.
_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Under `uv run`, Ray would upload the working directory and reinstall it on each node.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
#: Despite its name, this restricts Ray to loopback on every system.
_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
_CONNECT_TIMEOUT_SECONDS = 5
#: The HTTP/2 client preface, and the type of the frame that a server responds with.
_HTTP2_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
_HTTP2_SETTINGS_FRAME = b"\x04"

_lock = threading.Lock()


@contextmanager
def connect_to_ray(address: str) -> Iterator[None]:
    """Connect for one match. Matches are serialized, since one that ends would disconnect the others."""
    with _lock, ExitStack() as exit_stack:
        open_connection(address, exit_stack)
        yield


def open_connection(address: str, exit_stack: ExitStack) -> None:
    """Connect to `address` until `exit_stack` closes. An existing connection is reused and left open."""
    if find_spec("ray") is None:
        raise InputError('--ray needs Ray, which is not installed; in a clone, run pip install ".[ray]"')
    with patch.dict(os.environ, _ENVIRONMENT | (_LOOPBACK if address == "local" else {})):
        import ray

        if ray.is_initialized():
            return
        with ExitStack() as cleanup:
            handler = signal.getsignal(signal.SIGTERM)
            if handler is not None and threading.current_thread() is threading.main_thread():
                cleanup.callback(signal.signal, signal.SIGTERM, handler)
            # This stops only a Ray instance that this process started.
            cleanup.callback(ray.shutdown)
            if address == "local":
                _start_local_ray()
            else:
                _join_cluster(address)
            exit_stack.push(cleanup.pop_all())


def _start_local_ray() -> None:
    import ray

    if not ip_address(ray.util.get_node_ip_address()).is_loopback:
        raise InputError(
            "Ray was imported before this match, and would listen on the network; "
            "call ray.init yourself, or import Ray with RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0"
        )
    try:
        ray.init("local", include_dashboard=False, log_to_driver=False, logging_level=logging.ERROR)
    except OSError as error:
        raise InputError(
            f"Ray cannot start ({_format_cause(error)}); set RAY_TMPDIR to a short, writable directory"
        ) from error


def _join_cluster(address: str) -> None:
    import ray

    # For "auto", Ray prefers this variable to a cluster on this machine.
    address = (os.environ.get("RAY_ADDRESS") or address) if address == "auto" else address
    try:
        if address != "auto":
            _check_connection(*_parse_address(address))
        ray.init(address, log_to_driver=False, logging_level=logging.CRITICAL)
    except ray.exceptions.AuthenticationError as error:
        raise InputError(
            f"{address}: Ray's token authentication failed; run `ray get-auth-token` on the head node and "
            "copy the token to ~/.ray/auth_token here, or set RAY_AUTH_MODE=disabled if the cluster has none"
        ) from error
    except (OSError, RuntimeError, ray.exceptions.RayError) as error:
        raise InputError(
            f"{address}: no Ray cluster can be joined there ({_format_cause(error)}); "
            "check it with ray status, or use --ray local"
        ) from error


def _format_cause(error: Exception) -> str:
    return textwrap.shorten(str(getattr(error, "strerror", None) or error), 200, placeholder=" ...")


def _check_connection(host: str, port: int) -> None:
    """Raise OSError if `host`:`port` is unreachable; `ray.init` retries for minutes, with verbose output."""
    with socket.create_connection((host, port), _CONNECT_TIMEOUT_SECONDS) as connection:
        if os.environ.get("RAY_USE_TLS", "0").lower() in ("0", "false"):
            connection.sendall(_HTTP2_PREFACE)
            # Windows does not support MSG_WAITALL on a socket with a timeout.
            with connection.makefile("rb") as stream:
                if stream.read(4)[3:] != _HTTP2_SETTINGS_FRAME:
                    raise ConnectionError("another service answers")


def _parse_address(address: str) -> tuple[str, int]:
    try:
        url = urlsplit(f"//{address}")
        if url.hostname and url.port and not url.path:
            return url.hostname, url.port
    except ValueError:
        pass
    raise InputError(
        f"{address!r} is not a Ray cluster address; give HOST:PORT in --ray or RAY_ADDRESS, or use local"
    )
