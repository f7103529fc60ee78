"""Hashed character-trigram vectors."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

_PRIME = 2**31 - 1


def compute_trigram_vectors(words: Sequence[str], width: int, device: torch.device) -> Tensor:
    """Return a unit vector for each of `words`: its character trigrams, hashed with a sign into `width`
    dimensions.
    """
    padded = "".join(f" {word} " for word in words).encode("utf-32-le")
    code_points = torch.from_numpy(np.frombuffer(padded, dtype=np.uint32).astype(np.int64)).to(device)
    word_index = torch.repeat_interleave(
        torch.tensor([len(word) + 2 for word in words], dtype=torch.int64, device=device)
    )[1:-1]
    hashes = (
        ((code_points[:-2] * 1_000_003 + code_points[1:-1]) * 1_000_003 + code_points[2:])
        % _PRIME
        * 48_271
        % _PRIME
    )
    signs = ((hashes & 1) * 2.0 - 1) * (code_points[1:-1] != ord(" "))
    vectors = torch.zeros(len(words) * width, device=device).index_add_(
        0, word_index * width + (hashes >> 1) % width, signs
    )
    return F.normalize(vectors.view(-1, width))
