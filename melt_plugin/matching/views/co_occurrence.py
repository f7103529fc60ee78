"""The co-occurrence of two properties, or two classes, on matched entities."""

import torch
from torch import Tensor

from melt_plugin.common.io.namespaces import TYPE
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import (
    RaggedIndex,
    find_indices,
    group_keys,
    max_by_group,
    sort_unique,
    sum_by_group,
)
from melt_plugin.compute.tensors.sketches import find_similar_sets
from melt_plugin.matching.scoring.parameters import OVERLAP
from melt_plugin.matching.views.base import CANDIDATES_PER_KEY_KIND, View
from melt_plugin.matching.views.context import Iteration, ViewContext
from melt_plugin.matching.views.feature_table import UNKNOWN, FeatureTable
from melt_plugin.matching.views.key_overlap import RoleStatistics
from melt_plugin.matching.views.structure import compute_relation_roles
from melt_plugin.matching.views.values import compute_attribute_roles
from melt_plugin.preprocess.task.hierarchy import Hierarchy

#: A lower overlap may be coincidental.
_MIN_OVERLAP = 0.1
#: Instance pairs with more type pairs than this count only for the most similar classes.
_MAX_TYPE_PAIRS = 256


class CoOccurrenceView(View):
    def propose_candidates(self, iteration: Iteration) -> Pairs:
        return iteration.get_cached(_find_co_occurring_pairs)[0]

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        co_occurring, overlap = iteration.get_cached(_find_co_occurring_pairs)
        return FeatureTable(pairs, {"use": co_occurring.reindex_values(overlap, pairs, UNKNOWN)})


def _find_co_occurring_pairs(iteration: Iteration) -> tuple[Pairs, Tensor]:
    """Return the co-occurring pairs, and the fraction of their occurrences that they have in common."""
    roles = (iteration.get_cached(compute_relation_roles), iteration.get_cached(compute_attribute_roles))
    codes, overlaps = zip(
        _compute_class_overlap(iteration), *map(_compute_property_overlap, roles), strict=True
    )
    distinct, index = group_keys(torch.cat(codes))
    overlap = max_by_group(torch.cat(overlaps), index, len(distinct)).clamp(max=1)
    return Pairs(distinct[overlap >= _MIN_OVERLAP]), overlap[overlap >= _MIN_OVERLAP]


def _build_type_map(context: ViewContext) -> Hierarchy:
    return Hierarchy.from_task(context.task, TYPE)


def _compute_class_overlap(iteration: Iteration) -> tuple[Tensor, Tensor]:
    type_map, belief = iteration.context.get_cached(_build_type_map), iteration.belief
    lists, types = type_map.lists, type_map.values
    sources, targets = lists[iteration.matched.source], lists[iteration.matched.target]
    occurrences = torch.zeros(iteration.context.task.size, device=belief.device)
    for pair, index in (sources.flatten(), targets.flatten()):
        occurrences += sum_by_group(belief[pair], types[index], len(occurrences))
    within_limit = sources.sizes * targets.sizes <= _MAX_TYPE_PAIRS
    pair, left, right = sources[within_limit].cross_join(targets[within_limit])
    large_pair, large_codes = _find_similar_types(sources[~within_limit], targets[~within_limit], types)
    codes, index = group_keys(torch.cat([pack_ids(types[left], types[right]), large_codes]))
    weight = torch.cat([belief[within_limit][pair], belief[~within_limit][large_pair]])
    return codes, _normalize_overlap(Pairs(codes), sum_by_group(weight, index, len(codes)), occurrences)


def _find_similar_types(sources: RaggedIndex, targets: RaggedIndex, types: Tensor) -> tuple[Tensor, Tensor]:
    """Return instance pair indices, and the codes of their type pairs that share most instances."""
    (pair, left), (target_pair, right) = sources.flatten(), targets.flatten()
    left, right = types[left], types[right]
    all_types = torch.cat([left, right])
    is_right = torch.arange(len(all_types), device=all_types.device) >= len(left)
    similar, _ = find_similar_sets(
        all_types,
        torch.cat([pair, target_pair]),
        torch.ones_like(all_types).float(),
        is_right,
        CANDIDATES_PER_KEY_KIND,
    )
    first, last = (torch.searchsorted(similar.source, left, right=end) for end in (False, True))
    row, index = RaggedIndex(first, last - first).flatten()
    is_present = (
        find_indices(sort_unique(pack_ids(target_pair, right)), pack_ids(pair[row], similar.target[index]))
        >= 0
    )
    return pair[row[is_present]], similar.codes[index[is_present]]


def _compute_property_overlap(roles: RoleStatistics) -> tuple[Tensor, Tensor]:
    """Return property pair codes and overlaps, from even roles: forward relations and whole values."""
    even = (roles.pairs.source | roles.pairs.target) & 1 == 0
    pairs = roles.pairs[even]
    return pack_ids(pairs.source >> 1, pairs.target >> 1), _normalize_overlap(
        pairs, roles.co_occurrences[even], roles.total_weight
    )


def _normalize_overlap(pairs: Pairs, co_occurrences: Tensor, occurrences: Tensor) -> Tensor:
    return co_occurrences / (
        (occurrences[pairs.source] * occurrences[pairs.target]).sqrt() + OVERLAP.pseudo_count
    )
