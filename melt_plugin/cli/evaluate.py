"""Score an alignment against a reference."""

import argparse
import logging
from collections.abc import Sequence
from itertools import repeat
from typing import TYPE_CHECKING

from melt_plugin.alignment import Alignment, read_alignment
from melt_plugin.alignment.loader import read_pairs
from melt_plugin.alignment.rankings import Rankings
from melt_plugin.cli.graph_options import load_optional_graphs
from melt_plugin.cli.options import add_graph_options, add_json_option, add_scoring_options
from melt_plugin.cli.score_table import (
    COUNT_TITLES,
    RATIO_TITLES,
    Record,
    build_metrics_record,
    format_value,
    print_json,
)
from melt_plugin.cli.table_options import add_table_options, get_table_options
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import Location, to_local_path
from melt_plugin.common.io.identifiers import iri_to_id
from melt_plugin.common.io.table import TableOptions, format_tsv_lines
from melt_plugin.evaluate import Evaluation, evaluate
from melt_plugin.evaluate.id_expansion import unify_ids
from melt_plugin.evaluate.ranking_metrics import evaluate_rankings
from melt_plugin.evaluate.track import REFERENCE_FILE, Case

if TYPE_CHECKING:
    from melt_plugin.graph import Graph
    from melt_plugin.graph.parsing import Triples

log = logging.getLogger(__name__)

_ERROR_COLUMNS = ("outcome", "source", "source_label", "relation", "target", "target_label")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    parser.add_argument("alignment", metavar="ALIGNMENT", help="an alignment, or a scored test.cands.tsv")
    parser.add_argument("reference", nargs="?", metavar="REFERENCE", help="the alignment known to be right")
    add_graph_options(parser, f"for recall+ (default: the one beside {REFERENCE_FILE})")
    parser.add_argument("--list-errors", action="store_true", help="also list the wrong and the missed cells")
    parser.add_argument(
        "--ignore-relations", action="store_true", help="score pairs only, as Bio-ML's kit does"
    )
    add_json_option(parser)
    add_scoring_options(parser)
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> None:
    """Print the metrics, and log the evaluation's warnings."""
    predictions = read_pairs(arguments.alignment)
    if isinstance(predictions, Rankings):
        metrics = _evaluate_rankings(predictions, arguments)
    else:
        metrics = _evaluate_alignment(predictions, arguments)
    if arguments.json:
        print_json(metrics)
    else:
        titles = {
            key: (RATIO_TITLES | COUNT_TITLES).get(key, key)
            for key in metrics
            if key not in ("warnings", "errors")
        }
        print(*(f"{title:>9}" for title in titles.values()))
        print(*(f"{format_value(metrics[key]):>9}" for key in titles), flush=True)
        if "recall_plus" in metrics and metrics["recall_plus"] is None:
            log.info("recall+ needs the graphs' labels; give --source and --target")
        if "errors" in metrics:
            print(
                "\n",
                *format_tsv_lines([_ERROR_COLUMNS, *(row.values() for row in metrics["errors"])]),
                sep="",
                end="",
            )
    for warning in metrics.get("warnings", ()):
        log.warning("%s", warning)


def _evaluate_alignment(alignment: Alignment, arguments: argparse.Namespace) -> Record:
    if arguments.reference is None:
        raise InputError(f"{arguments.alignment}: there is nothing to score it against; give a reference too")
    source, target = arguments.source, arguments.target
    reference = to_local_path(arguments.reference)
    case = Case(reference.parent)
    if reference == case.reference and case.source.is_file() and case.target.is_file():
        source, target = source or case.source, target or case.target
    alignments = unify_ids(alignment, read_alignment(arguments.reference))
    result = evaluate(
        *alignments,
        arguments.partial,
        source=source and _read_statements(source, get_table_options(arguments, "source")),
        target=target and _read_statements(target, get_table_options(arguments, "target")),
        ignore_prefixes=arguments.ignore_prefix,
        ignore_relations=arguments.ignore_relations,
    )
    missed_pairs = {cell[:2] for cell in result.false_negatives}
    if count := len(
        missed_pairs
        & {(cell.source, cell.target) for cell in alignments[0] if cell.relation not in ("%", "?")}
    ):
        log.info(
            "pairs missed only by their relation: %d; --ignore-relations credits them, as Bio-ML does", count
        )
    metrics = build_metrics_record(result) | {"warnings": result.warnings}
    if arguments.list_errors:
        metrics["errors"] = _list_errors(
            result,
            alignments,
            load_optional_graphs(
                argparse.Namespace(**vars(arguments) | {"source": source, "target": target})
            ),
        )
    return metrics


def _read_statements(path: Location, options: TableOptions) -> "Triples":
    from melt_plugin.graph.parsing import read_triples

    return read_triples(path, table_options=options)


def _list_errors(
    result: Evaluation, alignments: Sequence[Alignment], graphs: "Sequence[Graph]"
) -> list[dict[str, str]]:
    """Return a record per wrong or missed cell, sorted by source. The graphs, if given, supply labels."""
    labels: list[dict[str, str]] = [
        {cell.source: cell.source_label for cells in alignments for cell in cells if cell.source_label},
        {cell.target: cell.target_label for cells in alignments for cell in cells if cell.target_label},
    ]
    errors = sorted(
        [*zip(result.false_positives, repeat("wrong")), *zip(result.false_negatives, repeat("missed"))]
    )
    for side, graph in enumerate(graphs):
        from melt_plugin.alignment.entity_metadata import get_entity_metadata

        metadata = get_entity_metadata(graph, {cell[side] for cell, _ in errors})
        labels[side] = {iri: label for iri, (label, _) in metadata.items()} | labels[side]
    rows = (
        (
            outcome,
            first and iri_to_id(first),
            labels[0].get(first, ""),
            relation,
            second and iri_to_id(second),
            labels[1].get(second, ""),
        )
        for (first, second, relation), outcome in errors
    )
    return [dict(zip(_ERROR_COLUMNS, row, strict=True)) for row in rows]


def _evaluate_rankings(rankings: Rankings, arguments: argparse.Namespace) -> Record:
    if arguments.reference is not None:
        raise InputError(f"{arguments.alignment}: a ranking file holds its own answers; give no reference")
    if not (scores := evaluate_rankings(rankings)):
        raise InputError(f"{arguments.alignment}: no row has a TgtEntity; fill in the true targets")
    if any(query.scores is None and query.candidates for query in rankings.queries):
        log.info("the order of a list without scores is taken as its ranking")
    return scores
