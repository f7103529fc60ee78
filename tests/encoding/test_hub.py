"""Model downloads and their messages. The real client connects to a mock hub."""

import json
import logging
import shutil
import subprocess
import sys
import threading

import pytest
import torch
from huggingface_hub import constants, hf_hub_download
from torch import nn

from encoding.mock_hub import MockHub
from melt_plugin import ModelError
from melt_plugin.preprocess.encoding.bert_config import write_trained_config
from melt_plugin.preprocess.encoding.defaults import DEFAULT_MODELS, ENGLISH_MODEL, PinnedRevision
from melt_plugin.preprocess.encoding.encoder import read_encoder
from melt_plugin.preprocess.encoding.hub import _select_required_files, fetch_model
from roberta_int import tiny

CPU = torch.device("cpu")
MODEL_NAME = "maker/trees"
REQUIRED_FILES = [
    "1_Pooling/config.json",
    "2_Dense/config.json",
    "2_Dense/model.safetensors",
    "config.json",
    "config_sentence_transformers.json",
    "model.safetensors",
    "modules.json",
    "tokenizer.json",
]


@pytest.fixture(scope="module")
def model_directory(tmp_path_factory):
    directory = tiny.write_encoder(tmp_path_factory.mktemp("model") / "trees")
    write_trained_config(directory, nn.Linear(32, 8), "elm ")
    return directory


@pytest.fixture
def hub(model_directory, tmp_path, monkeypatch):
    with MockHub() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        unused_files = dict.fromkeys(["README.md", "pytorch_model.bin", "onnx/config.json"], b"unread")
        server.upload_commit(
            {path: (model_directory / path).read_bytes() for path in REQUIRED_FILES} | unused_files
        )
        for name, value in {
            "ENDPOINT": server.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": server.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_TOKEN_PATH": str(tmp_path / "token"),
            "HF_HUB_OFFLINE": False,
        }.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.delenv("HF_TOKEN", raising=False)
        # The client waits between its retries.
        monkeypatch.setattr("time.sleep", lambda _: None)
        yield server
        server.shutdown()


@pytest.fixture
def pinned_revision(hub, monkeypatch):
    """Pin the mock's model as a default, upload a newer commit, and return the pinned revision."""
    revision, files = hub.main_revision, hub.commits[hub.main_revision]
    monkeypatch.setitem(
        DEFAULT_MODELS,
        MODEL_NAME,
        PinnedRevision(revision, {path: len(files[path]) for path in REQUIRED_FILES}),
    )
    hub.upload_commit(files | {"config_sentence_transformers.json": b"{}"})
    return revision


def encode_sample_texts(name):
    return read_encoder(str(name), CPU).encode(["ash birch", "oak"]).tolist()


def test_required_files_download_once_with_log_and_no_progress_output(hub, model_directory, caplog, capsys):
    with caplog.at_level(logging.INFO, "melt_plugin"):
        assert encode_sample_texts(MODEL_NAME) == encode_sample_texts(model_directory)
    assert hub.downloads == REQUIRED_FILES
    assert f"downloading {MODEL_NAME} (0 MB)" in caplog.text
    assert capsys.readouterr().err == ""
    hub.requests.clear()
    assert encode_sample_texts(MODEL_NAME) == encode_sample_texts(model_directory)
    assert not hub.requests


@pytest.mark.parametrize("corruption", ["absent", "cut short"])
@pytest.mark.parametrize("file", REQUIRED_FILES)
def test_missing_or_truncated_file_is_downloaded_again(hub, model_directory, file, corruption):
    blob = (fetch_model(MODEL_NAME) / file).resolve()
    if corruption == "absent":
        blob.unlink()
    else:
        blob.write_bytes(blob.read_bytes()[:20])
    hub.requests.clear()
    assert encode_sample_texts(MODEL_NAME) == encode_sample_texts(model_directory)
    assert hub.downloads == [file]


def test_interrupted_download_is_resumed(hub, model_directory):
    hub.injected_error = ("2_Dense/model", 503, {})
    with pytest.raises(ModelError, match="503"):
        fetch_model(MODEL_NAME)
    hub.injected_error = None
    assert encode_sample_texts(MODEL_NAME) == encode_sample_texts(model_directory)


def test_pooling_files_omitted_by_transformers_are_downloaded(hub, model_directory):
    for file in ("config.json", "tokenizer.json", "model.safetensors"):
        hf_hub_download(MODEL_NAME, file)
    assert encode_sample_texts(MODEL_NAME) == encode_sample_texts(model_directory)
    hub.requests.clear()
    fetch_model(MODEL_NAME)
    assert not hub.requests


def test_offline_mode_accepts_legacy_cache_and_rejects_incomplete_one(hub, model_directory, monkeypatch):
    directory = fetch_model(MODEL_NAME)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    (directory / "modules.json").rename(directory / "aside")
    with pytest.raises(ModelError, match="incomplete on disk, and HF_HUB_OFFLINE"):
        fetch_model(MODEL_NAME)
    (directory / "aside").rename(directory / "modules.json")
    shutil.rmtree(directory.parents[1] / "trees")
    assert encode_sample_texts(MODEL_NAME) == encode_sample_texts(model_directory)


