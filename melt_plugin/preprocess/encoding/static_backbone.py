"""A Model2Vec model: a table of token vectors, with no transformer."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F


class StaticBackbone(nn.Module):
    """A text's vector is the mean of its tokens' vectors."""

    max_length = 512

    def __init__(self, directory: Path) -> None:
        super().__init__()
        tensors = load_file(directory / "model.safetensors")
        if tensors.keys() != {"embeddings"}:
            raise ValueError("it is a static model with token weights or a quantised vocabulary")
        self.token_vectors = nn.Parameter(tensors["embeddings"], requires_grad=False)
        self.width = self.token_vectors.shape[1]

    def cast_weights(self, dtype: torch.dtype) -> None:
        """Do nothing: the table stays memory-mapped, because most rows are never read."""

    def forward(self, batches: Sequence[Tensor]) -> Tensor:
        """Return (texts, width) for `batches` of token ids, each (texts, tokens) without padding."""
        return torch.cat([F.embedding_bag(ids, self.token_vectors).float() for ids in batches])
