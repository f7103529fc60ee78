"""Fits a `Correction` on held-out links, and accepts it only if it passes cross-validation."""

from dataclasses import dataclass, replace
from functools import cached_property

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import rank_by_group
from melt_plugin.matching.scoring.belief_propagation import propagate_beliefs
from melt_plugin.matching.scoring.correction import Correction
from melt_plugin.matching.scoring.reweighting import fit_logistic
from melt_plugin.matching.scoring.scoring_run import ScoringRun
from melt_plugin.matching.scoring.state import IterationState
from melt_plugin.preprocess.task import Task

_FOLD_COUNT = 5
#: Prior standard deviations of a change to a view's weight, and of a nearly unregularized term.
_WEIGHT_PRIOR_STD_DEV = 0.7
_WIDE_PRIOR_STD_DEV = 20.0
#: A gain must exceed this many standard errors.
_MIN_Z_SCORE = 2.0
#: The minimum belief of a confident pair, and the tolerance when a fraction among the links is compared with
#: the same fraction among all pairs.
_CONFIDENT_BELIEF = 0.99
_FRACTION_TOLERANCE = 0.05


@dataclass(frozen=True)
class CorrectionValidator:
    """Fits and validates a correction to the `baseline` run on the known `links`."""

    baseline: ScoringRun
    links: Pairs

    @property
    def task(self) -> Task:
        return self.baseline.scorer.context.task

    def try_correction(self, candidate_run: ScoringRun) -> ScoringRun | None:
        """Return `candidate_run` corrected, or None if that is no better than `baseline`.

        `candidate_run` may have more features than `baseline`.
        """
        correction = self._cross_validate(candidate_run.state)
        corrected = candidate_run.apply_correction(correction) if correction else None
        return corrected if corrected and self._is_improvement(corrected.state) else None

    def _cross_validate(self, state: IterationState) -> Correction | None:
        """Return the correction fitted on all links, or None if the cross-validated gain is not positive."""
        fold = torch.arange(len(self.links), device=self.task.device) % _FOLD_COUNT
        utility = torch.zeros_like(fold)
        for test_fold in range(_FOLD_COUNT):
            contributions = self._fit_correction(state, self.links[fold != test_fold]).apply_to(
                state.contributions, self.task.category
            )
            belief = propagate_beliefs(
                state.pairs, replace(state, contributions=contributions).log_odds, self.task.size
            )
            utility[fold == test_fold] = self._compute_utility(state.pairs, belief)[fold == test_fold]
        return self._fit_correction(state, self.links) if self._compute_gains(utility).sum() > 0 else None

    def _compute_gains(self, utility: Tensor) -> Tensor:
        return (
            utility - self._compute_utility(self.baseline.state.pairs, self.baseline.state.belief)
        ).float()

    def _is_improvement(self, corrected: IterationState) -> bool:
        """Return whether `corrected` has a significant gain and the links are representative of all pairs.

        Links that a curator chose among the baseline's errors are not: any change appears to improve them.
        """
        baseline, predicted = self.baseline.state, corrected.pairs[corrected.belief >= 0.5]
        gains = self._compute_gains(self._compute_utility(corrected.pairs, corrected.belief))
        is_predicted = baseline.belief >= 0.5
        pairs, is_confident = baseline.pairs[is_predicted], baseline.belief[is_predicted] >= _CONFIDENT_BELIEF
        shares_link_entity, dropped = _shares_entity(pairs, self.links), ~pairs.is_in(predicted)
        is_representative = (
            _compute_fraction(is_confident[shares_link_entity])
            >= _compute_fraction(is_confident) - _FRACTION_TOLERANCE
            and _compute_fraction(dropped)
            <= _compute_fraction(dropped[shares_link_entity]) + _FRACTION_TOLERANCE
        )
        # Recall squared, divided by the number of predictions, is proportional to precision times recall.
        quality = [
            _compute_fraction(self.links.is_in(predictions)) ** 2 / max(1, len(predictions))
            for predictions in (pairs, predicted)
        ]
        return (
            bool(gains.sum() > _MIN_Z_SCORE * gains.norm()) and is_representative and quality[1] >= quality[0]
        )

    def _compute_utility(self, pairs: Pairs, belief: Tensor) -> Tensor:
        """Return each link's utility: +1 if ranked first, +1 if predicted, -1 if a prediction conflicts with
        it.
        """
        links, predicted = self.links, pairs[belief >= 0.5]
        is_top_ranked = links.is_in(pairs[rank_by_group(belief, pairs.source) == 0])
        return (
            is_top_ranked.long()
            + links.is_in(predicted).long()
            - _shares_entity(links, predicted[~predicted.is_in(links)]).long()
        )

    def _fit_correction(self, state: IterationState, links: Pairs) -> Correction:
        """Fit a correction on `links` that preserves the mean log-odds of the uncertain pairs.

        Links do not show how many entities are unmatched. If the baseline misses most links, its mean is
        unreliable and the bias is fitted too.
        """
        in_category = self.task.category[state.pairs.source] == self.category
        rows = in_category & _shares_entity(state.pairs, links)
        contributions = torch.stack(list(state.contributions.columns.values()), dim=1)
        uncertainty = state.belief * (1 - state.belief) * in_category + 1e-12
        mean = uncertainty @ contributions / uncertainty.sum()
        baseline_logit = state.belief[rows, None].logit(1e-7)
        columns = torch.cat(
            [baseline_logit, torch.ones_like(baseline_logit), contributions[rows] - mean], dim=1
        )
        std_dev = torch.cat(
            [mean.new_full([2], _WIDE_PRIOR_STD_DEV), torch.full_like(mean, _WEIGHT_PRIOR_STD_DEV)]
        )
        weights = fit_logistic(columns, state.pairs[rows].is_in(links), std_dev)
        scaled, baseline = weights / weights[0].clamp(min=0.1), self.baseline.state
        bias_shift = (
            float(scaled[1])
            if _compute_fraction(links.is_in(baseline.pairs[baseline.belief >= 0.5])) < 0.5
            else 0
        )
        change = scaled[2:]
        view_weights = dict(zip(state.contributions.columns, change.tolist(), strict=True))
        return Correction(self.category, view_weights, bias_shift - float(change @ mean))

    @cached_property
    def category(self) -> int:
        """The entity category with the most links.

        Weights are per category, and only this one is corrected.
        """
        return int(self.task.category[self.links.source].clamp(min=0).bincount().argmax())


def _shares_entity(pairs: Pairs, others: Pairs) -> Tensor:
    return torch.isin(pairs.source, others.source) | torch.isin(pairs.target, others.target)


def _compute_fraction(mask: Tensor) -> float:
    return int(mask.sum()) / max(1, len(mask))
