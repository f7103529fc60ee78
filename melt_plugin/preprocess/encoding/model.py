"""An encoder with its optional disk cache, as used for matching."""

import hashlib
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from melt_plugin.common.cache import BlobCache
from melt_plugin.common.progress import Progress
from melt_plugin.preprocess.encoding.encoder import Encoder

#: int8 changes a cosine by about 0.01, which can flip an uncertain pair. Fewer texts are fast without it.
MIN_INT8_TEXT_COUNT = 1000
#: Part of each key, so that rows in another format are never read and are eventually evicted.
_ROW_FORMAT = "float16, then CRC-32"
#: Texts per transaction. A killed run keeps all of its completed batches.
_BATCH_SIZE = 2048


class Model:
    """With `cache`, vectors are stored on disk under a digest of the model and the text, and not the text."""

    def __init__(self, encoder: Encoder, *, cache: bool = False) -> None:
        self.encoder = encoder
        self._cache = BlobCache() if cache else None
        precision = sorted({str(weight.dtype) for weight in encoder.parameters()})
        runtime = encoder.device.type, torch.__version__
        fingerprint = _ROW_FORMAT, encoder.version, precision, runtime, encoder.tokenizer.truncation
        self._model_digest = hashlib.blake2b(repr(fingerprint).encode(), digest_size=16)

    def encode(self, texts: Sequence[str], progress: Progress) -> Tensor:
        """Return unit vectors, rounded to float16 so that the cache does not change a result."""
        int8 = self.encoder.int8 is not None and len(texts) >= MIN_INT8_TEXT_COUNT
        if self._cache is None:
            vectors = self.encoder.encode(
                texts, lambda completed: progress("encoding", completed, len(texts)), int8=int8
            )
            return vectors.half().float()
        vectors = torch.empty(len(texts), self.encoder.width, device=self.encoder.device)
        for start in range(0, len(texts), _BATCH_SIZE):
            progress("encoding", start, len(texts))
            batch = slice(start, start + _BATCH_SIZE)
            vectors[batch] = self._encode_cached(self._cache, texts[batch], int8)
        return vectors

    def _encode_cached(self, cache: BlobCache, texts: Sequence[str], int8: bool) -> Tensor:
        keys = [self._compute_key(text, int8) for text in texts]
        vectors_by_key = cache.get(keys)
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors_by_key}:
            encoded = self.encoder.encode(list(missing.values()), int8=int8).half().cpu().numpy()
            new_vectors = {key: vector.tobytes() for key, vector in zip(missing, encoded, strict=True)}
            cache.put(new_vectors)
            vectors_by_key |= new_vectors
        joined = np.frombuffer(bytearray().join(vectors_by_key[key] for key in keys), dtype=np.float16)
        return torch.from_numpy(joined).view(len(texts), -1)

    def _compute_key(self, text: str, int8: bool) -> bytes:
        digest = self._model_digest.copy()
        digest.update(bytes([int8]) + text.encode())
        return digest.digest()
