"""Whole-process time and memory against size, on synthetic graphs.

python benchmarks/scale.py SCRATCH_DIRECTORY 10000 100000 1000000 --plot docs/scale.png
"""

import argparse
from pathlib import Path

from matplotlib import pyplot

from melt_plugin.evaluate import evaluate
from processes import build_match_command, measure_command, monitor_memory
from synthetic import SCHEMA, write_case


def main(directory, sizes, plot_path):
    print(
        "| Entities a side | Seconds | Peak GB, all processes | Largest process | F1 |\n|---|---|---|---|---|"
    )
    measurements = []
    for size in sizes:
        case = write_case(directory / str(size), size)
        with monitor_memory() as memory:
            seconds, largest_process_gb = measure_command(
                build_match_command(case, case / "found.rdf", "--no-cache")
            )
        peak_gb = max(memory.total, largest_process_gb)
        f1 = evaluate(case / "found.rdf", case / "reference.rdf", ignore_prefixes=SCHEMA).f1
        measurements.append((seconds, peak_gb))
        print(
            f"| {size:,} | {seconds:.0f} | {peak_gb:.1f} | {largest_process_gb:.1f} | {f1:.3f} |", flush=True
        )
    if plot_path:
        _, panels = pyplot.subplots(1, 2, figsize=(7, 3), layout="constrained")
        for axes, values, unit in zip(
            panels, zip(*measurements, strict=True), ("seconds", "peak GB"), strict=True
        ):
            axes.loglog(sizes, values, marker="o")
            axes.set(xlabel="synthetic entities a side", ylabel=unit)
            axes.grid(which="both", alpha=0.3)
        pyplot.savefig(plot_path, dpi=100)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sizes", type=int, nargs="+")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    main(arguments.folder, arguments.sizes, arguments.plot)
