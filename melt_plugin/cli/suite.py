"""Benchmark tracks with their scoring rules, and the matcher's results on them."""

import os
import time
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from melt_plugin.alignment import Alignment, Correspondence, read_alignment
from melt_plugin.common.errors import InputError, ModelError
from melt_plugin.common.progress import Progress
from melt_plugin.common.settings import Settings
from melt_plugin.datasets import is_dataset, load_dataset
from melt_plugin.evaluate import Evaluation, evaluate, micro_average
from melt_plugin.evaluate.track import Case, find_cases
from melt_plugin.graph import Graph
from melt_plugin.judge.simulated_oracle import SimulatedOracle
from melt_plugin.pipeline.analysis import Analysis
from melt_plugin.pipeline.matcher import Matcher
from melt_plugin.preprocess.task.constraints import build_constraints
from melt_plugin.roberta_int.ranking import compute_match_metrics


@dataclass(frozen=True)
class BenchmarkCase:
    """One case of a track."""

    name: str
    source: Graph | Path
    target: Graph | Path
    reference: Alignment | Path
    seeds: Alignment | None = None

    def read_reference(self) -> Alignment:
        return self.reference if isinstance(self.reference, Alignment) else read_alignment(self.reference)


@dataclass(frozen=True)
class BenchmarkResult:
    evaluation: Evaluation
    seconds: float
    #: For an entity-alignment set: Hits@1 among the reference's targets, and among all targets.
    hits: tuple[float, float] | None = None
    error: Exception | None = None
    #: The number of oracle queries.
    query_count: int = 0


@dataclass(frozen=True, kw_only=True)
class Track:
    name: str
    #: A track in MELT's layout, or an entity-alignment set.
    path: Path
    partial: bool = False
    ignore_prefix: tuple[str, ...] = ()
    #: Use a data set's training links as seeds, and score its test links.
    seeded: bool = False
    #: Tracks that share their ontologies or their domain have the same family.
    family: str = ""
    #: The file names of a single case's graphs, if they differ from MELT's.
    source: str = ""
    target: str = ""
    #: If set, the reference acts as the judge, with this error rate.
    oracle_error: float | None = None

    @cached_property
    def is_dataset(self) -> bool:
        return is_dataset(self.path)

    @cached_property
    def cases(self) -> list[BenchmarkCase]:
        if not self.is_dataset:
            cases = [Case(self.path, self.source, self.target)] if self.source else find_cases(self.path)
            return [BenchmarkCase(case.name, case.source, case.target, case.reference) for case in cases]
        dataset = load_dataset(self.path)
        seed_links, reference_links = (dataset.train, dataset.test) if self.seeded else ([], dataset.links)
        seeds, reference = (
            Alignment([Correspondence(*link) for link in links]) for links in (seed_links, reference_links)
        )
        return [BenchmarkCase(self.name, dataset.source, dataset.target, reference, seeds)]

    def run_case(
        self,
        case: BenchmarkCase,
        settings: Settings,
        progress: Progress | None = None,
        *,
        recall_plus: bool = False,
    ) -> BenchmarkResult:
        """Match and score `case`.

        A failed case scores as an empty alignment; omitting it, as MELT does, would inflate the average.
        """
        # A data set links only some entities and no relations, so its reference is partial.
        is_partial = self.partial or self.is_dataset
        score_alignment = partial(evaluate, partial=is_partial, ignore_prefixes=self.ignore_prefix)
        matcher, reference, oracle = Matcher(replace(settings, return_seeds=False)), Alignment(), None
        start_time = time.perf_counter()
        try:
            reference = case.read_reference()
            if self.oracle_error is not None:
                oracle = SimulatedOracle(reference, self.oracle_error, partial=is_partial)
                matcher = Matcher(replace(matcher.settings, judge=oracle))
            start_time = time.perf_counter()
            analysis = matcher.analyse(case.source, case.target, seeds=case.seeds, progress=progress)
            alignment = analysis.alignment
        except ModelError:
            # The other cases would fail with the same error.
            raise
        except Exception as error:
            seconds = time.perf_counter() - start_time
            return BenchmarkResult(
                score_alignment(Alignment(), reference), seconds, error=error.with_traceback(None)
            )
        seconds = time.perf_counter() - start_time
        if recall_plus and isinstance(case.source, Path) and isinstance(case.target, Path):
            score_alignment = partial(score_alignment, source=case.source, target=case.target)
        hits = _compute_hits(analysis, reference) if self.is_dataset else None
        return BenchmarkResult(
            score_alignment(alignment, reference),
            seconds,
            hits,
            query_count=oracle.question_count if oracle else 0,
        )

    def run_all_cases(self, settings: Settings) -> BenchmarkResult:
        """Return the micro average over all cases. Raise the error of the first case that fails."""
        results = []
        for case in self.cases:
            results.append(result := self.run_case(case, settings))
            if result.error:
                raise result.error
        return aggregate_results(results)


def aggregate_results(results: Sequence[BenchmarkResult]) -> BenchmarkResult:
    """Return the micro average of `results`, with their total time and query count."""
    return BenchmarkResult(
        micro_average([result.evaluation for result in results]),
        sum(result.seconds for result in results),
        results[0].hits,
        query_count=sum(result.query_count for result in results),
    )


def _compute_hits(analysis: Analysis, reference: Alignment) -> tuple[float, float]:
    links = build_constraints(analysis.task, reference, Alignment()).seeds
    linked_hits, all_hits = (
        metrics["Hits@1"] for metrics in compute_match_metrics(analysis.scored_pairs, links).values()
    )
    return linked_hits, all_hits


def read_tracks(path: Path) -> list[Track]:
    """Return the tracks of a TOML list.

    Their paths are relative to ROBINT_BENCHMARKS, or else to the list's `folder` key.
    """
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        base_directory = Path(
            os.environ.get("ROBINT_BENCHMARKS") or path.parent / document.pop("folder", ".")
        )
        return [
            Track(**entry | {"name": name, "path": base_directory / entry["path"]})
            for name, entry in document["tracks"].items()
        ]
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{path}: it cannot be read as a list of tracks ({error}); "
            "give a [tracks.NAME] table with a path for each"
        ) from error
