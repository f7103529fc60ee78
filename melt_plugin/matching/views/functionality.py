"""Follows functional relations from matched instances to nameless ones, as PARIS does."""

from typing import NamedTuple

import torch
from torch import Tensor

from melt_plugin.compute.tensors.multimap import Multimap
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import (
    group_keys,
    look_up_values,
    max_by_group,
    rank_by_group,
    sum_by_group,
)
from melt_plugin.graph.local_names import split_iri
from melt_plugin.matching.scoring.reweighting import estimate_rate
from melt_plugin.matching.views.base import View
from melt_plugin.matching.views.context import Iteration, ViewContext
from melt_plugin.matching.views.feature_table import UNKNOWN, FeatureTable
from melt_plugin.matching.views.structure import compute_relation_roles
from melt_plugin.preprocess.task import EntityCategory, Task

#: A path starts at a pair with this belief, and follows only roles with this reliability.
_MIN_PROBABILITY = 0.8
#: The pseudo-count of a role's functionality, as the prior of its reliability.
_PRIOR_WEIGHT = 2
#: The prior agreement of two unmatched properties that co-occur.
_UNMATCHED_PROPERTY_PRIOR = 0.5


class FunctionalityView(View):
    """Matched persons have matched mothers, because each has only one, and so on for any number of edges."""

    def propose_candidates(self, iteration: Iteration) -> Pairs:
        pairs, _ = iteration.get_cached(_follow_functional_edges)
        return pairs[iteration.query_mask[pairs.source]]

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        edges = self.context.get_cached(_FunctionalEdges)
        pairs = pairs[edges.is_nameless[pairs.source] | edges.is_nameless[pairs.target]]
        if not len(pairs):
            return FeatureTable(pairs)
        reached, reliability = iteration.get_cached(_follow_functional_edges)
        columns = {
            "functionality": reached.reindex_values(reliability, pairs, UNKNOWN),
            "functionality.conflict": _compute_conflicts(pairs, iteration),
        }
        return FeatureTable(pairs, columns)


class _RoleAlignment(NamedTuple):
    #: The confident pairs that owe nothing to this view, and a mask of their entities.
    seeds: Pairs
    is_seeded: Tensor
    #: By source role: its counterpart or -1, and how reliably it leads from a match to a match.
    target_role: Tensor
    reliability: Tensor


