"""The tables of `robint benchmark`."""

import logging
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace

from melt_plugin.cli.console import show_progress
from melt_plugin.cli.options import build_settings
from melt_plugin.cli.score_table import (
    COUNT_TITLES,
    RATIO_TITLES,
    Record,
    build_metrics_record,
    print_json,
    print_markdown_table,
)
from melt_plugin.cli.suite import BenchmarkResult, Track, aggregate_results, read_tracks
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import to_local_path
from melt_plugin.common.view_registry import SWITCHES
from melt_plugin.evaluate import macro_average

log = logging.getLogger(__name__)

_ERROR_RATES = (0.0, 0.1)
_SCORE_TITLES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
_HITS_TITLES = {"linked_hits": "Hits@1, linked targets", "all_hits": "Hits@1, all targets"}


def select_tracks(arguments: Namespace) -> list[Track]:
    """Return the single track that `arguments.track` names, or those of a TOML list filtered by `--only`."""
    path = to_local_path(arguments.track)
    if path.suffix != ".toml":
        scoring_rules = {"partial": arguments.partial, "ignore_prefix": arguments.ignore_prefix}
        return [Track(name=path.stem, path=path, seeded=arguments.seeded, **scoring_rules)]
    tracks = {track.name: track for track in read_tracks(path)}
    try:
        return [tracks[name] for name in (arguments.only.split(",") if arguments.only else tracks)]
    except KeyError as name:
        raise InputError(f"{path}: it lists no track {name}; choose from {', '.join(tracks)}") from None


def select_table(tracks: list[Track], arguments: Namespace) -> Callable[[list[Track], Namespace], int | None]:
    """Return the function that computes and prints the requested table."""
    if arguments.oracle or arguments.error_rate:
        return _print_oracle_table
    if arguments.ablation:
        return _print_ablation_table
    is_track_list = arguments.track.endswith(".toml") or tracks[0].is_dataset
    return _print_track_table if is_track_list else _print_case_table


def _print_case_table(tracks: list[Track], arguments: Namespace) -> int:
    """Print a row per case of the only track, then the averages. Return the exit status."""
    settings, cases = build_settings(arguments), tracks[0].cases
    results: list[BenchmarkResult] = []

    def generate_records() -> Iterator[Record]:
        for case in cases:
            with show_progress(quiet=arguments.quiet, prefix=f"{case.name}: ") as progress:
                result = tracks[0].run_case(case, settings, progress, recall_plus=True)
            problems = [_format_error(result.error)] if result.error else result.evaluation.warnings
            for problem in problems:
                log.warning("%s: %s", case.name, problem)
            results.append(result)
            yield _build_timed_record(case.name, result) | {
                "failed": bool(result.error),
                "problems": problems,
            }
        yield _build_timed_record("micro", aggregate_results(results))
        yield {"name": "macro"} | build_metrics_record(macro_average([case.evaluation for case in results]))

    if arguments.json:
        *case_records, micro, macro = generate_records()
        print_json({"cases": case_records, micro.pop("name"): micro, macro.pop("name"): macro})
    else:
        print_markdown_table(
            {"case": "case", **RATIO_TITLES, **COUNT_TITLES, "seconds": "seconds"},
            (row | {"case": row["name"] + " (FAILED)" * row.get("failed", 0)} for row in generate_records()),
        )
    return max((2 if isinstance(case.error, InputError) else 1 for case in results if case.error), default=0)


def _print_track_table(tracks: list[Track], arguments: Namespace) -> None:
    settings = build_settings(arguments)
    results = ((track.name, track.run_all_cases(settings)) for track in tracks)
    if arguments.json:
        print_json({name: build_metrics_record(run.evaluation) | {"hits": run.hits} for name, run in results})
    else:
        print_markdown_table(
            {"track": "Track", **_SCORE_TITLES, **_HITS_TITLES},
            (
                {"track": name, **build_metrics_record(run.evaluation)}
                | {key: f"{hits:.1f}" for key, hits in zip(_HITS_TITLES, run.hits or (), strict=False)}
                for name, run in results
            ),
        )


def _print_oracle_table(tracks: list[Track], arguments: Namespace) -> None:
    """Print the metrics with a simulated oracle. They use the reference, so they have a separate table."""
    settings, rates = build_settings(arguments), arguments.error_rate or _ERROR_RATES
    if settings.judge is not None or arguments.ablation:
        raise InputError("--oracle goes with neither --judge nor --ablation; run them one at a time")
    if not all(0 <= rate <= 1 for rate in rates):
        raise InputError("--error-rate is out of range; give a number from 0 to 1")
    records = (
        {"track": track.name, "error_rate": rate, "questions": result.query_count}
        | build_metrics_record(result.evaluation)
        for track in tracks
        for rate in (None, *rates)
        for result in [replace(track, oracle_error=rate).run_all_cases(settings)]
    )
    if arguments.json:
        print_json(list(records))
    else:
        rate_labels = {None: "no oracle"} | {rate: f"{rate:g}" for rate in rates}
        print_markdown_table(
            {"track": "Track", "rate": "Oracle's error rate", "questions": "Questions", **_SCORE_TITLES},
            (record | {"rate": rate_labels[record["error_rate"]]} for record in records),
        )


def _print_ablation_table(tracks: list[Track], arguments: Namespace) -> None:
    settings = build_settings(arguments)
    uses_training = settings.effort == "best" or settings.model or any(track.seeded for track in tracks)
    is_active = {"trained": uses_training, "judge": settings.judge}
    variants = {"with everything": settings, "without repair": replace(settings, repair=False)} | {
        f"without {name}": replace(settings, without=(*settings.without, name))
        for name in SWITCHES
        if is_active.get(name, True)
    }
    print_markdown_table(
        {"": "F1"} | {track.name: track.name for track in tracks},
        (
            {"": name} | {track.name: track.run_all_cases(variant).evaluation.f1 for track in tracks}
            for name, variant in variants.items()
        ),
    )


def _build_timed_record(name: str, result: BenchmarkResult) -> Record:
    return {"name": name, **build_metrics_record(result.evaluation), "seconds": round(result.seconds, 3)}


def _format_error(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
