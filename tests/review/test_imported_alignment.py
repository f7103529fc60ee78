"""An imported alignment is preserved completely, and a decision applies to one statement."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from melt_plugin import Alignment, Correspondence, read_alignment
from melt_plugin.alignment import FORMATS
from melt_plugin.common.io.mapping_table import find_mapping_table
from melt_plugin.evaluate import evaluate
from melt_plugin.evaluate.assertions import get_assertion
from melt_server.review.table_layout import apply_layout
from review.client import (
    BOOK,
    LIBRARY,
    PERSON,
    SHOP,
    SOURCE,
    TARGET,
    UNRELATED,
    ReviewClient,
    serialize_cells,
)
from review.pages import expect_count, get_button, open_review, press_keys

IMPORTED_PATH = Path(__file__).with_name("opened.sssom.tsv")
NOVEL, NARROWER = (LIBRARY + "Novel", SHOP + "C03", "="), (LIBRARY + "Novel", SHOP + "C02", "<")
CLOSE = (LIBRARY + "Cookbook", SHOP + "C04", "skos:closeMatch")
DENIED, REJECTED_CLOSE = (
    (LIBRARY + "Person", SHOP + "C08", "="),
    (LIBRARY + "Loan", SHOP + "C11", "skos:closeMatch"),
)
REVERSED = (LIBRARY + "Publisher", SHOP + "C09", "<")
XML_ALIGNMENT = Alignment(
    [
        Correspondence(*PERSON, "<", 0.95),
        Correspondence(*BOOK, "=", 1.03, {"string": 0.7}),
        Correspondence(*BOOK, "=", 0.123456789),
        Correspondence(*PERSON, "=", 0.6),
        Correspondence(*UNRELATED, "%", 0.9),
        Correspondence(LIBRARY + "Author", SHOP + "W01", "HasInstance", 0.9),
        Correspondence(LIBRARY + "Atlas", SHOP + "C01", "?", 0.5),
        Correspondence("", SHOP + "C11", "%"),
    ],
    "http://example.org/library/2",
)


@pytest.fixture(scope="module")
def imported_template(server):
    return ReviewClient.create_matched(server, alignment=IMPORTED_PATH.read_bytes())


@pytest.fixture
def imported_review(imported_template, store_directory):
    return imported_template.copy(store_directory)


def diff_export(review):
    """Return the cells that the SSSOM export of `review` has removed from and added to the imported file."""
    before, after = (
        dict(zip(serialize_cells(cells), cells, strict=True))
        for cells in (read_alignment(IMPORTED_PATH), review.export("sssom"))
    )
    return [
        [cell for text, cell in left.items() if text not in right]
        for left, right in ((before, after), (after, before))
    ]


def test_sssom_import_round_trips_unchanged(imported_review):
    assert imported_review.rematch() is None
    exported = imported_review.send_request("GET", "/export/sssom").text
    assert exported.partition("subject_id")[2] == IMPORTED_PATH.read_text().partition("subject_id")[2]
    assert imported_review.export("sssom").metadata == read_alignment(IMPORTED_PATH).metadata
    assert imported_review.list_pairs("vanished") == {(LIBRARY + "Atlas", SHOP + "C02")}


@pytest.mark.parametrize("format_name", [format_name for format_name in FORMATS if format_name != "sssom"])
def test_every_format_round_trips_unchanged(server, tmp_path, format_name):
    XML_ALIGNMENT.save(path := tmp_path / "given", format_name)
    review = ReviewClient.create_matched(server, alignment=path.read_bytes())
    review.decide(dict.fromkeys(review.list_pairs("denied"), "rejected"))
    assert review.send_request("GET", f"/export/{format_name}").content == read_alignment(path).serialize(
        format_name
    )


@pytest.mark.parametrize("statement", [NARROWER, CLOSE])
def test_rejection_negates_only_that_statement(imported_review, statement):
    imported_review.decide({statement: "rejected"})
    (before,), (after,) = diff_export(imported_review)
    assert (get_assertion(after), after.reviewed) == ((statement[2], True), True)
    assert after.extra.get("comment") == before.extra.get("comment")
    assert "author_id" not in after.extra
    assert imported_review.rematch() is None
    assert imported_review.get_evidence((*statement[:2], "="))["pair"]["score"] is not None
    assert imported_review.get_evidence(statement)["shares"]


def test_accepted_row_preserves_author_and_orientation(imported_review):
    imported_review.decide({NARROWER: "accepted", REVERSED: "accepted"})
    before, after = diff_export(imported_review)
    assert [replace(cell, confidence=1) for cell in before] == after
    assert [{**cell.extra, "other": f"original_confidence={cell.confidence}"} for cell in before] == [
        cell.extra for cell in after
    ]
    assert [cell.justification for cell in after] == ["MappingReview", "ManualMappingCuration"]
    assert imported_review.rematch(drop="alignment") is None
    cell_by_comment = {cell.extra.get("comment"): cell for cell in imported_review.export("sssom")}
    assert {"by name", "looked at", "a kind of", "far apart", "target first"} <= cell_by_comment.keys()
    assert cell_by_comment["target first"].extra["object_category"] == "trade"


def test_column_order_is_restored_without_changing_any_cell():
    rows = [("SrcEntity", "TgtEntity", "note"), ("a", "b", "-1 frameshift"), ("c", "", '"two\n""lines""\t"')]
    content, expected = ("".join("\t".join(row[::step]) + "\n" for row in rows) for step in (1, -1))
    layout = find_mapping_table(expected.splitlines(keepends=True), "layout")
    assert apply_layout(content.encode(), layout, rename=True).decode() == expected


def test_table_export_keeps_headers_and_original_score(server):
    imported = f"note,Measure,Object,Subject\nseen,0.61,{BOOK[1]},{BOOK[0]}\n,0.7,{PERSON[1]},{PERSON[0]}\n"
    review = ReviewClient.create_matched(server, alignment=imported)
    assert review.send_request("GET", "/export/tsv").text == imported.replace(",", "\t")
    review.decide({BOOK: "accepted"})
    assert review.send_request("GET", "/export/tsv", params={"accepted": "true"}).text.split() == [
        *("note", "Measure", "Object", "Subject", "original_confidence"),
        *("seen", "1.0", BOOK[1], BOOK[0], "0.61"),
    ]
    assert [dict(cell.views) for cell in review.export("xml")] == [{"original_confidence": 0.61}, {}]


def test_negated_pair_is_not_asserted_until_accepted(imported_review):
    assert (imported_review.list_pairs("denied"), DENIED[:2] in imported_review.list_pairs("undecided")) == (
        {DENIED[:2]},
        False,
    )
    assert REJECTED_CLOSE[:2] in imported_review.list_pairs("rejected")
    for format_name in set(FORMATS) - {"sssom"}:
        asserted_pairs = {
            (cell.source, cell.target)
            for cell in imported_review.export(format_name)
            if not get_assertion(cell).denied
        }
        assert not asserted_pairs & {DENIED[:2], REJECTED_CLOSE[:2]}
    imported_review.decide(
        {DENIED: "accepted", REJECTED_CLOSE: None, (LIBRARY + "Librarian", SHOP + "C07"): "accepted"}
    )
    before, after = diff_export(imported_review)
    assert len(before) == 3
    assert [(cell.source, *get_assertion(cell), cell.reviewed) for cell in after] == [
        (REJECTED_CLOSE[0], REJECTED_CLOSE[2], True, False),
        (DENIED[0], "=", False, True),
        (LIBRARY + "Librarian", "=", False, True),
    ]


def test_cleared_negation_reverts_to_matcher_result_after_import_is_dropped(server):
    denial = Alignment([Correspondence(*BOOK, "%", reviewed=True)])
    review = ReviewClient.create_matched(server, alignment=denial.serialize("sssom"))
    assert review.rematch(drop="alignment") is None
    review.decide({BOOK: None})
    assert BOOK in review.list_pairs("matched")
    assert [cell.relation for cell in review.export("sssom") if (cell.source, cell.target) == BOOK] == ["="]


def test_zero_reviewer_agreement_is_undecided_and_new_verdict_clears_reviewer(server):
    rows = [
        ("Novel", "broadMatch", "C02", -1),
        ("Book", "exactMatch", "C02", 0),
        ("Person", "exactMatch", "C06", -1),
    ]
    imported = "subject_id\tpredicate_id\tobject_id\treviewer_label\treviewer_agreement\n" + "".join(
        f"{LIBRARY}{source}\tskos:{predicate}\t{SHOP}{target}\tfirst\t{agreement}\n"
        for source, predicate, target, agreement in rows
    )
    review = ReviewClient.create_matched(server, alignment=imported)
    assert (review.list_pairs("rejected"), review.list_pairs("matched")) == ({NARROWER[:2], PERSON}, set())
    review.decide({NARROWER: None, BOOK: "accepted", PERSON: "accepted"})
    assert [
        (*get_assertion(cell), cell.reviewed, "reviewer_label" in cell.extra)
        for cell in review.export("sssom")
    ] == [
        ("<", True, False, False),
        *[("=", False, True, False)] * 2,
    ]


def test_new_pairs_use_orientation_of_reversed_import(server):
    imported = Alignment([Correspondence(*BOOK[::-1]), Correspondence(*PERSON[::-1])])
    review = ReviewClient.create_matched(server, alignment=imported.to_xml())
    review.decide({NARROWER: "accepted"})
    assert list(review.export("xml")) == [*imported, Correspondence(NARROWER[1], NARROWER[0], ">")]
    assert Correspondence(*NARROWER) in review.export("tsv")


def test_rejected_row_stays_rejected_when_term_is_removed(server):
    obo = "format-version: 1.4\n[Term]\nid: X:1\nname: heart\n"
    files = {"source": obo, "target": obo.replace("X:", "Y:"), "alignment": "source\ttarget\nX:1\tY:1\n"}
    review = ReviewClient.create_matched(server, **files)
    review.decide(dict.fromkeys(review.list_pairs("matched"), "rejected"))
    assert review.rematch(target=obo.replace("X:1", "Y:2")) is None
    assert (review.get()["counts"]["all"], len(review.export("tsv"))) == (1, 0)


@pytest.mark.parametrize("vanished", ["true", "false"])
def test_export_preview_counts_equal_exported_counts(imported_review, vanished):
    imported_review.decide({NARROWER: "rejected", BOOK: "accepted"})
    imported_review.send_request("PUT", "/threshold", json=0.3)
    for format_name in FORMATS:
        contents = imported_review.get(f"/export/{format_name}/contents", vanished=vanished)
        denials = [
            get_assertion(cell).denied for cell in imported_review.export(format_name, vanished=vanished)
        ]
        assert (contents["correspondences"], contents["denials"]) == (denials.count(False), sum(denials))


def test_matched_count_equals_evaluate_count(imported_review):
    # MELT's evaluation maps both closeMatch and relatedMatch to "?".
    imported_review.decide({CLOSE: "rejected", BOOK: "accepted"})
    imported_review.send_request("PUT", "/threshold", json=0.6)
    evaluation = evaluate(imported_review.export("sssom"), Alignment([Correspondence(*BOOK)]))
    assert (
        len(evaluation.true_positives | evaluation.false_positives)
        == imported_review.get()["counts"]["matched"]
        == 5
    )


def test_sssom_py_loads_every_row_of_every_export(imported_review, review, tmp_path, server):
    imported_review.decide(
        {NARROWER: "rejected", CLOSE: "rejected", REVERSED: "accepted", DENIED: "rejected"}
    )
    review.decide({UNRELATED: "accepted", BOOK: "rejected"})
    expected = []
    for index, current_review in enumerate(
        (imported_review, review, ReviewClient.create_matched(server, alignment=XML_ALIGNMENT.to_xml()))
    ):
        (tmp_path / f"{index}.sssom.tsv").write_bytes(
            current_review.send_request("GET", "/export/sssom").content
        )
        expected.append(len(current_review.export("sssom")))
    script = """if True:
        import pathlib
        from sssom.constants import SchemaValidationType
        from sssom.parsers import parse_sssom_table
        from sssom.validators import validate
        sets = [parse_sssom_table(path) for path in sorted(pathlib.Path().glob("*.tsv"))]
        for each in sets:
            validate(each, [SchemaValidationType.JsonSchema, SchemaValidationType.PrefixMapCompleteness])
        print([len(each.df) for each in sets])"""
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout) == expected


@pytest.mark.parametrize("order", [(2, 0, 1), (2, 1, 0), (0, 2, 1)])
def test_upload_roles_are_detected_from_content(server, order):
    contents = SOURCE.read_bytes(), TARGET.read_bytes(), Alignment([Correspondence(*UNRELATED)]).to_xml()
    files = {
        field: contents[index] for field, index in zip(("source", "target", "alignment"), order, strict=True)
    }
    review = ReviewClient.create_matched(server, **files)
    assert review.list_pairs("all") == {UNRELATED}
    assert review.rematch() is None
    assert review.list_pairs("all") == {UNRELATED}


@pytest.mark.parametrize(
    ("files", "expected_message"),
    [
        ({"target": IMPORTED_PATH.read_bytes()}, "target.file"),
        ({"alignment": TARGET.read_bytes()}, "alignment.file"),
    ],
)
def test_uploads_other_than_two_graphs_and_alignment_are_rejected(server, files, expected_message):
    assert expected_message in ReviewClient.start(server, **files).wait_for_match()


def test_page_shows_negated_pair_and_export_matches_preview(page, imported_review):
    open_review(page, imported_review)
    page.get_by_label("Show").select_option("accepted")
    expect(page.get_by_label("In the opened file")).to_contain_text("comment: looked at")
    page.get_by_label("Show").select_option("denied")
    expect(page.locator(".outcome")).to_contain_text("Denied by the file")
    page.keyboard.press("a")
    expect(page.get_by_role("dialog")).to_contain_text("The opened alignment denies it")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    get_button(page, "Export").click()
    expect(page.get_by_role("dialog")).to_contain_text(
        "8 correspondences and 3 denials. Rows that repeat a pair: 1."
    )
    with page.expect_download() as download:
        get_button(page, "Download").click()
    assert serialize_cells(read_alignment(download.value.path())) == serialize_cells(
        imported_review.export("sssom")
    )
    expect_count(page, "Accepted (1)")


def test_ranked_candidates_sharing_terms_are_decided_independently(page, server):
    sources, targets = ("Novel", "Cookbook", "Book"), ("C02", "C01")
    imported = [
        Correspondence(LIBRARY + s, SHOP + t, "=", 0.9 - rank / 2)
        for s in sources
        for rank, t in enumerate(targets)
    ]
    review = ReviewClient.create_matched(server, alignment=Alignment(imported).serialize("tsv"))
    open_review(page, review)
    press_keys(page, "aar")
    expect_count(page, "Rejected (1)")
    assert (len(review.list_pairs("accepted")), len(review.export("tsv"))) == (2, 5)
