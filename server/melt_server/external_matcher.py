"""robint-melt: MELT's protocol for external matchers. It takes input URLs and prints the result's URL."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from melt_plugin.common.errors import RobintError
from melt_server.options import add_model_options, get_operator_settings, log_to_stderr
from melt_server.task import FIELDS, Document, Task
from melt_server.urls import UrlAccess


def main(argv: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(
        prog="robint-melt", description="Match for MELT's MatcherCLI, and print the URL of the alignment."
    )
    parser.add_argument("source", metavar="SOURCE_URL")
    parser.add_argument("target", metavar="TARGET_URL")
    parser.add_argument("--input-alignment", dest="inputAlignment", metavar="URL")
    parser.add_argument("--parameters", metavar="URL", help="a JSON or YAML map")
    add_model_options(parser)
    arguments = parser.parse_args(argv)
    log_to_stderr()
    # A fresh file each time, because MELT's executor deletes it.
    with NamedTemporaryFile(prefix="robint-", suffix=".rdf", delete=False) as file:
        result = Path(file.name)
    try:
        with TemporaryDirectory(prefix="robint-") as downloads:
            documents = {
                field: Document(UrlAccess().fetch(url, Path(downloads, field)), url)
                for field in FIELDS
                if (url := getattr(arguments, field)) is not None
            }
            Task(documents, result).run(get_operator_settings(arguments))
    except RobintError as error:
        result.unlink()
        print(f"robint-melt: {error}", file=sys.stderr)
        return 2
    print(result.as_uri())
    return 0
