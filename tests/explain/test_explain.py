"""robint explain."""

import json
import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
import torch

import melt_plugin
from chromium import SPECIAL_CHARACTER_LABEL
from melt_plugin import Alignment, Correspondence
from melt_plugin.cli import main
from melt_plugin.common.view_registry import VIEWS
from melt_plugin.explain import explain_statement
from melt_plugin.explain.text import format_explanation
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.pipeline.recording.match_writer import record_match

EXAMPLES = Path(__file__).parents[2] / "examples"
GRAPHS = [EXAMPLES / "library.ttl", EXAMPLES / "bookshop.ttl"]
LIBRARY, SHOP = "http://example.org/library#", "http://example.org/bookshop#"
PREFIXES = (
    "@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."
)


@pytest.fixture
def explain_json(capsys):
    def run_explain(*arguments, graphs=GRAPHS):
        assert main(["explain", *map(str, [*graphs, *arguments]), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run_explain


def write_graphs(directory, **turtle):
    for name, text in turtle.items():
        (directory / name).write_text(f"{PREFIXES} @prefix : <http://{name}.example/> . {text}")
    return [directory / name for name in turtle]


def test_explanation_reports_matcher_confidence_and_view_scores(explain_json):
    (cell,) = (cell for cell in melt_plugin.match(*GRAPHS) if cell.source == LIBRARY + "Book")
    explanation = explain_json("Book")
    assert (explanation["pair"]["target"]["iri"], explanation["pair"]["matched"]) == (cell.target, True)
    assert explanation["pair"]["confidence"] == cell.confidence
    scores = {
        contribution["view"]: contribution["score"]
        for contribution in explanation["shares"]
        if contribution["score"]
    }
    assert scores == pytest.approx({view: score for view, score in cell.views.items() if score}, abs=1e-3)
    assert sum(contribution["log_odds"] or 0 for contribution in explanation["shares"]) > 0
    assert {"name": "parent", "values": ["Publications"], "more": 0} in explanation["target"]["facts"]
    neighbours = explanation["neighbours"]
    assert ("Novel", "Novels") in {
        (neighbours["rows"][cell["row"]]["label"], neighbours["columns"][cell["column"]]["label"])
        for cell in neighbours["cells"]
        if cell["matched"]
    }


def test_unmatched_pair_explanation_names_matched_competitor(explain_json):
    explanation = explain_json("Cookbook", "books")
    assert not explanation["pair"]["matched"]
    assert "below the threshold of 0.5" in explanation["reason"]
    assert "“Book” = “Books”" in explanation["reason"]


def test_text_lists_positive_and_negative_contributions():
    analysis = melt_plugin.Matcher().analyse(*GRAPHS)
    pairs, (positive_view, negative_view, unused_view, *_) = analysis.scored_pairs.pairs, VIEWS
    contributions = {
        positive_view.name: 2.0,
        negative_view.name: -3.0,
        unused_view.name: torch.nan,
        "bar": -1.0,
    }
    contributions, views = (
        FeatureTable(pairs, {name: torch.full((len(pairs),), value) for name, value in columns.items()})
        for columns in (contributions, {positive_view.name: 0.5, negative_view.name: torch.nan})
    )
    analysis = replace(
        analysis, scored_pairs=replace(analysis.scored_pairs, contributions=contributions, views=views)
    )
    with closing(sqlite3.connect("")) as connection:
        evidence_store = record_match(connection, analysis)
        text = format_explanation(
            explain_statement(
                evidence_store,
                evidence_store.find_best_candidate(0, evidence_store.find_entity(0, LIBRARY + "Book")),
            )
        )
    expected = f"Evidence for {positive_view.name} 0.50 +2.0 {positive_view.caption} "
    expected += f"Evidence against {negative_view.name} -3.0 {negative_view.caption} Start bar -1.0"
    assert expected in " ".join(text.split())


def test_record_comparison_aligns_corresponding_values(explain_json, tmp_path, capsys):
    graphs = write_graphs(
        tmp_path,
        a=""":r a :Shop ; :called "Café Nord" ; :phone "555-0101" ; :seats "40.0" ; :floor "1" ;
            :year "1999" ; :street "12 Harbour Road" ; :owner "none" .""",
        b=""":r a :Shop ; :title "CAFE NORD" ; :tel "5550101" ; :seats "40" ; :stars "1" ; :year "2001" ;
            :address "Harbour Road, Eastport" .""",
    )
    rows = explain_json("r", "r", graphs=graphs)["records"]
    assert {
        (*(row[side] and row[side]["name"] for side in ("source", "target")), row["agreement"])
        for row in rows
    } >= {
        ("called", "title", "agree"),
        ("phone", "tel", "agree"),
        ("seats", "seats", "agree"),
        ("street", "address", "overlap"),
        ("year", "year", "differ"),
        ("owner", None, None),
    }
    assert main(["explain", *map(str, graphs), "r", "r"]) == 0
    assert re.search(r"phone: 555-0101 +=  tel: 5550101", capsys.readouterr().out)
    assert explain_json("Shop", "Shop", graphs=graphs)["records"] == []


def test_records_are_compared_in_columns_that_matcher_paired(explain_json):
    def get_agreements(explanation):
        rows = (row for row in explanation["records"] if row["agreement"])
        return {(row["source"]["name"], row["target"]["name"]): row["agreement"] for row in rows}

    fields = [("weight", "grams"), ("released", "on sale since"), ("price", "list price")]
    tables = EXAMPLES / "shop.csv", EXAMPLES / "supplier.csv"
    same, other = (explain_json("s4", target, graphs=tables) for target in ("7002", "7006"))
    assert [get_agreements(same)[field] for field in fields] == ["agree"] * 3
    assert [get_agreements(other)[field] for field in fields] == ["differ"] * 3
    (contradiction,) = (item for item in other["shares"] if item["view"] == "contradiction")
    assert "weight ↔ grams" in contradiction["detail"]


def test_context_views_quote_ancestors_and_definitions(tmp_path, capsys):
    def build_turtle(root, parent, definition):
        return f""":{root} a owl:Class . :{parent} a owl:Class ; rdfs:subClassOf :{root} .
            :Crane a owl:Class ; rdfs:subClassOf :{parent} ;
                <http://www.w3.org/2004/02/skos/core#definition> "{definition}" ."""

    graphs = write_graphs(
        tmp_path,
        a=build_turtle("Animal", "Bird", "A wading bird with a long neck."),
        b=build_turtle("Equipment", "Machine", "A hoist that lifts loads on building sites."),
    )
    assert main(["explain", *map(str, graphs), "Crane", "Crane"]) == 0
    evidence_against = " ".join(capsys.readouterr().out.partition("Evidence against")[2].split())
    assert "under Bird, Animal ↔ under Machine, Equipment" in evidence_against
    assert "“A wading bird with a long neck.” ↔ “A hoist that lifts" in evidence_against


def test_non_candidate_pair_is_scored_on_request(explain_json, tmp_path):
    fruit = ["apple", "pear", "plum", "cherry", "lemon", "orange", "grape", "peach", "melon", "mango"]
    tools = ["hammer", "saw", "drill", "chisel", "wrench", "pliers", "screwdriver", "axe", "spade", "mallet"]
    classes = " ".join(f":{name} a owl:Class ." for name in fruit + tools)
    explanation = explain_json("cherry", "wrench", graphs=write_graphs(tmp_path, a=classes, b=classes))
    assert "not among the candidates" in explanation["reason"]
    assert "As a candidate it would get 0.00" in explanation["reason"]
    assert explanation["shares"]


def test_reason_names_incompatible_kinds(explain_json):
    assert "class and data-property cannot be equivalent" in explain_json("Book", "P03")["reason"]


def test_reason_identifies_seeds_and_forbidden_pairs(explain_json, tmp_path):
    seeds = tmp_path / "seeds.rdf"
    cells = [
        Correspondence(LIBRARY + "Loan", SHOP + "C02"),
        Correspondence(LIBRARY + "Novel", SHOP + "C03", "%"),
    ]
    Alignment(cells).save(seeds)
    assert explain_json("Loan", "--seeds", seeds)["reason"] == "It was given as a seed."
    assert "forbidden" in explain_json("Novel", "Novels", "--seeds", seeds)["reason"]
    assert "“Books” is already settled as a seed" in explain_json("Book", "Books", "--seeds", seeds)["reason"]


def test_repair_reason_names_unsatisfiable_class_and_conflicting_pair(explain_json, tmp_path):
    graphs = write_graphs(
        tmp_path,
        a=":Plant a owl:Class . :Coral a owl:Class ; rdfs:subClassOf :Plant .",
        b=":Plant a owl:Class . :Coral a owl:Class ; owl:disjointWith :Plant .",
    )
    seeds = tmp_path / "seeds.rdf"
    Alignment([Correspondence("http://a.example/Plant", "http://b.example/Plant")]).save(seeds)
    explanation = explain_json("Coral", "Coral", "--seeds", seeds, graphs=graphs)
    assert not explanation["pair"]["matched"]
    assert "make “Coral” unsatisfiable together with “Plant” = “Plant”" in explanation["reason"]


def test_amd_match_is_explained_without_log_odds(explain_json):
    explanation = explain_json("Person", "--method", "amd")
    assert explanation["pair"]["matched"]
    assert all(contribution["log_odds"] is None for contribution in explanation["shares"])


def test_control_characters_in_label_are_escaped(tmp_path, capsys):
    turtle = f":Cat a owl:Class ; rdfs:label {json.dumps(SPECIAL_CHARACTER_LABEL)} ."
    assert main(["explain", *map(str, write_graphs(tmp_path, a=turtle, b=turtle)), "Cat"]) == 0
    output = capsys.readouterr().out
    assert output.startswith("Matched: =1+1")
    assert r"\tone\ntwo\x1b[31m" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(("name", "cause"), [("Unicorn", "no entity is called"), ("bank", "2 entities")])
def test_unknown_or_ambiguous_name_is_rejected(tmp_path, capsys, name, cause):
    turtle = ':x1 a owl:Class ; rdfs:label "Bank" . :x2 a owl:Class ; rdfs:label "bank" .'
    assert main(["explain", *map(str, write_graphs(tmp_path, a=turtle, b=turtle)), name]) == 2
    assert cause in capsys.readouterr().err
