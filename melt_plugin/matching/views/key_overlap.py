"""The weighted key overlap of two entities, used by the values view and the structure view.

Each role's reliability, and the agreement between source and target roles, are learned from confident pairs.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs, pack_ids, unpack_ids
from melt_plugin.compute.tensors.ragged import (
    find_indices,
    group_keys,
    look_up_values,
    max_by_group,
    sort_unique,
    sum_by_group,
)
from melt_plugin.matching.scoring.parameters import OVERLAP
from melt_plugin.matching.scoring.reweighting import estimate_rate
from melt_plugin.matching.views.feature_table import UNKNOWN
from melt_plugin.preprocess.task.bags import Bags


@dataclass(frozen=True)
class RoleStatistics:
    #: Sorted pairs of a source role and a target role, and the weight of the keys that they had in common.
    pairs: Pairs
    co_occurrences: Tensor
    #: By role: the weight of its keys on matched entities, and the part that the counterpart also has.
    total_weight: Tensor
    shared_weight: Tensor

    def compute_reliability(self, role: Tensor) -> Tensor:
        """Return how reliably counterparts share a key of `role`: near 0 if only one graph has such keys."""
        return estimate_rate(self.shared_weight, self.total_weight, 0.5, OVERLAP.pseudo_count).sqrt()[role]

    def compute_agreement(self, left: Tensor, right: Tensor, prior: Tensor) -> Tensor:
        """Return the agreement, from 0 to 1, of the source roles `left` and the target roles `right`."""
        co_occurrences = look_up_values(self.pairs.codes, self.co_occurrences, pack_ids(left, right))
        trials = torch.minimum(self.shared_weight[left], self.shared_weight[right])
        return estimate_rate(co_occurrences, trials, prior, OVERLAP.pseudo_count).clamp(max=1).sqrt()


def compute_role_statistics(bags: Bags, matched: Pairs, belief: Tensor) -> RoleStatistics:
    role_count = 2 * bags.task.size
    if not len(bags.owner):
        return RoleStatistics(
            matched[:0], belief[:0], belief.new_zeros(role_count), belief.new_zeros(role_count)
        )
    entity_index, entry = bags.lists[torch.cat([matched.source, matched.target])].flatten()
    total_weight = sum_by_group(
        belief.repeat(2)[entity_index] * bags.weight[entry], bags.role[entry], role_count
    )
    shared_weight, codes, weights = torch.zeros_like(total_weight), [], []
    for span, overlap in bags.iterate_overlaps(matched):
        left, right = overlap.source_entry, overlap.target_entry
        codes.append(pack_ids(bags.role[left], bags.role[right]))
        weights.append(belief[span][overlap.pair] * torch.minimum(bags.weight[left], bags.weight[right]))
        pair, entry = unpack_ids(sort_unique(pack_ids(overlap.pair.repeat(2), torch.cat([left, right]))))
        shared_weight += sum_by_group(belief[span][pair] * bags.weight[entry], bags.role[entry], role_count)
    pairs, inverse = group_keys(torch.cat(codes))
    return RoleStatistics(
        Pairs(pairs), sum_by_group(torch.cat(weights), inverse, len(pairs)), total_weight, shared_weight
    )


def compute_key_overlap(bags: Bags, roles: RoleStatistics, pairs: Pairs) -> tuple[Tensor, Tensor]:
    """Return the shared and the unshared fraction of each pair's key weight.

    Both are `UNKNOWN` if an entity has no keys.
    """
    task = bags.task
    if not len(bags.owner):
        unknown = torch.full((len(pairs),), UNKNOWN, device=task.device)
        return unknown, unknown
    weight = bags.weight * roles.compute_reliability(bags.role)
    batch_overlaps = []
    for span, overlap in bags.iterate_overlaps(pairs):
        left, right = bags.role[overlap.source_entry], bags.role[overlap.target_entry]
        same = (left == right) | (
            find_indices(task.shared_iri_pairs.codes, pack_ids(left >> 1, right >> 1)) >= 0
        )
        is_opposite = (left ^ right) & 1 == 1
        # Two different properties that both occur in both graphs are distinct.
        distinct = (
            ~same
            & torch.isin(left >> 1, task.shared_iri_pairs.source)
            & torch.isin(right >> 1, task.shared_iri_pairs.target)
        )
        prior = torch.where(
            same, ~is_opposite, torch.where(is_opposite | distinct, OVERLAP.unlikely_role_agreement, 0.5)
        )
        agreement = roles.compute_agreement(left, right, prior)
        side_weights = []
        for entry in (overlap.source_entry, overlap.target_entry):
            codes, inverse = group_keys(pack_ids(overlap.pair, entry))
            pair, shared_entry = unpack_ids(codes)
            shared_weight = max_by_group(agreement, inverse, len(codes)) * weight[shared_entry]
            side_weights.append(sum_by_group(shared_weight, pair, span.stop - span.start))
        batch_overlaps.append((side_weights[0] * side_weights[1]).sqrt())
    total_weight = sum_by_group(weight, bags.owner, task.size)
    common, total_weight = (
        torch.cat(batch_overlaps),
        (total_weight[pairs.source] * total_weight[pairs.target]).sqrt(),
    )
    total_weight = total_weight.masked_fill(total_weight == 0, UNKNOWN)
    return common / (total_weight + OVERLAP.smoothing), (total_weight - common) / (total_weight + 1)
