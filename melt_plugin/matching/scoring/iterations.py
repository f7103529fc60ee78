"""Iterations that propagate confident matches through both graphs, with one reranking of uncertain pairs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_

import torch
from torch import Tensor

from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import sum_by_group
from melt_plugin.matching.scoring.belief_propagation import propagate_beliefs
from melt_plugin.matching.scoring.correction import Correction
from melt_plugin.matching.scoring.scorer import compute_contributions
from melt_plugin.matching.scoring.state import IterationState
from melt_plugin.matching.views.base import Phase, View, load_views
from melt_plugin.matching.views.context import Iteration, RerankingState, ViewContext
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.matching.views.hubness import compute_name_hubness
from melt_plugin.preprocess.lexical_resources.substitutions import Substitutions
from melt_plugin.preprocess.normalization.substitution_learning import count_substitutions
from melt_plugin.preprocess.task import EntityCategory
from melt_plugin.preprocess.task.constraints import Constraints

#: The maximum number of iterations before and after reranking, by progress stage.
_MAX_ITERATIONS = {"spreading": 6, "settling": 4}
#: Iteration stops when the relative change in belief is below this value.
_CONVERGENCE_TOLERANCE = 0.01
#: The belief above which a pair is evidence for its neighbours, and above which it trains word substitutions.
_MIN_MATCHED_BELIEF = 0.1
_MIN_TRAINING_BELIEF = 0.8
#: The number of candidates that each entity retains.
_TOP_K = 5
#: The bounds on the log-odds that an entity has a counterpart.
_COVERAGE_BOUNDS = (-3, 6)


@dataclass(frozen=True)
class IterativeScorer:
    """The transitions from one `IterationState` to the next."""

    context: ViewContext
    constraints: Constraints
    correction: Correction | None = None

    @cached_property
    def _views(self) -> list[View]:
        return load_views(self.context)

    @cached_property
    def _unmatched(self) -> Tensor:
        return self.constraints.get_unmatched_mask(self.context.task)

    @cached_property
    def _query_mask(self) -> Tensor:
        task = self.context.task
        return (
            self._unmatched & (task.category != EntityCategory.INSTANCE)
            if task.has_fixed_candidates or self.context.table_links
            else self._unmatched
        )

    @cached_property
    def _background_substitutions(self) -> list[Substitutions]:
        return [
            background_graph.learn_substitutions(self.context.words)
            for background_graph in self.context.background_graphs
        ]

    def create_initial_state(self) -> IterationState:
        """Return a state with the retrieved candidates, in which only anchors have a nonzero belief."""
        context, task, equal = self.context, self.context.task, self.context.equal_name_pairs
        state = IterationState(
            features=FeatureTable(equal[:0]),
            contributions=FeatureTable(equal[:0]),
            belief=torch.zeros(0, device=task.device),
            substitutions=self._learn_substitutions(context.anchors | self.constraints.seeds),
            hubness=torch.zeros(task.size, device=task.device),
            coverage=torch.zeros(len(EntityCategory) - 1, device=task.device),
        )
        retrieved = [view.retrieve_candidates(self._query_mask) for view in self._views]
        retrieved = [pairs[self._query_mask[pairs.source]] for pairs in retrieved]
        retrieved += [links.likely_pairs] if (links := context.table_links) else []
        features = self._extend_features(
            self._build_iteration(state), [*retrieved, self.constraints.candidates]
        )
        belief = features.pairs.is_in(context.anchors) * 0.95
        return replace(
            state, features=features, belief=belief, hubness=compute_name_hubness(context, features)
        )

    def iterate_until_converged(
        self, state: IterationState, stage: str, progress: Progress
    ) -> IterationState:
        for iteration_index in range(_MAX_ITERATIONS[stage]):
            progress(stage, iteration_index, _MAX_ITERATIONS[stage])
            state = self.run_iteration(state)
            if state.belief_change < _CONVERGENCE_TOLERANCE:
                break
        return state

    def run_iteration(self, state: IterationState) -> IterationState:
        """Return the next state: add candidates, recompute features and propagate beliefs."""
        iteration = self._build_iteration(state)
        features = self._extend_features(
            iteration, (view.propose_candidates(iteration) for view in self._views)
        )
        pairs = features.pairs
        for view in self._get_views(Phase.EACH_ITERATION):
            features = features.update_columns(view(pairs, iteration))
        previous_belief = state.pairs.reindex_values(state.belief, pairs)
        state = self._update_beliefs(state, features)
        belief = state.belief
        state = replace(
            state,
            coverage=self._estimate_coverage(pairs, belief)
            if self.context.mechanisms.coverage
            else state.coverage,
            belief_change=float((belief - previous_belief).abs().sum() / (belief.sum() + 1)),
        )
        # Retain judged pairs: a pruned pair could be proposed again without its negative prediction.
        is_pinned = (
            pairs.is_in(self.constraints.candidates)
            | features.is_known("judge")
            | features.is_known("sameness")
            | features.is_known("ancestors")
            | features.is_known("definition")
        )
        return state.filter_pairs(pairs.mask_top_k(state.log_odds, _TOP_K) | (belief > 0.01) | is_pinned)

    def add_candidates(self, state: IterationState, candidates: Pairs) -> IterationState:
        """Return `state` with `candidates` added. The next iteration scores them."""
        features = self._extend_features(self._build_iteration(state), [candidates])
        return replace(
            state, features=features, belief=state.pairs.reindex_values(state.belief, features.pairs)
        )

    def rerank_pairs(self, state: IterationState) -> IterationState:
        """Return `state` with the expensive views' features for the pairs that each of them selects.

        Screening runs first. Otherwise similar non-matching names would be learned as valid word
        substitutions.
        """
        state = self._update_beliefs(state, self._run_reranking_views(state, Phase.SCREENING))
        state = replace(
            state,
            substitutions=self._learn_substitutions(self._get_matched_pairs(state, _MIN_TRAINING_BELIEF)),
        )
        return replace(state, features=self._run_reranking_views(state, Phase.RERANKING))

    def _run_reranking_views(self, state: IterationState, phase: Phase) -> FeatureTable:
        pairs, features, max_belief = state.pairs, state.features, state.compute_max_beliefs()
        competitor_belief = torch.maximum(max_belief[pairs.source], max_belief[pairs.target]) - state.belief
        reranking_state = RerankingState(
            features,
            state.log_odds,
            state.belief,
            state.log_odds + (1 - competitor_belief).clamp(min=1e-9).log(),
        )
        iteration = replace(self._build_iteration(state), is_reranking=True)
        for view in self._get_views(phase):
            features = features.update_columns(
                view(pairs[view.select_for_reranking(reranking_state)], iteration)
            )
        return features

    def _update_beliefs(self, state: IterationState, features: FeatureTable) -> IterationState:
        contributions = compute_contributions(
            features, self.context.views, self.context.task.category, state.coverage
        )
        if self.correction:
            contributions = self.correction.apply_to(contributions, self.context.task.category)
        state = replace(state, features=features, contributions=contributions)
        belief = propagate_beliefs(features.pairs, state.log_odds, self.context.task.size)
        if links := self.context.table_links:
            contributions, belief = links.override_scores(contributions, belief)
        return replace(state, contributions=contributions, belief=belief)

    def _get_views(self, phase: Phase) -> list[View]:
        return [view for view in self._views if phase in view.phases]

    def _build_iteration(self, state: IterationState) -> Iteration:
        matched = self._get_matched_pairs(state, _MIN_MATCHED_BELIEF)
        return Iteration(
            context=self.context,
            features=state.features,
            matched=matched,
            belief=state.pairs.reindex_values(state.belief, matched, 1),
            query_mask=self._query_mask & (state.compute_max_beliefs() < 0.99),
            substitutions=state.substitutions,
            hubness=state.hubness,
        )

    def _get_matched_pairs(self, state: IterationState, min_belief: float) -> Pairs:
        return state.pairs[state.belief > min_belief] | self.constraints.fixed

    def _extend_features(self, iteration: Iteration, proposals: Iterable[Pairs]) -> FeatureTable:
        """Return `iteration.features`, extended by the pairs in `proposals` that are new and allowed."""
        candidates, unmatched, features = (
            reduce(or_, proposals, iteration.matched[:0]),
            self._unmatched,
            iteration.features,
        )
        allowed = (
            self.context.task.are_compatible(candidates)
            & unmatched[candidates.source]
            & unmatched[candidates.target]
        )
        if links := self.context.table_links:
            allowed &= candidates.is_in(links.pairs) | ~links.records.described[candidates.source]
        new_pairs = candidates[
            allowed & ~candidates.is_in(self.constraints.forbidden) & ~candidates.is_in(features.pairs)
        ]
        if not len(new_pairs):
            return features
        new_features = FeatureTable(new_pairs)
        for view in self._get_views(Phase.ON_ADMISSION):
            new_features = new_features.update_columns(view(new_pairs, iteration))
        return features.concatenate(new_features)

    def _learn_substitutions(self, matched: Pairs) -> Substitutions:
        context = self.context
        entity = torch.arange(context.task.size, device=context.task.device)
        graph = (entity >= context.task.target_offset).long()
        entity[matched.target] = matched.source
        substitutions = sum(
            self._background_substitutions,
            count_substitutions(context.names, context.words, entity, graph),
        )
        return substitutions if context.mechanisms.word_usage else substitutions.make_empty()

    def _estimate_coverage(self, pairs: Pairs, belief: Tensor) -> Tensor:
        task, category_count = self.context.task, len(EntityCategory) - 1
        sides = (slice(task.target_offset), slice(task.target_offset, None))
        smaller_side_counts = torch.minimum(
            *(
                torch.bincount(task.category[side][self._unmatched[side]], minlength=category_count)
                for side in sides
            )
        )
        matched_counts = sum_by_group(belief, task.category[pairs.source], category_count)
        if global_stats := task.partition_context:
            smaller_side_counts[EntityCategory.INSTANCE] = global_stats.instance_count
            matched_counts[EntityCategory.INSTANCE] = global_stats.estimate_total_pairs(
                matched_counts[EntityCategory.INSTANCE]
            )
        return (
            ((matched_counts + 1) / (smaller_side_counts - matched_counts + 2).clamp(min=2))
            .log()
            .clamp(*_COVERAGE_BOUNDS)
        )
