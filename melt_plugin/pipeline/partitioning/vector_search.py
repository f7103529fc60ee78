"""Candidate retrieval across shards by name vectors."""

from itertools import batched

import numpy as np
import torch
from numpy.typing import NDArray

from melt_plugin.common.progress import ignore_progress
from melt_plugin.compute.executors import Executor, ObjectRef
from melt_plugin.compute.tensors.device import select_device
from melt_plugin.compute.tensors.multimap import Multimap
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import rank_by_group
from melt_plugin.matching.retrieval.nearest_names import find_nearest_entities
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.pipeline.partitioning.shared_data import Indices, SharedData
from melt_plugin.pipeline.partitioning.subgraphs import extract_partition
from melt_plugin.pipeline.stages import build_names
from melt_plugin.preprocess.encoding.defaults import choose_model
from melt_plugin.preprocess.encoding.vectors import build_task_vectors
from melt_plugin.roberta_int.model_loader import load_model

_CANDIDATES_PER_SOURCE = 3
#: The number of shards whose targets are searched together, which bounds the memory of a job.
_SHARDS_PER_SEARCH = 6

#: For a shard's sources and for its targets: the entities that have a name, and their vectors.
type _ShardVectors = list[tuple[Indices, NDArray[np.float16]]]


def retrieve_by_name_vectors(
    shared_data: SharedData, shared_data_ref: ObjectRef[SharedData], entities: Indices, executor: Executor
) -> FeatureTable:
    """Return the nearest targets of each source among `entities`, with the cosine as column `score`.

    Each shard is a uniform sample of both sides, so that word weights and mean vectors agree across shards.
    """
    shard_count = -(-len(entities) // (2 * shared_data.partition_size))
    jobs = [(shared_data_ref, entities[start::shard_count].copy()) for start in range(shard_count)]
    shards = executor.map("encoding", _encode_shard, jobs, uses_encoder=True)
    searches = [(shared_data.plan.device, shard, *shards) for shard in shards]
    results = executor.map("retrieving", _search_shards, searches, uses_encoder=True)
    return FeatureTable.concatenate(*map(executor.fetch, results))


def _encode_shard(shared_data: SharedData, entities: Indices) -> _ShardVectors:
    plan, is_multilingual = shared_data.plan, shared_data.languages.is_multilingual
    no_matches = np.full(len(shared_data.is_matchable), -1, dtype=np.int32)
    partition = extract_partition(shared_data, entities, select_device(plan.device), no_matches)
    names, words = build_names(partition.task, partition.languages, plan)
    model_name = plan.model or choose_model(
        english=not is_multilingual, monolingual=bool(shared_data.languages.common_language)
    )
    model, _ = load_model(model_name, partition.task.device, cache=plan.cache)
    vectors = build_task_vectors(model, names, words, encode_all=is_multilingual, progress=ignore_progress)
    main_phrase = names.get_main_phrases()[partition.to_local_ids(partition.task.make_tensor(entities))].cpu()
    is_named, is_source = (main_phrase >= 0).numpy(), entities < shared_data.target_offset
    return [
        (entities[side], vectors.phrases.approximate[main_phrase[side]].half().cpu().numpy())
        for side in (is_named & is_source, is_named & ~is_source)
    ]


def _search_shards(device_name: str, query_shard: _ShardVectors, *shards: _ShardVectors) -> FeatureTable:
    def load_side(side: int, *batch: _ShardVectors) -> list[torch.Tensor]:
        columns = zip(*(shard[side] for shard in batch), strict=True)
        return [torch.from_numpy(np.concatenate(column)).to(select_device(device_name)) for column in columns]

    (source, queries), results = load_side(0, query_shard), []
    for target, keys in (load_side(1, *batch) for batch in batched(shards, _SHARDS_PER_SEARCH)):
        pairs, cosine, _ = find_nearest_entities(
            source, queries.float(), keys.float(), Multimap.from_values(target), _CANDIDATES_PER_SOURCE
        )
        results.append(FeatureTable(Pairs(pairs.codes.cpu()), {"score": cosine.cpu()}))
    nearest = FeatureTable.concatenate(*results)
    return nearest[rank_by_group(nearest.columns["score"], nearest.pairs.source) < _CANDIDATES_PER_SOURCE]
