"""A tokenizer, a transformer and its pooling."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import cast

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer, normalizers
from torch import Tensor, nn
from torch.nn import functional as F

from melt_plugin.common.errors import ModelError
from melt_plugin.compute.tensors.device import compute_batch_size, get_half_dtype, prefers_int8
from melt_plugin.preprocess.encoding.bert import Bert, Int8Bert
from melt_plugin.preprocess.encoding.bert_config import (
    load_dense_layers,
    read_bert_config,
    read_json,
    write_trained_config,
)
from melt_plugin.preprocess.encoding.defaults import DEFAULT_MODELS
from melt_plugin.preprocess.encoding.download_errors import get_first_line
from melt_plugin.preprocess.encoding.hub import fetch_model, get_model_name
from melt_plugin.preprocess.encoding.int8 import is_int8_available
from melt_plugin.preprocess.encoding.library_backbone import LibraryBackbone
from melt_plugin.preprocess.encoding.static_backbone import StaticBackbone

#: The truncation length for the default models and for models that specify none. Names are shorter, and a
#: value is identified by its start.
MAX_TOKENS = 48
_TOKENIZER_BATCH_SIZE = 65_536


class Encoder(nn.Module):
    """Any Hugging Face encoder, with the prompt, pooling and head of its sentence-transformers settings.

    If `trained`, tokenizer.json is used as training stored it, whatever the other files say.
    """

    def __init__(self, directory: Path, *, trained: bool = False) -> None:
        super().__init__()
        self.directory, self.is_default = directory, get_model_name(directory) in DEFAULT_MODELS
        #: Identifies the model files. It is computed at load time, since the files may change afterwards.
        self.version = _compute_version(directory)
        #: The backbone with int8 matrix products, on devices where those are faster.
        self.int8: Int8Bert | None = None
        self.head = nn.Sequential()
        self.backbone: Bert | StaticBackbone | LibraryBackbone
        if config := read_bert_config(directory):
            weights = load_file(directory / "model.safetensors")
            self.backbone = Bert(config.transformer, weights, first_token=config.first_token)
            self.head.extend(chain.from_iterable(map(load_dense_layers, config.dense_directories)))
            self.tokenizer, self.prompt = _read_bert_tokenizer(directory), config.prompt
            max_length, side = None if self.is_default else config.max_length, "right"
        elif read_json(directory / "config.json").get("model_type") == "model2vec":
            self.backbone = StaticBackbone(directory)
            self.tokenizer, self.prompt = Tokenizer.from_file(str(directory / "tokenizer.json")), ""
            max_length, side = None, "right"
        else:
            self.backbone = LibraryBackbone(directory)
            self.tokenizer, self.prompt = self.backbone.tokenizer, self.backbone.prompt
            pipeline, has_settings = self.backbone.pipeline, (directory / "modules.json").exists()
            max_length, side = has_settings and pipeline.max_seq_length, pipeline.tokenizer.truncation_side
        # Without tokenizer_config.json, transformers would assume the architecture's usual tokenizer.
        if trained or [path.name for path in directory.glob("tokenizer*.json")] == ["tokenizer.json"]:
            self.tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json"))
        if isinstance(self.backbone, StaticBackbone):
            # Its vectors leave out the special tokens.
            self.tokenizer.post_processor = None
        self.tokenizer.no_padding()
        self.set_max_length(max_length or MAX_TOKENS, side)

    @property
    def device(self) -> torch.device:
        return self.backbone.token_vectors.device

    def set_max_length(self, max_tokens: int, side: str = "right") -> None:
        self.tokenizer.enable_truncation(min(max_tokens, self.backbone.max_length), direction=side)

    def optimize_for_inference(self) -> None:
        """Switch to the device's fastest safe precisions, for inference only.

        Only the default models use int8, because another model may have outliers that int8 cannot represent.
        """
        backbone = self.backbone
        if (
            self.is_default
            and isinstance(backbone, Bert)
            and prefers_int8(self.device, backbone.width)
            and is_int8_available()
        ):
            first, last = self.tokenizer.encode("").ids
            words = (torch.linspace(0.1, 0.9, 24) * len(backbone.token_vectors)).long().view(-1, 3)
            self.int8 = Int8Bert(backbone, F.pad(F.pad(words, (1, 0), value=first), (0, 1), value=last))
        backbone.cast_weights(get_half_dtype(self.device))

    def forward(self, texts: Sequence[str]) -> Tensor:
        """Return the (len(texts), width) output for one batch: differentiable, and not normalised."""
        indices, vectors = zip(
            *self._encode_batches(self.backbone, texts, MAX_TOKENS * len(texts)), strict=True
        )
        return torch.cat(vectors)[torch.cat(indices).argsort()]

    @torch.no_grad()
    def encode(
        self, texts: Sequence[str], on_progress: Callable[[int], None] | None = None, *, int8: bool = False
    ) -> Tensor:
        """Return a unit vector for each of `texts`.

        `on_progress` receives the number of texts encoded so far.
        """
        backbone = self.int8 if int8 and self.int8 else self.backbone
        vectors = torch.zeros(len(texts), self.width, device=self.device)
        max_tokens = compute_batch_size(self.device, 64 * self.backbone.token_vectors.shape[1], on_cpu=1024)
        completed = 0
        for start in range(0, len(texts), _TOKENIZER_BATCH_SIZE):
            for indices, batch in self._encode_batches(
                backbone, texts[start : start + _TOKENIZER_BATCH_SIZE], max_tokens
            ):
                vectors[start + indices] = F.normalize(batch.float())
                completed += len(indices)
                if on_progress:
                    on_progress(completed)
        return vectors

    @torch.no_grad()
    def look_up_embeddings(self, words: Sequence[str]) -> Tensor:
        """Return a unit vector for each of `words`: the sum of its token embeddings, without running the
        transformer.
        """
        token_ids = [
            encoding.ids for encoding in self.tokenizer.encode_batch_fast(words, add_special_tokens=False)
        ]
        ids = torch.tensor(list(chain.from_iterable(token_ids)), dtype=torch.int64, device=self.device)
        starts = torch.tensor([0, *map(len, token_ids)], device=self.device).cumsum(0)[:-1]
        return F.normalize(F.embedding_bag(ids, self.backbone.token_vectors, starts, mode="sum").float())

    @property
    def width(self) -> int:
        return cast(nn.Linear, self.head[-2]).out_features if self.head else self.backbone.width

    def save(self, directory: Path) -> None:
        """Write a trained encoder, whose head is one projection, in sentence-transformers' layout."""
        assert not isinstance(self.backbone, StaticBackbone)
        self.backbone.save(directory)
        self.tokenizer.save(str(directory / "tokenizer.json"))
        for name in ("tokenizer_config.json", "special_tokens_map.json"):
            if (self.directory / name).exists():
                shutil.copyfile(self.directory / name, directory / name)
        write_trained_config(directory, self.head[0], self.prompt)

    def _encode_batches(
        self, backbone: nn.Module, texts: Sequence[str], max_tokens: int
    ) -> Iterator[tuple[Tensor, Tensor]]:
        """Yield, for each batch, its indices into `texts` and their vectors."""
        prompted = [self.prompt + text for text in texts]
        tokens = [encoding.ids or [0] for encoding in self.tokenizer.encode_batch_fast(prompted)]
        for groups in _group_by_length(tokens, max_tokens):
            ids = [torch.from_numpy(np.array([tokens[index] for index in group])) for group in groups]
            indices = torch.tensor(list(chain.from_iterable(groups)), device=self.device)
            yield indices, self.head(backbone([batch.to(self.device) for batch in ids]))


