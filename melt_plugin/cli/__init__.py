"""The `robint` command. All other imports, even `typing`, are deferred until KeyboardInterrupt is handled."""

import sys

from melt_plugin.cli.exit_status import EXIT_INTERRUPTED


def run_program() -> None:
    """Run the command in `sys.argv` and exit the process with its status."""
    try:
        from melt_plugin.cli.exit_handling import run_and_exit

        run_and_exit()
    except KeyboardInterrupt:
        print("robint: interrupted", file=sys.stderr)
        sys.exit(EXIT_INTERRUPTED)


def main(argv: list[str] | None = None) -> int:
    """Run one command and return its exit status, which is 2 for bad input."""
    from melt_plugin.cli.exit_handling import run_command

    return run_command(argv)
