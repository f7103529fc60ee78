"""Classifies table cells as codes or text, and headers by their words."""

import re
from collections.abc import Callable, Sequence

from melt_plugin.common.io.identifiers import is_iri
from melt_plugin.graph.parsing.cells import is_empty

#: Header words that announce a column of names, in descending order of preference.
LABEL_WORDS = (
    *("label", "preflabel", "title", "term", "heading", "name", "description", "desc", "text"),
    *("bezeichnung", "benennung", "titel", "libellé", "libelle", "intitulé", "nom", "nombre", "descripción"),
)
#: Header words that announce a column of ids, in descending order of preference.
ID_WORDS = ("code", "id", "uri", "iri", "identifier", "key", "ref", "number", "num", "no", "nr")

_CODE = re.compile(r"(?=\D*+\d)([\w./:+*#-]{1,40}|([A-Z]?[\d.-]++ ?){2,8})|[A-Z]{1,3}|[IVX]{4,5}")
_LETTERS = re.compile(r"[^\W\d_]{2}|[\u2e80-\ud7ff]")
_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W\d_]+")
_MAX_HEADER_WORDS = 6


def is_code(cell: str) -> bool:
    """Return whether `cell` is an IRI or resembles 0111, A01.2, "0101 21" or the section letter C."""
    return _CODE.fullmatch(cell) is not None or is_iri(cell.removeprefix("<"))


def is_code_column(values: Sequence[str]) -> bool:
    return _measure_fraction(values, is_code) >= 0.8


def is_text_column(values: Sequence[str]) -> bool:
    return _measure_fraction(values, lambda cell: bool(_LETTERS.search(cell)) and not is_code(cell)) > 0.5


def split_header(header: str) -> list[str]:
    """Return the lower-case words of `header`, also of "accountNum" and "Account_Num"."""
    return _WORD_BOUNDARY.sub(" ", header).lower().split()


def rank_header(header: str, known_words: Sequence[str]) -> int | None:
    """Return the lowest index in `known_words` of a word of `header`, or None. A sentence is no header."""
    words = split_header(header)
    ranks = (rank for rank, word in enumerate(known_words) if word in words)
    return next(ranks, None) if len(words) <= _MAX_HEADER_WORDS else None


def has_header_word(cells: Sequence[str]) -> bool:
    return any(rank_header(cell, LABEL_WORDS + ID_WORDS) is not None for cell in cells)


def _measure_fraction(values: Sequence[str], predicate: Callable[[str], bool]) -> float:
    filled = [value for value in values[:300] if not is_empty(value)] or list(filter(None, values))
    return sum(map(predicate, filled)) / max(len(filled), 1)
