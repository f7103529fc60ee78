"""The sentence-transformers layout of the models that `Bert` runs without that library."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save_file
from torch import nn

_ACTIVATIONS = {"Tanh": nn.Tanh, "Identity": nn.Identity}
_DENSE_KEYS = {"in_features", "out_features", "bias", "activation_function"}
_POOLING_PREFIX = "pooling_mode_"


@dataclass(frozen=True)
class BertConfig:
    #: The contents of config.json.
    transformer: dict[str, Any]
    #: Pool by taking the first token's state, and not the mean of all tokens.
    first_token: bool
    dense_directories: list[Path]
    prompt: str
    #: The maximum number of tokens per text, or None for a model without sentence-transformers settings.
    max_length: int | None


def read_bert_config(directory: Path) -> BertConfig | None:
    """Return the configuration in `directory`, or None if the model needs sentence-transformers.

    Supported are a standard BERT in safetensors, mean or CLS pooling, dense layers and a default prompt.
    """
    transformer = read_json(directory / "config.json")
    limits = read_json(directory / "sentence_bert_config.json")
    tokenizer = read_json(directory / "tokenizer_config.json")
    settings = read_json(directory / "config_sentence_transformers.json")
    modules = read_json(directory / "modules.json")
    types = [module["type"].removeprefix("sentence_transformers.models.") for module in modules]
    pooling = read_json(directory / "1_Pooling" / "config.json")
    modes = [key.removeprefix(_POOLING_PREFIX) for key in pooling if _POOLING_PREFIX in key and pooling[key]]
    dense_directories = [directory / f"{index + 2}_Dense" for index in range(types.count("Dense"))]
    standard_types = ["Transformer", "Pooling", *["Dense"] * len(dense_directories), "Normalize"]
    is_standard_bert = (
        transformer.get("model_type") in ("bert", "roberta", "xlm-roberta")
        and transformer.get("hidden_act") == "gelu"
        and transformer.get("position_embedding_type", "absolute") == "absolute"
        and not transformer.get("is_decoder")
        and all((directory / name).exists() for name in ("model.safetensors", "tokenizer.json"))
    )
    has_standard_modules = not modules or (
        types in (standard_types, standard_types[:-1])
        and modes in (["mean_tokens"], ["cls_token"])
        and pooling.get("include_prompt", True)
        and all(map(_is_standard_dense, dense_directories))
        and not any(value for key, value in limits.items() if key != "max_seq_length")
        and not settings.get("truncate_dim")
        and tokenizer.get("truncation_side", "right") == "right"
    )
    if not (is_standard_bert and has_standard_modules):
        return None
    return BertConfig(
        transformer,
        modes == ["cls_token"],
        dense_directories,
        settings.get("prompts", {}).get(settings.get("default_prompt_name")) or "",
        int(limits.get("max_seq_length") or tokenizer.get("model_max_length") or 2**31) if modules else None,
    )


def _is_standard_dense(directory: Path) -> bool:
    config = read_json(directory / "config.json")
    return (
        config.keys() == _DENSE_KEYS
        and config["activation_function"] in map(_get_class_path, _ACTIVATIONS.values())
        and (directory / "model.safetensors").exists()
    )


def load_dense_layers(directory: Path) -> tuple[nn.Module, nn.Module]:
    """Return the linear layer and the activation of the Dense module in `directory`."""
    config = read_json(directory / "config.json")
    linear = nn.Linear(config["in_features"], config["out_features"], config["bias"])
    nn.ModuleDict({"linear": linear}).load_state_dict(load_file(directory / "model.safetensors"))
    return linear, _ACTIVATIONS[config["activation_function"].rpartition(".")[2]]()


def write_trained_config(directory: Path, projection: nn.Module, prompt: str) -> None:
    """Write the modules of a trained encoder: CLS pooling, then the linear layer `projection`."""
    paths = {"Transformer": "", "Pooling": "1_Pooling", "Dense": "2_Dense"}
    files = {
        "modules.json": [
            {"idx": index, "name": str(index), "path": path, "type": f"sentence_transformers.models.{name}"}
            for index, (name, path) in enumerate(paths.items())
        ],
        "1_Pooling/config.json": {
            "word_embedding_dimension": projection.in_features,
            "pooling_mode_cls_token": True,
            "pooling_mode_mean_tokens": False,
        },
        "2_Dense/config.json": {
            "in_features": projection.in_features,
            "out_features": projection.out_features,
            "bias": True,
            "activation_function": _get_class_path(nn.Identity),
        },
        "config_sentence_transformers.json": (
            {"prompts": {"text": prompt}, "default_prompt_name": "text"} if prompt else {}
        ),
    }
    for name, content in files.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_text(json.dumps(content, indent=2), encoding="utf-8")
    save_file(projection.state_dict(prefix="linear."), directory / "2_Dense" / "model.safetensors")


def _get_class_path(module_class: type) -> str:
    return f"{module_class.__module__}.{module_class.__name__}"


def read_json(path: Path) -> Any:
    """Return the contents of `path`, or an empty dict if it does not exist."""
    return json.loads(path.read_bytes()) if path.exists() else {}
