"""Joins two tables by their linked records: `link_records` and `match --joined`."""

import importlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from melt_plugin.alignment import Alignment
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.table_writer import DataFrameLibrary
from melt_plugin.common.settings import Settings
from melt_plugin.graph import Graph, load_graph
from melt_plugin.graph.parsing import GraphInput
from melt_plugin.pipeline.matcher import AlignmentInput, Matcher
from melt_plugin.pipeline.record_tables import (
    InputRows,
    RecordTable,
    add_columns,
    find_library,
    rename_columns,
    take_rows,
)

JOIN_TYPES = ("left", "right", "inner", "outer")
_SUFFIXES = ("_left", "_right")


def link_records(
    left: "GraphInput | Graph",
    right: "GraphInput | Graph",
    how: str = "left",
    *,
    seeds: AlignmentInput = None,
    **settings: Any,
) -> Any:
    """Return the linked rows of two tables side by side, with a column `confidence`.

    `how` says whose unmatched rows are kept: "left", "right", "outer" for both, or "inner" for neither.
    Further keywords are the fields of `Settings`, in which `left` is the source. The result is a DataFrame
    if an input is one, and otherwise a `RecordTable`.
    """
    if how not in JOIN_TYPES:
        raise InputError(f"unknown join type {how!r}; choose from {', '.join(JOIN_TYPES)}")
    matcher = Matcher(Settings(**settings))
    graphs = load_tables([left, right], matcher.settings)
    join = Join.from_alignment(matcher.match(*graphs, seeds=seeds), graphs, [left, right], how)
    library = find_library([left, right])
    return join.build_dataframe(library) if library else join.build_table()


def load_tables(documents: "Sequence[GraphInput | Graph]", settings: Settings) -> list[Graph]:
    """Return the source and the target in `documents` as `match` reads them."""
    return [
        document
        if isinstance(document, Graph)
        else load_graph(document, follow_imports=True, table_options=settings.get_table_options(side))
        for document, side in zip(documents, ("source", "target"), strict=True)
    ]


@dataclass(frozen=True)
class Join:
    sides: Sequence[InputRows]
    #: For each output row: the row of each side, and the confidence. None where a side has no row.
    links: Sequence[tuple[int | None, int | None, float | None]]

    @classmethod
    def from_alignment(
        cls, alignment: Alignment, graphs: Sequence[Graph], documents: Sequence[object], how: str
    ) -> Self:
        """Pair the rows of `graphs`, in the source's order, and then by descending confidence."""
        left, right = map(InputRows.from_graph, graphs, documents)
        right_rows = defaultdict[str | None, list[int]](list)
        for index, iri in enumerate(right.iris):
            right_rows[iri].append(index)
        matches = defaultdict[str | None, list[tuple[int | None, float | None]]](list)
        for cell in sorted(alignment, key=lambda cell: -cell.confidence):
            if cell.relation == "=":
                matches[cell.source] += [(index, cell.confidence) for index in right_rows[cell.target]]
        unmatched: list[tuple[int | None, float | None]] = [(None, None)] * (how in ("left", "outer"))
        links: list[tuple[int | None, int | None, float | None]] = [
            (index, *match) for index, iri in enumerate(left.iris) for match in matches.get(iri) or unmatched
        ]
        if how in ("right", "outer"):
            matched_rows = {index for _, index, _ in links}
            links += [(None, index, None) for index in range(len(right.rows)) if index not in matched_rows]
        return cls((left, right), links)

    def build_table(self) -> RecordTable:
        header = [self._rename(name, side) for side in (0, 1) for name in self.sides[side].header]
        left, right = ({None: [""] * len(side.header), **dict(enumerate(side.rows))} for side in self.sides)
        rows = [
            [*left[left_row], *right[right_row], confidence] for left_row, right_row, confidence in self.links
        ]
        return RecordTable([*header, "confidence"], rows)

    def build_dataframe(self, library: DataFrameLibrary) -> Any:
        frames = [
            rename_columns(
                take_rows(rows.to_dataframe(library), [link[:2][side] for link in self.links], library),
                {name: self._rename(name, side) for name in rows.header},
                library,
            )
            for side, rows in enumerate(self.sides)
        ]
        joined = (
            frames[0].hstack(frames[1])
            if library == "polars"
            else importlib.import_module(library).concat(frames, axis=1)
        )
        return add_columns(joined, {"confidence": [confidence for *_, confidence in self.links]}, library)

    def _rename(self, name: str, side: int) -> str:
        """Return the header `name` of `side`, with a suffix if the result has it twice."""
        return name + _SUFFIXES[side] * (name == "confidence" or name in self.sides[1 - side].header)
