"""A tiny encoder with random weights, and a tiny data set that needs both stages."""

import itertools
import json
import random

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from melt_plugin.roberta_int.config import TrainingConfig

ENGLISH = ["ash", "birch", "cedar", "elm", "fir", "larch", "maple", "oak", "pine", "willow"]
GERMAN = ["esche", "birke", "zeder", "ulme", "tanne", "laerche", "ahorn", "eiche", "kiefer", "weide"]
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *ENGLISH, *GERMAN, *map(str, range(10))]


def build_config(encoder, **overrides):
    settings = {
        "encoder": str(encoder),
        "width": 16,
        "encoder_epochs": 2,
        "encoder_batch": 32,
        "encoder_rate": 0.01,
        "nearest": 32,
        "candidates": 8,
        "heads": 1,
        "scorer_epochs": 3,
        "scorer_batch": 32,
        "scorer_rate": 0.02,
    }
    return TrainingConfig(**settings | overrides)


def write_tokenizer(directory):
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(VOCABULARY)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.save(str(directory / "tokenizer.json"))


def write_encoder(directory, width=32, depth=1):
    directory.mkdir()
    write_tokenizer(directory)
    config = {
        "model_type": "bert",
        "hidden_act": "gelu",
        "hidden_size": width,
        "num_attention_heads": 2,
        "num_hidden_layers": depth,
        "max_position_embeddings": 8,
        "hidden_dropout_prob": 0.01,
        "attention_probs_dropout_prob": 0.0,
    }
    (directory / "config.json").write_text(json.dumps(config))
    torch.manual_seed(0)
    tables = {"word": len(VOCABULARY), "position": 8, "token_type": 1}
    weights = {
        f"embeddings.{name}_embeddings.weight": torch.randn(rows, width) for name, rows in tables.items()
    }
    for name in ("position", "token_type"):
        weights[f"embeddings.{name}_embeddings.weight"] *= 0.1
    norms = ["embeddings"]
    for layer in (f"encoder.layer.{n}" for n in range(depth)):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        attention = [f"attention.self.{sublayer}" for sublayer in ("query", "key", "value")]
        for sublayer in [*attention, "attention.output.dense", "intermediate.dense", "output.dense"]:
            weights |= torch.nn.Linear(width, width).state_dict(prefix=f"{layer}.{sublayer}.")
    for name in norms:
        weights |= torch.nn.LayerNorm(width).state_dict(prefix=f"{name}.LayerNorm.")
    save_file(weights, directory / "model.safetensors")
    return directory


def write_dataset(directory, *, ids=None, swap_answers=False):
    """Write a data set in DBP15K's layout.

    The names are translations, and each belongs to two entities that differ only in neighbours and values. As
    in DBP15K, ids and line order leak the links, unless `ids` seeds a shuffle of both.
    """
    rng = random.Random(0)
    names = 2 * list(itertools.combinations(range(10), 2))
    size = len(names)
    edges = [(head, rng.randrange(2), tail) for head in range(size) for tail in rng.sample(range(size), 2)]
    values = [f"{rng.randrange(10)} {rng.randrange(10)}" for _ in names]
    entities = rng.sample(range(size), size)
    entity_ids = list(range(2 * size))
    if ids is not None:
        random.Random(ids).shuffle(entity_ids)
    files = {}
    for side, words in enumerate((ENGLISH, GERMAN)):
        iris = [f"http://side{side}.example/{code}" for code in rng.sample(range(1000, 9999), size)]
        side_ids = entity_ids[side * size :]
        label = "http://www.w3.org/2000/01/rdf-schema#label"
        files[f"ent_ids_{side + 1}"] = list(zip(side_ids, iris, strict=False))
        files[f"triples_{side + 1}"] = [
            (side_ids[head], relation, side_ids[tail]) for head, relation, tail in edges
        ]
        files[f"attr_triples_{side + 1}"] = [
            *((iri, label, f"{words[a]} {words[b]}") for iri, (a, b) in zip(iris, names, strict=True)),
            *((iri, "height", value) for iri, value in zip(iris, values, strict=True)),
        ]
    train_entities, test_entities = entities[:55], entities[55:]
    answers = test_entities[1:] + test_entities[:1] if swap_answers else test_entities
    files["sup_pairs"] = [(entity_ids[entity], entity_ids[size + entity]) for entity in train_entities]
    files["ref_pairs"] = [
        (entity_ids[a], entity_ids[size + b]) for a, b in zip(test_entities, answers, strict=True)
    ]
    directory.mkdir()
    for name, rows in files.items():
        if ids is not None:
            random.Random(f"{ids} {name}").shuffle(rows)
        (directory / name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return directory
