"""Detects and reads a hierarchy that has one column for each level."""

import re
from collections.abc import Iterator, Sequence

from melt_plugin.graph.parsing.cell_types import LABEL_WORDS, rank_header
from melt_plugin.graph.parsing.cells import is_empty

#: A term's code and label. Either may be empty.
Step = tuple[str, str]

MAX_DEPTH = 100
_NUMBERED_HEADER = re.compile(r"(?i)(level|lvl|tier|ebene|niveau|nivel|\bl|categor[a-z]*)[\W_]*\d")
_RANK_HEADER = re.compile(
    r"(?i)^column \d|^l(vl)?\W?\d|^sub|level|tier|[ck]ategor|[ck]lass|gr[ou]+pp?|sector|segment"
    r"|family|division|department|section|chapter|kingdom|phylum|genus|domain|ebene|niveau"
)


def find_level_columns(
    header: Sequence[str], values: dict[int, tuple[str, ...]], columns: dict[str, list[int]], codes: list[int]
) -> dict[str, list[int]]:
    """Return the roles "levels" and "level_codes", or nothing if the columns do not nest.

    `values` has a sample of each column, `columns` the roles so far, and `codes` the columns of codes.
    With codes but a single label column, that column names the deepest code of its row.
    """
    texts, name = columns["text"], columns["name"]
    levels = [index for index in texts if _NUMBERED_HEADER.search(header[index])]
    levels.sort(key=lambda index: int(re.findall(r"\d{1,3}", header[index])[-1]))
    is_declared = len(levels) > 1
    if is_declared:
        levels += [index for index in name if index not in levels]
    elif "label" not in columns:
        # Remarks follow the last column that is headed like a label.
        last = max(
            (index for index in texts if rank_header(header[index], LABEL_WORDS) is not None),
            default=len(header),
        )
        levels = [index for index in texts if index <= last]
        # A description is the lowest level only if the levels before it do not tell the rows apart.
        upper_paths = list(zip(*(values[index] for index in levels[:-1]), strict=True))
        if last in columns.get("definition", ()) and levels[2:] and len(set(upper_paths)) == len(upper_paths):
            levels.pop()
    if len(levels) > 1:
        # Each level's code is before its label, or else after it.
        adjacent = ([index + offset for index in levels] for offset in (-1, 1))
        level_codes = next((indices for indices in adjacent if set(indices) <= set(codes)), [])
    else:
        levels, level_codes = name, [index for index in codes if _RANK_HEADER.search(header[index])]
        if not name or len(level_codes) < 2 or not all(map(is_empty, values[level_codes[-1]][:1])):
            return {}
    roles = {"levels": levels, "level_codes": level_codes}
    if max(len(levels), len(level_codes)) > MAX_DEPTH:
        return {}
    paths = list(iter_level_paths(list(zip(*values.values(), strict=True)), roles))
    return roles if is_declared or _is_nested(paths) else {}


def has_level_evidence(
    header: Sequence[str], rows: Sequence[Sequence[str]], columns: dict[str, list[int]]
) -> bool:
    """Return whether the levels differ from nested attributes of records, such as country and city."""
    indices = columns.get("level_codes") or columns["levels"]
    # In an outline, the rows of inner terms leave the last level empty, and other rows may leave the first.
    is_outline = is_empty(rows[0][indices[-1]]) or 2 * sum(is_empty(row[indices[0]]) for row in rows) > len(
        rows
    )
    return is_outline or 2 * sum(bool(_RANK_HEADER.search(header[index])) for index in indices) >= len(
        indices
    )


def iter_level_paths(rows: Sequence[Sequence[str]], columns: dict[str, list[int]]) -> Iterator[list[Step]]:
    """Yield each row's path from the top. Empty cells before a row's first filled one repeat those above."""
    levels, level_codes = columns["levels"], columns.get("level_codes", [])
    previous: list[Step] = []
    # If the last level is never empty, short branches are padded by repeating their last term.
    is_padded = not any(is_empty(cells[levels[-1]]) for cells in rows)
    for cells in rows:
        texts = ["" if is_empty(cell) else cell for cell in cells]
        codes = [texts[index] for index in level_codes] or [""] * len(levels)
        labels = [texts[index] for index in levels] if len(levels) > 1 else [""] * len(codes)
        steps = list(zip(codes, labels, strict=True))
        first_filled = next((depth for depth, step in enumerate(steps) if any(step)), None)
        if first_filled is None:
            yield []
            continue
        previous = (previous + [("", "")] * first_filled)[:first_filled] + steps[first_filled:]
        path = [
            step
            for depth, step in enumerate(previous)
            if any(step) and not (is_padded and depth and step == previous[depth - 1])
        ]
        yield path if len(levels) > 1 else [*path[:-1], (path[-1][0], texts[levels[0]])]


def _is_nested(paths: list[list[Step]]) -> bool:
    """Return whether the top terms have several children, and most lower terms have a single parent."""
    edges = {
        (path[depth - 1][0] or path[depth - 1][1], step)
        for path in paths
        for depth, step in enumerate(path)
        if depth
    }
    roots = {path[0][0] or path[0][1] for path in paths if path}
    # Two titles of one term, such as a short and a full one, do not branch.
    is_branching = len({(path[0][0] or path[0][1], path[1]) for path in paths if path[1:]}) >= 1.5 * len(
        roots
    )
    return bool(edges) and is_branching and len(edges) <= 1 + 1.25 * len({step for _, step in edges})
