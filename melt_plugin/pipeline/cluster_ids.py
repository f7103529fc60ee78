"""Numbers the clusters, and keeps the ids of an earlier run."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import Document, get_label, open_document
from melt_plugin.common.io.table import find_table, read_lines
from melt_plugin.pipeline.record_tables import InputRows, RecordTable

#: The columns that `dedupe` adds.
RESULT_COLUMNS = ("cluster_id", "source_file", "confidence")


def read_previous(previous: Document | RecordTable) -> list[dict[str, str]]:
    """Return the rows of an earlier result that have a cluster id."""
    if isinstance(previous, RecordTable):
        return [
            {name: "" if value is None else str(value) for name, value in row.items()} for row in previous
        ]
    label = get_label(previous)
    with open_document(previous, label) as stream:
        table = find_table(read_lines(stream, label), label, {"cluster": ("clusterid",)}, bool)
    if table is None or "cluster_id" not in table.header:
        raise InputError(f"{label}: it has no column cluster_id; give a table that dedupe wrote")
    rows = (dict(zip(table.header, cells, strict=True)) for _, cells in table.parse_rows())
    return [row for row in rows if row["cluster_id"]]


def find_previous_ids(
    inputs: InputRows, previous: Sequence[dict[str, str]], *, is_only_input: bool
) -> list[str | None]:
    """Return the cluster id that each row of `inputs` has in `previous`, or None for a new row.

    A row is recognised by its cells or, if it was edited, by its id and its file's name.
    """
    known_names = previous[0].keys() - set(RESULT_COLUMNS) if previous else set()
    columns = [index for index, name in enumerate(inputs.header) if name in known_names]
    by_cells = {tuple(row[inputs.header[index]] for index in columns): row["cluster_id"] for row in previous}
    by_id: dict[str, str] = {}
    if inputs.id_column in columns:
        is_only_input &= len({row.get("source_file") for row in previous}) == 1
        by_id = {
            row[inputs.header[inputs.id_column or 0]]: row["cluster_id"]
            for row in previous
            if is_only_input or row.get("source_file") == inputs.label
        }
    keys = (tuple(cells[index] for index in columns) for cells in inputs.rows)
    return [
        by_id.get(cells[inputs.id_column or 0]) or (by_cells.get(key) if any(key) else None)
        for cells, key in zip(inputs.rows, keys, strict=True)
    ]


def assign_cluster_ids(
    clusters: Sequence[int], previous_ids: Sequence[str | None], used_ids: Iterable[str]
) -> list[int | str]:
    """Return an id for each of `clusters`: its rows' most frequent previous one, or else a new number.

    New numbers follow the highest of `used_ids`, so that the id of a deleted cluster is not reused.
    """
    votes = defaultdict[int, Counter[str]](Counter)
    for cluster, previous_id in zip(clusters, previous_ids, strict=True):
        if previous_id:
            votes[cluster][previous_id] += 1
    used_ids = set(used_ids)
    numbers = [int(text) for text in used_ids if text.isdecimal() and text == str(int(text))]
    convert = int if len(numbers) == len(used_ids) else str
    new_ids = count(max(numbers, default=0) + 1)
    ids = {
        cluster: convert(votes[cluster].most_common(1)[0][0] if cluster in votes else next(new_ids))
        for cluster in dict.fromkeys(clusters)
    }
    return [ids[cluster] for cluster in clusters]
