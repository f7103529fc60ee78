"""The part of Hugging Face's HTTP interface that a download uses, on a loopback port."""

import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class MockHub(ThreadingHTTPServer):
    """Serves the same commits under any model name."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.commits = {}
        self.main_revision = None
        self.requests = []
        #: A path substring, and the status and headers returned for requests that contain it.
        self.injected_error = None

    def upload_commit(self, files):
        self.main_revision = hashlib.sha1(repr(files).encode()).hexdigest()
        self.commits[self.main_revision] = files
        return self.main_revision

    @property
    def downloads(self):
        return sorted(
            path.split("/", 5)[5] for method, path in self.requests if method == "GET" and "/resolve/" in path
        )


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, urlsplit(self.path).path
        hub.requests.append((self.command, path))
        if hub.injected_error and hub.injected_error[0] in path:
            return self._send_reply(*hub.injected_error[1:])
        path_match = re.fullmatch(
            r"(?:/api/models)?/([^/]+/[^/]+)(?:/(revision|tree|resolve)/(\w+)/?(.*))?", path
        )
        name, kind, revision, file = path_match.groups() if path_match else (None, None, "absent", None)
        commit = hub.main_revision if revision in (None, "main") else revision
        if commit not in hub.commits:
            return self._send_reply(404, {"X-Error-Code": "RevisionNotFound"})
        files = hub.commits[commit]
        ids = {path: hashlib.sha1(content).hexdigest() for path, content in files.items()}
        if kind == "resolve":
            return self._send_reply(200, {"X-Repo-Commit": commit, "ETag": f'"{ids[file]}"'}, files[file])
        if kind == "tree":
            body = [
                {"type": "file", "path": path, "size": len(files[path]), "oid": ids[path]} for path in files
            ]
        else:
            siblings = [{"rfilename": path, "size": len(files[path])} for path in files]
            body = {"id": name, "sha": commit, "siblings": siblings}
        self._send_reply(200, {"Content-Type": "application/json"}, json.dumps(body).encode())

    do_HEAD = do_GET

    def _send_reply(self, status, headers, body=b""):
        self.send_response(status)
        for header in {**headers, "Content-Length": str(len(body))}.items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass
