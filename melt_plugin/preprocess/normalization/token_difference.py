"""The words of two names that remain after removing the shared ones."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from rapidfuzz.distance import Indel, Postfix, Prefix
from rapidfuzz.process import cpdist
from torch import Tensor

from melt_plugin.compute.tensors.pairs import pack_ids, unpack_ids
from melt_plugin.compute.tensors.ragged import RaggedIndex, group_keys, rank_by_group
from melt_plugin.preprocess.normalization.words import Words

#: Only this many unmatched words per name, those of highest weight, are compared with the other name's.
_MAX_UNMATCHED_WORDS = 24


@dataclass(frozen=True)
class TokenDifference:
    """One row per word of each name. Names alternate, so `side ^ 1` is the other name of the pair."""

    phrases: Tensor
    side: Tensor
    #: The word's row in `Words`, and its vocabulary id.
    entry: Tensor
    word: Tensor
    is_unmatched: Tensor
    #: Row indices of the Cartesian product of the first and the second name's unmatched words.
    left: Tensor
    right: Tensor

    @classmethod
    def from_phrases(cls, words: Words, first: Tensor, second: Tensor) -> Self:
        phrases = torch.stack([first, second], dim=1).flatten()
        side, entry = words.lists[phrases].flatten()
        word = words.word[entry]
        codes, order = pack_ids(side >> 1, word).sort(stable=True)
        duplicates = (codes[1:] == codes[:-1]).nonzero()[:, 0]
        is_unmatched = torch.ones_like(word, dtype=torch.bool)
        is_unmatched[order[duplicates]] = is_unmatched[order[duplicates + 1]] = False
        rows = is_unmatched.nonzero()[:, 0]
        lists = RaggedIndex.from_owners(side[rows], len(phrases))
        if (lists.sizes > _MAX_UNMATCHED_WORDS).any():
            rows = rows[rank_by_group(words.weight[entry[rows]], side[rows]) < _MAX_UNMATCHED_WORDS]
            lists = RaggedIndex.from_owners(side[rows], len(phrases))
        _, left, right = lists[0::2].cross_join(lists[1::2])
        return cls(phrases, side, entry, word, is_unmatched, rows[left], rows[right])

    def count_by_side(self, mask: Tensor) -> Tensor:
        """Return the number of rows in `mask` for each side."""
        return torch.bincount(self.side[mask], minlength=len(self.phrases))

    def get_word_pairs(self) -> tuple[Tensor, Tensor, Tensor]:
        """Return distinct pairs of unmatched words, and the index among them of each (`left`, `right`)."""
        codes, pair_index = group_keys(pack_ids(self.word[self.left], self.word[self.right]))
        return *unpack_ids(codes), pair_index


@dataclass(frozen=True)
class SpellingFeatures:
    """Character-level features of word pairs."""

    #: The normalized Indel similarity.
    similarity: Tensor
    #: The lengths of the common prefix and the common suffix.
    prefix_length: Tensor
    suffix_length: Tensor
    min_length: Tensor
    max_length: Tensor

    @classmethod
    def from_words(cls, words: Words, first: Tensor, second: Tensor) -> Self:
        spellings = [words.spellings[side.cpu().numpy()].tolist() for side in (first, second)]
        scorers = (Indel.normalized_similarity, Prefix.similarity, Postfix.similarity)
        columns = np.stack([cpdist(*spellings, scorer=scorer, dtype=np.float32) for scorer in scorers])
        similarity, prefix_length, suffix_length = torch.from_numpy(columns).to(first.device)
        lengths = words.length[first], words.length[second]
        return cls(similarity, prefix_length, suffix_length, torch.minimum(*lengths), torch.maximum(*lengths))
