"""robint report, opened in Chromium."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from chromium import SPECIAL_CHARACTER_LABEL, launch_chromium, open_checked_page
from melt_plugin import Alignment, Correspondence
from melt_plugin.annotation import Annotation, Annotations
from melt_plugin.cli import main
from melt_plugin.evaluate import evaluate
from melt_plugin.explain.report import compute_precision_recall

EXAMPLES = Path(__file__).parents[2] / "examples"
SOURCE, TARGET = EXAMPLES / "library.ttl", EXAMPLES / "bookshop.ttl"


def make_alignment(*cells):
    return Alignment(
        [
            Correspondence(
                f"http://example.org/library#{source}",
                f"http://example.org/bookshop#{target}",
                "=",
                confidence,
            )
            for source, target, confidence in cells
        ]
    )


IMPORTED = make_alignment(
    ("Book", "C02", 0.9), ("Loan", "C08", 0.57), ("Person", "C06", 0.57), ("Novel", "C11", 0.2)
)
REFERENCE = make_alignment(
    ("Book", "C02", 1), ("Person", "C06", 1), ("Novel", "C03", 1), ("Map", "C01", 1), ("b1", "S02", 1)
)


@pytest.fixture(scope="module")
def browser():
    with launch_chromium() as instance:
        yield instance


@pytest.fixture
def open_report(browser, tmp_path):
    with open_checked_page(browser) as page:

        def run_report(*arguments):
            path, requested_urls = tmp_path / "report.html", []
            assert main(["report", *map(str, arguments), "-o", str(path)]) == 0
            page.on("request", lambda request: requested_urls.append(request.url))
            page.goto(path.as_uri())
            assert requested_urls == [path.as_uri()]
            return page

        yield run_report


def test_curve_points_equal_evaluation_at_each_threshold():
    points = compute_precision_recall(IMPORTED, evaluate(IMPORTED, REFERENCE))
    assert [point["threshold"] for point in points] == [0.9, 0.57, 0.2]
    for point in points:
        scores = evaluate(IMPORTED.above(point["threshold"]), REFERENCE)
        assert (point["precision"], point["recall"]) == (scores.precision, scores.recall)


def test_errors_are_listed_against_a_reference(open_report, tmp_path):
    IMPORTED.save(tmp_path / "given.rdf")
    REFERENCE.save(tmp_path / "reference.rdf")
    page = open_report(
        SOURCE, TARGET, "--alignment", tmp_path / "given.rdf", "--reference", tmp_path / "reference.rdf"
    )
    expect(page.locator(".figures")).to_contain_text("0.500precision0.400recall")
    recall_plus = evaluate(IMPORTED, REFERENCE, source=SOURCE, target=TARGET).recall_plus
    expect(page.locator(".figures")).to_contain_text(f"{recall_plus:.3f}recall+")
    expect(page.locator(".inputs")).to_have_text("Alignment: given.rdf · Reference: reference.rdf")
    expect(page.locator(".curve .step")).to_have_count(3)
    assert {*page.locator("summary").all_text_contents()} == {"0.57Loan=Customer", "0.20Novel=Invoice"}
    page.get_by_role("button", name="Missed (3)").click()
    page.locator("summary", has_text="Novels").click()
    expect(page.locator(".outcome")).to_contain_text("The opened alignment lacks it")
    page.get_by_label("Search").fill("map")
    page.locator("summary").click()
    expect(page.locator(".outcome")).to_contain_text("The source is not in its graph")


@pytest.mark.parametrize(
    "cells",
    [
        [replace(cell, source=cell.target, target=cell.source) for cell in IMPORTED],
        [*IMPORTED, *IMPORTED, *(replace(cell, relation=relation) for cell in IMPORTED for relation in "<%")],
    ],
    ids=["target first", "repeated and denied"],
)
def test_report_metrics_equal_evaluate_output(open_report, tmp_path, cells):
    Alignment(cells).save(imported_path := tmp_path / "given.rdf")
    REFERENCE.save(reference := tmp_path / "reference.rdf")
    page, evaluation = (
        open_report(SOURCE, TARGET, "--alignment", imported_path, "--reference", reference),
        evaluate(imported_path, reference),
    )
    expect(page.locator(".figures")).to_contain_text(
        f"{evaluation.precision:.3f}precision{evaluation.recall:.3f}recall"
    )
    expect(page.locator("nav")).to_contain_text(
        f"Wrong ({len(evaluation.false_positives)})Missed ({len(evaluation.false_negatives)})"
    )
    expect(page.locator("body > .notice")).to_have_text(list(evaluation.warnings))


def test_missed_subsumption_is_explained_and_fits_narrow_viewport(open_report, tmp_path):
    cells = [replace(cell, relation="<") for cell in make_alignment(("Book", "C02", 1))]
    Alignment([*cells, *make_alignment(("b1", "S02", 1))]).save(reference := tmp_path / "reference.rdf")
    page = open_report(SOURCE, TARGET, "--reference", reference)
    page.set_viewport_size({"width": 320, "height": 640})
    page.get_by_role("button", name="Missed (1)").click()
    page.locator("summary").click()
    expect(page.locator(".outcome")).to_contain_text("Not in the alignment")
    expect(page.locator(".outcome")).to_contain_text(
        "only with --subsumption. Matched instead: “Book” = “Books”"
    )
    expect(page.locator(".contributions")).to_have_count(0)
    page.get_by_role("button", name="Alignment").click()
    page.locator("summary", has_text="Pride").click()
    expect(page.locator(".records .agree").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_annotation_is_reported_with_its_list_and_ties_round_to_even(open_report, tmp_path):
    plant = "http://example.org/plants/01"
    (terms := tmp_path / "terms.txt").write_text("".join(f"plant {number}\n" for number in range(1, 17)))
    rows = [
        Annotation(str(number), f"plant {number}", 1, plant, "plant", "=", 0.9) for number in range(1, 17)
    ]
    Annotations(rows).save(annotation := tmp_path / "annotation.tsv")
    Annotations(rows[:13]).save(reference := tmp_path / "reference.tsv")
    page = open_report(terms, EXAMPLES / "plants.obo", "--alignment", annotation, "--reference", reference)
    expect(page.locator(".figures")).to_contain_text("0.812precision")
    expect(page.locator("summary").first).to_contain_text("plant 14")


def test_markup_in_label_is_rendered_as_text(open_report, tmp_path):
    source = tmp_path / "<i>library.ttl"
    source.write_text(SOURCE.read_text() + f":Person rdfs:label {json.dumps(SPECIAL_CHARACTER_LABEL)} .\n")
    page = open_report(source, TARGET)
    page.get_by_label("Search").fill("library#person")
    page.locator("summary").click()
    assert page.text_content(".profile.source h2") == SPECIAL_CHARACTER_LABEL
    assert page.text_content("h1") == "<i>library.ttl ↔ bookshop.ttl"
    expect(page.locator("#bold, .curve")).to_have_count(0)
    assert str(tmp_path) not in (tmp_path / "report.html").read_text()


def test_explained_option_limits_pairs_with_evidence(open_report):
    page = open_report(SOURCE, TARGET, "--explained", "1")
    for index in (0, 1):
        page.locator("summary").nth(index).click()
    expect(page.locator("details").nth(1)).to_contain_text("raise --explained")
    expect(page.locator(".evidence")).to_have_count(1)


def test_output_path_equal_to_input_is_rejected(tmp_path, capsys):
    reference = tmp_path / "reference.rdf"
    REFERENCE.save(reference)
    assert (
        main(["report", str(SOURCE), str(TARGET), "--reference", str(reference), "-o", str(reference)]) == 2
    )
    assert "also an input" in capsys.readouterr().err
