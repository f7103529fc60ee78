"""Record-linkage cases that are derived from the field sets."""

import csv
import random

from melt_plugin import Alignment, read_alignment
from melt_plugin.common.io.identifiers import iri_to_id

#: The number of sparse columns per table, and the number of rows without a counterpart in the larger table.
SPARSE_COLUMN_COUNT = 20
DISTRACTOR_COUNT = 20_000


def read_rows(path, delimiter=","):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def write_rows(path, rows, delimiter=","):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, dict.fromkeys(key for row in rows for key in row), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def write_unequal_case(directory, field_directory):
    """Write 500 of Abt's products, and Buy's among many papers, and return the reference.

    Descriptions are cut into pieces, and each piece goes into a random one of the sparse columns.
    """
    rng = random.Random(0)

    def make_row(row_id, name, description, price, prefix):
        pieces = description.replace(" - ", "/ ").split("/ ")[:4]
        sparse = {f"{prefix} {rng.randrange(SPARSE_COLUMN_COUNT)}": piece for piece in pieces}
        return {"id": row_id, "name": name, "price": price} | sparse

    abt, buy = (read_rows(field_directory / "abt-buy" / name) for name in ("source.csv", "target.csv"))
    papers = read_rows(field_directory / "dblp-scholar/target.csv")[:DISTRACTOR_COUNT]
    source = [make_row(*row.values(), "feature") for row in rng.sample(abt, 500)]
    target = [make_row(*row.values(), "detail") for row in buy]
    target += [
        make_row(row["id"], row["title"], f"{row['authors']}/ {row['venue']}", "", "detail") for row in papers
    ]
    write_rows(directory / "source.csv", source)
    write_rows(directory / "target.csv", target)
    source_ids = {row["id"] for row in source}
    reference = read_alignment(field_directory / "abt-buy/reference.rdf")
    return Alignment([cell for cell in reference if iri_to_id(cell.source) in source_ids])


def write_bibliography_case(directory, field_directory):
    """Write DBLP's papers and their citations in Scholar as one table, with `clusters.tsv`."""
    case = field_directory / "dblp-scholar"
    papers = read_rows(case / "source.csv")
    clusters = {row["id"]: row["id"] for row in papers}
    clusters |= {
        target: source
        for source, _, target in (row.values() for row in read_rows(case / "reference.tsv", "\t"))
    }
    write_rows(
        directory / "records.csv",
        papers + [row for row in read_rows(case / "target.csv") if row["id"] in clusters],
    )
    write_rows(
        directory / "clusters.tsv", [{"id": key, "cluster": value} for key, value in clusters.items()], "\t"
    )
