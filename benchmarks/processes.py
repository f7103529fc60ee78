"""Measures the wall time and memory of a subprocess."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from threading import Event, Thread

import psutil

ROBINT = [sys.executable, "-m", "melt_plugin"]
DATA_DIRECTORY = Path(
    os.environ.get("ROBINT_BENCHMARKS", Path(__file__).parents[2] / "shared" / "benchmarks")
).resolve()


def measure_command(command, **options):
    """Run a command, and return its wall seconds and its peak memory in gigabytes."""
    start_time = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start_time, usage.ru_maxrss * 1024 / 1e9


@dataclass
class PeakMemory:
    """Peak gigabytes of the `largest` process (RSS), and in `total` with shared pages counted once (PSS)."""

    largest: float = 0
    total: float = 0


@contextmanager
def monitor_memory():
    """Yield a `PeakMemory` that is updated from this process's descendants every 0.5 seconds."""
    memory, stop_event = PeakMemory(), Event()

    def poll_memory():
        for sample_index in count():
            if stop_event.wait(0.5):
                return
            # Measuring PSS slows the workload, so it is done on every eighth sample.
            measure_pss, samples = sample_index % 8 == 4, []
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    samples.append(process.memory_full_info() if measure_pss else process.memory_info())
            memory.largest = max([memory.largest, *(info.rss / 1e9 for info in samples)])
            memory.total = max(memory.total, sum(info.pss for info in samples if measure_pss) / 1e9)

    monitor_thread = Thread(target=poll_memory)
    monitor_thread.start()
    try:
        yield memory
    finally:
        stop_event.set()
        monitor_thread.join()


def build_match_command(case, output, *options):
    return [*ROBINT, "match", "-q", case / "source.rdf", case / "target.rdf", "-o", output, *options]
