"""Runs both training stages and saves the model to a directory."""

import logging
import shutil
from dataclasses import fields, replace
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import save_file

from melt_plugin.common.errors import InputError
from melt_plugin.common.progress import Progress
from melt_plugin.datasets import Link
from melt_plugin.preprocess.encoding.encoder import Encoder
from melt_plugin.roberta_int.config import TrainingConfig
from melt_plugin.roberta_int.dataset_tensors import DatasetTensors, compute_links_digest, split_held_out
from melt_plugin.roberta_int.encoder_training import build_basic_unit, fine_tune_encoder
from melt_plugin.roberta_int.manifest import (
    MANIFEST_FILE,
    SCORER_FILE,
    Manifest,
    compute_digests,
    read_manifest,
)
from melt_plugin.roberta_int.model import TrainedModel, load_frozen_encoder, load_trained_model
from melt_plugin.roberta_int.scorer_training import build_training_examples, fit_scorer
from melt_plugin.roberta_int.texts import select_entity_texts

log = logging.getLogger(__name__)

_CHECKPOINT_DIRECTORY = "unfinished"


def train_model(
    dataset_tensors: DatasetTensors,
    links: list[Link],
    directory: Path,
    config: TrainingConfig,
    progress: Progress | None = None,
) -> TrainedModel:
    """Train into a new or empty `directory`, or resume the same training run in it."""
    if len({target for _, target in split_held_out(links, config)[0]}) < 2:
        raise InputError(
            f"{dataset_tensors.task.graphs[0].label}: {len(links)} training links are too few; "
            "give links to at least two targets, or raise --train-share"
        )
    try:
        return _run_stages(dataset_tensors, links, directory, config, progress)
    except (OSError, SafetensorError) as error:
        raise InputError(
            f"{directory}: cannot be written ({error}); free some space, or choose another directory"
        ) from error


def _run_stages(
    dataset_tensors: DatasetTensors,
    links: list[Link],
    directory: Path,
    config: TrainingConfig,
    progress: Progress | None,
) -> TrainedModel:
    task, pairs, checkpoint_directory = (
        dataset_tensors.task,
        dataset_tensors.to_pairs(split_held_out(links, config)[0]),
        directory / _CHECKPOINT_DIRECTORY,
    )
    manifest = _resume_manifest(
        directory, Manifest(config, dataset_tensors.digest, compute_links_digest(links))
    )
    if trained_model := manifest.scorer and load_trained_model(directory, task.device):
        log.info("%s is trained already", directory)
        return trained_model

    if not manifest.encoder:
        # Create the directory only after the encoder has loaded, so that a mistyped name leaves no files.
        encoder = build_basic_unit(config, task.device)
        directory.mkdir(parents=True, exist_ok=True)
        manifest.save(directory)
        checkpoint_directory.mkdir(exist_ok=True)
        log.info("training %s on %s links", config.encoder, f"{len(pairs):,}")
        texts = select_entity_texts(task, dataset_tensors.names, descriptions=config.text == "description")
        checkpoint = checkpoint_directory / "encoder.safetensors"
        fine_tune_encoder(task, texts, encoder, pairs, config, checkpoint=checkpoint, progress=progress)
        manifest = replace(manifest, encoder=_save_encoder(encoder, directory))
        manifest.save(directory)
        del encoder

    # Stage two uses the saved encoder, in the precision used for inference.
    frozen_encoder = load_frozen_encoder(directory, manifest, task.device)
    checkpoint_directory.mkdir(exist_ok=True)
    examples = build_training_examples(
        frozen_encoder.build_interactions(task, dataset_tensors.names, progress), pairs, config
    )
    scorer = fit_scorer(
        examples, pairs, config, checkpoint=checkpoint_directory / SCORER_FILE, progress=progress
    )
    save_file(scorer.state_dict(), directory / SCORER_FILE)
    replace(manifest, scorer=_finalize_files(directory, [SCORER_FILE])).save(directory)
    shutil.rmtree(checkpoint_directory)
    return TrainedModel(frozen_encoder, scorer)


def _resume_manifest(directory: Path, requested: Manifest) -> Manifest:
    """Return the manifest stored in `directory`, or `requested` for a new run.

    Raise InputError if they conflict.
    """
    if not (directory / MANIFEST_FILE).is_file():
        if directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
            raise InputError(
                f"{directory}: it exists and is not an empty directory; choose a new or an empty one"
            )
        return requested
    stored = read_manifest(directory)
    changed = [
        option.name.replace("_", "-")
        for option in fields(TrainingConfig)
        if getattr(stored.recipe, option.name) != getattr(requested.recipe, option.name)
    ]
    changed += ["graphs"] * (stored.graphs != requested.graphs) + ["links"] * (
        stored.links != requested.links
    )
    if changed:
        raise InputError(
            f"{directory}: it holds another training (differing in {', '.join(changed)}); "
            "repeat that command to resume it, or choose another directory"
        )
    return stored


def _save_encoder(encoder: Encoder, directory: Path) -> dict[str, str]:
    """Save `encoder` and return its files' digests.

    A temporary directory separates them from files that the user added.
    """
    temporary_directory = directory / _CHECKPOINT_DIRECTORY / "encoder"
    temporary_directory.mkdir(exist_ok=True)
    encoder.save(temporary_directory)
    names = [
        file.relative_to(temporary_directory).as_posix()
        for file in temporary_directory.rglob("*")
        if file.is_file()
    ]
    for name in names:
        (directory / name).parent.mkdir(exist_ok=True)
        (temporary_directory / name).replace(directory / name)
    return _finalize_files(directory, names)


def _finalize_files(directory: Path, names: list[str]) -> dict[str, str]:
    """Give the files the manifest's permissions and return their digests.

    safetensors ignores the umask, which would make them unreadable to a server's account.
    """
    for name in names:
        shutil.copymode(directory / MANIFEST_FILE, directory / name)
    return compute_digests(directory, names)
