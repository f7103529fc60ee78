"""Finds the reference cells that plain string matching solves, which recall+ excludes."""

import re
from collections import defaultdict

from melt_plugin.common.io.namespaces import LABEL
from melt_plugin.evaluate.metrics import Cell
from melt_plugin.graph.parsing import GraphInput, Triples, read_triples

_WORD_BOUNDARY = re.compile(r"[\s_]+|(?=[A-Z][a-z])")
_PUNCTUATION = re.compile(r"[^\w\s:]")

WordSet = frozenset[str]


def find_trivial_cells(
    cells: frozenset[Cell], source: GraphInput | Triples, target: GraphInput | Triples
) -> frozenset[Cell]:
    """Return the equivalences whose entities have labels (or else local names) with equal word sets."""
    sources, targets = (
        _get_word_sets(source, {cell[0] for cell in cells}),
        _get_word_sets(target, {cell[1] for cell in cells}),
    )
    return frozenset(cell for cell in cells if cell[2] == "=" and sources[cell[0]] & targets[cell[1]])


def _get_word_sets(graph: GraphInput | Triples, iris: set[str]) -> dict[str, set[WordSet]]:
    triples = graph if isinstance(graph, Triples) else read_triples(graph)
    labels = defaultdict(list)
    if LABEL in triples.nodes:
        rows = triples.values[triples.values[:, 1] == triples.nodes.index(LABEL)]
        for node, _, literal, _ in rows.tolist():
            labels[triples.nodes[node]].append(triples.literals[literal])
    return {
        iri: {
            word_set
            for name in labels.get(iri) or re.split("[#/]", iri)[-1:]
            if (word_set := _to_word_set(name))
        }
        for iri in iris
    }


def _to_word_set(name: str) -> WordSet:
    return frozenset(_PUNCTUATION.sub("", _WORD_BOUNDARY.sub(" ", name)).lower().split())
