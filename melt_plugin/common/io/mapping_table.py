"""Detects a correspondence table by its header or, as for LogMap's output, by its cell contents."""

import re
from collections.abc import Collection
from itertools import zip_longest

from melt_plugin.common.io.headers import MAPPING_HEADERS
from melt_plugin.common.io.identifiers import is_iri
from melt_plugin.common.io.table import SEPARATORS, Table, find_table, iter_start_indices, split_row

#: The header of LogMap's entity type column, and the kind for each of its values.
ENTITY_TYPE_COLUMN = "EntityType"
LOGMAP_KINDS = {"CLS": "class", "OPROP": "property", "DPROP": "property", "INST": "instance"}

_ENTITY_ROLE = "entity"
_CURIE = re.compile(r"[A-Za-z][\w.-]*:\S+")
#: For each role, the header to assign and the pattern that its cells match.
_ROLE_PATTERNS = {
    "predicate": (
        "predicate_id",
        re.compile(r"(skos:|http:.*/skos/core#)\w+Match|(owl:|http:.*/owl#)(equivalent\w+|sameAs)"),
    ),
    "relation": ("Relation", re.compile(r"[=<>%?]|[<>]=")),
    "confidence": ("Score", re.compile(r"[\d.,]*\d([eE][-+]?\d+|%)?")),
    "kind": (ENTITY_TYPE_COLUMN, re.compile("|".join(LOGMAP_KINDS))),
}


def find_mapping_table(lines: list[str], label: str) -> Table | None:
    """Return the alignment table or Bio-ML ranking table in `lines`, or None."""
    return find_table(lines, label, MAPPING_HEADERS, _has_both_sides) or _find_headerless_table(lines, label)


def _has_both_sides(roles: Collection[str]) -> bool:
    # A set whose subjects are all literals needs no column for their ids.
    sides = [
        side in roles or (f"{side}_label" in roles and "justification" in roles)
        for side in ("source", "target")
    ]
    return sides[0] and (sides[1] or "candidates" in roles)


def _find_headerless_table(lines: list[str], label: str) -> Table | None:
    line_indices = list(iter_start_indices(lines))
    for position, line_index in enumerate(line_indices):
        for separator in filter(lines[line_index].__contains__, SEPARATORS):
            if list(map(_infer_role, split_row(lines[line_index], separator))).count(_ENTITY_ROLE) < 2:
                continue
            rows = [split_row(lines[index], separator) for index in line_indices[position:]]
            header = _infer_header(rows)
            # A preceding line of at least this width is a header, so the columns have other roles.
            widths = (sum(map(bool, split_row(line, separator))) for line in lines[:line_index])
            if not header or max(widths, default=0) >= len(header):
                return None
            columns = {role: [index] for index, (role, _) in enumerate(header) if role}
            names = [name for _, name in header]
            return Table(label, separator, lines, line_index, line_index, names, columns)
        if "://" in lines[line_index]:
            break
    return None


def _infer_role(cell: str) -> str:
    role = next((role for role, (_, pattern) in _ROLE_PATTERNS.items() if pattern.fullmatch(cell)), "")
    return role or (_ENTITY_ROLE if is_iri(cell) or _CURIE.fullmatch(cell) else "")


def _infer_header(rows: list[list[str]]) -> list[tuple[str, str]] | None:
    """Return (role, name) per column, or None without two entities and a relation or a confidence."""
    roles = []
    for column in zip_longest(*rows, fillvalue=""):
        # One column may mix recognized predicates with others that match the entity pattern.
        cell_roles = set(map(_infer_role, column))
        roles.append(
            next(
                (
                    role
                    for role in (*_ROLE_PATTERNS, _ENTITY_ROLE)
                    if role in cell_roles and (role == _ENTITY_ROLE or role not in roles)
                ),
                "",
            )
        )
    if (
        roles[0] != _ENTITY_ROLE
        or roles.count(_ENTITY_ROLE) != 2
        or not {"predicate", "relation", "confidence"} & {*roles}
    ):
        return None
    names = ("subject_id", "object_id") if "predicate" in roles else ("SrcEntity", "TgtEntity")
    sides = zip(("source", "target"), names, strict=True)
    return [
        next(sides) if role == _ENTITY_ROLE else (role, _ROLE_PATTERNS[role][0] if role else "")
        for role in roles
    ]
