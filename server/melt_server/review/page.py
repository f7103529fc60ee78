"""The Flask blueprint of the review page and its API."""

import errno
import sqlite3
from importlib.resources import files
from pathlib import Path

from flask import Blueprint, Response, abort, request, send_from_directory

from melt_server.match_queue import MatchQueue
from melt_server.review.api import create_api_blueprint
from melt_server.review.authentication import TOKEN_VARIABLE, require_token
from melt_server.review.runs import RunManager
from melt_server.review.store import ReviewStore

_STATIC = {"page": Path(__file__).with_name("static"), "evidence": files("melt_plugin.explain") / "static"}
# The system's MIME table is unreliable: Windows can map .js to text/plain.
_MIME_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_review_blueprint(
    queue: MatchQueue, directory: Path, temp_directory: Path, *, loopback: bool, token: str | None
) -> Blueprint:
    page, store = Blueprint("review", __name__), ReviewStore(directory, temp_directory)
    page.register_blueprint(create_api_blueprint(store, RunManager(store, queue)), url_prefix="/api/reviews")

    @page.before_request
    def check_access() -> None:
        if token is None and not loopback:
            abort(404, f"the review page is off; start the server with {TOKEN_VARIABLE} set to turn it on")
        if token is not None and request.blueprint != page.name:
            require_token(token)

    @page.after_request
    def add_security_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @page.get("/")
    def get_index() -> Response:
        return send_from_directory(str(_STATIC["page"]), "index.html")

    @page.get("/static/<any(page, evidence):part>/<name>")
    def get_static_file(part: str, name: str) -> Response:
        return send_from_directory(str(_STATIC[part]), name, mimetype=_MIME_TYPES.get(Path(name).suffix))

    @page.errorhandler(OSError)
    @page.errorhandler(sqlite3.Error)
    def handle_storage_error(error: Exception) -> Response:
        if _is_read_only_error(error):
            message = "the server's --reviews directory is read-only, so nothing was changed\n"
            return Response(message, 409, mimetype="text/plain")
        cause = error.strerror if isinstance(error, OSError) else error
        message = f"the review cannot be read or stored: {cause}; check the server's --reviews directory\n"
        return Response(message, 500, mimetype="text/plain")

    return page


def _is_read_only_error(error: Exception) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.EROFS, errno.EACCES) and request.method != "GET"
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_READONLY")
