"""Extracts the local names of IRIs, and filters out opaque identifiers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

_DIGITS = re.compile(r"\d+")
_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}|[^\W\d_a-zA-Z]")
_CASE_TRANSITION = re.compile(r"[a-z][A-Z]|\d[a-zA-Z]")
#: Always an opaque identifier, whatever its namespace contains; for example Q2643287.
_SERIAL_ID = re.compile(r"[A-Za-z]{1,2}\d{5,}")
#: The maximum number of evenly spaced local names from which a namespace is classified.
_SAMPLE_SIZE = 1000


def split_iri(iri: str) -> tuple[str, str]:
    """Return the namespace and the local name of `iri`."""
    iri = iri.rstrip("/#")
    split_offset = max(iri.rfind("#"), iri.rfind("/")) + 1
    local_name = iri[split_offset:]
    # A colon after a lower-case prefix ends a namespace too; after a title it is punctuation.
    prefix, colon, rest = local_name.rpartition(":")
    if colon and rest and (not split_offset or (prefix.isascii() and prefix.islower() and rest[0] != "_")):
        return iri[: -len(rest)], rest
    return iri[:split_offset], local_name


def extract_local_names(iris: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Yield (id, local name) for the names that are words. `iris` has (id, IRI) pairs sorted by IRI.

    Each namespace is classified as a whole: "Apollo_11" is a name among names, and "Item_11" a code among
    codes. In a namespace of codes, only names that are clearly words are yielded.
    """
    namespaces = defaultdict(list)
    for node, iri in iris:
        namespace, local_name = split_iri(iri)
        namespaces[namespace].append((node, unquote(local_name)))
    for members in namespaces.values():
        sample = [local_name for _, local_name in members[:: len(members) // _SAMPLE_SIZE + 1]]
        lengths = Counter(len(local_name) for local_name in sample if local_name.isascii())
        if len(sample) >= 8 and max(lengths.values(), default=0) >= 0.8 * len(sample):
            continue
        mostly_codes = 2 * sum(map(_is_code, sample)) > len(sample)
        mostly_numbered = 2 * len({_DIGITS.sub("", local_name) for local_name in sample}) <= len(sample)
        for node, local_name in members:
            is_opaque = (mostly_codes or mostly_numbered) and (
                _DIGITS.search(local_name) or _is_code(local_name)
            )
            if _LETTER.search(local_name) and not is_opaque and not _SERIAL_ID.fullmatch(local_name):
                yield node, local_name


def _is_code(local_name: str) -> bool:
    digit_count = sum(map(len, _DIGITS.findall(local_name)))
    word_char_count = sum(map(len, _WORD.findall(local_name)))
    looks_random = len(_CASE_TRANSITION.findall(local_name)) >= 3 and 3 * word_char_count < 2 * len(
        local_name
    )
    return looks_random or (
        digit_count > 0 and (word_char_count == 0 or (digit_count >= 3 and word_char_count < 3 * digit_count))
    )
