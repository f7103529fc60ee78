"""Adjusts the graphs and the plan for record linkage."""

from dataclasses import replace

from melt_plugin.graph import Graph
from melt_plugin.pipeline.plan import Plan
from melt_plugin.preprocess.normalization.name_columns import (
    add_record_names,
    are_tables,
    contains_records,
    have_common_words,
)


def prepare_records(source: Graph, target: Graph, plan: Plan) -> tuple[Graph, Graph, Plan]:
    """Return the graphs with names added to their records, and `plan` adjusted to them."""
    graphs, mechanisms = (source, target), plan.mechanisms
    both_records = contains_records(source) and contains_records(target)
    # A term list's label column was already selected during parsing.
    name_attributes = [
        () if graph.table and not contains_records(graph) else attributes
        for graph, attributes in zip(graphs, plan.name_attributes, strict=True)
    ]
    names_decided = both_records or any(name_attributes)
    detect_names = [
        mechanisms.discovery and (names_decided or (bool(graph.table) and contains_records(graph)))
        for graph in graphs
    ]
    source, target = add_record_names(graphs, name_attributes, detect_names)
    # Language detection is unreliable on proper names. If both sides share words, no translation is needed.
    skip_translation = both_records and not any(plan.languages) and have_common_words((source, target))
    plan = replace(
        plan,
        mechanisms=replace(mechanisms, discovery=mechanisms.discovery and not names_decided),
        languages=("en", "en") if skip_translation else plan.languages,
    )
    # Names in two languages, and a model that the user has chosen, need the encoder.
    uses_encoder = (
        not plan.languages[0] or len(set(plan.languages)) > 1 or plan.model or plan.correction_model
    )
    if uses_encoder or plan.method == "amd" or "calibration" not in plan.views or not are_tables(graphs):
        return source, target, plan
    return source, target, replace(plan, links_tables=True, partition_sizes=None)
