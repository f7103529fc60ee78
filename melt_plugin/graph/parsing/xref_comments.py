"""Classifies the exactness of a cross-reference from a comment such as "MONDO:equivalentTo"."""

import re
from functools import lru_cache

_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")
# NTBT and BTNT are the thesaurus codes for narrower and broader.
_INEXACT = re.compile(
    r"\b(related|close|broad(er)?|narrow(er)?|wider|sibling|(sub|super) ?class|subsume[sd]|ntbt|btnt"
    r"|similar|partial|approximate|(in|non ?|not )(exact|equivalent))\b"
)
_EXACT = re.compile(r"\b(exact|equivalent|equivalence|same as)\b")


def classify_exactness(comment: str) -> bool | None:
    """Return True for exact, False for inexact, and None if unstated, as in the source id "OMIM:176100"."""
    return None if comment[-2:].isdigit() else _classify_by_keywords(comment)


@lru_cache(maxsize=1024)
def _classify_by_keywords(comment: str) -> bool | None:
    words = _WORD_BOUNDARY.sub(" ", comment).lower()
    return False if _INEXACT.search(words) else True if _EXACT.search(words) else None
