"""The word model's prediction for the words in which two names differ."""

import math

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import max_by_group, rank_by_group
from melt_plugin.matching.scoring.parameters import SIMILARITY, WORD_MODEL
from melt_plugin.matching.scoring.reweighting import estimate_rate
from melt_plugin.matching.views.base import Phase, View
from melt_plugin.matching.views.context import Iteration, RerankingState, ViewContext
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.matching.views.name_pairs import NamePairSelector
from melt_plugin.matching.word_model.network import NameRelation
from melt_plugin.preprocess.lexical_resources.substitutions import Substitutions
from melt_plugin.preprocess.task import EntityCategory

#: The number of name pairs per entity pair that the model scores.
_NAME_PAIR_COUNT = 3
#: Pairs with lower log-odds are skipped: this view cannot make them matches.
_MIN_LOG_ODDS = -9
_BATCH_SIZE = 4096


class WordModelView(View):
    """Predicts once, in screening. Each iteration then rescales the surprisal by the task's strictness."""

    phases = Phase.SCREENING | Phase.EACH_ITERATION

    def select_for_reranking(self, reranking_state: RerankingState) -> Tensor:
        pairs = reranking_state.features.pairs
        return (
            (self.context.task.category[pairs.source] != EntityCategory.INSTANCE)
            & ~self.context.needs_translation(pairs)
            & (reranking_state.is_plausible | (reranking_state.adjusted_log_odds > _MIN_LOG_ODDS))
            & (reranking_state.features.get_column("name.likeness", 1) < 1)
        )

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        features = iteration.features
        if iteration.is_reranking:
            features = features.update_columns(self._predict(pairs, iteration))
        features = features[features.is_known("sameness")]
        pairs, familiarity = features.pairs, features.get_column("sameness.familiarity", 0)
        probability = features.get_column("sameness", 1)
        # The model cannot overrule a thesaurus or a background graph.
        probability = probability.maximum(pairs.is_in(self.context.bridged_pairs) / 2)
        surprisal = (-probability.log()).clamp(max=WORD_MODEL.max_surprisal)
        # Dissimilar names are penalized already, and must stay eligible for the transformer.
        surprisal *= features.get_column("name.likeness", 1) > SIMILARITY.neutral_similarity
        # Strictness scales only negative predictions. An added word costs less if it occurs in the context or
        # if names often omit it.
        cost = (surprisal + (_compute_strictness(iteration) - 1) * (surprisal - math.log(2)).clamp(min=0)) * (
            familiarity * features.get_column("leftover.added", 1)
        )
        columns = {
            "sameness.surprisal": cost,
            "sameness.unrelated": cost * features.get_column("sameness.other", 0),
            # Each additional shared word hides the difference from the other views.
            "sameness.hidden": cost * (features.get_column("lexical.shared", 0) - 1).clamp(min=0),
            "sameness.flat": surprisal * familiarity * self.context.compute_flatness(pairs),
        }
        return FeatureTable(pairs, {**features.columns, **columns} if iteration.is_reranking else columns)

    def _predict(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        """Return P(same), P(neither is broader | not the same) and the model's familiarity with the words."""
        probabilities, familiarity = predict_name_relations(self.context, pairs, iteration.substitutions)
        same = probabilities[:, NameRelation.SAME]
        other = probabilities[:, NameRelation.OTHER] / (1 - same).clamp(min=1e-6)
        columns = {"sameness": same, "sameness.other": other, "sameness.familiarity": familiarity}
        return FeatureTable(pairs, columns)[familiarity > 0]


def _compute_strictness(iteration: Iteration) -> Tensor:
    """Return a factor of at least 1 that increases with the fraction of schema matches with equal names."""
    features, typical = iteration.features, WORD_MODEL.typical_unequal_fraction
    is_schema = iteration.context.task.category[features.pairs.source] != EntityCategory.INSTANCE
    belief = iteration.matched.reindex_values(iteration.belief, features.pairs) * is_schema
    unequal = estimate_rate(
        (belief * features.get_column("name.unequal", 0)).sum(), belief.sum(), typical, 1 / typical
    )
    return (typical / unequal).clamp(min=1)


@torch.no_grad()
def predict_name_relations(
    context: ViewContext, pairs: Pairs, substitutions: Substitutions
) -> tuple[Tensor, Tensor]:
    """Return the `NameRelation` probabilities of each pair's best name pair, and the model's familiarity with
    it.

    All entities in `pairs` must have names. Familiarity is 0 if the nearest names are equal.
    """
    reader, probabilities, familiarities = context.reader, [], []
    for batch, names in context.get_cached(NamePairSelector)(
        pairs, context.vectors.phrases, _NAME_PAIR_COUNT
    ):
        logits, batch_familiarities = [], []
        for left, right in zip(names.left.split(_BATCH_SIZE), names.right.split(_BATCH_SIZE), strict=True):
            inputs = reader.build_batch(left, right, substitutions)
            logits.append(context.network(inputs, reader.resources))
            batch_familiarities.append(inputs.known_fraction)
        logit = torch.cat(logits)
        logit[:, NameRelation.SAME] -= WORD_MODEL.unreliability_penalty * (1 - names.reliability)
        probability = logit.softmax(1)
        best = rank_by_group(probability[:, NameRelation.SAME] - names.equal.float(), names.pair) == 0
        is_exact_match = (
            names.equal
            & (rank_by_group(names.cosine * names.reliability, names.pair) == 0)
            & (names.reliability >= SIMILARITY.equal_similarity)
        )
        probabilities.append(probability[best])
        familiarities.append(
            torch.cat(batch_familiarities)[best]
            * (1 - max_by_group(is_exact_match.float(), names.pair, len(batch)))
        )
    return torch.cat(probabilities), torch.cat(familiarities)
