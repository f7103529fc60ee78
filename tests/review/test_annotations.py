"""The row view of an annotation or a crosswalk."""

import csv

import pytest
from playwright.sync_api import expect

from melt_plugin import annotate, build_crosswalk
from melt_plugin.common.io.identifiers import id_to_iri
from review.client import EXAMPLES, ReviewClient, get_pair_iris
from review.pages import expect_count, get_button, open_review, press_keys, search_pairs
from review.stored import FIXTURES, restore_review

PLANTS, ONTOLOGY = "http://example.org/plants/", EXAMPLES / "plants.obo"
APPLES, ROSES = id_to_iri("r1"), id_to_iri("r3")


@pytest.fixture
def annotation(server, store_directory):
    """The top 3 for examples/requests.csv, with "lavendar" accepted and a candidate for r4 rejected."""
    return ReviewClient(server, restore_review("format-2/annotation", store_directory))


def read_table(review, **parameters):
    return list(
        csv.DictReader(
            review.send_request("GET", "/export/tsv", params=parameters).text.splitlines(), delimiter="\t"
        )
    )


def get_row_labels(review, show):
    return {
        pair["source"]["label"]: pair["target"]["label"] for pair in review.get("/rows", show=show)["items"]
    }


@pytest.mark.parametrize(
    ("terms", "column", "format", "rows"),
    [
        ("roses\n???\ndwarf apple tree\n", None, "tsv", ("1", "3")),
        ("order,name,wish\na,Ann,roses\nb,Bo,\nc,Cy,dwarf apple tree\n", "wish", "sssom", ("a", "c")),
    ],
)
def test_annotation_output_opens_as_review_with_its_term_list(server, tmp_path, terms, column, format, rows):
    (tmp_path / "terms").write_text(terms, encoding="utf-8")
    result = b"".join(annotate(tmp_path / "terms", ONTOLOGY, 2, column=column).pieces(format))
    review = ReviewClient.create_matched(server, source=terms, target=ONTOLOGY.read_bytes(), alignment=result)
    roses, dwarf = map(id_to_iri, rows)
    assert {(roses, PLANTS + "06"), (roses, PLANTS + "08"), (dwarf, PLANTS + "03")} <= review.list_pairs(
        "undecided"
    )
    assert not review.list_pairs("vanished")
    assert review.get_evidence((dwarf, PLANTS + "03", "<"))["pair"]["source"]["label"] == "dwarf apple tree"

    review.decide({(dwarf, PLANTS + "03", "<"): "accepted"})
    assert [(cell.source, cell.relation) for cell in review.export("sssom") if cell.reviewed] == [
        (dwarf, "<")
    ]


def test_choosing_one_term_for_each_row_exports_one_row_each(page, annotation):
    open_review(page, annotation)
    expect_count(page, "To review (7)")
    search_pairs(page, "r1", "Apple trees")
    expect(page.locator(".candidates .competitor")).to_have_text(["apple tree", "fruit tree", "pear tree"])
    get_button(page, "Look").nth(1).click()
    press_keys(page, "t")
    page.get_by_role("dialog").get_by_label("Search").fill("apple tree")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_have_text("Accepted “Apple trees” = “apple tree”")
    press_keys(page, "e")
    page.get_by_label("The target is narrower").check()
    get_button(page, "Accept it").click()
    expect(page.locator(".list .accepted")).to_contain_text("> apple tree")

    search_pairs(page, "r2", "dwarf apple tree")
    press_keys(page, "r")
    expect(page.locator(".profile.target h2")).to_have_text("fruit tree")
    press_keys(page, "n")
    page.get_by_label("Search").press("Escape")
    press_keys(page, "a2uy")
    press_keys(page, "jaaa")
    expect_count(page, "To review (0)")
    table = read_table(annotation)
    assert [row["source"] for row in table] == [f"r{number}" for number in range(1, 8)]
    assert [(row["rank"], row["target_label"], row["relation"], row["decision"]) for row in table[:2]] == [
        ("1", "apple tree", ">", "accepted"),
        ("1", "", "", "rejected"),
    ]
    assert [cell.source for cell in annotation.export("sssom")].count(APPLES) == 1


@pytest.mark.parametrize("format_name", ["tsv", "sssom"])
def test_export_with_added_term_reopens_with_its_decisions(server, annotation, format_name):
    annotation.decide({(APPLES, PLANTS + "12", "?"): "accepted"})
    reopened = ReviewClient.create_matched(
        server,
        source=(EXAMPLES / "requests.csv").read_bytes(),
        target=ONTOLOGY.read_bytes(),
        alignment=annotation.send_request("GET", f"/export/{format_name}").content,
    )
    assert reopened.list_pairs("accepted") == {(APPLES, PLANTS + "12"), (id_to_iri("r5"), PLANTS + "09")}
    assert reopened.get()["rows"]["totals"] == annotation.get()["rows"]["totals"]
    assert [row["target"] for row in read_table(reopened)] == [
        row["target"] for row in read_table(annotation)
    ]


