"""The routes that the review page calls."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from http import HTTPStatus
from pathlib import Path

from flask import Blueprint, Response, jsonify, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import Conflict, NotFound

from melt_plugin import Alignment, InputError
from melt_plugin.explain import EvidenceStore, explain_statement
from melt_plugin.explain.evidence_store import SIDES
from melt_plugin.explain.profile import build_profile
from melt_server.review import actions, decisions, entity_search, exports, pagination, rows
from melt_server.review.runs import RunManager
from melt_server.review.store import Review, ReviewStore
from melt_server.review.titles import join_file_names
from melt_server.review.uploads import FIELDS, get_file_names

_NO_CONTENT = "", HTTPStatus.NO_CONTENT


def create_api_blueprint(store: ReviewStore, runs: RunManager) -> Blueprint:
    routes = Blueprint("api", __name__)

    @contextmanager
    def open_evidence_store(name: str) -> Iterator[EvidenceStore]:
        with store.open(name) as review:
            yield review.attach_evidence_store()

    @routes.get("")
    def list_reviews() -> Response:
        def describe_review(name: str) -> dict[str, object]:
            try:
                status = runs.get_status(name)
                with store.open(name) as review:
                    sql = "SELECT count(verdict) FROM decisions"
                    (decision_count,) = review.connection.execute(sql).fetchone()
            except (InputError, NotFound, OSError, sqlite3.Error) as error:
                return {"id": name, "created": "", "problem": str(error)}
            return {
                "id": name,
                **_get_header(review),
                "decided": decision_count,
                "ready": bool(review.run),
                **status,
            }

        return jsonify(
            sorted(
                map(describe_review, store.list_names()), key=lambda item: str(item["created"]), reverse=True
            )
        )

    @routes.post("")
    def create_review() -> ResponseReturnValue:
        uploads = _get_uploads()
        if not uploads.keys() >= set(SIDES):
            raise InputError("a review needs two graphs; send a source and a target file")
        name = store.create_review(get_file_names(uploads))
        runs.start_match(name, uploads)
        return {"id": name}, HTTPStatus.ACCEPTED

    @routes.get("/<name>")
    def get_overview(name: str) -> ResponseReturnValue:
        with store.open(name) as review:
            evidence_store = review.attach_evidence_store()
            metadata = {key: evidence_store.get_metadata(key) for key in ("floor", "notes", "format")}
            statistics = {
                "histogram": pagination.compute_histogram(evidence_store),
                "kinds": pagination.list_kinds(evidence_store),
            }
            metadata["include_vanished"] = evidence_store.include_vanished
            return {**_get_header(review), **metadata, **statistics, **_build_summary(review, evidence_store)}

    @routes.delete("/<name>")
    def delete_review(name: str) -> ResponseReturnValue:
        runs.cancel_match(name)
        store.delete_review(name)
        return _NO_CONTENT

    @routes.get("/<name>/revision")
    def get_revision(name: str) -> ResponseReturnValue:
        with store.open(name) as review:
            return _get_revisions(review)

    @routes.get("/<name>/tally")
    def get_summary(name: str) -> ResponseReturnValue:
        with store.open(name) as review:
            return _build_summary(review, review.attach_evidence_store())

    @routes.put("/<name>/threshold")
    def set_threshold(name: str) -> ResponseReturnValue:
        threshold = _get_json_body()
        with store.open(name, write=True) as review:
            actions.set_threshold(review, threshold, _get_int_argument("revision"))
        return _NO_CONTENT

    @routes.get("/<name>/match")
    def get_progress(name: str) -> ResponseReturnValue:
        return runs.get_status(name)

    @routes.post("/<name>/match")
    def start_rematch(name: str) -> ResponseReturnValue:
        runs.start_match(name, _get_uploads(), drop_alignment=request.form.get("drop") == "alignment")
        return {"id": name}, HTTPStatus.ACCEPTED

    @routes.delete("/<name>/match")
    def cancel_match(name: str) -> ResponseReturnValue:
        runs.cancel_match(name)
        return _NO_CONTENT

    @routes.delete("/<name>/failure")
    def dismiss_failure(name: str) -> ResponseReturnValue:
        runs.dismiss_failure(name)
        return _NO_CONTENT

    @routes.get("/<name>/pairs")
    def list_pairs(name: str) -> ResponseReturnValue:
        with open_evidence_store(name) as evidence_store:
            return pagination.list_pairs(
                evidence_store, request.args.get("show", "all"), _get_list_filter(), *_get_page_arguments()
            )

    @routes.get("/<name>/rows")
    def list_rows(name: str) -> ResponseReturnValue:
        with open_evidence_store(name) as evidence_store:
            return rows.list_rows(
                evidence_store, request.args.get("show", "all"), _get_list_filter(), *_get_page_arguments()
            )

    @routes.get("/<name>/unmatched/<any(source, target):side>")
    def list_unmatched(name: str, side: str) -> ResponseReturnValue:
        with open_evidence_store(name) as evidence_store:
            return pagination.list_unmatched(
                evidence_store, SIDES.index(side), _get_list_filter(), *_get_page_arguments()
            )

    @routes.get("/<name>/entities/<any(source, target):side>")
    def search_entities(name: str, side: str) -> Response:
        list_filter, side_index, iri = _get_list_filter(), SIDES.index(side), request.args.get("like")
        with open_evidence_store(name) as evidence_store:
            similar_to = None if iri is None else evidence_store.require_entity(1 - side_index, iri)
            return jsonify(
                entity_search.search_entities(
                    evidence_store, side_index, list_filter.search, list_filter.kind, similar_to
                )
            )

    @routes.get("/<name>/evidence")
    def get_evidence(name: str) -> ResponseReturnValue:
        with store.open(name) as review:
            return _build_evidence(review.attach_evidence_store()) | _get_revisions(review)

    @routes.post("/<name>/decisions")
    def post_decisions(name: str) -> Response:
        body = _get_json_body()
        with store.open(name, write=True) as review:
            return jsonify(
                actions.apply_decisions(review, body, _get_int_argument("revision"), request.args.get("tab"))
            )

    @routes.delete("/<name>/decisions/last")
    @routes.delete("/<name>/decisions/<int(max=1000000000000):step>")
    def undo_step(name: str, step: int | None = None) -> Response:
        with store.open(name, write=True) as review:
            return jsonify(actions.undo_step(review, step))

    @routes.get("/<name>/export/<form>/contents")
    def get_export_counts(name: str, form: str) -> ResponseReturnValue:
        with store.open(name) as review:
            return exports.count_exported_cells(_build_export(review, form)[1], form) | _get_revisions(review)

    @routes.get("/<name>/export/<form>")
    def export_review(name: str, form: str) -> Response:
        with store.open(name) as review:
            if _get_int_argument("revision") not in (None, review.revision):
                raise Conflict("the review has changed since its pairs were counted; export it again")
            content = exports.serialize_export(
                *_build_export(review, form), form, Path(review.run or "", "alignment")
            )
        return Response(content, mimetype="application/octet-stream")

    return routes


def _get_uploads() -> dict[str, FileStorage]:
    # A browser sends a field that was left empty as a file without a name.
    return {field: upload for field in FIELDS if (upload := request.files.get(field))}


def _get_json_body() -> object:
    try:
        body = request.get_json()
        # SQLite cannot store a lone surrogate.
        json.dumps(body, ensure_ascii=False).encode()
    except RecursionError, UnicodeEncodeError:
        raise InputError("the JSON body is nested too deeply or is not valid Unicode") from None
    return body


def _get_int_argument(name: str) -> int | None:
    text = request.args.get(name)
    if text is not None and not (text.isdecimal() and len(text) <= 12):
        raise InputError(f"`{name}` is {text[:20]!r}; give a whole number")
    return None if text is None else int(text)


def _get_list_filter() -> pagination.ListFilter:
    return pagination.ListFilter(request.args.get("kind", ""), request.args.get("search", ""))


def _get_page_arguments() -> tuple[list[str], int]:
    return request.args.getlist("after"), _get_int_argument("size") or pagination.DEFAULT_PAGE_SIZE


def _get_header(review: Review) -> dict[str, object]:
    title = review.title or join_file_names(review.files)
    return {"title": title, "created": review.created, "files": review.files}


def _get_revisions(review: Review) -> dict[str, int]:
    return {"revision": review.revision, "matched_at": review.matched_at}


def _build_summary(review: Review, evidence_store: EvidenceStore) -> dict[str, object]:
    def count_lists(
        count: Callable[[EvidenceStore, pagination.ListFilter], dict[str, int]],
    ) -> dict[str, object]:
        list_filter, totals = _get_list_filter(), count(evidence_store, pagination.ListFilter())
        is_filtered = list_filter != pagination.ListFilter()
        return {"counts": count(evidence_store, list_filter) if is_filtered else totals, "totals": totals}

    return {
        "threshold": evidence_store.threshold,
        **count_lists(partial(pagination.count_items, unmatched=request.args.get("unmatched") != "false")),
        "rows": count_lists(rows.count_rows) if rows.is_row_review(evidence_store) else None,
        "steps": decisions.get_last_step(
            evidence_store.connection, request.args.get("tab"), _get_int_argument("since")
        ),
        **_get_revisions(review),
    }


def _build_export(review: Review, format_name: str) -> tuple[EvidenceStore, Alignment]:
    evidence_store = review.attach_evidence_store()
    if "vanished" in request.args:
        evidence_store.include_vanished = request.args["vanished"] == "true"
    accepted_only = request.args.get("accepted") == "true"
    return evidence_store, exports.build_export(evidence_store, format_name, accepted_only=accepted_only)


def _build_evidence(evidence_store: EvidenceStore) -> dict[str, object]:
    """Return the requested statement's evidence.

    For a single entity, use its best candidate, or else its profile. A row review adds `candidates`.
    """
    by_row = rows.is_row_review(evidence_store)
    match [request.args.get(key) for key in SIDES]:
        case [None, None]:
            raise InputError("no entity is named; give the IRI of a source, a target or both")
        case [str(source), str(target)]:
            statement = actions.resolve_statement(
                evidence_store, source, target, request.args.get("relation")
            )
        case [source, target]:
            side = int(source is None)
            entity = evidence_store.require_entity(side, source or target or "")
            leading = rows.find_leading_statement(evidence_store, entity) if by_row and side == 0 else None
            if (best_candidate := leading or evidence_store.find_best_candidate(side, entity)) is None:
                return {SIDES[side]: build_profile(evidence_store, entity)}
            statement = best_candidate
    evidence = asdict(explain_statement(evidence_store, statement))
    return evidence | (
        {"candidates": rows.list_candidates(evidence_store, statement.source)} if by_row else {}
    )
