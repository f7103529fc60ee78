"""Listing pairs, recording decisions, rematching and exporting."""

import pytest

import melt_plugin
from melt_plugin.alignment import FORMATS
from melt_plugin.common.io.identifiers import id_to_iri
from melt_plugin.matching.scoring.query_utility import compute_query_utility
from review.client import (
    BOOK,
    LIBRARY,
    PERSON,
    SHOP,
    SOURCE,
    TARGET,
    UNRELATED,
    ReviewClient,
    build_decisions,
    build_ontology,
    call_api,
    get_pair_iris,
)


def index_by_pair(alignment):
    return {(cell.source, cell.target): cell for cell in alignment}


def test_unedited_review_exports_matcher_alignment(review):
    expected = melt_plugin.match(SOURCE, TARGET)
    assert set(review.export("xml")) == set(expected)
    exported = review.export("sssom")
    assert exported.metadata["mapping_tool"] == "RobINT"
    assert not any(cell.reviewed for cell in exported)


def test_pairs_are_sorted_by_descending_query_utility(review):
    values = [compute_query_utility(pair["confidence"]) for pair in review.get("/pairs")["items"]]
    assert len(values) > 10
    assert values == pytest.approx(sorted(values, reverse=True), abs=1e-3)


def test_search_covers_synonyms_on_both_sides_and_filters_by_kind(review):
    assert review.list_pairs("matched", search="MAGAZINE periodic") == {
        (LIBRARY + "Periodical", SHOP + "C05")
    }
    assert review.list_pairs("all", search="100%") == set()
    assert review.list_pairs("matched", kind="data-property") == {
        (LIBRARY + "title", SHOP + "P03"),
        (LIBRARY + "isbn", SHOP + "P04"),
    }


def test_pagination_skips_nothing_when_earlier_pairs_are_decided(server):
    terms = "".join(f"<urn:{{0}}:{n}> a <http://www.w3.org/2002/07/owl#Class> .\n" for n in range(230))
    imported = "SrcEntity\tTgtEntity\tScore\n" + "".join(f"urn:a:{n}\turn:b:{n}\t0.9\n" for n in range(120))
    review = ReviewClient.create_matched(
        server, source=terms.format("a"), target=terms.format("b"), alignment=imported
    )
    first = review.get("/pairs", show="undecided")
    review.decide({get_pair_iris(pair): "accepted" for pair in first["items"][:30]})
    second = review.get("/pairs", show="undecided", after=first["next"])
    assert len({get_pair_iris(pair) for pair in first["items"] + second["items"]}) == 120
    assert second["next"] is None
    first_unmatched_page = review.get("/unmatched/target")
    second_unmatched_page = review.get("/unmatched/target", after=first_unmatched_page["next"])
    assert (
        len({term["iri"] for term in first_unmatched_page["items"] + second_unmatched_page["items"]}) == 110
    )


def test_moved_threshold_sorts_pages_by_distance_from_it(review):
    review.send_request("PUT", "/threshold", json=0.97)
    page = review.get("/pairs", size=5)
    pairs = page["items"] + review.get("/pairs", after=page["next"])["items"]
    distances = [round(abs(pair["confidence"] - 0.97), 3) for pair in pairs]
    assert (len(pairs), distances) == (review.get()["totals"]["all"], sorted(distances))


def test_threshold_does_not_override_decisions(review):
    review.decide({UNRELATED: "accepted", BOOK: "rejected"})
    review.send_request("PUT", "/threshold", json=1)
    assert review.list_pairs("matched") == {UNRELATED}
    review.send_request("PUT", "/threshold", json=0)
    assert {UNRELATED, PERSON} <= review.list_pairs("matched")
    assert BOOK not in review.list_pairs("matched")


def test_undo_reverts_one_step_at_a_time(review):
    review.decide({BOOK: "accepted"})
    review.decide({BOOK: "rejected", UNRELATED: "accepted"})
    review.decide({UNRELATED: None})
    assert review.undo() == {UNRELATED}
    assert review.list_pairs("accepted") == {UNRELATED}
    assert review.undo() == {BOOK, UNRELATED}
    assert review.list_pairs("accepted") == {BOOK}
    assert review.undo() == {BOOK}
    assert review.undo() == review.list_pairs("accepted") == review.list_pairs("rejected") == set()


