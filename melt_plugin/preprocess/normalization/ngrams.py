"""TF-IDF vectors of character n-grams, which are robust to typos and to split or joined words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from melt_plugin.compute.tensors.hashing import hash_integers
from melt_plugin.compute.tensors.pairs import pack_ids, unpack_ids
from melt_plugin.compute.tensors.ragged import (
    RaggedIndex,
    group_keys,
    rank_by_group,
    sort_unique,
    split_batches,
    sum_by_group,
)

#: The maximum number of n-grams per vector. Those of highest weight are kept.
_MAX_NGRAMS = 256
HASH_BUCKET_COUNT = 2**21
_HASH_BASE = 8191
#: The element count of the dense buffer that holds one batch of vectors.
_DENSE_BUFFER_SIZE = 2**21
_NGRAM_SIZE = 3


@dataclass(frozen=True)
class NgramVectors:
    """Sparse vectors. Only n-grams that occur in both graphs are stored, but all count towards `norm`."""

    lists: RaggedIndex
    ngram: Tensor
    weight: Tensor
    #: By vector: the sum of the squared weights that are not stored, and the full L2 norm.
    unshared_squares: Tensor
    norm: Tensor
    width: int

    def compute_products(self, left: Tensor, right: Tensor) -> Tensor:
        """Return the inner product of each source vector in `left` with the target vector in `right`."""
        left, order = left.sort(stable=True)
        distinct, row = torch.unique_consecutive(left, return_inverse=True)
        batch_rows = max(1, _DENSE_BUFFER_SIZE // (self.width + 1))
        buffer, products = self.weight.new_zeros(batch_rows * self.width), self.norm.new_zeros(len(left))
        ends = torch.bincount(row // batch_rows).cumsum(0).tolist()
        for batch, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
            list_index, entry = self.lists[distinct[batch * batch_rows : (batch + 1) * batch_rows]].flatten()
            indices = list_index * self.width + self.ngram[entry]
            buffer[indices] = self.weight[entry]
            right_lists, offsets = (
                self.lists[right[order[start:end]]],
                row[start:end] % batch_rows * self.width,
            )
            for batch_slice in split_batches(right_lists.sizes, 16):
                list_index, entry = right_lists[batch_slice].flatten()
                buffer_indices = (
                    offsets[batch_slice].index_select(0, list_index).add_(self.ngram.index_select(0, entry))
                )
                terms = (
                    buffer.index_select(0, buffer_indices).float().mul_(self.weight.index_select(0, entry))
                )
                products[order[start:end][batch_slice]] = sum_by_group(
                    terms, list_index, batch_slice.stop - batch_slice.start
                )
            buffer[indices] = 0
        return products

    def compute_cosines(self, left: Tensor, right: Tensor) -> Tensor:
        return self.compute_products(left, right) / (self.norm[left] * self.norm[right]).clamp(min=1e-9)

    def sum_by_owner(self, owner: Tensor, vector: Tensor, factor: Tensor, owner_count: int) -> "NgramVectors":
        """Return each owner's sum of vectors, weighted by `factor`. Rows must be sorted by `owner`."""
        rows = RaggedIndex.from_owners(owner, owner_count)

        def iterate_batches() -> Iterator[tuple[Tensor, Tensor, Tensor]]:
            for batch_slice in split_batches(sum_by_group(self.lists.sizes[vector], owner, owner_count), 32):
                list_index, row = rows[batch_slice].flatten()
                item, entry = self.lists[vector[row]].flatten()
                codes, index = group_keys(
                    pack_ids(list_index[item] + batch_slice.start, self.ngram[entry].long())
                )
                yield (
                    *unpack_ids(codes),
                    sum_by_group(self.weight[entry] * factor[row][item], index, len(codes)),
                )

        return _assemble_vectors(
            iterate_batches(),
            sum_by_group(self.unshared_squares[vector] * factor**2, owner, owner_count),
            self.width,
        )


