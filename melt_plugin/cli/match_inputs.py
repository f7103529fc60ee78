"""The inputs and the match that `explain` and `report` share."""

import argparse
from typing import TYPE_CHECKING

import melt_plugin
from melt_plugin.alignment import Alignment, read_alignment
from melt_plugin.cli.console import show_progress
from melt_plugin.cli.options import build_settings
from melt_plugin.cli.table_options import get_table_options

if TYPE_CHECKING:
    from melt_plugin.graph import Graph
    from melt_plugin.pipeline.analysis import Analysis


class MatchInputs:
    """Reads the input files once, so that invalid input is rejected before matching."""

    def __init__(self, arguments: argparse.Namespace, terms: "Graph | None" = None) -> None:
        """`terms`, the rows of an annotated list, replaces the source file."""
        self._matcher = melt_plugin.Matcher(build_settings(arguments))
        self._quiet = arguments.quiet
        self._seeds = None if arguments.seeds is None else read_alignment(arguments.seeds)
        self.source, self.target = (
            graph
            or melt_plugin.load_graph(
                getattr(arguments, side),
                follow_imports=True,
                table_options=get_table_options(arguments, side),
            )
            for side, graph in (("source", terms), ("target", None))
        )

    def analyse(self, candidates: Alignment | None = None) -> "Analysis":
        with show_progress(quiet=self._quiet) as progress:
            return self._matcher.analyse(
                self.source, self.target, seeds=self._seeds, candidates=candidates, progress=progress
            )
