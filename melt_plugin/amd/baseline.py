"""The lexical base matcher."""

import torch
from torch import Tensor

from melt_plugin.amd.names import compute_name_similarity
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.retrieval.candidates import build_word_bags, find_equal_name_pairs
from melt_plugin.matching.selection.selection import select_one_to_one
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.words import Words
from melt_plugin.preprocess.task import Task

#: The reliability of broad and narrow synonyms is below this value.
_MIN_NAME_RELIABILITY = 0.9
_CANDIDATE_COUNT = 5


def compute_word_overlap(names: Names, words: Words, pairs: Pairs) -> Tensor:
    """Return, for each pair, the weighted fraction of words shared by its two most similar names."""
    return compute_name_similarity(names, words, pairs, lambda first, second: (first == second).float())


def match_lexically(task: Task, names: Names, words: Words, unmatched: Tensor, min_score: float) -> Pairs:
    """Match the `unmatched` classes by equal names, then one-to-one by a word overlap of at least
    `min_score`.
    """
    exact_matches = find_equal_name_pairs(task, names, words, _MIN_NAME_RELIABILITY)
    exact_matches = exact_matches[unmatched[exact_matches.source] & unmatched[exact_matches.target]]
    # Keep a pair only if it is the best one for its source or for its target.
    exact_matches = exact_matches[
        exact_matches.mask_top_k(compute_word_overlap(names, words, exact_matches), 1)
    ]
    pairs = build_word_bags(task, names, words).propose_candidates(_CANDIDATE_COUNT, unmatched)
    return extend_matches(exact_matches, pairs, compute_word_overlap(names, words, pairs), min_score)


def extend_matches(matches: Pairs, pairs: Pairs, scores: Tensor, min_score: float) -> Pairs:
    """Return `matches` plus a one-to-one selection of the `pairs` that score at least `min_score` and whose
    classes are not in `matches`.
    """
    is_matched = torch.isin(pairs.source, matches.source) | torch.isin(pairs.target, matches.target)
    return matches | pairs[select_one_to_one(pairs, scores, ~is_matched & (scores >= min_score))]
