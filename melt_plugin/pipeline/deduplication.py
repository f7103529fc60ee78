"""The public deduplication API: `deduplicate_records`."""

import importlib
import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, combinations
from typing import Any, cast

from melt_plugin.alignment import Alignment, Correspondence, read_alignment
from melt_plugin.alignment.side_namespaces import DEFAULT_NAMESPACES
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import Document
from melt_plugin.common.io.identifiers import get_iri_variants, id_to_iri, iri_to_id
from melt_plugin.common.io.table import NO_OPTIONS, TableOptions
from melt_plugin.common.io.table_writer import DataFrameLibrary
from melt_plugin.common.progress import Progress, ignore_progress
from melt_plugin.common.settings import Settings
from melt_plugin.compute.executors import open_executor
from melt_plugin.graph import Graph, Kind
from melt_plugin.graph.parsing import GraphInput
from melt_plugin.graph.parsing.record_table import COLUMN_NAMESPACE
from melt_plugin.graph.table_conversion import convert_to_records
from melt_plugin.matching.selection.policy import DEFAULT_THRESHOLD
from melt_plugin.pipeline.cluster_ids import (
    RESULT_COLUMNS,
    assign_cluster_ids,
    find_previous_ids,
    read_previous,
)
from melt_plugin.pipeline.input_loading import read_graphs
from melt_plugin.pipeline.matcher import AlignmentInput
from melt_plugin.pipeline.record_tables import (
    InputRows,
    RecordTable,
    add_columns,
    find_library,
    rename_columns,
)
from melt_plugin.preprocess.normalization.name_columns import add_record_names

log = logging.getLogger(__name__)

#: In a larger cluster, each record is paired only with the first, to keep the number of pairs linear.
_MAX_FULLY_PAIRED_SIZE = 300


def deduplicate_records(
    *tables: "GraphInput | Graph",
    threshold: float | None = None,
    seeds: AlignmentInput = None,
    previous: Document | RecordTable | None = None,
    id: str | None = None,
    name: Sequence[str] = (),
    sheet: str | None = None,
    device: str = Settings.device,
    ray: str | None = None,
    progress: Progress | None = None,
) -> Any:
    """Return every row of `tables`, with the columns `cluster_id`, `source_file` and `confidence` added.

    Rows with one cluster id describe the same thing. In `seeds`, `=` is a known duplicate and `%` a known
    non-duplicate. The rows of `previous`, an earlier result, keep their cluster ids. `id`, `name` and `sheet`
    choose what is otherwise detected. The result is a DataFrame if an input is one, and otherwise a
    `RecordTable`.
    """
    settings, options = Settings(threshold=threshold, device=device, ray=ray), TableOptions(sheet, id, name)
    clusters = find_clusters(tables, settings, options, seeds, previous, progress or ignore_progress)
    library = find_library(tables)
    return clusters.build_dataframe(library) if library else clusters.build_table()


@dataclass(frozen=True)
class Clusters:
    inputs: Sequence[InputRows]
    #: For the rows of all inputs, in order.
    cluster_ids: Sequence[int | str]
    confidences: Sequence[float]

    def build_table(self) -> RecordTable:
        renamed = [_rename_headers(rows) for rows in self.inputs]
        header = list(dict.fromkeys(name for names in renamed for name in names.values()))
        table_rows: list[list[str]] = []
        for rows, names in zip(self.inputs, renamed, strict=True):
            columns = {new_name: rows.header.index(name) for name, new_name in names.items()}
            indices = [columns.get(name) for name in header]
            table_rows += (
                ["" if index is None else cells[index] for index in indices] for cells in rows.rows
            )
        added = zip(*self._get_added_columns().values(), strict=True)
        return RecordTable(
            [*header, *RESULT_COLUMNS],
            [[*cells, *values] for cells, values in zip(table_rows, added, strict=True)],
        )

    def build_dataframe(self, library: DataFrameLibrary) -> Any:
        frames = [
            rename_columns(rows.to_dataframe(library), _rename_headers(rows), library) for rows in self.inputs
        ]
        options = (
            {"how": "diagonal_relaxed"}
            if library == "polars"
            else {
                "ignore_index": len(frames) > 1
                and all(frame.index.dtype.kind in "iu" and not any(frame.index.names) for frame in frames)
            }
        )
        return add_columns(
            importlib.import_module(library).concat(frames, **options), self._get_added_columns(), library
        )

    def build_alignment(self) -> Alignment:
        """Return the pairs of records within each cluster."""
        members = defaultdict[int | str, dict[str, float]](dict)
        for iri, cluster_id, confidence in zip(
            _get_unique_iris(self.inputs), self.cluster_ids, self.confidences, strict=True
        ):
            if iri:
                members[cluster_id][iri] = confidence
        cells = []
        for confidences in members.values():
            first, *others = confidences
            is_small = len(confidences) <= _MAX_FULLY_PAIRED_SIZE
            cells += [
                Correspondence(
                    source, target, "=", min(confidences[source], confidences[target]), kind="instance"
                )
                for source, target in (
                    combinations(confidences, 2) if is_small else ((first, other) for other in others)
                )
            ]
        return Alignment(cells, target_namespace=DEFAULT_NAMESPACES[0])

    def _get_added_columns(self) -> dict[str, Sequence[Any]]:
        labels = [rows.label for rows in self.inputs for _ in rows.rows]
        return dict(zip(RESULT_COLUMNS, (self.cluster_ids, labels, self.confidences), strict=True))


