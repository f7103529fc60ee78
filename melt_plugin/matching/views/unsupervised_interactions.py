"""RoBERTa-INT's neighbour and attribute interactions, scored without a trained model."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.views.attribute import AttributeView
from melt_plugin.matching.views.base import Phase, View
from melt_plugin.matching.views.context import Iteration
from melt_plugin.matching.views.feature_table import UNKNOWN, FeatureTable
from melt_plugin.matching.views.kernels import KERNEL_COUNT, LOG_FLOOR
from melt_plugin.matching.views.neighbour import NeighbourView

#: The maximum numbers of neighbours and of values compared per entity.
_MAX_NEIGHBOURS = 16
_MAX_VALUES = 4


class NeighbourNameView(View):
    phases = Phase.RERANKING

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        context = self.context
        view = NeighbourView(
            context.task,
            context.vectors.phrases.approximate,
            context.names.get_main_phrases(),
            _MAX_NEIGHBOURS,
        )
        return FeatureTable(pairs, {"neighbour": compute_kernel_similarity(view(pairs))})


class AttributeTextView(View):
    phases = Phase.RERANKING

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        task, names = self.context.task, self.context.names
        has_attributes = torch.bincount(task.attributes[:, 0], minlength=task.size) > 0
        pairs = pairs[has_attributes[pairs.source] & has_attributes[pairs.target]]
        if not len(pairs):
            return FeatureTable(pairs)
        main_phrases = names.get_main_phrases()
        view = AttributeView(
            task,
            self.context.vectors.embed,
            lambda entity: names.phrases[main_phrases[entity]] if main_phrases[entity] >= 0 else None,
            _MAX_VALUES,
        )
        return FeatureTable(pairs, {"attribute": compute_kernel_similarity(view(pairs))})


def compute_kernel_similarity(features: Tensor) -> Tensor:
    """Return the mean activation, from 0 to 1, of the kernel nearest to 1; `UNKNOWN` if it is 0.

    An empty list counts as 0, although its features equal those of a perfect match.
    """
    top_kernel = features[:, KERNEL_COUNT - 1 :: KERNEL_COUNT]
    mean = (top_kernel / -LOG_FLOOR + 1).masked_fill(top_kernel == 0, 0).mean(1)
    return mean.masked_fill(mean <= 0, UNKNOWN)
