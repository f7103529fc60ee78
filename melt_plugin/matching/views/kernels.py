"""RoBERTa-INT's interaction between two lists, with dual RBF-kernel aggregation (formulas 3 to 5)."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from melt_plugin.compute.tensors.device import compute_batch_size
from melt_plugin.compute.tensors.ragged import RaggedIndex

KERNEL_COUNT = 20
SIGMA = 0.1
#: A kernel's value is floored here before its logarithm is taken, as in BERT-INT.
LOG_FLOOR = math.log(1e-10)


@dataclass(frozen=True)
class ItemLists:
    """Each entity's neighbours or values: rows of a vector table, and rows of a table of mask vectors."""

    lists: RaggedIndex
    item: Tensor
    mask: Tensor


def compute_kernel_means(device: torch.device) -> Tensor:
    return (torch.arange(KERNEL_COUNT, device=device) + 0.5) / KERNEL_COUNT


def compute_interaction(
    left: ItemLists, right: ItemLists, source: Tensor, target: Tensor, vectors: Tensor, masks: Tensor | None
) -> Tensor:
    """Return features (pairs, 2 * KERNEL_COUNT): mean log-kernel values of row maxima, then column maxima.

    `vectors` and `masks` have unit rows. The paper pads each list with zeros, so no maximum is negative and
    an empty list has all-zero features. Here pairs are grouped by size to minimize padding.
    """
    features = torch.zeros(len(source), 2 * KERNEL_COUNT, device=source.device)
    left_lists, right_lists = left.lists[source], right.lists[target]
    shapes = _round_up_to_power_of_two(left_lists.sizes) << 32 | _round_up_to_power_of_two(right_lists.sizes)
    sorted_shapes, order = shapes.sort(stable=True)
    distinct, counts = torch.unique_consecutive(sorted_shapes, return_counts=True)
    for shape, members in zip(distinct.tolist(), order.split(counts.tolist()), strict=True):
        rows, columns = shape >> 32, shape & (2**32 - 1)
        width = vectors.shape[1] + (0 if masks is None else masks.shape[1]) + KERNEL_COUNT
        for batch in members.split(
            compute_batch_size(source.device, 8 * ((rows + columns) * width + rows * columns))
        ):
            left_index, left_valid = left_lists[batch].pad_indices(rows)
            right_index, right_valid = right_lists[batch].pad_indices(columns)
            if left_valid.any() and right_valid.any():
                matrix = vectors[left.item[left_index]] @ vectors[right.item[right_index]].mT
                if masks is not None:
                    matrix *= masks[left.mask[left_index]] @ masks[right.mask[right_index]].mT
                matrix = matrix.float().clamp_(min=0) * left_valid[:, :, None] * right_valid[:, None, :]
            else:
                matrix = features.new_zeros(len(batch), rows, columns)
            features[batch] = torch.cat(
                [_pool_kernels(matrix.amax(2), left_valid), _pool_kernels(matrix.amax(1), right_valid)], dim=1
            )
    return features


def _round_up_to_power_of_two(sizes: Tensor) -> Tensor:
    """Return the smallest power of two that is at least each of `sizes`."""
    return 1 << sizes.clamp(min=1).double().log2().ceil().long()


def _pool_kernels(row_maxima: Tensor, valid: Tensor) -> Tensor:
    """Return the mean log-kernel values of `row_maxima` where `valid`. A log-Gaussian needs no `exp`."""
    log_kernels = (
        (row_maxima[:, :, None] - compute_kernel_means(row_maxima.device)).square_() * (-0.5 / SIGMA**2)
    ).clamp_(min=LOG_FLOOR)
    return (log_kernels * valid[:, :, None]).sum(1) / valid.sum(1, keepdim=True).clamp(min=1)
