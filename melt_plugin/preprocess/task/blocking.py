"""Blocking: the entities that share a key are each other's candidates."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import torch
from torch import Tensor

from melt_plugin.compute.tensors.column_table import ColumnTable
from melt_plugin.compute.tensors.hashing import hash_integers
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import (
    RaggedIndex,
    group_keys,
    max_by_group,
    rank_by_group,
    split_batches,
    sum_by_group,
)
from melt_plugin.preprocess.task import Task

#: Each pair among this many of an entity's rarest keys forms a combined key.
_MAX_PAIRED_KEYS = 5
#: Prefixes of these lengths of its keys, rarest first, also form combined keys, as do all its keys together.
_PREFIX_LENGTHS = (3, 4, 6, 8, 12, 16, 24, 32)


@dataclass(frozen=True)
class Blocks(ColumnTable):
    """Entries that each assign an owner to the block of a key."""

    owner: Tensor
    #: The blocks are numbered from 0.
    key: Tensor
    weight: Tensor
    #: The number of pairs that the block yields.
    size: Tensor

    @classmethod
    def from_entries(cls, task: Task, owner: Tensor, key: Tensor, weight: Tensor) -> Self:
        keys, key = group_keys(3 * key + task.category[owner])
        owner_counts = torch.bincount(2 * key + (owner >= task.target_offset), minlength=2 * len(keys))
        return cls(owner, key, weight, owner_counts.view(-1, 2).prod(1)[key])


def combine_keys(blocks: Blocks, owner_count: int) -> tuple[Tensor, Tensor, Tensor]:
    """Return (owner, key, weight) rows of smaller blocks, whose entities share several keys of `blocks`."""
    owner_keys, entry = group_keys(pack_ids(blocks.owner, blocks.key & (2**32 - 1)))
    blocks = blocks[max_by_group(torch.arange(len(entry), device=entry.device), entry, len(owner_keys))]
    blocks = blocks[pack_ids(blocks.owner, rank_by_group(-blocks.size, blocks.owner)).argsort()]
    lists, hashes = RaggedIndex.from_owners(blocks.owner, owner_count), hash_integers(blocks.key)
    entry_indices, codes = [], []
    for first, second in combinations(range(_MAX_PAIRED_KEYS), 2):
        starts = lists.starts[lists.sizes > second]
        entry_indices.append(starts + second)
        codes.append(hashes[starts + first] + hashes[starts + second])
    owner, entry = lists.flatten()
    length, sums = entry - lists.starts[owner] + 1, hashes.cumsum(0)
    ends = entry[
        torch.isin(length, length.new_tensor(_PREFIX_LENGTHS))
        | ((length == lists.sizes[owner]) & (length > 2))
    ]
    entry_indices.append(ends)
    codes.append(sums[ends] - (sums - hashes)[lists.starts[owner[ends]]])
    last = torch.cat(entry_indices)
    return blocks.owner[last], torch.cat(codes) >> 2, blocks.weight[last] / 2


def count_keys(batches: Iterable[tuple[Tensor, Tensor]], slot_count: int, device: torch.device) -> Tensor:
    """Return int32 counts of shape (2, `slot_count`), by side and by `key % slot_count`.

    Each of `batches` is a column of keys and a column of sides: 0 for the source, 1 for the target.
    """
    counts = torch.zeros(2 * slot_count, dtype=torch.int32, device=device)
    for key, side in batches:
        counts.index_add_(0, key % slot_count + slot_count * side, torch.ones_like(key, dtype=torch.int32))
    return counts.view(2, slot_count)


def compute_signatures(blocks: Blocks, max_keys: int, max_block_size: int) -> tuple[Tensor, Tensor]:
    """Return (owner, signature) rows: each owner's `max_keys` rarest keys, alone and combined.

    A key is used alone only if its block size is at most `max_block_size`. Keys may be arbitrary hashes.
    """
    # Both sides must break ties in the same order.
    blocks = blocks[blocks.key.argsort(stable=True)]
    owners, owner = group_keys(blocks.owner)
    blocks = replace(blocks, owner=owner)[rank_by_group(-blocks.size, owner) < max_keys]
    single_keys = blocks[blocks.size <= max_block_size]
    owner, key, _ = combine_keys(blocks[blocks.size > 1], len(owners))
    return owners[torch.cat([single_keys.owner, owner])], torch.cat([single_keys.key, key])


def join_blocks(
    source: Tensor,
    source_weight: Tensor,
    target_lists: RaggedIndex,
    target: Tensor,
    target_weight: Tensor | None = None,
) -> tuple[Pairs, Tensor]:
    """Return the pairs that share a block, and the sum of each pair's weights over those blocks.

    `target_lists` has, for each row of `source`, the rows of `target` in its block. The weight in one block
    is the geometric mean of both rows' weights, or `source_weight` alone if `target_weight` is None.
    """
    left, right = target_lists.flatten()
    codes, pair = group_keys(pack_ids(source[left], target[right]))
    weight = source_weight[left]
    if target_weight is not None:
        weight = (weight * target_weight[right]).sqrt()
    return Pairs(codes), sum_by_group(weight, pair, len(codes))


def select_top_candidates(task: Task, blocks: Blocks, count: int, max_block_size: int) -> Pairs:
    """Return each entity's top `count` candidates by shared weight.

    Blocks of more than `max_block_size` pairs are ignored.
    """
    blocks = blocks[(blocks.size > 0) & (blocks.size <= max_block_size)]
    sources, targets = blocks[blocks.owner < task.target_offset], blocks[blocks.owner >= task.target_offset]
    sources, targets = sources[sources.owner.argsort(stable=True)], targets[targets.key.argsort(stable=True)]
    target_lists = RaggedIndex.from_owners(targets.key, 0)[sources.key]
    kept_codes, weights = [], []
    for batch_slice in split_batches(target_lists.sizes, 16):
        pairs, shared_weight = join_blocks(
            sources.owner[batch_slice],
            sources.weight[batch_slice],
            target_lists[batch_slice],
            targets.owner,
            targets.weight,
        )
        keep = pairs.mask_top_k(shared_weight, count)
        kept_codes.append(pairs.codes[keep])
        weights.append(shared_weight[keep])
    codes, pair = group_keys(torch.cat(kept_codes))
    pairs = Pairs(codes)
    return pairs[pairs.mask_top_k(sum_by_group(torch.cat(weights), pair, len(codes)), count)]
