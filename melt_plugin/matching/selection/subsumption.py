"""Broader and narrower correspondences for the classes and properties that have no equivalent.

A subsumption is a directed pair: its `source` is the narrower entity, from either graph.
"""

from collections import defaultdict, deque

import torch
from torch import Tensor

from melt_plugin.common.io.namespaces import PARENT
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import group_keys, max_by_group, rank_by_group
from melt_plugin.matching.repair import repair_alignment
from melt_plugin.matching.selection.modifiers import find_broader_by_name
from melt_plugin.matching.selection.top_k import MAX_HIERARCHY_DEPTH
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.words import Words
from melt_plugin.preprocess.task import EntityCategory, Task
from melt_plugin.preprocess.task.hierarchy import Hierarchy

#: The approximate precision of counterparts found by name, measured by benchmarks/subsumption.py.
NAME_CONFIDENCE = 0.5
#: The maximum number of correspondences of a source entity, including equivalences.
_MAX_ROWS_PER_SOURCE = 3
#: The maximum number of counterparts that an entity inherits, which keeps the running time linear.
_MAX_COUNTERPARTS = 8


def find_subsumptions(
    task: Task,
    names: Names,
    words: Words,
    matched: Pairs,
    confidence: Tensor,
    predicted: tuple[Pairs, Tensor, Tensor] | None = None,
) -> tuple[Pairs, Tensor, Tensor]:
    """Return the most specific broader counterparts of each entity that is not in `matched`.

    The result has undirected pairs, whether each source is the narrower entity, and confidences. `predicted`
    has further rows of that form, which are added if they contradict neither hierarchy.
    """
    is_schema = (task.category == EntityCategory.CLASS) | (task.category == EntityCategory.PROPERTY)
    requested = is_schema.index_fill(0, torch.cat([matched.source, matched.target]), False)
    is_schema[task.shared_iri_pairs.source] = is_schema[task.shared_iri_pairs.target] = True
    is_schema_pair = is_schema[matched.source] & is_schema[matched.target] & ~task.excluded[matched.source]
    matched, confidence = matched[is_schema_pair], confidence[is_schema_pair]
    edges = Pairs.from_ids(*task.get_neighbours(PARENT)) | matched | Pairs(_reverse_codes(matched))

    named = Pairs.from_ids(
        *task.make_tensor(find_broader_by_name(task, names, words, requested)).view(-1, 2).T
    )
    named_confidence = torch.full_like(named.codes, NAME_CONFIDENCE, dtype=confidence.dtype)
    named = named[_mask_consistent(task, named, named_confidence, edges | named, matched)]
    inherited, inherited_confidence = _inherit_counterparts(task, matched, confidence)
    pairs = named | inherited
    values = inherited.reindex_values(inherited_confidence, pairs, NAME_CONFIDENCE)
    keep = _mask_most_specific(pairs, values, _build_hierarchy(task, edges | named))
    pairs, values = pairs[keep], values[keep]
    if predicted is not None:
        undirected, is_narrower, probability = predicted
        codes, order = undirected.codes.where(is_narrower, _reverse_codes(undirected)).sort()
        proposed = named | Pairs(codes)
        proposed_values = Pairs(codes).reindex_values(probability[order], proposed, NAME_CONFIDENCE)
        keep = _mask_consistent(task, proposed, proposed_values, edges | named, matched)
        keep &= ~proposed.is_in(named) | proposed.is_in(pairs)
        codes, group = group_keys(torch.cat([pairs.codes, proposed.codes[keep]]))
        pairs, values = (
            Pairs(codes),
            max_by_group(torch.cat([values, proposed_values[keep]]), group, len(codes)),
        )
    undirected, rows = _sort_undirected(pairs)
    keep = task.are_compatible(undirected) | (task.category[pairs.target[rows]] == EntityCategory.NONE)
    keep &= requested[pairs.source[rows]]
    return undirected[keep], (pairs.source < pairs.target)[rows[keep]], values[rows[keep]]


