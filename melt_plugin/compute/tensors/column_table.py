"""Row operations for dataclasses of equally long tensors."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor


@dataclass(frozen=True)
class ColumnTable:
    def __getitem__(self, selection: Tensor) -> Self:
        """Return the rows that a mask or a tensor of indices selects."""
        indices = selection.nonzero()[:, 0] if selection.dtype == torch.bool else selection
        return type(self)(*(column[indices] for column in vars(self).values()))

    @classmethod
    def concatenate(cls, *tables: Self) -> Self:
        return cls(*map(torch.cat, zip(*(vars(table).values() for table in tables), strict=True)))
