"""The choice among the default models, and the static one."""

import json

import pytest
import torch
from safetensors.torch import save_file
from torch.nn import functional as F

import melt_plugin
from melt_plugin.pipeline import view_context
from melt_plugin.preprocess.encoding.defaults import ENGLISH_MODEL, MONOLINGUAL_MODEL, MULTILINGUAL_MODEL
from melt_plugin.preprocess.encoding.encoder import read_encoder
from roberta_int import tiny
from turtle_task import build_turtle_task

CPU = torch.device("cpu")


@pytest.fixture
def static_model(tmp_path):
    """The directory of a static model, and its token vectors."""
    table = torch.randn(len(tiny.VOCABULARY), 16, generator=torch.Generator().manual_seed(0))
    tiny.write_tokenizer(tmp_path)
    save_file({"embeddings": table}, tmp_path / "model.safetensors")
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "model2vec"}))
    return str(tmp_path), table


def test_static_model_averages_token_vectors_without_special_tokens(static_model):
    directory, table = static_model
    texts = ["ash birch", "eiche", "oak 1 2"]
    expected = [table[list(map(tiny.VOCABULARY.index, text.split()))].mean(0) for text in texts]
    torch.testing.assert_close(read_encoder(directory, CPU).encode(texts), F.normalize(torch.stack(expected)))


@pytest.mark.parametrize(
    ("entity_type", "tags", "expected"),
    [
        (":Tree", ("de", "de"), MONOLINGUAL_MODEL),
        (":Tree", ("de", "fr"), MULTILINGUAL_MODEL),
        ("owl:Class", ("de", "de"), MULTILINGUAL_MODEL),
        (":Tree", ("en", "en"), ENGLISH_MODEL),
    ],
)
def test_model_depends_on_languages_and_entity_category(
    static_model, tmp_path, monkeypatch, entity_type, tags, expected
):
    requested, load_model = [], view_context.load_model

    def record_request(name, *arguments, **options):
        requested.append(name)
        return load_model(static_model[0], *arguments, **options)

    monkeypatch.setattr(view_context, "load_model", record_request)
    texts = (
        "".join(
            f':e{n} a {entity_type} ; rdfs:label "{word}"@{tag} .\n' for n, word in enumerate(tiny.GERMAN * 2)
        )
        for tag in tags
    )
    melt_plugin.match(*build_turtle_task(tmp_path, *texts).graphs)
    assert requested == [expected]
