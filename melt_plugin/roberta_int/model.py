"""A trained RoBERTa-INT model: fitted in this process, or loaded from its directory."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

import torch
from safetensors.torch import load_file
from torch import Tensor

from melt_plugin.common.errors import ModelError
from melt_plugin.common.io.files import Location
from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.device import get_half_dtype
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.preprocess.encoding.encoder import Encoder, read_encoder
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.task import Task
from melt_plugin.roberta_int.config import TrainingConfig
from melt_plugin.roberta_int.features import PAIR_BATCH_SIZE, Interactions, TextVectors
from melt_plugin.roberta_int.manifest import (
    MANIFEST_FILE,
    SCORER_FILE,
    Manifest,
    build_unfinished_error,
    check_files,
    read_manifest,
)
from melt_plugin.roberta_int.scorer import Examples, Scorer


@dataclass(frozen=True)
class FrozenEncoder:
    """An encoder with fixed weights, whose vectors are cached for the lifetime of each task."""

    encoder: Encoder
    config: TrainingConfig
    _vectors: WeakKeyDictionary[Task, TextVectors] = field(default_factory=WeakKeyDictionary, repr=False)

    def build_interactions(self, task: Task, names: Names, progress: Progress | None = None) -> Interactions:
        embed = self._vectors.setdefault(task, TextVectors(self.encoder))
        return Interactions(task, names, embed, self.config, progress)


@dataclass(frozen=True)
class TrainedModel:
    frozen_encoder: FrozenEncoder
    scorer: Scorer

    @property
    def encoder(self) -> Encoder:
        return self.frozen_encoder.encoder

    @torch.no_grad()
    def score_pairs(self, task: Task, names: Names, pairs: Pairs) -> Tensor:
        """Return each pair's calibrated probability: the fraction of training candidates of similar score
        that were links.
        """
        if not len(pairs):
            return torch.zeros(0, device=task.device)
        interactions = self.frozen_encoder.build_interactions(task, names)
        batches = (
            Examples.from_pairs(interactions, Pairs(codes))
            for codes in torch.split(pairs.codes, PAIR_BATCH_SIZE)
        )
        return torch.cat([self.scorer.compute_probabilities(batch) for batch in batches])


def load_trained_model(directory: Location, device: torch.device) -> TrainedModel | None:
    """Return the process-wide copy of a trained model, or None if `directory` names a plain encoder."""
    directory = Path(directory)
    if not (directory / MANIFEST_FILE).is_file():
        return None
    return _load_cached_model(
        directory, directory.resolve(), (directory / MANIFEST_FILE).stat().st_mtime_ns, device
    )


@lru_cache(maxsize=2)
def _load_cached_model(
    directory: Path, _resolved_path: Path, _mtime_ns: int, device: torch.device
) -> TrainedModel:
    """Load a model. `_resolved_path` and `_mtime_ns` are cache keys that detect a changed working directory
    or a retrained model.
    """
    manifest = read_manifest(directory)
    if not manifest.scorer:
        raise build_unfinished_error(directory)
    check_files(directory, manifest.scorer, "scorer")
    frozen_encoder = load_frozen_encoder(directory, manifest, device)
    scorer = Scorer(manifest.recipe, frozen_encoder.encoder.width)
    try:
        scorer.load_state_dict(load_file(directory / SCORER_FILE))
    except RuntimeError as error:
        raise ModelError(
            f"{directory}: the scorer does not fit the recipe in {MANIFEST_FILE}; "
            "restore that file, or train again"
        ) from error
    return TrainedModel(frozen_encoder, scorer.to(device).eval())


def load_frozen_encoder(directory: Path, manifest: Manifest, device: torch.device) -> FrozenEncoder:
    check_files(directory, manifest.encoder, "encoder")
    encoder = read_encoder(str(directory), device, trained=True)
    encoder.set_max_length(manifest.recipe.tokens)
    encoder.backbone.cast_weights(get_half_dtype(device))
    return FrozenEncoder(encoder, manifest.recipe)