def test_unmatched_entity_can_be_searched_and_paired(review):
    assert [term["iri"] for term in review.get("/unmatched/source", search="loan")["items"]] == [UNRELATED[0]]
    assert review.get("/entities/target", search="custom")[0]["term"]["iri"] == UNRELATED[1]
    review.decide({UNRELATED: "accepted"})
    assert review.get("/unmatched/source", search="loan")["items"] == []
    assert review.get("/entities/target", search="custom")[0]["partner"]["iri"] == UNRELATED[0]


def test_rematch_preserves_decisions_that_repair_would_remove(review):
    # A publication cannot be a person, and the bookshop's novels are publications.
    conflicting_pairs = {(LIBRARY + "Person", SHOP + "C03"), (LIBRARY + "Publication", SHOP + "C01")}
    review.decide({BOOK: "rejected", **dict.fromkeys(conflicting_pairs, "accepted")})
    assert review.rematch() is None
    matched_pairs = review.list_pairs("matched")
    assert conflicting_pairs <= matched_pairs
    assert not matched_pairs & {BOOK, PERSON}
    assert "unsatisfiable" in review.get()["notes"][0]


def test_decision_can_be_undone_after_rematch(review):
    before = review.get_evidence(BOOK)
    review.decide({BOOK: "accepted", UNRELATED: "accepted", PERSON: "rejected"})
    for _ in range(2):
        assert review.rematch() is None
    review.undo()
    after = review.get_evidence(BOOK)
    assert (after["pair"], after["shares"]) == (before["pair"], before["shares"])
    assert PERSON in review.list_pairs("matched")
    assert UNRELATED not in review.list_pairs("matched")


def test_decisions_persist_across_ontology_versions(review):
    review.decide({BOOK: "accepted", UNRELATED: "accepted", PERSON: "rejected"})
    new_target = TARGET.read_text().replace(":C08 a", ":C99 a") + ":C06 owl:deprecated true .\n"
    assert review.rematch(target=new_target) is None
    missing_terms = {
        get_pair_iris(pair): pair["target"] for pair in review.get("/pairs", show="vanished")["items"]
    }
    assert {
        pair: (missing_terms[pair]["label"], missing_terms[pair]["state"]) for pair in (UNRELATED, PERSON)
    } == {
        UNRELATED: ("Customer", "missing"),
        PERSON: ("Person", "deprecated"),
    }
    assert index_by_pair(review.export("sssom"))[BOOK].reviewed
    assert UNRELATED not in index_by_pair(review.export("sssom"))
    assert UNRELATED in index_by_pair(review.export("sssom", vanished="true"))

    assert review.rematch(target=TARGET.read_bytes()) is None
    assert review.list_pairs("vanished") == set()
    assert (review.list_pairs("accepted"), review.list_pairs("rejected")) == ({BOOK, UNRELATED}, {PERSON})


def test_undecided_pair_whose_term_is_removed_is_listed_as_vanished(review):
    assert review.rematch(target=TARGET.read_text().replace(":C06 ", ":C98 ")) is None
    assert review.list_pairs("vanished") == {PERSON}
    assert PERSON not in review.list_pairs("undecided") | review.list_pairs("matched")
    assert PERSON in index_by_pair(review.export("xml", vanished="true"))


@pytest.mark.parametrize(
    "uploads", [{"source": TARGET}, {"source": TARGET, "target": SOURCE}], ids=["one", "both"]
)
def test_new_release_uploaded_for_wrong_side_replaces_its_own_side(review, uploads):
    review.decide({BOOK: "accepted"})
    added = "\n:Atlas a owl:Class ."
    assert review.rematch(**{side: path.read_text() + added for side, path in uploads.items()}) is None
    assert (review.list_pairs("accepted"), review.list_pairs("vanished")) == ({BOOK}, set())
    assert review.get("/entities/target", search="atlas")[0]["term"]["iri"] == SHOP + "Atlas"
    assert "told apart by their content" in review.get()["notes"][0]


