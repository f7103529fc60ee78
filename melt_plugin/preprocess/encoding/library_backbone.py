"""Every model that `Bert` cannot run, through sentence-transformers. That library takes seconds to import."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from melt_plugin.compute.tensors.device import disable_cudnn_attention
from melt_plugin.preprocess.encoding.bert import check_missing_weights
from melt_plugin.preprocess.encoding.bert_config import read_json


class LibraryBackbone(nn.Module):
    """The modules of a sentence-transformers model, applied to token ids."""

    def __init__(self, directory: Path) -> None:
        super().__init__()
        from sentence_transformers import SentenceTransformer
        from sentence_transformers.sentence_transformer.modules import Transformer

        self.pipeline = SentenceTransformer(str(directory), device="cpu", local_files_only=True)
        first_module = self.pipeline[0]
        if not isinstance(first_module, Transformer):
            raise ValueError(f"its first module is {type(first_module).__name__}, and not a transformer")
        self._transformer = first_module.auto_model
        # The library initialises missing weights randomly, and only transformers reports which they are.
        subdirectory = (read_json(directory / "modules.json") or [{"path": ""}])[0]["path"]
        _, loading_info = type(self._transformer).from_pretrained(
            directory / subdirectory, output_loading_info=True
        )
        check_missing_weights([key for key in loading_info["missing_keys"] if not key.startswith("pooler.")])
        self.tokenizer = self.pipeline.tokenizer.backend_tokenizer
        # Without a vocabulary, transformers makes a tokenizer that reads every word as unknown.
        if self.tokenizer.get_vocab_size() <= len(self.tokenizer.get_added_tokens_decoder()) + 1:
            raise ValueError("it has no tokenizer")
        self.prompt: str = self.pipeline.prompts.get(self.pipeline.default_prompt_name or "") or ""
        special_mask = self.tokenizer.encode(self.prompt).special_tokens_mask if self.prompt else [1]
        self._prompt_length = len(special_mask) - special_mask[-1]
        positions = getattr(self._transformer.config, "max_position_embeddings", -1)
        # RoBERTa-style models start their position ids after the padding index.
        table = getattr(getattr(self._transformer, "embeddings", None), "position_embeddings", None)
        padding = getattr(table, "padding_idx", None)
        self.max_length: int = (positions if positions > 0 else 512) - (0 if padding is None else padding + 1)
        #: Return the first token's state, in place of the output of the model's own pooling and head.
        self.first_token = False

    @property
    def width(self) -> int:
        module: Any = self.pipeline[0] if self.first_token else self.pipeline
        return int(module.get_embedding_dimension())

    @property
    def token_vectors(self) -> Tensor:
        vectors: Tensor = self._transformer.get_input_embeddings().weight
        return vectors

    def cast_weights(self, dtype: torch.dtype) -> None:
        """Keep float32 instead of float16, which overflows in models trained in bfloat16, such as T5."""
        self.pipeline.to(torch.float32 if dtype == torch.float16 else dtype)

    def get_top_layer_parameters(self, layer_count: int) -> list[nn.Parameter]:
        stacks = [module for module in self._transformer.modules() if isinstance(module, nn.ModuleList)]
        return list(max(stacks, key=len)[-layer_count:].parameters())

    def save(self, directory: Path) -> None:
        self._transformer.save_pretrained(directory)

    def forward(self, batches: Sequence[Tensor]) -> Tensor:
        """Return (texts, width) for `batches` of token ids, each (texts, tokens) without padding."""
        with disable_cudnn_attention():
            return torch.cat([self._embed_batch(ids) for ids in batches]).float()

    def _embed_batch(self, ids: Tensor) -> Tensor:
        features = self.pipeline(
            {"input_ids": ids, "attention_mask": torch.ones_like(ids), "prompt_length": self._prompt_length}
        )
        vectors: Tensor = (
            features["token_embeddings"][:, 0] if self.first_token else features["sentence_embedding"]
        )
        return vectors[:, : self.width]
