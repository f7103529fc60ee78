"""Rejects text that is nested deeply enough to overflow the stack of a native parser."""

import re

import numpy as np

from melt_plugin.common.errors import InputError

# pyoxigraph's JSON-LD parser crashes the process at a depth between 1,000 and 5,000.
MAX_DEPTH = 256

_STRING = rb'"(?:[^"\\]++|\\.)*+"?'
_IRI_OR_COMMENT = rb"<[^<>\n]*+>|#[^\r\n]*+"

#: Per syntax, a pattern for the spans (strings, IRIs, comments) whose brackets are ignored.
JSON_IGNORED_SPANS = _STRING
FUNCTIONAL_IGNORED_SPANS = b"|".join((_STRING, _IRI_OR_COMMENT))
TURTLE_IGNORED_SPANS = b"|".join(
    (
        rb'"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?',
        rb"'''(?:[^'\\]++|\\.|'(?!''))*+(?:''')?",
        _STRING,
        _STRING.replace(b'"', b"'"),
        rb"\\.|<<\(",
        _IRI_OR_COMMENT,
    )
)


def check_nesting(document: bytes, ignored_spans: bytes, label: str) -> None:
    """Raise InputError if brackets outside matches of `ignored_spans` nest deeper than `MAX_DEPTH`."""
    # `<<(`, which opens a Turtle triple term, is matched only so that it is not parsed as an IRI.
    stripped = re.sub(ignored_spans, lambda match: b"(" if match[0] == b"<<(" else b"", document, flags=re.S)
    brackets = np.frombuffer(re.sub(rb"[^][(){}]+", b"", stripped), dtype=np.uint8)
    depths = np.where(np.isin(brackets, list(b"([{")), 1, -1).cumsum()
    if depths.max(initial=0) > MAX_DEPTH:
        raise InputError(
            f"{label}: brackets are nested more than {MAX_DEPTH} deep; export the file again in a flat form"
        )
