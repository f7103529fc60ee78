"""The prediction of an interaction model trained on links."""

from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.views.base import Phase, View
from melt_plugin.matching.views.context import Iteration, RerankingState
from melt_plugin.matching.views.feature_table import FeatureTable


class TrainedView(View):
    phases = Phase.RERANKING

    def select_for_reranking(self, reranking_state: RerankingState) -> Tensor:
        return reranking_state.is_plausible | reranking_state.features.pairs.mask_top_k(
            reranking_state.log_odds, 2
        )

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        context = self.context
        if context.scorer is None:
            return FeatureTable(pairs)
        return FeatureTable(
            pairs, {"trained": context.scorer.score_pairs(context.task, context.names, pairs)}
        )
