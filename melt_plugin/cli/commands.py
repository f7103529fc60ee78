"""The command registry and the top-level argument parser.

A command is a module with `add_arguments(parser)` and `run(arguments)`, which may return an exit status.
It defers slow imports to `run`, so that help and lightweight commands start quickly.
"""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from melt_plugin.cli import (
    annotate,
    benchmark,
    convert,
    crosswalk,
    dedupe,
    diff,
    evaluate,
    explain,
    match,
    rank,
    report,
    train,
)
from melt_plugin.cli.console import log_to_stderr
from melt_plugin.cli.output_guard import check_outputs

_COMMANDS = {
    "match": match,
    "annotate": annotate,
    "crosswalk": crosswalk,
    "dedupe": dedupe,
    "evaluate": evaluate,
    "explain": explain,
    "report": report,
    "convert": convert,
    "diff": diff,
    "benchmark": benchmark,
    "train": train,
    "rank": rank,
}


def run(argv: Sequence[str] | None) -> int:
    arguments = _build_parser().parse_args(argv)
    with log_to_stderr(quiet=arguments.quiet):
        check_outputs(arguments)
        return arguments.run(arguments) or 0


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see {self.prog} --help\n")


class _VersionAction(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"robint {version('robint')}")
        parser.exit()


def _build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="robint", description="Match ontologies and knowledge graphs.")
    parser.add_argument("--version", action=_VersionAction, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, module in _COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.add_argument("-q", "--quiet", action="store_true", help="keep stderr to warnings and errors")
        command.set_defaults(run=module.run)
    return parser
