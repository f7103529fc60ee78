import itertools
import math

import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import rank_by_group
from melt_plugin.matching.scoring.belief_propagation import propagate_beliefs
from melt_plugin.matching.selection.selection import select_one_to_one

fast_settings = settings(max_examples=60, derandomize=True, deadline=None, database=None)
scores = st.floats(-8, 8, width=32, allow_subnormal=False)


def is_matching(pairs):
    return len({entity for pair in pairs for entity in pair}) == 2 * len(pairs)


@fast_settings
@given(st.lists(scores, min_size=1, max_size=6))
def test_beliefs_on_chain_equal_exact_marginals(log_odds):
    pairs = [((n + 1) // 2, 10 + n // 2) for n in range(len(log_odds))]
    weights = {
        selected: math.exp(sum(log_odds[n] for n in selected))
        for size in range(len(pairs) + 1)
        for selected in itertools.combinations(range(len(pairs)), size)
        if is_matching([pairs[n] for n in selected])
    }
    exact = [
        sum(w for selected, w in weights.items() if n in selected) / sum(weights.values())
        for n in range(len(pairs))
    ]
    actual = propagate_beliefs(Pairs.from_ids(*torch.tensor(pairs).T), torch.tensor(log_odds), 20)
    torch.testing.assert_close(actual, torch.tensor(exact), atol=1e-4, rtol=0)


@fast_settings
@given(
    st.dictionaries(
        st.tuples(st.integers(0, 4), st.integers(5, 9)), scores.map(lambda s: s + 0.0), min_size=1
    )
)
def test_one_to_one_equals_greedy_selection(pair_scores):
    pairs, selected = sorted(pair_scores), []
    for pair in sorted(pairs, key=lambda pair: -pair_scores[pair]):
        if is_matching([*selected, pair]):
            selected.append(pair)
    values = torch.tensor([pair_scores[pair] for pair in pairs])
    mask = select_one_to_one(
        Pairs.from_ids(*torch.tensor(pairs).T), values, torch.ones(len(pairs), dtype=torch.bool)
    )
    assert mask.tolist() == [pair in selected for pair in pairs]


@fast_settings
@given(st.lists(st.tuples(st.integers(0, 3), scores.map(lambda s: s + 0.0)), min_size=1))
def test_rank_counts_higher_scores_and_earlier_ties(rows):
    expected = [
        sum(g == group and (s > score or (s == score and m < n)) for m, (g, s) in enumerate(rows))
        for n, (group, score) in enumerate(rows)
    ]
    groups, values = zip(*rows, strict=True)
    assert rank_by_group(torch.tensor(values), torch.tensor(groups)).tolist() == expected
