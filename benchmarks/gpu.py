"""Run the GPU tests and benchmarks, and print their table for the manual.

    python benchmarks/gpu.py [STEP ...] [--small] [--timeout SECONDS]

Each step runs in a process of its own. One that fails or times out gets a row, and the others go on.
The steps that check results run side by side, and then the timed steps run one at a time.
--small uses synthetic inputs that a CPU finishes in seconds. The field sets are unpacked in ROBINT_FIELD.
"""

import argparse
import multiprocessing
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil

CHECKS = ("tests", "agreement", "agreement_best", "agreement_amd", "jobs", "capped", "train")
TIMINGS = ("warm", "kernels", "dwy100k", "million")


def print_rows(step, small):
    """Run `step` in this process. The import is late, since CUDA must start after the fork."""
    from gpu_steps import BenchmarkSteps

    with tempfile.TemporaryDirectory() as directory:
        for title, result in getattr(BenchmarkSteps(Path(directory), small=small), f"run_{step}")():
            print(f"| {title} | {result} |", flush=True)


def run_step(arguments, step):
    """Return whether `step` succeeded within the timeout."""
    process = multiprocessing.get_context("forkserver").Process(
        target=print_rows, args=(step, arguments.small)
    )
    process.start()
    process.join(arguments.timeout)
    if process.is_alive():
        for descendant in psutil.Process(process.pid).children(recursive=True):
            descendant.kill()
        process.kill()
        print(f"| {step} | stopped after {arguments.timeout:.0f} s |", flush=True)
    elif process.exitcode:
        print(f"| {step} | failed with status {process.exitcode} |", flush=True)
    return process.exitcode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=", ".join(CHECKS + TIMINGS))
    parser.add_argument("--small", action="store_true")
    parser.add_argument("--timeout", type=float, default=180, metavar="SECONDS", help="for each step")
    arguments = parser.parse_args()
    if unknown := set(arguments.steps) - {*CHECKS, *TIMINGS}:
        parser.error(f"no such step: {', '.join(unknown)}")
    checks, timings = (
        [step for step in steps if step in (arguments.steps or steps)] for steps in (CHECKS, TIMINGS)
    )
    multiprocessing.set_forkserver_preload(["torch"])
    print("| Work | Result |\n|---|---|", flush=True)
    with ThreadPoolExecutor(len(CHECKS)) as pool:
        successes = list(pool.map(partial(run_step, arguments), ["hardware", *checks]))
    successes += [run_step(arguments, step) for step in timings]
    sys.exit(not all(successes))


if __name__ == "__main__":
    main()
