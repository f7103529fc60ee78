"""The judge's answers so far, and their effect on the scores."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.judge.inference import JudgePosterior, infer_posterior
from melt_plugin.judge.query_selection import get_competitor_confidence
from melt_plugin.matching.scoring.calibration import (
    compute_contribution,
    confidence_to_match_log_odds,
    match_log_odds_to_confidence,
)
from melt_plugin.matching.scoring.scored_pairs import ScoredPairs
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.preprocess.task import EntityCategory

#: The matcher's log-odds are clamped to this, so that a good judge can always overrule them.
_MAX_LOG_ODDS = 4.0
#: The prior standard deviation of the error in the matcher's log-odds: overall, and per unit of a feature.
_BIAS_PRIOR_STD = 0.6
_FEATURE_PRIOR_STD = 0.3
#: The answers concern uncertain pairs, so they shift the log-odds of other pairs by at most this.
_MAX_LOG_ODDS_SHIFT = 2.5


@dataclass(frozen=True)
class Feedback:
    #: Each entity's category.
    category: Tensor
    anchors: Pairs
    #: Per error feature, its mean and standard deviation, weighted by the pairs' uncertainty.
    feature_scales: dict[str, tuple[Tensor, Tensor]]
    #: Per answered pair: the answer, and its confidence, log-odds and error features when it was asked.
    answered: FeatureTable

    @classmethod
    def from_scores(cls, scored_pairs: ScoredPairs, category: Tensor, anchors: Pairs) -> Self:
        uncertainty = scored_pairs.confidence * (1 - scored_pairs.confidence) + 1e-9
        scales = {}
        for name, feature in _compute_error_features(scored_pairs, category).items():
            mean = (feature * uncertainty).sum() / uncertainty.sum()
            std_dev = (((feature - mean).square() * uncertainty).sum() / uncertainty.sum()).sqrt()
            scales[name] = mean, std_dev.clamp(min=0.3)
        return cls(category, anchors, scales, FeatureTable(scored_pairs.pairs[:0]))

    def add_answers(
        self, scored_pairs: ScoredPairs, is_queried: Tensor, is_control: Tensor, answers: Tensor
    ) -> Self:
        """Return a copy with `answers` for the `is_queried` pairs. `is_control` pairs only test the judge."""
        log_odds = confidence_to_match_log_odds(scored_pairs.confidence)
        columns = {
            name: feature * ~is_control for name, feature in self._standardize_features(scored_pairs).items()
        }
        columns["confidence"] = scored_pairs.confidence
        columns["log-odds"] = torch.where(
            is_control, log_odds.sign() * _MAX_LOG_ODDS, log_odds.clamp(-_MAX_LOG_ODDS, _MAX_LOG_ODDS)
        )
        new_answers = FeatureTable(scored_pairs.pairs, columns)[is_queried]
        new_answers = new_answers.update_columns(FeatureTable(new_answers.pairs, {"answer": answers}))[
            ~answers.isnan()
        ]
        return replace(self, answered=self.answered.concatenate(new_answers))

    @cached_property
    def posterior(self) -> JudgePosterior:
        """The posterior given all answers. The problem is small, so it runs on the CPU in float64."""
        names = ["log-odds", "answer", "all", *self.feature_scales]
        table = torch.stack([self.answered.get_column(name, 0) for name in names], dim=1).cpu().double()
        return infer_posterior(table[:, 0], table[:, 2:], table[:, 1])

    @cached_property
    def _confidence(self) -> Tensor:
        """A yes never lowers a pair's confidence, and a no never raises it."""
        match_log_odds = self.posterior.match_probabilities.logit().float().to(self.category.device)
        after, before = match_log_odds_to_confidence(match_log_odds), self.answered.columns["confidence"]
        return torch.where(
            self.answered.columns["answer"] < 0.5, after.minimum(before), after.maximum(before)
        )

    @property
    def contributions(self) -> Tensor:
        """What each answer adds to its pair's log-odds."""
        return compute_contribution(self.answered.columns["confidence"], self._confidence)

    def adjust_scores(self, scored_pairs: ScoredPairs) -> ScoredPairs:
        """Give answered pairs their posterior confidence, and shift the others by their error features."""
        pairs, answered = scored_pairs.pairs, self.answered.pairs
        features = zip(
            self._standardize_features(scored_pairs).values(), self.posterior.weights.tolist(), strict=True
        )
        shift = (
            torch.stack([feature * weight for feature, weight in features])
            .sum(0)
            .clamp(-_MAX_LOG_ODDS_SHIFT, _MAX_LOG_ODDS_SHIFT)
        )
        shifted_confidence = match_log_odds_to_confidence(
            confidence_to_match_log_odds(scored_pairs.confidence) + shift
        )
        is_queried = pairs.is_in(answered)
        confidence = torch.where(
            is_queried, answered.reindex_values(self._confidence, pairs), shifted_confidence
        )
        contribution = torch.where(
            is_queried,
            answered.reindex_values(self.contributions, pairs),
            compute_contribution(scored_pairs.confidence, shifted_confidence),
        )
        return ScoredPairs(
            confidence,
            scored_pairs.views,
            scored_pairs.contributions.update_columns(FeatureTable(pairs, {"judge": contribution})),
        )

    def _standardize_features(self, scored_pairs: ScoredPairs) -> dict[str, Tensor]:
        """Return the scaled error features. They are 0 for anchors, which the answers say nothing about."""
        features, absent = (
            _compute_error_features(scored_pairs, self.category),
            torch.zeros_like(scored_pairs.confidence),
        )
        unanchored = ~scored_pairs.pairs.is_in(self.anchors)
        return {"all": unanchored * _BIAS_PRIOR_STD} | {
            name: ((features.get(name, absent) - mean) / std_dev).clamp(-3, 3)
            * _FEATURE_PRIOR_STD
            * unanchored
            for name, (mean, std_dev) in self.feature_scales.items()
        }


def _compute_error_features(scored_pairs: ScoredPairs, category: Tensor) -> dict[str, Tensor]:
    """Return the per-pair features that may predict the matcher's errors."""
    return {
        "standing": confidence_to_match_log_odds(scored_pairs.confidence).clamp(
            -_MAX_LOG_ODDS, _MAX_LOG_ODDS
        ),
        "rival": get_competitor_confidence(scored_pairs),
        **{
            kind.name: (category[scored_pairs.pairs.source] == kind).float()
            for kind in EntityCategory
            if kind >= 0
        },
        **{
            f"share of {name}": contribution.nan_to_num()
            for name, contribution in scored_pairs.contributions.columns.items()
        },
    }
