"""Checks, before any command runs, that its outputs are writable and overwrite no file that it reads.

Every argument that is not an output counts as a possible input, so a command declares nothing but its
outputs: `-o`, and any option of type `OutputPath`.
"""

import argparse
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from melt_plugin.alignment.sssom.tsv_reader import find_metadata_file
from melt_plugin.cli.output import OutputPath
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import to_local_path
from melt_plugin.common.io.output import check_output_path

#: The options whose value may equal a directory's name by coincidence, as in --format tsv -o tsv/result.
_NON_PATH_OPTION = re.compile(
    r"format|device|effort|method|kinds|without|level|(\w+_)?(language|name|columns?|sheet|id|parent)"
)


def check_outputs(arguments: argparse.Namespace) -> None:
    """Raise InputError if an output in `arguments` is not writable, is read, or is another output."""
    values = [
        OutputPath(item) if name == "output" else item
        for name, value in vars(arguments).items()
        for item in (value if isinstance(value, list) else [value])
        if isinstance(item, str) and item not in ("", "-") and not _NON_PATH_OPTION.fullmatch(name)
    ]
    inputs = [value for value in values if not isinstance(value, OutputPath)]
    output_paths: set[str] = set()
    for output in (value for value in values if isinstance(value, OutputPath)):
        # The iterator is consumed only if the output exists.
        check_output_path(output, inputs=chain.from_iterable(map(_iter_read_files, inputs)))
        if (path := os.path.realpath(to_local_path(output))) in output_paths and path != os.devnull:
            raise InputError(f"{output}: two outputs have this name; give each its own file")
        output_paths.add(path)


def _iter_read_files(argument: str) -> Iterator[Path]:
    """Yield the files that a command may read through `argument`; none if it is no local path."""
    from melt_plugin.graph.parsing.imports import list_importable_files

    with suppress(InputError, OSError, ValueError):
        path = to_local_path(argument)
        if path.is_dir():
            yield from path.rglob("*")
        elif path.exists():
            yield path
            yield from filter(None, [find_metadata_file(path)])
            yield from list_importable_files(path)
