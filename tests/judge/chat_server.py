"""A mock OpenAI-compatible chat server on loopback."""

import json
import math
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


def make_completion(content, alternatives=None, *, finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
    if alternatives:
        top_logprobs = [
            {"token": token, "logprob": math.log(probability)} for token, probability in alternatives.items()
        ]
        choice["logprobs"] = {"content": [top_logprobs[0] | {"top_logprobs": top_logprobs}]}
    return 200, {"choices": [choice]}


@contextmanager
def run_chat_server(reply):
    """`reply` maps a request body to (status, body, *headers). Requests are recorded in `server.seen`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.seen.append({"path": self.path, "key": self.headers["Authorization"], **body})
            status, answer, *headers = reply(body)
            data = json.dumps(answer).encode()
            self.send_response(status)
            for name, value in [("Content-Length", len(data)), *headers]:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
