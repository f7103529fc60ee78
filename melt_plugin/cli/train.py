"""Train RoBERTa-INT on a data set's training links, then rank its test links."""

import argparse
import logging
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from melt_plugin.cli.console import show_progress
from melt_plugin.cli.experiment import Experiment, add_experiment_options, print_rows
from melt_plugin.common.io.files import to_local_path
from melt_plugin.roberta_int.config import PRESETS, TrainingConfig
from melt_plugin.roberta_int.manifest import MANIFEST_FILE, read_manifest

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add = parser.add_argument
    add("-o", "--output", dest="directory", required=True, help="a new directory, or one to resume in")
    add("--preset", choices=PRESETS, default="light", help="default: light")
    add("--compare", metavar="ENCODER", help="also train from this encoder, into DIRECTORY/compared")
    add_experiment_options(parser)
    add = parser.add_argument_group("changes to the preset", argument_default=argparse.SUPPRESS).add_argument
    for option in fields(TrainingConfig):
        flag, help_text = f"--{option.name.replace('_', '-')}", option.metadata["meaning"]
        choices = option.metadata["choices"]
        if isinstance(option.default, tuple):
            help_text = f"{help_text}: {', '.join(choices)}"
            add(flag, action="extend", type=lambda text: text.split(","), metavar="PART,...", help=help_text)
        elif choices:
            add(flag, choices=choices, help=help_text)
        else:
            value_type = type(option.default)
            add(flag, type=value_type, metavar="NAME" if value_type is str else "N", help=help_text)


def run(arguments: argparse.Namespace) -> None:
    """Train and rank. Repeating the command resumes an interrupted run."""
    directory = to_local_path(arguments.directory)
    config = _build_config(arguments, directory)
    with show_progress(quiet=arguments.quiet) as progress:
        experiment = Experiment(arguments, progress)
        config = replace(config, encoder=config.encoder or experiment.tensors.choose_default_encoder())
        train_model = partial(experiment.comparison.train_with_correction, experiment.dataset.train)
        model = train_model(directory, config)
        log.info("the model is in %s", directory)
        if not experiment.links:
            return
        rows = experiment.rank_links(model, directory, ablation=arguments.ablation)
        if arguments.compare:
            model = train_model(directory / "compared", replace(config, encoder=arguments.compare))
            rows.append((f"with {arguments.compare}", experiment.rank_links(model)[-1][1]))
    print_rows(rows, as_json=arguments.json)


def _build_config(arguments: argparse.Namespace, output_directory: Path) -> TrainingConfig:
    preset = PRESETS[arguments.preset]
    names = {option.name for option in fields(TrainingConfig)}
    overrides: dict[str, Any] = {name: value for name, value in vars(arguments).items() if name in names}
    overrides["without"] = tuple(sorted({*preset.without, *overrides.get("without", ())}))
    if (output_directory / MANIFEST_FILE).is_file():
        # A run started in format 1 holds out no links, whatever the preset's current `held_out` is.
        overrides.setdefault("held_out", read_manifest(output_directory).recipe.held_out)
    return replace(preset, **overrides)
