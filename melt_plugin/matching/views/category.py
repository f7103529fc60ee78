"""Compares the semantic categories of two classes."""

from functools import cached_property

import torch

from melt_plugin.compute.tensors.pairs import Pairs, pack_ids, unpack_ids
from melt_plugin.compute.tensors.ragged import sort_unique
from melt_plugin.matching.views.base import Phase, View
from melt_plugin.matching.views.context import Iteration
from melt_plugin.matching.views.feature_table import UNKNOWN, FeatureTable
from melt_plugin.preprocess.task import EntityCategory
from melt_plugin.preprocess.task.bags import Bags
from melt_plugin.preprocess.task.hierarchy import Hierarchy

#: The limits on ancestor depth and on parents per class.
_MAX_DEPTH = 6
_MAX_PARENTS = 4


class CategoryView(View):
    """Compares the head nouns of two classes' ancestors.

    "Submission event" (an event) differs from "Submission" (a document) although the names are similar.
    """

    phases = Phase.ON_ADMISSION

    @cached_property
    def _bags(self) -> Bags:
        task, names, words = self.context.task, self.context.names, self.context.words
        classes = (task.category == EntityCategory.CLASS).nonzero()[:, 0]
        ancestors = Hierarchy.from_task(task, max_fan_out=_MAX_PARENTS).find_ancestors(classes, _MAX_DEPTH)
        owner, ancestor = unpack_ids(ancestors.codes)
        owner_index, row = names.lists[ancestor].flatten()
        head = words.head[names.phrase[row]]
        owner, head = unpack_ids(sort_unique(pack_ids(owner[owner_index], head)[head >= 0]))
        return Bags(task, owner, head, torch.ones(len(owner), device=task.device))

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        """Return 1 where the ancestors share no head noun. Cross-lingual pairs are skipped."""
        pairs = pairs[~self.context.needs_translation(pairs)]
        if not len(pairs):
            return FeatureTable(pairs)
        disjoint = torch.ones(len(pairs), device=pairs.codes.device)
        for span, overlap in self._bags.iterate_overlaps(pairs):
            disjoint[span][overlap.pair] = 0
        has_no_ancestors = self._bags.lists.sizes == 0
        disjoint[has_no_ancestors[pairs.source] | has_no_ancestors[pairs.target]] = UNKNOWN
        return FeatureTable(pairs, {"category.apart": disjoint})
