from pathlib import Path

import pytest
import requests

from melt_plugin import annotate, build_crosswalk
from server.server_process import TIMEOUT_SECONDS, run_server

EXAMPLES = Path(__file__).parents[2] / "examples"
TERMS, ONTOLOGY = EXAMPLES / "requests.csv", EXAMPLES / "plants.obo"


def post_annotate(server, files=None, **fields):
    files = files or {"terms": TERMS.read_bytes(), "ontology": ONTOLOGY.read_bytes()}
    return requests.post(f"{server.url}/annotate", files=files, data=fields, timeout=TIMEOUT_SECONDS)


@pytest.mark.parametrize("format", ["tsv", "sssom"])
def test_response_equals_library_result(server, format):
    response = post_annotate(server, top="2", column="request", format=format)
    assert response.headers["Content-Type"] == "text/tab-separated-values; charset=utf-8"
    assert response.content == b"".join(annotate(TERMS, ONTOLOGY, 2, cache=False).pieces(format))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"top": "many"}, "top is 'many'"),
        ({"format": "pdf"}, "unknown format 'pdf'"),
        ({"threshold": "high"}, "threshold is 'high'"),
        ({"column": "plant"}, "terms (terms): no column is headed 'plant'"),
        ({"files": {"terms": b"rose"}}, "the request has no ontology; send terms and ontology as files"),
        ({"files": {"terms": b"rose", "ontology": b""}}, "ontology (ontology): the file is empty"),
    ],
)
def test_invalid_request_returns_400_with_reason(server, arguments, message):
    response = post_annotate(server, **arguments)
    assert (response.status_code, message in response.text) == (400, True), response.text


@pytest.mark.parametrize("options", [(), ("--cache",)])
def test_index_is_cached_only_with_cache_option(tmp_path, monkeypatch, options):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with run_server(tmp_path, *options) as server:
        assert post_annotate(server).ok
    assert any((tmp_path / "cache").rglob("vectors-*")) == bool(options)


def test_crosswalk_response_equals_library_result(server):
    source, target = EXAMPLES / "trades.csv", EXAMPLES / "activities.csv"
    files = {"source": source.read_bytes(), "target": target.read_bytes()}
    responses = [
        requests.post(f"{server.url}/crosswalk", files=files, data={"level": level}, timeout=TIMEOUT_SECONDS)
        for level in ("leaves", "top")
    ]
    assert responses[0].content == b"".join(build_crosswalk(source, target, "leaves").pieces())
    assert (responses[1].status_code, "level is 'top'" in responses[1].text) == (400, True)
