from collections.abc import Callable
from pathlib import Path

import pytest

from melt_plugin.graph.parsing import Triples, read_triples


@pytest.fixture(scope="session")
def samples_directory() -> Path:
    """The directory with one small ontology in four syntaxes."""
    return Path(__file__).parent / "samples"


@pytest.fixture(scope="session")
def format_triples() -> Callable[[Triples], list[tuple[str, ...]]]:
    """A function that converts triples to sorted rows of strings, with every blank node as "_"."""

    def format_rows(triples: Triples) -> list[tuple[str, ...]]:
        nodes = ["_" if node.startswith("_:") else node for node in triples.nodes]
        links = [tuple(nodes[node] for node in link) for link in triples.links]
        values = [
            (nodes[subject], nodes[predicate], triples.literals[literal], triples.languages[language])
            for subject, predicate, literal, language in triples.values
        ]
        return sorted(links + values)

    return format_rows


@pytest.fixture(scope="session")
def parse_content(tmp_path_factory: pytest.TempPathFactory) -> Callable[..., Triples]:
    """A function that parses content from a file whose extension does not indicate its syntax."""
    path = tmp_path_factory.mktemp("graph") / "source.rdf"

    def read_content(content: str | bytes, max_bytes: int | None = None) -> Triples:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_triples(path, label="source", max_bytes=max_bytes)

    return read_content
