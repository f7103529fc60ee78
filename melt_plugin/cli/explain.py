"""Say why one pair was, or was not, matched."""

import argparse
import json
import sqlite3
from contextlib import closing
from dataclasses import asdict, replace

from melt_plugin.alignment import Alignment, Correspondence
from melt_plugin.cli.match_inputs import MatchInputs
from melt_plugin.cli.options import add_input_options, add_json_option
from melt_plugin.common.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add_input_options(parser)
    parser.add_argument("left", metavar="SOURCE_ENTITY", help="an IRI, a local name or a label")
    parser.add_argument("right", metavar="TARGET_ENTITY", nargs="?", help="default: the best candidate")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> None:
    """Match as `robint match` would, and print the evidence for the pair."""
    from melt_plugin.explain import Statement, explain_statement
    from melt_plugin.explain.lookup import resolve_entity
    from melt_plugin.explain.outcome_text import format_confidence
    from melt_plugin.explain.text import format_explanation
    from melt_plugin.pipeline.recording.match_writer import record_match

    inputs = MatchInputs(arguments)
    source_iri = resolve_entity(inputs.source, arguments.left)
    target_iri = None if arguments.right is None else resolve_entity(inputs.target, arguments.right)
    with closing(sqlite3.connect("")) as connection:
        evidence_store = record_match(connection, inputs.analyse())
        source = evidence_store.require_entity(0, source_iri)
        if target_iri is not None:
            statement = Statement(source, evidence_store.require_entity(1, target_iri))
        elif best_statement := evidence_store.find_best_candidate(0, source):
            statement = best_statement
        else:
            raise InputError(f"{arguments.left}: it has no candidate at all; name a TARGET_ENTITY as well")
        explanation = explain_statement(evidence_store, statement)
    if explanation.pair.standing == "unscored" and explanation.pair.confidence is None:
        # Score the pair in a second match: adding it as a candidate to the first could have changed the
        # result.
        candidates = Alignment([Correspondence(source_iri, explanation.pair.target.iri)])
        with closing(sqlite3.connect("")) as connection:
            rescored = explain_statement(record_match(connection, inputs.analyse(candidates)), statement)
        if rescored.pair.score is not None:
            reason = (
                f"{explanation.reason} As a candidate it would get {format_confidence(rescored.pair.score)}."
            )
            explanation = replace(explanation, reason=reason, shares=rescored.shares)
    print(json.dumps(asdict(explanation), indent=2) if arguments.json else format_explanation(explanation))
