"""Penalizes a pair whose entities each have an exact-name match with another entity."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.graph import Origin
from melt_plugin.matching.views.base import Phase, View
from melt_plugin.matching.views.context import Iteration, ViewContext
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.preprocess.task import Task
from melt_plugin.preprocess.task.blocking import Blocks, select_top_candidates


class ExactMatchView(View):
    """Distinguishes names that differ only in usually irrelevant ways, such as case or number."""

    phases = Phase.ON_ADMISSION

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self._exact_matches = _find_exact_matches(context.task)

    def retrieve_candidates(self, unmatched: Tensor) -> Pairs:
        return self._exact_matches

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        both_have_exact_match = torch.isin(pairs.source, self._exact_matches.source) & torch.isin(
            pairs.target, self._exact_matches.target
        )
        return FeatureTable(
            pairs, {"twins.elsewhere": (both_have_exact_match & ~pairs.is_in(self._exact_matches)).float()}
        )


def _find_exact_matches(task: Task) -> Pairs:
    """Return the pairs with an identical set of names that no other entity of their category has."""
    offsets = [task.target_offset, 0, len(task.source.texts), 0]
    owner, origin, text, _ = task.concat_tables(task.source.names, task.target.names, offsets).T
    is_local = origin == Origin.LOCAL_NAME
    # A local name changes with its IRI, so it counts only where there is no other.
    keep = (task.category[owner] >= 0) & ~(is_local & torch.isin(owner, owner[~is_local]))
    hashes = task.make_tensor([hash(task.texts[text_id]) for text_id in text[keep].tolist()])
    sums, named = torch.zeros_like(task.category).index_add_(0, owner[keep], hashes), owner[keep].unique()
    blocks = Blocks.from_entries(task, named, sums[named] >> 2, torch.ones_like(named).float())
    return select_top_candidates(task, blocks, count=1, max_block_size=1)
