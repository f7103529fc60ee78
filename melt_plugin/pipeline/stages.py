"""The stages in order: task, names, views, scores, judge. `Analysis` then selects and repairs."""

from collections.abc import Sequence
from dataclasses import replace

from melt_plugin.alignment import Alignment
from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.device import select_device
from melt_plugin.graph import Graph
from melt_plugin.judge.active_learning import run_active_learning
from melt_plugin.matching.linkage.table_linking import link_tables
from melt_plugin.matching.scoring.scored_pairs import ScoredPairs
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.pipeline.analysis import Analysis
from melt_plugin.pipeline.plan import Plan
from melt_plugin.pipeline.scope import find_requested_entities, restrict_to_scope, warn_on_unknown_types
from melt_plugin.pipeline.training import run_first_pass
from melt_plugin.pipeline.view_context import build_view_context
from melt_plugin.preprocess.encoding.defaults import ENGLISH_MODEL
from melt_plugin.preprocess.normalization.languages import Languages
from melt_plugin.preprocess.normalization.name_collection import collect_names
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.records import RecordGraphs, build_records, collect_values
from melt_plugin.preprocess.normalization.words import Words, split_words
from melt_plugin.preprocess.task import EntityCategory, Task
from melt_plugin.preprocess.task.constraints import Constraints, build_constraints
from melt_plugin.preprocess.task.kind_check import warn_on_kind_mismatch
from melt_plugin.roberta_int.model_loader import load_model


def preload_models(plan: Plan, *, progress: Progress) -> None:
    for name in filter(None, [plan.correction_model, plan.model or ENGLISH_MODEL]):
        load_model(name, select_device(plan.device))


def prepare_task(
    source: Graph, target: Graph, seeds: Alignment, candidates: Alignment, plan: Plan
) -> tuple[Task, Languages, Constraints, Plan]:
    """Return the first arguments of `solve_task`."""
    task = Task(source, target, select_device(plan.device))
    warn_on_kind_mismatch(task)
    warn_on_unknown_types(task, plan)
    languages = Languages.from_graphs(task.graphs, plan.languages)
    return task, languages, build_constraints(task, seeds, candidates), plan


def build_names(task: Task, languages: Languages, plan: Plan) -> tuple[Names, Words]:
    mechanisms = plan.mechanisms
    names = collect_names(
        task,
        languages,
        discovery=mechanisms.discovery,
        abbreviations=mechanisms.abbreviations,
        compounds=mechanisms.compounds,
        variants=mechanisms.variants,
    )
    return names, split_words(names, head_nouns=mechanisms.head_nouns)


def solve_task(
    task: Task,
    languages: Languages,
    constraints: Constraints,
    plan: Plan,
    progress: Progress,
    background: Sequence[Graph] = (),
) -> Analysis:
    """Retrieve and score the candidate pairs of `task`."""
    links = None
    if plan.links_tables:
        progress("linking", 0, 1)
        inputs = RecordGraphs(task.graphs, task.category)
        records = build_records(inputs, collect_values(inputs))
        links = link_tables(records, constraints, plan.views, one_to_one=not plan.mechanisms.cardinality)
        is_requested = find_requested_entities(task, plan) & (task.category >= 0)
        if plan.judge is None and not (is_requested & (task.category != EntityCategory.INSTANCE)).any():
            return Analysis(task, constraints, plan, links.build_scored_pairs(plan.views), table_links=links)
    progress("names", 0, 1)
    names, words = build_names(task, languages, plan)
    task = restrict_to_scope(task, names, words, plan)
    if plan.method == "amd":
        from melt_plugin.amd import match_amd

        pairs, confidence, views = match_amd(task, constraints.seeds, progress, lexicon=(names, words))
        scored_pairs = ScoredPairs(confidence, FeatureTable(pairs, views), FeatureTable(pairs))
        allowed_pairs = scored_pairs[~pairs.is_in(constraints.forbidden)]
        return Analysis(task, constraints, plan, allowed_pairs, names, words)
    context = build_view_context(task, languages, names, words, background, plan, progress)
    context = replace(context, table_links=links)
    run = run_first_pass(context, constraints, plan, progress)
    analysis = Analysis(
        task, constraints, plan, run.scored_pairs, context.names, context.words, context, run, links
    )
    if plan.judge is None:
        return analysis
    judged_pairs = run_active_learning(
        plan.judge, plan.questions, run, analysis.mask_requested, plan.policy.threshold, progress
    )
    return replace(analysis, scored_pairs=judged_pairs)
