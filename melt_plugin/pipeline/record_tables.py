"""The rows of an input as the user wrote them, and the tables that `dedupe` and `--joined` return."""

import importlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import unquote

from melt_plugin.common.io.files import DataFrame, Location
from melt_plugin.common.io.identifiers import id_to_iri, iri_to_id
from melt_plugin.common.io.table_writer import DataFrameLibrary, Row, build_dataframe, write_table
from melt_plugin.graph import Graph, Kind, Origin
from melt_plugin.graph.local_names import split_iri
from melt_plugin.graph.parsing.record_table import find_id_column


@dataclass(frozen=True)
class RecordTable:
    """Rows with a header. Iterating yields each row as a dictionary."""

    header: Sequence[str]
    rows: Sequence[Row]

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.header, row, strict=True)) for row in self.rows)

    def __repr__(self) -> str:
        return f"<RecordTable: {len(self)} rows of {', '.join(self.header)}>"

    def save(self, path: Location, format: str | None = None) -> None:
        """Write CSV, TSV, Excel or Parquet, as `format` or the suffix of `path` says."""
        write_table(path, self.header, self.rows, format)

    def to_dataframe(self, library: DataFrameLibrary = "pandas") -> Any:
        """Return a DataFrame of `library`: "pandas" or "polars"."""
        return build_dataframe(self.header, self.rows, library)


@dataclass(frozen=True)
class InputRows:
    label: str
    #: Without repeats: a repeated or empty header has its column's number added.
    header: list[str]
    rows: list[list[str]]
    #: Each row's entity, or None for an empty row of a DataFrame.
    iris: Sequence[str | None]
    #: The column of the ids, or None if the rows are numbered.
    id_column: int | None
    #: The input, if it is a DataFrame with exactly these rows.
    frame: Any = None

    @classmethod
    def from_graph(cls, graph: Graph, document: object = None) -> Self:
        """Return the rows of `graph`, which was read from `document`."""
        table = graph.table
        if table is None:
            return cls._from_entities(graph)
        id_column, is_frame = find_id_column(table), isinstance(document, DataFrame)
        rows = [cells for _, cells in table.parse_rows(keep_empty=is_frame)]
        ids = (
            cells[id_column] if id_column is not None else str(number)
            for number, cells in enumerate(filter(any, rows), 1)
        )
        iris = [id_to_iri(next(ids)) if any(cells) else None for cells in rows]
        if not set(iris) <= {None, *graph.iris}:
            return cls._from_entities(graph)
        frame = document if is_frame and getattr(document, "shape", [None])[0] == len(rows) else None
        return cls(graph.label, _number_repeats(table.header), rows, iris, id_column, frame)

    @classmethod
    def _from_entities(cls, graph: Graph) -> Self:
        """Return a row per instance, or per entity if there is none. Several values are joined by |."""
        is_instance = graph.matchable & (graph.kinds == Kind.INSTANCE)
        entities = (is_instance if is_instance.any() else graph.matchable).nonzero()[0].tolist()
        cells = {entity: defaultdict[int, list[str]](list) for entity in entities}
        labels = [
            (entity, -1, text) for entity, origin, text, _ in graph.names.tolist() if origin == Origin.LABEL
        ]
        for entity, attribute, text in [*labels, *graph.attributes.tolist()]:
            if entity in cells:
                cells[entity][attribute].append(graph.texts[text])
        columns = sorted(set[int]().union(*cells.values()))
        header = [unquote(split_iri(graph.iris[column])[1]) if column >= 0 else "label" for column in columns]
        iris = [graph.iris[entity] for entity in entities]
        rows = [
            [iri_to_id(iri), *("|".join(row.get(column, ())) for column in columns)]
            for iri, row in zip(iris, cells.values(), strict=True)
        ]
        return cls(graph.label, _number_repeats(["id", *header]), rows, iris, 0)

    def to_dataframe(self, library: DataFrameLibrary) -> Any:
        """Return the input, with its types, if it is a DataFrame of `library`; else the cells' text."""
        return (
            self.frame
            if find_library([self.frame]) == library
            else build_dataframe(self.header, self.rows, library)
        )


def find_library(documents: Sequence[object]) -> DataFrameLibrary | None:
    """Return the library of the first DataFrame among `documents`, or None."""
    frame = next((document for document in documents if isinstance(document, DataFrame)), None)
    return None if frame is None else "pandas" if hasattr(frame, "iloc") else "polars"


def take_rows(frame: Any, indices: Sequence[int | None], library: DataFrameLibrary) -> Any:
    """Return the rows of `frame` at `indices`, and a row of missing values for None."""
    module = importlib.import_module(library)
    if library == "polars":
        return frame.select(module.all().gather(module.Series(indices, dtype=module.Int64)))
    has_ids = frame.index.dtype.kind not in "iu" or any(frame.index.names)
    return (
        frame.reset_index(drop=not has_ids)
        .reindex([-1 if index is None else index for index in indices])
        .reset_index(drop=True)
    )


def rename_columns(frame: Any, names: dict[str, str], library: DataFrameLibrary) -> Any:
    return frame.rename(names, strict=False) if library == "polars" else frame.rename(columns=names)


def add_columns(frame: Any, columns: dict[str, Any], library: DataFrameLibrary) -> Any:
    """Return `frame` with `columns`, which map a header to a value for each row."""
    if library == "pandas":
        return frame.assign(**columns)
    return frame.with_columns(importlib.import_module(library).DataFrame(columns))


def _number_repeats(header: Sequence[str]) -> list[str]:
    return [
        name if name and name not in header[:index] else f"{name or 'column'}_{index + 1}"
        for index, name in enumerate(header)
    ]
