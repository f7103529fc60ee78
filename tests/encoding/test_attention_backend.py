"""cuDNN attention is disabled inside the library's calls, and only there."""

import pytest
import torch
from torch.backends.cuda import cudnn_sdp_enabled, enable_cudnn_sdp
from torch.nn import functional as F
from transformers import AutoConfig, AutoModel

from melt_plugin.compute.tensors.device import disable_cudnn_attention
from melt_plugin.compute.tensors.ragged import RaggedIndex
from melt_plugin.matching.views.kernels import ItemLists
from melt_plugin.preprocess.encoding.encoder import read_encoder
from melt_plugin.roberta_int.attention import AttentionView
from roberta_int import tiny

CPU = torch.device("cpu")


def run_bert(directory):
    read_encoder(str(tiny.write_encoder(directory / "tiny")), CPU)(["ash birch"])


def run_other_architecture(directory):
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "vocab_size": 40}
    AutoModel.from_config(AutoConfig.for_model("distilbert", **sizes)).save_pretrained(directory)
    tiny.write_tokenizer(directory)
    read_encoder(str(directory), CPU)(["ash birch"])


def run_attention_view(_):
    ids = torch.arange(2)
    AttentionView(8, 1)(
        torch.randn(2, 8), ItemLists(RaggedIndex.from_owners(ids, 2), ids.flip(0), ids), ids[:1], ids[1:]
    )


@pytest.mark.parametrize("run", [run_bert, run_other_architecture, run_attention_view])
def test_cudnn_attention_is_disabled_during_library_calls(run, tmp_path, monkeypatch):
    observed_states, original_attention = set(), F.scaled_dot_product_attention
    monkeypatch.setattr(
        F,
        "scaled_dot_product_attention",
        lambda *a, **k: observed_states.add(cudnn_sdp_enabled()) or original_attention(*a, **k),
    )
    run(tmp_path)
    assert observed_states == {False}
    assert cudnn_sdp_enabled()


@pytest.mark.parametrize("enabled", [False, True])
def test_overlapping_contexts_restore_user_setting(enabled):
    enable_cudnn_sdp(enabled)
    first, second = disable_cudnn_attention(), disable_cudnn_attention()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert not cudnn_sdp_enabled()
    second.__exit__(None, None, None)
    assert cudnn_sdp_enabled() == enabled
