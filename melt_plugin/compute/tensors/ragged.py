"""Variable-length lists stored as flat tensors, and grouped reductions."""

from collections.abc import Iterator
from typing import Self

import torch
from torch import Tensor

from melt_plugin.compute.tensors.device import compute_batch_size


class RaggedIndex:
    """The start and size of each owner's rows in a table sorted by owner."""

    def __init__(self, starts: Tensor, sizes: Tensor) -> None:
        self.starts = starts
        self.sizes = sizes

    @classmethod
    def from_owners(cls, owners: Tensor, owner_count: int) -> Self:
        """Index `owners`, the sorted owner column of a table, with ids below `owner_count`."""
        return cls.from_sizes(torch.bincount(owners, minlength=owner_count))

    @classmethod
    def from_sizes(cls, sizes: Tensor) -> Self:
        """Create contiguous lists with the given `sizes`."""
        return cls(sizes.cumsum(0) - sizes, sizes)

    def __getitem__(self, owners: Tensor | slice) -> "RaggedIndex":
        return RaggedIndex(self.starts[owners], self.sizes[owners])

    def flatten(self) -> tuple[Tensor, Tensor]:
        """Return the list index and the table row of every item."""
        list_index = torch.repeat_interleave(self.sizes)
        shift = self.starts - (self.sizes.cumsum(0) - self.sizes)
        return list_index, torch.arange(len(list_index), device=list_index.device) + shift[list_index]

    def pad_indices(self, width: int) -> tuple[Tensor, Tensor]:
        """Return the items' table rows and a validity mask, both of shape (lists, `width`)."""
        offsets = torch.arange(width, device=self.sizes.device)
        is_valid = offsets < self.sizes[:, None]
        return (self.starts[:, None] + offsets) * is_valid, is_valid

    def sample_indices(self, sample_count: int) -> Tensor:
        """Return table rows of shape (lists, `sample_count`), sampled with replacement.

        No list may be empty.
        """
        random_values = torch.randint(2**31, (len(self.sizes), sample_count)).to(self.sizes.device)
        return self.starts[:, None] + random_values % self.sizes[:, None]

    def cross_join(self, other: "RaggedIndex") -> tuple[Tensor, Tensor, Tensor]:
        """Return (list index, left row, right row) for the Cartesian product of each list with the list at
        the same index in `other`.
        """
        list_index, left = self.flatten()
        row, right = other[list_index].flatten()
        return list_index[row], left[row], right


def find_indices(sorted_keys: Tensor, queries: Tensor) -> Tensor:
    """Return the index of each of `queries` in `sorted_keys`, or -1 if absent."""
    if not len(sorted_keys):
        return torch.full_like(queries, -1)
    indices = torch.searchsorted(sorted_keys.contiguous(), queries.contiguous()).clamp_(
        max=len(sorted_keys) - 1
    )
    return indices.masked_fill_(sorted_keys[indices] != queries, -1)


def look_up_values(sorted_keys: Tensor, values: Tensor, queries: Tensor, default: float = 0) -> Tensor:
    """Return the entry of `values` for each of `queries`, or `default` if it is not in `sorted_keys`."""
    return torch.cat([values, values.new_full((1,), default)])[find_indices(sorted_keys, queries)]


def group_keys(keys: Tensor) -> tuple[Tensor, Tensor]:
    """Return the sorted distinct keys, and the index of each of `keys` among them."""
    sorted_keys, order = keys.sort(stable=True)
    values, group_index = torch.unique_consecutive(sorted_keys, return_inverse=True)
    return values, torch.empty_like(group_index).scatter_(0, order, group_index)


def sort_unique(keys: Tensor) -> Tensor:
    values: Tensor = torch.unique_consecutive(keys.sort(stable=True).values)
    return values


def sum_by_group(values: Tensor, groups: Tensor, group_count: int) -> Tensor:
    """Sum `values` by group, in float64 so that the result does not depend on summation order."""
    sums = torch.zeros(group_count, dtype=torch.float64, device=values.device)
    return sums.index_add_(0, groups, values.double()).to(values.dtype)


def max_by_group(values: Tensor, groups: Tensor, group_count: int, initial: float = 0) -> Tensor:
    """Return the maximum of `initial` and the `values` of each group."""
    return values.new_full((group_count,), initial).scatter_reduce_(0, groups, values, "amax")


def rank_by_group(scores: Tensor, groups: Tensor) -> Tensor:
    """Return each score's rank in its group, 0 for the highest. Ties keep their input order."""
    bits = scores.float().view(torch.int32).long()
    descending = torch.where(bits < 0, bits + 2**32, 2**31 - 1 - bits)
    sorted_keys, order = (groups << 32 | descending).sort(stable=True)
    _, sizes = torch.unique_consecutive(sorted_keys >> 32, return_counts=True)
    _, positions = RaggedIndex(torch.zeros_like(sizes), sizes).flatten()
    return torch.empty_like(positions).scatter_(0, order, positions)


def split_batches(costs: Tensor, item_bytes: int) -> Iterator[slice]:
    """Yield slices of consecutive rows whose `costs` (item counts) fit one batch.

    Yields at least one slice.
    """
    batches = (costs.cumsum(0) - costs) // compute_batch_size(costs.device, item_bytes)
    start = 0
    for size in torch.unique_consecutive(batches, return_counts=True)[1].tolist() or [0]:
        yield slice(start, start + size)
        start += size


def dot_rows(vectors: Tensor, left: Tensor, right: Tensor, others: Tensor | None = None) -> Tensor:
    """Return the dot products of `vectors[left]` and `others[right]`, row by row.

    `others` defaults to `vectors`.
    """
    others = vectors if others is None else others
    batch_rows = compute_batch_size(vectors.device, 12 * vectors.shape[1], on_cpu=512)
    products = torch.empty(len(left), device=vectors.device)
    for start in range(0, len(left), batch_rows):
        batch_slice = slice(start, start + batch_rows)
        products[batch_slice] = (
            vectors.index_select(0, left[batch_slice]).mul_(others.index_select(0, right[batch_slice])).sum(1)
        )
    return products
