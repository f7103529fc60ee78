"""Pairs of ids, packed into int64 so that a join is a binary search."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import torch
from torch import Tensor

from melt_plugin.compute.tensors.ragged import find_indices, look_up_values, rank_by_group, sort_unique


@dataclass(frozen=True)
class Pairs:
    """Sorted, distinct (source, target) entity pairs, each packed into one int64."""

    codes: Tensor

    @classmethod
    def from_ids(cls, source: Tensor, target: Tensor) -> Self:
        return cls(sort_unique(pack_ids(source, target)))

    @cached_property
    def source(self) -> Tensor:
        return self.codes >> 32

    @cached_property
    def target(self) -> Tensor:
        return self.codes & (2**32 - 1)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, selection: Tensor | slice) -> "Pairs":
        return Pairs(self.codes[selection])

    def __or__(self, other: "Pairs") -> "Pairs":
        return Pairs(sort_unique(torch.cat([self.codes, other.codes])))

    def is_in(self, other: "Pairs") -> Tensor:
        """Return a mask of the pairs that are also in `other`."""
        return find_indices(other.codes, self.codes) >= 0

    def reindex_values(self, values: Tensor, other: "Pairs", default: float = 0) -> Tensor:
        """Reindex `values` from these pairs to `other`, with `default` for missing pairs."""
        return look_up_values(self.codes, values, other.codes, default)

    def mask_top_k(self, scores: Tensor, count: int) -> Tensor:
        """Return a mask of the pairs among the top `count` by `scores` for their source or their target."""
        return (rank_by_group(scores, self.source) < count) | (rank_by_group(scores, self.target) < count)


def pack_ids(high: Tensor, low: Tensor) -> Tensor:
    return high << 32 | low


def unpack_ids(codes: Tensor) -> tuple[Tensor, Tensor]:
    return codes >> 32, codes & (2**32 - 1)
