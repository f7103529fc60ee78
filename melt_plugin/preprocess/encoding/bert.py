"""BERT, RoBERTa and XLM-RoBERTa, implemented directly on their weights."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional as F

from melt_plugin.compute.tensors.device import disable_cudnn_attention
from melt_plugin.preprocess.encoding.int8 import Int8Linear

#: Applies the named linear layers to one input.
type ApplyLinears = Callable[[Tensor, tuple[str, ...]], Sequence[Tensor]]

#: The linear layers of one transformer layer.
_LINEAR_LAYER_NAMES = [
    *(f"attention/self/{part}" for part in ("query", "key", "value")),
    *(f"{part}/dense" for part in ("attention/output", "intermediate", "output")),
]


class Bert(nn.Module):
    """Runs without transformers, which takes longer to import than a small match takes.

    Batches of all lengths share each matrix product. `first_token` pools by the first token, not the mean.
    """

    def __init__(self, config: dict[str, Any], weights: dict[str, Tensor], *, first_token: bool) -> None:
        super().__init__()
        self.config, self.first_token = config, first_token
        self.head_count: int = config["num_attention_heads"]
        self.layer_count: int = config["num_hidden_layers"]
        self.width: int = config["hidden_size"]
        self.epsilon: float = config.get("layer_norm_eps", 1e-12)
        self.hidden_dropout: float = config.get("hidden_dropout_prob", 0.1)
        self.attention_dropout: float = config.get("attention_probs_dropout_prob", 0.1)
        self.first_position: int = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        self.max_length: int = config["max_position_embeddings"] - self.first_position
        self.weights = nn.ParameterDict()
        for name, weight in weights.items():
            name = name.removeprefix("bert.").removeprefix("roberta.")
            if name.startswith(("embeddings.", "encoder.")) and weight.is_floating_point():
                name = name.replace(".gamma", ".weight").replace(".beta", ".bias").replace(".", "/")
                self.weights[name] = nn.Parameter(weight, requires_grad=False)
        required = [f"embeddings/{table}_embeddings" for table in ("word", "position", "token_type")]
        required += [
            f"encoder/layer/{index}/{sublayer}"
            for index in range(self.layer_count)
            for sublayer in _LINEAR_LAYER_NAMES
        ]
        check_missing_weights([name for name in required if f"{name}/weight" not in self.weights])

    @property
    def token_vectors(self) -> Tensor:
        vectors: Tensor = self.weights["embeddings/word_embeddings/weight"]
        return vectors

    def cast_weights(self, dtype: torch.dtype) -> None:
        """Cast the layers to `dtype`.

        The token embeddings stay memory-mapped, because most rows are never read.
        """
        for name, weight in self.weights.items():
            if "word_embeddings" not in name:
                weight.data = weight.data.to(dtype)

    def get_top_layer_parameters(self, layer_count: int) -> list[nn.Parameter]:
        prefixes = tuple(
            f"encoder/layer/{index}/" for index in range(self.layer_count - layer_count, self.layer_count)
        )
        return [weight for name, weight in self.weights.items() if name.startswith(prefixes)]

    def get_tensors(self) -> dict[str, Tensor]:
        return {name.replace("/", "."): weight.data for name, weight in self.weights.items()}

    def save(self, directory: Path) -> None:
        (directory / "config.json").write_text(json.dumps(self.config, indent=2), encoding="utf-8")
        save_file(self.get_tensors(), directory / "model.safetensors", {"format": "pt"})

    def forward(self, batches: Sequence[Tensor]) -> Tensor:
        """Return (texts, width) for `batches` of token ids, each (texts, tokens) without padding."""
        states = self._run_layers(
            batches, self._apply_linears, first_only=self.first_token and not self.training
        )
        return torch.cat([state[:, : 1 if self.first_token else None].float().mean(1) for state in states])

    def _run_layers(
        self, batches: Sequence[Tensor], apply_linears: ApplyLinears, *, first_only: bool
    ) -> list[Tensor]:
        def add_residual(state: Tensor, update: Tensor, name: str) -> Tensor:
            return self._apply_layer_norm(
                state + self._apply_dropout(apply_linears(update, (f"{name}/dense",))[0]), name
            )

        positions = self.weights["embeddings/position_embeddings/weight"][self.first_position :]
        tokens = [F.embedding(ids, self.token_vectors) + positions[: ids.shape[1]] for ids in batches]
        state = torch.cat([batch.flatten(0, 1) for batch in tokens])
        state = state + self.weights["embeddings/token_type_embeddings/weight"][0]
        state = self._apply_dropout(self._apply_layer_norm(state.to(positions.dtype), "embeddings"))
        for index in range(self.layer_count):
            layer = f"encoder/layer/{index}"
            attended = self._apply_attention(
                apply_linears(state, tuple(f"{layer}/{sublayer}" for sublayer in _LINEAR_LAYER_NAMES[:3])),
                batches,
            )
            if first_only and index == self.layer_count - 1:
                state, attended = (
                    torch.cat([s[:, 0] for s in _split_batches(tensor, batches)])
                    for tensor in (state, attended)
                )
                batches = [ids[:, :1] for ids in batches]
            state = add_residual(state, attended, f"{layer}/attention/output")
            intermediate = F.gelu(apply_linears(state, (f"{layer}/intermediate/dense",))[0])
            state = add_residual(state, intermediate, f"{layer}/output")
        return _split_batches(state, batches)

    def _apply_attention(self, projected: Sequence[Tensor], batches: Sequence[Tensor]) -> Tensor:
        # On sequences this short, the CPU's attention kernel is twice as fast in float32 as in bfloat16.
        dtype = projected[0].dtype if projected[0].is_cuda else torch.float32
        projections = [
            _split_batches(projection.to(dtype).unflatten(1, (self.head_count, -1)), batches)
            for projection in projected
        ]
        dropout = self.attention_dropout if self.training else 0.0
        with disable_cudnn_attention():
            attended = [
                F.scaled_dot_product_attention(
                    query.transpose(1, 2), key.transpose(1, 2), value.transpose(1, 2), dropout_p=dropout
                )
                for query, key, value in zip(*projections, strict=True)
            ]
        concatenated = torch.cat([batch.transpose(1, 2).reshape(-1, self.width) for batch in attended])
        return concatenated.to(self.weights["embeddings/LayerNorm/weight"].dtype)

    def _apply_dropout(self, state: Tensor) -> Tensor:
        return F.dropout(state, self.hidden_dropout) if self.training else state

    def _apply_linears(self, state: Tensor, names: tuple[str, ...]) -> Sequence[Tensor]:
        return [F.linear(state, self.weights[f"{n}/weight"], self.weights[f"{n}/bias"]) for n in names]

    def _apply_layer_norm(self, state: Tensor, name: str) -> Tensor:
        weight, bias = (
            self.weights[f"{name}/LayerNorm/{parameter_name}"] for parameter_name in ("weight", "bias")
        )
        return F.layer_norm(state, state.shape[1:], weight, bias, self.epsilon)


class Int8Bert(Bert):
    """A float32 model with int8 matrix products, calibrated on the token ids in `sample`.

    For inference only.
    """

    def __init__(self, model: Bert, sample: Tensor) -> None:
        super().__init__(model.config, model.get_tensors(), first_token=model.first_token)
        self._sample = sample
        self.eval()

    def _apply_linears(self, state: Tensor, names: tuple[str, ...]) -> Sequence[Tensor]:
        return self._quantized_layers[names](state).chunk(len(names), dim=1)

    @cached_property
    def _quantized_layers(self) -> dict[tuple[str, ...], Int8Linear]:
        """The quantized layers, built lazily because a small or cached task never needs them."""
        quantized_layers = {}

        def calibrate_layer(state: Tensor, names: tuple[str, ...]) -> Sequence[Tensor]:
            weight = torch.cat([self.weights[f"{name}/weight"] for name in names])
            bias = torch.cat([self.weights[f"{name}/bias"] for name in names])
            # Most intermediate activations are zero, so this small sample cannot calibrate their columns.
            quantized_layers[names] = Int8Linear(
                weight, bias, state if state.shape[1] == self.width else None
            )
            return Bert._apply_linears(self, state, names)

        self._run_layers([self._sample], calibrate_layer, first_only=False)
        return quantized_layers


def _split_batches(state: Tensor, batches: Sequence[Tensor]) -> list[Tensor]:
    chunks = torch.split(state, [ids.numel() for ids in batches])
    return [torch.unflatten(chunk, 0, ids.shape) for chunk, ids in zip(chunks, batches, strict=True)]


def check_missing_weights(missing: list[str]) -> None:
    if missing:
        raise ValueError(f"its weights lack {min(missing).replace('/', '.')}")
