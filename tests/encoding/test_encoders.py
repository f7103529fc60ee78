"""Compares the backbones with the transformers library."""

import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from torch.nn import functional as F
from transformers import AutoConfig, AutoModel

from melt_plugin.preprocess.encoding.defaults import ENGLISH_MODEL
from melt_plugin.preprocess.encoding.encoder import read_encoder
from melt_plugin.preprocess.encoding.hub import fetch_model

TEXTS = ["left kidney", "heart", "right heart valve", "right kidney"]
CPU = torch.device("cpu")


def encode_with_transformers(directory):
    tokenizer, model = (
        Tokenizer.from_file(str(directory / "tokenizer.json")),
        AutoModel.from_pretrained(directory),
    )
    tokenizer.no_padding()
    with torch.no_grad():
        states = [model(torch.tensor([tokenizer.encode(text).ids])).last_hidden_state for text in TEXTS]
    return F.normalize(torch.cat([state.mean(1) for state in states]))


@pytest.mark.parametrize("architecture", ["bert", "roberta", "xlm-roberta", "mpnet"])
def test_each_architecture_matches_transformers_vectors(architecture, tmp_path):
    words = ["<s>", "<pad>", "<unk>", *sorted(set(" ".join(TEXTS).split()))]
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(words)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 24}
    torch.manual_seed(0)
    config = AutoConfig.for_model(architecture, vocab_size=len(words), initializer_range=0.5, **sizes)
    AutoModel.from_config(config).save_pretrained(tmp_path)
    torch.testing.assert_close(
        read_encoder(str(tmp_path), CPU).encode(TEXTS), encode_with_transformers(tmp_path)
    )


def test_default_model_matches_transformers_vectors():
    actual = read_encoder(ENGLISH_MODEL, CPU).encode(TEXTS)
    torch.testing.assert_close(actual, encode_with_transformers(fetch_model(ENGLISH_MODEL)))
