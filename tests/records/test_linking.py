"""End-to-end record linkage of two tables."""

import logging
import re
import shlex
from pathlib import Path

import pytest
import torch
from pyoxigraph import Literal

import melt_plugin
from melt_plugin import Alignment, Correspondence, InputError
from melt_plugin.cli import main
from melt_plugin.common.io.identifiers import id_to_iri, iri_to_id

ROOT = Path(__file__).parents[2]
SHOP, SUPPLIER = ROOT / "examples/shop.csv", ROOT / "examples/supplier.csv"
PRODUCTS = {"s2": 4, "s3": 6, "s4": 2, "s5": 8, "s6": 1, "s7": 11, "s8": 5, "s9": 7, "s10": 10, "s11": 3}


def reformat_record(person):
    """Return `person` with different headers and value formats."""
    phone = person["phone"]
    return {
        "id": person["id"],
        "customer": f"{person['last name']}, {person['first name']}".upper(),
        "place": person["town"],
        "dob": f"{person['born']:%m/%d/%Y}",
        "tel": f"({phone[:3]}) {phone[3:6]}-{phone[6:]}",
    }


def make_identity_pairs(rows):
    return {(row["id"], row["id"]) for row in rows}


def test_example_tables_link_expected_products():
    pairs = {(iri_to_id(cell.source), iri_to_id(cell.target)) for cell in melt_plugin.match(SHOP, SUPPLIER)}
    assert pairs == {(source_id, str(7000 + target_id)) for source_id, target_id in PRODUCTS.items()}


def test_tensors_are_created_on_requested_device():
    with torch.device("meta"):
        assert len(melt_plugin.match(SHOP, SUPPLIER, device="cpu")) == len(PRODUCTS)


def test_documented_commands_succeed_with_documented_output(tmp_path, monkeypatch, capsys):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/records.md").read_text(encoding="utf-8")
    for command in re.findall(r"^    robint (.* examples/.*)", page, re.M):
        assert main(shlex.split(command)) == 0
    out, err = capsys.readouterr()
    assert "supplier.csv: records are named by product" in err
    assert "weight ~ grams: agree in 100% of the matches" in err
    assert re.search(r"Side by side.*description: Four slots.*NT410", out, re.S)


def test_other_columns_disambiguate_equal_names(record_linker):
    atlanta = {"name": "Corner Cafe", "city": "Atlanta", "phone": "404-555-0140"}
    boston = {"name": "Corner Cafe", "city": "Boston", "phone": "617-555-0157"}
    source, target = (
        [{"id": n} | row for n, row in enumerate(rows, 1)] for rows in ((atlanta, boston), (boston, atlanta))
    )
    assert record_linker(source, target) == {("1", "2"), ("2", "1")}


def test_overlapping_tables_link_despite_different_headers_and_formats(record_linker, people):
    assert record_linker(people[:90], list(map(reformat_record, people[30:]))) == make_identity_pairs(
        people[30:90]
    )


def test_disjoint_tables_produce_no_links(record_linker, people):
    people = list({(person["first name"], person["last name"]): person for person in people}.values())
    assert record_linker(people[:60], list(map(reformat_record, people[60:]))) == set()


def test_equal_names_with_different_birth_date_and_town_are_not_linked(record_linker, people):
    altered = [
        person | {"born": other["born"], "town": other["town"][::-1]}
        for person, other in zip(people[:4], people[-4:], strict=True)
    ]
    source, target = (
        [row | {"phone": ""} for row in rows] for rows in (people[:100], altered + people[4:100])
    )
    assert record_linker(source, target) == make_identity_pairs(people[4:100])


def test_records_without_name_column_are_linked(record_linker, people):
    rows = [{key: person[key] for key in ("id", "town", "born", "phone")} for person in people]
    assert record_linker(rows[:90], rows[30:]) == make_identity_pairs(people[30:90])


def test_target_duplicates_are_linked_unless_one_to_one(record_linker, people):
    duplicates = [reformat_record(person) | {"id": person["id"] + "b", "tel": ""} for person in people[:30]]
    expected = make_identity_pairs(people) | {(row["id"][:-1], row["id"]) for row in duplicates}
    target = [*map(reformat_record, people), *duplicates]
    assert record_linker(people, target) == expected
    assert len(record_linker(people, target, one_to_one=True)) == len(people)


