"""Similarity and conflict features of two entities' most similar names."""

from functools import cached_property

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import max_by_group, rank_by_group
from melt_plugin.matching.retrieval.candidates import build_word_bags, find_nearest_name_pairs
from melt_plugin.matching.scoring.parameters import SIMILARITY
from melt_plugin.matching.views.base import CANDIDATES_PER_KEY_KIND, Phase, View
from melt_plugin.matching.views.conflicts import compute_name_conflict
from melt_plugin.matching.views.context import Iteration, RerankingState
from melt_plugin.matching.views.feature_table import UNKNOWN, FeatureTable
from melt_plugin.matching.views.languages import LanguageAgreement
from melt_plugin.matching.views.lexical import WordComparer
from melt_plugin.matching.views.name_pairs import NamePairs, NamePairSelector
from melt_plugin.preprocess.encoding.vectors import TaskVectors
from melt_plugin.preprocess.normalization.context import collect_context_words
from melt_plugin.preprocess.normalization.names import ENGLISH
from melt_plugin.preprocess.normalization.token_difference import TokenDifference
from melt_plugin.preprocess.task import EntityCategory

#: The number of name pairs per entity pair, nearest by approximate vectors, that are compared word by word.
_COMPARED_NAME_PAIRS = 2
#: This many unlikely pairs of unmatched entities are reranked too: summed word vectors miss some synonyms.
_MAX_UNLIKELY_RERANKED = 200
#: The transformer reranks this many pairs, most uncertain first, plus this fraction of the remainder.
_BASE_RERANK_BUDGET = 200
_EXTRA_RERANK_FRACTION = 0.1
_SUFFICIENT_ANCHOR_COUNT = 500


