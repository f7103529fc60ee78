"""Precision of broader and narrower correspondences, measured by holding out part of each reference.

One entity of each held-out pair is excluded. A counterpart proposed for the other entity is correct if it is
an ancestor of the excluded one. Hierarchies are incomplete, so this is a lower bound.
"""

import argparse
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from melt_plugin.alignment import read_alignment
from melt_plugin.common.io.namespaces import PARENT
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.evaluate.track import Case, find_cases
from melt_plugin.graph import load_graph
from melt_plugin.graph.relational_ops import compute_closure
from melt_plugin.matching.selection.subsumption import find_subsumptions
from melt_plugin.preprocess.normalization.name_collection import collect_names
from melt_plugin.preprocess.normalization.words import split_words
from melt_plugin.preprocess.task import Task

FOLD_COUNT = 5


def evaluate_case(case: Case) -> Counter[str]:
    """Return counts from holding out each fold of the reference, from each graph in turn."""
    task = Task(load_graph(case.source), load_graph(case.target), torch.device("cpu"))
    names = collect_names(task)
    words = split_words(names)
    cells = [cell for cell in read_alignment(case.reference) if cell.relation == "="]
    index_pairs = [(task.find_entity(0, cell.source), task.find_entity(1, cell.target)) for cell in cells]
    random.Random(0).shuffle(index_pairs)
    reference = task.make_tensor([pair for pair in index_pairs if None not in pair]).reshape(-1, 2)
    parent_edges = np.stack([column.numpy() for column in task.get_neighbours(PARENT)], axis=1)
    ancestor_pairs = set(map(tuple, compute_closure(parent_edges, parent_edges, 50).tolist()))
    counts = Counter[str]()
    for fold in range(FOLD_COUNT):
        held_out = torch.arange(len(reference)) % FOLD_COUNT == fold
        for side in (0, 1):
            excluded = torch.isin(torch.arange(task.size), reference[held_out, side])
            task = replace(task, out_of_scope=excluded)
            matched = Pairs.from_ids(*reference[~torch.isin(reference[:, side], reference[held_out, side])].T)
            excluded_counterparts = dict(reference[held_out][:, [1 - side, side]].tolist())
            pairs, narrower, confidence = find_subsumptions(
                task, names, words, matched, torch.ones(len(matched))
            )
            lower = torch.where(narrower, pairs.source, pairs.target)
            upper = pairs.source + pairs.target - lower
            counts["hidden"] += len(excluded_counterparts)
            counts["placed"] += len(excluded_counterparts.keys() & set(lower.tolist()))
            for entity, counterpart, value in zip(
                lower.tolist(), upper.tolist(), confidence.tolist(), strict=True
            ):
                if entity in excluded_counterparts:
                    origin = "hierarchy" if value == 1 else "names"
                    counts[origin] += 1
                    counts[f"right {origin}"] += (
                        excluded_counterparts[entity],
                        counterpart,
                    ) in ancestor_pairs
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tracks", nargs="+", type=Path, metavar="TRACK_DIRECTORY")
    print(
        "| Track | Hidden | Placed | Right, from the hierarchy | Right, from names |\n|---|---|---|---|---|"
    )
    for track in parser.parse_args().tracks:
        counts = sum(map(evaluate_case, find_cases(track)), Counter[str]())
        precisions = [
            f"{counts[f'right {origin}'] / max(counts[origin], 1):.2f} of {counts[origin]:,}"
            for origin in ("hierarchy", "names")
        ]
        print(f"| {track.name} | {counts['hidden']:,} | {counts['placed']:,} | {' | '.join(precisions)} |")


if __name__ == "__main__":
    main()
