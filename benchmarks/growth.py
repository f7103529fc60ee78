"""Times repair and training at two sizes, ten times apart, on synthetic inputs.

python benchmarks/growth.py
"""

import random
import tempfile
import time
from pathlib import Path

import torch

from melt_plugin import load_graph
from melt_plugin.common.io.namespaces import PARENT
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.graph.vocabulary import DISJOINT
from melt_plugin.matching.repair import repair_alignment
from melt_plugin.preprocess.task import Task
from processes import ROBINT, measure_command
from synthetic import write_case


def time_repair(size, directory):
    """Return the seconds to repair two copies of a tree with disjoint top branches and 5% incorrect pairs."""
    rng, graphs = random.Random(0), []
    statements = [(child, PARENT, rng.randrange(child // 8, child // 4 + 1)) for child in range(10, size)]
    statements += [(first, DISJOINT, second) for first in range(10) for second in range(first)]
    for side in "ab":
        path = directory / f"{side}.nt"
        path.write_text("".join(f"<urn:{side}:{s}> <{p}> <urn:{side}:{o}> .\n" for s, p, o in statements))
        graphs.append(load_graph(path))
    task = Task(*graphs, torch.device("cpu"))
    index_pairs = [(n, n if rng.random() > 0.05 else rng.randrange(size)) for n in range(size)]
    pairs = Pairs.from_ids(
        *task.make_tensor(
            [(task.find_entity(0, f"urn:a:{s}"), task.find_entity(1, f"urn:b:{t}")) for s, t in index_pairs]
        ).T
    )
    confidence = torch.tensor([rng.uniform(0.5, 1) for _ in range(len(pairs))])
    start_time = time.perf_counter()
    repair_alignment(task, pairs, confidence, torch.zeros(len(pairs), dtype=torch.bool))
    return time.perf_counter() - start_time


def time_training(size, directory):
    return measure_command(
        [*ROBINT, "train", "-q", write_case(directory / "case", size), "-o", directory / "model"]
    )[0]


if __name__ == "__main__":
    for work, usual in ((time_repair, 3000), (time_training, 500)):
        for size in (usual, 10 * usual):
            with tempfile.TemporaryDirectory() as scratch:
                print(f"{work.__name__} at {size:,} a side: {work(size, Path(scratch)):.2f}", flush=True)
