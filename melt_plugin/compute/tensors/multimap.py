"""A map from dense integer keys to lists of values."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from melt_plugin.compute.tensors.ragged import RaggedIndex


@dataclass(frozen=True)
class Multimap:
    #: Each key's slice of `values`.
    lists: RaggedIndex
    values: Tensor

    @classmethod
    def from_rows(cls, keys: Tensor, values: Tensor, key_count: int, max_values: int | None = None) -> Self:
        """Group `values` by `keys`, which are below `key_count`, keeping each key's first `max_values`."""
        lists = RaggedIndex.from_owners(keys, key_count)
        if max_values is not None:
            lists.sizes.clamp_(max=max_values)
        return cls(lists, values[keys.argsort(stable=True)])

    @classmethod
    def from_values(cls, values: Tensor) -> Self:
        """Map each index of `values` to its one value."""
        return cls(RaggedIndex.from_sizes(torch.ones_like(values)), values)

    def look_up(self, keys: Tensor) -> tuple[Tensor, Tensor]:
        """Return (index into `keys`, value) for each value of each of `keys`."""
        key_index, row = self.lists[keys].flatten()
        return key_index, self.values[row]
