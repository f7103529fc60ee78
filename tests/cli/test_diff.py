"""`diff`, the stale-entity warning of `convert`, and the error list of `evaluate`."""

import io
import json
import sys
from pathlib import Path

import pytest

from melt_plugin import Alignment, Correspondence
from melt_plugin.cli import main

SOURCE, TARGET = "http://example.org/a#", "http://purl.obolibrary.org/obo/B_"
GRAPH_OPTIONS = ["--source", "source.csv", "--target", "target.obo"]
TARGET_ONTOLOGY = """\
[Term]\nid: B:1\nname: α-cat
[Term]\nid: B:2\nname: dog\nis_obsolete: true\nreplaced_by: B:5
[Term]\nid: B:4\nname: dodo\nis_obsolete: true
[Term]\nid: B:5\nname: hound\nis_obsolete: true\nreplaced_by: B:6
[Term]\nid: B:6\nname: canine
[Term]\nid: B:7\nname: loop\nis_obsolete: true\nreplaced_by: B:8
[Term]\nid: B:8\nname: loop back\nis_obsolete: true\nreplaced_by: B:7
"""  # noqa: RUF001


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("source.csv").write_text("id,label\n" + "".join(f"{SOURCE}{n},term {n}\n" for n in range(1, 8)))
    Path("target.obo").write_text(TARGET_ONTOLOGY, encoding="utf-8")


def save_cells(name, *cells):
    """Save cells given as (number, relation, confidence), each between the entities with that number."""
    Alignment([Correspondence(f"{SOURCE}{n}", f"{TARGET}{n}", *rest) for n, *rest in cells]).save(name)
    return name


def run_diff(capsys, *arguments):
    assert main(["diff", *arguments, "--json"]) == 0
    return [(row["change"], row["source"][-1], row["detail"]) for row in json.loads(capsys.readouterr().out)]


def test_diff_lists_added_removed_and_changed_cells_across_formats(capsys):
    old = save_cells("old.rdf", (1, "=", 0.9), (2, "=", 0.9), (3, "=", 0.9), (4, "=", 0.9), (6, "=", 0.9))
    new = save_cells(
        "new.sssom.tsv", (6, "%", 0.9), (5, "=", 1), (3, "<", 0.9), (2, "=", 0.88), (1, "=", 0.9)
    )
    assert main(["diff", old, new]) == 0
    out, err = capsys.readouterr()
    rows = [line.split("\t") for line in out.splitlines()]
    assert [(row[0], row[1][-1], *row[5:9]) for row in rows[1:]] == [
        ("changed", "2", "=", "=", "0.9", "0.88"),
        ("changed", "3", "=", "<", "0.9", "0.9"),
        ("removed", "4", "=", "", "0.9", ""),
        ("added", "5", "", "=", "", "1.0"),
        ("changed", "6", "=", "%", "0.9", "0.9"),
    ]
    assert err == "added: 1, changed: 3, removed: 1\n"
    assert ("changed", "2", "") not in run_diff(capsys, old, new, "--tolerance", "0.05")


def test_diff_ignores_spelling_of_ids_and_unstated_confidence(capsys):
    Path("new.tsv").write_text(f"source\ttarget\n{SOURCE}1\tB:1\n")
    assert run_diff(capsys, save_cells("old.rdf", (1, "=", 0.5)), "new.tsv") == []


def test_diff_with_graphs_lists_stale_entities_and_ends_of_replacement_chains(capsys):
    alignment = save_cells("old.tsv", (1,), (2,), (3,), (4,), (7,))
    assert run_diff(capsys, alignment, alignment, *GRAPH_OPTIONS) == [
        ("replaced", "2", f"{TARGET}2 is deprecated, replaced by {TARGET}6"),
        ("gone", "3", f"{TARGET}3 is gone"),
        ("deprecated", "4", f"{TARGET}4 is deprecated"),
        ("deprecated", "7", f"{TARGET}7 is deprecated"),
    ]


def test_diff_warns_of_swapped_sides(capsys):
    Alignment([Correspondence(TARGET + "1", SOURCE + "1")]).save("new.rdf")
    assert main(["diff", save_cells("old.rdf", (1,)), "new.rdf"]) == 0
    assert "swapped" in capsys.readouterr().err


@pytest.mark.parametrize(
    "graph_options", [GRAPH_OPTIONS, ["--source", "target.obo", "--target", "source.csv"]]
)
def test_convert_warns_of_stale_entities_in_either_orientation(graph_options, capsys):
    assert main(["convert", save_cells("old.tsv", (1,), (2,), (3,)), "-q", *graph_options]) == 0
    assert capsys.readouterr().err.splitlines() == [
        f"warning: replaced entities: 1 ({TARGET}2 is deprecated, replaced by {TARGET}6)",
        f"warning: gone entities: 1 ({TARGET}3 is gone)",
    ]


def test_evaluate_lists_errors_with_labels_in_utf_8_on_legacy_stdout(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(buffer := io.BytesIO(), encoding="cp1252"))
    files = save_cells("mine.tsv", (1,), (5,)), save_cells("reference.tsv", (5,), (6,))
    assert main(["evaluate", *files, "--list-errors", *GRAPH_OPTIONS]) == 0
    assert buffer.getvalue().decode().splitlines()[4:] == [
        f"wrong\t{SOURCE}1\tterm 1\t=\t{TARGET}1\tα-cat",  # noqa: RUF001
        f"missed\t{SOURCE}6\tterm 6\t=\t{TARGET}6\tcanine",
    ]


def test_ignore_relations_scores_as_bio_ml_kit(capsys):
    files = (
        save_cells("mine.rdf", (1,), (2,), (3,), (4, "?")),
        save_cells("ref.rdf", (1,), (2, "<"), (3, "?")),
    )
    assert main(["evaluate", *files, "--json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["recall"] == 0.5 and "missed only by their relation: 1" in err
    assert main(["evaluate", *files, "--json", "--ignore-relations"]) == 0
    assert json.loads(capsys.readouterr().out)["f1"] == 1
