"""Learns a correction of the default scores from known links: seeds, or a trained model's."""

import logging
from dataclasses import replace
from pathlib import Path

import torch

from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.scoring.correction import Correction
from melt_plugin.matching.scoring.correction_fitting import CorrectionValidator
from melt_plugin.matching.scoring.scoring_run import ScoringRun, score_pairs
from melt_plugin.matching.views.context import ViewContext
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.pipeline.plan import Plan
from melt_plugin.preprocess.task.constraints import Constraints
from melt_plugin.roberta_int.candidates import find_top_candidates
from melt_plugin.roberta_int.manifest import read_manifest
from melt_plugin.roberta_int.model import TrainedModel, load_trained_model

log = logging.getLogger(__name__)

#: Every third seed is held out of a trial pass, up to about the maximum. Fewer than the minimum cannot show a
#: gain.
_HOLD_OUT_STRIDE = 3
_MAX_HELD_OUT = 1000
_MIN_HELD_OUT = 100
#: The number of candidates that the fine-tuned encoder adds for an entity without a confident match.
_EXTRA_CANDIDATES = 3
_MIN_MATCHED_CONFIDENCE = 0.99


def run_first_pass(
    context: ViewContext, constraints: Constraints, plan: Plan, progress: Progress
) -> ScoringRun:
    """Return the default scoring run, with any validated correction from the trained model or the seeds."""
    use_training = "trained" in context.views
    if use_training and plan.correction_model:
        return apply_trained_model(
            score_pairs(context, constraints, progress), Path(plan.correction_model), progress
        )
    correction = (
        _learn_from_seeds(context, constraints, progress) if use_training and plan.learn_from_seeds else None
    )
    default_run = score_pairs(context, constraints, progress)
    return default_run.apply_correction(correction) if correction else default_run


def apply_trained_model(default_run: ScoringRun, directory: Path, progress: Progress) -> ScoringRun:
    """Return `default_run` with the model and correction in `directory`, if it has a correction."""
    model = load_trained_model(directory, default_run.scorer.context.task.device)
    if not (model and (stored := read_manifest(directory).correction)):
        return default_run
    correction = Correction(**stored)
    return _add_trained_view(default_run, model, correction.family, progress).apply_correction(correction)


def learn_correction(
    default_run: ScoringRun, model: TrainedModel, held_out: Pairs, progress: Progress
) -> ScoringRun | None:
    """Return the run with `model` and a fitted correction, or None unless it is better on `held_out`."""
    validation = CorrectionValidator(default_run, held_out)
    return validation.try_correction(_add_trained_view(default_run, model, validation.category, progress))


def _learn_from_seeds(
    context: ViewContext, constraints: Constraints, progress: Progress
) -> Correction | None:
    seeds = constraints.seeds
    usable = seeds[context.task.are_compatible(seeds)]
    held_out = usable[:: max(_HOLD_OUT_STRIDE, len(usable) // _MAX_HELD_OUT)]
    if len(held_out) < _MIN_HELD_OUT:
        return None
    trial = score_pairs(context, replace(constraints, seeds=seeds[~seeds.is_in(held_out)]), progress)
    progress("learning", 0, 1)
    if not (improved := CorrectionValidator(trial, held_out).try_correction(trial)):
        return None
    log.info("the seeds have changed the views' weights, after a check on %d of them", len(held_out))
    return improved.scorer.correction


def _add_trained_view(
    default_run: ScoringRun, model: TrainedModel, category: int, progress: Progress
) -> ScoringRun:
    """Add the candidates and scores of `model` for the entities of `category` without a confident match."""
    iterations, state = default_run.scorer, default_run.state
    task, names = iterations.context.task, iterations.context.names
    is_unmatched = (
        (task.category == category)
        & iterations.constraints.get_unmatched_mask(task)
        & (state.compute_max_beliefs() < _MIN_MATCHED_CONFIDENCE)
    )
    entities = is_unmatched.nonzero()[:, 0]
    sources, targets = entities[entities < task.target_offset], entities[entities >= task.target_offset]
    if not (len(sources) and len(targets)):
        return default_run
    vectors = model.frozen_encoder.build_interactions(task, names, progress).vectors
    state = iterations.add_candidates(
        state, find_top_candidates(vectors, sources, targets, _EXTRA_CANDIDATES)
    )
    pairs = state.pairs[torch.logical_and(is_unmatched[state.pairs.source], is_unmatched[state.pairs.target])]
    trained_features = FeatureTable(pairs, {"trained": model.score_pairs(task, names, pairs)})
    return ScoringRun(
        iterations,
        iterations.run_iteration(replace(state, features=state.features.update_columns(trained_features))),
    )
