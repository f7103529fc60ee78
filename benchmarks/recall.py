"""Measures the recall of approximate search, relative to the correct counterparts that exact search finds.

    python benchmarks/recall.py CASE_DIRECTORY

The keys are the target's names, and the queries are the source's names that differ from their counterpart's.
"""

import sys
import time
from pathlib import Path

import torch

from melt_plugin import Alignment, load_graph, read_alignment
from melt_plugin.common.progress import ignore_progress
from melt_plugin.compute.tensors.approximate_search import search_approximate
from melt_plugin.compute.tensors.exact_search import search_exact
from melt_plugin.compute.tensors.ragged import group_keys
from melt_plugin.preprocess.encoding.defaults import ENGLISH_MODEL
from melt_plugin.preprocess.encoding.vectors import build_task_vectors
from melt_plugin.preprocess.normalization.name_collection import collect_names
from melt_plugin.preprocess.normalization.words import split_words
from melt_plugin.preprocess.task import Task
from melt_plugin.preprocess.task.constraints import build_constraints
from melt_plugin.roberta_int.model_loader import load_model

MAX_QUERIES = 5000
TOP_K = 8


def main(case):
    task = Task(load_graph(case / "source.rdf"), load_graph(case / "target.rdf"), torch.device("cpu"))
    links = build_constraints(task, read_alignment(case / "reference.rdf"), Alignment()).seeds
    names = collect_names(task)
    model, _ = load_model(ENGLISH_MODEL, task.device)
    vectors = build_task_vectors(
        model, names, split_words(names), encode_all=False, progress=ignore_progress
    ).phrases.approximate
    keys, _ = group_keys(names.phrase[names.owner >= task.target_offset])
    queries, expected = names.get_main_phrases()[links.source], names.get_main_phrases()[links.target]
    queries, expected = (
        queries[queries != expected][:MAX_QUERIES],
        expected[queries != expected][:MAX_QUERIES],
    )
    hits = []
    for search in (search_exact, search_approximate):
        start_time = time.perf_counter()
        hits.append((keys[search(vectors[queries], vectors[keys], TOP_K)[1]] == expected[:, None]).any(1))
        print(
            f"{search.__name__}: "
            f"{hits[-1].sum()} of {len(queries)} in {time.perf_counter() - start_time:.1f} s"
        )
    print(f"recall among {len(keys):,} keys: {hits[1][hits[0]].float().mean():.4f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