class _FunctionalEdges:
    """The edges of instances that are their owner's only edge of that role."""

    def __init__(self, context: ViewContext) -> None:
        task, edges = context.task, context.task.edges
        is_instance = task.category == EntityCategory.INSTANCE
        self.is_nameless = is_instance & (context.names.lists.sizes == 0)
        rows = (is_instance[edges.owner] & self.is_nameless.any()).nonzero()[:, 0]
        codes, order = pack_ids(edges.owner[rows], edges.role[rows]).sort()
        _, group, sizes = torch.unique_consecutive(codes, return_inverse=True, return_counts=True)
        rows, is_only = rows[order], sizes[group] == 1
        #: By role: the number of its owners per edge.
        self.functionality = sum_by_group(1 / sizes[group], edges.role[rows], 2 * task.size) / torch.bincount(
            edges.role[rows], minlength=2 * task.size
        ).clamp(min=1)
        self.edges, self.codes, rows = edges, codes[is_only], rows[is_only]
        self.others = edges.other[rows]
        self.rows_by_owner = Multimap.from_rows(edges.owner[rows], rows, task.size)
        self.same_name_properties = _pair_by_local_name(task, (edges.role[rows] >> 1).unique())

    def look_up_targets(self, pairs: Pairs, target_role: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return (index into `pairs`, row of a source's edge, the target's neighbour in that role or -1).

        `target_role` maps each source role to its counterpart, or to -1.
        """
        pair, row = self.rows_by_owner.look_up(pairs.source)
        codes = pack_ids(pairs.target[pair], target_role[self.edges.role[row]])
        return pair, row, look_up_values(self.codes, self.others, codes, -1)

    def follow_edges(self, pairs: Pairs, target_role: Tensor) -> tuple[Tensor, Tensor, Pairs]:
        """Return (index into `pairs`, source role, unsorted neighbour pair) for each role in common."""
        pair, row, target = self.look_up_targets(pairs, target_role)
        keep = (target >= 0).nonzero()[:, 0]
        row = row[keep]
        return pair[keep], self.edges.role[row], Pairs(pack_ids(self.edges.other[row], target[keep]))


def _compute_conflicts(pairs: Pairs, iteration: Iteration) -> Tensor:
    """Return how reliably the target of each of `pairs` should have had a neighbour that it lacks."""
    edges, roles = iteration.context.get_cached(_FunctionalEdges), iteration.get_cached(_align_roles)
    _, row, target = edges.look_up_targets(
        iteration.matched[iteration.belief > _MIN_PROBABILITY], roles.target_role
    )
    hits, trials = (
        torch.bincount(edges.edges.role[rows], minlength=len(roles.reliability))
        for rows in (row[target >= 0], row)
    )
    presence = estimate_rate(hits, trials, 0, _PRIOR_WEIGHT)
    pair, row, target = edges.look_up_targets(pairs, roles.target_role)
    role, source = edges.edges.role[row], edges.edges.other[row]
    is_taken = roles.is_seeded[source] & roles.is_seeded[target]
    differs = is_taken & ~Pairs(pack_ids(source, target)).is_in(iteration.matched)
    conflict = torch.where(target < 0, presence[role], roles.reliability[role] * differs)
    return max_by_group(conflict * (conflict > _MIN_PROBABILITY), pair, len(pairs))


def _follow_functional_edges(iteration: Iteration) -> tuple[Pairs, Tensor]:
    """Return the pairs with a nameless entity that paths reach, and the lowest reliability on each path."""
    edges, features = iteration.context.get_cached(_FunctionalEdges), iteration.features
    if not len(edges.codes):
        return iteration.matched[:0], iteration.belief[:0]
    frontier, is_seeded, target_role, role_reliability = iteration.get_cached(_align_roles)
    supported, visited = features.pairs[features.is_known("functionality")], is_seeded.clone()
    rejected = supported[~supported.is_in(iteration.matched)]
    reliability = torch.ones_like(frontier.codes).float()
    levels = [(frontier.codes[:0], reliability[:0])]
    while len(frontier):
        pair, role, neighbours = edges.follow_edges(frontier, target_role)
        reliability = reliability[pair].minimum(role_reliability[role])
        is_new = ~visited[neighbours.source] & ~visited[neighbours.target]
        is_new &= edges.is_nameless[neighbours.source] | edges.is_nameless[neighbours.target]
        neighbours, reliability = neighbours[is_new], reliability[is_new]
        visited[neighbours.source] = visited[neighbours.target] = True
        codes, group = group_keys(neighbours.codes)
        reliability = max_by_group(reliability, group, len(codes))
        frontier = Pairs(codes)
        # Paths that disagree on an entity's counterpart decide nothing.
        keep = _mask_unique(frontier.source) & _mask_unique(frontier.target)
        levels.append((codes[keep], reliability[keep]))
        keep &= ~frontier.is_in(rejected)
        frontier, reliability = frontier[keep], reliability[keep]
    codes, reliability = map(torch.cat, zip(*levels, strict=True))
    codes, order = codes.sort()
    return Pairs(codes), reliability[order]


def _align_roles(iteration: Iteration) -> _RoleAlignment:
    edges, features = iteration.context.get_cached(_FunctionalEdges), iteration.features
    roles, matched = iteration.get_cached(compute_relation_roles), iteration.matched
    # A pair that this view has supported starts no path, so that no cycle supports itself.
    is_supported = matched.is_in(features.pairs[features.is_known("functionality")])
    seeds = matched[(iteration.belief > _MIN_PROBABILITY) & ~is_supported]
    is_seeded = torch.zeros_like(edges.is_nameless)
    is_seeded[seeds.source] = is_seeded[seeds.target] = True
    # Role 2 * property + 1 is the reverse direction.
    properties = edges.same_name_properties | matched[edges.functionality[2 * matched.source] > 0]
    role_pairs = roles.pairs | Pairs(2 * properties.codes) | Pairs(2 * properties.codes + (1 << 32 | 1))
    properties = Pairs(pack_ids(role_pairs.source >> 1, role_pairs.target >> 1))
    belief = matched.reindex_values(iteration.belief, properties).clamp(min=_UNMATCHED_PROPERTY_PRIOR)
    belief = belief.maximum(properties.is_in(edges.same_name_properties))
    is_parallel = (role_pairs.source ^ role_pairs.target) & 1 == 0
    agreement = roles.compute_agreement(role_pairs.source, role_pairs.target, belief * is_parallel)
    is_best = rank_by_group(agreement, role_pairs.source) == 0
    source, target = role_pairs.source[is_best], role_pairs.target[is_best]
    target_role, prior = (
        torch.full_like(edges.functionality, -1).long(),
        torch.zeros_like(edges.functionality),
    )
    target_role[source] = target
    prior[source] = agreement[is_best] * (edges.functionality[source] * edges.functionality[target]).sqrt()

    _, role, neighbours = edges.follow_edges(seeds, target_role)
    hits, trials = (
        torch.bincount(role[mask], minlength=len(prior))
        for mask in (neighbours.is_in(seeds), is_seeded[neighbours.source] | is_seeded[neighbours.target])
    )
    reliability = estimate_rate(hits, trials, prior, _PRIOR_WEIGHT)
    return _RoleAlignment(
        seeds, is_seeded, target_role.masked_fill(reliability < _MIN_PROBABILITY, -1), reliability
    )


def _pair_by_local_name(task: Task, properties: Tensor) -> Pairs:
    """Pair `properties` by their IRIs' local names, which are no names in a namespace of instance codes."""
    sources, targets = (
        {split_iri(task.iris[entity])[1]: entity for entity in properties[side].tolist()}
        for side in (properties < task.target_offset, properties >= task.target_offset)
    )
    rows = [
        (sources[name], targets[name]) for name in sources.keys() & targets.keys() if not name[-1:].isdigit()
    ]
    return Pairs.from_ids(*task.make_tensor(rows).reshape(-1, 2).T)


def _mask_unique(entities: Tensor) -> Tensor:
    _, group = group_keys(entities)
    return torch.bincount(group)[group] == 1
