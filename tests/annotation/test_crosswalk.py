import csv
import io
from pathlib import Path

import pytest

from melt_plugin import InputError, build_crosswalk, match, read_alignment
from melt_plugin.cli import main

ROOT = Path(__file__).parents[2]
TRADES, ACTIVITIES = ROOT / "examples/trades.csv", ROOT / "examples/activities.csv"


@pytest.fixture
def write_tree(write_file):
    """A function that writes a term list from paths such as "Home>Kitchen". A term's id is its path."""

    def write(name, *paths):
        rows = {
            ">".join(labels[: depth + 1]): (labels[depth], ">".join(labels[:depth]))
            for labels in (path.split(">") for path in paths)
            for depth in range(len(labels))
        }
        ids = {path: f"{name}{number}" for number, path in enumerate(rows)} | {"": ""}
        lines = (f'{ids[path]},"{label}",{ids[parent]}\n' for path, (label, parent) in rows.items())
        return write_file(f"{name}.csv", "id,label,parent\n" + "".join(lines))

    return write


def get_best(crosswalk):
    return {row.source_label: (row.relation, row.target_label) for row in crosswalk if row.rank == 1}


def test_documented_example_matches_actual_output(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    command, table = (ROOT / "docs/crosswalk.md").read_text(encoding="utf-8").split("\n\n")[2:4]
    assert main(command.split()[1:]) == 0
    rows = list(csv.reader(io.StringIO(capsys.readouterr().out), delimiter="\t"))
    documented = [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in table.splitlines()]
    assert [row[:6] for row in documented[:1] + documented[2:]] == [row[:6] for row in rows]


def test_relations_follow_remainders_lists_and_wording():
    best = get_best(build_crosswalk(TRADES, ACTIVITIES))
    assert best["Barley Farming"] == ("=", "Growing of barley")
    assert best["Other Candle Manufacturing"] == ("<", "Manufacture of candles")
    assert best["Ferry and Tram Transport"] == (">", "Tram transport")
    assert best["Manufacturing"] == ("=", "Manufacturing")


def test_level_limits_targets_to_leaves_or_one_depth():
    assert {len(row.target) for row in build_crosswalk(TRADES, ACTIVITIES, "leaves", top=3)} == {2}
    targets = [row.target for row in build_crosswalk(TRADES, ACTIVITIES, 1)]
    assert targets == ["A"] * 3 + ["C"] * 5 + ["H"] * 3


def test_hierarchy_overrules_similar_label_in_other_branch(write_tree):
    shared = [
        "Garden>Plants>Shrubs",
        "Garden>Plants>Seeds",
        "Garden>Mowers",
        "Office>Desks",
        "Office>Printers",
    ]
    source = write_tree("s", *shared, "Garden>Plants>Spring Bulbs", "Office>Printers>Toner Drums")
    target = write_tree("t", *shared, "Lighting>Light Bulbs", "Music>Drums")
    best = get_best(build_crosswalk(source, target))
    assert (best["Spring Bulbs"], best["Toner Drums"]) == (("<", "Plants"), ("<", "Printers"))


def test_definition_decides_between_targets(write_file):
    source = write_file("s.csv", "id,label,definition\n1,Unit 7,boats that carry passengers across a river\n")
    target = write_file("t.csv", "id,label\na,Bakeries\nb,Ferries\nc,Dentists\nd,Libraries\n")
    assert build_crosswalk(source, target)[0].target == "b"


def test_label_repeated_down_chain_is_listed_once(write_tree):
    source = write_tree("s", "Media>Map Publishers>Map Publishers")
    target = write_tree("t", "Media>Map publishing>Map publishing", "Media>Radio")
    rows = [row for row in build_crosswalk(source, target, top=5) if row.source_label == "Map Publishers"]
    assert [(row.source, row.target) for row in rows if row.target_label == "Map publishing"] == [
        ("s1", "t2"),
        ("s2", "t2"),
    ]


def test_term_without_place_gets_unrelated_row_or_empty_one(write_tree):
    source = write_tree("s", "Sonnets", "Candle making")
    assert get_best(build_crosswalk(source, ACTIVITIES))["Sonnets"][0] == "?"
    assert get_best(build_crosswalk(source, ACTIVITIES, threshold=0.3))["Sonnets"] == ("", "")


def test_cyclic_hierarchy_terminates(write_file):
    source = write_file("s.csv", "id,label,parent\n1,Candles,2\n2,Candles,1\n3,Trams,3\n")
    assert [row.source for row in build_crosswalk(source, ACTIVITIES)] == ["1", "2", "3"]


def test_seeds_are_returned_and_rejected_pairs_are_not(write_file):
    seeds = write_file("seeds.tsv", "source\ttarget\trelation\n12\tA2\t<\n22\tC2\t%\n")
    rows = {row.source: row for row in build_crosswalk(TRADES, ACTIVITIES, seeds=seeds)}
    assert (rows["12"].target, rows["12"].relation, rows["12"].score) == ("A2", "<", 1)
    assert rows["22"].target != "C2"


def test_seed_moves_children_of_its_source(write_tree, write_file):
    source = write_tree("s", "Unit 4>Accessories")
    target = write_tree("t", "Cars>Accessories", "Phones>Accessories")
    for parent, child in (("t0", "t1"), ("t2", "t3")):
        seeds = write_file("seeds.tsv", f"source\ttarget\ns0\t{parent}\n")
        assert build_crosswalk(source, target, seeds=seeds)[1].target == child


def test_judge_is_asked_where_terms_belong_within_budget(write_tree):
    source = write_tree("s", "Barley Farming", "Bicycle Manufacturing", "Tram Lines", "Candles", "Crops")
    questions = []

    def answer(batch):
        questions.extend(batch)
        expected = {"s0": "A1", "s1": "C2", "s2": "H1", "s3": "C1", "s4": "A2"}
        return [float(item.target.endswith(expected[item.source[-2:]])) for item in batch]

    before = build_crosswalk(source, ACTIVITIES, "leaves")
    after = build_crosswalk(source, ACTIVITIES, "leaves", judge=answer, questions=14)
    assert (len(questions), {item.relation for item in questions}) == (14, {"<"})
    assert (before[4].target, after[4].target) == ("A1", "A2")


@pytest.mark.parametrize("name", ["crosswalk.sssom.tsv", "crosswalk.rdf", "crosswalk.csv"])
def test_output_file_can_be_read_as_alignment(tmp_path, name):
    assert main(["crosswalk", str(TRADES), str(ACTIVITIES), "-o", str(tmp_path / name)]) == 0
    assert [cell.relation for cell in read_alignment(tmp_path / name)].count("<") >= 3


def test_progress_is_reported_and_result_converts_to_dataframe():
    stages = []
    frame = build_crosswalk(
        TRADES, ACTIVITIES, progress=lambda stage, *_: stages.append(stage)
    ).to_dataframe()
    assert {"reading", "scoring", "selecting"} <= set(stages)
    assert list(frame.columns) == [
        "source",
        "source_label",
        "rank",
        "target",
        "target_label",
        "relation",
        "score",
    ]
    assert list(frame["source"][:3]) == ["1", "11", "12"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": 0}, "give leaves, or a depth"),
        ({"level": 3}, "no term at level 3"),
        ({"top": 0}, "from 1 to 1000"),
        ({"one_to_one": True}, "no use for the setting one_to_one"),
    ],
)
def test_invalid_options_raise_input_error(options, message):
    with pytest.raises(InputError, match=message):
        build_crosswalk(TRADES, ACTIVITIES, **options)


def test_match_does_not_equate_remainder_or_longer_list(write_tree):
    source = write_tree(
        "s", "Trades>Other Soap Manufacturing", "Trades>Bus and Coach Repair", "Trades>Mining"
    )
    target = write_tree("t", "Trades>Manufacture of soap", "Trades>Coach repair", "Trades>Mining")
    assert {cell.source_label for cell in match(source, target)} == {"Trades", "Mining"}
    cells = {
        (cell.source_label, cell.relation, cell.target_label)
        for cell in match(source, target, subsumption=True)
    }
    assert {
        ("Other Soap Manufacturing", "<", "Manufacture of soap"),
        ("Bus and Coach Repair", ">", "Coach repair"),
    } <= cells
