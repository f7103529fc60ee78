"""Similar-set search with count sketches, which avoids a join on shared items."""

import torch
from torch import Tensor
from torch.nn import functional as F

from melt_plugin.compute.tensors.approximate_search import search_nearest
from melt_plugin.compute.tensors.hashing import hash_integers
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import group_keys, max_by_group, sum_by_group

#: The error of a cosine is about 1 / sqrt(_SKETCH_WIDTH).
_SKETCH_WIDTH = 2048


def find_similar_sets(
    owner: Tensor, item: Tensor, weight: Tensor, is_right: Tensor, count: int
) -> tuple[Pairs, Tensor]:
    """Pair each owner with the `count` most similar owners of the other side.

    Return the pairs and their cosines.
    """
    hashes = hash_integers(item)
    bucket, weight = (hashes >> 1) % _SKETCH_WIDTH, weight * (2 * (hashes & 1) - 1)
    sides = []
    for side in (~is_right, is_right):
        owners, row = group_keys(owner[side])
        sketches = sum_by_group(weight[side], row * _SKETCH_WIDTH + bucket[side], len(owners) * _SKETCH_WIDTH)
        sides.append((owners, F.normalize(sketches.view(-1, _SKETCH_WIDTH))))
    (left, left_sketches), (right, right_sketches) = sides
    if not len(left) or not len(right):
        return Pairs(owner[:0]), weight[:0]
    forward_cosines, right_indices = search_nearest(left_sketches, right_sketches, count)
    backward_cosines, left_indices = search_nearest(right_sketches, left_sketches, count)
    directed_codes = (
        pack_ids(left[:, None], right[right_indices]),
        pack_ids(left[left_indices], right[:, None]),
    )
    codes, pair = group_keys(torch.cat([direction_codes.flatten() for direction_codes in directed_codes]))
    return Pairs(codes), max_by_group(
        torch.cat([forward_cosines.flatten(), backward_cosines.flatten()]), pair, len(codes)
    )
