"""The words by which a classification's label lists several things, or names a remainder."""

import re
from itertools import pairwise

from melt_plugin.preprocess.normalization.tokenization import get_base_form, tokenize_text

#: "Other candles", "Candles n.e.c.", "Candles, except church candles".
RESIDUAL_MARKER = re.compile(
    r"\b(?:other|miscellaneous|except|excluding|excl|not elsewhere|n\.?e\.?c|remaining"
    r"|sonstige[mnrs]?|andere[mnrs]?|übrige[mnrs]?|a\. ?n\. ?g|autres?|n\.c\.a|otr[oa]s?|altr[eio])\b",
    re.I,
)
_LIST_SEPARATOR = re.compile(r"[,;]?\s(?:and/or|and|or|&|und|oder|sowie|et|ou)\s|[,;]\s", re.I)


def list_conjuncts(label: str) -> list[str]:
    """Return the words next to a list separator: "ferry" and "tram" in "Ferry and tram transport"."""
    items = [tokenize_text(item) for item in _LIST_SEPARATOR.split(label)]
    return [get_base_form(word) for left, right in pairwise(items) for word in left[-1:] + right[:1]]
