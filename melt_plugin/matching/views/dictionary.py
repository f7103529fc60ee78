"""Rewards a dictionary synonym among the words in which two names differ."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.views.base import Phase, View
from melt_plugin.matching.views.context import Iteration, RerankingState
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.matching.views.name_pairs import NamePairSelector
from melt_plugin.preprocess.lexical_resources import Relation
from melt_plugin.preprocess.normalization.token_difference import TokenDifference
from melt_plugin.preprocess.task import EntityCategory

#: Pairs with lower log-odds are skipped: this view cannot make them matches.
_MIN_LOG_ODDS = -9


class DictionaryView(View):
    """Other views count each substituted word against a pair, even "store" for "shop"."""

    phases = Phase.RERANKING

    def select_for_reranking(self, reranking_state: RerankingState) -> Tensor:
        context, pairs = self.context, reranking_state.features.pairs
        is_term = (
            context.task.category[pairs.source] != EntityCategory.INSTANCE
        ) & ~context.needs_translation(pairs)
        is_unequal = reranking_state.features.get_column("name.unequal", 0) > 0
        is_possible = reranking_state.log_odds > _MIN_LOG_ODDS
        return is_term & is_unequal & is_possible & ~pairs.is_in(context.bridged_pairs)

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        """Return 1 if the nearest names have equally many words, of which two share their main sense."""
        context, has_synonym = self.context, []
        for _, names in context.get_cached(NamePairSelector)(pairs, context.vectors.phrases, 1):
            difference = TokenDifference.from_phrases(context.words, names.left, names.right)
            ids = context.reader.ids[difference.word]
            relations = context.reader.resources.get_relations(ids[difference.left], ids[difference.right])
            synonym_counts = difference.count_by_side(difference.left[relations & Relation.SYNONYM != 0])[
                0::2
            ]
            sizes = context.words.lists.sizes
            has_synonym.append((synonym_counts > 0) & (sizes[names.left] == sizes[names.right]))
        return FeatureTable(pairs, {"dictionary.synonym": torch.cat(has_synonym).float()})
