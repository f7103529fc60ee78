"""The state of a partitioned match between passes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import max_by_group, rank_by_group
from melt_plugin.graph.model import Ids, Mask
from melt_plugin.matching.scoring.scored_pairs import ScoredPairs
from melt_plugin.matching.selection.policy import DEFAULT_THRESHOLD
from melt_plugin.pipeline.partitioning.shared_data import Indices, SharedData

#: A pair with at least this confidence is not scored again.
_MIN_RESOLVED_CONFIDENCE = 0.95


@dataclass(frozen=True)
class MatchState:
    """The state that one pass hands to the next."""

    #: The instances that have no final match yet.
    is_unresolved: Mask
    #: Per entity, an id that it shares with its counterparts, or -1.
    match_ids: Ids
    #: Shape `[pairs, 2]`: the source and target of each final match.
    resolved_pairs: Indices
    #: The last pass's accepted pairs of unresolved instances. They are evidence for one pass.
    tentative_pairs: Pairs

    @classmethod
    def from_shared_data(cls, shared_data: SharedData) -> Self:
        fixed = shared_data.constraints.fixed
        match_ids = _assign_match_ids(np.full(len(shared_data.is_matchable), -1, dtype=np.int32), fixed)
        return cls(shared_data.is_matchable, match_ids, convert_to_rows(fixed[:0]), fixed[:0])

    def add_pairs(self, confident_pairs: Pairs, tentative_pairs: Pairs) -> "MatchState":
        """Return the next state, in which the entities of `confident_pairs` are resolved."""
        resolved_rows, is_unresolved = convert_to_rows(confident_pairs), self.is_unresolved.copy()
        is_unresolved[resolved_rows] = False
        match_ids = _assign_match_ids(np.where(self.is_unresolved, -1, self.match_ids), tentative_pairs)
        return MatchState(
            is_unresolved,
            _assign_match_ids(match_ids, confident_pairs),
            np.concatenate([self.resolved_pairs, resolved_rows]),
            tentative_pairs[mask_pairs(tentative_pairs, is_unresolved)],
        )

    def compute_gain(self, previous: "MatchState") -> float:
        """Return the fraction of the resolved and tentative pairs that is new since `previous`."""
        new_count = len(self.resolved_pairs) - len(previous.resolved_pairs)
        new_count += max(0, len(self.tentative_pairs) - len(previous.tentative_pairs))
        return new_count / max(1, len(self.resolved_pairs) + len(self.tentative_pairs))


def convert_to_rows(pairs: Pairs) -> Indices:
    """Return `pairs` as a `[pairs, 2]` array of source and target."""
    return torch.stack([pairs.source, pairs.target], dim=1).numpy()


def mask_pairs(pairs: Pairs, entity_mask: Mask) -> Tensor:
    """Return a mask of the `pairs` with both entities in `entity_mask`."""
    return torch.from_numpy(entity_mask.take(convert_to_rows(pairs))).all(1)


def _assign_match_ids(match_ids: Ids, pairs: Pairs) -> Ids:
    source, target = convert_to_rows(pairs).T
    match_ids[source] = target
    match_ids[target] = match_ids[source]
    return match_ids


def merge_partitions(partitions: Sequence[ScoredPairs], entity_count: int) -> tuple[ScoredPairs, Tensor]:
    """Return the partitions' pairs, and a mask of the final ones: the confident pairs and their competitors.

    Of several partitions that accept a target, only the most confident keeps it, and not as final.
    """
    scored_pairs = ScoredPairs.concatenate(partitions)
    target, confidence = scored_pairs.pairs.target, scored_pairs.confidence
    order = torch.cat([partition.pairs.codes for partition in partitions]).argsort(stable=True)
    partition = torch.repeat_interleave(torch.tensor([len(partition.pairs) for partition in partitions]))[
        order
    ]
    is_best = rank_by_group(confidence, target) == 0
    best_partition = max_by_group(partition[is_best], target[is_best], entity_count)[target]
    is_outscored = (partition != best_partition) & (confidence >= DEFAULT_THRESHOLD)
    is_confident = (confidence >= _MIN_RESOLVED_CONFIDENCE) & ~torch.isin(target, target[is_outscored])
    source = scored_pairs.pairs.source
    is_final = torch.isin(source, source[is_confident]) | torch.isin(target, target[is_confident])
    return scored_pairs[~is_outscored], is_final[~is_outscored]
