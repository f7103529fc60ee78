"""Exact nearest-neighbour search by inner product, in batches of queries."""

import torch
from torch import Tensor
from torch.nn import functional as F

from melt_plugin.compute.tensors.device import compute_batch_size, get_half_dtype

_BLOCK_SIZE = 32


@torch.no_grad()
def search_exact(queries: Tensor, keys: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Return the inner products and indices of each query's `count` nearest keys, nearest first.

    The top keys are in the blocks with the highest maxima, so only those blocks are sorted.
    """
    key_count = len(keys)
    count = min(count, key_count)
    dtype = torch.float16 if keys.is_cuda else get_half_dtype(keys.device)
    keys = F.pad(keys.to(dtype), (0, 0, 0, -key_count % _BLOCK_SIZE))
    block_count = len(keys) // _BLOCK_SIZE
    offsets = torch.arange(_BLOCK_SIZE, device=keys.device) * block_count
    batch_rows = max(
        1, min(len(queries), max(128, compute_batch_size(keys.device, keys.element_size() * len(keys))))
    )
    # Preallocate the results: small allocations between large temporaries would fragment the heap.
    buffer = keys.new_empty(batch_rows, len(keys))
    products = torch.empty(len(queries), count, device=keys.device)
    indices = torch.empty_like(products, dtype=torch.int64)
    for start in range(0, len(queries), batch_rows):
        batch = queries[start : start + batch_rows].to(dtype)
        scores = torch.mm(batch, keys.T, out=buffer[: len(batch)])
        scores[:, key_count:] = -torch.inf
        # Blocks are strided (every n-th key), so that their maxima are computed with SIMD.
        top_blocks = (
            scores.view(len(batch), _BLOCK_SIZE, block_count)
            .amax(1)
            .topk(min(count, block_count), sorted=False)
            .indices
        )
        columns = (top_blocks[:, :, None] + offsets).flatten(1)
        top = scores.gather(1, columns).float().topk(count)
        products[start : start + batch_rows] = top.values
        indices[start : start + batch_rows] = columns.gather(1, top.indices)
    return products, indices
