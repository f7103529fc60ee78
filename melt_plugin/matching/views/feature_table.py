"""Named feature columns for entity pairs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import find_indices

#: Marks a feature value that was not or cannot be computed.
UNKNOWN = torch.nan


@dataclass(frozen=True)
class FeatureTable:
    """Feature columns, one value per pair. `UNKNOWN` is distinct from 0."""

    pairs: Pairs
    columns: Mapping[str, Tensor] = field(default_factory=dict)

    def is_known(self, name: str) -> Tensor:
        return ~self.get_column(name, UNKNOWN).isnan()

    def get_column(self, name: str, default: float) -> Tensor:
        """Return column `name`, with `default` in place of unknown values."""
        if name not in self.columns:
            return torch.full_like(self.pairs.codes, default, dtype=torch.float32)
        return self.columns[name].nan_to_num(default)

    def __getitem__(self, mask: Tensor) -> "FeatureTable":
        indices = mask.nonzero()[:, 0]
        return FeatureTable(
            self.pairs[indices], {name: column[indices] for name, column in self.columns.items()}
        )

    def update_columns(self, newer: "FeatureTable") -> "FeatureTable":
        """Return a copy with the values of `newer`, whose pairs must be a subset of these."""
        if len(newer.pairs) == len(self.pairs):
            return FeatureTable(self.pairs, {**self.columns, **newer.columns})
        indices = find_indices(self.pairs.codes, newer.pairs.codes)
        changed = {
            name: self.get_column(name, UNKNOWN).index_copy_(0, indices, column)
            for name, column in newer.columns.items()
        }
        return FeatureTable(self.pairs, {**self.columns, **changed})

    def concatenate(self, *others: "FeatureTable") -> "FeatureTable":
        """Return a table that also has the rows of `others`. The pair sets must be disjoint."""
        tables = (self, *others)
        codes, order = torch.cat([table.pairs.codes for table in tables]).sort(stable=True)
        names = dict.fromkeys(name for table in tables for name in table.columns)
        columns = {
            name: torch.cat([table.get_column(name, UNKNOWN) for table in tables])[order] for name in names
        }
        return FeatureTable(Pairs(codes), columns)
