"""Hubness correction: name similarity is weaker evidence when many names are similar."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import rank_by_group, sum_by_group
from melt_plugin.matching.scoring.parameters import SIMILARITY
from melt_plugin.matching.views.base import View
from melt_plugin.matching.views.context import Iteration, ViewContext
from melt_plugin.matching.views.feature_table import FeatureTable


class HubnessView(View):
    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        mean = (iteration.hubness[pairs.source] + iteration.hubness[pairs.target]) / 2
        is_cross_lingual = self.context.needs_translation(pairs)
        excess = mean.clamp(min=SIMILARITY.min_hubness) - torch.where(
            is_cross_lingual, SIMILARITY.cross_lingual_hubness, SIMILARITY.typical_hubness
        )
        # Hubness is half as much evidence across languages, and so is low hubness in a flat list.
        excess /= 1 + torch.where(is_cross_lingual, 1, self.context.compute_flatness(pairs) * (excess < 0))
        return FeatureTable(pairs, {"crowding.excess": excess})


def compute_name_hubness(context: ViewContext, features: FeatureTable) -> Tensor:
    """Return, by entity, the mean similarity of its second to fourth nearest names in the other graph."""
    name, lexical = features.get_column("name", 0), features.get_column("lexical", 0)
    similarity = (name + lexical) / 2
    similarity = similarity.maximum(name * context.needs_translation(features.pairs)).repeat(2)
    entities = torch.cat([features.pairs.source, features.pairs.target])
    rank = rank_by_group(similarity, entities)
    return sum_by_group(similarity * ((rank >= 1) & (rank <= 3)), entities, context.task.size) / 3
