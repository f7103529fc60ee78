"""Measures, on names alone, the rejection rate of similar non-synonyms and the match rate of synonyms.

    python benchmarks/look_alikes.py [TABLE ...]

A table has the columns first, second and same. Its pairs are split into five tasks of two flat lists. The
tables in look-alikes/ are model-labelled. The word model's weight was tuned only on everyday.tsv.
"""

import csv
import sys
import tempfile
from pathlib import Path

import melt_plugin

TASK_COUNT = 5


def match_rows(rows, directory):
    """Return, for each of `rows`, whether its two names were matched."""
    for side in ("first", "second"):
        lines = [f"http://{side}.example/{index}\t{row[side]}\n" for index, row in enumerate(rows)]
        (directory / f"{side}.tsv").write_text("id\tlabel\n" + "".join(lines), encoding="utf-8")
    alignment = melt_plugin.match(directory / "first.tsv", directory / "second.tsv")
    cells = {tuple(int(iri.rpartition("/")[2]) for iri in (cell.source, cell.target)) for cell in alignment}
    return [(index, index) in cells for index in range(len(rows))]


def main(tables):
    print("| Table | Look-alikes | Kept apart | Equals | Matched |\n|---|---|---|---|---|")
    for table in tables:
        rows = list(csv.DictReader(table.read_text(encoding="utf-8").splitlines(), delimiter="\t"))
        correct = {"no": [], "yes": []}
        with tempfile.TemporaryDirectory() as directory:
            for task in (rows[start::TASK_COUNT] for start in range(TASK_COUNT)):
                for row, is_matched in zip(task, match_rows(task, Path(directory)), strict=True):
                    correct[row["same"]].append(is_matched == (row["same"] == "yes"))
                    if not correct[row["same"]][-1]:
                        print(*row.values(), sep=" / ", file=sys.stderr)
        cells = (f"{len(outcomes)} | {sum(outcomes) / len(outcomes):.2f}" for outcomes in correct.values())
        print(f"| {table.name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])) or sorted(Path(__file__).with_name("look-alikes").iterdir()))
