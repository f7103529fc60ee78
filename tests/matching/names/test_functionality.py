"""Instances without names, matched through functional relations."""

import random
from itertools import product

import pytest

import melt_plugin
from small_graphs import FIRST_NAMES, LAST_NAMES
from turtle_task import build_turtle_task

NODE_COUNT = 127
CHAIN = [(node - 1, "next", node) for node in range(1, NODE_COUNT)]
TREE = [((node - 1) // 2, ("father", "mother")[node % 2], node) for node in range(1, NODE_COUNT)]


def build_graph(edges, ids):
    statements = [f":n{ids[head]} :{relation} :n{ids[tail]} .\n" for head, relation, tail in edges]
    return f':n{ids[0]} rdfs:label "Ada Byron" .\n' + "".join(statements)


def match_shuffled_copy(match, edges):
    """Return the matched instance pairs, and all correct ones."""
    ids = random.Random(0).sample(range(NODE_COUNT), NODE_COUNT)
    cells = match(build_graph(edges, range(NODE_COUNT)), build_graph(edges, ids))
    return {cell for cell in cells if cell[1].isdigit()}, {f"n{a}=n{b}" for a, b in enumerate(ids)}


@pytest.mark.parametrize("edges", [CHAIN, TREE], ids=["chain", "tree"])
def test_one_named_instance_identifies_all_that_functional_relations_reach(match, edges):
    actual, expected = match_shuffled_copy(match, edges)
    assert actual == expected


def test_relation_with_several_values_identifies_nothing(match):
    actual, expected = match_shuffled_copy(match, [(head, "parent", tail) for head, _, tail in TREE])
    assert actual <= expected
    assert len(actual) <= 1


def test_nameless_instance_lacking_usual_functional_edge_is_penalized(tmp_path):
    people = "".join(
        f':n{n} rdfs:label "{first} {last}" ; :owns :n{100 + n} .\n'
        for n, (first, last) in enumerate(product(FIRST_NAMES, LAST_NAMES))
    )
    source, target = (
        people + "".join(f":n{100 + n} :engine :n{200 + n} .\n" for n in range(start, 30)) for start in (0, 1)
    )
    analysis = melt_plugin.Matcher().analyse(*build_turtle_task(tmp_path, source, target).graphs)
    pairs, contributions = analysis.scored_pairs.pairs, analysis.scored_pairs.contributions
    by_local_names = {
        (analysis.task.iris[source][-4:], analysis.task.iris[target][-4:]): value
        for source, target, value in zip(
            pairs.source, pairs.target, contributions.get_column("functionality", 0).tolist(), strict=True
        )
    }
    assert 0 < by_local_names["n100", "n100"] < by_local_names["n101", "n101"] - 2
