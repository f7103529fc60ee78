"""Runs the standard pipeline on one partition."""

from dataclasses import replace

import numpy as np
import torch

from melt_plugin.common.progress import Progress, ignore_progress
from melt_plugin.compute.tensors.device import select_device
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import rank_by_group
from melt_plugin.graph import Kind
from melt_plugin.matching.scoring.scored_pairs import ScoredPairs
from melt_plugin.matching.selection.policy import DEFAULT_THRESHOLD
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.pipeline.partitioning.shared_data import Indices, SharedData
from melt_plugin.pipeline.partitioning.state import MatchState, convert_to_rows, mask_pairs
from melt_plugin.pipeline.partitioning.subgraphs import Partition, extract_partition
from melt_plugin.pipeline.stages import solve_task
from melt_plugin.preprocess.task.constraints import Constraints
from melt_plugin.preprocess.task.model import PartitionContext

#: A partition also gets resolved pairs as training examples, up to this fraction of its size.
_EXAMPLE_FRACTION = 0.05
#: The number of resolved pairs sampled to show the use of each class and property.
_EXAMPLES_PER_TERM = 30


def score_partition(
    shared_data: SharedData, state: MatchState, candidate_pairs: Pairs, partition_count: int
) -> ScoredPairs:
    """Score `candidate_pairs`, one of `partition_count` partitions of about equal size."""
    examples = _sample_rows(state.resolved_pairs, shared_data.partition_size * _EXAMPLE_FRACTION)
    # A target's tentative match in another partition is a competitor here, and evidence for its neighbours.
    tentative_pairs = state.tentative_pairs
    external_pairs = tentative_pairs[
        torch.isin(tentative_pairs.target, candidate_pairs.target)
        & ~torch.isin(tentative_pairs.source, candidate_pairs.source)
    ]
    instances = np.concatenate(
        [convert_to_rows(candidate_pairs), convert_to_rows(external_pairs), examples]
    ).ravel()
    device = select_device(shared_data.plan.device if shared_data.languages.is_multilingual else "cpu")
    partition = extract_partition(shared_data, instances, device, state.match_ids)
    example_pairs = partition.to_local_pairs(_convert_to_pairs(examples))
    candidates = example_pairs | partition.to_local_pairs(candidate_pairs | external_pairs)
    global_context = PartitionContext(
        min(shared_data.count_by_side(shared_data.is_matchable)),
        len(state.resolved_pairs),
        example_pairs,
        partition_count,
        candidates,
        len(external_pairs),
    )
    scored_pairs = _run_partition(shared_data, partition, global_context, candidates, ignore_progress)
    return scored_pairs[scored_pairs.pairs.is_in(candidate_pairs)]


def score_remainder(shared_data: SharedData, state: MatchState, *, progress: Progress) -> ScoredPairs:
    """Score the classes, the properties and the unresolved instances."""
    examples = np.unique(
        np.concatenate(
            [
                _sample_rows(state.resolved_pairs, shared_data.partition_size / 4),
                _sample_examples_per_term(shared_data, state),
            ]
        ),
        axis=0,
    )
    instances = np.concatenate([np.flatnonzero(state.is_unresolved), examples.ravel()])
    partition = extract_partition(
        shared_data, instances, select_device(shared_data.plan.device), state.match_ids, all_terms=True
    )
    example_pairs = partition.to_local_pairs(_convert_to_pairs(examples))
    global_context = PartitionContext(
        min(shared_data.count_by_side(shared_data.is_matchable)),
        len(state.resolved_pairs),
        example_pairs,
        1,
        None if state.is_unresolved.any() else example_pairs,
    )
    kinds = np.concatenate([side.graph.tables.kinds for side in shared_data.sides])
    is_open, given = state.is_unresolved | (kinds != Kind.INSTANCE), shared_data.constraints.candidates
    candidates = example_pairs | partition.to_local_pairs(given[mask_pairs(given, is_open)])
    scored_pairs = _run_partition(shared_data, partition, global_context, candidates, progress)
    return scored_pairs[mask_pairs(scored_pairs.pairs, is_open)]


def _run_partition(
    shared_data: SharedData,
    partition: Partition,
    global_context: PartitionContext,
    candidates: Pairs,
    progress: Progress,
) -> ScoredPairs:
    """Return the scored pairs of `partition`, with global ids. Rejected ones need `plan.keep_evidence`."""
    task, global_constraints, plan = (
        replace(partition.task, partition_context=global_context),
        shared_data.constraints,
        shared_data.plan,
    )
    constraints = Constraints(
        partition.to_local_pairs(global_constraints.seeds) | partition.placeholder_pairs,
        partition.to_local_pairs(global_constraints.forbidden),
        candidates,
        partition.to_local_pairs(global_constraints.shared_iri_pairs),
        unknown_seed_count=0,
    )
    analysis = solve_task(task, partition.languages, constraints, plan, progress)
    if analysis.context:
        analysis.context.clear_cache()
    scored_pairs = analysis.scored_pairs
    if not plan.keep_evidence:
        threshold = DEFAULT_THRESHOLD if plan.threshold is None else min(DEFAULT_THRESHOLD, plan.threshold)
        scored_pairs = replace(scored_pairs, contributions=FeatureTable(scored_pairs.pairs))
        scored_pairs = scored_pairs[scored_pairs.confidence >= threshold]
    pairs = partition.to_global_pairs(scored_pairs.pairs)
    views, contributions = (
        FeatureTable(pairs, {name: column.cpu() for name, column in table.columns.items()})
        for table in (scored_pairs.views, scored_pairs.contributions)
    )
    return ScoredPairs(scored_pairs.confidence.cpu(), views, contributions)


def _convert_to_pairs(rows: Indices) -> Pairs:
    return Pairs.from_ids(*torch.tensor(rows).T)


def _sample_rows(rows: Indices, count: float) -> Indices:
    """Return at most about `count` evenly spaced `rows`."""
    return rows[:: int(len(rows) / count) + 1]


def _sample_examples_per_term(shared_data: SharedData, state: MatchState) -> Indices:
    """Sample resolved or fixed pairs so that every class and property occurs, even a rare one."""
    pairs = np.concatenate([state.resolved_pairs, convert_to_rows(shared_data.constraints.fixed)])
    is_selected = np.zeros(len(pairs), dtype=bool)
    for side, side_entities in zip(shared_data.sides, pairs.T, strict=True):
        owner, term = torch.from_numpy(side.get_term_usage(side.build_mask(side_entities) & ~side.is_term)).T
        sampled_entities = owner[rank_by_group(torch.zeros(len(term)), term.long()) < _EXAMPLES_PER_TERM]
        is_selected |= np.isin(side_entities, sampled_entities.numpy() + side.offset)
    return pairs[is_selected]
