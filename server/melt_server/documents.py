"""The documents of a request, in either of MELT's two encodings."""

from collections.abc import Sequence
from pathlib import Path

from flask import Request

from melt_plugin.common.errors import InputError
from melt_server.task import FIELDS, REQUIRED_FIELDS, Document
from melt_server.urls import UrlAccess


def save_uploads(
    request: Request,
    directory: Path,
    fields: Sequence[str] = FIELDS,
    required: Sequence[str] = REQUIRED_FIELDS,
) -> dict[str, Document]:
    """Save the multipart `fields` of `request` in `directory`.

    Client file names are used only in messages.
    """
    _require_fields({*request.files, *request.form}, required)
    documents = {}
    for field in fields:
        path, label = directory / field, field
        if (upload := request.files.get(field)) is not None:
            upload.save(path)
            upload.close()
            label += f" ({upload.filename})" if upload.filename else ""
        else:
            path.write_text(request.form.get(field, ""), encoding="utf-8")
        if field in required or path.stat().st_size:
            documents[field] = Document(path, label)
    return documents


def fetch_documents(request: Request, directory: Path, access: UrlAccess) -> dict[str, Document]:
    """Fetch the documents at the URLs in the form of `request`, downloading into `directory`."""
    urls = {field: url for field in FIELDS if (url := request.form.get(field))}
    _require_fields(set(urls), REQUIRED_FIELDS)
    return {
        field: Document(access.fetch(url, directory / field), f"{field} ({url})", confidential=True)
        for field, url in urls.items()
    }


def _require_fields(present: set[str], required: Sequence[str]) -> None:
    for field in required:
        if field not in present:
            encodings = "as files or as URLs" if required == REQUIRED_FIELDS else "as files"
            raise InputError(f"the request has no {field}; send {' and '.join(required)} {encodings}")
