"""Reviews stored by release 0.2.0 return what that release returned for them."""

import json

import pytest

from melt_plugin import read_alignment
from melt_plugin.evaluate.assertions import get_assertion
from review.client import ReviewClient, get_pair_iris
from review.stored import FIXTURES, restore_review

pytestmark = pytest.mark.parametrize("name", ["plain", "opened", "annotation", "records"])


@pytest.fixture
def stored_review(name, server, store_directory):
    return ReviewClient(server, restore_review(f"format-2/{name}", store_directory))


@pytest.fixture
def expected(name):
    return json.loads((FIXTURES / "format-2" / name / "expected.json").read_text(encoding="utf-8"))


def get_statement(pair):
    return [*get_pair_iris(pair), pair["relation"]]


def test_pairs_decisions_and_evidence_are_unchanged(stored_review, expected):
    overview = stored_review.get()
    assert (overview["title"], overview["threshold"]) == (expected["title"], expected["threshold"])
    pairs = stored_review.get("/pairs", show="all")["items"]
    expected_pairs = sorted(expected["pairs"], key=lambda pair: pair["statement"])
    for pair, expected_pair in zip(sorted(pairs, key=get_statement), expected_pairs, strict=True):
        assert get_statement(pair) == expected_pair["statement"]
        assert all(pair[key] == expected_pair[key] for key in ("confidence", "verdict", "matched"))
        contributions = stored_review.get_evidence(get_statement(pair))["shares"]
        assert [(item["view"], item["score"], item["log_odds"]) for item in contributions] == [
            (view, score, log_odds) for view, _, score, log_odds in expected_pair["shares"]
        ]
        # This includes the views that the matcher no longer has.
        assert all(item["meaning"] for item in contributions)


def test_export_has_same_assertions(stored_review, name):
    exported, expected = (
        [
            (cell.source, cell.target, get_assertion(cell), cell.reviewed, cell.confidence, cell.source_label)
            for cell in alignment
        ]
        for alignment in (
            stored_review.export("sssom"),
            read_alignment(FIXTURES / "format-2" / name / "exported.sssom.tsv"),
        )
    )
    # 0.2.0 exported an annotation's "?" as skos:mappingRelation, unlike `robint annotate`.
    related = "skos:relatedMatch" if name == "annotation" else "?"
    assert exported == [
        (source, target, (related if relation == "?" else relation, denied), *rest)
        for source, target, (relation, denied), *rest in expected
    ]


def test_decisions_and_undo_history_survive_rematch(stored_review, expected):
    decisions = [stored_review.list_pairs(verdict) for verdict in ("accepted", "rejected")]
    assert stored_review.rematch() is None
    assert [stored_review.list_pairs(verdict) for verdict in ("accepted", "rejected")] == decisions
    undo_steps = []
    while pairs := stored_review.send_request("DELETE", "/decisions/last").json():
        undo_steps.append(sorted(map(get_statement, pairs)))
    assert undo_steps == expected["undo_steps"]
