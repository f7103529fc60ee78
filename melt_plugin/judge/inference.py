"""Joint inference of the judge's accuracy and the matcher's errors."""

from dataclasses import dataclass
from itertools import product

import torch
from torch import Tensor

from melt_plugin.matching.scoring.reweighting import fit_to_evidence

#: The prior over a useful judge's sensitivity or specificity: value to probability.
_ACCURACY_PRIOR = {0.999: 0.6, 0.95: 0.15, 0.88: 0.15, 0.75: 0.07, 0.55: 0.03}
#: The prior over the rate at which a useless judge answers yes, regardless of the pair.
_YES_RATE_PRIOR = {0.01: 0.1, 0.25: 0.15, 0.5: 0.5, 0.75: 0.15, 0.99: 0.1}
#: The prior probability that a judge is useless. It is high, so that influence requires evidence.
_USELESS_PRIOR = 0.8
_EM_STEPS = 12


@dataclass(frozen=True)
class JudgePosterior:
    #: The probability that the answers are correlated with the truth.
    useful_probability: float
    #: The expected fraction of correct answers.
    accuracy: float
    #: Shape `[features]`: each feature's weight in the log-odds of a pair being a match.
    weights: Tensor
    #: Shape `[pairs]`: the probability that each answered pair is a match.
    match_probabilities: Tensor


def infer_posterior(log_odds: Tensor, features: Tensor, answers: Tensor) -> JudgePosterior:
    """Fit to the matcher's `log_odds` `[pairs]`, `features` `[pairs, features]` and `answers` `[pairs]`.

    For each judge model, a logistic regression with a standard normal prior fits the matcher's errors. The
    models are then averaged by their marginal likelihood, in the Laplace approximation.
    """
    sensitivity, specificity, prior = _list_judge_models().T[:, :, None]
    match_likelihood = sensitivity * answers + (1 - sensitivity) * (1 - answers)
    non_match_likelihood = specificity * (1 - answers) + (1 - specificity) * answers
    evidence = (match_likelihood / non_match_likelihood).log()
    weights = fit_to_evidence(features, evidence, 1, offset=log_odds, em_steps=_EM_STEPS)
    match_prior = (log_odds + weights @ features.T).sigmoid()
    likelihood = match_prior * match_likelihood + (1 - match_prior) * non_match_likelihood
    match_posterior = match_prior * match_likelihood / likelihood
    identity = torch.eye(features.shape[1], dtype=features.dtype)
    information = (match_prior * (1 - match_prior) - match_posterior * (1 - match_posterior)).clamp(min=0)
    log_determinant = torch.logdet(features.T @ (information[:, :, None] * features) + identity)
    log_evidence = likelihood.log().sum(1) - (weights.square().sum(1) + log_determinant) / 2
    posterior = (log_evidence + prior[:, 0].log()).softmax(0)
    return JudgePosterior(
        useful_probability=float(posterior[len(_YES_RATE_PRIOR) :].sum()),
        accuracy=float(posterior @ (sensitivity + specificity)[:, 0] / 2),
        weights=posterior @ weights,
        match_probabilities=posterior @ match_posterior,
    )


def _list_judge_models() -> Tensor:
    """Return rows of sensitivity, specificity and prior probability, the useless judges first."""
    useless = [
        (rate, 1 - rate, _USELESS_PRIOR * probability) for rate, probability in _YES_RATE_PRIOR.items()
    ]
    useful = [
        (
            sensitivity,
            specificity,
            (1 - _USELESS_PRIOR) * _ACCURACY_PRIOR[sensitivity] * _ACCURACY_PRIOR[specificity],
        )
        for sensitivity, specificity in product(_ACCURACY_PRIOR, repeat=2)
    ]
    return torch.tensor(useless + useful, dtype=torch.float64)
