"""A partitioned match. Each pass resolves its confident instances, which are evidence for the next."""

from dataclasses import replace
from math import ceil

import numpy as np
import torch

from melt_plugin.common.progress import Progress
from melt_plugin.compute.executors import Executor, ObjectRef
from melt_plugin.compute.tensors.hashing import hash_integers
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import max_by_group, rank_by_group
from melt_plugin.matching.scoring.scored_pairs import ScoredPairs
from melt_plugin.matching.selection.policy import DEFAULT_THRESHOLD
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.pipeline.analysis import Analysis
from melt_plugin.pipeline.partitioning.candidates import CandidateRetriever, RetrievalParameters
from melt_plugin.pipeline.partitioning.partition_matching import score_partition, score_remainder
from melt_plugin.pipeline.partitioning.shared_data import SharedData
from melt_plugin.pipeline.partitioning.state import MatchState, merge_partitions
from melt_plugin.preprocess.task import Task

_MAX_PASSES = 12
_NARROW, _WITH_VECTORS, _WIDE = (
    RetrievalParameters(10, 0.5, 1.5, None),
    RetrievalParameters(10, 0.5, 1.5, 0.03),
    RetrievalParameters(30, 0.1, 0, 0.15),
)
#: The minimum gain at which narrow passes continue, and that at which the wider ones do.
_MIN_NARROW_GAIN, _MIN_GAIN = 0.2, 0.004


def match_in_partitions(
    shared_data: SharedData, shared_data_ref: ObjectRef[SharedData], executor: Executor
) -> object:
    """Return `Analysis.get_result` for the task in `shared_data`."""
    state, results = _run_passes(shared_data, shared_data_ref, executor)
    results.append(executor.run(score_remainder, shared_data_ref, state, uses_encoder=True))
    return executor.fetch(executor.run(_assemble_result, shared_data_ref, *results))


def _run_passes(
    shared_data: SharedData, shared_data_ref: ObjectRef[SharedData], executor: Executor
) -> tuple[MatchState, list[ObjectRef[ScoredPairs]]]:
    """Run passes until the unresolved instances fit into one task or the gain is below `_MIN_GAIN`."""
    state, results, parameters = (
        MatchState.from_shared_data(shared_data),
        list[ObjectRef[ScoredPairs]](),
        _NARROW,
    )
    retriever = None
    for passes_left in reversed(range(_MAX_PASSES)):
        counts = shared_data.count_by_side(state.is_unresolved)
        if not min(counts):
            break
        if sum(counts) <= shared_data.partition_size // 2:
            return state, results
        state_ref = executor.put(state)
        retriever = retriever or CandidateRetriever(shared_data, shared_data_ref, executor)
        partitions = _partition_candidates(shared_data, retriever(state, state_ref, parameters))
        jobs = [(shared_data_ref, state_ref, pairs, len(partitions)) for pairs in partitions]
        score_refs = executor.map(
            "matching", score_partition, jobs, uses_encoder=shared_data.languages.is_multilingual
        )
        scored_pairs, is_resolved = merge_partitions(
            list(map(executor.fetch, score_refs)), len(shared_data.is_matchable)
        )
        is_accepted = scored_pairs.confidence >= DEFAULT_THRESHOLD
        previous = state
        state = previous.add_pairs(
            scored_pairs.pairs[is_accepted & is_resolved], scored_pairs.pairs[is_accepted & ~is_resolved]
        )
        gain = state.compute_gain(previous)
        if not passes_left or (parameters is not _NARROW and gain < _MIN_GAIN):
            results.append(executor.put(scored_pairs))
            break
        results.append(executor.put(scored_pairs[is_resolved]))
        parameters = (
            _WIDE if parameters is not _NARROW else _WITH_VECTORS if gain < _MIN_NARROW_GAIN else _NARROW
        )
    return replace(state, is_unresolved=np.zeros_like(state.is_unresolved)), results


def _partition_candidates(shared_data: SharedData, candidates: FeatureTable) -> list[Pairs]:
    """Split `candidates` so that sources with the same best target compete in one partition."""
    pairs = candidates.pairs
    is_best = rank_by_group(candidates.get_column("score", 0), pairs.source) == 0
    best_target = max_by_group(pairs.target[is_best], pairs.source[is_best], len(shared_data.is_matchable))[
        pairs.source
    ]
    # An odd partition count would leave one of two cores idle.
    fractional_count = int(is_best.sum()) / shared_data.partition_size
    partition_count = 2 * ceil(fractional_count / 2) if fractional_count > 0.25 else 1
    partition = hash_integers(best_target) % partition_count
    sizes = torch.bincount(partition, minlength=partition_count).tolist()
    return [Pairs(codes.clone()) for codes in pairs.codes[partition.argsort(stable=True)].split(sizes)]


def _assemble_result(shared_data: SharedData, *results: ScoredPairs, progress: Progress) -> object:
    source, target = (side.graph.unpack() for side in shared_data.sides)
    task, scored_pairs = Task(source, target, torch.device("cpu")), ScoredPairs.concatenate(results)
    return Analysis(task, shared_data.constraints, shared_data.plan, scored_pairs).get_result(progress)
