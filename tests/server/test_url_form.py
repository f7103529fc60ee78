"""Documents passed by URL, and the allowlists for such URLs."""

import os
import shutil
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import pytest
import requests

from melt_plugin import InputError
from melt_plugin.common.io.files import to_local_path
from melt_server.results import ResultStore
from melt_server.urls import UrlAccess
from server.server_process import APPLE_PAIR, ORCHARD, SOURCE, TARGET, parse_pairs, run_server


@contextmanager
def run_file_server():
    """Serve the orchard files, or redirect to `?to=`. Yield the host and the list of requested paths."""
    requested_paths = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requested_paths.append(self.path)
            url = urlsplit(self.path)
            file = ORCHARD / url.path.lstrip("/")
            self.send_response(302 if url.query else 200 if file.is_file() else 404)
            for location in parse_qs(url.query).get("to", []):
                self.send_header("Location", location)
            self.end_headers()
            self.wfile.write(file.read_bytes() if file.is_file() else b"")

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as host:
        Thread(target=host.serve_forever, args=(0.01,)).start()
        try:
            yield f"127.0.0.1:{host.server_port}", requested_paths
        finally:
            host.shutdown()


def post_source_url(server, url):
    return server.post(data={"source": url, "target": TARGET.as_uri()})


def test_the_track_cache_is_read_and_a_file_is_returned(server):
    cached = shutil.copy(SOURCE, server.home / "oaei_track_cache" / "a 梨.rdf")
    # Java writes one slash, and escapes only some characters.
    response = post_source_url(server, f"file:{cached}".replace(" ", "%20"))
    assert response.headers["Content-Type"].startswith("text/plain")
    assert to_local_path(response.text).read_bytes() == server.upload().content


def test_paths_outside_allowed_directories_are_rejected(server):
    cache = server.home / "oaei_track_cache"
    outside = shutil.copy(SOURCE, server.home / "oaei_track_cache.rdf")
    (cache / "link.rdf").symlink_to(outside)
    for path in (outside, cache / ".." / outside.name, cache / "link.rdf", server.home / "absent.rdf"):
        response = post_source_url(server, f"file:{path}")
        assert response.status_code == 400
        assert "--allow-folder" in response.text


def test_error_does_not_quote_file_passed_by_url(server):
    file_path = server.home / "oaei_track_cache" / "notes.xml"
    file_path.write_text('<?xml version="1.0"?><kept-to-myself/>')
    assert "kept-to-myself" in server.upload(source=file_path.read_bytes()).text
    response = post_source_url(server, file_path.as_uri())
    assert response.status_code == 400
    assert "notes.xml" in response.text
    assert "kept-to-myself" not in response.text


def test_no_host_is_allowed_by_default(server):
    with run_file_server() as (host, requested_paths):
        response = post_source_url(server, f"http://{host}/source.rdf")
    assert (response.status_code, requested_paths) == (400, [])
    assert "--allow-host" in response.text


def test_non_loopback_server_reads_only_allowlisted_urls(tmp_path):
    with (
        run_file_server() as (host, _),
        run_server(tmp_path, "--host", "0.0.0.0", "--allow-host", host) as server,
    ):
        cached = shutil.copy(SOURCE, server.home / "oaei_track_cache")
        assert "--allow-folder" in post_source_url(server, f"file:{cached}").text
        response = server.post(data={side: f"http://{host}/{side}.rdf" for side in ("source", "target")})
        assert response.text.startswith(f"{server.url}/results/")
        assert APPLE_PAIR in parse_pairs(requests.get(response.text))
        assert server.get("/results/other.rdf").status_code == 404


def test_a_redirect_is_followed_only_to_an_allowed_host(tmp_path):
    with run_file_server() as (allowed, _), run_file_server() as (other, requested_paths):
        access = UrlAccess([], [allowed])
        fetched = access.fetch(f"http://{allowed}/?to=/source.rdf", tmp_path / "download")
        assert fetched.read_bytes() == SOURCE.read_bytes()
        for url in (
            f"http://{allowed}/?to=http://{other}/source.rdf",
            f"http://{allowed}@{other}/source.rdf",
        ):
            with pytest.raises(InputError, match="--allow-host"):
                access.fetch(url, tmp_path / "download")
        for location in (SOURCE.as_uri(), f"ftp://{other}/source.rdf"):
            with pytest.raises(InputError):
                access.fetch(f"http://{allowed}/?to={location}", tmp_path / "download")
        assert requested_paths == []


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("http://{host}/source.rdf", "--max-upload"),
        ("http://{host}/absent.rdf", r"cannot be fetched \(404\)"),
        ("source.rdf", "not a file: or http"),
        ("file:/absent%00.rdf", "cannot be fetched"),
        (ORCHARD.as_uri(), "no such file"),
    ],
)
def test_fetch_error_states_cause(tmp_path, url, message):
    with run_file_server() as (host, _), pytest.raises(InputError, match=message):
        UrlAccess([ORCHARD], [host], max_bytes=100).fetch(url.format(host=host), tmp_path / "download")


def test_results_expire(tmp_path):
    results = ResultStore(tmp_path / "results", ttl_seconds=3600)
    old, new = (results.add_result(shutil.copy(SOURCE, tmp_path / "result")) for _ in range(2))
    os.utime(old, (0, 0))
    results.delete_expired()
    assert list(results.directory.iterdir()) == [new]
