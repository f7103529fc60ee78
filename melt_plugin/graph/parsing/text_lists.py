"""Converts lists without a separator to tables: coded and fixed-width lists, outlines, paths and names."""

import re
from collections import defaultdict
from itertools import pairwise

from melt_plugin.common.io.table import Table, is_row
from melt_plugin.graph.parsing.cell_types import has_header_word, is_code, split_header

_MAX_FIELDS = 100
#: Indentation, code, gap and label.
_CODED_LINE = re.compile(r"(\s*+)(\S+?)[.:)]?(\s++[-\u2013\u2014:]\s++|\s++)(\S.*)")
_HEADER_FIELD = re.compile(r"\S+(?: \S+)*")
_BULLET = re.compile(r"(\s*+)[-*+\u2022]\s+")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_SENTENCE_END = re.compile(r"[^\W\dA-Z]{4}[.!?](\s|$)")
#: The last word of the header of a single column.
_HEADER_END = re.compile("categor(y|ies)|paths?|taxonomy|hierarchy|labels|terms|names|description")


def find_coded_list(lines: list[str], label: str, *, min_gap: int = 1) -> Table | None:
    """Return the table of a list whose lines have a code and a label, at least `min_gap` characters apart."""
    texts = _get_texts(lines)
    matches = {
        index: match
        for index, text in texts.items()
        if (match := _CODED_LINE.fullmatch(text)) and is_code(match[2]) and not has_header_word([match[2]])
    }
    # Words such as "A" or "DNA" start titles and names too, so a letter code needs numbered ones beside it.
    numbered = [match for match in matches.values() if len(match[3]) > 1 or not match[2].isalpha()]
    first_index = min(matches, default=len(lines))
    body = {index: text for index, text in texts.items() if index >= first_index}
    if len({match[2] for match in matches.values()}) < max(2, 0.7 * len(body), len(texts) / 3) or 2 * sum(
        len(match[3]) >= min_gap for match in numbered
    ) <= len(matches):
        return None
    above = [text for index, text in texts.items() if index not in body]
    fields = list(_HEADER_FIELD.finditer(above[-1])) if above else []
    rows: dict[int, list[str]] = {}
    continuations = defaultdict(list)
    for index, text in body.items():
        if 2 < len(fields) <= _MAX_FIELDS and index in matches:
            offsets = [0, *(field.start() for field in fields[1:]), len(text)]
            rows[index] = [text[start:stop].strip() for start, stop in pairwise(offsets)]
        elif match := matches.get(index):
            rows[index] = [match[2], match[1] + match[4]]
        elif text[0].isspace():
            # A wrapped label continues on an indented line.
            continuations[next(reversed(rows))].append(text.strip())
        else:
            rows[index] = [text, text]
    for index, parts in continuations.items():
        rows[index][1] = " ".join([rows[index][1], *parts])
    header = [field[0] for field in fields] if len(fields) > 1 else ["code", "label"]
    return _create_table(rows, header, label)


def find_plain_list(lines: list[str], label: str) -> Table | None:
    """Return the one-column table of a list of names, with its indentation. Return None for prose."""
    texts = _get_texts(lines)
    if len(texts) < 2 or 3 * sum(bool(_SENTENCE_END.search(text)) for text in texts.values()) > len(texts):
        return None
    header = ["label"]
    first_index, first_text = next(iter(texts.items()))
    words = split_header(first_text)
    # The root of an outline or of paths may have such a name too.
    is_root = list(texts.values())[1].startswith((first_text, " ", "\t"))
    if 0 < len(words) <= 3 and _HEADER_END.fullmatch(words[-1]) and not is_root:
        header = [texts.pop(first_index).strip()]
    return _create_table({index: [text] for index, text in texts.items()}, header, label)


def unquote_line(line: str) -> str:
    """Remove the quotes that a spreadsheet puts around a line with a comma. Other quotes are preserved."""
    match = _QUOTED.fullmatch(line.strip())
    return match[1].replace('""', '"') if match else line


def _get_texts(lines: list[str]) -> dict[int, str]:
    """Return the text of each line by its index, without bullets. Comments and rules are left out."""
    texts = {
        index: unquote_line(line).replace("\xa0", " ").expandtabs().rstrip()
        for index, line in enumerate(lines)
        if is_row(line)
    }
    if 2 * sum(bool(_BULLET.match(text)) for text in texts.values()) > len(texts):
        # The bullet becomes indentation, which puts its line below a heading without one.
        return {
            index: f"{match[1]}  {text[match.end() :]}" if (match := _BULLET.match(text)) else text
            for index, text in texts.items()
        }
    return {index: text for index, text in texts.items() if text}


def _create_table(rows: dict[int, list[str]], header: list[str], label: str) -> Table:
    """Return a table with each of `rows` at its original line index."""
    lines = [
        "\t".join('"' + cell.replace('"', '""') + '"' for cell in rows.get(index, ())) + "\n"
        for index in range(max(rows) + 1)
    ]
    return Table(label, "\t", lines, 0, 0, header, {})
