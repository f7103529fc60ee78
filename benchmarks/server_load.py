"""Start-up, latency and load of robint-server, on the cases of a local track such as conference."""

import argparse
import statistics
import subprocess
import sysconfig
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil
import requests

from melt_plugin import Matcher, Settings

SCRIPTS = Path(sysconfig.get_path("scripts"))
BATCH_COUNT = 5


def get_graph_paths(case: Path) -> list[Path]:
    return [case / "source.rdf", case / "target.rdf"]


def post_case(endpoint: str, case: Path) -> bytes:
    files = {path.stem: path.read_bytes() for path in get_graph_paths(case)}
    response = requests.post(endpoint, files=files, timeout=600)
    if response.status_code != 200:
        raise SystemExit(f"{case.name}: {response.status_code} {response.text}")
    return response.content


def run_cli(case: Path) -> bytes:
    return subprocess.run(
        [SCRIPTS / "robint", "match", *get_graph_paths(case)], capture_output=True, check=True
    ).stdout


def report_latency(route: str, match: Callable[[Path], object], cases: Sequence[Path]) -> None:
    """Time the second of two passes, so that the model is warm."""
    seconds = []
    for case in [*cases, *cases]:
        start_time = time.perf_counter()
        match(case)
        seconds.append(time.perf_counter() - start_time)
    warm_seconds = seconds[len(cases) :]
    print(
        f"{route}: median {statistics.median(warm_seconds):.3f} s, "
        f"all {len(cases)} pairs {sum(warm_seconds):.2f} s"
    )


def get_resident_mib(server: psutil.Process) -> float:
    return sum(process.memory_info().rss for process in (server, *server.children())) / 2**20


def report_load(
    endpoint: str, server: psutil.Process, cases: Sequence[Path], request_count: int, client_count: int
) -> int:
    """Run the load test, and return how many responses differed from the command line's output."""
    expected = {case: run_cli(case) for case in cases}
    requested_cases = [cases[index % len(cases)] for index in range(request_count)]
    memory = [get_resident_mib(server)]
    mismatch_count = 0
    start_time = time.perf_counter()
    with ThreadPoolExecutor(client_count) as pool:
        for batch in range(BATCH_COUNT):
            mismatch_count += sum(
                pool.map(
                    lambda case: post_case(endpoint, case) != expected[case],
                    requested_cases[batch::BATCH_COUNT],
                )
            )
            memory.append(get_resident_mib(server))
    seconds = time.perf_counter() - start_time
    print(
        f"load: {request_count} requests from {client_count} clients in {seconds:.1f} s, "
        f"none failed, {mismatch_count} differed"
    )
    print("resident MiB, before and after each fifth:", ", ".join(f"{mib:.0f}" for mib in memory))
    return mismatch_count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("track", type=Path, help="a directory of CASE/source.rdf and CASE/target.rdf")
    parser.add_argument("--requests", type=int, default=500)
    parser.add_argument("--clients", type=int, default=8)
    arguments = parser.parse_args()
    cases = sorted(path.parent for path in arguments.track.glob("*/source.rdf"))
    if not cases:
        parser.error(f"{arguments.track} holds no case")

    start_time = time.perf_counter()
    command = [SCRIPTS / "robint-server", "--port", "0", "--stop-on-eof"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True) as server:
        endpoint = server.stdout.readline().split()[-1]
        print(f"port open after {time.perf_counter() - start_time:.2f} s")
        post_case(endpoint, cases[0])
        print(f"first reply after {time.perf_counter() - start_time:.2f} s")
        report_latency("HTTP", partial(post_case, endpoint), cases)
        mismatch_count = report_load(
            endpoint, psutil.Process(server.pid), cases, arguments.requests, arguments.clients
        )
    matcher = Matcher(Settings(cache=False))
    report_latency("Python", lambda case: matcher.match(*get_graph_paths(case)).to_xml(), cases)
    return 1 if mismatch_count else 0


if __name__ == "__main__":
    raise SystemExit(main())
