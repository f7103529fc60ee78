"""Runs the command line as `python -m melt_plugin`."""

from melt_plugin.cli import run_program

run_program()