def test_new_source_that_shares_few_entities_with_target_stays_source(review):
    source = build_ontology("c", f":Person a owl:Class . <{BOOK[1]}> a owl:Class .")
    assert review.rematch(source=source) is None
    assert ("http://c.example/Person", PERSON[1]) in review.list_pairs("all")


def test_decision_follows_record_whose_row_number_changes(server):
    header, rows = (
        "name,town,phone\n",
        [f"Ann Lee,{town},555-01{index}7\n" for index, town in enumerate(("Hull", "Ayr", "Ely"))],
    )
    review = ReviewClient.create_matched(server, source=header + "".join(rows), target=header + "".join(rows))
    first, second, third = (id_to_iri(str(number)) for number in (1, 2, 3))
    review.decide({(first, first): "accepted", (third, third): "rejected"})
    assert review.rematch(source=header + "".join(rows[1:])) is None
    assert (review.list_pairs("rejected"), review.list_pairs("matched")) == (
        {(second, third)},
        {(first, second)},
    )
    assert review.list_pairs("accepted") == review.list_pairs("vanished")


def test_accepted_only_export_has_no_other_pair(review):
    review.decide({UNRELATED: "accepted", BOOK: "rejected"})
    for format_name in FORMATS:
        assert list(index_by_pair(review.export(format_name, accepted="true"))) == [UNRELATED]


@pytest.mark.parametrize(
    "body",
    ["[" * 200_000 + "]" * 200_000, '[{"source": "\\ud800", "target": "", "verdict": null}]'],
    ids=["nested", "surrogate"],
)
def test_unusable_json_returns_400(review, body):
    response = call_api(
        review.server,
        "POST",
        f"/{review.id}/decisions",
        data=body,
        headers={"Content-Type": "application/json"},
    )
    assert response.status_code == 400


@pytest.mark.parametrize("change", [(":C02 a", ":C99 a"), (":C02 a", ":C02 owl:deprecated true ; a")])
def test_cleared_pair_regains_score_after_term_is_removed_and_restored(review, change):
    before = review.get_evidence(BOOK)
    review.decide({BOOK: "accepted"})
    for new_target in (TARGET.read_text().replace(*change).replace(":C02 ;", ":C01 ;"), TARGET.read_text()):
        assert review.rematch(target=new_target) is None
    review.decide({BOOK: None})
    after = review.get_evidence(BOOK)
    assert [after[key] for key in ("pair", "reason", "shares")] == [
        before[key] for key in ("pair", "reason", "shares")
    ]
    assert BOOK in review.list_pairs("undecided")


def test_decision_preserves_orientation_when_lists_share_ids(server):
    source, target = "id,label\n1,Oak\n2,Elm\n3,Ash\n4,Yew\n", "id,label\n1,Yew\n2,Oak\n3,Elm\n"
    review = ReviewClient.create_matched(server, source=source, target=target + "4,Ash\n")
    (ash,) = review.list_pairs("all", search="ash")
    review.decide({ash: "accepted"})
    exported = review.send_request("GET", "/export/sssom").content
    assert review.rematch(target=target) is None
    for current_review in (
        review,
        ReviewClient.create_matched(server, source=source, target=target, alignment=exported),
    ):
        pairs = current_review.get("/pairs", show="undecided")["items"]
        assert sorted((p["source"]["label"], p["target"]["label"], p["matched"]) for p in pairs) == [
            (name, name, True) for name in ("Elm", "Oak", "Yew")
        ]
        assert current_review.list_pairs("vanished") == current_review.list_pairs("accepted") == {ash}


def test_repair_reason_reflects_state_of_conflicting_pair(server):
    classes = ":Plant a owl:Class . :Coral a owl:Class ; {} :Plant ."
    source, target = (
        build_ontology("a", classes.format("rdfs:subClassOf")),
        build_ontology("b", classes.format("owl:disjointWith")),
    )
    review = ReviewClient.create_matched(server, source=source, target=target)
    (removed,), (cause,) = review.list_pairs("repaired"), review.list_pairs("matched")
    assert "unsatisfiable together with" in review.get_evidence(removed)["reason"]
    review.decide({cause: "rejected"})
    assert "not in the alignment now" in review.get_evidence(removed)["reason"]
    review.undo()
    assert "unsatisfiable together with" in review.get_evidence(removed)["reason"]


