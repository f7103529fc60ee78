from pathlib import Path

import pytest

import melt_plugin
from melt_plugin.graph.local_names import split_iri
from turtle_task import build_turtle_task


@pytest.fixture
def examples():
    directory = Path(__file__).parents[2] / "examples"
    return directory / "library.ttl", directory / "bookshop.ttl"


@pytest.fixture
def match(tmp_path):
    """A function that matches two Turtle strings with the default encoder; keys are like "Paper=Article"."""

    def match_turtle(source, target, seeds=None, **settings):
        alignment = melt_plugin.match(
            *build_turtle_task(tmp_path, source, target).graphs, seeds=seeds, **settings
        )
        return {f"{split_iri(c.source)[1]}{c.relation}{split_iri(c.target)[1]}": c for c in alignment}

    return match_turtle
