"""A real robint-server on a free loopback port, for tests to call."""

import os
import subprocess
import sysconfig
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
import requests
from lxml import etree

SCRIPTS = Path(sysconfig.get_path("scripts"))
ORCHARD = Path(__file__).parents[2] / "java-wrapper/src/test/resources/track/orchard"
SOURCE, TARGET = ORCHARD / "source.rdf", ORCHARD / "target.rdf"
FARM, MARKET = "http://example.org/farm#", "http://example.org/market#"
#: A pair with equal labels, and one that nothing in the graphs suggests.
APPLE_PAIR = (FARM + "AppleTree", MARKET + "C3")
UNRELATED_PAIR = (FARM + "Weather", MARKET + "C9")
TIMEOUT_SECONDS = 180


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen
    url: str
    home: Path
    temp: Path

    def upload(self, headers=None, **parts: bytes | str) -> requests.Response:
        """Post the orchard pair, with parts added or replaced."""
        parts = {"source": SOURCE.read_bytes(), "target": TARGET.read_bytes(), **parts}
        files = {field: ("file.rdf", content) for field, content in parts.items()}
        return self.post(files=files, headers=headers)

    def post(self, **arguments) -> requests.Response:
        return requests.post(f"{self.url}/match", timeout=TIMEOUT_SECONDS, **arguments)

    def get(self, path: str, **arguments) -> requests.Response:
        return requests.get(self.url + path, timeout=TIMEOUT_SECONDS, **arguments)

    def get_health(self) -> dict:
        return self.get("/health").json()

    def get_worker(self) -> psutil.Process:
        (worker,) = (
            child
            for child in psutil.Process(self.process.pid).children()
            if "--multiprocessing-fork" in child.cmdline()
        )
        return worker


@contextmanager
def run_server(directory: Path, *options: str | Path) -> Iterator[Server]:
    """Run a server whose home and temporary directories are under `directory`."""
    home, temp = directory / "home", directory / "temp"
    (home / "oaei_track_cache").mkdir(parents=True)
    temp.mkdir()
    cache = os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))
    environment = {**os.environ, "HOME": str(home), "TMPDIR": str(temp), "XDG_CACHE_HOME": cache}
    command = [SCRIPTS / "robint-server", "--port", "0", "--stop-on-eof", *options]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
    ) as process:
        endpoint = process.stdout.readline().split()[-1]
        yield Server(process, endpoint.removesuffix("/match").replace("0.0.0.0", "127.0.0.1"), home, temp)


def wait_until(condition: Callable[[], bool]) -> None:
    """Poll `condition` at growing intervals, so that the polling takes little CPU time from the server."""
    start = time.monotonic()
    while not condition():
        elapsed = time.monotonic() - start
        assert elapsed < TIMEOUT_SECONDS, "timed out waiting for the condition"
        time.sleep(min(1, 0.02 + elapsed / 4))


def parse_pairs(response: requests.Response) -> set[tuple[str, str]]:
    assert response.status_code == 200, response.text
    return {
        tuple(cell.find(f"{{*}}entity{side}").values()[0] for side in "12")
        for cell in etree.fromstring(response.content).iter("{*}Cell")
    }
