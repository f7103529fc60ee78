"""The options, the data set and the ranking table that `train` and `rank` share."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from melt_plugin.cli.options import add_graph_options, add_json_option
from melt_plugin.cli.score_table import Record, print_json, print_markdown_table
from melt_plugin.cli.table_options import add_table_options, get_table_options
from melt_plugin.common.errors import InputError
from melt_plugin.common.progress import Progress, ignore_progress
from melt_plugin.common.settings import DEVICES

if TYPE_CHECKING:
    from melt_plugin.roberta_int.experiment import ResultRow
    from melt_plugin.roberta_int.model import FrozenEncoder, TrainedModel


def add_experiment_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that select the data set, its split and the rows to print."""
    parser.add_argument(
        "dataset",
        metavar="DATASET",
        help="an OpenEA or DBP15K directory or zip, a MELT case, or an alignment",
    )
    add_graph_options(parser, "where DATASET is an alignment")
    add_table_options(parser)
    add_json_option(parser)
    add = parser.add_argument_group("data and ranking").add_argument
    add("--fold", type=int, default=1, metavar="N", help="which of OpenEA's folds (default: 1)")
    add("--train-share", type=float, metavar="0..1", help="draw a split (default: the set's own, else 0.3)")
    add("--split-seed", type=int, default=0, metavar="N", help="seeds a drawn split (default: 0)")
    add("--validation", action="store_true", help="rank the validation links in place of the test links")
    add("--ablation", action="store_true", help="also train the scorer without each view in turn")
    add("--device", choices=DEVICES, default="auto", help="default: auto")


class Experiment:
    """The data set that `arguments` names, and the links to rank."""

    def __init__(self, arguments: argparse.Namespace, progress: Progress | None) -> None:
        from melt_plugin.compute.tensors.device import select_device
        from melt_plugin.datasets import load_dataset
        from melt_plugin.pipeline.experiment import ModelComparison
        from melt_plugin.roberta_int.dataset_tensors import DatasetTensors

        self.device = select_device(arguments.device)
        self.dataset = load_dataset(
            arguments.dataset,
            source=arguments.source,
            target=arguments.target,
            table_options=[get_table_options(arguments, side) for side in ("source", "target")],
            fold=arguments.fold,
            train_share=arguments.train_share,
            seed=arguments.split_seed,
        )
        if arguments.validation and not self.dataset.validation:
            raise InputError(
                f"{arguments.dataset}: its split has no validation links; leave out --validation"
            )
        self.links = self.dataset.validation if arguments.validation else self.dataset.test
        self.tensors = DatasetTensors(self.dataset.source, self.dataset.target, self.device)
        self.comparison = ModelComparison(self.tensors, progress or ignore_progress)

    def rank_links(
        self, model: "TrainedModel | FrozenEncoder", directory: Path | None = None, *, ablation: bool = False
    ) -> "list[ResultRow]":
        """Return the rows of `model`, and with its `directory` those of a match without and with it."""
        from melt_plugin.roberta_int.experiment import compute_ranking_rows

        rows = compute_ranking_rows(
            self.tensors,
            model,
            self.links,
            ablation_links=self.dataset.train if ablation else None,
            progress=self.comparison.progress,
        )
        return [*rows, *(self.comparison.generate_rows(directory, self.links) if directory else ())]


def print_rows(rows: "Iterable[ResultRow]", *, as_json: bool) -> None:
    """Print a table for each pool of targets. Hits are percentages, as in the papers."""
    pools: dict[str, dict[str, Record]] = {}
    for name, results in rows:
        for pool, metrics in results.items():
            pools.setdefault(pool, {})[name] = metrics
    if as_json:
        print_json(pools)
        return
    for pool, results in pools.items():
        records = [
            {"": name} | {key: value if key == "MRR" else f"{value:.1f}" for key, value in metrics.items()}
            for name, metrics in results.items()
        ]
        print_markdown_table({key: key or f"among {pool}" for key in records[0]}, records)
        print()
