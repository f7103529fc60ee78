"""Match and score every case of a track."""

import argparse

from melt_plugin.cli.options import add_json_option, add_match_options, add_scoring_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add = parser.add_argument
    add("track", metavar="TRACK", help="a MELT track or case, an entity-alignment set, or a TOML list")
    add("--seeded", action="store_true", help="give a set's training links as seeds")
    add("--only", metavar="NAME,...", help="run only these tracks of a list")
    add("--ablation", action="store_true", help="switch off each view and mechanism in turn")
    add("--oracle", action="store_true", help="use the reference as the judge, with --questions per case")
    add("--error-rate", type=float, action="append", metavar="0..1", help="the oracle's (default: 0 and 0.1)")
    add_json_option(parser)
    add_scoring_options(parser)
    add_match_options(parser)


def run(arguments: argparse.Namespace) -> int | None:
    """Print the table that `arguments` selects. Return a non-zero status if a case failed."""
    from melt_plugin.cli.benchmark_tables import select_table, select_tracks

    tracks = select_tracks(arguments)
    return select_table(tracks, arguments)(tracks, arguments)