def find_clusters(
    tables: "Sequence[GraphInput | Graph]",
    settings: Settings,
    options: TableOptions = NO_OPTIONS,
    seeds: AlignmentInput = None,
    previous: Document | RecordTable | None = None,
    progress: Progress = ignore_progress,
) -> Clusters:
    """Cluster the rows of `tables`. Of `settings`, only `threshold`, `device` and `ray` apply."""
    if not tables:
        raise InputError("there is no table to deduplicate; give one or more")
    previous_rows = [] if previous is None else read_previous(previous)
    seeds = Alignment() if seeds is None else seeds if isinstance(seeds, Alignment) else read_alignment(seeds)
    with open_executor(settings.ray, settings.device, progress) as executor:
        graphs = [
            convert_to_records(executor.fetch(graph))
            for graph in read_graphs(tables, executor, [options] * len(tables))
        ]
        inputs = _number_equal_labels(list(map(InputRows.from_graph, graphs, tables)))
        previous_ids = [
            cluster_id
            for rows in inputs
            for cluster_id in find_previous_ids(rows, previous_rows, is_only_input=len(inputs) == 1)
        ]
        offsets = list(accumulate(map(len, graphs), initial=0))
        entities = [
            None if iri is None else offset + cast(int, graph.find(iri))
            for graph, rows, offset in zip(graphs, inputs, offsets, strict=False)
            for iri in rows.iris
        ]
        label_ids = {cluster_id: index for index, cluster_id in enumerate(dict.fromkeys(previous_ids))}
        labels = {
            entity: label_ids[label]
            for entity, label in zip(entities, previous_ids, strict=True)
            if label and entity is not None
        }
        named_graphs = add_record_names(
            list(map(_prepare_graph, graphs, inputs)), [options.name] * len(graphs), [True] * len(graphs)
        )
        # The inputs are valid, so torch is imported only now.
        from melt_plugin.pipeline.clustering_stage import cluster_graphs

        threshold = DEFAULT_THRESHOLD if settings.threshold is None else settings.threshold
        job = named_graphs, _resolve_seeds(seeds, inputs, entities), labels, threshold, settings.device
        cluster, confidence = executor.fetch(executor.run(cluster_graphs, *job, uses_encoder=True))
    clusters = [-row - 1 if entity is None else cluster[entity] for row, entity in enumerate(entities)]
    cluster_ids = assign_cluster_ids(clusters, previous_ids, (row["cluster_id"] for row in previous_rows))
    return Clusters(
        inputs, cluster_ids, [1.0 if entity is None else round(confidence[entity], 4) for entity in entities]
    )


def _prepare_graph(graph: Graph, rows: InputRows) -> Graph:
    """Return `graph` without the columns of an earlier result. Raise InputError if it has no records."""
    if not (graph.matchable & (graph.kinds == Kind.INSTANCE)).any():
        raise InputError(
            f"{graph.label}: it has no instances to deduplicate; give a table, or a graph of instances"
        )
    attributes = graph.attributes
    for name in RESULT_COLUMNS if _is_result(rows) else ():
        attributes = attributes[attributes[:, 1] != graph.find(COLUMN_NAMESPACE + name)]
    return replace(graph, attributes=attributes)


def _is_result(rows: InputRows) -> bool:
    return set(RESULT_COLUMNS) <= set(rows.header)


def _rename_headers(rows: InputRows) -> dict[str, str]:
    """Map the headers that the result keeps to their names there. An earlier result's own are replaced."""
    return {
        name: name + "_input" * (name in RESULT_COLUMNS)
        for name in rows.header
        if not (name in RESULT_COLUMNS and _is_result(rows))
    }


def _number_equal_labels(inputs: list[InputRows]) -> list[InputRows]:
    """Tell apart the inputs that have one label, as all DataFrames do."""
    labels = [rows.label for rows in inputs]
    return [
        replace(rows, label=f"{rows.label} {number}") if labels.count(rows.label) > 1 else rows
        for number, rows in enumerate(inputs, 1)
    ]


def _get_unique_iris(inputs: Sequence[InputRows]) -> list[str | None]:
    """Return each row's IRI. If two inputs have an id in common, all ids take the form FILE:ID."""
    iri_sets = [set(rows.iris) - {None} for rows in inputs]
    has_collisions = sum(map(len, iri_sets)) > len(set().union(*iri_sets))
    return [
        id_to_iri(f"{rows.label}:{iri_to_id(iri)}") if iri and has_collisions else iri
        for rows in inputs
        for iri in rows.iris
    ]


def _resolve_seeds(
    seeds: Alignment, inputs: Sequence[InputRows], entities: Sequence[int | None]
) -> dict[str, list[tuple[int, int]]]:
    """Return the entity pairs of `seeds`, for the relations = and %.

    An id that several inputs have means the first one's as a source, and the last one's as a target.
    """
    pairs: dict[str, list[tuple[int, int]]] = {"=": [], "%": []}
    if not len(seeds):
        return pairs
    plain_iris = [iri for rows in inputs for iri in rows.iris]
    entries = [*zip(plain_iris, entities, strict=True), *zip(_get_unique_iris(inputs), entities, strict=True)]
    sides, unknown = (dict(reversed(entries)), dict(entries)), []
    for cell in (cell for cell in seeds if cell.relation in pairs):
        source, target = (
            next((side[variant] for variant in get_iri_variants(iri) if variant in side), None)
            for side, iri in zip(sides, (cell.source, cell.target), strict=True)
        )
        if source is None or target is None:
            unknown.append(cell)
        elif source != target:
            pairs[cell.relation].append((min(source, target), max(source, target)))
    if unknown:
        message = "seeds left out, because they name a record that the tables lack: %d, such as %s = %s"
        log.warning(message, len(unknown), iri_to_id(unknown[0].source), iri_to_id(unknown[0].target))
    return pairs
