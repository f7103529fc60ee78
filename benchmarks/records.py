"""F1, whole-process time and memory of record linkage, compared with Splink.

    python benchmarks/records.py SCRATCH_DIRECTORY [--field DIRECTORY] [--people 100000] [--splink PYTHON]

`--field` is a directory with abt-buy, dblp-acm, imdb-tmdb and dblp-scholar. `--splink` is a Python that has
Splink 5.
`--people` generates two seeded tables of that size, with two thirds of their people in common. The target has
other headers, joins the name and the address into one column each, formats dates and phone numbers
differently, and has typos and empty cells.
"""

import argparse
import csv
import random
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path

from altered import add_typos
from melt_plugin import Alignment, Correspondence
from melt_plugin.common.io.identifiers import id_to_iri
from melt_plugin.evaluate import evaluate
from processes import ROBINT, measure_command
from record_cases import read_rows, write_unequal_case
from synthetic import LatentGraph

OVERLAP_FRACTION = 2 / 3
#: The fractions of the target's cells that are misspelled and that are empty.
MISSPELLED_FRACTION = 0.2
EMPTY_FRACTION = 0.15
WORDS = LatentGraph(20_000).words


def generate_people(count, rng):
    """Yield `count` records. Names, streets and towns follow Zipf's law, so frequent values collide."""
    words = [word.title() for word in WORDS]

    def sample_zipf(pool, exponent):
        weights = list(accumulate((rank + 3) ** -exponent for rank in range(len(pool))))
        return rng.choices(pool, cum_weights=weights, k=count)

    columns = (
        sample_zipf(words[:2000], 1),
        sample_zipf(words[2000:], 0.8),
        sample_zipf(words[:8000], 0.7),
        sample_zipf(words[-900:], 1),
    )
    for given_name, surname, street, town in zip(*columns, strict=True):
        birth_date = date(1930, 1, 1) + timedelta(rng.randrange(27_000))
        street = f"{rng.randrange(1, 200)} {street} {rng.choice(['Street', 'Road', 'Lane'])}"
        yield given_name, surname, street, town, birth_date, f"{rng.randrange(10**10):010}"


def write_case(directory, size):
    directory.mkdir(parents=True, exist_ok=True)
    rng, shared_count = random.Random(0), round(size * OVERLAP_FRACTION)
    population = list(generate_people(2 * size - shared_count, rng))
    person_indices = [
        rng.sample(range(size), size),
        rng.sample(range(size - shared_count, len(population)), size),
    ]

    def add_noise(cell):
        random_value = rng.random()
        return (
            ""
            if random_value < EMPTY_FRACTION
            else add_typos(cell, rng)
            if random_value < EMPTY_FRACTION + MISSPELLED_FRACTION
            else cell
        )

    def to_target_row(given_name, surname, street, town, birth_date, phone):
        cells = (
            f"{surname}, {given_name}",
            f"{street}, {town}",
            f"{birth_date:%d/%m/%Y}",
            f"({phone[:3]}) {phone[3:]}",
        )
        return map(add_noise, cells)

    source = [("id", "given_name", "surname", "street", "town", "born", "phone")]
    source += [(row, *population[person]) for row, person in enumerate(person_indices[0])]
    target = [("id", "customer", "address", "dob", "tel")]
    target += [(row, *to_target_row(*population[person])) for row, person in enumerate(person_indices[1])]
    for name, rows in (("source.csv", source), ("target.csv", target)):
        with (directory / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    source_iris, target_iris = (
        {person: id_to_iri(str(row)) for row, person in enumerate(side)} for side in person_indices
    )
    return Alignment(
        [
            Correspondence(source_iris[person], target_iris[person])
            for person in source_iris
            if person in target_iris
        ]
    )


def iter_cases(directory, field_directory, sizes):
    """Yield (name of its Splink model or None, title, directory, file suffixes, reference) per case."""
    for name in ("abt-buy", "dblp-acm", "imdb-tmdb") if field_directory else ():
        yield name, name, field_directory / name, ("csv", "nt"), field_directory / name / "reference.rdf"
    if field_directory:
        case = field_directory / "dblp-scholar"
        cells = [
            Correspondence(row["source"], row["target"]) for row in read_rows(case / "reference.tsv", "\t")
        ]
        yield None, case.name, case, ("csv",), Alignment(cells)
        case = directory / "unequal"
        yield None, "unequal products", case, ("csv",), write_unequal_case(case, field_directory)
    for size in sizes:
        case = directory / f"people-{size}"
        yield "people", f"{size:,} people", case, ("csv",), write_case(case, size)


def main(directory, field_directory, sizes, splink):
    directory.mkdir(parents=True, exist_ok=True)
    output_path = directory / "found.tsv"
    print("| Set | System | Precision | Recall | F1 | Seconds | Peak GB |\n|---|---|---|---|---|---|---|")
    for name, title, case, suffixes, reference in iter_cases(directory, field_directory, sizes):
        files = {suffix: [case / f"source.{suffix}", case / f"target.{suffix}"] for suffix in suffixes}
        options = ["-q", "--no-cache", "--kinds", "instance", "-o", output_path]
        commands = {f"RobINT, .{suffix}": [*ROBINT, "match", *files[suffix], *options] for suffix in suffixes}
        if splink and name:
            commands["Splink"] = [
                splink,
                Path(__file__).with_name("splink_baseline.py"),
                name,
                *files["csv"],
                output_path,
            ]
        for system, command in commands.items():
            seconds, peak = measure_command(command)
            result = evaluate(output_path, reference)
            scores = " | ".join(f"{score:.3f}" for score in (result.precision, result.recall, result.f1))
            print(f"| {title} | {system} | {scores} | {seconds:.0f} | {peak:.1f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--field", type=Path)
    parser.add_argument("--people", type=int, nargs="+", default=[])
    parser.add_argument("--splink", type=Path)
    arguments = parser.parse_args()
    main(arguments.directory, arguments.field, arguments.people, arguments.splink)
