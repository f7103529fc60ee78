"""Stores a review's uploaded files."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from werkzeug.datastructures import FileStorage

from melt_plugin.explain.evidence_store import SIDES

FIELDS = (*SIDES, "alignment")


def get_file_names(uploads: Mapping[str, FileStorage]) -> dict[str, str]:
    """Return the display name of each upload by field. These names are never used in paths."""
    return {field: upload.filename or field for field, upload in uploads.items()}


def copy_upload(upload: FileStorage | Path, path: Path) -> None:
    path.touch(mode=0o600)
    if isinstance(upload, Path):
        shutil.copyfile(upload, path)
    else:
        upload.save(path)
    # The previous copy will be deleted, so flush this one to disk.
    with path.open("ab") as file:
        os.fsync(file.fileno())
