"""Pairwise F1, whole-process time and memory of `robint dedupe`.

    python benchmarks/deduplication.py SCRATCH_DIRECTORY [--field DIRECTORY] [--people 10000 100000]

`--field` is a directory with historical-50k, music-20k and dblp-scholar. `--people` generates a seeded table
of each size, in which one person has a tenth of the rows and a fifth of the others have a duplicate.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

from altered import add_typos
from processes import ROBINT, measure_command
from record_cases import read_rows, write_bibliography_case, write_rows
from records import generate_people

HEADER = ("given_name", "surname", "street", "town", "born", "phone")


def write_people_case(directory, size):
    rng, rows = random.Random(0), []
    people = list(generate_people(size * 3 // 4, rng))
    owners = [*range(len(people)), *[0] * (size // 10), *range(1, size * 15 // 100 + 1)]
    for index, owner in enumerate(owners):
        row = dict(zip(HEADER, map(str, people[owner]), strict=True))
        if index >= len(people):
            column = rng.choice(HEADER)
            row[column] = rng.choice(["", add_typos(row[column], rng)])
        rows.append({"id": index} | row)
    write_rows(directory / "records.csv", rows)
    write_rows(
        directory / "clusters.tsv",
        [{"id": index, "cluster": owner} for index, owner in enumerate(owners)],
        "\t",
    )


def count_pairs(labels):
    return sum(size * (size - 1) // 2 for size in Counter(labels).values())


def main(directory, field_directory, sizes):
    cases = [directory / f"people-{size}-with-duplicates" for size in sizes]
    for case, size in zip(cases, sizes, strict=True):
        write_people_case(case, size)
    if field_directory:
        write_bibliography_case(directory / "bibliography", field_directory)
        cases += [
            field_directory / "historical-50k",
            field_directory / "music-20k",
            directory / "bibliography",
        ]
    print("| Set | Precision | Recall | F1 | Seconds | Peak GB |\n|---|---|---|---|---|---|")
    for case in cases:
        output_path = directory / "clusters.csv"
        seconds, peak = measure_command(
            [*ROBINT, "dedupe", "-q", *sorted(case.glob("*.csv")), "-o", output_path]
        )
        reference = {row["id"]: row["cluster"] for row in read_rows(case / "clusters.tsv", "\t")}
        labels = [(row["cluster_id"], reference[row["id"]]) for row in read_rows(output_path)]
        correct, (predicted, expected) = count_pairs(labels), map(count_pairs, zip(*labels, strict=True))
        scores = correct / predicted, correct / expected, 2 * correct / (predicted + expected)
        cells = " | ".join(f"{score:.3f}" for score in scores)
        print(f"| {case.name} | {cells} | {seconds:.0f} | {peak:.1f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--field", type=Path)
    parser.add_argument("--people", type=int, nargs="+", default=[])
    arguments = parser.parse_args()
    main(arguments.directory, arguments.field, arguments.people)
