"""Opens the single document in a zip archive, and reports unsupported container formats."""

import re
import zipfile
from typing import IO

from melt_plugin.common.errors import InputError

ZIP_SIGNATURE = b"PK\x03\x04"

_UNPACK_HINT = "archive; unpack it and give the file inside"
_UNSUPPORTED_SIGNATURES = {
    rb"\Z": "the file is empty; download or export it again",
    ZIP_SIGNATURE: f"this is an archive inside another {_UNPACK_HINT}",
    rb".{257}ustar[\0 ]": f"this is a tar {_UNPACK_HINT}",
    b"BZh": f"this is a bzip2 {_UNPACK_HINT}",
    b"\xfd7zXZ": f"this is an xz {_UNPACK_HINT}",
    rb"\x28\xb5\x2f\xfd": f"this is a zstd {_UNPACK_HINT}",
    b"7z\xbc\xaf": f"this is a 7z {_UNPACK_HINT}",
    b"Rar!\x1a": f"this is a rar {_UNPACK_HINT}",
    b"%PDF-": "this is a PDF; give the table as a workbook or as CSV",
    b"version https://git-lfs": "this is a Git LFS pointer; fetch the file with `git lfs pull`",
}
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
#: The members that identify .xlsx and .ods.
_WORKBOOK_MEMBERS = {"xl/workbook.xml", "META-INF/manifest.xml"}
#: Other office documents are zip archives, each type identified by a specific member.
_OFFICE_MEMBERS = {
    "xl/workbook.bin": "a binary Excel workbook; save it as .xlsx, and give that file",
    "Index/Document.iwa": "a Numbers file; export it to Excel or CSV, and give that file",
    "word/document.xml": "a Word document; copy its table to a spreadsheet, and give that file",
}
#: The paths of archive members that are no document: directories, hidden files, and accompanying files.
_IGNORED_MEMBER = re.compile(
    r"/$|(^|/)(\.[^/]|__macosx|catalog-v001\.xml$)|\.(md|pdf|html?|png|jpg|svg|docx?|ini|db)$"
    r"|(^|/)(readme|licen[sc]e|copying|notice|changelog|citation)([^/.]*|[^/]*\.(txt|rst|cff))$",
    re.I,
)


def check_header(header: bytes, label: str) -> None:
    """Raise InputError if `header`, a file's first bytes, is empty or marks an unsupported container."""
    for signature, description in _UNSUPPORTED_SIGNATURES.items():
        if re.match(signature, header, re.S):
            raise InputError(f"{label}: {description}")


def is_workbook(stream: IO[bytes]) -> bool:
    """Return whether `stream` is in one of the container formats of Excel or OpenDocument."""
    stream.seek(0)
    signature = stream.read(4)
    if signature == ZIP_SIGNATURE:
        return not _WORKBOOK_MEMBERS.isdisjoint(zipfile.ZipFile(stream).namelist())
    return signature == _OLE_SIGNATURE


def open_member(archive: zipfile.ZipFile, label: str) -> IO[bytes]:
    """Open the only document in `archive`, without extracting it to disk."""
    if office_description := next(filter(None, map(_OFFICE_MEMBERS.get, archive.namelist())), None):
        raise InputError(f"{label}: this is {office_description}")
    members = [member for member in archive.infolist() if not _IGNORED_MEMBER.search(member.filename)]
    if len(members) != 1:
        names = ", ".join(repr(member.filename[-60:]) for member in members[:3])
        ellipsis = ", ..." if len(members) > 3 else ""
        contents = (
            f"{len(members)} documents ({names}{ellipsis})" if members else "no ontology, table or alignment"
        )
        raise InputError(f"{label}: this zip archive holds {contents}; unpack it and give one file")
    return archive.open(members[0])
