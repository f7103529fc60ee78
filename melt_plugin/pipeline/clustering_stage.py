"""The stage of `dedupe` that an executor runs: from graphs to clusters."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch

from melt_plugin.common.errors import InputError
from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.device import select_device
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.graph import Graph, Kind
from melt_plugin.matching.linkage.deduplication import ClusterConstraints, cluster_records
from melt_plugin.preprocess.normalization.records import RecordGraphs, build_records, collect_values
from melt_plugin.preprocess.task import EntityCategory


def cluster_graphs(
    graphs: Sequence[Graph],
    seeds: Mapping[str, Sequence[tuple[int, int]]],
    labels: Mapping[int, int],
    threshold: float,
    device: str,
    *,
    progress: Progress,
) -> tuple[list[int], list[float]]:
    """Return the cluster and the confidence of each entity of `graphs`, numbered consecutively.

    `seeds` has the pairs for the relations = and %, and `labels` the earlier cluster of some entities.
    """
    is_instance = np.concatenate([graph.matchable & (graph.kinds == Kind.INSTANCE) for graph in graphs])
    category = np.where(is_instance, EntityCategory.INSTANCE, EntityCategory.NONE)
    inputs = RecordGraphs(graphs, torch.from_numpy(category).to(select_device(device)))
    records = build_records(inputs, collect_values(inputs), merge_columns=True)
    if not len(records.owner):
        empty = next((graph for graph in graphs if not len(graph.attributes)), graphs[0])
        raise InputError(f"{empty.label}: its records have no values to compare, apart from their ids")
    make_tensor = inputs.category.new_tensor
    label = torch.full_like(inputs.category, -1)
    label[make_tensor(list(labels))] = make_tensor(list(labels.values()))
    known, forbidden = (Pairs.from_ids(*make_tensor(seeds[relation]).reshape(-1, 2).T) for relation in "=%")
    constraints = ClusterConstraints(known[~known.is_in(forbidden)], forbidden, label)
    cluster, confidence = cluster_records(records, constraints, threshold, progress)
    return cluster.tolist(), confidence.tolist()
