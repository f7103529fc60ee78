"""Parsing of values into keys: numbers and dates by value, and text by word."""

import html
import re
import unicodedata
from math import nan
from typing import NamedTuple

from melt_plugin.graph.parsing.cells import is_empty
from melt_plugin.preprocess.normalization.dates import Date, parse_date
from melt_plugin.preprocess.normalization.quantities import parse_quantity

_ACCENTS = re.compile("[\u0300-\u036f]")
_UNSPACED_SCRIPTS = "\u3040-\u30ff\u3400-\u9fff"
_COMBINING_SCRIPTS = "\u0900-\u0e4e"
#: Unlike a name, a value is compared without its signs: 404/659-0400 is 404-659-0400.
_WORDS = re.compile(rf"\d+|[{_UNSPACED_SCRIPTS}]|[{_COMBINING_SCRIPTS}]+|[^\W\d_{_UNSPACED_SCRIPTS}]+")
_SIGNS = re.compile(rf"[^\w\s{_COMBINING_SCRIPTS}]|_")
_DIGIT = re.compile(r"\d")
_PLACEHOLDERS = frozenset(
    {
        "unknown",
        "not known",
        "not available",
        "not applicable",
        "missing",
        "n/a",
        "n.a.",
        "none",
        "null",
        "0000-00-00",
    }
)
#: A decimal also gets keys rounded to these numbers of significant digits.
_SIGNIFICANT_DIGITS = (6, 4)
DATE_UNIT = "year"


class ParsedValue(NamedTuple):
    #: The key of the whole value, then those of its parts. A placeholder such as NA has none.
    keys: list[str]
    #: In lower case, and without accents and signs.
    normalized: str
    #: A number in its base unit, or a date in years.
    number: float = nan
    #: The base unit of `number`, `DATE_UNIT`, or empty.
    unit: str = ""
    #: Whether `keys[1:]` are the value's words. Otherwise they are less precise forms of the whole value.
    has_words: bool = False


def is_placeholder(text: str) -> bool:
    """Return whether `text` denotes a missing value."""
    return is_empty(text) or text.lower() in _PLACEHOLDERS or not _WORDS.search(text)


def parse_value(text: str, *, month_first: bool = False) -> ParsedValue:
    text = text.strip()
    if is_placeholder(text):
        return ParsedValue([], "")
    text = html.unescape(text).casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    has_digits = _DIGIT.search(text)
    if has_digits:
        if quantity := parse_quantity(text):
            return _encode_quantity(*quantity)
        if date := parse_date(text, month_first=month_first):
            return _encode_date(date)
    words = _WORDS.findall(text)
    if not words:
        return ParsedValue([], "")
    whole_key = "".join(words)
    # Digits with separators, such as 03-123-456, are one number.
    has_words = len(words) > 1 and not whole_key.isdigit()
    if has_digits:
        words = _normalize_numbers(words)
        whole_key = whole_key.lstrip("0") or "0"
    keys = [whole_key, *dict.fromkeys(words)] if len(words) > 1 else [whole_key]
    return ParsedValue(keys, " ".join(_SIGNS.sub("", text).split()), nan, "", has_words)


def _normalize_numbers(words: list[str]) -> list[str]:
    """Strip leading zeros, and mark a repeated number, so that "Flat 1, 1 Elm Road" keeps both."""
    words = [word.lstrip("0") or "0" for word in words]
    if len(set(words)) == len(words):
        return words
    first_indices = {word: index for index, word in reversed(list(enumerate(words)))}
    return [word + "#" * (word.isdigit() and first_indices[word] < index) for index, word in enumerate(words)]


def _encode_quantity(number: float, factor: float, unit: str) -> ParsedValue:
    value = number * factor
    keys = [f"{value:.15g}{unit}", f"{number:.15g}", f"{value:.15g}"]
    if not value.is_integer():
        keys += [f"{float(f'{value:.{digits}g}'):.15g}{unit}" for digits in _SIGNIFICANT_DIGITS]
    return ParsedValue(list(dict.fromkeys(keys)), _SIGNS.sub("", keys[1]), value, unit)


def _encode_date(date: Date) -> ParsedValue:
    """Use the digits YYYYMMDD as the key, since many tables store dates that way."""
    day = f"{date.year}{date.month:02}{date.day:02}"
    keys = [f"{day} {date.time}"] * bool(date.time) + [day, str(date.year)]
    return ParsedValue(keys, day, date.year + (date.month - 1) / 12 + (date.day - 1) / 372, DATE_UNIT)