def test_single_duplicate_links_to_same_record_as_original(record_linker, people):
    target = [*map(reformat_record, people), reformat_record(people[0]) | {"id": "copy"}]
    assert record_linker(people, target) == make_identity_pairs(people) | {("0", "copy")}


def test_csv_and_rdf_give_the_same_result(csv_writer, tmp_path, people):
    tables = people[:90], [reformat_record(person) | {"tel": ""} for person in people[30:]]
    files = []
    for side, rows in zip("ab", tables, strict=True):
        namespace = f"http://{side}.example/"
        rows = [row | {"id": namespace + row["id"]} for row in rows]
        lines = [f"<{row['id']}> a <{namespace}Row> ." for row in rows] + [
            f"<{row['id']}> <{namespace}{key.replace(' ', '_')}> {Literal(str(value))} ."
            for row in rows
            for key, value in row.items()
            if value and key != "id"
        ]
        (tmp_path / f"{side}.ttl").write_text("\n".join(lines), encoding="utf-8")
        files.append((csv_writer(f"{side}.csv", rows), tmp_path / f"{side}.ttl"))

    def match_formats(source, target):
        alignment = melt_plugin.match(files[0][source], files[1][target], kinds=["instance"])
        return {(cell.source, cell.target): cell.confidence for cell in alignment}

    csv_confidences = match_formats(0, 0)
    assert len(csv_confidences) == 60
    assert match_formats(1, 1) == pytest.approx(csv_confidences, abs=0.01)
    assert match_formats(0, 1) == pytest.approx(csv_confidences, abs=0.01)


def test_log_reports_name_columns_and_column_agreement(record_linker, people, caplog):
    with caplog.at_level(logging.INFO):
        record_linker(people, list(map(reformat_record, people)))
    assert "a.csv: records are named by first name + last name" in caplog.text
    assert "b.csv: records are named by customer" in caplog.text
    assert "born ~ dob: agree in 100% of the matches" in caplog.text


def test_name_options_select_columns_and_reject_unknown_column(csv_writer, people):
    files = csv_writer("a.csv", people), csv_writer("b.csv", list(map(reformat_record, people)))
    alignment = melt_plugin.match(*files, source_name=["Last Name", "town"], target_name=["place"])
    cell, person = next(cell for cell in alignment if iri_to_id(cell.source) == "0"), people[0]
    assert (cell.source_label, cell.target_label) == (
        f"{person['last name']} {person['town']}",
        person["town"],
    )
    with pytest.raises(InputError, match=r"a\.csv: no column is headed 'nick'.*choose from .*town"):
        melt_plugin.match(*files, source_name=["nick"])


def test_a_table_matched_against_classes_is_a_term_list(csv_writer, tmp_path):
    terms = csv_writer("terms.csv", [{"id": "t1", "name": "Book", "shelf": "A3", "copies": 12}])
    alignment = melt_plugin.match(terms, ROOT / "examples/library.ttl")
    alignment.save(tmp_path / "found.ttl", format="owl")
    assert [cell.target_label.lower() for cell in alignment] == ["book"]
    assert "equivalentClass" in (tmp_path / "found.ttl").read_text(encoding="utf-8")


def test_judge_is_asked_about_table_records_and_overrules_a_link(record_linker, people):
    asked_ids = []

    def judge(questions):
        ids = [(iri_to_id(question.source), iri_to_id(question.target)) for question in questions]
        asked_ids.extend(ids)
        return [float(source == target) for source, target in ids]

    sparse = dict.fromkeys(people[0], "") | {key: people[0][key] for key in ("last name", "town", "born")}
    target = [sparse | {"id": "stranger"}, *people[1:]]
    assert ("0", "stranger") in record_linker(people, target)
    assert record_linker(people, target, judge=judge, questions=60) == make_identity_pairs(people[1:])
    assert ("0", "stranger") in asked_ids


def test_seeds_force_and_forbid_links(record_linker, people):
    cells = [("0", "1", "="), ("2", "2", "%")]
    seeds = Alignment(
        [Correspondence(id_to_iri(source), id_to_iri(target), relation) for source, target, relation in cells]
    )
    assert record_linker(people, people, seeds=seeds) == make_identity_pairs(people[3:]) | {("0", "1")}
