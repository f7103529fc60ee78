"""Plots how often a correspondence of each confidence is right, on each track.

python benchmarks/calibration.py docs/calibration.png
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib import pyplot

from melt_plugin import match
from melt_plugin.cli.suite import read_tracks
from melt_plugin.evaluate import evaluate

BIN_EDGES = (0.1, 0.3, 0.5, 0.7, 0.9, 0.97, 1)
#: A bin with fewer pairs is not drawn.
MIN_BIN_SIZE = 15


def evaluate_confidences(track):
    """Yield (confidence, is correct) for each pair of `track` that the reference covers."""
    for job in track.cases:
        alignment = match(job.source, job.target, threshold=BIN_EDGES[0])
        partial = track.partial or track.is_dataset
        evaluation = evaluate(alignment, job.reference, partial, ignore_prefixes=track.ignore_prefix)
        for cell in alignment:
            key = (cell.source, cell.target, cell.relation)
            if cell.confidence < 1 and (
                key in evaluation.true_positives or key in evaluation.false_positives
            ):
                yield cell.confidence, key in evaluation.true_positives


def compute_bins(rows):
    bin_index = np.digitize(rows[:, 0], BIN_EDGES)
    return np.array([[*rows[bin_index == b].mean(0), (bin_index == b).sum()] for b in np.unique(bin_index)])


def main(output_path):
    _, axes = pyplot.subplots(figsize=(7, 4.5), layout="constrained")
    axes.plot([0, 1], [0, 1], color="grey", linestyle=":")
    print("| Track | Pairs | Mean gap between confidence and precision |\n|---|---|---|")
    for track in read_tracks(Path(__file__).with_name("tracks.toml")):
        bins = compute_bins(np.array(list(evaluate_confidences(track)))) if not track.seeded else None
        if bins is not None and len(plotted_bins := bins[bins[:, 2] >= MIN_BIN_SIZE]) > 1:
            axes.plot(plotted_bins[:, 0], plotted_bins[:, 1], marker="o", label=track.name)
            gap = np.average(abs(bins[:, 0] - bins[:, 1]), weights=bins[:, 2])
            print(f"| {track.name} | {bins[:, 2].sum():,.0f} | {gap:.3f} |", flush=True)
    axes.set(xlabel="confidence", ylabel="share that the reference confirms")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    pyplot.savefig(output_path, dpi=100)


if __name__ == "__main__":
    main(sys.argv[1])