def build_ngram_vectors(texts: Sequence[str], entity_counts: Tensor, in_target: Tensor) -> NgramVectors:
    """Build a vector for each of `texts`. `entity_counts` is the number of entities that have each text."""
    hashed, entity_counts = list(hash_ngrams(texts, _NGRAM_SIZE, entity_counts.device)), entity_counts.int()
    side_counts = entity_counts.new_zeros(2, HASH_BUCKET_COUNT)
    for text, ngram in hashed:
        side_counts.view(-1).index_add_(0, ngram + HASH_BUCKET_COUNT * in_target[text], entity_counts[text])
    shared, frequencies = torch.minimum(*side_counts) > 0, torch.add(*side_counts)
    idf = (frequencies.max() / frequencies.clamp_(min=1)).log1p_()
    columns = shared.cumsum(0, dtype=torch.int32).sub_(1)
    unshared_squares = idf.new_zeros(len(texts))
    for text, ngram in hashed:
        unshared_squares += sum_by_group(idf[ngram] ** 2 * ~shared[ngram], text, len(texts))

    def iterate_batches() -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        while hashed:
            text, ngram = hashed.pop(0)
            text, ngram = text[shared[ngram]], ngram[shared[ngram]]
            yield text.long(), columns[ngram], idf[ngram]

    return _assemble_vectors(iterate_batches(), unshared_squares, int(shared.sum()))


def _assemble_vectors(
    batches: Iterable[tuple[Tensor, Tensor, Tensor]], unshared_squares: Tensor, width: int
) -> NgramVectors:
    """Build vectors from `batches` of (vector, n-gram, weight) entries, sorted by vector."""
    sizes, squares, ngrams, weights = (
        torch.zeros_like(unshared_squares, dtype=torch.int64),
        unshared_squares.clone(),
        [],
        [],
    )
    for vector, ngram, weight in batches:
        oversized = (torch.bincount(vector)[vector] > _MAX_NGRAMS).nonzero()[:, 0]
        if len(oversized):
            keep = torch.ones_like(vector, dtype=torch.bool)
            keep[oversized] = rank_by_group(weight[oversized], vector[oversized]) < _MAX_NGRAMS
            vector, ngram, weight = vector[keep], ngram[keep], weight[keep]
        sizes += torch.bincount(vector, minlength=len(sizes))
        squares += sum_by_group(weight**2, vector, len(sizes))
        ngrams.append(ngram.int())
        weights.append(weight.half())
    return NgramVectors(
        RaggedIndex.from_sizes(sizes),
        torch.cat(ngrams),
        torch.cat(weights),
        unshared_squares,
        squares.sqrt(),
        width,
    )


def hash_ngrams(texts: Sequence[str], size: int, device: torch.device) -> Iterator[tuple[Tensor, Tensor]]:
    """Yield batches of (text index, hash) for the distinct n-grams of length `size`. Spaces are ignored."""
    counts = [max(size, len(text) - text.count(" ") + 2) for text in texts]
    lengths = torch.tensor(counts, dtype=torch.int64, device=device)
    for batch_slice in split_batches(lengths, 16):
        padded = (
            "".join([f" {text.replace(' ', '')} ".ljust(size) for text in texts[batch_slice]]) + " " * size
        )
        code_points = np.frombuffer(padded.encode("utf-32-le"), dtype=np.uint32).astype(np.int64)
        windows = torch.from_numpy(code_points).to(device).unfold(0, size, 1)
        text, start = RaggedIndex(
            RaggedIndex.from_sizes(lengths[batch_slice]).starts, lengths[batch_slice] - size + 1
        ).flatten()
        code = (windows * windows.new_tensor([_HASH_BASE**position for position in range(size)])).sum(1)[
            start
        ]
        text, ngram = unpack_ids(
            sort_unique(pack_ids(text + batch_slice.start, hash_integers(code) & (HASH_BUCKET_COUNT - 1)))
        )
        yield text.int(), ngram.int()
