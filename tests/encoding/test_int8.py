"""The encoder's int8 matrix products."""

import os
import subprocess
import sys

import pytest
import torch
from torch.nn import functional as F

from melt_plugin.common.progress import ignore_progress
from melt_plugin.preprocess.encoding import encoder as encoders
from melt_plugin.preprocess.encoding import model
from melt_plugin.preprocess.encoding.defaults import ENGLISH_MODEL
from melt_plugin.preprocess.encoding.int8 import Int8Linear
from roberta_int import tiny

CPU = torch.device("cpu")
TEXTS = [
    f"{side} {part}" for side in ("left", "wall of the", "") for part in ("kidney", "aorta", "third rib")
]

pytestmark = pytest.mark.skipif(
    torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"), reason="8 bits are used on x86 only"
)


@pytest.fixture
def int8_loader(monkeypatch):
    """A function that loads a model as on a processor without bfloat16."""
    monkeypatch.setattr(encoders, "prefers_int8", lambda *_: True)
    return lambda name: encoders.load_encoder.__wrapped__(str(name), CPU)


def test_int8_vectors_are_close_to_float_and_independent_of_batch(int8_loader):
    exact, quantized = encoders.read_encoder(ENGLISH_MODEL, CPU), int8_loader(ENGLISH_MODEL)
    vectors = quantized.encode(TEXTS, int8=True)
    assert 0.99 < (vectors * exact.encode(TEXTS)).sum(1).min() < 0.9995
    torch.testing.assert_close(torch.cat([quantized.encode([text], int8=True) for text in TEXTS]), vectors)


def test_int8_is_used_only_for_large_inputs_regardless_of_cache(int8_loader, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(model, "MIN_INT8_TEXT_COUNT", len(TEXTS))
    encoder = int8_loader(ENGLISH_MODEL)
    for cache in (False, True):
        for texts, int8 in ((TEXTS[:3], False), (TEXTS, True), (TEXTS[3:], False)):
            actual = model.Model(encoder, cache=cache).encode(texts, ignore_progress)
            torch.testing.assert_close(actual, encoder.encode(texts, int8=int8), atol=2e-4, rtol=0)


def test_missing_int8_operators_fall_back_to_float(int8_loader, monkeypatch):
    monkeypatch.setattr(torch.ops, "onednn", None)
    monkeypatch.setattr(encoders, "is_int8_available", encoders.is_int8_available.__wrapped__)
    assert int8_loader(ENGLISH_MODEL).int8 is None


def test_non_default_models_are_not_quantized(int8_loader, tmp_path):
    assert int8_loader(tiny.write_encoder(tmp_path / "tiny")).int8 is None


def test_calibration_sample_reduces_error_from_outlier_column():
    torch.manual_seed(0)
    weight, bias, rows = torch.randn(32, 64), torch.randn(32), torch.randn(100, 64)
    rows[:, 0] *= 100
    weight[:, 0] /= 100
    exact = F.linear(rows, weight, bias)
    errors = [(Int8Linear(weight, bias, sample)(rows) - exact).norm() for sample in (None, rows[:20])]
    assert errors[1] < 0.02 * exact.norm() < errors[0] / 5


def test_avx2_selects_int8_and_maximal_sums_do_not_saturate():
    program = """
import torch
from melt_plugin.preprocess.encoding.int8 import Int8Linear
from melt_plugin.compute.tensors.device import prefers_int8

assert prefers_int8(torch.device("cpu"), 384) and not prefers_int8(torch.device("cuda"), 384)
rows = torch.tensor([1.0, -1.0, 0.0]).repeat(16)[:, None].repeat(1, 256)
torch.testing.assert_close(Int8Linear(rows, torch.zeros(48))(rows), rows @ rows.T)
"""
    avx2_environment = {"ATEN_CPU_CAPABILITY": "avx2", "ONEDNN_MAX_CPU_ISA": "AVX2"}
    subprocess.run([sys.executable, "-c", program], env=os.environ | avx2_environment, check=True)
