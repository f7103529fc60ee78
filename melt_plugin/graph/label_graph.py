"""A graph whose entities have only labels."""

import numpy as np

from melt_plugin.graph.model import Graph, Origin
from melt_plugin.graph.relational_ops import stack_columns


def build_label_graph(iris: list[str], labels: list[str] | None = None) -> Graph:
    """Return a graph of classes with `iris`, optional `labels` and no other statements."""

    def make_empty_table(width: int) -> np.ndarray:
        return np.zeros((0, width), np.int32)

    all_true, labelled = np.ones(len(iris), bool), np.arange(len(labels or ()))
    return Graph(
        label="the terms",
        iri=None,
        iris=iris,
        texts=labels or [],
        languages=[""],
        kinds=np.zeros(len(iris), np.int8),
        matchable=all_true,
        described=all_true,
        barred=~all_true,
        names=stack_columns(labelled, Origin.LABEL, labelled, 0),
        edges=make_empty_table(3),
        attributes=make_empty_table(3),
        references=make_empty_table(3),
        replacements=make_empty_table(2),
        axioms=make_empty_table(4),
    )
