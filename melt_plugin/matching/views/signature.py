"""The agreement of two properties' domains and ranges."""

from typing import NamedTuple

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs, pack_ids, unpack_ids
from melt_plugin.compute.tensors.ragged import RaggedIndex, group_keys, look_up_values, max_by_group
from melt_plugin.graph.vocabulary import DOMAIN, INVERSE, RANGE
from melt_plugin.matching.scoring.parameters import NAMES, WEIGHTS
from melt_plugin.matching.views.base import View
from melt_plugin.matching.views.context import Iteration, ViewContext
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.preprocess.task import EntityCategory, Task
from melt_plugin.preprocess.task.hierarchy import Hierarchy


class _Classes(NamedTuple):
    """The domains, or the ranges, of all properties."""

    #: Sorted (property, class) codes, and the weight of each.
    codes: Tensor
    weight: Tensor
    #: By property: the weight of its built-in class or datatype, and whether its classes are hints.
    datatype_weight: Tensor
    is_hint: Tensor


class SignatureView(View):
    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        """Return scores from 0, if the domains or the ranges are unrelated, to 1, if both are matched."""
        pairs = pairs[self.context.task.category[pairs.source] == EntityCategory.PROPERTY]
        return FeatureTable(pairs, {"signature": compare_signatures(pairs, iteration).amin(0)})


def compare_signatures(pairs: Pairs, iteration: Iteration, *, exchanged: bool = False) -> Tensor:
    """Return the agreements, of shape (2, pairs), of each source property's domain and range.

    They are compared with the target's domain and range or, if `exchanged`, with its range and domain.
    """
    ends = iteration.context.get_cached(_collect_signatures)
    return torch.stack(
        [_compare_classes(pairs, iteration, ends[end], ends[end ^ exchanged]) for end in (0, 1)]
    )


def _compare_classes(pairs: Pairs, iteration: Iteration, source: _Classes, target: _Classes) -> Tensor:
    size, matched, neutral = iteration.context.task.size, iteration.matched, WEIGHTS["signature"].neutral
    owner, classes = unpack_ids(source.codes)
    pair, left = RaggedIndex.from_owners(owner, size)[pairs.source].flatten()
    row, match = RaggedIndex.from_owners(matched.source, size)[classes[left]].flatten()
    right = look_up_values(
        target.codes, target.weight, pack_ids(pairs.target[pair[row]], matched.target[match])
    )
    agreement = max_by_group(
        iteration.belief[match] * source.weight[left[row]] * right, pair[row], len(pairs)
    )
    # An undeclared domain or range, or two different datatypes, contribute 0.
    floor = neutral * source.datatype_weight[pairs.source] * target.datatype_weight[pairs.target]
    floor = floor.maximum(
        NAMES.min_hint_agreement * (source.is_hint[pairs.source] | target.is_hint[pairs.target])
    )
    is_declared = torch.isin(pairs.source, owner) & torch.isin(pairs.target, target.codes >> 32)
    return agreement.maximum(floor).where(is_declared, neutral)


def _collect_signatures(context: ViewContext) -> tuple[_Classes, _Classes]:
    task = context.task
    return _collect_classes(task, DOMAIN, RANGE, "domainIncludes"), _collect_classes(
        task, RANGE, DOMAIN, "rangeIncludes"
    )


def _collect_classes(task: Task, relation: str, opposite_relation: str, hint_name: str) -> _Classes:
    """Collect the classes of `relation`, those of the inverse's `opposite_relation`, and their parents.

    A relation whose local name is `hint_name`, as in schema.org, lists typical classes and excludes none.
    """
    edges = task.edges
    rows = ((task.category[edges.owner] == EntityCategory.PROPERTY) & (edges.role & 1 == 0)).nonzero()[:, 0]
    hint_roles = [
        role for role in edges.role[rows].unique().tolist() if task.iris[role >> 1].endswith(hint_name)
    ]
    hints = rows[torch.isin(edges.role[rows], task.make_tensor(hint_roles))]
    ends = torch.stack(task.get_neighbours(INVERSE))
    row, inverse_class = Hierarchy.from_task(task, opposite_relation).look_up(ends.flip(0).flatten())
    tables = [
        task.get_neighbours(relation),
        (edges.owner[hints], edges.other[hints]),
        (ends.flatten()[row], inverse_class),
    ]
    owner, classes = map(torch.cat, zip(*tables, strict=True))
    row, parent = Hierarchy.from_task(task).look_up(classes)
    weight = torch.cat([torch.ones_like(owner), torch.ones_like(row) * NAMES.parent_class_factor])
    owner, classes = torch.cat([owner, owner[row]]), torch.cat([classes, parent])
    codes, entry = group_keys(pack_ids(owner, classes))
    return _Classes(
        codes,
        max_by_group(weight, entry, len(codes)),
        max_by_group(weight * task.excluded[classes], owner, task.size),
        torch.bincount(edges.owner[hints], minlength=task.size) > 0,
    )
