"""Similarity of two classes by their most similar names."""

from collections.abc import Callable

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import RaggedIndex, max_by_group, split_batches, sum_by_group
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.words import Words

#: Maps two tensors of word indices to their similarities, from 0 to 1.
WordSimilarity = Callable[[Tensor, Tensor], Tensor]


def compute_name_similarity(
    names: Names, words: Words, pairs: Pairs, word_similarity: WordSimilarity
) -> Tensor:
    """Return formula 1 for each pair's two best names, scaled by the names' reliability."""
    scores = []
    for span in split_batches(names.lists.sizes[pairs.source] * names.lists.sizes[pairs.target], 512):
        batch = pairs[span]
        pair, left, right = names.lists[batch.source].cross_join(names.lists[batch.target])
        first, second = words.lists[names.phrase[left]], words.lists[names.phrase[right]]
        similarity_sum = _compute_mean_best_similarity(
            words, first, second, word_similarity
        ) + _compute_mean_best_similarity(words, second, first, word_similarity)
        scores.append(
            max_by_group(
                similarity_sum / 2 * names.reliability[left] * names.reliability[right], pair, len(batch)
            )
        )
    return torch.cat(scores)


def _compute_mean_best_similarity(
    words: Words, query_words: RaggedIndex, other_words: RaggedIndex, word_similarity: WordSimilarity
) -> Tensor:
    """Return, for each name in `query_words`, the weighted mean of each word's highest similarity to a word
    of the same row of `other_words`.
    """
    name, entry = query_words.flatten()
    row, other = other_words[name].flatten()
    best = max_by_group(word_similarity(words.word[entry][row], words.word[other]), row, len(name))
    weight, count = words.weight[entry], len(query_words.sizes)
    return sum_by_group(weight * best, name, count) / sum_by_group(weight, name, count).clamp(min=1e-6)
