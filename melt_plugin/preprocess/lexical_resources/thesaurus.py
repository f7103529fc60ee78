"""A mapping from name hashes to concepts."""

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import torch
from torch import Tensor

from melt_plugin.compute.tensors.ragged import RaggedIndex, max_by_group


def hash_words(words: Sequence[str], device: torch.device) -> Tensor:
    return torch.tensor([crc32(word.encode()) for word in words], dtype=torch.int64, device=device)


def hash_names(hashes: Tensor, name_index: Tensor, name_count: int) -> Tensor:
    """Return a hash of each name that ignores word order.

    `name_index` maps each of the word `hashes` to its name.
    """
    return hashes.new_zeros(name_count).index_add_(0, name_index, hashes) % 2**32


@dataclass(frozen=True)
class Thesaurus:
    """Rows sorted by the hash of a name."""

    name: Tensor
    concept: Tensor
    #: The sense rank: 0 for a name's most frequent sense, higher for rarer ones.
    sense: Tensor

    def find_senses(self, names: Tensor) -> RaggedIndex:
        starts = torch.searchsorted(self.name, names.contiguous())
        return RaggedIndex(starts, torch.searchsorted(self.name, names.contiguous(), right=True) - starts)

    def score_synonymy(self, first: Tensor, second: Tensor) -> Tensor:
        """Return 1 if two name hashes share their main sense, less for rarer senses, and 0 for none."""
        pair, left, right = self.find_senses(first).cross_join(self.find_senses(second))
        scores = (self.concept[left] == self.concept[right]) / (1 + self.sense[left] + self.sense[right])
        return max_by_group(scores, pair, len(first))