def test_unedited_export_has_columns_and_predicates_of_annotate(annotation):
    while annotation.undo():
        pass
    original = (FIXTURES / "format-2/annotation/alignment").read_bytes()
    assert annotation.send_request("GET", "/export/tsv").content == original
    assert {cell.extra["predicate_id"] for cell in annotation.export("sssom") if cell.relation == "?"} == {
        "skos:relatedMatch"
    }


def test_rematch_annotates_changed_list(annotation):
    annotation.decide({(ROSES, PLANTS + "06", "="): "accepted"})
    changed = "id,buyer,request\nr8,Ann,tomatoes\nr1,Bo,Apple trees\nr5,Cy,lavendar\nr3,Di,pear tree\n"
    assert annotation.rematch(source=changed) is None
    assert get_row_labels(annotation, "undecided") == {
        "tomatoes": "tomato",
        "Apple trees": "apple tree",
        "pear tree": "pear tree",
    }
    assert {"roses, unspecified", "dwarf apple tree", "love apple"} <= get_row_labels(
        annotation, "vanished"
    ).keys()
    assert [row["source"] for row in read_table(annotation)] == [*["r8"] * 3, *["r1"] * 3, "r5", *["r3"] * 3]
    assert annotation.rematch(drop="alignment") is None
    assert len(get_row_labels(annotation, "undecided")) == 3


def test_decisions_follow_terms_of_plain_list_whose_lines_move(server):
    result = b"".join(annotate(["roses", "lavendar", "love apple"], ONTOLOGY, 1).pieces("sssom"))
    review = ReviewClient.create_matched(
        server, source="roses\nlavendar\nlove apple\n", target=ONTOLOGY.read_bytes(), alignment=result
    )
    review.decide(
        {(*get_pair_iris(pair), pair["relation"]): "accepted" for pair in review.get("/rows")["items"]}
    )
    accepted = get_row_labels(review, "accepted")
    assert review.rematch(source="love apple\npear tree\nroses\n") is None
    assert get_row_labels(review, "accepted") == accepted
    assert [list(get_row_labels(review, show)) for show in ("vanished", "undecided")] == [
        ["lavendar"],
        ["pear tree"],
    ]
    assert review.rematch(source="lavendar\nroses\nlove apple\n") is None
    assert [(row["source"], row["target_label"]) for row in read_table(review)] == [
        ("1", "lavender"),
        ("2", "rose"),
        ("3", "tomato"),
    ]


@pytest.mark.parametrize(("format_name", "level"), [("tsv", 1), ("sssom", "leaves")])
def test_crosswalk_opens_by_row_and_is_rebuilt_at_its_level(server, tmp_path, format_name, level):
    source = (
        "code,label,parent\nA,Farming,\nA1,Apple orchards,A\nA2,Dairy cattle,A\nB,Mining,\nB1,Coal mines,B\n"
    )
    target = "code,label,parent\nX,Agriculture,\nX1,Growing of fruit,X\nX2,Raising of animals,X\n"
    target += "Y,Quarrying and mining,\nY1,Mining of coal,Y\nY2,Mining of ores,Y\n"
    for name, text in (("source.csv", source), ("target.csv", target)):
        (tmp_path / name).write_text(text)
    crosswalk = build_crosswalk(tmp_path / "source.csv", tmp_path / "target.csv", level, 2)
    review = ReviewClient.create_matched(
        server, source=source, target=target, alignment=b"".join(crosswalk.pieces(format_name))
    )
    evidence = review.get("/evidence", source=id_to_iri("B1"))
    assert {"name": "parent", "values": ["Mining"], "more": 0} in evidence["source"]["facts"]
    review.decide(
        {
            (*get_pair_iris(pair), pair["relation"]): "rejected" if index else "accepted"
            for index, pair in enumerate(evidence["candidates"])
        }
    )
    assert review.rematch(source=source.replace("Coal mines", "Collieries") + "B2,Iron ore mines,B\n") is None
    expected_targets = ["Quarrying and mining"] * 2 if level == 1 else ["Mining of coal", "Mining of ores"]
    assert get_row_labels(review, "accepted") == {"Collieries": expected_targets[0]}
    assert get_row_labels(review, "undecided")["Iron ore mines"] == expected_targets[1]
    assert review.export("sssom").metadata["comment"].startswith("Crosswalk")
