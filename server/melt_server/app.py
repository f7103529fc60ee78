"""The routes of MELT's web interface, of annotation and of crosswalks."""

import logging
from collections.abc import Callable
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Flask, Request, Response, abort, request, send_file, send_from_directory, url_for
from werkzeug.exceptions import HTTPException

from melt_plugin.common.errors import RobintError
from melt_server import documents
from melt_server.annotation import MEDIA_TYPES, AnnotationTask, create_annotation_task
from melt_server.crosswalk import CrosswalkTask, create_crosswalk_task
from melt_server.match_queue import MatchQueue
from melt_server.origin_check import reject_cross_origin
from melt_server.results import ResultStore
from melt_server.review.page import create_review_blueprint
from melt_server.task import Task
from melt_server.urls import UrlAccess

log = logging.getLogger(__name__)


def create_app(
    queue: MatchQueue,
    access: UrlAccess,
    results: ResultStore,
    *,
    temp_directory: Path,
    loopback: bool,
    reviews_directory: Path,
    token: str | None,
) -> Flask:
    """Build the application. Each request gets its own subdirectory of `temp_directory`."""
    app = Flask(__name__, static_folder=None)
    page = create_review_blueprint(queue, reviews_directory, temp_directory, loopback=loopback, token=token)
    app.register_blueprint(page)

    @app.before_request
    def check_origin() -> None:
        reject_cross_origin(loopback, requires_token=token is not None and page.name in request.blueprints)

    def run_task(task: Task) -> None:
        if failure := queue.run(task, request.environ["waitress.client_disconnected"]):
            abort(failure.status, failure.message)

    # Without strict slashes, as MELT fails a case on the redirect that Flask would answer with.
    @app.post("/match", strict_slashes=False)
    def post_match() -> Response:
        multipart = request.mimetype == "multipart/form-data"
        with TemporaryDirectory(dir=temp_directory) as name:
            directory = Path(name)
            request_documents = (
                documents.save_uploads(request, directory)
                if multipart
                else documents.fetch_documents(request, directory, access)
            )
            task = Task(request_documents, directory / "result.rdf")
            run_task(task)
            if multipart:
                return Response(task.result.read_bytes(), mimetype="application/xml")
            stored_path = results.add_result(task.result)
        # A client that sends file: URLs shares this file system, and MELT's executor expects a file: URL.
        is_local = request.form["source"].startswith("file:")
        url = (
            stored_path.as_uri() if is_local else url_for("get_result", name=stored_path.name, _external=True)
        )
        return Response(url, mimetype="text/plain")

    @app.post("/annotate", strict_slashes=False)
    def post_annotate() -> Response:
        return run_ranking_task(create_annotation_task)

    @app.post("/crosswalk", strict_slashes=False)
    def post_crosswalk() -> Response:
        return run_ranking_task(create_crosswalk_task)

    def run_ranking_task(create_task: Callable[[Request, Path], AnnotationTask | CrosswalkTask]) -> Response:
        with TemporaryDirectory(dir=temp_directory) as name:
            task = create_task(request, Path(name))
            run_task(task)
            return Response(task.result.read_bytes(), mimetype=MEDIA_TYPES[task.options.format])

    @app.get("/results/<name>")
    def get_result(name: str) -> Response:
        return send_from_directory(results.directory, name, mimetype="application/xml")

    @app.get("/health")
    def get_health() -> tuple[dict[str, object], HTTPStatus]:
        status = HTTPStatus.SERVICE_UNAVAILABLE if queue.status == "failed" else HTTPStatus.OK
        return {"status": queue.status, "requests": queue.length, "version": version("robint")}, status

    @app.get("/openapi.yaml")
    def get_openapi() -> Response:
        return send_file("openapi.yaml", mimetype="application/yaml")

    app.register_error_handler(RobintError, lambda error: _create_error_response(400, str(error)))
    app.register_error_handler(OSError, _handle_disk_error)
    app.register_error_handler(
        HTTPException, lambda error: _create_error_response(error.code, error.description)
    )
    return app


def _handle_disk_error(error: OSError) -> Response:
    return _create_error_response(
        500, f"the server cannot store the request: {error.strerror}; check its TMPDIR"
    )


def _create_error_response(status: int, message: str) -> Response:
    log.warning("%d %r", status, message)
    return Response(f"{message}\n", status, {"X-Content-Type-Options": "nosniff"}, mimetype="text/plain")
