"""Compare F1 with and without partitioning, on datasets small enough for both.

python benchmarks/partitioning.py
"""

from pathlib import Path
from unittest.mock import patch

from melt_plugin import Matcher, Settings
from melt_plugin.cli.suite import read_tracks
from melt_plugin.evaluate import evaluate
from melt_plugin.pipeline import plan

TRACKS = ("spimbench", "d-w", "zh-en", "med-bbk-seeded")


def compute_f1(track, sizes):
    (job,) = track.cases
    with patch.object(plan, "PARTITION_SIZES", sizes):
        alignment = Matcher(Settings(return_seeds=False)).match(job.source, job.target, seeds=job.seeds)
    return evaluate(alignment, job.read_reference(), partial=track.partial or track.is_dataset).f1


def main():
    tracks = [track for track in read_tracks(Path(__file__).with_name("tracks.toml")) if track.name in TRACKS]
    print("| F1 | Unpartitioned | Partitioned |\n|---|---|---|")
    for track in tracks:
        unpartitioned_f1, partitioned_f1 = (
            compute_f1(track, sizes)
            for sizes in (plan.PARTITION_SIZES, plan.PartitionSizes(max_unpartitioned=0, partition=5000))
        )
        print(f"| {track.name} | {unpartitioned_f1:.3f} | {partitioned_f1:.3f} |", flush=True)


if __name__ == "__main__":
    main()
