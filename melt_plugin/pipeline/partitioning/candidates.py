"""Retrieves the pairs of unresolved instances that one pass of a partitioned match scores."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from melt_plugin.compute.executors import Executor, ObjectRef
from melt_plugin.compute.tensors.ragged import max_by_group
from melt_plugin.matching.retrieval.candidates import is_unambiguous
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.pipeline.partitioning.blocking import block_instances
from melt_plugin.pipeline.partitioning.blocking_keys import compute_static_keys, compute_unresolved_keys
from melt_plugin.pipeline.partitioning.shared_data import SharedData
from melt_plugin.pipeline.partitioning.state import MatchState, mask_pairs
from melt_plugin.pipeline.partitioning.vector_search import retrieve_by_name_vectors

#: The size of a shard, as a multiple of the partition size.
_PARTITIONS_PER_SHARD = 2


class RetrievalParameters(NamedTuple):
    """The retrieval thresholds of one pass."""

    #: The maximum number of targets that may share a signature.
    max_block_size: int
    #: A pair needs `min_score_fraction` of the best key score of its source or target. That best score must
    #: reach `min_best_score`, unless the pair has a unique signature and no competitor.
    min_score_fraction: float
    min_best_score: float
    #: Or its name cosine is within this margin of the best of its source or target. None disables vector
    #: search.
    cosine_margin: float | None


class CandidateRetriever:
    """Holds what all passes reuse: each shard's static keys, and the result of the vector search."""

    def __init__(self, shared_data: SharedData, data_ref: ObjectRef[SharedData], executor: Executor) -> None:
        self._shared_data, self._data_ref, self._executor = shared_data, data_ref, executor
        sides = (
            np.flatnonzero(shared_data.is_matchable[side.span]) + side.offset for side in shared_data.sides
        )
        shard_size = _PARTITIONS_PER_SHARD * shared_data.partition_size
        sources, targets = (np.array_split(side, -(-len(side) // shard_size)) for side in sides)
        self._shards, self._source_shard_count = sources + targets, len(sources)
        self._keys = executor.map("keys", compute_static_keys, [(data_ref, shard) for shard in self._shards])
        self._nearest_names: FeatureTable | None = None

    def __call__(
        self, state: MatchState, state_ref: ObjectRef[MatchState], parameters: RetrievalParameters
    ) -> FeatureTable:
        """Return the pairs found by keys, by name vectors and by the caller, with column `score`."""
        candidates = self._retrieve_by_keys(state_ref, parameters)
        additions = [FeatureTable(self._shared_data.constraints.candidates)]
        if parameters.cosine_margin is not None:
            additions.insert(0, self._retrieve_by_vectors(state, parameters.cosine_margin))
        for table in additions:
            is_new = mask_pairs(table.pairs, state.is_unresolved) & ~table.pairs.is_in(candidates.pairs)
            candidates = candidates.concatenate(self._remove_forbidden(table[is_new]))
        return candidates

    def _retrieve_by_keys(
        self, state_ref: ObjectRef[MatchState], parameters: RetrievalParameters
    ) -> FeatureTable:
        jobs = [(self._data_ref, state_ref, *shard) for shard in zip(self._shards, self._keys, strict=True)]
        keys = self._executor.map("blocking", compute_unresolved_keys, jobs)
        sources, targets = keys[: self._source_shard_count], keys[self._source_shard_count :]
        candidates = self._remove_forbidden(
            block_instances(sources, targets, parameters.max_block_size, self._executor)
        )
        best_score = self._get_best_scores(candidates)
        is_promising = (best_score >= parameters.min_best_score) | (
            is_unambiguous(candidates.pairs, len(self._shared_data.is_matchable)) & (best_score >= 1)
        )
        is_near_best = candidates.columns["score"] >= parameters.min_score_fraction * best_score
        return candidates[is_near_best & is_promising]

    def _retrieve_by_vectors(self, state: MatchState, cosine_margin: float) -> FeatureTable:
        """Filter the vector search's result. It runs once, as its cost is quadratic in the instances."""
        if self._nearest_names is None:
            entities = np.flatnonzero(state.is_unresolved)
            self._nearest_names = self._remove_forbidden(
                retrieve_by_name_vectors(self._shared_data, self._data_ref, entities, self._executor)
            )
        nearest = self._nearest_names[mask_pairs(self._nearest_names.pairs, state.is_unresolved)]
        return nearest[nearest.columns["score"] >= self._get_best_scores(nearest) - cosine_margin]

    def _remove_forbidden(self, candidates: FeatureTable) -> FeatureTable:
        return candidates[~candidates.pairs.is_in(self._shared_data.constraints.forbidden)]

    def _get_best_scores(self, candidates: FeatureTable) -> Tensor:
        """Return, per pair, the highest score of any pair with the same source or target."""
        entities = torch.stack([candidates.pairs.source, candidates.pairs.target])
        scores, entity_count = candidates.columns["score"].repeat(2), len(self._shared_data.is_matchable)
        return max_by_group(scores, entities.flatten(), entity_count)[entities].amax(0)
