"""Candidate pairs of records, by sorted neighbourhoods within the blocks of their rarest keys.

A record meets a bounded number of others per key, so the cost is linear however large a block is.
"""

from collections import defaultdict
from itertools import count as count_from

import torch
from torch import Tensor

from melt_plugin.compute.tensors.hashing import hash_integers
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids, unpack_ids
from melt_plugin.compute.tensors.ragged import (
    RaggedIndex,
    group_keys,
    max_by_group,
    rank_by_group,
    sort_unique,
    split_batches,
    sum_by_group,
)
from melt_plugin.preprocess.normalization.records import Records
from melt_plugin.preprocess.task.blocking import join_blocks

_MAX_KEYS_PER_RECORD = 20
#: The start and the end of a value, of this length, are keys too: a typo leaves one of them intact.
_AFFIX_LENGTH = 5
#: The window is as wide as this number of comparisons allows, within these bounds.
_COMPARISON_BUDGET = 1_500_000
_MIN_WINDOW, _MAX_WINDOW = 4, 128
#: A block is sorted by a signature of `_MIN_HASH_COUNT` MinHashes, each of `_MIN_HASH_BITS` bits.
_MIN_HASH_COUNT, _MIN_HASH_BITS = 5, 12


def collect_keys(records: Records) -> tuple[Tensor, Tensor]:
    """Return the distinct (owner, key) rows of the values, words and affixes that several records have."""
    values = records.values
    affix_ids = defaultdict[str, int](count_from(len(values.key_texts)).__next__)
    texts = [values.key_texts[key] for key in values.whole_key.tolist()]
    affixes = values.key.new_tensor(
        [
            [affix_ids[text[affix]] for text in texts]
            for affix in (slice(_AFFIX_LENGTH), slice(-_AFFIX_LENGTH, None))
        ]
    )
    has_affixes = values.key.new_tensor(list(map(len, texts))) > _AFFIX_LENGTH
    rows = has_affixes[records.value].nonzero()[:, 0]
    row, entry = values.lists[records.value].flatten()
    owner = torch.cat([records.owner[row], records.owner[rows].repeat(2)])
    key = torch.cat([values.key[entry], affixes[:, records.value[rows]].flatten()])
    return unpack_ids(sort_unique(pack_ids(owner, key)[torch.bincount(key)[key] > 1]))


def find_candidates(
    owner: Tensor, key: Tensor, count: int, is_right: Tensor | None = None, is_query: Tensor | None = None
) -> tuple[Pairs, Tensor]:
    """Return each owner's `count` nearest owners, with the lower id first, and the cosines of their keys.

    The rows of `owner` and `key` are distinct, and sorted by owner. If the mask `is_right` of rows is given,
    a pair has one owner from each side. Otherwise only the rows in the mask `is_query` search.
    """
    all_rows = torch.ones_like(key, dtype=torch.bool)
    sides = (
        [all_rows if is_query is None else is_query, all_rows] if is_right is None else [~is_right, is_right]
    )
    frequency, owner_count = torch.bincount(key)[key], int(owner.max()) + 1 if len(owner) else 0
    is_shared = frequency > 1
    if is_right is not None:
        right_frequency = sum_by_group(is_right.long(), key, int(key.max()) + 1 if len(key) else 0)[key]
        is_shared = (right_frequency > 0) & (right_frequency < frequency)
    weight = ((owner_count + 1) / frequency).log().square() * is_shared
    rows = ((rank_by_group(weight, owner) < _MAX_KEYS_PER_RECORD) & is_shared).nonzero()[:, 0]
    owner, key, weight = owner[rows], key[rows], weight[rows]
    weight /= sum_by_group(weight, owner, owner_count)[owner]
    order = _compute_signatures(owner, key, owner_count).argsort(stable=True)
    order = order[key[order].argsort(stable=True)]
    position = torch.empty_like(order).scatter_(0, order, torch.arange(len(order), device=order.device))
    codes, cosines = [owner[:0]], [weight[:0]]
    for side in (0,) if is_right is None else (0, 1):
        queries, is_indexed = sides[side][rows].nonzero()[:, 0], sides[1 - side][rows][order]
        indexed = order[is_indexed]
        blocks = RaggedIndex.from_owners(key[indexed], int(key.max()) + 1 if len(key) else 0)[key[queries]]
        width = min(
            max(_COMPARISON_BUDGET // (len(queries if is_query is None else key) + 1), _MIN_WINDOW),
            _MAX_WINDOW,
        ) + (is_right is None)
        sizes = blocks.sizes.clamp(max=width)
        starts = (is_indexed.cumsum(0) - is_indexed.long())[position[queries]] - width // 2
        windows = RaggedIndex(starts.clamp(blocks.starts, blocks.starts + blocks.sizes - sizes), sizes)
        indexed_owner, indexed_weight = owner[indexed], weight[indexed]
        queries_by_owner = RaggedIndex.from_owners(owner[queries], owner_count)
        for span in split_batches(sum_by_group(sizes, owner[queries], owner_count), 64):
            _, batch = queries_by_owner[span].flatten()
            pairs, cosine = join_blocks(
                owner[queries[batch]], weight[queries[batch]], windows[batch], indexed_owner, indexed_weight
            )
            is_distinct = pairs.source != pairs.target
            kept = ((rank_by_group(cosine * is_distinct, pairs.source) < count) & is_distinct).nonzero()[:, 0]
            codes.append(pack_ids(*torch.stack([pairs.source[kept], pairs.target[kept]]).aminmax(dim=0)))
            cosines.append(cosine[kept])
    distinct_codes, index = group_keys(torch.cat(codes))
    return Pairs(distinct_codes), max_by_group(torch.cat(cosines), index, len(distinct_codes))


def _compute_signatures(owner: Tensor, key: Tensor, owner_count: int) -> Tensor:
    """Return a sort key per row that is likely to be close for owners with similar keys.

    Each block starts with another MinHash, so that one misspelled key separates two owners in few blocks.
    """
    hashes, mask = hash_integers(key), 2**_MIN_HASH_BITS - 1
    signature = owner.new_zeros(owner_count)
    for index in range(_MIN_HASH_COUNT):
        part = (hashes >> index * _MIN_HASH_BITS) & mask
        signature |= max_by_group(part, owner, owner_count) << index * _MIN_HASH_BITS
    shift, bits = hashes % _MIN_HASH_COUNT * _MIN_HASH_BITS, _MIN_HASH_COUNT * _MIN_HASH_BITS
    return (signature[owner] << shift | signature[owner] >> bits - shift) & ((1 << bits) - 1)
