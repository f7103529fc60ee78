"""Loads the encoder and any trained scorer of a match."""

from pathlib import Path

import torch

from melt_plugin.matching.views.context import PairScorer
from melt_plugin.preprocess.encoding.encoder import load_encoder
from melt_plugin.preprocess.encoding.model import Model


def load_model(name: str, device: torch.device, *, cache: bool = False) -> tuple[Model, PairScorer | None]:
    """Load `name`: a Hugging Face encoder, or a directory from `robint train`, which also has a scorer."""
    trained = None
    if Path(name).is_dir():
        from melt_plugin.roberta_int.model import load_trained_model

        trained = load_trained_model(name, device)
    encoder = trained.encoder if trained else load_encoder(name, device)
    return Model(encoder, cache=cache), trained
