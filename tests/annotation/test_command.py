import csv
import io
from pathlib import Path

import pytest
from sssom.parsers import parse_sssom_table

from melt_plugin import annotate, read_alignment
from melt_plugin.cli import main

SPREADSHEET_CSV = "sample,diagnosis\ns1,asthma\ns2,\ns3,Other asthma\ns4,=1+migraine\n"


def test_spreadsheet_column_is_annotated_as_table(disease_ontology, write_file, capsys):
    assert (
        main(
            [
                "annotate",
                str(write_file("sheet.csv", SPREADSHEET_CSV)),
                str(disease_ontology),
                "--column",
                "diagnosis",
                "--top",
                "1",
            ]
        )
        == 0
    )
    output = capsys.readouterr()
    header, *rows = csv.reader(io.StringIO(output.out), delimiter="\t")
    assert header == ["source", "source_label", "rank", "target", "target_label", "relation", "score"]
    assert [row[:6] for row in rows[:3]] == [
        ["s1", "asthma", "1", "http://purl.obolibrary.org/obo/X_1", "asthma", "="],
        ["s2", "", "1", "", "", ""],
        ["s3", "Other asthma", "1", "http://purl.obolibrary.org/obo/X_1", "asthma", "<"],
    ]
    assert rows[3][1] == "'=1+migraine"
    assert "4 terms (best candidate the same: 1, broader: 1, related: 1, missing: 1)" in output.err


@pytest.mark.parametrize("name", ["found.tsv", "found.sssom.tsv"])
def test_tsv_and_sssom_output_can_be_read_as_alignment(disease_ontology, write_file, tmp_path, name):
    annotations = annotate(
        write_file("sheet.csv", SPREADSHEET_CSV), disease_ontology, top=2, column="diagnosis", threshold=0
    )
    annotations.save(tmp_path / name)
    cells = read_alignment(tmp_path / name)
    assert [(cell.target, cell.relation) for cell in cells] == [
        (row.target, row.relation or "%") for row in annotations
    ]


def test_sssom_py_parses_output(disease_ontology, write_file, tmp_path):
    output = tmp_path / "found.sssom.tsv"
    arguments = [
        write_file("sheet.csv", SPREADSHEET_CSV),
        disease_ontology,
        "--column",
        "diagnosis",
        "--top",
        "1",
        "-o",
        output,
    ]
    assert main(["annotate", *map(str, arguments)]) == 0
    rows = parse_sssom_table(output).df.set_index("subject_id")
    assert rows["predicate_id"].to_dict() == {
        "source:s1": "skos:exactMatch",
        "source:s2": "skos:exactMatch",
        "source:s3": "skos:broadMatch",
        "source:s4": "skos:exactMatch",
    }
    assert rows["object_id"]["source:s2"] == "sssom:NoTermFound"


def test_output_path_equal_to_terms_path_is_rejected(disease_ontology, write_file, capsys):
    terms = str(write_file("terms.txt", "asthma\n"))
    assert main(["annotate", terms, str(disease_ontology), "-o", terms]) == 2
    assert "also an input" in capsys.readouterr().err


def test_documented_example_matches_actual_output(capsys, monkeypatch):
    root = Path(__file__).parents[2]
    monkeypatch.chdir(root)
    command, documented_table = (root / "docs/annotation.md").read_text(encoding="utf-8").split("\n\n")[2:4]
    assert main(command.split()[1:]) == 0
    rows = list(csv.reader(io.StringIO(capsys.readouterr().out), delimiter="\t"))
    table = [
        [cell.strip(" `") for cell in line.split("|")[1:-1]] for line in documented_table.splitlines()[2:]
    ]
    assert [row[:6] for row in table] == [row[:6] for row in rows[1:]]
