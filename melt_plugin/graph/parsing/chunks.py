"""Inputs that can be parsed in chunks: large N-Triples files, and directories of part files."""

import codecs
import io
import re
from dataclasses import dataclass
from pathlib import Path

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import open_document, translate_read_errors
from melt_plugin.common.io.table import TableOptions
from melt_plugin.graph.parsing.document import read_document
from melt_plugin.graph.parsing.rdf_text import read_n_triples
from melt_plugin.graph.parsing.triples import Triples, merge_chunks

CHUNK_BYTES = 2**25
_STATEMENT = re.compile(rb"(?:#.*\n|\s)*+(?:<[^\s<>]*>|_:\S+)[ \t]+<[^\s<>]*>[ \t].*\.\r?\n")
_PART_FILE_SUFFIX = re.compile(r"\.(nt|csv|tsv)(\.gz)?$", re.I)


@dataclass(frozen=True)
class Chunk:
    """The lines of an N-Triples file that start within `byte_range`, or all lines if that is None."""

    path: Path
    label: str
    byte_range: range | None = None

    def read(self) -> Triples | None:
        """Parse the chunk. Return None if the range is not N-Triples: the file may still be valid Turtle."""
        with open_document(self.path, self.label) as stream:
            if self.byte_range is None:
                return read_n_triples(stream, self.label).build_chunk(self.label)
            if self.byte_range.start:
                stream.seek(self.byte_range.start - 1)
                stream.readline()
            remaining_bytes = self.byte_range.stop - stream.tell()
            lines = stream.read(remaining_bytes - 1) + stream.readline() if remaining_bytes > 0 else b""
        try:
            return read_n_triples(io.BytesIO(lines), self.label).build_chunk(self.label)
        except InputError:
            return None


def split_into_chunks(path: Path, label: str) -> list[Chunk]:
    """Return the chunks of `path`, or an empty list if it must be parsed as a whole."""
    if path.is_dir():
        extension, files = _list_part_files(path, label)
        return [Chunk(file, str(Path(label, file.name))) for file in files if extension == "nt"]
    if not path.is_file() or (size := path.stat().st_size) <= CHUNK_BYTES:
        return []
    # Compressed data never starts like a statement.
    with translate_read_errors(label), path.open("rb") as stream:
        if not _STATEMENT.match(stream.read(2**16)):
            return []
    return [Chunk(path, label, range(offset, offset + CHUNK_BYTES)) for offset in range(0, size, CHUNK_BYTES)]


def read_directory(path: Path, label: str, options: TableOptions) -> Triples:
    """Parse a directory of .nt, .csv or .tsv part files as one document."""
    if chunks := split_into_chunks(path, label):
        return merge_chunks([triples for chunk in chunks if (triples := chunk.read())], label)
    headers, bodies = [], []
    for file in _list_part_files(path, label)[1]:
        with open_document(file, str(Path(label, file.name))) as stream:
            headers.append(stream.readline().removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n"))
            bodies.append(stream.read().removesuffix(b"\n"))
        if headers[-1] != headers[0]:
            raise InputError(
                f"{label}: {file.name} has a different header than the first part; give each the same header"
            )
    return read_document(io.BytesIO(b"\n".join(headers[:1] + bodies)), label, options).build(label)


def _list_part_files(directory: Path, label: str) -> tuple[str, list[Path]]:
    """Return the common extension and the non-empty part files, ignoring markers such as Spark's _SUCCESS."""
    files = sorted(file for file in directory.iterdir() if not file.name.startswith((".", "_")))
    extensions = {
        match[1].lower() if (match := _PART_FILE_SUFFIX.search(file.name)) and file.is_file() else ""
        for file in files
    }
    if len(extensions) != 1 or "" in extensions:
        raise InputError(
            f"{label}: this is a directory; give a file inside it, or a directory with only .nt, "
            ".csv or .tsv parts"
        )
    return extensions.pop(), [file for file in files if file.stat().st_size]
