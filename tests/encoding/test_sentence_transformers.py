"""Compares the encoder with sentence-transformers, on models that it saved."""

import json
import re
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules
from torch import nn
from transformers import AutoConfig, AutoModel, AutoTokenizer, BertTokenizer

from melt_plugin import ModelError
from melt_plugin.preprocess.encoding.bert import Bert
from melt_plugin.preprocess.encoding.defaults import ENGLISH_MODEL
from melt_plugin.preprocess.encoding.encoder import MAX_TOKENS, read_encoder
from melt_plugin.preprocess.encoding.hub import fetch_model
from melt_plugin.roberta_int.encoder_training import build_basic_unit
from roberta_int import tiny

CPU = torch.device("cpu")
TEXTS = ["Left Kidney", "heart", "", "right heart valve", "left kidney " * 20 + "heart valve " * 30]
WORDS = [
    "[PAD]",
    "[UNK]",
    "[CLS]",
    "[SEP]",
    "[MASK]",
    "find",
    ":",
    "left",
    "right",
    "kidney",
    "heart",
    "valve",
]
PROMPT = {"prompts": {"term": "find: ", "other": "left "}, "default_prompt_name": "term"}


def write_plain_encoder(directory, architecture="bert"):
    vocabulary = {word: index for index, word in enumerate(WORDS)}
    BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(directory)
    sizes = {
        "hidden_size": 16,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "max_position_embeddings": 80,
    }
    torch.manual_seed(0)
    config = AutoConfig.for_model(architecture, vocab_size=len(WORDS), initializer_range=0.5, **sizes)
    AutoModel.from_config(config).save_pretrained(directory)
    return str(directory)


@pytest.fixture(scope="module")
def plain_encoder(tmp_path_factory):
    return write_plain_encoder(tmp_path_factory.mktemp("plain"))


@pytest.fixture
def model_directory(tmp_path):
    return tmp_path / "model"


def save_model(plain_encoder, directory, *, transformer=None, pooling=None, head=(), **model_options):
    base_modules = [
        modules.Transformer(plain_encoder, **transformer or {}),
        modules.Pooling(16, **pooling or {}),
    ]
    SentenceTransformer(modules=[*base_modules, *head], device="cpu", **model_options).save(
        str(directory), create_model_card=False
    )


def update_json(path, **settings):
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))


def assert_same_vectors(directory, texts=TEXTS):
    reference_model = SentenceTransformer(str(directory), device="cpu")
    expected = reference_model.encode(texts, convert_to_tensor=True, normalize_embeddings=True)
    torch.testing.assert_close(read_encoder(str(directory), CPU).encode(texts), expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("include_prompt", [True, False])
@pytest.mark.parametrize("mode", ["mean", "lasttoken", ("max", "cls")], ids=str)
def test_each_pooling_mode_with_prompt_matches_library(plain_encoder, model_directory, mode, include_prompt):
    save_model(
        plain_encoder,
        model_directory,
        pooling={"pooling_mode": mode, "include_prompt": include_prompt},
        **PROMPT,
    )
    assert_same_vectors(model_directory)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"prompts": {"query": "find: "}},
        {"pooling": {"pooling_mode": "cls", "include_prompt": False}},
        {"transformer": {"max_seq_length": 4}},
        {"transformer": {"max_seq_length": 60, "processor_kwargs": {"truncation_side": "left"}}},
        {"head": [modules.Normalize(), modules.Dense(16, 8), modules.Dropout(), modules.LayerNorm(8)]},
        {"head": [modules.Dense(16, 8, False, nn.GELU()), modules.Normalize()], "truncate_dim": 5},
    ],
)
def test_truncation_and_head_settings_match_library(plain_encoder, model_directory, settings):
    save_model(plain_encoder, model_directory, **settings)
    assert_same_vectors(model_directory)


def test_lower_casing_matches_library(plain_encoder, model_directory):
    save_model(plain_encoder, model_directory)
    update_json(model_directory / "sentence_bert_config.json", do_lower_case=True)
    assert_same_vectors(model_directory)


def test_fallback_architecture_matches_library(tmp_path, model_directory):
    save_model(
        write_plain_encoder(tmp_path / "plain", "distilbert"),
        model_directory,
        pooling={"pooling_mode": "cls"},
        **PROMPT,
    )
    assert_same_vectors(model_directory)


