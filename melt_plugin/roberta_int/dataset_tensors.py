"""A data set as tensors."""

import hashlib
import json
import random
from functools import cached_property

import torch

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.datasets import Link
from melt_plugin.graph import Graph
from melt_plugin.preprocess.encoding.defaults import choose_model
from melt_plugin.preprocess.normalization.languages import Languages
from melt_plugin.preprocess.normalization.name_collection import collect_names
from melt_plugin.preprocess.task import Task
from melt_plugin.roberta_int.config import TrainingConfig


class DatasetTensors:
    """Two graphs and their names. It holds no links, so training sees only those passed to it."""

    def __init__(self, source: Graph, target: Graph, device: torch.device) -> None:
        self.task = Task(source, target, device)
        self._languages = Languages.from_graphs(self.task.graphs)
        self.names = collect_names(self.task, self._languages)

    def to_pairs(self, links: list[Link]) -> Pairs:
        return convert_links_to_pairs(self.task, links)

    def choose_default_encoder(self) -> str:
        return choose_model(english=not self._languages.is_multilingual)

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for graph in self.task.graphs:
            digest.update(json.dumps([graph.iris, graph.texts]).encode())
            for table in (graph.names, graph.edges, graph.attributes):
                digest.update(table.tobytes())
        return digest.hexdigest()


def convert_links_to_pairs(task: Task, links: list[Link]) -> Pairs:
    return Pairs.from_ids(
        *(task.make_tensor([task.find_entity(side, link[side]) for link in links]) for side in (0, 1))
    )


def split_held_out(links: list[Link], config: TrainingConfig) -> tuple[list[Link], list[Link]]:
    """Split `links` into those that train the two stages and those held out for the correction."""
    shuffled = random.Random(config.seed).sample(sorted(links), len(links))
    held_out_count = int(len(links) * config.held_out)
    return shuffled[held_out_count:], shuffled[:held_out_count]


def compute_links_digest(links: list[Link]) -> str:
    return hashlib.sha256(json.dumps(sorted(links)).encode()).hexdigest()
