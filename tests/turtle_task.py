"""Build tasks from Turtle fragments, in which the prefix `:` is each graph's own namespace."""

from pathlib import Path

import torch
from torch import Tensor

from melt_plugin.common.io.namespaces import OWL, RDFS, SKOS, XSD
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.graph import load_graph
from melt_plugin.graph.local_names import split_iri
from melt_plugin.preprocess.task import Task

NAMESPACES = ("http://source.example/", "http://target.example/")
PREFIXES = {"owl": OWL, "rdfs": RDFS, "xsd": XSD, "skos": SKOS, "both": "http://both.example/"}


def write_turtle(path: Path, namespace: str, text: str) -> Path:
    header = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in (PREFIXES | {"": namespace}).items())
    path.write_text(header + text, encoding="utf-8")
    return path


def build_turtle_task(directory: Path, source: str, target: str) -> Task:
    sides = zip(NAMESPACES, (source, target), strict=True)
    return Task(
        *(load_graph(write_turtle(directory / "graph.ttl", *side)) for side in sides), torch.device("cpu")
    )


def build_weighted_pairs(task: Task, cells: dict[str, float]) -> tuple[Pairs, Tensor]:
    """Return the pairs and confidences of `cells`, such as {"Paper=Article": 0.9}."""
    confidence_by_pair = {
        tuple(
            task.find_entity(side, NAMESPACES[side] + name) for side, name in enumerate(cell.split("="))
        ): value
        for cell, value in cells.items()
    }
    pairs = Pairs.from_ids(*task.make_tensor(list(confidence_by_pair)).reshape(-1, 2).T)
    return pairs, torch.tensor([confidence_by_pair[pair] for pair in sorted(confidence_by_pair)])


def get_local_name(task: Task, entity: int) -> str:
    return split_iri(task.iris[entity])[1]


def format_pairs(task: Task, pairs: Pairs) -> list[str]:
    """Return each of `pairs` as "source=target", by local names."""
    index_pairs = zip(pairs.source.tolist(), pairs.target.tolist(), strict=True)
    return [
        f"{get_local_name(task, source)}={get_local_name(task, target)}" for source, target in index_pairs
    ]
