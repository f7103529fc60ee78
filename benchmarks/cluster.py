"""Compare a match on Ray with the same match without Ray, on single-core nodes on this machine.

    python benchmarks/cluster.py CASE ... [--workers 1 2] [--lose]

CASE is a directory in MELT's layout, or an entity-alignment dataset. --lose kills a node halfway. Each run is
a separate process, and reports each stage's seconds and the bytes it put into the object store.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from threading import Timer

import melt_plugin
from melt_plugin.datasets import is_dataset, load_dataset
from processes import monitor_memory

OBJECT_STORE_BYTES = 2 * 2**30


def run_match(case, output, address=None):
    """Match `case` and print each stage's seconds and bytes as JSON. Runs in a subprocess."""
    seconds, sizes = Counter(), Counter()
    if address:
        _instrument_executor(seconds, sizes)
    graphs = [Path(case, name) for name in ("source.rdf", "target.rdf")]
    if is_dataset(Path(case)):
        dataset = load_dataset(Path(case))
        graphs = dataset.source, dataset.target
    melt_plugin.match(*graphs, cache=False, ray=address).save(output)
    print(json.dumps({stage: [seconds[stage], sizes[stage]] for stage in seconds}))


def _instrument_executor(seconds, sizes):
    import ray

    from melt_plugin.compute.executors.ray_executor import RayExecutor

    def instrument(method, function_index):
        def wrapper(*arguments, **options):
            start_time, stage = time.perf_counter(), arguments[function_index].__name__.strip("_")
            result = method(*arguments, **options)
            seconds[stage] += time.perf_counter() - start_time
            tokens = [item.handle for item in (result if isinstance(result, list) else [result])]
            locations = ray.experimental.get_local_object_locations(tokens).values()
            sizes[stage] += sum(item["object_size"] or 0 for item in locations)
            return result

        return wrapper

    RayExecutor.run, RayExecutor.map = instrument(RayExecutor.run, 1), instrument(RayExecutor.map, 2)


def measure_match(case, worker_count, kill_after_seconds=None):
    from nodes import start_cluster

    with (
        tempfile.TemporaryDirectory() as temp_directory,
        start_cluster(worker_count, OBJECT_STORE_BYTES) if worker_count else nullcontext() as cluster,
        monitor_memory() as memory,
    ):
        if kill_after_seconds:
            Timer(kill_after_seconds, cluster.remove_node, [next(iter(cluster.worker_nodes)), False]).start()
        output, start_time = Path(temp_directory, "found.tsv"), time.perf_counter()
        command = [
            sys.executable,
            __file__,
            "--one-run",
            case,
            output,
            *([cluster.address] if worker_count else []),
        ]
        stages = json.loads(
            subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()[-1]
        )
        seconds = time.perf_counter() - start_time
        cells = {(cell.source, cell.target) for cell in melt_plugin.read_alignment(output)}
    return seconds, memory, cells, stages


def main(cases, worker_counts, include_node_failure):
    print("| Case | Nodes | Seconds | Largest process, GB | All, GB | Cells in common |")
    print("|---" * 6 + "|")
    for case in cases:
        expected = seconds = None
        for worker_count, kill_node in [
            (0, False),
            *((count, False) for count in worker_counts),
            *[(worker_counts[-1], True)] * include_node_failure,
        ]:
            seconds, memory, cells, stages = measure_match(
                case, worker_count, seconds / 2 if kill_node else None
            )
            expected = expected or cells
            nodes = f"{worker_count}{', one lost' * kill_node}" if worker_count else "no Ray"
            overlap = len(cells & expected) / len(cells | expected)
            peaks = f"{memory.largest:.1f} | {memory.total:.1f}"
            print(f"| {case.name} | {nodes} | {seconds:.0f} | {peaks} | {overlap:.2%} |", flush=True)
            for stage, (stage_seconds, size) in stages.items():
                print(f"  {stage}: {stage_seconds:.1f} s, {size / 1e6:.0f} MB", file=sys.stderr)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one-run"]:
        sys.exit(run_match(*sys.argv[2:]))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("--workers", nargs="+", type=int, default=[2])
    parser.add_argument("--lose", action="store_true")
    arguments = parser.parse_args()
    main(arguments.cases, arguments.workers, arguments.lose)
