"""The crosswalk's stages in order: the pipeline's task, names and vectors, then placement, judge and rows."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from melt_plugin.alignment import Alignment
from melt_plugin.alignment.entity_metadata import iter_labels_and_kinds
from melt_plugin.annotation.crosswalk_judge import apply_judge
from melt_plugin.annotation.result import CROSSWALK_COMMENT, Annotation, Annotations
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.identifiers import id_to_iri, iri_to_id
from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.device import select_device
from melt_plugin.graph import Graph, Kind
from melt_plugin.matching.scoring.calibration import MAX_CONFIDENCE
from melt_plugin.matching.scoring.placement import Placement
from melt_plugin.matching.selection.top_k import RELATION_SYMBOLS
from melt_plugin.matching.views.taxonomy import Taxonomy
from melt_plugin.pipeline.plan import Plan
from melt_plugin.pipeline.scope import find_requested_entities
from melt_plugin.pipeline.stages import build_names
from melt_plugin.pipeline.view_context import build_view_context
from melt_plugin.preprocess.encoding.defaults import MIN_STATIC_TERM_COUNT, choose_model
from melt_plugin.preprocess.normalization.languages import Languages
from melt_plugin.preprocess.task import Task
from melt_plugin.preprocess.task.constraints import build_constraints

log = logging.getLogger(__name__)

_INVERSE_RELATIONS = {"<": ">", ">": "<"}


@torch.no_grad()
def place_terms(
    graphs: Sequence[Graph],
    seeds: Alignment,
    level: str | int | None,
    top: int,
    plan: Plan,
    progress: Progress,
) -> Annotations:
    """Return the crosswalk from `graphs[0]` to `graphs[1]`. Further graphs are background knowledge."""
    task = Task(graphs[0], graphs[1], select_device(plan.device))
    progress("names", 0, 1)
    languages = Languages.from_graphs(task.graphs, plan.languages)
    is_monolingual = languages.common_language and not languages.is_english
    if plan.model is None and is_monolingual and task.size >= MIN_STATIC_TERM_COUNT:
        plan = replace(plan, model=choose_model(english=False, monolingual=True))
    names, words = build_names(task, languages, plan)
    context = build_view_context(task, languages, names, words, graphs[2:], plan, progress)
    taxonomy = Taxonomy.from_context(context)
    is_requested = find_requested_entities(task, plan) & (task.kind <= Kind.CONCEPT)
    is_named = (is_requested & taxonomy.is_term[:-1]).tensor_split([task.target_offset])
    for graph, mask in zip(task.graphs, is_named, strict=True):
        if not mask.any():
            raise InputError(f"{graph.label}: it has no named class or concept; give a classification")
    lifted = taxonomy.lift_to_level(level)
    lifted[~torch.cat([is_requested, is_requested.new_zeros(1)])[lifted]] = taxonomy.root
    if not (taxonomy.is_node & (lifted != taxonomy.root))[task.target_offset :].any():
        raise InputError(f"{task.target.label}: it has no term at level {level}; give a lower level")

    progress("scoring", 0, 1)
    known = [replace(cell, relation="%" if cell.relation == "%" else "=") for cell in seeds if cell.target]
    constraints = build_constraints(task, Alignment(known), Alignment())
    placement = Placement.from_context(
        context, taxonomy, constraints.fixed, constraints.forbidden, lifted, top
    )
    if plan.judge is not None:
        placement = apply_judge(placement, plan.judge, plan.questions, progress)
    progress("selecting", 0, 1)
    rows_by_node = defaultdict(list)
    for node, target, relation, score in zip(
        *(c.tolist() for c in placement.select_targets(top)), strict=True
    ):
        rows_by_node[node].append((target, RELATION_SYMBOLS[relation], round(min(score, MAX_CONFIDENCE), 4)))

    relations = {
        (cell.target, cell.source): _INVERSE_RELATIONS.get(cell.relation, cell.relation) for cell in seeds
    }
    relations |= {(cell.source, cell.target): cell.relation for cell in seeds}
    seed_rows = defaultdict(list)
    for source, target in zip(
        constraints.seeds.source.tolist(), constraints.seeds.target.tolist(), strict=True
    ):
        seed_rows[source].append((target, relations[task.iris[source], task.iris[target]], 1.0))
    labels = [
        label for graph in task.graphs for label, _ in iter_labels_and_kinds(graph, list(range(len(graph))))
    ]
    rows, nodes = [], taxonomy.node.tolist()
    for source in _list_in_input_order(task.source, is_requested[: task.target_offset].cpu().numpy()):
        term = iri_to_id(task.iris[source]), labels[source]
        seeded_nodes = {nodes[row[0]] for row in seed_rows[source]}
        others = [row for row in rows_by_node[nodes[source]] if nodes[row[0]] not in seeded_nodes]
        ranked = seed_rows[source] + others[: max(0, top - len(seed_rows[source]))]
        rows += [
            Annotation(*term, rank, iri_to_id(task.iris[target]), labels[target], relation, score)
            for rank, (target, relation, score) in enumerate(ranked, 1)
        ] or [Annotation(*term)]
    return Annotations(rows, task.target.iri, {**plan.metadata, "comment": CROSSWALK_COMMENT})


def _list_in_input_order(graph: Graph, is_requested: np.ndarray) -> list[int]:
    """Return the requested terms of `graph` in the order of its table's rows, or else sorted by IRI."""
    table, positions = graph.table, {}
    if table is not None:
        for column in table.columns.get("id", table.columns.get("label", []))[:1]:
            positions = {id_to_iri(cells[column]): line for line, cells in table.iter_rows() if cells[column]}
    terms: list[int] = np.flatnonzero(is_requested & graph.matchable).tolist()
    return sorted(terms, key=lambda term: (positions.get(graph.iris[term], 0), graph.iris[term]))
