"""Tokenizes an OBO flat file into frames of clauses."""

import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from melt_plugin.common.errors import InputError

QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*+)"\s*([^\s\[{!]*)\s*([^\s\[{!]*)')
_TAG = re.compile(r"[\w-]+\s*")
# A trailing comment or qualifier block must follow whitespace: names such as "1-{2-oxo}ol" contain braces.
_TRAILER = re.compile(r"(?:^|\s)(?:!|\{\s*[\w:/#.-]+\s*=)")
_ID = re.compile(r"(?:[^\s\\{!]|\\.|(?<=#)!)++")
_IDS = re.compile(r"(?:[^\\{!]|\\.|(?<=#)!)*+")
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_BEFORE_QUALIFIERS = re.compile(rf'(?:[^"{{!\\]++|\\.|(?<=\S)!|{_STRING})*+\{{')
# The first alternative consumes everything after the closing brace.
_QUALIFIER = re.compile(r'\}.*|([^\s=,}]++)\s*+=\s*+(?:"((?:[^"\\]++|\\.)*+)"|([^,}]*+))')
#: Fast path: an xref with no escapes, description or comment, and only quoted qualifier values.
_SIMPLE_XREF = re.compile(r'([^\s\\!{]++)(?: \{((?:[^"=\\]++="[^"\\]*+")++)\})?')
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}


class Frame(NamedTuple):
    #: "Term", "Typedef", "Instance" and so on, or "" for the header.
    kind: str
    line: int
    #: Each clause's tag and the rest of its line.
    clauses: list[tuple[str, str]]

    def get_ids(self, tag: str) -> list[list[str]]:
        """Return the ids in each clause of `tag` that has any."""
        return [ids for clause_tag, value in self.clauses if clause_tag == tag and (ids := parse_ids(value))]


def parse_frames(text: str, label: str) -> Iterator[Frame]:
    """Yield the header frame, then each other frame of `text`."""
    frame, continued_lines = Frame("", 1, []), list[str]()
    tags: dict[str, str] = {}
    for line_number, line in enumerate(io.StringIO(text + "\n\n", newline=None), 1):
        line = line.rstrip() if continued_lines else line.strip()
        # An escaped line break continues the line, but an escaped backslash does not.
        if (
            line[-1:] == "\\"
            and (len(line) - len(line.rstrip("\\"))) % 2
            and (continued_lines or line[0] != "!")
        ):
            continued_lines.append(line[:-1])
            continue
        if continued_lines:
            line, continued_lines = "".join([*continued_lines, line]).strip(), []
        raw_tag, colon, value = line.partition(":")
        if raw_tag not in tags and colon and _TAG.fullmatch(raw_tag):
            tags[raw_tag] = raw_tag.rstrip()
        if colon and (tag := tags.get(raw_tag)):
            value = value.lstrip()
            if tag in ("def", "synonym") and not QUOTED.match(value):
                raise InputError(f"{label}, line {line_number}: the {tag} is not in quotes; add them")
            frame.clauses.append((tag, value))
        elif line.startswith("[") and "]" in line:
            yield frame
            frame = Frame(line[1 : line.index("]")].strip().title(), line_number, [])
        elif line and not line.startswith(("!", "#")):
            raise InputError(f"{label}, line {line_number}: not valid as OBO; write 'tag: value' on one line")
    yield frame


def parse_xref(value: str) -> tuple[str, list[str]]:
    """Return the code of an xref clause and the values of its qualifiers."""
    if match := _SIMPLE_XREF.fullmatch(value):
        return match[1], (match[2] or "").split('"')[1::2]
    return parse_unquoted_text(value.partition(' "')[0]), [comment for _, comment in parse_qualifiers(value)]


def parse_unquoted_text(value: str) -> str:
    """Return an unquoted `value`, unescaped and without its qualifiers and comment."""
    if "!" in value or "{" in value:
        value = _TRAILER.split(value, maxsplit=1)[0].strip()
    return unescape_text(value)


def parse_ids(value: str) -> list[str]:
    """Return the whitespace-separated ids in `value`, still escaped."""
    if "\\" in value or "#!" in value:
        return _ID.findall(_IDS.findall(value)[0])
    return value.partition("!")[0].partition("{")[0].split()


def parse_qualifiers(value: str) -> list[tuple[str, str]]:
    """Return the (name, value) pairs in the trailing `{...}` block of `value`."""
    if "{" not in value or not (prefix_match := _BEFORE_QUALIFIERS.match(value)):
        return []
    return [
        (name, quoted or unquoted.strip())
        for name, quoted, unquoted in _QUALIFIER.findall(value, prefix_match.end())
        if name
    ]


def unescape_text(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text) if "\\" in text else text
