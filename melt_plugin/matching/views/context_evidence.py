"""The views `ancestors` and `definition`, each weighted by how well the task's anchors agree in it."""

from collections.abc import Callable

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs, unpack_ids
from melt_plugin.compute.tensors.ragged import max_by_group
from melt_plugin.matching.scoring.parameters import CONTEXT, SIMILARITY, WEIGHTS
from melt_plugin.matching.scoring.reweighting import SimilarityModel, estimate_rate
from melt_plugin.matching.views.base import Phase, View
from melt_plugin.matching.views.context import Iteration, RerankingState, ViewContext
from melt_plugin.matching.views.context_similarity import compare_ancestors, compare_definitions
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.preprocess.task import EntityCategory
from melt_plugin.preprocess.task.hierarchy import Hierarchy

#: Returns the similarity of each source and target, or `UNKNOWN`; from the transformer if the flag is set.
type Comparer = Callable[[ViewContext, Tensor, Tensor, bool], Tensor]

#: By view, the number of pairs that the transformer reads on a CPU. Definitions are longer than names.
_CPU_BUDGETS = {"ancestors": 400, "definition": 120}
#: The number of anchors that are checked for a context, and by view the number that the transformer reads.
_MAX_ANCHORS = 1000
_SAMPLE_SIZES = {"ancestors": 120, "definition": 40}
#: From this many anchors on, a CPU compares ancestors by word vectors, which then score as well.
_MIN_WORD_VECTOR_ANCHORS = 500
#: A pair is not examined if its log-odds would be lower even with a restated definition.
_MIN_LOG_ODDS = -4


