"""Counts of word substitutions between names."""

from dataclasses import dataclass

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import pack_ids
from melt_plugin.compute.tensors.ragged import find_indices, group_keys, sum_by_group


@dataclass(frozen=True)
class Substitutions:
    """Counts of word pairs that are the only difference between two names.

    The words are synonyms if both names belong to one entity, and contrasts ("left", "right") if they belong
    to two. An omitted word counts as a substitution with the empty word.
    """

    #: Sorted, packed word pairs, lower id first. The id `len(vocabulary)` is the empty word.
    codes: Tensor
    #: For each pair, the number of entities for which it is a synonym, and a contrast.
    synonym_counts: Tensor
    contrast_counts: Tensor

    def get_counts(self, first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
        """Return the synonym and contrast counts of each word pair, 0 if absent."""
        if not len(self.codes):
            return torch.zeros_like(first).float(), torch.zeros_like(first).float()
        index = find_indices(self.codes, pack_ids(torch.minimum(first, second), torch.maximum(first, second)))
        return self.synonym_counts[index] * (index >= 0), self.contrast_counts[index] * (index >= 0)

    def __add__(self, other: "Substitutions") -> "Substitutions":
        codes, index = group_keys(torch.cat([self.codes, other.codes]))
        synonym_counts, contrast_counts = (
            sum_by_group(torch.cat(counts), index, len(codes))
            for counts in (
                (self.synonym_counts, other.synonym_counts),
                (self.contrast_counts, other.contrast_counts),
            )
        )
        return Substitutions(codes, synonym_counts, contrast_counts)

    def make_empty(self) -> "Substitutions":
        return Substitutions(self.codes[:0], self.synonym_counts[:0], self.contrast_counts[:0])
