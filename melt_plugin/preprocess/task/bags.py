"""Entities as weighted bags of keys, the representation of all overlap-based evidence."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import (
    RaggedIndex,
    find_indices,
    group_keys,
    max_by_group,
    rank_by_group,
    sort_unique,
    split_batches,
    sum_by_group,
)
from melt_plugin.preprocess.task import Task
from melt_plugin.preprocess.task.blocking import Blocks, combine_keys, select_top_candidates

_MAX_ROLES = 6


class Overlap(NamedTuple):
    """One row for each pair of entries by which an entity pair shares a key."""

    pair: Tensor
    source_entry: Tensor
    target_entry: Tensor


class Bags:
    """Entries of owner, key and weight.

    `role` is the link from the owner to the key, such as an attribute.
    """

    def __init__(
        self, task: Task, owner: Tensor, key: Tensor, weight: Tensor, role: Tensor | None = None
    ) -> None:
        self.task = task
        codes, order = pack_ids(owner, key).sort(stable=True)
        self.owner, self.key, self.weight = owner[order], key[order], weight[order]
        self.role = torch.zeros_like(owner) if role is None else role[order]
        self.lists = RaggedIndex.from_owners(self.owner, task.size)
        self._codes, sizes = torch.unique_consecutive(codes, return_counts=True)
        self._runs = RaggedIndex.from_sizes(sizes)

    def iterate_overlaps(self, pairs: Pairs) -> Iterator[tuple[slice, Overlap]]:
        """Yield each batch's slice of `pairs` and its shared keys.

        The smaller bag is scanned, so hubs are cheap.
        """
        flipped = self.lists.sizes[pairs.source] > self.lists.sizes[pairs.target]
        scanned = torch.where(flipped, pairs.target, pairs.source)
        searched = torch.where(flipped, pairs.source, pairs.target)
        for batch_slice in split_batches(self.lists.sizes[scanned], 64):
            pair, entry = self.lists[scanned[batch_slice]].flatten()
            run = find_indices(self._codes, pack_ids(searched[batch_slice][pair], self.key[entry]))
            hits = (run >= 0).nonzero()[:, 0]
            hit_index, other_entry = self._runs[run[hits]].flatten()
            pair, entry = pair[hits[hit_index]], entry[hits[hit_index]]
            yield (
                batch_slice,
                Overlap(pair, torch.minimum(entry, other_entry), torch.maximum(entry, other_entry)),
            )

    def propose_candidates(
        self, count: int, eligible: Tensor, max_block_size: int = 400, secondary_bags: "Bags | None" = None
    ) -> Pairs:
        """Return the top `count` candidates of each entity in the mask `eligible`.

        A key that yields more than `max_block_size` pairs is used only in combination with the entity's other
        oversized keys and its keys in `secondary_bags`.
        """
        task = self.task
        blocks = self._build_blocks(eligible)
        oversized = blocks[blocks.size > max_block_size]
        # An entity with two keys that each identify a single pair needs no combined keys.
        resolved = torch.bincount(blocks.owner[blocks.size == 1], minlength=task.size) >= 2
        oversized = oversized[~resolved[oversized.owner]]
        if secondary_bags and len(oversized.owner):
            secondary_blocks = secondary_bags._build_blocks(
                torch.bincount(oversized.owner, minlength=task.size) > 0
            )
            secondary_blocks = replace(secondary_blocks, key=~secondary_blocks.key)[secondary_blocks.size > 0]
            oversized = Blocks.concatenate(oversized, secondary_blocks)
        combined = Blocks.from_entries(task, *combine_keys(oversized, task.size))
        blocks = Blocks.concatenate(blocks, replace(combined, key=combined.key + len(blocks.key)))
        return select_top_candidates(task, blocks, count, max_block_size)

    def _build_blocks(self, eligible: Tensor) -> Blocks:
        entries = (eligible & (self.task.category >= 0))[self.owner].nonzero()[:, 0]
        return Blocks.from_entries(self.task, self.owner[entries], self.key[entries], self.weight[entries])


def build_role_bags(task: Task, owner: Tensor, key: Tensor, weight: Tensor, role: Tensor) -> Bags:
    """Build bags with one entry per owner, key and role, keeping only the `_MAX_ROLES` rarest roles of each
    key.

    Bags are compared role by role, which would be quadratic in, say, 300 columns that all contain "true".
    """
    _, owner_key_index = group_keys(pack_ids(owner, key))
    entries, entry = group_keys(pack_ids(owner_key_index, role))
    first = max_by_group(torch.arange(len(entry), device=entry.device), entry, len(entries))
    owner, key, role, weight = (
        owner[first],
        key[first],
        role[first],
        sum_by_group(weight, entry, len(entries)),
    )
    if len(entries) and torch.bincount(entries >> 32).max() > _MAX_ROLES:
        _, key_role_index = group_keys(pack_ids(key, role))
        keep = rank_by_group(-torch.bincount(key_role_index)[key_role_index], entries >> 32) < _MAX_ROLES
        owner, key, role, weight = owner[keep], key[keep], role[keep], weight[keep]
    return Bags(task, owner, key, weight, role)


def compute_rarity(owner_count: Tensor) -> Tensor:
    """Return weight of a key with `owner_count` owners: 1 for a unique key, decreasing logarithmically."""
    return 1 / (1 + owner_count.float().log())


def compute_key_rarity(task: Task, owner: Tensor, key: Tensor) -> Tensor:
    """Return each entry's weight, from its key's owner count in the graph where that count is higher."""
    side_keys = sort_unique(pack_ids(2 * key + (owner >= task.target_offset), owner)) >> 32
    owner_counts = torch.bincount(side_keys, minlength=2 * (int(key.max()) + 1) if len(key) else 0)
    return compute_rarity(owner_counts.view(-1, 2).amax(1)[key])
