"""Find the best few terms of an ontology for each row of a list."""

import argparse
from functools import partial

from melt_plugin.annotation.annotator import DEFAULT_TOP, annotate
from melt_plugin.cli.ranked_output import add_ranking_options, get_settings, run_ranking_job


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    add = parser.add_argument
    add("terms", metavar="TERMS", help="a table or a workbook, or a plain list with one term a line")
    add("ontologies", metavar="ONTOLOGY", nargs="+", help="an ontology, a thesaurus or a term list")
    add("--column", metavar="NAME", help="the header of the terms' column (default: detected)")
    add("--keep-columns", action="store_true", help="copy the table's other columns into the result")
    add_ranking_options(parser, DEFAULT_TOP)


def run(arguments: argparse.Namespace) -> None:
    options = {"column": arguments.column, "keep_columns": arguments.keep_columns, **get_settings(arguments)}
    run_ranking_job(
        partial(annotate, arguments.terms, arguments.ontologies, arguments.top, **options), arguments
    )
