"""robint-server: MELT's web interface."""

import os
import signal
import socket
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from waitress.server import create_server

from melt_server.app import create_app
from melt_server.match_queue import MatchQueue
from melt_server.options import add_model_options, get_operator_settings, log_to_stderr
from melt_server.results import ResultStore
from melt_server.review.authentication import add_review_options, get_operator_token
from melt_server.urls import UrlAccess
from melt_server.worker import Worker

MIB = 1 << 20
# Threads in addition to one per queued request: they serve /health and reject requests when the queue is
# full.
_SPARE_THREADS = 8
_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)


def main(argv: Sequence[str] | None = None) -> int:
    parser = _build_parser()
    arguments = parser.parse_args(argv)
    token = get_operator_token(parser)
    address_family = socket.AF_INET6 if ":" in arguments.host else socket.AF_INET
    try:
        listener = socket.create_server((arguments.host, arguments.port), family=address_family)
    except (OSError, OverflowError) as error:
        parser.exit(2, f"robint-server: cannot listen: {error}; choose another --host or --port\n")
    log_to_stderr()
    with listener, TemporaryDirectory(prefix="robint-server-") as temp_directory:
        _run_server(listener, Path(temp_directory), arguments, token)
    return 0


def _run_server(
    listener: socket.socket, temp_directory: Path, arguments: Namespace, token: str | None
) -> None:
    eof_descriptor = _detach_stdin() if arguments.stop_on_eof else None
    host, port = listener.getsockname()[:2]
    loopback = ip_address(host).is_loopback
    track_cache = [Path.home() / "oaei_track_cache"] if loopback else []
    access = UrlAccess(track_cache + arguments.allow_folder, arguments.allow_host, arguments.max_upload * MIB)
    results = ResultStore(temp_directory / "results", arguments.keep_results * 3600)
    start_worker = partial(Worker, get_operator_settings(arguments), arguments.max_decompressed * MIB)
    queue = MatchQueue(start_worker, arguments.max_queue)

    def handle_stop_signal(*_: object) -> None:
        for signal_number in _STOP_SIGNALS:
            signal.signal(signal_number, signal.SIG_IGN)
        queue.stop()
        # Waitress catches SystemExit and lets its threads finish their responses.
        raise SystemExit(0)

    for signal_number in _STOP_SIGNALS:
        signal.signal(signal_number, handle_stop_signal)
    thread_count = arguments.max_queue + _SPARE_THREADS
    server = create_server(
        create_app(
            queue,
            access,
            results,
            temp_directory=temp_directory,
            loopback=loopback,
            reviews_directory=arguments.reviews,
            token=token,
        ),
        sockets=[listener],
        threads=thread_count,
        connection_limit=2 * thread_count,
        max_request_body_size=arguments.max_upload * MIB,
        # The default of 8 KiB a read makes a gigabyte upload slow.
        recv_bytes=MIB,
        asyncore_use_poll=True,
        # Waitress detects a client disconnect only if it keeps reading.
        channel_request_lookahead=1,
        ident="robint-server",
    )
    if eof_descriptor is not None:
        Thread(target=_stop_on_eof, args=(eof_descriptor,), daemon=True).start()
    base_url = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
    # The Java wrapper reads the port from this line.
    print(f"Listening on {base_url}match", flush=True)
    if loopback or token:
        print(f"Review page: {base_url}", file=sys.stderr)
    server.run()


def _detach_stdin() -> int:
    """Return a private descriptor for standard input, and give child processes the null device in its place.

    On Windows, a Python that inherits a pipe hangs at startup while a thread of its parent is reading it.
    """
    descriptor = os.dup(0)
    with Path(os.devnull).open("rb") as null_device:
        os.dup2(null_device.fileno(), 0)
    return descriptor


def _stop_on_eof(descriptor: int) -> None:
    while os.read(descriptor, 1024):
        pass
    signal.raise_signal(signal.SIGTERM)


def _parse_positive_int(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _build_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="robint-server", description="Serve RobINT over MELT's web interface.")
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    add("--port", type=int, default=8080, help="0 takes a free one (default: %(default)s)")
    add_model_options(parser)
    add_review_options(parser)
    add(
        "--allow-folder",
        type=Path,
        action="append",
        default=[],
        metavar="DIRECTORY",
        help="allow file: URLs under this directory; repeatable (on loopback, ~/oaei_track_cache is allowed)",
    )
    add(
        "--allow-host",
        action="append",
        default=[],
        metavar="HOST[:PORT]",
        help="allow http(s): URLs on this host; repeatable",
    )
    for option, default, unit, description in (
        ("--max-upload", 8192, "MIB", "the size of a request or a download"),
        ("--max-decompressed", 8192, "MIB", "the size of one document, decompressed"),
        ("--max-queue", 128, "N", "how many requests may run or wait"),
        ("--keep-results", 24, "HOURS", "how long a result of the URL form is kept"),
    ):
        add(
            option,
            type=_parse_positive_int,
            default=default,
            metavar=unit,
            help=f"{description} (default: {default})",
        )
    add("--stop-on-eof", action="store_true", help="stop when standard input closes, as a child process")
    return parser