class ContextView(View):
    """Computes the views `ancestors` and `definition` for classes and properties.

    `VIEW.ratio` is the log-likelihood ratio of the similarity. A pair's ratios are summed, so agreeing
    definitions outweigh different ancestors. A positive sum gives `definition.support`, and the part of a
    negative sum beyond a tolerance gives `VIEW.against`.
    """

    phases = Phase.RERANKING

    def select_for_reranking(self, reranking_state: RerankingState) -> Tensor:
        """Select the possible matches that share less than half of their matched neighbours."""
        features = reranking_state.features
        max_gain = WEIGHTS["definition.restated"].classes * features.get_column("lexical.contained", 0)
        return (
            self._is_schema(features.pairs)
            & (reranking_state.log_odds + max_gain > _MIN_LOG_ODDS)
            & (features.get_column("structure", 0) < 0.5)
        )

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        context, features = self.context, FeatureTable(pairs)
        anchors = context.anchors[self._is_schema(context.anchors)]
        anchors = anchors[:: len(anchors) // _MAX_ANCHORS + 1]
        kinds: list[tuple[str, Comparer, float]] = [
            ("ancestors", compare_ancestors, CONTEXT.ancestor_std_dev)
        ]
        if context.mechanisms.transformer:
            kinds.append(("definition", compare_definitions, CONTEXT.definition_std_dev))
        for view, compare, prior_std_dev in kinds:
            selected = self._select_within_budget(view, compare, pairs, iteration.matched)
            if not len(selected):
                continue
            sample = anchors[~compare(context, anchors.source, anchors.target, False).isnan()]
            sample = sample[:: len(sample) // _SAMPLE_SIZES[view] + 1]
            shuffled = Pairs.from_ids(sample.source, sample.target.roll(len(sample) // 2))
            groups = selected, sample, shuffled[~shuffled.is_in(sample)]
            similarity, of_anchors, of_random = compare(
                context,
                *unpack_ids(torch.cat([group.codes for group in groups])),
                view == "definition" or self._encodes_ancestors(),
            ).split(list(map(len, groups)))
            model = SimilarityModel.from_samples(of_anchors, of_random, prior_std_dev)
            ratio = model.compute_log_likelihood_ratio(similarity)
            if view == "ancestors":
                ratio *= self._compute_parent_reliability(selected, ratio, iteration.matched)
            columns = {view: similarity.clamp(0, 1), f"{view}.ratio": ratio}
            features = features.update_columns(FeatureTable(selected, columns))
            # The anchors that this context refutes are probably homonyms, and must not calibrate the next.
            anchors = anchors[~anchors.is_in(selected[ratio < -CONTEXT.tolerance])]
        return self._split_ratios(features, iteration.features[iteration.features.pairs.is_in(pairs)])

    def _encodes_ancestors(self) -> bool:
        """Return whether the transformer reads the ancestors."""
        context = self.context
        is_affordable = self._is_unbudgeted() or len(context.anchors) < _MIN_WORD_VECTOR_ANCHORS
        return context.mechanisms.transformer and is_affordable

    def _is_unbudgeted(self) -> bool:
        return self.context.encode_all or self.context.task.device.type != "cpu"

    def _is_schema(self, pairs: Pairs) -> Tensor:
        return self.context.task.category[pairs.source] != EntityCategory.INSTANCE

    def _select_within_budget(self, view: str, compare: Comparer, pairs: Pairs, matched: Pairs) -> Pairs:
        """Return the comparable `pairs`, and on a CPU only those whose outcome is most likely to change.

        These are the `matched` pairs that look most different, and then the others that look most similar.
        """
        context = self.context
        if view not in context.views:
            return pairs[:0]
        estimate = compare(context, pairs.source, pairs.target, False)
        priority = torch.where(pairs.is_in(matched), 1 - estimate, estimate)
        budget = len(pairs) if self._is_unbudgeted() else _CPU_BUDGETS[view]
        return pairs[RerankingState.mask_highest(priority, ~estimate.isnan(), budget)]

    def _compute_parent_reliability(self, pairs: Pairs, ratio: Tensor, matched: Pairs) -> Tensor:
        """Return a factor per pair, near 0 if most matches below one of its parents disagree in ancestors.

        Such a parent, like "Other concepts", says nothing about its children.
        """
        task = self.context.task
        hierarchy, refuted = (
            Hierarchy.from_task(task),
            pairs[(ratio < -CONTEXT.tolerance) & pairs.is_in(matched)],
        )
        hits, trials = (
            torch.bincount(hierarchy.look_up(torch.cat([group.source, group.target]))[1], minlength=task.size)
            for group in (refuted, matched)
        )
        rate = estimate_rate((hits - 1).clamp(min=0), trials, 0, CONTEXT.pseudo_count)
        row, parent = hierarchy.look_up(torch.cat([pairs.source, pairs.target]))
        return 1 - max_by_group(rate[parent], row % len(pairs), len(pairs))

    def _split_ratios(self, features: FeatureTable, name_features: FeatureTable) -> FeatureTable:
        """Return `features` with the weighted columns. `name_features` has the same pairs."""
        ratios = {view: features.get_column(f"{view}.ratio", 0) for view in _CPU_BUDGETS}
        total = torch.stack(list(ratios.values())).sum(0)
        tolerance = self._compute_tolerance(name_features, features.is_known("definition"))
        excess_fraction = ((total + tolerance) / total).nan_to_num().clamp(min=0) * (total < 0)
        columns = {f"{view}.against": ratio * excess_fraction for view, ratio in ratios.items()}
        # Similar ancestors are no support: siblings have them too.
        columns["definition.support"] = ratios["definition"].clamp(min=0) * (total > 0)
        # The same definition shows that a word which one name adds is redundant.
        is_restated = (ratios["definition"] > 3 * CONTEXT.tolerance) & (
            name_features.get_column("name.likeness", 0) < SIMILARITY.equal_similarity
        )
        columns["definition.restated"] = is_restated * name_features.get_column("lexical.contained", 0)
        return FeatureTable(features.pairs, {**features.columns, **columns})

    def _compute_tolerance(self, name_features: FeatureTable, has_definitions: Tensor) -> Tensor:
        """Return the negative ratio that each pair is allowed.

        Names of several words are rarely homonyms, so they get twice the tolerance. A pair that rests on a
        thesaurus, a cross-reference, a related synonym or an acronym gets less, and none with definitions.
        """
        context, pairs = self.context, name_features.pairs
        word_counts = context.words.lists.sizes
        is_single_word = (
            max_by_group(
                (word_counts[context.names.phrase] == 1).long(), context.names.owner, context.task.size
            )
            > 0
        )
        is_indirect = pairs.is_in(context.bridged_pairs) | torch.where(
            name_features.get_column("name.unequal", 1) == 0,
            name_features.get_column("name.likeness", 0) < SIMILARITY.equal_similarity,
            name_features.get_column("references", 0) > 0,
        )
        is_specific = ~is_single_word[pairs.source] & ~is_single_word[pairs.target]
        return CONTEXT.tolerance * torch.where(
            has_definitions, ~is_indirect, 1 + is_specific - is_indirect / 2
        )
