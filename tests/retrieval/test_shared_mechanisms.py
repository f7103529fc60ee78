"""Hierarchy traversal, nearest-name retrieval and blocking, against plain Python."""

from collections import Counter

import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from melt_plugin.compute.tensors.multimap import Multimap
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.retrieval import nearest_names
from melt_plugin.preprocess.task.blocking import count_keys, join_blocks
from melt_plugin.preprocess.task.hierarchy import Hierarchy

ENTITY_COUNT = 8
ROWS = st.lists(st.tuples(*[st.integers(0, ENTITY_COUNT - 1)] * 2), max_size=20)
QUICK = settings(max_examples=30, deadline=None, derandomize=True)


def make_columns(rows):
    return torch.tensor(rows, dtype=torch.int64).reshape(-1, 2).T


def list_pairs(pairs):
    return list(zip(pairs.source.tolist(), pairs.target.tolist(), strict=True))


def compute_closure(edges, max_depth):
    closure = set(edges)
    for _ in range(max_depth - 1):
        closure |= {(start, end) for start, middle in closure for child, end in edges if child == middle}
    return closure


@QUICK
@given(ROWS, st.integers(1, 4))
def test_ancestors_equal_transitive_closure_up_to_max_depth(edges, max_depth):
    hierarchy = Hierarchy.from_rows(*make_columns(edges), ENTITY_COUNT)
    ancestors = hierarchy.find_ancestors(torch.arange(ENTITY_COUNT), max_depth)
    assert list_pairs(ancestors) == sorted(compute_closure(edges, max_depth))


@QUICK
@given(ROWS)
def test_reachable_mask_has_root_and_its_closure(edges):
    mask = Hierarchy.from_rows(*make_columns(edges), ENTITY_COUNT).mask_reachable(torch.tensor([0]))
    expected = {0} | {end for start, end in compute_closure(edges, ENTITY_COUNT) if start == 0}
    assert set(mask.nonzero()[:, 0].tolist()) == expected


def test_ancestor_rows_are_found_within_each_source():
    hierarchy = Hierarchy.from_rows(*make_columns([(1, 2), (2, 3)]), ENTITY_COUNT)
    rows = hierarchy.find_ancestor_rows(Pairs.from_ids(*make_columns([(0, 1), (0, 3), (5, 2)])), 4)
    assert [column.tolist() for column in rows] == [[0], [1]]


def test_exact_search_across_key_blocks_ranks_entities_by_nearest_name(monkeypatch):
    monkeypatch.setattr(nearest_names, "_KEY_BLOCK_SIZE", 2)
    entities_by_name = Multimap.from_rows(*make_columns([(0, 10), (1, 11), (3, 12), (4, 10), (4, 13)]), 5)
    query = torch.tensor([[0.5, 0.125, 0, 0.25, 0.75]])
    pairs, similarity, rank = nearest_names.find_nearest_entities(
        torch.tensor([7]), query, torch.eye(5), entities_by_name, 3, exact=True
    )
    assert list_pairs(pairs) == [(7, 10), (7, 12), (7, 13)]
    assert (similarity.tolist(), rank.tolist()) == ([0.75, 0.25, 0.75], [0, 2, 1])


@QUICK
@given(ROWS, ROWS)
def test_block_join_counts_shared_keys(source_rows, target_rows):
    source_key, source = make_columns(source_rows)
    targets = Multimap.from_rows(*make_columns(target_rows), ENTITY_COUNT)
    pairs, weight = join_blocks(source, torch.ones(len(source)), targets.lists[source_key], targets.values)
    expected = Counter((a, b) for key, a in source_rows for other_key, b in target_rows if key == other_key)
    assert dict(zip(list_pairs(pairs), weight.tolist(), strict=True)) == expected


def test_keys_are_counted_by_side_and_slot():
    batches = [make_columns([(1, 0), (5, 0)]), make_columns([(-1, 1)])]
    assert count_keys(batches, 4, torch.device("cpu")).tolist() == [[0, 2, 0, 0], [0, 0, 0, 1]]
