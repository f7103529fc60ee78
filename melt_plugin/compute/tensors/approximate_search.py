"""Nearest-neighbour search that scans low-dimensional projections if the input is large."""

import torch
from torch import Tensor
from torch.nn import functional as F

from melt_plugin.compute.tensors.exact_search import search_exact
from melt_plugin.compute.tensors.ragged import dot_rows

#: Exact search is used up to this many query-key products, and always on a GPU.
_MAX_EXACT_PRODUCTS = 4e7
#: The number of keys that the projection is fitted to. With fewer keys, or half as many queries,
#: exact search is faster.
_SAMPLE_SIZE = 2000
#: Vectors are shortened by the first factor, or by the second above `_MAX_FINE_PRODUCTS`.
_FINE_REDUCTION, _COARSE_REDUCTION = 4, 6
_MAX_FINE_PRODUCTS = 5e8
#: Each block of this many keys yields one candidate.
_BLOCK_SIZE = 32
#: Projections are scaled to this norm and rounded, so that their products are exact in float32.
_QUANTIZED_NORM = 256
#: The scores of one tile of queries by blocks fit the CPU cache.
_TILE_QUERIES, _TILE_BLOCKS = 256, 32


def search_nearest(queries: Tensor, keys: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Return the same as `search_exact`, using exact or approximate search by input size and device."""
    is_small = len(queries) * len(keys) <= _MAX_EXACT_PRODUCTS or 2 * len(queries) < _SAMPLE_SIZE
    is_small |= len(keys) < max(_SAMPLE_SIZE, _BLOCK_SIZE * _count_candidates(count))
    return (search_exact if is_small or keys.is_cuda else search_approximate)(queries, keys, count)


def _count_candidates(count: int) -> int:
    """Return how many keys are reranked by exact product to find the nearest `count`."""
    return 4 * count + 16


def search_approximate(queries: Tensor, keys: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Scan the principal components of all `keys`, and rerank the nearest. No step is random.

    Every key is scanned: name vectors cluster poorly, so an inverted file or graph index has too low recall.
    """
    reduction = _COARSE_REDUCTION if len(queries) * len(keys) > _MAX_FINE_PRODUCTS else _FINE_REDUCTION
    basis = _fit_basis(keys[:: max(1, len(keys) // _SAMPLE_SIZE)], keys.shape[1] // reduction)
    tiles, tile_indices = _build_tiles(_quantize_vectors(keys @ basis))
    maxima = keys.new_empty(len(tiles), _TILE_BLOCKS, _TILE_QUERIES)
    buffer = keys.new_empty(tiles.shape[1], _TILE_QUERIES)
    products, indices = torch.empty(len(queries), count), torch.empty(len(queries), count, dtype=torch.int64)
    for start in range(0, len(queries), _TILE_QUERIES):
        batch_slice = slice(start, start + _TILE_QUERIES)
        batch = queries[batch_slice]
        padding = (0, 0, 0, _TILE_QUERIES - len(batch))
        codes = F.pad(F.pad(_quantize_vectors(batch @ basis) * _BLOCK_SIZE, (0, 1), value=1), padding).T
        for tile, tile_maxima in zip(tiles, maxima, strict=True):
            torch.amax(
                torch.mm(tile, codes, out=buffer).view(_BLOCK_SIZE, _TILE_BLOCKS, -1), 0, out=tile_maxima
            )
        block_scores = maxima.flatten(0, 1).T[: len(batch)].contiguous()
        scores, blocks = block_scores.topk(_count_candidates(count), sorted=False)
        candidates = tile_indices[blocks, scores.long() % _BLOCK_SIZE]
        query_index = torch.arange(len(batch)).repeat_interleave(candidates.shape[1])
        top = dot_rows(batch, query_index, candidates.flatten(), keys).view(candidates.shape).topk(count)
        products[batch_slice], indices[batch_slice] = top.values, candidates.gather(1, top.indices)
    return products, indices


def _fit_basis(sample: Tensor, width: int) -> Tensor:
    """Return `width` orthonormal columns near the principal subspace of `sample`, by subspace iteration."""
    basis = sample[:: max(1, len(sample) // width)][:width].T
    for _ in range(3):
        basis = torch.linalg.qr(sample.T @ (sample @ basis)).Q
    return basis


def _quantize_vectors(vectors: Tensor) -> Tensor:
    return F.normalize(vectors).mul_(_QUANTIZED_NORM).round_()


def _build_tiles(codes: Tensor) -> tuple[Tensor, Tensor]:
    """Return the keys' `codes` in tiles, and the key indices of shape (blocks, `_BLOCK_SIZE`).

    A last column holds each key's position in its block. A query's code is a multiple of `_BLOCK_SIZE` and
    has 1 there, so the maximum product of a block also tells which key reached it. Blocks are strided, as
    similar names are often adjacent.
    """
    tile_size = _BLOCK_SIZE * _TILE_BLOCKS
    slots = torch.arange(len(codes) + -len(codes) % tile_size).view(_BLOCK_SIZE, -1)
    position = (
        torch.arange(float(_BLOCK_SIZE))[:, None].expand_as(slots).masked_fill(slots >= len(codes), -(2**23))
    )
    indices = slots.clamp(max=len(codes) - 1)
    rows = torch.cat([codes[indices], position[:, :, None]], 2)
    return rows.unflatten(1, (-1, _TILE_BLOCKS)).transpose(0, 1).flatten(1, 2), indices.T