def select_top_rows(task: Task, pairs: Pairs, utility: Tensor, matched: Pairs) -> Tensor:
    """Return a mask of the pairs that fit in `_MAX_ROWS_PER_SOURCE` after each source's equivalences.

    Direct children of the source's counterpart rank first, because they imply the deeper descendants.
    """
    row, parent = Hierarchy.from_task(task).look_up(pairs.target)
    is_direct_child = Pairs(pack_ids(pairs.source[row], parent)).is_in(matched)
    utility = utility + max_by_group(is_direct_child.float(), row, len(pairs))
    equivalence_counts = torch.bincount(matched.source, minlength=task.size)
    return rank_by_group(utility, pairs.source) + equivalence_counts[pairs.source] < _MAX_ROWS_PER_SOURCE


def _inherit_counterparts(task: Task, matched: Pairs, confidence: Tensor) -> tuple[Pairs, Tensor]:
    """Return the counterparts of each entity's nearest matched ancestors, with those matches' confidences."""
    children = defaultdict(list)
    for child, parent in torch.stack(task.get_neighbours(PARENT), dim=1).tolist():
        children[parent].append(child)
    ends = torch.stack([matched.source, matched.target], dim=1)
    capacity = defaultdict(lambda: _MAX_COUNTERPARTS, dict.fromkeys(ends.flatten().tolist(), 0))
    rows = zip(torch.cat([ends, ends.flip(1)]).tolist(), confidence.tolist() * 2, strict=True)
    queue, inherited = deque(sorted(rows, key=lambda row: -row[1])), dict[int, float]()
    while queue:
        (entity, counterpart), value = queue.popleft()
        for child in children[entity]:
            if capacity[child] and (code := child << 32 | counterpart) not in inherited:
                capacity[child] -= 1
                inherited[code] = value
                queue.append(((child, counterpart), value))
    codes, order = task.make_tensor(list(inherited)).sort()
    return Pairs(codes), confidence.new_tensor(list(inherited.values()))[order]


def _mask_consistent(task: Task, pairs: Pairs, values: Tensor, edges: Pairs, matched: Pairs) -> Tensor:
    """Return a mask of the subsumptions that close no cycle in `edges` and make no class unsatisfiable."""
    ancestors = _build_hierarchy(task, edges).find_ancestors(pairs.target, MAX_HIERARCHY_DEPTH)
    acyclic_rows = (~Pairs(_reverse_codes(pairs)).is_in(ancestors)).nonzero()[:, 0]
    undirected, rows = _sort_undirected(pairs[acyclic_rows])
    rows, all_pairs = acyclic_rows[rows], undirected | matched
    direction = undirected.reindex_values(torch.where(pairs.source < pairs.target, -1, 1)[rows], all_pairs)
    values = undirected.reindex_values(values[rows], all_pairs)
    coherent = all_pairs[repair_alignment(task, all_pairs, values, direction == 0, direction).keep]
    return torch.zeros_like(pairs.codes, dtype=torch.bool).index_fill(
        0, rows[undirected.is_in(coherent)], True
    )


def _mask_most_specific(pairs: Pairs, values: Tensor, hierarchy: Hierarchy) -> Tensor:
    """Return a mask of the counterparts that are not ancestors of another of the same entity.

    Of two equivalent counterparts, the one with the higher value remains.
    """
    lower, upper = hierarchy.find_ancestor_rows(pairs, MAX_HIERARCHY_DEPTH)
    rank = rank_by_group(values, pairs.source)
    is_redundant = ~torch.isin(pack_ids(upper, lower), pack_ids(lower, upper)) | (rank[lower] < rank[upper])
    return torch.bincount(upper[is_redundant], minlength=len(pairs)) == 0


def _sort_undirected(pairs: Pairs) -> tuple[Pairs, Tensor]:
    """Return `pairs` with the source graph's entity first, and their rows. Omit those in both directions."""
    rows = (~Pairs(_reverse_codes(pairs)).is_in(pairs)).nonzero()[:, 0]
    codes, order = pairs.codes.minimum(_reverse_codes(pairs))[rows].sort()
    return Pairs(codes), rows[order]


def _build_hierarchy(task: Task, edges: Pairs) -> Hierarchy:
    return Hierarchy.from_rows(edges.source, edges.target, task.size, 2 * _MAX_COUNTERPARTS)


def _reverse_codes(pairs: Pairs) -> Tensor:
    return pack_ids(pairs.target, pairs.source)
