"""Access control of the review page and its API."""

import re
import subprocess

import pytest
import yaml
from flask import Flask

from melt_server.review.api import create_api_blueprint as routes
from review.client import SOURCE, ReviewClient, call_api
from server.server_process import SCRIPTS, run_server

TOKEN = "a-token-for-these-tests"


def test_page_is_disabled_on_non_loopback_host_without_token(tmp_path):
    with run_server(tmp_path, "--host", "0.0.0.0", "--reviews", tmp_path / "reviews") as server:
        for path in ("/", "/static/page/main.js", "/api/reviews"):
            response = server.get(path)
            assert response.status_code == 404
            assert "ROBINT_REVIEW_TOKEN" in response.text
        assert server.get("/health").ok
    assert not (tmp_path / "reviews").exists()


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0"])
def test_api_requires_token_when_configured(tmp_path, monkeypatch, store_directory, review, host):
    monkeypatch.setenv("ROBINT_REVIEW_TOKEN", TOKEN)
    valid_headers = {"Authorization": f"Bearer {TOKEN}"}
    with run_server(tmp_path, "--host", host, "--reviews", store_directory) as server:
        for method, path in (("GET", ""), ("GET", f"/{review.id}/export/xml"), ("DELETE", f"/{review.id}")):
            for headers in ({}, {"Authorization": "Bearer wrong"}):
                assert call_api(server, method, path, headers=headers).status_code == 401
        assert call_api(server, "GET", f"/{review.id}", headers=valid_headers).ok
        assert (
            call_api(server, "GET", headers={**valid_headers, "Origin": "https://example.org"}).status_code
            == 403
        )
        assert server.upload({"Host": "name.test", "Origin": "http://name.test"}).status_code == 403


def test_short_token_is_rejected(monkeypatch):
    monkeypatch.setenv("ROBINT_REVIEW_TOKEN", "secret")
    result = subprocess.run([SCRIPTS / "robint-server", "--port", "0"], capture_output=True, text=True)
    assert result.returncode == 2
    assert "16 or more" in result.stderr


@pytest.mark.parametrize("headers", [{"Origin": "https://example.org"}, {"Host": "example.org"}])
def test_cross_origin_request_cannot_read_or_delete(review, headers):
    for method in ("GET", "DELETE"):
        assert call_api(review.server, method, f"/{review.id}", headers=headers).status_code == 403
    assert review.get()["counts"]["all"] > 0


def test_upload_cannot_import_local_file(server, tmp_path):
    private_path = tmp_path / "private.ttl"
    private_path.write_text("<urn:private> a <http://www.w3.org/2002/07/owl#Class> .")
    source = SOURCE.read_text() + f"<http://example.org/library> owl:imports <{private_path.as_uri()}> .\n"
    assert (
        ReviewClient.create_matched(server, source=source).get("/entities/source", search="urn:private") == []
    )


def test_openapi_file_documents_every_route(server):
    app = Flask(__name__, static_folder=None)
    app.register_blueprint(routes(None, None), url_prefix="/api/reviews")
    paths = yaml.safe_load(server.get("/openapi.yaml").text)["paths"]
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<(?:[^>]*:)?(\w+)>", r"{\1}", rule.rule)
        assert {method.lower() for method in rule.methods - {"HEAD", "OPTIONS"}} <= paths[path].keys()
