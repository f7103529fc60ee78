"""Reviews stored by earlier releases: `format-1` by 0.1.0 and `format-2` by 0.2.0.

Each directory has SQL dumps of both databases, the uploads, and what that release returned for the review.
"""

import secrets
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

FIXTURES = Path(__file__).parent


def restore_review(name: str, store_directory: Path) -> str:
    """Restore the fixture `name`, such as "format-1/plain", into `store_directory`, and return its id."""
    review_directory = store_directory / secrets.token_hex(8)
    run_directory = shutil.copytree(
        FIXTURES / name, review_directory / "run-1", ignore=shutil.ignore_patterns("*.*")
    )
    for side in ("source", "target"):
        (run_directory / side).touch()
    for database, directory in (("review", review_directory), ("dossier", run_directory)):
        with closing(sqlite3.connect(directory / f"{database}.sqlite")) as connection:
            connection.executescript((FIXTURES / name / f"{database}.sql").read_text(encoding="utf-8"))
    return review_directory.name
