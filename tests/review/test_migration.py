"""Migration of reviews stored by release 0.1.0."""

import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from melt_plugin import read_alignment
from melt_plugin.evaluate.assertions import get_assertion
from melt_server.app import create_app
from review.client import ReviewClient, call_api, serialize_cells
from review.stored import FIXTURES, restore_review

FORMAT_1 = FIXTURES / "format-1"
NOBODY = 65534


def build_pair(source, target=None):
    return f"http://a.example/{source}", f"http://b.example/{target or source}"


@pytest.fixture
def load_legacy_review(server, store_directory):
    return lambda name: ReviewClient(server, restore_review(f"format-1/{name}", store_directory))


def read_files(directory):
    return {path.relative_to(directory): path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_reading_changes_nothing_and_first_decision_keeps_original(load_legacy_review, store_directory):
    review = load_legacy_review("repaired")
    original = read_files(directory := store_directory / review.id)
    assert review.id in {item["id"] for item in call_api(review.server, "GET").json() if item.get("ready")}
    exported = set(review.export("sssom"))
    assert read_files(directory) == original

    # As left by a killed migration.
    (directory / "run-migrated").mkdir()
    (directory / "run-migrated/dossier.sqlite").write_text("incomplete")
    review.decide({build_pair("Coral"): "rejected"}, revision=review.get()["revision"])
    assert [cell.relation for cell in set(review.export("sssom")) - exported] == ["%"]
    assert {path.name for path in directory.iterdir()} == {"review.sqlite", "run-migrated", "format-1"}
    assert review.rematch() is None
    assert read_files(directory / "format-1") == original


@pytest.mark.parametrize("name", ["format-1/repaired", "format-2/plain"])
def test_read_only_review_can_be_read_and_exported(name):
    with TemporaryDirectory() as reviews, TemporaryDirectory() as temp:
        url = f"/api/reviews/{restore_review(name, Path(reviews))}"
        app = create_app(
            None,
            None,
            None,
            temp_directory=Path(temp),
            loopback=True,
            reviews_directory=Path(reviews),
            token=None,
        )
        client, user = app.test_client(), os.geteuid()
        # This also imports what an export needs, which another user may not be able to read.
        writable_url = f"/api/reviews/{restore_review(name, Path(reviews))}"
        expected = client.get(f"{writable_url}/export/tsv").data
        client.delete(writable_url)
        for path in (Path(reviews), *Path(reviews).rglob("*")):
            path.chmod(0o555)
        Path(temp).chmod(0o777)
        # Permissions do not restrict root.
        os.seteuid(user or NOBODY)
        try:
            assert all(item["ready"] for item in client.get("/api/reviews").json)
            assert client.get(f"{url}/export/tsv").data == expected
            response = client.put(f"{url}/threshold", json=0.9)
            assert (response.status_code, "read-only" in response.text) == (409, True)
            assert client.get(url).json["threshold"] == 0.3
        finally:
            os.seteuid(user)


def test_decisions_follow_obo_ids_that_are_now_spelled_differently(load_legacy_review):
    review = load_legacy_review("obo")
    assert review.rematch() is None
    pairs = review.get("/pairs", show="all")["items"]
    assert {pair["source"]["label"]: pair["verdict"] for pair in pairs} == {
        "grey seal": "accepted",
        "harbour porpoise": "accepted",
        "sea otter": "rejected",
    }
    assert review.list_pairs("vanished") == set()
    assert [cell.source.rpartition("#")[2] for cell in review.export("tsv")] == [
        "grey_seal",
        "harbour_porpoise",
    ]
    while review.undo():
        pass
    assert len(review.list_pairs("matched")) == 3


def test_decisions_evidence_and_undo_work_after_migration(load_legacy_review):
    review = load_legacy_review("plain")
    with ThreadPoolExecutor(4) as pool:
        assert [summary["counts"]["matched"] for summary in pool.map(review.get, [""] * 4)] == [2] * 4
    evidence = review.get_evidence(build_pair("Cat"))
    assert any(contribution["leaning"] == "for" for contribution in evidence["shares"])
    assert evidence["neighbours"]["cells"][0]["matched"]
    assert review.undo() == {build_pair("Dog")}
    review.decide({build_pair("Pet"): "rejected"})
    assert review.list_pairs("matched") == {build_pair("Cat"), build_pair("Dog")}


def test_migrated_export_equals_export_of_original_release(load_legacy_review, store_directory):
    review = load_legacy_review("repaired")
    exported, expected = review.export("sssom"), read_alignment(FORMAT_1 / "repaired/exported.sssom.tsv")
    assert serialize_cells(exported) == serialize_cells(expected)
    assert exported.metadata["comment"] == expected.metadata["comment"]
    assert (review.get()["threshold"], review.list_pairs("vanished")) == (0.3, {build_pair("Kelp")})
    assert "together with “Plant” = “Plant”" in review.get_evidence(build_pair("Coral"))["reason"]
    assert (review.list_pairs("all", search="fougere"), review.list_pairs("all", search="example")) == (
        {build_pair("Fern")},
        set(),
    )
    assert review.get("/entities/target", like=build_pair("Fern")[0])[0]["term"]["label"] == "Fougère"
    assert review.rematch() is None
    assert [review.undo() for _ in range(5)] == [
        {build_pair(name)} for name in ("Fern", "Fern", "Moss", "Kelp", "Plant")
    ]
    assert len(list((store_directory / review.id).glob("run-*"))) == 1


def test_migration_restores_complete_imported_alignment(load_legacy_review):
    review = load_legacy_review("opened")
    assertions = [
        (cell.source, cell.target, *get_assertion(cell), cell.reviewed) for cell in review.export("sssom")
    ]
    assert assertions == [
        (*build_pair("Cat"), "=", False, False),
        (*build_pair("Cat"), "=", False, True),
        (*build_pair("Dog", "Pet"), "<", True, True),
        (*build_pair("Fish"), "skos:closeMatch", False, True),
        (*build_pair("Bird", "Horse"), "skos:closeMatch", True, True),
        (build_pair("Horse")[0], "", "=", True, True),
        (*build_pair("Pet", "Dog"), "=", True, True),
        (*build_pair("Dog"), "=", False, False),
        (*build_pair("Pet"), "=", False, True),
    ]
    while review.undo():
        pass
    assert serialize_cells(review.export("sssom")) == serialize_cells(
        read_alignment(FORMAT_1 / "opened/alignment")
    )


def test_unparsable_upload_falls_back_to_stored_cells(load_legacy_review, store_directory):
    review = load_legacy_review("opened")
    (store_directory / review.id / "run-1/alignment").write_text("neither a table nor XML")
    assert review.list_pairs("matched") == {build_pair(name) for name in ("Cat", "Dog", "Fish", "Pet")}
    assert "what was read of it" in review.get()["notes"][-1]


def test_failed_migration_leaves_review_files_unchanged(load_legacy_review, store_directory):
    review = load_legacy_review("repaired")
    review_directory = store_directory / review.id
    with closing(sqlite3.connect(review_directory / "run-1/dossier.sqlite")) as connection:
        connection.execute("DROP TABLE edges")
    before = read_files(review_directory)
    for method, path in (("GET", ""), ("DELETE", "/decisions/last")):
        assert call_api(review.server, method, f"/{review.id}{path}").status_code == 500
    assert read_files(review_directory) == before
    review.send_request("DELETE")
