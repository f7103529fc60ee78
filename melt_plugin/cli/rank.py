"""Rank each test source's targets, and print Hits@k and MRR."""

import argparse
import logging
from dataclasses import replace
from pathlib import Path

from melt_plugin.cli.console import show_progress
from melt_plugin.cli.experiment import Experiment, add_experiment_options, print_rows
from melt_plugin.common.errors import InputError
from melt_plugin.roberta_int.config import PRESETS

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    parser.add_argument(
        "--model",
        metavar="DIRECTORY",
        help="a trained model, or a plain encoder (default: chosen by language)",
    )
    add_experiment_options(parser)


def run(arguments: argparse.Namespace) -> None:
    """Print the ranking metrics. A plain encoder gives a single row."""
    from melt_plugin.preprocess.encoding.encoder import load_encoder
    from melt_plugin.roberta_int.dataset_tensors import compute_links_digest
    from melt_plugin.roberta_int.manifest import read_manifest
    from melt_plugin.roberta_int.model import FrozenEncoder, load_trained_model

    with show_progress(quiet=arguments.quiet) as progress:
        experiment = Experiment(arguments, progress)
        if not experiment.links:
            raise InputError(f"{arguments.dataset}: no link is left to rank; lower --train-share")
        name = arguments.model or experiment.tensors.choose_default_encoder()
        if model := load_trained_model(name, experiment.device):
            manifest, links_digest = read_manifest(Path(name)), compute_links_digest(experiment.dataset.train)
            if manifest.graphs == experiment.tensors.digest and manifest.links != links_digest:
                log.warning(
                    "%s was trained on another split of these graphs, and may have seen the answers", name
                )
            rows = experiment.rank_links(model, Path(name), ablation=arguments.ablation)
        elif arguments.ablation:
            raise InputError(
                f"{name}: --ablation needs a trained model; give the directory that robint train wrote"
            )
        else:
            config = replace(PRESETS["light"], encoder=name)
            rows = experiment.rank_links(FrozenEncoder(load_encoder(name, experiment.device), config))
    print_rows(rows, as_json=arguments.json)
