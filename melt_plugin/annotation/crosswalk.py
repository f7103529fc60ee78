"""The public crosswalk API. It validates its input before the slow import of torch."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from melt_plugin.alignment import Alignment, read_alignment
from melt_plugin.alignment.side_namespaces import validate_namespaces
from melt_plugin.annotation.annotator import validate_top
from melt_plugin.annotation.result import Annotations
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import Document
from melt_plugin.common.progress import Progress, ignore_progress
from melt_plugin.common.settings import Settings

if TYPE_CHECKING:
    from melt_plugin.graph import Graph
    from melt_plugin.graph.parsing import GraphInput

type Level = Literal["leaves"] | int | None

#: The settings of a one-to-one match, and of Ray.
_UNUSED_SETTINGS = ("method", "one_to_one", "repair", "subsumption", "rescore", "ray", "return_seeds")


def build_crosswalk(
    source: "GraphInput | Graph",
    target: "GraphInput | Graph",
    level: Level = None,
    top: int = 1,
    *,
    seeds: Alignment | Document | None = None,
    source_namespace: str | None = None,
    target_namespace: str | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Annotations:
    """Find the `top` best terms of the classification `target` for each term of `source`.

    `level` limits the targets to "leaves" or to one depth, where the top terms have depth 1. In `seeds`, a
    `%` correspondence is a rejected pair and any other a known one. Further keywords are `Settings`.
    """
    from melt_plugin.alignment.lookup import resolve_iris
    from melt_plugin.compute.executors import open_executor
    from melt_plugin.graph.table_conversion import convert_to_terms
    from melt_plugin.pipeline.input_loading import read_graphs
    from melt_plugin.pipeline.plan import Plan

    level, top, progress = parse_level(level), validate_top(top), progress or ignore_progress
    validate_namespaces(source_namespace, target_namespace)
    plan = Plan.from_settings(Settings(**settings))
    for name in _UNUSED_SETTINGS:
        if getattr(plan, name) != getattr(Settings, name):
            raise InputError(f"a crosswalk has no use for the setting {name}; leave it out")
    known = Alignment() if seeds is None else seeds if isinstance(seeds, Alignment) else read_alignment(seeds)
    with open_executor(None, plan.device, progress) as executor:
        options = [plan.get_table_options(side) for side in ("source", "target")]
        references = read_graphs([source, target, *plan.background], executor, options)
        graphs = [convert_to_terms(executor.fetch(reference)) for reference in references]
    known = resolve_iris(known, graphs[0], graphs[1], (source_namespace, target_namespace))
    from melt_plugin.annotation.crosswalk_stages import place_terms

    result = place_terms(graphs, known, level, top, plan, progress).above(plan.threshold)
    return replace(result, namespaces=(source_namespace, target_namespace))


def parse_level(level: object) -> Level:
    """Return `level` as None, "leaves" or a depth, which may be given as text. Otherwise raise InputError."""
    if level is None or level == "leaves":
        return "leaves" if level else None
    if not (str(level).isdecimal() and len(str(level)) < 4 and int(str(level)) > 0):
        raise InputError(f"level is {str(level)[:20]!r}; give leaves, or a depth such as 1 for the top terms")
    return int(str(level))
