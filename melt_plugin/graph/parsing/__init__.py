"""Parses a file or an in-memory graph into integer columns of triples."""

import os
from functools import partial
from typing import TYPE_CHECKING

from melt_plugin.common.io.files import DataFrame, get_label, open_document, to_local_path
from melt_plugin.common.io.identifiers import DEFAULT_BASE
from melt_plugin.common.io.table import NO_OPTIONS, TableOptions
from melt_plugin.graph.parsing.chunks import read_directory
from melt_plugin.graph.parsing.document import read_document
from melt_plugin.graph.parsing.imports import resolve_imports
from melt_plugin.graph.parsing.in_memory import read_in_memory
from melt_plugin.graph.parsing.triples import Triples

if TYPE_CHECKING:
    import owlready2
    import rdflib

__all__ = ["DEFAULT_BASE", "GraphInput", "Triples", "read_triples"]

#: A path, a `file:` URL, a DataFrame, an rdflib graph or dataset, or an owlready2 ontology.
type GraphInput = str | os.PathLike[str] | DataFrame | rdflib.Graph | owlready2.Ontology


def read_triples(
    source: GraphInput,
    *,
    label: str | None = None,
    max_bytes: int | None = None,
    follow_imports: bool = False,
    table_options: TableOptions = NO_OPTIONS,
) -> Triples:
    """Parse `source` into triples. Nothing is fetched; other files are opened only with `follow_imports`.

    `label` names the input in messages and defaults to its path. `max_bytes` limits a file's decompressed
    size. `follow_imports` adds the files listed in an adjacent catalog-v001.xml, and allows `source` to be a
    directory of part files; never set it for an upload.

    Raises InputError if the graph cannot be read or has no statements.
    """
    label = label or get_label(source)
    if not isinstance(source, str | os.PathLike | DataFrame):
        return read_in_memory(source, label).build(label)
    path = to_local_path(source) if follow_imports and isinstance(source, str | os.PathLike) else None
    if path and path.is_dir():
        return read_directory(path, label, table_options)
    with open_document(source, label, max_bytes, table_options.sheet) as stream:
        triples = read_document(stream, label, table_options).build(label)
    return resolve_imports(triples, path, partial(read_triples, max_bytes=max_bytes)) if path else triples
