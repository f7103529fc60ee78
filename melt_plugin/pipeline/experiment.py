"""Compares a trained model with the default on one data set."""

import logging
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path

from melt_plugin.alignment import Alignment
from melt_plugin.common.progress import Progress
from melt_plugin.common.settings import Settings
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.datasets import Link
from melt_plugin.matching.scoring.scoring_run import ScoringRun
from melt_plugin.pipeline.plan import Plan
from melt_plugin.pipeline.record_linkage import prepare_records
from melt_plugin.pipeline.stages import prepare_task, solve_task
from melt_plugin.pipeline.training import apply_trained_model, learn_correction
from melt_plugin.roberta_int.config import TrainingConfig
from melt_plugin.roberta_int.dataset_tensors import DatasetTensors, convert_links_to_pairs, split_held_out
from melt_plugin.roberta_int.experiment import ResultRow
from melt_plugin.roberta_int.manifest import read_manifest
from melt_plugin.roberta_int.model import TrainedModel
from melt_plugin.roberta_int.ranking import compute_match_metrics
from melt_plugin.roberta_int.trainer import train_model

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelComparison:
    """Runs the default matcher once, and reuses that run for training and for ranking."""

    problem: DatasetTensors
    progress: Progress
    _trained_runs: dict[Path, ScoringRun] = field(default_factory=dict)

    def train_with_correction(
        self, links: list[Link], directory: Path, config: TrainingConfig
    ) -> TrainedModel:
        """Run the paper's two training stages, then fit the correction if `config` holds out links."""
        model = train_model(self.problem, links, directory, config, self.progress)
        if not config.held_out:
            return model
        manifest, (_, held_out_links) = read_manifest(directory), split_held_out(links, config)
        if manifest.correction is None:
            manifest = replace(manifest, correction={})
            scoring_run = held_out_links and learn_correction(
                self._default_run, model, self._convert_links(held_out_links), self.progress
            )
            if scoring_run and scoring_run.scorer.correction:
                self._trained_runs[directory] = scoring_run
                manifest = replace(manifest, correction=asdict(scoring_run.scorer.correction))
            manifest.save(directory)
        if manifest.correction:
            log.info("the model beats the default on the %d links that were held out", len(held_out_links))
        else:
            message = "%s: the %d held-out links show no gain, so a match with this model is the default's"
            log.warning(message, directory, len(held_out_links))
        return model

    def generate_rows(self, directory: Path, test_links: list[Link]) -> Iterator[ResultRow]:
        """Yield the ranking metrics of `robint match` without and with the model; none without held-out
        links.
        """
        if read_manifest(directory).recipe.held_out:
            trained_run = self._trained_runs.get(directory) or apply_trained_model(
                self._default_run, directory, self.progress
            )
            for name, scoring_run in (("untrained match", self._default_run), ("trained match", trained_run)):
                yield name, compute_match_metrics(scoring_run.scored_pairs, self._convert_links(test_links))

    def _convert_links(self, links: list[Link]) -> Pairs:
        return convert_links_to_pairs(self._default_run.scorer.context.task, links)

    @cached_property
    def _default_run(self) -> ScoringRun:
        task, empty = self.problem.task, Alignment()
        source, target, plan = prepare_records(
            *task.graphs, Plan.from_settings(Settings(device=task.device.type))
        )
        inputs = prepare_task(source, target, empty, empty, replace(plan, links_tables=False))
        analysis = solve_task(*inputs, self.progress)
        assert analysis.scoring_run is not None
        return analysis.scoring_run
