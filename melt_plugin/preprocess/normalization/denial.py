"""The words that a name denies: "smoker" in "never smoker", and "rash" in "rash, not present"."""

import re
from functools import lru_cache

from melt_plugin.preprocess.normalization.tokenization import extract_content_words, tokenize_text

_FINDING = r"(?:present|found|detected|seen|observed|reported|identified|confirmed|noted|evident|reactive)"
#: A marker that ends a name denies the clause before it.
_POSTFIX = (
    r"([^,;(\[]+?)(?:\s*[,;:=(\[]\s*|\s+(?:-\s+)?)"
    r"(?:neg(?:ative)?|absent|no|none|nil|never|denied|excluded|false|undetected|free|ruled out"
    rf"|not {_FINDING}|non-?reactive)[)\].\s]*$"
)
#: These deny the rest of their clause.
_PREFIX = (
    r"\b(?:no(?!\.? ?\d)|not(?! otherwise| elsewhere| specified)|never|nil|without|w/o|den(?:ies|ied|y)"
    r"|absent|(?:absence|lack|free|exclusion) of|free from|neg(?:ative)? for|rule[sd]? out|except|excluding)"
    r"\s+([^,;:()\[\]]+?)(?=\s(?:but|with)\s|[,;:()\[\]]|$)"
)
#: These deny one word.
_AFFIX = r"\bnon[- ]?(\w{3,})|(\w+)[- ](?:free|negative)\b|(\w+)[-\u2212](?=\s|$|(?<=\d.)(?-i:[A-Z]))"
_DENIAL = re.compile(f"(?:^|(?<=[,;(\\[])){_POSTFIX}|{_PREFIX}|{_AFFIX}", re.I)


def contradicts(first: str, second: str) -> bool:
    """Return whether one of two names denies something that the other affirms."""
    sides = _split_by_polarity(first), _split_by_polarity(second)
    return any(
        not denied.isdisjoint(other_affirmed) or bool(denied and not affirmed and not other_denied)
        for (affirmed, denied), (other_affirmed, other_denied) in (sides, sides[::-1])
    )


@lru_cache(maxsize=2**14)
def _split_by_polarity(name: str) -> tuple[frozenset[str], frozenset[str]]:
    """Return the words that `name` affirms, and those that it only denies."""
    denied_text = " ".join(
        filter(None, (group for match in _DENIAL.finditer(name) for group in match.groups()))
    )
    affirmed, denied = (
        frozenset(extract_content_words(tokenize_text(text)))
        for text in (_DENIAL.sub(" ", name), denied_text)
    )
    return affirmed, denied - affirmed
