"""Curation with the real matcher, from a spreadsheet and an ontology to a publishable alignment."""

import ast
import json
import shutil
import unicodedata
from pathlib import Path

import pytest

from melt_plugin.alignment import read_alignment
from melt_plugin.cli import main
from melt_plugin.common.io.identifiers import iri_to_id
from melt_plugin.common.io.namespaces import OBO
from melt_plugin.common.view_registry import MECHANISMS

MATCH_COMMAND = ["match", "器官 list.csv", "organs.obo"]
EXPECTED_PAIRS = {("1", "ORG_1"), ("2", "ORG_2"), ("3", "ORG_3")}


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    samples = Path(__file__).parents[1] / "parsing" / "samples"
    shutil.copy(samples / "organs.csv", tmp_path / MATCH_COMMAND[1])
    shutil.copy(samples / "organs.obo", tmp_path)
    monkeypatch.chdir(tmp_path)


def write_file(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def read_pairs(path):
    return {
        (iri_to_id(cell.source), iri_to_id(cell.target).removeprefix(OBO)) for cell in read_alignment(path)
    }


def run_match(*options):
    assert main([*MATCH_COMMAND, "-o", "out.tsv", *options]) == 0
    return read_pairs("out.tsv")


@pytest.mark.parametrize("name", ["结果 1.rdf", "out.tsv", "out.sssom.tsv", "out.ttl", "out.skos.ttl"])
def test_each_format_works_as_output_and_reference(name, capsys):
    assert main([*MATCH_COMMAND, "-o", name]) == 0
    assert read_pairs(name) == EXPECTED_PAIRS
    assert main(["convert", name, "-o", "copy.tsv"]) == main(["evaluate", "copy.tsv", name, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["f1"] == 1


def test_sssom_output_includes_labels_tool_and_settings(capsys):
    assert main([*MATCH_COMMAND, "--format", "sssom", "--one-to-one"]) == 0
    out = capsys.readouterr().out
    assert "source:2\tHeart\tskos:exactMatch\t\tORG:2\theart\tsemapv:CompositeMatching\t" in out
    assert "#mapping_tool: RobINT\n#mapping_tool_version: " in out and "one_to_one=True" in out


def test_seeded_decisions_persist_across_matches():
    header = "subject_id\tpredicate_id\tpredicate_modifier\tobject_id\tmapping_justification\n"
    rows = "4\tskos:exactMatch\t\tORG:3\t{0}\n2\tskos:exactMatch\tNot\tORG:2\t{0}\n"
    seeds = write_file("seeds.tsv", header + rows.format("semapv:ManualMappingCuration"))
    for name in ("first.sssom.tsv", "second.sssom.tsv"):
        assert main([*MATCH_COMMAND, "--seeds", seeds, "-o", name]) == 0
        cells = {(iri_to_id(cell.source), cell.relation, cell.reviewed) for cell in read_alignment(name)}
        assert cells >= {("1", "=", False), ("4", "=", True), ("2", "%", True)}
        assert ("2", "ORG_2") not in run_match("--seeds", name)
        seeds = name


def test_reversed_seeds_are_accepted_and_unknown_seeds_are_counted(capsys):
    seeds = write_file("seeds.csv", f"source,target\n{OBO}ORG_3,4\n99,ORG:1\n")
    assert ("4", "ORG_3") in run_match("--seeds", seeds)
    err = capsys.readouterr().err
    assert "seeds given target first, and read the other way round: 1" in err
    assert "graphs lack: 1" in err and "unknown seeds: 1" in err


@pytest.mark.parametrize("ids", [("1", "2", "3"), ("A", "B", "C"), ("T:1", "T:2", "T:3")])
def test_spreadsheet_rows_do_not_match_by_id(ids):
    rows = "id,label\n{},{}\n{},{}\n{},{}\n"
    write_file("a.csv", rows.format(ids[0], "café", ids[1], "volcano", ids[2], "trumpet"))
    cafe = unicodedata.normalize("NFD", "café")
    write_file("b.csv", rows.format(ids[0], "mortgage", ids[1], "penguin", ids[2], cafe))
    assert main(["match", "a.csv", "b.csv", "-o", "out.tsv"]) == 0
    assert Path("out.tsv").read_text().splitlines()[1].split("\t")[:2] == [ids[0], ids[2]]
    assert len(read_pairs("out.tsv")) == 1


@pytest.mark.parametrize(
    "options", ["--source-branch 2", "--target-branch ORG:2", "--source-prefix 2", "--target-prefix ORG:2"]
)
def test_scope_options_accept_short_ids(options):
    assert run_match(*options.split()) == {("2", "ORG_2")}


def test_rescore_returns_exactly_the_input_candidates():
    candidates = write_file("pairs.csv", "source,target\n2,ORG:2\n2,ORG:3\n")
    assert run_match("--candidates", candidates, "--rescore") == {("2", "ORG_2"), ("2", "ORG_3")}
    assert run_match("--candidates", candidates, "--rescore", "--threshold", "0.5") == {("2", "ORG_2")}


@pytest.mark.parametrize("prefix", [OBO + "ORG_", "ORG:"])
def test_bio_ml_candidates_are_ranked_and_evaluated(prefix, capsys):
    candidates = tuple(f"{prefix}{number}" for number in (1, 3, 2, 99))
    rows = "".join(f"{number}\t{prefix}{number}\t{candidates}\n" for number in (2, 3))
    input_path = write_file("test.cands.tsv", "SrcEntity\tTgtEntity\tTgtCandidates\n" + rows)
    assert main([*MATCH_COMMAND, "--candidates", input_path, "-o", "plain.tsv"]) == 0
    _, answer, ranking = Path("plain.tsv").read_text().splitlines()[1].split("\t")
    assert (ast.literal_eval(ranking)[0], sorted(ast.literal_eval(ranking))) == (answer, sorted(candidates))
    assert main([*MATCH_COMMAND, "--candidates", input_path, "--with-scores", "-o", "scored.tsv"]) == 0
    assert "MRR 1.000, Hits@1 1.000" in capsys.readouterr().err
    source, answer, scored_column = Path("scored.tsv").read_text().splitlines()[1].split("\t")
    scored = ast.literal_eval(scored_column)
    assert (source, scored[0][0], scored[-1]) == ("2", answer, (candidates[-1], 0))
    assert sorted(dict(scored)) == sorted(candidates)
    for name, mrr, hits_at_1 in (
        ("plain.tsv", 1, 1),
        ("scored.tsv", 1, 1),
        (input_path, (1 / 3 + 1 / 2) / 2, 0),
    ):
        assert main(["evaluate", name, "--json"]) == 0
        assert json.loads(capsys.readouterr().out) == {
            "MRR": mrr,
            "Hits@1": hits_at_1,
            "Hits@5": 1,
            "Hits@10": 1,
        }


def test_convert_preserves_unknown_columns_or_warns_of_loss(capsys):
    input_path = write_file("mine.csv", "source,target,Checked by\n2,ORG:2,Ada\n")
    assert (
        main(
            [
                "convert",
                input_path,
                "-o",
                "out.sssom.tsv",
                "--source",
                MATCH_COMMAND[1],
                "--target",
                MATCH_COMMAND[2],
            ]
        )
        == 0
    )
    (cell,) = read_alignment("out.sssom.tsv")
    assert (cell.target, cell.source_label, cell.extra) == (OBO + "ORG_2", "Heart", {"Checked by": "Ada"})
    assert "warning" not in capsys.readouterr().err
    assert main(["convert", "out.sssom.tsv", "-o", "out.rdf"]) == 0
    assert (
        "cannot represent: labels; justifications; columns (Checked by); metadata" in capsys.readouterr().err
    )


def test_help_lists_mechanisms_that_can_be_disabled(capsys):
    with pytest.raises(SystemExit):
        main(["match", "--help"])
    assert ",".join(MECHANISMS) in "".join(capsys.readouterr().out.split())


def test_seed_with_negative_reviewer_agreement_excludes_pair():
    header = "subject_id,predicate_id,object_id,reviewer_label,reviewer_agreement\n"
    rows = "4,skos:exactMatch,ORG:3,me,-1\n2,skos:exactMatch,ORG:2,me,-0.8\n1,skos:exactMatch,ORG:3,me,0\n"
    assert run_match("--seeds", write_file("seeds.csv", header + rows)) == EXPECTED_PAIRS - {("2", "ORG_2")}


def test_literal_mapping_seeds_term_with_same_label():
    text = "#subject_type: rdfs literal\nsubject_label\tpredicate_id\tobject_id\tmapping_justification\n"
    seeds = write_file(
        "seeds.tsv", text + "lung, left\tskos:exactMatch\tORG:3\tsemapv:ManualMappingCuration\n"
    )
    assert ("4", "ORG_3") in run_match("--seeds", seeds)


def test_seed_is_not_reversed_when_lists_share_ids(capsys):
    write_file("a.csv", "id,label\n1,Heart\n2,Lung\n3,Kidney\n4,Liver\n")
    write_file("b.csv", "id,label\n1,Liver\n2,Heart\n3,Lung\n")
    assert (
        main(
            [
                "match",
                "a.csv",
                "b.csv",
                "--seeds",
                write_file("seeds.csv", "source,target\n3,4\n"),
                "-o",
                "out.tsv",
            ]
        )
        == 0
    )
    assert read_pairs("out.tsv") == {("1", "2"), ("2", "3"), ("4", "1")}
    assert "unknown seeds: 1" in capsys.readouterr().err


def test_mapping_set_id_is_written_and_validated(capsys):
    id_option = ["--mapping-set-id", "https://example.org/sets/1"]
    assert main([*MATCH_COMMAND, "-o", "out.sssom.tsv", *id_option]) == 0
    # Adding labels modifies the mapping set, which keeps its id only because the option repeats it.
    write_file(
        "bare.tsv",
        f"#mapping_set_id: {id_option[1]}\nsubject_id,predicate_id,object_id\n2,skos:exactMatch,ORG:2\n",
    )
    assert (
        main(
            [
                "convert",
                "bare.tsv",
                "-o",
                "full.sssom.tsv",
                "--source",
                MATCH_COMMAND[1],
                "--target",
                MATCH_COMMAND[2],
                *id_option,
            ]
        )
        == 0
    )
    for name in ("out.sssom.tsv", "full.sssom.tsv"):
        assert read_alignment(name).metadata["mapping_set_id"] == id_option[1]
    assert (
        main([*MATCH_COMMAND, *id_option])
        == main([*MATCH_COMMAND, "--format", "sssom", id_option[0], "my set"])
        == 2
    )
    err = capsys.readouterr().err
    assert "only SSSOM has a mapping set id" in err and "'my set' cannot be a mapping_set_id" in err
