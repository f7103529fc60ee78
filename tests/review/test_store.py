"""On-disk storage of reviews, and persistence across server restarts."""

import gzip
import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from melt_server.review.progress import PROGRESS_FILE, append_progress, read_progress
from review.client import BOOK, PERSON, SOURCE, TARGET, UNRELATED, ReviewClient, call_api, suspend_worker
from server.server_process import run_server, wait_until


def test_decisions_survive_sigkill_during_match(tmp_path, server, store_directory):
    with run_server(tmp_path, "--reviews", store_directory) as killed_server:
        review = ReviewClient.create_matched(killed_server)
        review.decide({UNRELATED: "accepted"})
        review.send_request("PUT", "/threshold", json=0.7)
        with suspend_worker(killed_server) as worker:
            review.send_request("POST", "/match")
            review.decide({BOOK: "rejected"})
            killed_server.process.kill()
            killed_server.process.wait()
            worker.kill()
    review = ReviewClient(server, review.id)
    assert (review.list_pairs("accepted"), review.list_pairs("rejected")) == ({UNRELATED}, {BOOK})
    assert review.get()["threshold"] == 0.7
    assert "the server was stopped" in review.wait_for_match()
    assert review.rematch() is None
    assert len(list((store_directory / review.id).glob("run-*"))) == 1
    assert review.undo() == {BOOK}


def test_decision_made_during_match_is_preserved(review):
    with suspend_worker(review.server):
        review.send_request("POST", "/match")
        assert call_api(review.server, "POST", f"/{review.id}/match").status_code == 409
        review.decide({PERSON: "rejected"})
    assert review.wait_for_match() is None
    assert review.list_pairs("rejected") == {PERSON}


def test_cancel_deletes_uploads_and_does_not_restart_worker(review, store_directory):
    before = sorted(store_directory.glob("*/*/*"))
    with suspend_worker(review.server) as worker:
        review.send_request("POST", "/match")
        for item in (review, ReviewClient.start(review.server)):
            assert item.get("/match")["progress"]["stage"] == "waiting"
            item.send_request("DELETE", "/match")
            assert item.get("/match") == {"progress": None, "failure": "the match was cancelled"}
    wait_until(lambda: review.server.get_health()["requests"] == 0)
    assert sorted(store_directory.glob("*/*/*")) == before
    assert review.server.get_worker() == worker


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [(b"", "empty"), (gzip.compress(TARGET.read_bytes() + b" " * (2 << 20)), "larger than the limit")],
    ids=["empty", "large"],
)
def test_failed_first_match_reports_error_and_deletes_uploads(
    server, store_directory, content, expected_message
):
    review = ReviewClient.start(server, target=content)
    assert expected_message in review.wait_for_match()
    assert [path.name for path in (store_directory / review.id).iterdir()] == ["review.sqlite"]
    assert expected_message in call_api(server, "POST", f"/{review.id}/match").text


def test_reviews_with_same_file_names_get_distinct_titles(server):
    files = {"source": ("source.rdf", SOURCE.read_bytes()), "target": ("bookshop.ttl", TARGET.read_bytes())}
    titles = []
    for _ in range(2):
        review = ReviewClient(server, call_api(server, "POST", files=files).json()["id"])
        assert review.wait_for_match() is None
        titles.append(review.get()["title"])
    assert titles == ["source.rdf (library) ↔ bookshop.ttl", "source.rdf (library) ↔ bookshop.ttl, no. 2"]


def test_review_is_listed_owner_only_and_fully_deleted(review, store_directory):
    review.decide({UNRELATED: "accepted"})
    (entry,) = (item for item in call_api(review.server, "GET").json() if item["id"] == review.id)
    assert (entry["decided"], entry["files"]["source"]) == (1, "source.file")
    stored_paths = [store_directory, store_directory / review.id, *(store_directory / review.id).rglob("*")]
    assert [path for path in stored_paths if path.stat().st_mode & 0o077] == []
    review.send_request("DELETE")
    assert not (store_directory / review.id).exists()
    assert call_api(review.server, "GET", f"/{review.id}").status_code == 404
    assert call_api(review.server, "DELETE", f"/{review.id}").status_code == 404


@pytest.mark.parametrize("file", ["review.sqlite", "run-*/dossier.sqlite"])
def test_unknown_format_version_is_rejected_without_modifying_file(review, store_directory, file):
    (path,) = (store_directory / review.id).glob(file)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 3")
    before = path.read_bytes()
    for method, route in (("GET", ""), ("DELETE", "/decisions/last"), ("POST", "/match")):
        response = call_api(review.server, method, f"/{review.id}{route}")
        assert response.status_code == 400
        assert "stored in format 3, and this RobINT reads format 2" in response.text
    assert path.read_bytes() == before
    assert review.id in {item["id"] for item in call_api(review.server, "GET").json()}


def test_progress_is_last_complete_line_and_file_is_never_replaced(tmp_path):
    assert read_progress(tmp_path)["stage"] == "waiting"
    append_progress(tmp_path, "reading", 0, 2)
    with (tmp_path / PROGRESS_FILE).open("a") as file:
        for done in range(50):
            append_progress(tmp_path, "encoding", done, 50)
        file.write('{"stage": "sav')
    assert (tmp_path / PROGRESS_FILE).read_text().endswith("sav")
    assert read_progress(tmp_path) == {"stage": "encoding", "done": 49, "total": 50}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_worker_does_not_inherit_pipe_that_server_reads(server):
    assert Path(f"/proc/{server.get_worker().pid}/fd/0").readlink() == Path(os.devnull)