def test_legacy_layout_matches_library(plain_encoder, model_directory):
    shutil.copytree(plain_encoder, model_directory / "0_Transformer")
    (model_directory / "1_Pooling").mkdir()
    kinds = enumerate(["Transformer", "Pooling"])
    for path, content in {
        "modules.json": [
            {"idx": n, "name": str(n), "path": f"{n}_{kind}", "type": f"sentence_transformers.models.{kind}"}
            for n, kind in kinds
        ],
        "0_Transformer/sentence_bert_config.json": {"max_seq_length": 6, "do_lower_case": True},
        "1_Pooling/config.json": {
            "word_embedding_dimension": 16,
            "pooling_mode_mean_tokens": True,
            "pooling_mode_max_tokens": True,
        },
    }.items():
        (model_directory / path).write_text(json.dumps(content))
    assert_same_vectors(model_directory)


def test_default_model_matches_library_and_truncates_at_max_tokens():
    assert_same_vectors(fetch_model(ENGLISH_MODEL), TEXTS[:4])
    for name in (ENGLISH_MODEL, str(fetch_model(ENGLISH_MODEL))):
        assert len(read_encoder(name, CPU).tokenizer.encode(TEXTS[4])) == MAX_TOKENS


def test_training_keeps_the_prompt_and_the_lower_casing(plain_encoder, model_directory, tmp_path):
    save_model(plain_encoder, model_directory, **PROMPT)
    update_json(model_directory / "sentence_bert_config.json", do_lower_case=True)
    encoder = build_basic_unit(tiny.build_config(model_directory), CPU)
    (tmp_path / "trained").mkdir()
    encoder.save(tmp_path / "trained")
    stored_encoder = read_encoder(str(tmp_path / "trained"), CPU, trained=True)
    torch.testing.assert_close(stored_encoder.encode(TEXTS[:4]), encoder.encode(TEXTS[:4]))


@pytest.mark.parametrize("setting", ["do_lower_case", "strip_accents"])
def test_tokenizer_config_overrides_normalizer_as_in_transformers(model_directory, setting):
    shutil.copytree(fetch_model(ENGLISH_MODEL), model_directory)
    update_json(model_directory / "tokenizer_config.json", **{setting: False})
    encoder = read_encoder(str(model_directory), CPU)
    assert isinstance(encoder.backbone, Bert)
    expected = AutoTokenizer.from_pretrained(model_directory)("Sjögren sjögren Syndrome")["input_ids"]
    assert encoder.tokenizer.encode("Sjögren sjögren Syndrome").ids == expected


def test_custom_code_of_model_is_never_run(plain_encoder, model_directory):
    save_model(plain_encoder, model_directory, head=[modules.Dense(16, 8)])
    marker = model_directory / "imported"
    (model_directory / "own_code.py").write_text(f"open({str(marker)!r}, 'w')\nclass Dense: ...")
    path = model_directory / "modules.json"
    path.write_text(re.sub(r'"[\w.]+\.Dense"', '"own_code.Dense"', path.read_text()))
    with pytest.raises(ModelError, match="cannot be loaded as a text encoder"):
        read_encoder(str(model_directory), CPU)
    assert not marker.exists()


@pytest.mark.parametrize(
    "file", ["tokenizer.json", "model.safetensors", "1_Pooling/config.json", "2_Dense/model.safetensors"]
)
def test_model_directory_with_missing_file_is_rejected(plain_encoder, model_directory, file):
    save_model(plain_encoder, model_directory, head=[modules.Dense(16, 8)])
    (model_directory / file).unlink()
    with pytest.raises(ModelError, match="cannot be loaded as a text encoder"):
        read_encoder(str(model_directory), CPU)


@pytest.mark.parametrize("architecture", ["bert", "distilbert"])
def test_model_with_missing_weights_is_rejected(model_directory, architecture):
    weights = load_file(write_plain_encoder(model_directory, architecture) + "/model.safetensors")
    remaining_weights = {name: weight.clone() for name, weight in weights.items() if "layer.1." not in name}
    save_file(remaining_weights, model_directory / "model.safetensors", {"format": "pt"})
    with pytest.raises(ModelError, match=r"its weights lack \w+\.layer\.1\."):
        read_encoder(str(model_directory), CPU)


def test_library_model_is_not_cast_to_float16(tmp_path):
    encoder = read_encoder(write_plain_encoder(tmp_path, "electra"), CPU)
    encoder.backbone.cast_weights(torch.float16)
    assert {weight.dtype for weight in encoder.backbone.parameters()} == {torch.float32}
