import pytest
import torch
from torch.nn import functional as F

from melt_plugin.compute.tensors.approximate_search import search_approximate
from melt_plugin.compute.tensors.exact_search import search_exact


def make_unit_vectors(count, width, seed):
    return F.normalize(torch.randn(count, width, generator=torch.Generator().manual_seed(seed)))


@pytest.mark.parametrize(("keys", "count"), [(1, 5), (31, 8), (33, 40), (5000, 8)])
def test_exact_search_matches_full_sort(keys, count):
    queries, keys = make_unit_vectors(300, 16, 0), make_unit_vectors(keys, 16, 1)
    products = queries @ keys.T
    top_products, indices = search_exact(queries, keys, count)
    expected = products.topk(min(count, len(keys))).values
    for values in (top_products, products.gather(1, indices)):
        torch.testing.assert_close(values, expected, atol=0.02, rtol=0)
    assert all(len(set(row)) == len(row) for row in indices.tolist())


@pytest.mark.parametrize("key_count", [2049, 3072])
def test_approximate_search_returns_distinct_keys_with_exact_products(key_count):
    """All products are negative, so a padding row would outrank every key."""
    queries, keys = -make_unit_vectors(300, 32, 0).abs(), make_unit_vectors(key_count, 32, 1).abs()
    products, indices = search_approximate(queries, keys, 8)
    torch.testing.assert_close(products, (queries @ keys.T).gather(1, indices))
    assert all(len(set(row)) == 8 for row in indices.tolist())


def test_approximate_search_finds_near_duplicates_deterministically():
    keys = make_unit_vectors(12_000, 128, 0)
    queries = F.normalize(keys[:500] + 0.4 * make_unit_vectors(500, 128, 1))
    _, indices = search_approximate(queries, keys, 4)
    assert (indices[:, 0] == torch.arange(500)).float().mean() >= 0.99
    assert torch.equal(search_approximate(queries, keys, 4)[1], indices)
