"""Resolves owl:imports to the local files listed in a Protégé catalog."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import urljoin

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import open_document, to_local_path
from melt_plugin.common.io.namespaces import OWL, TYPE
from melt_plugin.common.io.xml_stream import parse_incrementally
from melt_plugin.graph.parsing.triples import Triples, merge_chunks

log = logging.getLogger(__name__)

CATALOG_FILENAME = "catalog-v001.xml"
_IMPORTS = OWL + "imports"


def resolve_imports(root: Triples, path: Path, read_file: Callable[[Path], Triples]) -> Triples:
    """Return `root` merged with its transitive imports. An unreadable import is skipped with a warning."""
    if _IMPORTS not in root.nodes or not (path.parent / CATALOG_FILENAME).is_file():
        return root
    get_catalog = cache(_read_catalog)
    documents, visited_paths, resolved_iris = [(path, root)], {path.resolve()}, set()
    for importer, document in documents:
        for iri in dict.fromkeys(iri for _, iri in _get_links(document, _IMPORTS)):
            # Protégé uses only the root catalog; the importing module's catalog is the fallback.
            url = get_catalog(path.parent).get(iri) or get_catalog(importer.parent).get(iri)
            if url is None:
                continue
            try:
                if (import_path := to_local_path(url).resolve()) not in visited_paths:
                    visited_paths.add(import_path)
                    documents.append((import_path, read_file(import_path)))
                    log.info("%s imports %s, which is read from %s", document.label, iri, import_path)
                resolved_iris.add(iri)
            except InputError as error:
                log.warning("%s: its import %s is skipped: %s", document.label, iri, error)
    scoped = (_scope_nodes(document, index, resolved_iris) for index, (_, document) in enumerate(documents))
    return merge_chunks(scoped, root.label) if resolved_iris else root


def list_importable_files(path: Path) -> list[Path]:
    """Return the catalogs that `resolve_imports` may read for `path`, and every file that they list."""
    files, catalogs = [path], []
    for file in files:
        if (catalog := file.parent.resolve() / CATALOG_FILENAME) not in catalogs and catalog.is_file():
            catalogs.append(catalog)
            for url in _read_catalog(file.parent).values():
                with suppress(InputError):
                    files.append(to_local_path(url))
    return catalogs + files[1:]


def _read_catalog(directory: Path) -> dict[str, str]:
    """Return the URL of each ontology IRI in the catalog of `directory`; empty if missing or invalid."""
    path = directory.absolute() / CATALOG_FILENAME
    if not path.is_file():
        return {}
    try:
        with open_document(path, str(path)) as stream:
            *_, (root, _) = parse_incrementally(stream, str(path))
    except InputError as error:
        log.warning("imports are not followed: %s", error)
        return {}
    return {
        entry.get("name", ""): urljoin(urljoin(path.as_uri(), entry.base or ""), entry.get("uri", ""))
        for entry in reversed(list(root.iter("{*}uri")))
    }


def _get_links(document: Triples, predicate: str) -> list[tuple[str, str]]:
    nodes, links = document.nodes, document.links
    rows = links[links[:, 1] == (nodes.index(predicate) if predicate in nodes else -1)]
    return [(nodes[subject], nodes[node]) for subject, _, node in rows.tolist()]


def _scope_nodes(document: Triples, document_index: int, resolved_iris: set[str]) -> Triples:
    """Give the blank nodes of `document` labels of its own.

    Imported ontologies become blank nodes too, so that only the root document (index 0) names the result.
    """
    headers = {node for node, kind in _get_links(document, TYPE) if kind == OWL + "Ontology"}
    imported = resolved_iris | headers if document_index else resolved_iris - headers
    nodes = [
        f"_:{document_index}-{node_index}" if node.startswith("_:") or node in imported else node
        for node_index, node in enumerate(document.nodes)
    ]
    return replace(document, nodes=nodes)
