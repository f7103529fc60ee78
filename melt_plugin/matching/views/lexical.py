"""Word-level similarity of two phrases."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import pack_ids
from melt_plugin.compute.tensors.ragged import find_indices, max_by_group, sum_by_group
from melt_plugin.matching.scoring.parameters import OVERLAP, SIMILARITY
from melt_plugin.preprocess.encoding.vectors import Vectors
from melt_plugin.preprocess.lexical_resources.substitutions import Substitutions
from melt_plugin.preprocess.normalization.token_difference import SpellingFeatures, TokenDifference
from melt_plugin.preprocess.normalization.words import Words


class WordOverlap(NamedTuple):
    #: The weighted fraction of words that have a similar word in the other phrase.
    matched_fraction: Tensor
    #: The highest cost of an unmatched word, from 0 to 1.
    unexplained: Tensor
    #: The same if only one name has unmatched words, and otherwise 1.
    added: Tensor
    #: Whether the phrases differ only in two contrasting words.
    opposed: Tensor
    #: By side, the weight of the matched words and the cost of the unmatched words.
    matched_weight: Tensor
    unmatched_cost: Tensor


@dataclass(frozen=True)
class WordComparer:
    words: Words
    vectors: Vectors
    substitutions: Substitutions
    #: Sorted codes of (entity, word) for the words in each entity's graph context.
    context_words: Tensor

    def __call__(self, difference: TokenDifference, owners: Tensor, *, exact: bool) -> WordOverlap:
        """Compare the phrase pairs in `difference`.

        `owners` has shape (2 * pairs,): the entity of each side.
        """
        words, side, word, left, right = (
            self.words,
            difference.side,
            difference.word,
            difference.left,
            difference.right,
        )
        pair_count, weight = len(owners) // 2, words.weight[difference.entry]
        similarity, opposed = self._compute_similarity(difference, exact)
        best = (~difference.is_unmatched).float()
        best.scatter_reduce_(0, torch.cat([left, right]), similarity.repeat(2), "amax")

        # An unmatched word costs less if names often omit it ("thyroid gland"), and 2 if it is a special
        # token or a negation.
        same_count, distinct_count = self.substitutions.get_counts(
            word, torch.full_like(word, len(words.vocabulary))
        )
        unmatched_cost = (1 - best) * torch.where(
            words.is_special[word] | words.is_negation[word],
            2,
            1 - same_count / (same_count + distinct_count + OVERLAP.pseudo_count),
        )
        # Context explains an added word, but not a substituted one.
        added = 1 - max_by_group(unmatched_cost, side, len(owners))[side ^ 1].clamp(max=1)
        unmatched_cost *= (
            1
            - SIMILARITY.context_discount
            * (find_indices(self.context_words, pack_ids(owners[side ^ 1], word)) >= 0)
            * added
        )
        matched_weight = sum_by_group(weight * best, side >> 1, pair_count)
        matched_fraction = matched_weight / (
            matched_weight + sum_by_group(weight * unmatched_cost, side >> 1, pair_count)
        ).clamp(min=1e-6)

        is_single_substitution = difference.count_by_side(difference.is_unmatched).view(-1, 2).sum(1) == 2
        return WordOverlap(
            matched_fraction,
            max_by_group((unmatched_cost * ~words.is_preposition[word]).clamp(max=1), side >> 1, pair_count),
            max_by_group(unmatched_cost, side >> 1, pair_count)
            .clamp(max=1)
            .masked_fill((difference.count_by_side(difference.is_unmatched).view(-1, 2) > 0).all(1), 1),
            is_single_substitution & (max_by_group(opposed.float(), side[left] >> 1, pair_count) > 0),
            sum_by_group(weight * best, side, len(owners)),
            sum_by_group(weight * unmatched_cost, side, len(owners)),
        )

    def _compute_similarity(self, difference: TokenDifference, exact: bool) -> tuple[Tensor, Tensor]:
        """Return similarity of unmatched word pairs by meaning, spelling and usage, and which contrast."""
        first, second, inverse = difference.get_word_pairs()
        letters = SpellingFeatures.from_words(self.words, first, second)
        semantic_similarity = _rescale(
            self.vectors.compute_cosines(first, second, exact=exact), *SIMILARITY.cosine_range
        ).clamp(max=SIMILARITY.max_semantic_similarity)
        similarity = torch.maximum(
            semantic_similarity,
            _rescale(letters.similarity, *SIMILARITY.spelling_range).clamp(max=SIMILARITY.spelling_range[1]),
        )
        similarity.masked_fill_(self.words.is_special[first] | self.words.is_special[second], 0)
        same_count, distinct_count = self.substitutions.get_counts(first, second)
        # A long common stem with different prefixes: "hypotension", "hypertension". Spelling variants differ
        # in fewer characters.
        shorter_rest, longer_rest = (
            length - letters.prefix_length - letters.suffix_length
            for length in (letters.min_length, letters.max_length)
        )
        prefixes_differ = (
            (letters.suffix_length >= 6) & (shorter_rest >= 1) & (shorter_rest + longer_rest >= 3)
        )
        return ((same_count + similarity) / (same_count + distinct_count + 1))[inverse], (
            (same_count == 0) & ((distinct_count > 0) | prefixes_differ)
        )[inverse]


def _rescale(values: Tensor, low: float, high: float) -> Tensor:
    return ((values - low) / (high - low)).clamp(min=0)
