"""Token authentication for the review page."""

import os
from argparse import ArgumentParser
from hmac import compare_digest
from pathlib import Path

from flask import abort, request

from melt_plugin.common.io.directories import get_data_directory

#: An environment variable, since any local user could read a command-line option from the process list.
TOKEN_VARIABLE = "ROBINT_REVIEW_TOKEN"
_MIN_TOKEN_LENGTH = 16


def add_review_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--reviews",
        type=Path,
        default=get_data_directory() / "reviews",
        metavar="DIRECTORY",
        help=f"where the review page keeps its work (default: %(default)s); off loopback the page is off "
        f"unless {TOKEN_VARIABLE} is set",
    )


def get_operator_token(parser: ArgumentParser) -> str | None:
    token = os.environ.get(TOKEN_VARIABLE)
    if token and not (
        len(token) >= _MIN_TOKEN_LENGTH and all("!" <= character <= "~" for character in token)
    ):
        parser.error(
            f"{TOKEN_VARIABLE} is too weak; give {_MIN_TOKEN_LENGTH} or more ASCII characters without spaces"
        )
    return token or None


def require_token(token: str) -> None:
    # A header rather than a cookie, so that another site cannot make the browser send it (CSRF).
    if not compare_digest(request.headers.get("Authorization", "").encode(), f"Bearer {token}".encode()):
        abort(401, "this server asks for its review token")