def test_failed_rematch_leaves_review_unchanged(review):
    review.decide({UNRELATED: "accepted"})
    before = review.get()
    assert "target.file" in review.rematch(target="<not rdf")
    assert review.get() == before
    assert review.rematch() is None


def test_only_sssom_export_includes_rejections(review):
    review.decide({UNRELATED: "accepted", BOOK: "rejected"})
    for format_name in FORMATS:
        exported = index_by_pair(review.export(format_name))
        assert {UNRELATED, PERSON} <= exported.keys()
        assert (BOOK in exported) == (format_name == "sssom")
    exported = index_by_pair(review.export("sssom"))
    assert [(exported[pair].relation, exported[pair].reviewed) for pair in (UNRELATED, BOOK, PERSON)] == [
        ("=", True),
        ("%", True),
        ("=", False),
    ]
    assert b"owl:equivalentProperty" in review.send_request("GET", "/export/owl").content


def test_reimported_export_restores_decisions(server, review):
    review.decide({UNRELATED: "accepted", BOOK: "rejected"})
    reopened = ReviewClient.create_matched(
        server, alignment=review.send_request("GET", "/export/sssom").content
    )
    assert set(reopened.export("sssom")) == set(review.export("sssom"))
    reopened.decide({BOOK: "accepted"})
    assert reopened.rematch() is None
    assert reopened.list_pairs("accepted") == {UNRELATED, BOOK}


def test_external_alignment_is_reviewed_unmodified(server):
    narrower, unknown = (LIBRARY + "Novel", SHOP + "C02"), (LIBRARY + "Map", SHOP + "C01")
    imported = melt_plugin.Alignment(
        [
            melt_plugin.Correspondence(*BOOK, "=", 0.3),
            melt_plugin.Correspondence(*UNRELATED, "=", 0.95),
            melt_plugin.Correspondence(*narrower[::-1], ">", 0.8),
            melt_plugin.Correspondence(*unknown),
        ]
    )
    review = ReviewClient.create_matched(server, alignment=imported.serialize("xml"))
    assert get_pair_iris(review.get("/pairs")["items"][-1]) == BOOK
    assert review.list_pairs("vanished") == {unknown}
    assert list(review.export("xml")) == list(imported)
    converted = index_by_pair(review.export("sssom", vanished="false"))
    assert {pair: (cell.relation, cell.confidence) for pair, cell in converted.items()} == {
        BOOK: ("=", 0.3),
        UNRELATED: ("=", 0.95),
        narrower: ("<", 0.8),
    }
    review.decide({narrower: "accepted"})
    assert review.rematch(drop="alignment") is None
    exported = index_by_pair(review.export("xml"))
    assert PERSON in exported
    assert UNRELATED not in exported
    assert exported[narrower].relation == "<"


@pytest.mark.parametrize(
    ("method", "path", "body", "expected_message"),
    [
        ("PUT", "/threshold", 2, "0 to 1"),
        ("PUT", "/threshold", "high", "0 to 1"),
        ("POST", "/decisions", {"source": BOOK[0]}, "send a list"),
        ("POST", "/decisions", [{"source": BOOK[0], "target": BOOK[1], "verdict": "maybe"}], "send a list"),
        ("POST", "/decisions", build_decisions({(*BOOK, "%"): "accepted"}), "not a relation"),
        ("POST", "/decisions?revision=new", [], "whole number"),
        ("GET", "/pairs?show=best", None, "unknown list"),
        ("GET", "/pairs?after=1", None, "not a position"),
        ("GET", "/evidence", None, "no entity is named"),
    ],
)
def test_invalid_request_returns_400_with_reason(review, method, path, body, expected_message):
    response = call_api(review.server, method, f"/{review.id}{path}", json=body)
    assert response.status_code == 400
    assert expected_message in response.text


def test_decision_batch_with_unknown_entity_is_rejected_atomically(review):
    body = [{"source": BOOK[0], "target": target, "verdict": "accepted"} for target in (BOOK[1], "urn:none")]
    response = call_api(review.server, "POST", f"/{review.id}/decisions", json=body)
    assert (response.status_code, review.list_pairs("accepted")) == (400, set())
    assert "urn:none" in response.text
