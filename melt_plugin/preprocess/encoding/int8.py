"""Linear layers with 8-bit products, for inference on x86 processors.

They run on the oneDNN operators that torch's compiler uses for quantised models, which take plain int8
tensors. `torch.ao.nn.quantized` is deprecated, and gives a whole batch one scale.
"""

from functools import cache

import torch
from torch import Tensor

#: Without VNNI, two byte-by-weight products are summed in 16 bits, and 2 * 255 * 64 just fits.
_MAX_QUANTIZED_WEIGHT = 64
_ZERO_POINT = 128
_EPSILON = 1e-6
_FLOAT_OUTPUT_OPTIONS: dict[str, object] = {
    "bias": None,
    "output_scale": 1.0,
    "output_zero_point": 0,
    "output_dtype": torch.float32,
    "post_op_name": "none",
    "post_op_args": [],
    "post_op_algorithm": "",
}


class Int8Linear:
    """A linear layer with a quantization scale per input row, so a text's vector does not depend on its
    batch.
    """

    def __init__(self, weight: Tensor, bias: Tensor, sample: Tensor | None = None) -> None:
        """Quantize `weight`.

        A few outlier columns of a hidden state would leave the others few quantization levels. Given a
        `sample` of inputs, the columns are centred and half of their range, on a log scale, is moved into the
        weights.
        """
        self._input_transform = None
        if sample is not None:
            mean = sample.mean(0)
            column_scale = (sample - mean).abs().amax(0).clamp(min=0.01)
            column_scale = (column_scale / weight.square().sum(0).sqrt().clamp(min=_EPSILON)).sqrt()
            self._input_transform = -mean / column_scale, 1 / column_scale
            weight, bias = weight * column_scale, torch.addmv(bias, weight, mean)
        self._bias = bias
        self._weight_scales = _compute_max_abs(weight)[:, 0] / _MAX_QUANTIZED_WEIGHT
        self._weight_zero_points = torch.zeros(len(weight), dtype=torch.int64)
        # Adding 0.5 makes the truncating cast round. Adding a row is faster than adding a scalar.
        self._offset = torch.full(weight.shape[1:], _ZERO_POINT + 0.5)
        quantized = (weight / self._weight_scales[:, None]).round_().to(torch.int8)
        self._packed_weight = torch.ops.onednn.qlinear_prepack(quantized, None)

    def __call__(self, rows: Tensor) -> Tensor:
        if self._input_transform:
            shift, scale = self._input_transform
            rows = torch.addcmul(shift, rows, scale)
        row_scales = _compute_max_abs(rows) / (_ZERO_POINT - 1)
        # The cast to bytes is faster in two steps than in one.
        quantized = torch.addcmul(self._offset, rows, 1 / row_scales).to(torch.int16).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            quantized,
            1.0,
            _ZERO_POINT,
            self._packed_weight,
            self._weight_scales,
            self._weight_zero_points,
            **_FLOAT_OUTPUT_OPTIONS,
        )
        return torch.addcmul(self._bias, products, row_scales, out=products)


@cache
def is_int8_available() -> bool:
    """Return whether this build of torch has working int8 operators, which it does not document."""
    identity = torch.eye(16)
    try:
        return torch.allclose(Int8Linear(identity, torch.zeros(16))(identity), identity, atol=0.01)
    except (AttributeError, RuntimeError):
        return False


def _compute_max_abs(rows: Tensor) -> Tensor:
    return torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=_EPSILON)
