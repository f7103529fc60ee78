"""Derives the terms of a table whose hierarchy is in paths, indentation, level columns or codes."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.table import Table, normalize_header
from melt_plugin.graph.parsing.code_hierarchy import find_code_parents
from melt_plugin.graph.parsing.levels import MAX_DEPTH, Step, iter_level_paths

#: The separators of paths. Those after the first also occur in names.
_PATH_SEPARATORS = [
    re.compile(pattern)
    for pattern in (r"(?<![-=>])[-=]?>+|[\u00bb\u203a\u2192]", "::", r"\|", " / ", "/", r"\\")
]

Rows = Sequence[tuple[int, list[str]]]


class TermRow(NamedTuple):
    id: str
    label: str
    #: The id of the parent that the table's layout implies, or "".
    parent: str = ""


class TermLayout(NamedTuple):
    id_columns: list[int]
    label_columns: list[int]
    #: What the parents in `terms` come from, or "".
    hierarchy: str
    #: A term for each row, followed by the ancestors that have no row. A row without one has an empty id.
    terms: list[TermRow]


def read_term_layout(table: Table, rows: Rows) -> TermLayout:
    """Return the terms in `rows` of `table`. Raise InputError if no column can name them."""
    columns = table.columns
    if not (label_columns := columns.get("levels") or columns.get("name") or columns.get("text", [])[:1]):
        raise InputError(
            f"{table.label}: no column has labels, which a list of terms needs; "
            "head one label, or choose one with --source-name or --target-name"
        )
    labels = [" ".join(filter(None, (cells[index] for index in label_columns))) for _, cells in rows]
    # An inferred id column is used only if it tells the labels apart.
    keys = (
        index
        for index in columns.get("key", ())
        if len({cells[index] or label for (_, cells), label in zip(rows, labels, strict=True)})
        >= 0.9 * len({(cells[index], label) for (_, cells), label in zip(rows, labels, strict=True)})
    )
    id_columns = columns.get("id", [])[:1] or list(islice(keys, 1))
    ids = ["".join(cells[index] for index in id_columns) for _, cells in rows]
    hierarchy, terms = _derive_terms(table, rows, ids, labels)
    return TermLayout(id_columns or columns.get("level_codes", []), label_columns, hierarchy, terms)


def _derive_terms(table: Table, rows: Rows, ids: list[str], labels: list[str]) -> tuple[str, list[TermRow]]:
    """Return the last two fields of `TermLayout`. An entry of `ids` is empty if its row has no id."""
    if "levels" in table.columns:
        level_paths = list(iter_level_paths([cells for _, cells in rows], table.columns))
        terms = _build_tree(level_paths, ids)
        # A column that repeats each code's section says less than codes that nest.
        by_codes = None if "level_codes" in table.columns else _link_by_codes(table, rows, terms[: len(rows)])
        return by_codes or ("the level columns", terms)
    if paths := _split_paths(labels) or _find_path_column(table, rows, labels):
        # Without an id column, the path identifies a row as it does in the file.
        return "paths", _build_tree(
            paths, [row_id or label for row_id, label in zip(ids, labels, strict=True)]
        )
    terms = [TermRow(row_id or label, label) for row_id, label in zip(ids, labels, strict=True)]
    if "parents" in table.columns:
        return "", terms
    if paths := _nest_by_depth(_read_indents(table, rows), ids, labels):
        return "indentation", _build_tree(paths, ids)
    if by_codes := _link_by_codes(table, rows, terms):
        return by_codes
    for index, header in enumerate(table.header):
        if normalize_header(header) in ("level", "depth", "indent"):
            depths = [int(cells[index]) if re.fullmatch(r"\d\d?", cells[index]) else -1 for _, cells in rows]
            if paths := _nest_by_depth(depths, ids, labels):
                return header, _build_tree(paths, ids)
    return "", terms


def _link_by_codes(table: Table, rows: Rows, terms: list[TermRow]) -> tuple[str, list[TermRow]] | None:
    """Return what `_derive_terms` does, if the codes of one column extend those of their parents."""
    for index in table.columns.get("id", []) + table.columns.get("key", []):
        codes = [cells[index] for _, cells in rows]
        if parents := find_code_parents(codes):
            id_by_code = {code: term.id for code, term in zip(codes, terms, strict=True)}
            return f"the codes in {table.header[index]}", [
                term._replace(parent=id_by_code[parents[code]] if code in parents else "")
                for code, term in zip(codes, terms, strict=True)
            ]
    return None


def _split_paths(cells: list[str]) -> list[list[Step]] | None:
    """Return the steps of each of `cells` if they are paths, such as "Garden > Tools"."""
    for separator in _PATH_SEPARATORS:
        if 3 * sum(bool(separator.search(cell)) for cell in cells) < len(cells):
            continue
        paths = [tuple(filter(None, map(str.strip, separator.split(cell, MAX_DEPTH)))) for cell in cells]
        listed, parents = set(paths), [path[:-1] for path in paths if len(path) > 1]
        has_parent_rows = sum(parent in listed for parent in parents) > 0.8 * len(parents)
        # A list of leaves has no rows for the parents. "Age > 65" is a comparison.
        is_leaf_list = separator is _PATH_SEPARATORS[0] and (
            sum(len(path) > 1 and not path[1][0].isdigit() for path in paths) > len(paths) / 2
        )
        if has_parent_rows or is_leaf_list:
            return [[("", label) for label in path] for path in paths]
    return None


def _find_path_column(table: Table, rows: Rows, labels: list[str]) -> list[list[Step]] | None:
    """Return the paths in a column whose cells end with the labels of their rows."""
    for index in table.columns.get("text", ()):
        paths = [cells[index] for _, cells in rows]
        if paths != labels and all(map(str.endswith, paths, labels)):
            return _split_paths(paths)
    return None


def _read_indents(table: Table, rows: Rows) -> list[int]:
    """Return the width of the white space before each row's name, which `Table.iter_rows` strips."""
    column = (table.columns.get("name") or table.columns["text"])[0]
    lines = (table.lines[line - 1][: csv.field_size_limit()] for line, _ in rows)
    raw_rows = (next(csv.reader([line], delimiter=table.separator), []) for line in lines)
    cells = ("".join(raw_row[column : column + 1]).expandtabs() for raw_row in raw_rows)
    return [len(cell) - len(cell.lstrip()) if cell.strip() else 0 for cell in cells]


