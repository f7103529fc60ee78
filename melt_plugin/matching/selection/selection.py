"""Selects the scored pairs that form the alignment."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import rank_by_group
from melt_plugin.matching.repair import RemovalReason, repair_alignment
from melt_plugin.matching.scoring.scored_pairs import ScoredPairs
from melt_plugin.matching.selection.policy import SelectionPolicy
from melt_plugin.preprocess.task import Task
from melt_plugin.preprocess.task.constraints import Constraints

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Selection:
    pairs: Pairs
    confidence: Tensor
    #: The conflict for which repair removed a pair, by pair code.
    conflicts: Mapping[int, RemovalReason]


def select_pairs(
    task: Task, scored_pairs: ScoredPairs, constraints: Constraints, policy: SelectionPolicy
) -> Selection:
    """Return the seeds, the IRIs that both graphs describe, and the pairs that pass threshold and repair."""
    shared = constraints.shared_iri_pairs
    fixed = constraints.seeds | shared[task.described[shared.source] & task.described[shared.target]]
    pairs = (
        scored_pairs.pairs
        | fixed
        | constraints.candidates[~constraints.candidates.is_in(constraints.forbidden)]
    )
    is_fixed = pairs.is_in(fixed)
    confidence = scored_pairs.pairs.reindex_values(scored_pairs.confidence, pairs).masked_fill(is_fixed, 1)
    keep = confidence >= (policy.decision_threshold if policy.threshold is None else policy.threshold)
    if policy.one_to_one:
        keep = is_fixed | select_one_to_one(pairs, confidence + is_fixed, keep)
    conflicts = {}
    if policy.repair:
        predicted_indices = (keep & (confidence >= policy.decision_threshold)).nonzero()[:, 0]
        repaired = repair_alignment(
            task, pairs[predicted_indices], confidence[predicted_indices], is_fixed[predicted_indices]
        )
        keep[predicted_indices] = repaired.keep
        conflicts = {
            int(pairs.codes[predicted_indices[index]]): conflict
            for index, conflict in repaired.removal_reasons.items()
        }
        _log_conflicts(task, repaired.conflicts)
    return Selection(pairs[keep], confidence[keep], conflicts)


def select_one_to_one(pairs: Pairs, scores: Tensor, eligible: Tensor) -> Tensor:
    """Return a mask of the `eligible` pairs chosen greedily by `scores`, using each entity at most once."""
    selected = torch.zeros_like(eligible)
    remaining = eligible.nonzero()[:, 0]
    while len(remaining):
        source, target = pairs.source[remaining], pairs.target[remaining]
        best = (rank_by_group(scores[remaining], source) == 0) & (
            rank_by_group(scores[remaining], target) == 0
        )
        selected[remaining[best]] = True
        remaining = remaining[~torch.isin(source, source[best]) & ~torch.isin(target, target[best])]
    return selected


def _log_conflicts(task: Task, conflicts: Pairs) -> None:
    if len(conflicts):
        examples = zip(conflicts.source[:5].tolist(), conflicts.target[:5].tolist(), strict=True)
        log.warning(
            "seeds or shared IRIs that make a class unsatisfiable, and are kept: %d, such as %s",
            len(conflicts),
            "; ".join(f"{task.iris[source]} = {task.iris[target]}" for source, target in examples),
        )
