"""A converged scoring run, which can be continued with a correction."""

from dataclasses import dataclass, replace
from functools import cached_property

from melt_plugin.common.progress import Progress, ignore_progress
from melt_plugin.matching.scoring.confidence import compute_confidences
from melt_plugin.matching.scoring.correction import Correction
from melt_plugin.matching.scoring.iterations import IterativeScorer
from melt_plugin.matching.scoring.scored_pairs import ScoredPairs
from melt_plugin.matching.scoring.state import IterationState
from melt_plugin.matching.views.context import ViewContext
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.preprocess.task.constraints import Constraints


@dataclass(frozen=True)
class ScoringRun:
    scorer: IterativeScorer
    state: IterationState

    @cached_property
    def scored_pairs(self) -> ScoredPairs:
        context, state, features = self.scorer.context, self.state, self.state.features
        views = {name: features.columns[name] for name in context.views if features.is_known(name).any()}
        contributions = {name: column for name, column in state.contributions.columns.items() if column.any()}
        return ScoredPairs(
            compute_confidences(context, state),
            FeatureTable(state.pairs, views),
            FeatureTable(state.pairs, contributions),
        )

    def apply_correction(self, correction: Correction) -> "ScoringRun":
        scorer = replace(self.scorer, correction=correction)
        return ScoringRun(scorer, scorer.iterate_until_converged(self.state, "settling", ignore_progress))


def score_pairs(context: ViewContext, constraints: Constraints, progress: Progress) -> ScoringRun:
    scorer = IterativeScorer(context, constraints)
    progress("retrieving", 0, 1)
    state = scorer.iterate_until_converged(scorer.create_initial_state(), "spreading", progress)
    progress("reranking", 0, 1)
    return ScoringRun(
        scorer, scorer.iterate_until_converged(scorer.rerank_pairs(state), "settling", progress)
    )
