"""Tests that need a real GPU. `benchmarks/gpu.py` also runs them, on Python 3.12."""

from pathlib import Path

import pytest
import torch
from torch.nn import functional as F

import melt_plugin
from melt_plugin.compute.tensors.exact_search import search_exact

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
EXAMPLES = [Path(__file__).parents[1] / "examples" / name for name in ("library.ttl", "bookshop.ttl")]


@pytest.mark.parametrize("settings", [{}, {"effort": "best"}, {"method": "amd"}, {"subsumption": True}])
def test_cpu_and_gpu_produce_same_alignment(settings):
    cpu_confidences, gpu_confidences = (
        {(cell.source, cell.relation, cell.target): cell.confidence for cell in alignment}
        for alignment in (melt_plugin.match(*EXAMPLES, device=name, **settings) for name in ("cpu", "cuda"))
    )
    assert gpu_confidences
    assert gpu_confidences == pytest.approx(cpu_confidences, abs=0.03)


@pytest.mark.parametrize(
    ("queries", "keys", "width"),
    [(3, 5, 384), (700, 70_001, 384), (9_001, 130_003, 768), (9_001, 130_003, 300)],
)
def test_gpu_nearest_neighbour_search_is_exact(queries, keys, width):
    torch.manual_seed(0)
    queries, keys = (
        F.normalize(torch.randn(count, width, device="cuda")).half() for count in (queries, keys)
    )
    products, indices = search_exact(queries, keys, 10)
    all_products = queries @ keys.T
    torch.testing.assert_close(
        products, all_products.topk(min(10, len(keys))).values.float(), atol=1e-3, rtol=0
    )
    torch.testing.assert_close(products, all_products.gather(1, indices).float(), atol=1e-3, rtol=0)
    assert (indices.sort().values.diff() > 0).all()
