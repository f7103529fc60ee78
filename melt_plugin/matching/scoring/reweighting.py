"""Adapts weights to one task: logistic regression from a prior, smoothed rates, and likelihood ratios."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor
from torch.nn import functional as F

from melt_plugin.matching.scoring.parameters import CONTEXT

_MAX_NEWTON_STEPS = 30
_TOLERANCE = 1e-3
#: A normal distribution's median minus its lower quartile, in standard deviations.
_QUARTILE_Z_SCORE = 0.6745


def fit_logistic(
    features: Tensor,
    labels: Tensor,
    prior_std_dev: Tensor | float,
    prior_mean: Tensor | float = 0,
    offset: Tensor | float = 0,
    initial_weights: Tensor | None = None,
) -> Tensor:
    """Return the MAP weights for which `offset + weights @ features.T` are the log-odds of `labels`.

    `features` has shape (rows, columns). `labels` are probabilities of shape (..., rows): each leading index
    is a separate problem, and the result has shape (..., columns). Each weight has a normal prior.
    """
    dtype, features, labels = features.dtype, features.double(), labels.double()
    precision = (features.new_zeros(features.shape[1]) + prior_std_dev) ** -2

    def compute_loss(weights: Tensor) -> Tensor:
        data_loss = F.binary_cross_entropy_with_logits(offset + weights @ features.T, labels, reduction="sum")
        return data_loss + (precision * (weights - prior_mean) ** 2).sum() / 2

    weights = features.new_zeros(*labels.shape[:-1], len(precision)) + (
        prior_mean if initial_weights is None else initial_weights
    )
    best_loss = compute_loss(weights)
    for _ in range(_MAX_NEWTON_STEPS):
        predictions = (offset + weights @ features.T).sigmoid()
        gradient = (predictions - labels) @ features + precision * (weights - prior_mean)
        hessian = features.T @ ((predictions * (1 - predictions))[..., None] * features) + precision.diag()
        step = torch.linalg.solve(hessian, gradient[..., None])[..., 0]
        while (loss := compute_loss(weights - step)) > best_loss and step.abs().max() > _TOLERANCE:
            step /= 2
        weights, best_loss = weights - step, loss
        if step.abs().max() <= _TOLERANCE:
            break
    return weights.to(dtype)


def fit_to_evidence(
    features: Tensor,
    evidence: Tensor,
    prior_std_dev: Tensor | float,
    prior_mean: Tensor | float = 0,
    offset: Tensor | float = 0,
    *,
    em_steps: int,
) -> Tensor:
    """Like `fit_logistic` without labels, by expectation maximisation.

    `evidence` has shape (..., rows): the log-likelihood ratio of a match, from a source that is independent
    of `features`.
    """
    weights = features.new_zeros(*evidence.shape[:-1], features.shape[1]) + prior_mean
    for _ in range(em_steps):
        labels = (offset + weights @ features.T + evidence).sigmoid()
        weights = fit_logistic(features, labels, prior_std_dev, prior_mean, offset, weights)
    return weights


def estimate_rate(hits: Tensor, trials: Tensor | int, prior: Tensor | float, pseudo_count: float) -> Tensor:
    """Return the posterior mean of `hits / trials`, given `pseudo_count` prior trials at the rate `prior`."""
    return (hits + pseudo_count * prior) / (trials + pseudo_count)


@dataclass(frozen=True)
class SimilarityModel:
    """A similarity among matches and among random pairs, as two normal distributions of equal variance."""

    match_mean: Tensor
    random_mean: Tensor
    std_dev: Tensor

    @classmethod
    def from_samples(cls, of_matches: Tensor, of_random: Tensor, prior_std_dev: float) -> Self:
        """Estimate the model from quantiles, so that up to a quarter of `of_matches` may be wrong."""

        def estimate_quantile(sample: Tensor, fraction: float, prior: float) -> Tensor:
            quantile = torch.cat([sample, sample.new_full([1], torch.nan)]).nanquantile(fraction).nan_to_num()
            count = (~sample.isnan()).sum()
            return estimate_rate(quantile * count, count, prior, CONTEXT.pseudo_count)

        median = estimate_quantile(of_matches, 0.5, CONTEXT.match_similarity)
        quartile = estimate_quantile(
            of_matches, 0.25, CONTEXT.match_similarity - _QUARTILE_Z_SCORE * prior_std_dev
        )
        return cls(
            median,
            estimate_quantile(of_random, 0.5, 0),
            (median - quartile) / _QUARTILE_Z_SCORE,
        )

    def compute_log_likelihood_ratio(self, similarity: Tensor) -> Tensor:
        """Return log P(`similarity` | match) / P(`similarity` | random pair), within `CONTEXT.max_ratio`."""
        slope = (self.match_mean - self.random_mean).clamp(min=0) / self.std_dev**2
        ratio = slope * (similarity - (self.match_mean + self.random_mean) / 2)
        return ratio.clamp(-CONTEXT.max_ratio, CONTEXT.max_ratio)
