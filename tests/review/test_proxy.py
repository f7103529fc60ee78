"""The review page behind nginx with TLS, configured as in the manual."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from chromium import NON_LOOPBACK_HOST
from melt_plugin import read_alignment
from review.client import SOURCE, TARGET
from review.pages import expect_count, get_button
from server.server_process import run_server, wait_until

MANUAL = Path(__file__).parents[2] / "docs/review.md"
TOKEN = "a-token-for-these-tests"
CREATE_CERTIFICATE = """openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1
    -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"""


@contextmanager
def run_nginx(directory, upstream):
    executable = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if executable is None or shutil.which("openssl") is None:
        pytest.skip("nginx or openssl is not installed")
    subprocess.run(CREATE_CERTIFICATE.split(), cwd=directory, check=True, capture_output=True)
    (location,) = re.findall(r"^    location .*?^    }", MANUAL.read_text(encoding="utf-8"), re.M | re.S)
    with socket.create_server(("127.0.0.1", 0)) as probe_socket:
        port = probe_socket.getsockname()[1]
    temp_path_directives = " ".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (directory / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid nginx.pid; events {{}}
        http {{ access_log off; {temp_path_directives}
            ssl_certificate certificate.pem; ssl_certificate_key key.pem;
            server {{ listen 127.0.0.1:{port} ssl;
                {location.replace("http://127.0.0.1:8080", upstream)} }} }}"""
    )
    with subprocess.Popen([executable, "-p", directory, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_until(lambda: (directory / "nginx.pid").exists() or process.poll() is not None)
            yield port
        finally:
            process.terminate()


def test_token_authentication_works_behind_tls_proxy_with_path(page, tmp_path, monkeypatch):
    monkeypatch.setenv("ROBINT_REVIEW_TOKEN", TOKEN)
    with (
        run_server(tmp_path, "--reviews", tmp_path / "reviews") as server,
        run_nginx(tmp_path, server.url) as port,
    ):
        root_url, requested_urls = f"https://{NON_LOOPBACK_HOST}:{port}/robint", []
        page.on("request", lambda request: requested_urls.append(request.url))
        page.context.new_cdp_session(page).send("Security.setIgnoreCertificateErrors", {"ignore": True})
        page.goto(root_url)
        page.get_by_label("Token", exact=True).fill(TOKEN)
        page.keyboard.press("Enter")
        # Exceeds nginx's default `client_max_body_size`.
        padded_source = SOURCE.read_bytes() + b"# padding\n" * 200_000
        page.set_input_files(
            "[name=source]", {"name": "library.ttl", "mimeType": "text/turtle", "buffer": padded_source}
        )
        page.set_input_files("[name=target]", TARGET)
        get_button(page, "Start the review").click()
        page.wait_for_selector(".evidence")
        page.keyboard.press("a")
        expect_count(page, "Accepted (1)")
        get_button(page, "Export").click()
        with page.expect_download() as download:
            get_button(page, "Download").click()
        assert sum(cell.reviewed for cell in read_alignment(download.value.path())) == 1
        assert all(url.startswith((root_url, "blob:")) for url in requested_urls)

        proxy_url = f"https://127.0.0.1:{port}/robint"
        options = {"headers": {"Host": f"{NON_LOOPBACK_HOST}:{port}"}, "verify": tmp_path / "certificate.pem"}
        assert requests.get(f"{proxy_url}/api/reviews", **options).status_code == 401
        assert requests.post(f"{proxy_url}/match", **options).status_code == 403
        server.process.terminate()
        expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached: 502")
