"""Affixes that give a word another meaning than its stem's: negations and unit prefixes."""

import re

#: Words that deny what the rest of a name says, besides `tokenization.NEGATIONS`. In base form.
DENIALS = frozenset({"absent", "absence", "deny", "free", "lack", "lacking", "missing", "neither", "never"})

_NEGATED = re.compile(
    r"(?:non|un|in|im(?=[bmp])|il(?=l)|ir(?=r)|dis|anti|an(?=[aeiouh])|a(?![aeiou]))([a-z]{4,})|([a-z]{3,})less"
)
_SCALED = re.compile(r"(peta|tera|giga|mega|kilo|hecto|deci|centi|milli|micro|nano|pico|femto)([a-z]{3,})")


def split_affix(word: str) -> tuple[str, str]:
    """Return the stem of `word` and its affix: "not" for any negation, a unit prefix, or ""."""
    if match := _SCALED.fullmatch(word):
        return match[2], match[1]
    if match := _NEGATED.fullmatch(word):
        return match[1] or match[2], "not"
    return word, ""
