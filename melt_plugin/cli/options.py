"""The options that several commands share."""

import argparse
from dataclasses import fields
from functools import partial

from melt_plugin.alignment.side_namespaces import DEFAULT_NAMESPACES
from melt_plugin.cli.table_options import add_table_options
from melt_plugin.common.settings import DEVICES, EFFORTS, KINDS, METHODS, Settings
from melt_plugin.common.view_registry import MECHANISMS, VIEWS


def add_match_options(parser: argparse.ArgumentParser) -> None:
    """Add an option for each setting. An omitted option keeps the default of `Settings`."""
    add = parser.add_argument_group("matching", argument_default=argparse.SUPPRESS).add_argument
    add("--method", choices=METHODS, help=f"default: {Settings.method}")
    add("--effort", choices=EFFORTS, help=f"default: {Settings.effort}")
    add("--model", metavar="NAME_OR_DIRECTORY", help="a Hugging Face encoder (default: chosen by language)")
    add("--device", choices=DEVICES, help=f"default: {Settings.device}")
    add("--background", action="append", metavar="FILE", help="an ontology that bridges the two; repeatable")
    add("--threshold", type=float, metavar="0..1", help="the minimum confidence to return")
    add("--one-to-one", action="store_true", help="give each entity at most one counterpart")
    add("--no-repair", dest="repair", action="store_false", help="keep correspondences that conflict")
    add("--no-cache", dest="cache", action="store_false", help="keep no vectors or answers on disk")
    add("--subsumption", action="store_true", help="also return broader (>) and narrower (<) pairs")
    add(
        "--kinds",
        action="extend",
        type=_split_names,
        metavar="KIND,...",
        help=f"return only: {', '.join(KINDS)}",
    )
    for side in ("source", "target"):
        add(f"--{side}-language", metavar="CODE", help=f"the {side}'s main language (default: detected)")
    views = ", ".join(view_spec.name for view_spec in VIEWS)
    without_help = f"switch off views ({views}) or mechanisms ({', '.join(MECHANISMS)})"
    add("--without", action="extend", type=_split_names, metavar="NAME,...", help=without_help)

    add_table_options(parser)

    add = parser.add_argument_group("judge", argument_default=argparse.SUPPRESS).add_argument
    add("--judge", metavar="URL", help="ask this OpenAI-compatible chat server about uncertain pairs")
    add("--judge-model", metavar="NAME", help="its model; any key goes in the variable ROBINT_JUDGE_KEY")
    add("--questions", type=int, metavar="N", help=f"the query budget (default: {Settings.questions})")

    help_text = "Each takes a full IRI, an OBO id such as HP:0000118 or a term list's id, and is repeatable."
    scope = parser.add_argument_group("scope", help_text, argument_default=argparse.SUPPRESS)
    add_scope_option = partial(scope.add_argument, action="append", metavar="IRI")
    for side in ("source", "target"):
        add_scope_option(f"--{side}-prefix", help=f"match only the {side}'s entities that start like this")
        add_scope_option(
            f"--{side}-branch", help=f"match only this entity of the {side} and what lies below it"
        )
    add_scope_option(
        "--instance-type", dest="instance_types", help="of instances, return only those of this class"
    )
    add_scope_option(
        "--exclude-instance-type", dest="excluded_instance_types", help="return no instance of this class"
    )


def build_settings(arguments: argparse.Namespace) -> Settings:
    """Return the `Settings` for the options in `arguments`."""
    names = {field.name for field in fields(Settings)}
    return Settings(**{name: value for name, value in vars(arguments).items() if name in names})


def add_input_options(parser: argparse.ArgumentParser) -> None:
    """Add the two graphs, the seeds and the settings of a match."""
    parser.add_argument("source", metavar="SOURCE", help="an ontology, an RDF graph or a table")
    parser.add_argument("target", metavar="TARGET", help="the graph to match it with")
    parser.add_argument("--seeds", metavar="FILE", help="an alignment of pairs known to be right")
    add_namespace_options(parser)
    add_match_options(parser)


def add_graph_options(parser: argparse.ArgumentParser, purpose: str) -> None:
    """Add the optional graphs --source and --target. `purpose` completes their help text."""
    for side in ("source", "target"):
        parser.add_argument(f"--{side}", metavar="FILE", help=f"the {side} graph, {purpose}")


def add_namespace_options(parser: argparse.ArgumentParser) -> None:
    """Add --source-namespace and --target-namespace."""
    for side, default in zip(("source", "target"), DEFAULT_NAMESPACES, strict=True):
        help_text = f"turns the {side}'s plain ids into IRIs, except in TSV (default: {default})"
        parser.add_argument(f"--{side}-namespace", metavar="IRI", help=help_text)


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_scoring_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that select the cells to score."""
    add = parser.add_argument_group("scoring").add_argument
    add("--partial", action="store_true", help="judge only entities that the reference mentions")
    add(
        "--ignore-prefix",
        action="append",
        default=[],
        metavar="IRI",
        help="leave out cells with an IRI that starts like this; repeatable",
    )


def _split_names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]
