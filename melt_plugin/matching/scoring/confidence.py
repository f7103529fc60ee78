"""Converts one-to-one beliefs to the confidences of the output alignment."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.ragged import max_by_group
from melt_plugin.matching.scoring.calibration import belief_to_confidence
from melt_plugin.matching.scoring.parameters import CALIBRATION, CONTEXT, SIMILARITY
from melt_plugin.matching.scoring.state import IterationState
from melt_plugin.matching.views.context import ViewContext
from melt_plugin.matching.views.feature_table import UNKNOWN
from melt_plugin.preprocess.normalization.names import NameFlag
from melt_plugin.preprocess.task import EntityCategory

_TYPICAL_COUNTERPART_COUNT = 3


def compute_confidences(context: ViewContext, state: IterationState) -> Tensor:
    pairs, features = state.pairs, state.features
    confidence = belief_to_confidence(state.belief)
    if not context.mechanisms.cardinality:
        return confidence
    # If one graph merges classes that the other distinguishes, the merged class has both labels.
    has_equal_label = (
        torch.minimum(features.get_column("name", 0), features.get_column("lexical", 0)) >= 0.995
    ) & (context.task.category[pairs.source] == EntityCategory.CLASS)
    # Discount counterparts beyond `_TYPICAL_COUNTERPART_COUNT`, unless the class has one label for each.
    names, size = context.names, context.task.size
    counterpart_counts = torch.bincount(
        torch.cat([pairs.source[has_equal_label], pairs.target[has_equal_label]]), minlength=size
    )
    label_counts = torch.bincount(
        names.owner[(names.reliability == 1) & ~names.has_flag(NameFlag.LOCAL)], minlength=size
    )
    count_ratio = torch.minimum(label_counts, counterpart_counts) / torch.maximum(
        label_counts, counterpart_counts
    ).clamp(min=1)
    discount = count_ratio.maximum(_TYPICAL_COUNTERPART_COUNT / counterpart_counts).clamp(max=1).square()
    extra_confidence = CALIBRATION.extra_match_confidence * torch.minimum(
        discount[pairs.source], discount[pairs.target]
    )
    extra_confidence *= ~_mask_homonyms(state, label_counts)
    return torch.maximum(confidence, has_equal_label * extra_confidence * state.log_odds.sigmoid())


def _mask_homonyms(state: IterationState, label_counts: Tensor) -> Tensor:
    """Return a mask of the pairs with a competitor that has the same name and a much closer definition.

    An entity with several labels, by `label_counts`, may merge several classes and is exempt.
    """
    pairs, ratio = state.pairs, state.features.get_column("definition.ratio", UNKNOWN)
    has_equal_name = state.features.get_column("name.likeness", 0) >= SIMILARITY.equal_similarity
    competitor_ratio = ratio.nan_to_num(0) * has_equal_name
    best_ratio = max_by_group(
        competitor_ratio.repeat(2), torch.cat([pairs.source, pairs.target]), len(label_counts)
    )
    best_ratio *= label_counts <= 1
    return best_ratio[pairs.source].maximum(best_ratio[pairs.target]) - ratio.clamp(min=0) > CONTEXT.tolerance
