import csv
import random
from datetime import date, timedelta

import pytest

import melt_plugin
from melt_plugin.common.io.identifiers import iri_to_id


@pytest.fixture
def csv_writer(tmp_path):
    """A function that writes dictionaries as the rows of a CSV file and returns its path."""

    def write_csv(name, rows):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        return tmp_path / name

    return write_csv


@pytest.fixture
def record_linker(csv_writer):
    """A function that matches two lists of rows and returns the matched id pairs."""

    def link_records(source, target, **settings):
        alignment = melt_plugin.match(csv_writer("a.csv", source), csv_writer("b.csv", target), **settings)
        return {(iri_to_id(cell.source), iri_to_id(cell.target)) for cell in alignment}

    return link_records


@pytest.fixture
def people():
    """120 synthetic person records, some with the same name."""
    rng = random.Random(0)

    def generate_words(count):
        return [
            "".join(rng.choice("bdgklmnprstv") + rng.choice("aeiou") for _ in range(3)).title()
            for _ in range(count)
        ]

    first_names, last_names, towns = generate_words(20), generate_words(50), generate_words(12)
    return [
        {
            "id": str(n),
            "first name": rng.choice(first_names),
            "last name": rng.choice(last_names),
            "town": rng.choice(towns),
            "born": date(1940, 1, 1) + timedelta(rng.randrange(20_000)),
            "phone": f"{rng.randrange(10**9, 10**10)}",
        }
        for n in range(120)
    ]