def test_new_upload_does_not_change_pinned_model(hub, pinned_revision, model_directory):
    hf_hub_download(MODEL_NAME, "config.json")
    assert fetch_model(MODEL_NAME).name == pinned_revision != hub.main_revision
    assert encode_sample_texts(MODEL_NAME) == encode_sample_texts(model_directory)


def test_main_branch_is_used_only_if_hub_lacks_pinned_revision(hub, pinned_revision, caplog, monkeypatch):
    del hub.commits[pinned_revision]
    assert fetch_model(MODEL_NAME).name == hub.main_revision
    assert f"lacks revision {pinned_revision[:7]}" in caplog.text
    hub.injected_error = ("/", 503, {})
    with pytest.raises(ModelError, match="503"):
        fetch_model(MODEL_NAME)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert fetch_model(MODEL_NAME).name == hub.main_revision


def test_model_version_depends_on_commit_and_not_on_cache_path(hub, tmp_path, monkeypatch):
    def get_version(cache_name):
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / cache_name))
        return read_encoder(MODEL_NAME, CPU).version

    first = get_version("here")
    assert get_version("there") == first
    files = hub.commits[hub.main_revision]
    hub.upload_commit(files | {"model.safetensors": files["model.safetensors"][:-4] + bytes(4)})
    assert get_version("here") == first != get_version("later")


@pytest.mark.parametrize("endpoint", ["/api/", "/tree/", "/resolve/"])
@pytest.mark.parametrize(
    ("status", "headers", "expected_message"),
    [
        (401, {}, "no public model .* check the name, and for a private model run `hf auth login`"),
        (401, {"X-Error-Code": "GatedRepo"}, "gated .* ask for access"),
        (403, {"X-Error-Code": "GatedRepo"}, "gated .* ask for access"),
        (404, {"X-Error-Code": "RepoNotFound"}, "no such model .* check the name"),
        (429, {}, "rate limit .* wait a few minutes"),
        (429, {"Retry-After": "120"}, "rate limit .* wait 120 seconds"),
        (429, {"RateLimit": '"api";r=0;t=55'}, "rate limit .* wait 55 seconds"),
        (503, {}, "unavailable .* try again later"),
    ],
)
def test_each_http_error_has_specific_message(hub, endpoint, status, headers, expected_message):
    hub.injected_error = (endpoint, status, headers)
    with pytest.raises(ModelError, match=f"^{MODEL_NAME}: .*{expected_message}.*$") as error_info:
        fetch_model(MODEL_NAME)
    assert f"HTTP {status}" in str(error_info.value)
    assert "network" not in str(error_info.value)


def test_transient_error_on_file_list_is_retried(hub, model_directory, monkeypatch):
    hub.injected_error = ("/api/", 503, {})
    monkeypatch.setattr("time.sleep", lambda _: setattr(hub, "injected_error", None))
    assert encode_sample_texts(MODEL_NAME) == encode_sample_texts(model_directory)


def test_rejected_token_is_reported_without_its_value(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_expired")
    hub.injected_error = ("/", 401, {"X-Error-Message": "Invalid credentials in Authorization header"})
    with pytest.raises(ModelError, match="does not accept your token") as error_info:
        fetch_model(MODEL_NAME)
    assert "hf_expired" not in str(error_info.value)


def test_unreachable_hub_is_reported_as_network_error(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(ModelError, match=r"check the name and the network.*--model$"):
        fetch_model(MODEL_NAME)


def test_unwritable_cache_error_names_its_path(hub, tmp_path):
    (tmp_path / "hub").touch()
    with pytest.raises(ModelError, match=r"cannot be stored in .*hub .* set HF_HOME"):
        fetch_model(MODEL_NAME)


def test_missing_path_is_not_reported_as_network_error(tmp_path):
    with pytest.raises(ModelError, match=r"it is not a directory.*check the path$"):
        fetch_model(str(tmp_path / "missing"))


def test_legacy_weights_and_tokenizers_are_selected_per_directory():
    required_files = [
        "model.safetensors.index.json",
        "model-1-of-1.safetensors",
        "vocab.txt",
        "2_Dense/pytorch_model.bin",
    ]
    assert set(
        _select_required_files(dict.fromkeys([*required_files, "pytorch_model.bin", "tf_model.h5"]))
    ) == set(required_files)


def test_default_model_pin_matches_files_and_avoids_client_import():
    directory = fetch_model(ENGLISH_MODEL)
    pin = DEFAULT_MODELS[ENGLISH_MODEL]
    if directory.name != pin.revision:
        pytest.skip("this hub does not serve the pinned revision")
    stored = {path.relative_to(directory).as_posix(): path.stat().st_size for path in directory.rglob("*.*")}
    assert _select_required_files(stored) == pin.file_sizes
    program = (
        "import json, sys; from melt_plugin.preprocess.encoding.hub import fetch_model;"
        "fetch_model(sys.argv[1]); print(json.dumps(list(sys.modules)))"
    )
    imported = json.loads(subprocess.check_output([sys.executable, "-c", program, ENGLISH_MODEL]))
    assert "huggingface_hub.file_download" not in imported


def test_excessive_timeout_is_clamped_to_socket_limit(monkeypatch):
    monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", str(10**9))
    script = "from melt_plugin.preprocess.encoding.hub import constants; print(constants.HF_HUB_ETAG_TIMEOUT)"
    assert int(subprocess.check_output([sys.executable, "-c", script])) * 1000 < 2**31
