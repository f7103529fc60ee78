"""The public matching API: `match` and `Matcher`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from melt_plugin.alignment import Alignment, read_alignment
from melt_plugin.alignment.lookup import resolve_iris
from melt_plugin.alignment.side_namespaces import set_namespaces, validate_namespaces
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import Document
from melt_plugin.common.progress import Progress, ignore_progress
from melt_plugin.common.settings import Settings
from melt_plugin.compute.executors import open_executor
from melt_plugin.graph import Graph, Kind
from melt_plugin.graph.parsing import GraphInput
from melt_plugin.graph.table_conversion import convert_table_pair, convert_to_terms
from melt_plugin.pipeline.input_loading import read_graphs
from melt_plugin.pipeline.plan import Plan
from melt_plugin.pipeline.record_linkage import prepare_records

if TYPE_CHECKING:
    from melt_plugin.pipeline.analysis import Analysis

AlignmentInput = Alignment | Document | None


class Matcher:
    """Matches graphs with fixed settings. Only the loaded models are reused between calls."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        validate_namespaces(self.settings.source_namespace, self.settings.target_namespace)
        self._plan = Plan.from_settings(self.settings)

    def warm_up(self) -> None:
        """Preload `settings.model`, or the default English model, so that the first match is not slower."""
        from melt_plugin.pipeline.stages import preload_models

        with open_executor(self._plan.ray, self._plan.device, ignore_progress) as executor:
            executor.run(preload_models, self._plan, uses_encoder=True)

    def match(
        self,
        source: "GraphInput | Graph",
        target: "GraphInput | Graph",
        *,
        seeds: AlignmentInput = None,
        candidates: AlignmentInput = None,
        progress: Progress | None = None,
    ) -> Alignment:
        """Find the equivalent entities of two files, DataFrames, rdflib graphs or owlready2 ontologies.

        In `seeds`, each `=` correspondence is a known match and each `%` a known non-match. The `=`
        correspondences of `candidates` are scored in addition to the retrieved pairs.
        """
        alignment = cast(Alignment, _run_plan(self._plan, [source, target], [seeds, candidates], progress))
        return set_namespaces(alignment, self.settings.source_namespace, self.settings.target_namespace)

    def analyse(
        self,
        source: "GraphInput | Graph",
        target: "GraphInput | Graph",
        *,
        seeds: AlignmentInput = None,
        candidates: AlignmentInput = None,
        progress: Progress | None = None,
    ) -> "Analysis":
        """Match as `match` does, on this machine, and also return every scored pair with its features."""
        if self._plan.ray is not None:
            raise InputError("analyse runs on this machine only; omit ray, or call match")
        plan = replace(self._plan, keep_evidence=True)
        return cast("Analysis", _run_plan(plan, [source, target], [seeds, candidates], progress))


def match(
    source: "GraphInput | Graph",
    target: "GraphInput | Graph",
    *,
    seeds: AlignmentInput = None,
    **settings: Any,
) -> Alignment:
    """Match two graphs. Further keywords are the fields of `Settings`."""
    return Matcher(Settings(**settings)).match(source, target, seeds=seeds)


def _run_plan(
    plan: Plan,
    inputs: "list[GraphInput | Graph]",
    alignments: list[AlignmentInput],
    progress: Progress | None,
) -> object:
    """Return `Analysis.get_result` for the source and target in `inputs`, and the seeds and candidates."""
    seeds, candidates = map(_load_alignment, alignments)
    with open_executor(plan.ray, plan.device, progress or ignore_progress) as executor:
        table_options = [plan.get_table_options(side) for side in ("source", "target")]
        graphs = read_graphs([*inputs, *plan.background], executor, table_options)
        outcome_ref = executor.run(_start_match, plan, seeds, candidates, *graphs, uses_encoder=True)
        if isinstance(outcome := executor.fetch(outcome_ref), Alignment):
            return outcome
        from melt_plugin.pipeline.partitioning.passes import match_in_partitions
        from melt_plugin.pipeline.partitioning.shared_data import SharedData

        # `SharedData` has packed copies.
        del graphs
        is_partitioned = isinstance(outcome, SharedData)
        return match_in_partitions(outcome, outcome_ref, executor) if is_partitioned else outcome


def _start_match(
    plan: Plan, seeds: Alignment, candidates: Alignment, *graphs: Graph, progress: Progress
) -> Any:
    """Return the result of a task that fits one process, or the `SharedData` of one that needs partitions."""
    source, target = convert_table_pair(graphs[:2], plan.name_attributes)
    source, target, plan = prepare_records(source, target, plan)
    background = list(map(convert_to_terms, graphs[2:]))
    namespaces = plan.source_namespace, plan.target_namespace
    seeds, candidates = (resolve_iris(cells, source, target, namespaces) for cells in (seeds, candidates))
    inputs = source, target, seeds, candidates
    instance_count = sum((graph.matchable & (graph.kinds == Kind.INSTANCE)).sum() for graph in inputs[:2])
    # The inputs are valid, so torch is imported only now.
    from melt_plugin.pipeline.partitioning.shared_data import SharedData
    from melt_plugin.pipeline.stages import prepare_task, solve_task

    if plan.partition_sizes is None or instance_count <= plan.partition_sizes.max_unpartitioned:
        analysis = solve_task(*prepare_task(*inputs, plan), progress, background)
        result = analysis.get_result(progress)
        if analysis.context:
            analysis.context.clear_cache()
        return result
    progress("dividing", 0, 1)
    task, languages, constraints, cpu_plan = prepare_task(*inputs, replace(plan, device="cpu"))
    return SharedData.from_task(task, languages, constraints, replace(cpu_plan, device=plan.device))


def _load_alignment(alignment: AlignmentInput) -> Alignment:
    if alignment is None:
        return Alignment()
    return alignment if isinstance(alignment, Alignment) else read_alignment(alignment)
