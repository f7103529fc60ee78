"""Derives a hierarchy from codes that extend their parent's, such as 01, 011 and 0111."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

_MAX_CODE_LENGTH = 200
_SEPARATORS = " ./:_-"
_RANGE = re.compile(r"([A-Z]?\d+)[-\u2013]([A-Z]?\d+)")
_CHECK_DIGIT = re.compile(r"\d{4,}-\d")


def find_code_parents(codes: Sequence[str]) -> dict[str, str]:
    """Return the parent of each of `codes` that has one, or nothing if they are opaque ids.

    `codes` are in the order of the file, which tells 1.10 after 1.9 from 01.10 below 01.1.
    """
    distinct = [code for code in dict.fromkeys(codes) if 0 < len(code) <= _MAX_CODE_LENGTH]
    headings = _find_headings(distinct)
    numbered = [code for code in distinct if code not in headings]
    if len(numbered) < 2:
        return {}
    # The keys of a parent and its child are a prefix and its extension.
    keys = {code.rstrip(_SEPARATORS): code for code in numbered}
    if all(map(_CHECK_DIGIT.fullmatch, numbered)):
        keys = {code[:-2]: code for code in numbered}
    is_padded = len(set(map(len, keys))) == 1
    is_counted = _is_counted(list(keys))
    if is_padded:
        keys = (
            {key.rstrip("0" + _SEPARATORS): code for key, code in keys.items()}
            if _has_round_codes(list(keys))
            else {}
        )
    parents = {
        code: keys[prefix]
        for key, code in keys.items()
        if (prefix := _find_prefix(key, keys, whole_segments=is_counted and not is_padded))
    }
    min_length = min((len(key) for key in keys if not key.isalpha()), default=0)
    # Every code below the top level has a parent, give or take a few, unless the prefixes are coincidences.
    orphan_count = sum(len(key) > min_length and code not in parents for key, code in keys.items())
    heading_parents = _assign_headings([code for code in distinct if code not in parents], headings)
    orphan_count -= sum(not heading.isalpha() for heading in heading_parents.values())
    if orphan_count > (0.2 if is_padded or is_counted else 0.1) * len(parents):
        parents = {}
    return _assign_headings([code for code in distinct if code not in parents], headings) | parents


def _find_prefix(key: str, keys: dict[str, str], *, whole_segments: bool) -> str | None:
    lengths = range(len(key) - 1, 0, -1)
    prefixes = (
        key[:length]
        for length in lengths
        if not whole_segments or key[length] in _SEPARATORS or key[:length].isalpha()
    )
    return next((prefix for prefix in prefixes if prefix in keys), None)


def _is_counted(keys: list[str]) -> bool:
    """Return whether numbers in `keys` count up, so that 10 follows 9 and does not extend 1."""
    indices = {key: index for index, key in enumerate(keys)}
    for stem in (key[:-1] for key in keys if key.endswith("9") and not key[-2:-1].isdigit()):
        is_after_nine = indices.get(stem + "10", -1) > indices[stem + "9"]
        is_whole_number = not any(map(str.isdigit, stem)) and all(
            f"{stem}{n}" in indices for n in (8, 10, 11)
        )
        if is_after_nine or is_whole_number:
            return True
    return _measure_density(keys) > 0.7


def _has_round_codes(keys: list[str]) -> bool:
    """Return whether `keys`, all of one length, pad their upper levels with zeros, as 1000, 1100, 1110 do."""
    round_count = sum(key.replace(".", "").endswith("00") for key in keys)
    return round_count >= max(2, 0.04 * len(keys)) and _measure_density(keys) < 0.5


def _measure_density(keys: list[str]) -> float:
    """Return the fraction of the evenly spaced numbers in their range that `keys` use, if all are numbers."""
    stem = keys[0].rstrip("0123456789")
    if not all(key.startswith(stem) and key[len(stem) :].isdecimal() for key in keys):
        return 0
    numbers = sorted({int(key[len(stem) :]) for key in keys})
    if len(numbers) < max(3, len(keys)):
        return 0
    step = math.gcd(*(high - low for low, high in pairwise(numbers)))
    return len(numbers) / ((numbers[-1] - numbers[0]) // step + 1)


def _find_headings(codes: list[str]) -> dict[str, tuple[str, str] | None]:
    """Return the codes that group those after them: section letters (None), and ranges with their bounds."""
    headings: dict[str, tuple[str, str] | None] = {}
    letter_codes = [code for code in codes if code.isalpha()]
    for code, next_code in pairwise(codes):
        if (match := _RANGE.fullmatch(code)) and len(match[1]) == len(match[2]) and match[1] < match[2]:
            # 11-21 before 11-22 is a code of two segments. A range is followed by a code within it.
            next_bounds = [part[: len(match[1])] for part in re.split("[-\u2013]", next_code)]
            if match[1] <= next_bounds[0] <= next_bounds[-1] <= match[2]:
                headings[code] = match[1], match[2]
        elif code.isalpha() and code.isupper() and not next_code.isalpha() and not next_code.startswith(code):
            headings[code] = None
    # Letters that are all sorted before the numbers, or that occur at random, head nothing.
    is_sectioned = codes[:1] == letter_codes[:1] and sum(
        code in headings for code in letter_codes
    ) >= 0.8 * len(letter_codes)
    return {code: bounds for code, bounds in headings.items() if bounds or is_sectioned}


def _assign_headings(roots: list[str], headings: dict[str, tuple[str, str] | None]) -> dict[str, str]:
    """Return, for each of `roots`, the innermost preceding heading that covers it."""
    parents, open_headings = {}, list[str]()
    for code in roots:
        if code.isalpha():
            open_headings.clear()
        while open_headings and (bounds := headings[open_headings[-1]]):
            if bounds[0] <= code[: len(bounds[0])] <= bounds[1]:
                break
            open_headings.pop()
        if open_headings:
            parents[code] = open_headings[-1]
        if code in headings:
            open_headings.append(code)
    return parents
