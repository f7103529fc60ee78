"""Accuracy and calibration of crosswalks between classifications, and the fit of their weights.

    python benchmarks/crosswalk.py DIRECTORY [SET...] [--fit]

DIRECTORY is the unpacked field/classifications.tar.xz. A source counts as right at top k if one of its first
k targets is in the reference. --fit also prints the weights that fit the sets, and the accuracy on each set
of the weights that are fitted without it.
"""

import argparse
import csv
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import torch

from melt_plugin import build_crosswalk
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import group_keys, rank_by_group
from melt_plugin.matching.scoring.placement import Placement
from melt_plugin.matching.scoring.ranking_scores import CROSSWALK

#: The `level` of each set. The references of the first two are between leaves.
LEVELS = {"naics-isic": "leaves", "isic4-isic31": "leaves", "shopify-google": None, "shopify-google-de": None}


def read_reference(directory):
    """Return the relation by source and target."""
    reference = defaultdict(dict)
    with (directory / "reference.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            reference[row["source"]][row["target"]] = row["relation"]
    return reference


def evaluate_set(directory, level):
    """Print the table row of one set. Return its `Placement` and a mask of the right candidates."""
    reference, start_time = read_reference(directory), time.process_time()
    with patch.object(
        Placement, "select_targets", autospec=True, side_effect=Placement.select_targets
    ) as spy:
        result = build_crosswalk(directory / "source.csv", directory / "target.csv", level, top=5)
    seconds, placement = time.process_time() - start_time, spy.call_args.args[0]
    rows = [row for row in result if row.target in reference.get(row.source, ())]
    best = [row for row in rows if row.rank == 1]
    counts = (
        len(best),
        len({row.source for row in rows}),
        sum(row.relation == reference[row.source][row.target] for row in best),
    )
    first_rows = [row for row in result if row.rank == 1 and row.source in reference]
    bands = [[row for row in first_rows if low <= row.score < high] for low, high in ((0.8, 1), (0, 0.5))]
    precisions = [
        f"{sum(row.target in reference[row.source] for row in band) / max(1, len(band)):.2f} of {len(band):,}"
        for band in bands
    ]
    accuracies = [f"{count / len(reference):.3f}" for count in counts]
    print("|", " | ".join([directory.name, *accuracies, *precisions, f"{seconds:.0f}"]), "|", flush=True)
    task = placement.context.task
    ids = [
        (task.find_entity(0, source), task.find_entity(1, target))
        for source in reference
        for target in reference[source]
    ]
    expected = placement.taxonomy.map_to_nodes(Pairs.from_ids(*task.make_tensor(ids).T))
    return placement, placement.features.pairs.is_in(expected)


def fit_weights(cases):
    """Return the weights and the bias that maximize the likelihood of each source's right candidates."""
    names, problems = list(CROSSWALK.weights), []
    for placement, is_right in cases:
        pairs, columns = placement.features.pairs, placement.features.columns
        rows = placement.lifted[pairs.target] != placement.taxonomy.root
        rows &= torch.isin(pairs.source, pairs.source[is_right & rows])
        features = torch.stack([columns[name].float() for name in names], dim=1)[rows]
        problems.append((features, group_keys(pairs.source[rows])[1], is_right[rows]))
    weights = torch.tensor(
        [CROSSWALK.weights[name] for name in names], dtype=torch.float32, requires_grad=True
    )
    optimizer = torch.optim.LBFGS([weights], max_iter=30, line_search_fn="strong_wolfe")

    def compute_loss():
        optimizer.zero_grad()
        loss = 2e-4 * weights.square().sum()
        for features, source, is_right in problems:
            odds = (features @ weights).double().exp()
            total, right = (
                odds.new_zeros(source[-1] + 1).index_add(0, source, odds * mask) for mask in (1, is_right)
            )
            loss = loss - (right / total).log().mean()
        loss.backward()
        return loss

    optimizer.step(compute_loss)
    return {name: round(weight, 1) for name, weight in zip(names, weights.tolist(), strict=True)}


def compute_accuracy(placement, is_right, weights):
    """Return the top-1 accuracy with `weights`, among the sources that have a right candidate."""
    source = placement.features.pairs.source
    with patch.object(CROSSWALK, "weights", weights):
        placement = replace(placement).iterate()
        probability = placement.compute_probability(
            placement.lifted[placement.features.pairs.target] != placement.taxonomy.root
        )
    return float(
        (is_right & (rank_by_group(probability, source) == 0)).sum() / len(source[is_right].unique())
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("directory", type=Path)
    parser.add_argument("sets", nargs="*", default=list(LEVELS))
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    print("| Set | Top 1 | Top 5 | Top 1 with its relation | From 0.8 | Under 0.5 | CPU seconds |")
    print("|---|---|---|---|---|---|---|")
    cases = {name: evaluate_set(arguments.directory / name, LEVELS.get(name)) for name in arguments.sets}
    if arguments.fit:
        print("\nWeights:", fit_weights(cases.values()))
        for name, case in cases.items():
            weights = fit_weights([other for other in cases.values() if other is not case])
            print(f"{name}, left out: top 1 {compute_accuracy(*case, weights):.3f}")


if __name__ == "__main__":
    main()
