"""The trained model's directory."""

import itertools
import json
import shutil
from pathlib import Path

import pytest
import torch

from melt_plugin.common.errors import ModelError
from melt_plugin.roberta_int.model import load_trained_model

CPU = torch.device("cpu")
FORMAT_1 = Path(__file__).parent / "format-1"


@pytest.fixture
def model_copy(tmp_path):
    return Path(shutil.copytree(FORMAT_1 / "model", tmp_path / "model"))


@pytest.mark.parametrize("stored", [FORMAT_1, FORMAT_1.with_name("format-2")], ids=lambda path: path.name)
def test_model_of_earlier_release_reproduces_recorded_scores(dataset_tensors, dataset, stored):
    model = load_trained_model(stored / "model", CPU)
    links = itertools.product(*map(sorted, zip(*dataset.test[:5], strict=True)))
    scores = torch.cat(
        [
            model.score_pairs(dataset_tensors.task, dataset_tensors.names, dataset_tensors.to_pairs([link]))
            for link in links
        ]
    )
    expected = json.loads((stored / "scores.json").read_text())
    assert max(expected) - min(expected) > 0.5
    # The encoder runs in bfloat16 on some processors and in float32 on others.
    assert scores.tolist() == pytest.approx(expected, abs=0.05)


def test_model_contains_only_safetensors_and_json(trained_directory):
    assert {file.suffix for file in trained_directory.rglob("*") if file.is_file()} == {
        ".json",
        ".safetensors",
    }


def test_weight_files_have_same_permissions_as_other_files(trained_directory):
    assert len({file.stat().st_mode for file in trained_directory.rglob("*") if file.is_file()}) == 1


def test_loading_plain_encoder_as_trained_model_returns_none(encoder_directory):
    assert load_trained_model(encoder_directory, CPU) is None
    assert load_trained_model("some/hub-name", CPU) is None


def test_a_model_is_loaded_once(model_copy):
    assert load_trained_model(model_copy, CPU) is load_trained_model(str(model_copy), CPU)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 3', "has format 3 and this RobINT reads up to format 2"),
        ('"recipe"', '"other"', "it is damaged"),
        ("{", "", "it is damaged"),
        ('"hidden": 11', '"hidden": 12', "does not fit the recipe"),
    ],
)
def test_modified_manifest_is_rejected(model_copy, old, new, message):
    manifest = model_copy / "robint.json"
    manifest.write_text(manifest.read_text().replace(old, new))
    with pytest.raises(ModelError, match=message):
        load_trained_model(model_copy, CPU)


@pytest.mark.parametrize("name", ["model.safetensors", "2_Dense/model.safetensors", "scorer.safetensors"])
def test_weights_from_another_model_are_rejected(model_copy, trained_directory, name):
    shutil.copy(trained_directory / name, model_copy / name)
    with pytest.raises(ModelError, match=f"{name}: .* that this model was trained with"):
        load_trained_model(model_copy, CPU)