def _nest_by_depth(depths: list[int], ids: list[str], labels: list[str]) -> list[list[Step]] | None:
    """Return each row's path if `depths` are those of an outline, and not stray spaces or a sorted column."""
    if not depths or depths[0] != min(depths) or 3 * sum(depth > depths[0] for depth in depths) < len(depths):
        return None
    paths, open_depths, path = [], list[int](), list[Step]()
    irregular_count = 0
    for depth, step in zip(depths, zip(ids, labels, strict=True), strict=True):
        irregular_count += bool(open_depths) and depth < open_depths[-1] and depth not in open_depths
        level = min(sum(open_depth < depth for open_depth in open_depths), MAX_DEPTH)
        open_depths, path = [*open_depths[:level], depth], [*path[:level], step]
        paths.append(path)
    # Rows that are sorted by depth would all descend from the last row of the level above.
    is_sorted = depths == sorted(depths) and depths.count(depths[0]) > 1
    is_stray_space = max(depths) - depths[0] < 2
    return None if is_sorted or is_stray_space or irregular_count > 0.1 * len(depths) else paths


def _build_tree(paths: list[list[Step]], row_ids: list[str]) -> list[TermRow]:
    """Return a term for each of `paths`, followed by the ancestors that have no row.

    A term without a row id is identified by its code or label, after its parent's id if that is ambiguous.
    """
    node_indices: dict[tuple[int, str], int] = {}
    labels: dict[int, str] = {}
    row_nodes = []
    for path in paths:
        node = -1
        for code, label in path:
            node = node_indices.setdefault((node, code or label), len(node_indices))
            labels[node] = labels.get(node) or label
        row_nodes.append(node)
    given_ids = dict(reversed([pair for pair in zip(row_nodes, row_ids, strict=True) if pair[1]]))
    name_counts = Counter(name for (_, name), node in node_indices.items() if node not in given_ids)
    name_counts.update(given_ids.values())
    terms = {-1: TermRow("", "")}
    for (parent, name), node in node_indices.items():
        parent_id = terms[parent].id
        derived_id = f"{parent_id} > {name}" if parent_id and name_counts[name] > 1 else name
        terms[node] = TermRow(given_ids.get(node, derived_id), labels[node], parent_id)
    row_terms = [
        terms[node]._replace(id=row_id or terms[node].id)
        for node, row_id in zip(row_nodes, row_ids, strict=True)
    ]
    return row_terms + [terms[node] for node in sorted(terms.keys() - {-1, *row_nodes})]
