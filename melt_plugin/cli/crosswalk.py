"""Place each term of one classification in another."""

import argparse
from functools import partial

from melt_plugin.annotation.crosswalk import build_crosswalk
from melt_plugin.cli.ranked_output import add_ranking_options, get_settings, run_ranking_job


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add = parser.add_argument
    add("source", metavar="SOURCE", help="the classification whose terms are placed")
    add("target", metavar="TARGET", help="the classification to place them in")
    add(
        "--level", metavar="leaves|N", help="return only the target's leaves, or its terms at depth N, from 1"
    )
    add("--seeds", metavar="FILE", help="an alignment or a crosswalk of pairs known to be right")
    add_ranking_options(parser, default_top=1)
    add = parser.add_argument_group("judge", argument_default=argparse.SUPPRESS).add_argument
    add("--judge", metavar="URL", help="ask this OpenAI-compatible chat server about uncertain pairs")
    add("--judge-model", metavar="NAME", help="its model; any key goes in the variable ROBINT_JUDGE_KEY")
    add("--questions", type=int, metavar="N", help="the query budget (default: 300)")


def run(arguments: argparse.Namespace) -> None:
    inputs = arguments.source, arguments.target, arguments.level, arguments.top
    run_ranking_job(
        partial(build_crosswalk, *inputs, seeds=arguments.seeds, **get_settings(arguments)), arguments
    )
