"""Loads a match's inputs: large files in parallel chunks, and on a cluster in its workers."""

import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from threading import Thread

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import to_local_path
from melt_plugin.common.io.table import NO_OPTIONS, TableOptions
from melt_plugin.compute.executors import Executor, ObjectRef
from melt_plugin.graph import Graph, load_graph
from melt_plugin.graph.builder import build_graph
from melt_plugin.graph.parsing import GraphInput, Triples, chunks, read_triples
from melt_plugin.graph.parsing.imports import resolve_imports
from melt_plugin.graph.parsing.triples import merge_chunks
from melt_plugin.graph.table_conversion import apply_table_options


def read_graphs(
    inputs: Sequence[GraphInput | Graph], executor: Executor, table_options: Sequence[TableOptions] = ()
) -> list[ObjectRef[Graph]]:
    """Return a reference to the graph of each of `inputs`. `table_options` are those of the first inputs."""
    options = [*table_options, *[NO_OPTIONS] * len(inputs)]
    files = {
        index: (to_local_path(location).absolute(), os.fspath(location), options[index])
        for index, location in enumerate(inputs)
        if isinstance(location, str | os.PathLike) and _can_read_in_workers(to_local_path(location))
    }
    if not executor.remote and not _is_large([path for path, _, _ in files.values()]):
        files = {}
    graphs: dict[int, ObjectRef[Graph]] = {}
    for index, graph in enumerate(inputs):
        executor.progress("reading", index, len(inputs))
        if index not in files:
            graphs[index] = executor.put(
                apply_table_options(graph, options[index])
                if isinstance(graph, Graph)
                else load_graph(graph, follow_imports=True, table_options=options[index])
            )
    if files:
        importer = Thread(target=None if executor.remote else import_module, args=["torch"])
        importer.start()
        graphs |= zip(files, _read_in_workers(list(files.values()), executor), strict=True)
        importer.join()
    return [graphs[index] for index in range(len(inputs))]


def _read_in_workers(
    files: list[tuple[Path, str, TableOptions]], executor: Executor
) -> list[ObjectRef[Graph]]:
    """Parse the chunks of all `files` in parallel, and then build one graph per file."""
    chunks_by_file = [chunks.split_into_chunks(path, label) for path, label, _ in files]
    chunk_jobs = [(chunk,) for file_chunks in chunks_by_file for chunk in file_chunks]
    parsed_chunks = iter(executor.map("reading", _read_chunk, chunk_jobs, uses_torch=False))
    jobs = [
        (*file, *(next(parsed_chunks) for _ in file_chunks))
        for file, file_chunks in zip(files, chunks_by_file, strict=True)
    ]
    return executor.map("building", _build_from_chunks, jobs, uses_torch=False)


def _can_read_in_workers(path: Path) -> bool:
    """Return False for a pipe, which only this process can read, and for a missing file, reported here."""
    try:
        return path.is_dir() or (path.is_file() and not path.absolute().is_relative_to("/dev"))
    except OSError:
        return False


def _is_large(paths: list[Path]) -> bool:
    return (
        any(path.is_dir() for path in paths)
        or sum(path.stat().st_size for path in paths) > chunks.CHUNK_BYTES
    )


def _read_chunk(chunk: chunks.Chunk) -> Triples | None:
    _check_visible(chunk.path)
    return chunk.read()


def _build_from_chunks(
    path: Path, label: str, options: TableOptions, *parsed_chunks: Triples | None
) -> Graph:
    _check_visible(path)
    if not parsed_chunks or not all(parsed_chunks):
        return load_graph(path, label=label, follow_imports=True, table_options=options)
    return build_graph(
        resolve_imports(merge_chunks(list(filter(None, parsed_chunks)), label), path, read_triples)
    )


def _check_visible(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path}: a worker cannot access it; put it where every node has it under this path")
