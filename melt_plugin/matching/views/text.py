"""The character n-gram similarity of all values of two instances, regardless of attribute."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.scoring.parameters import RECORDS
from melt_plugin.matching.views.base import Phase, View
from melt_plugin.matching.views.context import Iteration
from melt_plugin.matching.views.feature_table import UNKNOWN, FeatureTable
from melt_plugin.matching.views.record_inputs import (
    build_record_vectors,
    filter_record_pairs,
    find_nearest_records,
    load_records,
)


class TextView(View):
    phases = Phase.ON_ADMISSION | Phase.EACH_ITERATION

    def retrieve_candidates(self, unmatched: Tensor) -> Pairs:
        if not (self.context.get_cached(load_records).described & unmatched).any():
            return super().retrieve_candidates(unmatched)
        return self.context.get_cached(find_nearest_records).pairs

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        context, features = self.context, iteration.features
        pairs = filter_record_pairs(context, pairs)
        if not len(pairs):
            return FeatureTable(pairs)
        cosine = features.pairs.reindex_values(features.get_column("text", UNKNOWN), pairs, UNKNOWN)
        is_new = cosine.isnan()
        vectors = context.get_cached(build_record_vectors)
        cosine[is_new] = vectors.compute_cosines(pairs.source[is_new], pairs.target[is_new]).clamp(max=1)
        hubness = context.get_cached(find_nearest_records).compute_pair_hubness(pairs)
        margin = (cosine - RECORDS.neutral_cosine - hubness / 2).clamp(min=0)
        return FeatureTable(
            pairs, {"text": cosine, "text.lead": margin * compute_name_discount(iteration, pairs)}
        )


def compute_name_discount(iteration: Iteration, pairs: Pairs) -> Tensor:
    """Return each pair's factor on its values' similarity: a half if the name view has scored it too."""
    features = iteration.features
    similarity = features.pairs.reindex_values(features.get_column("name.likeness", UNKNOWN), pairs, UNKNOWN)
    return torch.where(similarity.isnan(), 1, 0.5)
