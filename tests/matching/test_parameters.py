"""The parameter table, and the script that searches its weights."""

import ast
import runpy
from pathlib import Path

import pytest
import torch

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.scoring import parameters
from melt_plugin.matching.scoring.reweighting import fit_logistic, fit_to_evidence

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "fit_parameters.py"


def test_table_has_at_most_100_numbers():
    nodes = ast.walk(ast.parse(Path(parameters.__file__).read_text(encoding="utf-8")))
    constants = [node.value for node in nodes if isinstance(node, ast.Constant)]
    assert sum(type(value) in (int, float) and value != 0 for value in constants) <= 100


def test_search_lowers_weight_that_only_adds_errors_and_is_reproducible():
    script = runpy.run_path(str(SCRIPT))
    ids, is_right = torch.arange(20), torch.arange(20) < 10
    terms = torch.zeros(20, len(script["list_weights"]()))
    terms[~is_right, 0] = 10
    sample = script["Sample"](Pairs.from_ids(ids, ids + 20), torch.ones(20), terms, is_right, ~is_right, 10)
    factors = script["search_factors"]([sample], 300, seed=0)
    assert (sample.compute_f1(factors**0), sample.compute_f1(factors)) == pytest.approx((2 / 3, 1))
    assert (factors[1:] == 1).all()
    assert factors.equal(script["search_factors"]([sample], 300, seed=0))


def test_reweighting_recovers_weights_from_labels_and_from_noisy_evidence():
    generator, expected = torch.Generator().manual_seed(0), torch.tensor([2.0, -1.0])
    features = torch.randn(4000, 2, generator=generator)
    labels = torch.bernoulli((features @ expected).sigmoid(), generator=generator)
    is_flipped = torch.rand(4000, generator=generator) < 0.1
    evidence = torch.where(labels.bool() ^ is_flipped, 0.9, 0.1).logit()
    assert torch.allclose(fit_logistic(features, labels, 10), expected, atol=0.2)
    assert torch.allclose(fit_to_evidence(features, evidence, 10, em_steps=30), expected, atol=0.3)