class NameView(View):
    """`name.likeness` is the mean of `name` and `lexical`, minus any conflict: one `.part` column each."""

    phases = Phase.ON_ADMISSION | Phase.RERANKING

    def retrieve_candidates(self, unmatched: Tensor) -> Pairs:
        context, task, names = self.context, self.context.task, self.context.names
        unanchored = unmatched.clone()
        unanchored[context.anchors.source] = unanchored[context.anchors.target] = False
        # Anchored classes remain searchable, to measure hubness. Anchored instances are too numerous.
        searchable = torch.where(task.category == EntityCategory.INSTANCE, unanchored, unmatched)
        candidates = (
            context.equal_name_pairs
            | context.bridged_pairs
            | build_word_bags(task, names, context.words).propose_candidates(
                CANDIDATES_PER_KEY_KIND, unanchored
            )
        )
        for vectors, cross_lingual in context.vector_sets:
            nearest = find_nearest_name_pairs(
                task, names, vectors.phrases.approximate, searchable, context.candidate_count, unanchored
            )
            candidates |= nearest[context.needs_translation(nearest) == cross_lingual]
        return candidates

    def select_for_reranking(self, reranking_state: RerankingState) -> Tensor:
        state, pairs = reranking_state, reranking_state.features.pairs
        eligible = (state.features.get_column("name.likeness", 1) < 1) & self._needs_transformer(pairs)
        is_uncertain = state.is_uncertain & eligible
        budget = _BASE_RERANK_BUDGET + _EXTRA_RERANK_FRACTION * (
            is_uncertain.sum() - _BASE_RERANK_BUDGET
        ).clamp(min=0)
        return state.mask_highest(state.belief * (1 - state.belief), is_uncertain, budget) | (
            state.mask_highest(state.adjusted_log_odds, ~state.is_plausible, _MAX_UNLIKELY_RERANKED)
            & eligible
        )

    def _needs_transformer(self, pairs: Pairs) -> Tensor:
        """Return which pairs need the transformer.

        With many anchors, those with structure or synonyms do not.
        """
        context, name_counts = self.context, self._english_name_counts
        has_only_name = (context.compute_flatness(pairs) > 0.5) & (
            name_counts[pairs.source].minimum(name_counts[pairs.target]) < 2
        )
        return (
            has_only_name
            | context.needs_translation(pairs)
            | (len(context.anchors) < _SUFFICIENT_ANCHOR_COUNT)
        )

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        context, name_counts = self.context, self.context.names.lists.sizes
        pairs = pairs[(name_counts[pairs.source] > 0) & (name_counts[pairs.target] > 0)]
        batch_features = []
        for vectors, cross_lingual in context.vector_sets:
            subset = pairs[context.needs_translation(pairs) == cross_lingual]
            batches = context.get_cached(NamePairSelector)(subset, vectors.phrases, _COMPARED_NAME_PAIRS)
            batch_features += [
                self._compute_features(*batch, vectors, cross_lingual, iteration) for batch in batches
            ]
        return batch_features[0].concatenate(*batch_features[1:])

    def _compute_features(
        self, pairs: Pairs, names: NamePairs, vectors: TaskVectors, cross_lingual: bool, iteration: Iteration
    ) -> FeatureTable:
        context, pair, cosine = self.context, names.pair, names.cosine
        exact = iteration.is_reranking and context.mechanisms.transformer
        if exact:
            cosine = vectors.phrases.compute_cosines(
                names.left, names.left.where(names.equal, names.right), exact=True
            )
        difference = TokenDifference.from_phrases(context.words, names.left, names.right)
        owners = torch.stack([pairs.source[pair], pairs.target[pair]], dim=1).flatten()
        comparer = WordComparer(context.words, vectors.words, iteration.substitutions, self._context_words)
        overlap = comparer(difference, owners, exact=exact)
        scores = penalized_scores = (
            torch.stack([cosine, overlap.matched_fraction]).masked_fill(names.equal, 1) * names.reliability
        )
        if "conflict" in context.views:
            penalized_scores = scores * (
                1
                - SIMILARITY.conflict_penalty
                * compute_name_conflict(context, difference).maximum(overlap.opposed)
            )
        best = rank_by_group(penalized_scores.sum(0), pair) == 0

        # `name` and `lexical` have shape (2, pairs): row 0 without the conflict penalty, and row 1 with it.
        bridge = context.bridged_pairs.reindex_values(context.bridge_similarity, pairs)
        max_scores = torch.stack(
            [max_by_group(row, pair, len(pairs)) for row in (*scores, *penalized_scores)]
        )
        name, lexical = max_scores.maximum(bridge).view(2, 2, -1).unbind(1)
        use_name, use_lexical = (view in context.views for view in ("name", "lexical"))
        similarity = (name + lexical) / 2 if use_name and use_lexical else name if use_name else lexical
        agreement = self._compute_language_agreement(pairs)
        comparable = ~agreement.isnan() | (not cross_lingual)
        similarity = similarity - SIMILARITY.language_agreement * (name - agreement).clamp(min=0).nan_to_num()
        if use_name:
            # Translations may have no word in common.
            similarity = similarity.where(
                comparable, similarity.maximum(1 - (1 - name) * SIMILARITY.translation_factor)
            )
        lexical_contribution = (lexical[0] - SIMILARITY.neutral_similarity) * use_lexical / (1 + use_name)
        name_counts, unequal = self._english_name_counts, ~names.equal[best]
        columns = {
            "name": name[1],
            "lexical": lexical[1],
            "name.likeness": similarity[1],
            "name.part": similarity[0] - SIMILARITY.neutral_similarity - lexical_contribution,
            "lexical.part": lexical_contribution,
            "conflict.part": similarity[1] - similarity[0],
            "name.unequal": unequal.float(),
            "lexical.shared": difference.count_by_side(~difference.is_unmatched)[0::2][best].float(),
            "lexical.contained": (difference.count_by_side(difference.is_unmatched).view(-1, 2) == 0)
            .any(1)[best]
            .float(),
            "leftover.added": overlap.added[best],
            "leftover.word": overlap.unexplained[best]
            * comparable
            * (bridge == 0)
            * context.compute_flatness(pairs),
            "synonyms.missed": (name_counts[pairs.source] * name_counts[pairs.target]).log()
            * unequal
            * (not cross_lingual),
        }
        return FeatureTable(pairs, columns)

    def _compute_language_agreement(self, pairs: Pairs) -> Tensor:
        """Return the names' agreement over common languages, or `UNKNOWN` without a multilingual encoder."""
        vectors, multilingual = self.context.vector_sets[-1]
        if multilingual and self.context.mechanisms.languages and "name" in self.context.views:
            return self.context.get_cached(LanguageAgreement)(pairs, vectors.phrases)
        return torch.full_like(pairs.codes, UNKNOWN, dtype=torch.float32)

    @cached_property
    def _english_name_counts(self) -> Tensor:
        """The number of English names per entity, at least 1. Translations cannot be exact matches."""
        names = self.context.names
        return torch.bincount(names.owner[names.language <= ENGLISH], minlength=self.context.task.size).clamp(
            min=1
        )

    @cached_property
    def _context_words(self) -> Tensor:
        context = self.context
        return collect_context_words(context.task, context.names, context.words)[
            : None if context.mechanisms.context else 0
        ]
