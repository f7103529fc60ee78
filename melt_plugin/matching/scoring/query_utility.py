"""The utility of asking a judge or a curator about a pair.

The functions accept a float or a tensor, so that the review page needs no torch.
"""

from typing import TYPE_CHECKING

from melt_plugin.matching.scoring.calibration import compute_match_probability
from melt_plugin.matching.selection.policy import DEFAULT_THRESHOLD

if TYPE_CHECKING:
    from torch import Tensor


def compute_query_utility[T: (float, "Tensor")](confidence: T, threshold: float | None = None) -> T:
    """Return the expected loss that a correct answer avoids. Higher values are asked first.

    It is the probability that the pair is on the wrong side of `threshold`, times the cost of that error.
    """
    cutoff = threshold if threshold is not None and 0 < threshold < 1 else DEFAULT_THRESHOLD
    probability, cost = compute_match_probability(confidence), compute_match_probability(cutoff)
    loss_if_rejected, loss_if_accepted = probability * (1 - cost), (1 - probability) * cost
    utility: T = loss_if_rejected * (confidence < cutoff) + loss_if_accepted * (confidence >= cutoff)
    return utility
