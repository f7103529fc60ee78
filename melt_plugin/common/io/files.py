"""Opens input documents: plain, gzipped or zipped files, workbooks, Parquet files and DataFrames."""

import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, Protocol, cast, runtime_checkable

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.archives import ZIP_SIGNATURE, check_header, is_workbook, open_member
from melt_plugin.common.io.table_export import (
    check_size_limit,
    export_dataframe,
    export_parquet,
    export_workbook,
)

#: A path or a `file:` URL.
Location = str | os.PathLike[str]


@runtime_checkable
class DataFrame(Protocol):
    """A pandas or polars DataFrame."""

    @property
    def columns(self) -> Any: ...


Document = Location | DataFrame

_GZIP_SIGNATURE = b"\x1f\x8b"
# The last byte starts the first page header or the footer, and tells the file from a table about PAR1.
_PARQUET_SIGNATURE = b"PAR1\x15"


def to_local_path(location: Location) -> Path:
    """Convert a path or a `file:` URL to a `Path`. Raise InputError for a remote URL."""
    text = os.fspath(location)
    if text.lower().startswith(("http://", "https://", "ftp://")):
        raise InputError(f"{text}: RobINT does not fetch URLs; give the path of a local file")
    if not text.lower().startswith("file:"):
        return Path(text)
    # urllib.request takes longer to import than an alignment takes to read.
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    # A file has no query or fragment, so "?" and "#" belong to its name.
    url = urlsplit(text.replace("?", "%3F").replace("#", "%23"))
    if url.netloc not in ("", "localhost"):
        raise InputError(f"{text}: the URL names a host, {url.netloc}; write file:///PATH or a plain path")
    return Path(url2pathname(url.path))


def get_label(document: object) -> str:
    """Return the name of `document` in messages."""
    if isinstance(document, str | os.PathLike):
        return os.fspath(document)
    return "the DataFrame" if isinstance(document, DataFrame) else "the graph in memory"


@contextmanager
def open_document(
    document: Document, label: str, max_bytes: int | None = None, sheet: str | None = None
) -> Iterator[BinaryIO]:
    """Yield a seekable stream of the decompressed content. Read errors are raised as InputError.

    The content of a workbook's `sheet`, a Parquet file or a DataFrame is tab-separated text.
    """
    with translate_read_errors(label), ExitStack() as exit_stack:
        stream: BinaryIO = (
            exit_stack.enter_context(to_local_path(document).open("rb"))
            if isinstance(document, str | os.PathLike)
            else io.BytesIO(export_dataframe(document, label))
        )
        if not stream.seekable():
            stream = io.BytesIO(stream.read(-1 if max_bytes is None else max_bytes + 1))
            _check_size(stream, label, max_bytes)
        if read_bytes(stream, 4) == ZIP_SIGNATURE and not is_workbook(stream):
            stream = cast(BinaryIO, open_member(zipfile.ZipFile(stream), label))
        if read_bytes(stream, 2) == _GZIP_SIGNATURE:
            stream = cast(BinaryIO, gzip.GzipFile(fileobj=stream))
        _check_size(stream, label, max_bytes)
        # The libraries seek a lot, which is slow in compressed data.
        if is_workbook(stream):
            stream = io.BytesIO(export_workbook(io.BytesIO(read_bytes(stream)), label, sheet, max_bytes))
        elif sheet is not None:
            raise InputError(
                f"{label}: it is not a workbook, so it has no sheet {sheet!r}; leave out the sheet"
            )
        elif read_bytes(stream, 5) == _PARQUET_SIGNATURE:
            stream = io.BytesIO(export_parquet(io.BytesIO(read_bytes(stream)), label, max_bytes))
        check_header(read_bytes(stream, 512), label)
        yield io.BufferedReader(cast(io.RawIOBase, stream), 1 << 16)


@contextmanager
def translate_read_errors(label: str) -> Iterator[None]:
    """Convert the errors of opening and decompressing the file `label` to InputError."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{label}: no such file; check the path") from None
    except IsADirectoryError:
        raise InputError(f"{label}: this is a directory; give a file inside it") from None
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError):
        raise InputError(
            f"{label}: the zip or gzip data is cut short or damaged; download the file again"
        ) from None
    except RuntimeError as error:
        if not re.search("encrypted|compression", str(error), re.I):
            raise
        raise InputError(
            f"{label}: this zip archive has a password or an unusual compression; unpack it and give the file"
        ) from None
    except OSError as error:
        raise InputError(
            f"{label}: cannot be read ({error.strerror}); check the path and its permissions"
        ) from error


def read_bytes(stream: BinaryIO, size: int = -1) -> bytes:
    """Return the first `size` bytes of `stream`, by default all of them, and rewind it."""
    stream.seek(0)
    content = stream.read(size)
    stream.seek(0)
    return content


def read_text(stream: BinaryIO, label: str) -> str:
    """Decode all of `stream` as UTF-8, without any byte-order mark."""
    try:
        return read_bytes(stream).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{label}, line {line}: the text is not UTF-8; save the file as UTF-8") from None


def _check_size(stream: BinaryIO, label: str, max_bytes: int | None) -> None:
    # Seeking in compressed data decompresses it in constant memory, and no further than the limit.
    if max_bytes is not None:
        check_size_limit(stream.seek(max_bytes) + len(stream.read(1)), label, max_bytes)
