"""Workbooks, DataFrames and the choice of columns, through each interface."""

import io
import json
import re
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import melt_plugin
from melt_plugin import Alignment, Correspondence, Settings, load_graph, read_alignment
from melt_plugin.alignment import content_of
from melt_plugin.cli import main
from melt_plugin.common.io.identifiers import id_to_iri
from melt_plugin.evaluate import evaluate
from melt_server.task import Document, Task

#: Detection would take the first sheet, "Seq" as the id and "Name" as the label.
TRADES = pd.DataFrame(
    {
        "Seq": ["7", "8", "9"],
        "Tag": ["01", "02", "03"],
        "Name": ["Alder", "Birch", "Cedar"],
        "Wording": ["Bread baking", "Cheese making", "Clock repair"],
    }
)
CRAFTS = "id,label\nx,Clock repair\ny,Bread baking\nz,Cheese making\n"
EXPECTED_PAIRS = {("01", "y"), ("02", "z"), ("03", "x")}
OPTIONS = ["--source-sheet", "Trades", "--source-id", "Tag", "--source-name", "Wording"]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pd.ExcelWriter("trades.xlsx") as writer:
        TRADES[["Name"]].to_excel(writer, sheet_name="Owners", index=False)
        TRADES.to_excel(writer, sheet_name="Trades", index=False)
    Path("crafts.csv").write_text(CRAFTS)


def get_pairs(frame):
    return set(zip(frame["source"], frame["target"], strict=True))


def test_match_command_uses_the_chosen_sheet_and_columns():
    assert main(["match", "trades.xlsx", "crafts.csv", *OPTIONS, "-o", "out.tsv"]) == 0
    assert get_pairs(read_alignment("out.tsv").to_dataframe()) == EXPECTED_PAIRS


def test_evaluate_command_reads_labels_from_the_chosen_columns(capsys):
    Path("found.tsv").write_text("SrcEntity\tTgtEntity\n01\ty\n")
    Path("reference.tsv").write_text("SrcEntity\tTgtEntity\n01\ty\n02\tz\n")
    graphs = ["--source", "trades.xlsx", "--target", "crafts.csv", *OPTIONS]
    assert main(["evaluate", "found.tsv", "reference.tsv", *graphs, "--list-errors"]) == 0
    assert re.search(r"missed.*02.*Cheese making.*z", capsys.readouterr().out)


def test_annotate_command_uses_the_chosen_columns_also_with_a_cached_index(capsys):
    arguments = ["annotate", "crafts.csv", "trades.xlsx", "--top", "1", "--target-sheet", "2"]
    for id_column, expected_ids in (("Tag", ["03", "01", "02"]), ("Seq", ["9", "7", "8"])):
        assert main([*arguments, "--target-name", "Wording", "--target-id", id_column]) == 0
        assert (
            list(pd.read_csv(io.StringIO(capsys.readouterr().out), sep="\t", dtype=str)["target"])
            == expected_ids
        )


def test_server_task_uses_the_chosen_sheet_and_columns():
    parameters = {"robint.sourceSheet": 2, "robint.sourceId": "Tag", "robint.sourceName": "Wording"}
    Path("parameters").write_text(json.dumps(parameters))
    paths = {"source": "trades.xlsx", "target": "crafts.csv", "parameters": "parameters"}
    documents = {field: Document(Path(path), field) for field, path in paths.items()}
    Task(documents, Path("result.rdf")).run(Settings(), max_bytes=1 << 20)
    assert get_pairs(read_alignment("result.rdf").to_dataframe()) == EXPECTED_PAIRS


def test_settings_choose_the_columns_of_a_loaded_graph():
    alignment = melt_plugin.match(load_graph(TRADES), "crafts.csv", source_id="Tag", source_name="Wording")
    assert get_pairs(alignment.to_dataframe("polars")) == EXPECTED_PAIRS


def test_annotate_reads_the_rows_of_a_dataframe():
    ontology = pl.read_csv("crafts.csv")
    rows = melt_plugin.annotate(TRADES, ontology, top=1, column="Wording", source_id="Tag")
    assert {(row.source, row.target) for row in rows} == EXPECTED_PAIRS


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_dataframe_of_an_alignment_reads_back(library):
    alignment = Alignment(
        [Correspondence(id_to_iri("007"), "urn:b", "<", 0.5), Correspondence("urn:a", id_to_iri("x y"))]
    )
    frame = alignment.to_dataframe(library)
    assert list(frame["source"]) == ["007", "urn:a"]
    assert list(read_alignment(frame)) == list(alignment) and evaluate(frame, alignment).f1 == 1


def test_list_without_known_headers_is_a_graph():
    Path("list.txt").write_text("Garden\n  Rakes\n")
    assert content_of("list.txt") == content_of("trades.xlsx") == "graph"


def test_documented_notebook_example_runs():
    page = (Path(__file__).parents[1] / "docs" / "tables.md").read_text(encoding="utf-8")
    namespace = {}
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], namespace)
    assert dict(zip(namespace["joined"]["Trade Code"], namespace["joined"]["target"], strict=True)) == {
        "01": "Food",
        "011": "Baking of bread",
        "012": "Making of cheese",
        "02": "Repairs",
        "021": "Repair of clocks",
    }
    assert len(read_alignment("trades.sssom.tsv")) == 5
