"""Conversions between scores, confidences and probabilities.

The module does not import torch, so the review page can use the functions that accept a float.
"""

import math
from typing import TYPE_CHECKING

from melt_plugin.matching.scoring.parameters import CALIBRATION

if TYPE_CHECKING:
    from torch import Tensor

#: Only a seed or a shared IRI has confidence 1.
MAX_CONFIDENCE = 0.999
_EPSILON = 1e-6


def score_to_probability(score: "Tensor", slope: "float | Tensor", offset: "float | Tensor" = 0) -> "Tensor":
    """Return the probability whose log-odds are `slope * score + offset` (Platt scaling)."""
    return (slope * score + offset).sigmoid()


def belief_to_confidence(belief: "Tensor") -> "Tensor":
    return score_to_probability(belief.logit(), CALIBRATION.inverse_temperature).clamp(max=MAX_CONFIDENCE)


def compute_contribution(before: "Tensor", after: "Tensor") -> "Tensor":
    """Return the contribution to a pair's log-odds that changes its confidence from `before` to `after`."""
    return (after.logit(_EPSILON) - before.logit(_EPSILON)) / CALIBRATION.inverse_temperature


def compute_match_probability[T: (float, "Tensor")](confidence: T) -> T:
    """Return the calibrated probability that a pair with `confidence` is a match."""
    match_weight = confidence**CALIBRATION.slope * math.exp(CALIBRATION.offset)
    probability: T = match_weight / (match_weight + (1 - confidence) ** CALIBRATION.slope)
    return probability


def confidence_to_match_log_odds(confidence: "Tensor") -> "Tensor":
    return compute_match_probability(confidence).logit(_EPSILON)


def match_log_odds_to_confidence(log_odds: "Tensor") -> "Tensor":
    """Invert `confidence_to_match_log_odds`, up to `MAX_CONFIDENCE`."""
    return score_to_probability(log_odds - CALIBRATION.offset, 1 / CALIBRATION.slope).clamp(
        max=MAX_CONFIDENCE
    )