def _group_by_length(tokens: list[list[int]], max_tokens: int) -> Iterator[list[list[int]]]:
    """Yield batches of about `max_tokens` tokens.

    Each is a list of groups of indices of equal-length texts.
    """
    by_length = defaultdict(list)
    for index, ids in enumerate(tokens):
        by_length[len(ids)].append(index)
    batch: list[list[int]] = []
    remaining_tokens = max_tokens
    for length, indices in sorted(by_length.items()):
        start = 0
        while start < len(indices):
            batch.append(indices[start : start + max(1, remaining_tokens // length)])
            start += len(batch[-1])
            remaining_tokens -= length * len(batch[-1])
            if remaining_tokens < length:
                yield batch
                batch, remaining_tokens = [], max_tokens
    if batch:
        yield batch


def _compute_version(directory: Path) -> str:
    """Return a version string: by commit for a hub model, and by path and modification times for a local
    directory.
    """
    name = get_model_name(directory)
    files = {
        path.relative_to(directory).as_posix(): path.stat() for path in directory.rglob("*") if path.is_file()
    }
    file_stats = sorted((path, file.st_size, 0 if name else file.st_mtime_ns) for path, file in files.items())
    return repr((f"{name}@{directory.name}" if name else str(directory.resolve()), file_stats))


def _read_bert_tokenizer(directory: Path) -> Tokenizer:
    """Read tokenizer.json. As in transformers, tokenizer_config.json overrides a BERT normalizer."""
    tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json"))
    settings = read_json(directory / "tokenizer_config.json")
    if isinstance(normalizer := tokenizer.normalizer, normalizers.BertNormalizer):
        normalizer.lowercase = settings.get("do_lower_case", normalizer.lowercase)
        normalizer.strip_accents = settings.get("strip_accents", normalizer.strip_accents)
    return tokenizer


def read_encoder(name: str, device: torch.device, *, trained: bool = False) -> Encoder:
    """Load an unshared copy of a model in its stored precision, suitable for training."""
    directory = fetch_model(name)
    try:
        encoder = Encoder(directory, trained=trained)
    except Exception as error:  # Several libraries read the directory, and tokenizers raises plain Exception.
        download_hint = (
            f", or delete {directory.parents[1]} to download it again" if get_model_name(directory) else ""
        )
        raise ModelError(
            f"{name}: it cannot be loaded as a text encoder ({get_first_line(error)}); "
            f"give a Hugging Face model with its config.json, tokenizer and weights{download_hint}"
        ) from error
    return encoder.to(device).eval()


@lru_cache(maxsize=3)
def load_encoder(name: str, device: torch.device) -> Encoder:
    """Return the process-wide copy of a model, in the device's fastest safe precision. Do not modify it."""
    encoder = read_encoder(name, device)
    encoder.optimize_for_inference()
    return encoder
