"""The steps of `gpu.py`.

If the multilingual model is unavailable, the tracks that need it are left out.
"""

import json
import logging
import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

import torch

import gpu_kernels as kernels
import melt_plugin
from melt_plugin import Settings, load_graph
from melt_plugin.cli.suite import Track, read_tracks
from melt_plugin.common.errors import ModelError
from melt_plugin.evaluate import evaluate
from processes import ROBINT, build_match_command, measure_command
from synthetic import SCHEMA, write_case

ROOT = Path(__file__).parents[1]
FIELD_DIRECTORY = Path(os.environ.get("ROBINT_FIELD", ROOT.parent / "field"))
MAX_GPU_MEMORY_BYTES = 8e9
#: The threads of each checking step, and of each CPU run that it is compared with.
CHECK_THREAD_COUNT = 2


def compute_f1(track, **settings):
    logging.disable(logging.WARNING)
    with suppress(ModelError):
        return track.run_all_cases(Settings(cache=False, **settings)).evaluation.f1


class BenchmarkSteps:
    """The method `run_STEP` yields the (title, result) rows of one step."""

    def __init__(self, temp_directory, *, small):
        logging.disable(logging.WARNING)
        self.temp_directory, self.small = temp_directory, small
        self.entity_count = 400 if small else 1_000_000

    @cached_property
    def tracks(self):
        if self.small:
            return {"anatomy": Track(name="orchard", path=ROOT / "java-wrapper/src/test/resources/track")}
        tracks = read_tracks(ROOT / "benchmarks" / "tracks.toml")
        return {track.name: track for track in tracks if track.path.exists()}

    def run_hardware(self):
        device = torch.cuda.get_device_name() if kernels.DEVICE.type == "cuda" else "No GPU"
        yield "Hardware", f"{device}, {os.cpu_count()} cores, torch {torch.__version__}"

    def run_tests(self):
        if not self.small:
            command = [sys.executable, "-m", "pytest", "-q", "--tb=short", ROOT / "tests" / "test_gpu.py"]
            process = subprocess.run(command, capture_output=True, text=True)
            assert process.returncode == 0, process.stdout
            yield "Tests", process.stdout.splitlines()[-1]

    def run_agreement(self):
        yield from self._compare_devices(self.tracks, "default")

    def run_agreement_best(self):
        yield from self._compare_devices(["anatomy", "conference"], "`best`", effort="best")

    def run_agreement_amd(self):
        yield from self._compare_devices(["anatomy"], "AMD", method="amd")

    def _compare_devices(self, names, title, **settings):
        torch.set_num_threads(CHECK_THREAD_COUNT)
        tracks = [track for name, track in self.tracks.items() if name in names]
        context = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(2, context, torch.set_num_threads, (CHECK_THREAD_COUNT,)) as pool:
            # Without a GPU, one process is enough to exercise the step.
            submit = pool.map if kernels.DEVICE.type == "cuda" else map
            cpu_scores = submit(partial(compute_f1, device="cpu", **settings), tracks)
            for track in tracks:
                gpu_f1, cpu_f1 = compute_f1(track, **settings), next(cpu_scores)
                if gpu_f1 is not None:
                    yield f"{track.name}, {title}", f"F1 {gpu_f1:.4f}; CPU {cpu_f1:.4f}"

    def run_jobs(self):
        """Compare the rows of the other jobs, which have no F1, between the devices."""
        torch.set_num_threads(CHECK_THREAD_COUNT)
        directory = FIELD_DIRECTORY / "ukb-mondo"
        inputs = [directory / "source.csv", directory / "target.obo"]
        if self.small:
            inputs = [ROOT / "examples" / "requests.csv", ROOT / "examples" / "plants.obo"]
        gpu_pairs, cpu_pairs = (
            {
                (row.source, row.target)
                for row in melt_plugin.annotate(*inputs, top=1, device=device, cache=False)
            }
            for device in ("auto", "cpu")
        )
        yield "`annotate`", f"{len(gpu_pairs & cpu_pairs):,} of the CPU's {len(cpu_pairs):,} pairs"

    def run_capped(self):
        torch.set_num_threads(CHECK_THREAD_COUNT)
        for name in ("anatomy", "largebio", "d-w") if kernels.DEVICE.type == "cuda" else ():
            uncapped_f1 = compute_f1(self.tracks[name])
            torch.cuda.empty_cache()
            torch.cuda.set_per_process_memory_fraction(MAX_GPU_MEMORY_BYTES / torch.cuda.mem_get_info()[1])
            capped_f1 = compute_f1(self.tracks[name])
            torch.cuda.set_per_process_memory_fraction(1.0)
            yield f"{name}, capped at 8 GB", f"F1 {capped_f1:.4f}; uncapped {uncapped_f1:.4f}"

    def run_train(self):
        if not self.small:
            model_directory = self.temp_directory / "model"
            command = [*ROBINT, "train", "-q", "--json", self.tracks["d-w"].path, "-o", model_directory]
            environment = os.environ | {"OMP_NUM_THREADS": str(CHECK_THREAD_COUNT)}
            start_time = time.perf_counter()
            rows = json.loads(subprocess.check_output(command, env=environment))
            yield "`robint train` on D-W", f"{time.perf_counter() - start_time:.0f} s, {rows}"

    def run_warm(self):
        cases = [
            ("anatomy", {}),
            ("largebio", {}),
            ("anatomy", {"effort": "best"}),
            ("anatomy", {"method": "amd"}),
        ]
        for name, options in cases:
            if track := self.tracks.get(name):
                f1, seconds = kernels.time_warm_call(partial(compute_f1, track, **options))
                title = ", ".join([track.name, *(options.values() or ["default"]), "warm"])
                yield title, f"{seconds:.1f} s, F1 {f1:.3f}"

    def run_kernels(self):
        count = self.entity_count
        yield f"Exact top 50 of {count:,} x {count:,} x 384", kernels.benchmark_search(count)
        source = self.tracks["anatomy" if self.small else "d-w"].cases[0].source
        graph = load_graph(source) if self.small else source
        yield f"Neighbour view, {count:,} pairs", kernels.benchmark_interaction(count, graph)
        name_count, layer_count = count // 10 + 10, 1 if self.small else 12
        result = kernels.benchmark_encoding(name_count, layer_count, self.temp_directory / "base")
        yield f"Base-size encoder with random weights, {name_count:,} names", result

    def run_dwy100k(self):
        if not self.small:
            directory, output = FIELD_DIRECTORY / "dwy100k-dbp-wd", self.temp_directory / "alignment.tsv"
            inputs = [directory / "source.nt", directory / "target.nt", "--seeds", directory / "seeds.tsv"]
            seconds, _ = measure_command([*ROBINT, "match", "-q", "--no-cache", *inputs, "-o", output])
            seeded = {cell.source for cell in melt_plugin.read_alignment(directory / "seeds.tsv")}
            predicted, reference = (
                melt_plugin.Alignment(
                    [cell for cell in melt_plugin.read_alignment(path) if cell.source not in seeded]
                )
                for path in (output, directory / "reference.tsv")
            )
            f1 = evaluate(predicted, reference, partial=True).f1
            yield "DWY100K with seeds, whole process", f"{seconds:.0f} s, F1 {f1:.3f}"

    def run_million(self):
        case = write_case(self.temp_directory / "synthetic", self.entity_count)
        output = self.temp_directory / "synthetic.tsv"
        seconds, peak_gigabytes = measure_command(build_match_command(case, output, "--no-cache"))
        f1 = evaluate(output, case / "reference.rdf", ignore_prefixes=SCHEMA).f1
        title = f"{self.entity_count:,} entities a side, whole process"
        yield title, f"{seconds:.0f} s, {peak_gigabytes:.1f} GB, F1 {f1:.3f}"
