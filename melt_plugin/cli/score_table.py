"""Prints metrics as a Markdown table or as JSON."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from melt_plugin.evaluate import Evaluation, Scores

type Record = dict[str, Any]

#: The column title of each metric, by its key in the JSON output.
RATIO_TITLES = {"precision": "precision", "recall": "recall", "f1": "F1", "recall_plus": "recall+"}
COUNT_TITLES = {"true_positives": "right", "false_positives": "wrong", "false_negatives": "missed"}


def build_metrics_record(result: Evaluation | Scores) -> Record:
    """Return the metrics of `result`, keyed as in the JSON output. `Scores` has no cell counts."""
    counts = {key: len(getattr(result, key)) for key in COUNT_TITLES if isinstance(result, Evaluation)}
    return {key: getattr(result, key) for key in RATIO_TITLES} | counts


def format_value(value: object) -> str:
    """Return a table cell: a float with three decimals, a dash for None, and anything else as it is."""
    return f"{value:.3f}" if isinstance(value, float) else "-" if value is None else str(value)


def print_markdown_table(titles: Mapping[str, str], records: Iterable[Record]) -> None:
    """Print the columns in `titles`, a row as soon as each of `records` is computed."""
    print(_format_row(titles.values()), "|---" * len(titles) + "|", sep="\n")
    for record in records:
        print(_format_row(format_value(record.get(key, "")) for key in titles), flush=True)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def _format_row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
