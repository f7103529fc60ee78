"""Warnings for runs that succeed but probably not as the user intended."""

from pathlib import Path

import pytest

from melt_plugin.cli import main

MATCH_COMMAND = ["match", "classes.csv", "instances.ttl", "--effort", "fast"]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    countries = ["France", "Spain", "Italy"]
    Path("classes.csv").write_text("\n".join(["label", *countries]))
    Path("instances.ttl").write_text("".join(f"<x:/{name}> a <x:/Country> .\n" for name in countries))


def test_graphs_of_different_entity_kinds_warn(capsys):
    Path("classes.obo").write_text("".join(f"[Term]\nid: C:{n}\nname: land {n}\n" for n in range(3)))
    assert main(["match", "classes.obo", *MATCH_COMMAND[2:]]) == 0
    error = capsys.readouterr().err
    assert "classes.obo has mostly classes and concepts, and instances.ttl has mostly instances" in error


@pytest.mark.parametrize("graph", MATCH_COMMAND[1:3])
def test_graphs_of_same_entity_kind_do_not_warn(graph, capsys):
    assert main(["match", graph, graph, "--effort", "fast"]) == 0
    assert "warning" not in capsys.readouterr().err


def test_unknown_instance_type_warns(capsys):
    assert main([*MATCH_COMMAND, "--instance-type", "x:/Country", "--instance-type", "x:/County"]) == 0
    assert "instance types that neither graph has: 1, such as x:/County\n" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("output", "expect_warning"),
    [
        (["a.csv"], True),
        (["a.sssom.tsv.gz"], True),
        (["a.rdf"], False),
        (["a.csv", "--format", "tsv"], False),
    ],
)
def test_output_extension_of_unsupported_format_warns(output, expect_warning, capsys):
    assert main([*MATCH_COMMAND, "-o", *output]) == 0
    assert ("will hold plain XML" in capsys.readouterr().err) == expect_warning
