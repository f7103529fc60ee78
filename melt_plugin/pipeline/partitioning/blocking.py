"""Blocking across shards: candidate pairs of instances that share keys.

The shards' key counts are summed. Each instance's signatures are its rarest keys, alone and combined. Each
source shard then looks up its signatures in the index of the targets'.
"""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from melt_plugin.common.progress import Progress
from melt_plugin.compute.executors import Executor, ObjectRef
from melt_plugin.compute.tensors.ragged import RaggedIndex, rank_by_group
from melt_plugin.graph.model import Ids
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.pipeline.partitioning.blocking_keys import BlockingKeys
from melt_plugin.pipeline.partitioning.shared_data import Indices
from melt_plugin.preprocess.task.blocking import Blocks, compute_signatures, count_keys, join_blocks

#: The number of an instance's keys, rarest first, from which its signatures are built.
_MAX_KEYS_PER_INSTANCE = 12
_CANDIDATES_PER_SOURCE = 8

#: Shape `[2, slots]`: per side and per `key % slots`, the number of instances with such a key.
type _KeyCounts = NDArray[np.uint16]
#: The targets' sorted signatures, and the owner of each. Workers share arrays, but would copy tensors.
type _SignatureIndex = tuple[Indices, Ids]


def block_instances(
    sources: Sequence[ObjectRef[BlockingKeys]],
    targets: Sequence[ObjectRef[BlockingKeys]],
    max_block_size: int,
    executor: Executor,
) -> FeatureTable:
    """Return the pairs that share a signature of at most `max_block_size` targets.

    Column `score` is about the number of signatures unique to the pair.
    """
    counts = executor.run(_count_keys, len(sources), *sources, *targets)
    jobs = [(keys, counts, max_block_size) for keys in targets]
    index = executor.run(_build_signature_index, *executor.map("blocking", _compute_signatures, jobs))
    lookups = [(keys, counts, max_block_size, index) for keys in sources]
    results = executor.map("blocking", _look_up_signatures, lookups)
    return FeatureTable.concatenate(*map(executor.fetch, results))


def _count_keys(source_shard_count: int, *shards: BlockingKeys, progress: Progress) -> _KeyCounts:
    """Count the keys of `shards` in a hash table large enough for most keys not to collide."""
    batches = ((keys[:, 1], torch.tensor(index >= source_shard_count)) for index, keys in enumerate(shards))
    counts = count_keys(batches, 1 << sum(map(len, shards)).bit_length(), torch.device("cpu"))
    return counts.clamp_(max=2**16 - 1).numpy().astype(np.uint16)


def _compute_signatures(
    keys: BlockingKeys, key_counts: _KeyCounts, max_block_size: int
) -> tuple[Tensor, Tensor]:
    owner, key = keys.T
    counts = torch.from_numpy(key_counts.take((key % key_counts.shape[1]).numpy(), axis=1).astype(np.int64))
    blocks = Blocks(owner, key, torch.ones(len(owner)), torch.maximum(*counts))[(counts > 0).all(0)]
    return compute_signatures(blocks, _MAX_KEYS_PER_INSTANCE, max_block_size)


def _build_signature_index(*shards: tuple[Tensor, Tensor], progress: Progress) -> _SignatureIndex:
    signature = np.concatenate([signature.numpy() for _, signature in shards])
    order = signature.argsort()
    return signature[order], np.concatenate([owner.int().numpy() for owner, _ in shards])[order]


def _look_up_signatures(
    keys: BlockingKeys, key_counts: _KeyCounts, max_block_size: int, index: _SignatureIndex
) -> FeatureTable:
    owner, signature = _compute_signatures(keys, key_counts, max_block_size)
    signature, order = signature.sort(stable=True)
    start, stop = (
        torch.from_numpy(index[0].searchsorted(signature.numpy(), end)) for end in ("left", "right")
    )
    sizes = (stop - start) * (stop - start <= max_block_size)
    # Only the matching rows of the read-only index are copied.
    targets = torch.from_numpy(index[1].take(RaggedIndex(start, sizes).flatten()[1].numpy())).long()
    pairs, score = join_blocks(owner[order], 1 / sizes, RaggedIndex.from_sizes(sizes), targets)
    return FeatureTable(pairs, {"score": score})[rank_by_group(score, pairs.source) < _CANDIDATES_PER_SOURCE]
