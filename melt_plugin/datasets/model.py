"""Two graphs and their links."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from melt_plugin.graph import Graph

#: A source IRI and a target IRI.
Link = tuple[str, str]


@dataclass(frozen=True)
class Dataset:
    """Two graphs and their links. The link lists are sorted and disjoint."""

    source: Graph
    target: Graph
    train: list[Link]
    test: list[Link]
    validation: list[Link] = field(default_factory=list)

    @property
    def links(self) -> list[Link]:
        return sorted(self.train + self.validation + self.test)


def split_links(links: Iterable[Link], train_fraction: float, seed: int) -> tuple[list[Link], list[Link]]:
    """Return (train, test), split by seeded hash that is independent of input order and library versions."""
    shuffled = sorted(
        set(links), key=lambda link: hashlib.sha256("\t".join([str(seed), *link]).encode()).digest()
    )
    train_count = round(train_fraction * len(shuffled))
    return sorted(shuffled[:train_count]), sorted(shuffled[train_count:])
