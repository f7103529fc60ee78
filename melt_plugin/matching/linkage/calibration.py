"""Unsupervised calibration of the text and field weights on two tables.

A logistic model gives each weight a factor. It is fitted by expectation maximisation to the evidence from
`ExclusivityModel`.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import rank_by_group, sum_by_group
from melt_plugin.matching.linkage.comparison import Comparisons
from melt_plugin.matching.linkage.duplicates import detect_duplication
from melt_plugin.matching.linkage.exclusivity import ExclusivityModel
from melt_plugin.matching.scoring.parameters import RECORDS
from melt_plugin.matching.scoring.reweighting import fit_to_evidence
from melt_plugin.preprocess.normalization.records import Records

#: This many fields, most discriminative first, have their own factors. The remaining fields share one.
_MAX_FIELDS = 24
#: The maximum number of evenly spaced pairs used for fitting.
_MAX_SAMPLE_SIZE = 30_000
_EM_STEPS = 6
#: The standard deviation of a prior, relative to its mean.
_PRIOR_VARIATION = 0.4


class Calibration(NamedTuple):
    """Terms of the log-odds: `bias` and `text` by pair, and `weight` by comparison."""

    bias: Tensor
    text: Tensor
    weight: Tensor


def calibrate_weights(
    records: Records,
    pairs: Pairs,
    text_features: Tensor,
    comparisons: Comparisons,
    weight: Tensor,
    belief: Tensor,
    label_log_odds: Tensor,
) -> Calibration:
    """Fit the factors on `text_features` (cosine and hubness, of shape (pairs, 2)) and on each `weight`.

    `label_log_odds` is positive for the known matches among `pairs`, and negative for known non-matches.
    """
    importance = torch.bincount(comparisons.field, (belief[comparisons.pair] * weight.abs()))
    field_rank = rank_by_group(importance, torch.zeros_like(importance, dtype=torch.int64))
    slot = 2 * field_rank.clamp(max=_MAX_FIELDS)[comparisons.field] + (weight < 0)
    slot_count = 2 * min(len(importance), _MAX_FIELDS + 1)
    general = torch.column_stack([torch.ones_like(belief), text_features])
    field_priors = [RECORDS.agreement_factor, RECORDS.conflict_factor] * (slot_count // 2)
    mean = belief.new_tensor([RECORDS.bias, RECORDS.cosine_weight, RECORDS.hubness_weight, *field_priors])
    std_dev = mean.abs() * _PRIOR_VARIATION
    # Hubness correlates with having a better counterpart, so exclusivity cannot estimate its weight.
    std_dev[2] = 1

    def apply_factors(factors: Tensor) -> tuple[Calibration, Tensor]:
        terms = Calibration(factors[0], text_features @ factors[1:3], weight * factors[3:][slot])
        return terms, terms.bias + terms.text + sum_by_group(terms.weight, comparisons.pair, len(pairs))

    _, log_odds = apply_factors(mean)
    duplication = detect_duplication(pairs, log_odds, records.inputs.size)
    exclusivity = ExclusivityModel(records, pairs, [duplication.side] if duplication else [0, 1])
    evidence = exclusivity.compute_log_likelihood_ratio(log_odds + label_log_odds) + label_log_odds
    step = len(pairs) // _MAX_SAMPLE_SIZE + 1
    rows, sample_size = (comparisons.pair % step == 0).nonzero()[:, 0], len(general[::step])
    index = comparisons.pair[rows] // step * slot_count + slot[rows]
    field_features = sum_by_group(weight[rows], index, sample_size * slot_count).view(sample_size, slot_count)
    features = torch.cat([general[::step], field_features], dim=1)
    terms, log_odds = apply_factors(
        fit_to_evidence(features, evidence[::step], std_dev, mean, em_steps=_EM_STEPS)
    )
    # Beliefs compare matching a pair with leaving both its records unmatched.
    belief = (log_odds + exclusivity.compute_log_likelihood_ratio(log_odds)).sigmoid()
    return terms._replace(bias=terms.bias - exclusivity.compute_log_unmatched_rate(belief))
