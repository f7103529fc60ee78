"""Trailing parentheticals, which are either a note on a name or a part of it."""

import re
from collections import Counter
from collections.abc import Iterable

from melt_plugin.preprocess.lexical_resources import LexicalResources, Trait
from melt_plugin.preprocess.normalization.special_tokens import is_special_token
from melt_plugin.preprocess.normalization.tokenization import (
    NEGATIONS,
    PREPOSITIONS,
    extract_content_words,
    tokenize_text,
)

_PARENTHETICAL = re.compile(r"(.*[^\s(\[])(\s*)([(\[])([^()\[\]]*)[)\]]")
_CODE = re.compile(
    r"(?:[A-Z][\w-]*[: ] ?)?[A-Z]\d\d[\d.]*(?: ?- ?[A-Z]?\d[\d.]*)?|[A-Z]\w+: ?\d+|\d{5,}"
    # A range of years.
    r"|\D{0,6}\d{3,4} ?[-\u2013] ?\d{3,4}\D{0,9}"
)
#: Reliability factors for a name stripped of a definite note, and of a noun that may be a note.
NOTE_RELIABILITY = 0.93
_POSSIBLE_NOTE_RELIABILITY = 0.85
#: A parenthetical noun that ends this many names is a tag, such as SNOMED's "(disorder)".
_MIN_TAG_COUNT = 3


def has_parenthetical(text: str) -> bool:
    return text.endswith((")", "]"))


def strip_notes(
    phrases: Iterable[str], resources: LexicalResources, *, are_terms: bool, english: bool
) -> dict[str, tuple[str, float]]:
    """Map each phrase with a removable parenthetical to the stripped phrase and its reliability factor.

    In a proper name a parenthetical only disambiguates. In a term (`are_terms`) it may narrow the meaning, as
    "(excluding melanoma)" does.
    """
    parsed = {
        text: match.groups()
        for text in phrases
        if has_parenthetical(text) and (match := _PARENTHETICAL.fullmatch(text))
    }
    counts = Counter(parenthetical for *_, parenthetical in parsed.values())
    words = {
        parenthetical: extract_content_words(tokenize_text(parenthetical)) or [""] for parenthetical in counts
    }
    last_word_ids = resources.get_word_ids([match[-1] for match in words.values()])
    is_modifier = dict(
        zip(words, resources.has_trait(last_word_ids, Trait.ADJECTIVE | Trait.VERB).tolist(), strict=True)
    )

    def get_reliability(name: str, space: str, bracket: str, parenthetical: str) -> float:
        if not NEGATIONS.isdisjoint(words[parenthetical]):
            return 0
        if (
            not are_terms
            or parenthetical == "s"
            or (space and (_CODE.fullmatch(parenthetical) or _is_abbreviation_of(parenthetical, name)))
        ):
            return NOTE_RELIABILITY
        if (not space and name[-1].isascii()) or any(
            map(is_special_token, filter(None, words[parenthetical]))
        ):
            return 0
        if bracket == "[" or not english or _is_abbreviation_of(name, parenthetical):
            return NOTE_RELIABILITY
        if is_modifier[parenthetical] or not PREPOSITIONS.isdisjoint(words[parenthetical]):
            return 0
        return NOTE_RELIABILITY if counts[parenthetical] >= _MIN_TAG_COUNT else _POSSIBLE_NOTE_RELIABILITY

    return {
        text: (parts[0], reliability)
        for text, parts in parsed.items()
        if (reliability := get_reliability(*parts))
    }


def extract_long_forms(phrases: Iterable[str]) -> dict[str, tuple[str, float]]:
    """Map each phrase of the form "ACRONYM (long form)" to the long form and its reliability factor."""
    parsed = (
        match for text in phrases if has_parenthetical(text) and (match := _PARENTHETICAL.fullmatch(text))
    )
    return {
        match[0]: (match[4], NOTE_RELIABILITY)
        for match in parsed
        if match[2] and _is_abbreviation_of(match[1], match[4])
    }


def _is_abbreviation_of(abbreviation: str, name: str) -> bool:
    letters = iter(name.upper())
    capitals = [letter for letter in abbreviation if letter.isupper()]
    return " " not in abbreviation and len(capitals) > 1 and all(letter in letters for letter in capitals)
