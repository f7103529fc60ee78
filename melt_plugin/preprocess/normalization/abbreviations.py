"""Expansion of initialisms using the inputs' own names."""

import re
from collections import Counter, defaultdict

import numpy as np

_TWO_CAPITALS = re.compile("[A-Z][A-Z]")
_INITIALS = re.compile(r"\b[A-Z]{2,4}\b")
_INITIALISM = re.compile(r"\b([A-Z]{2,6})s?\b")
_MINOR_WORD = re.compile(r" (?:of|the|and|for|to|in|on|&)(?= )")
#: Two random words have the same initial with a probability of about one in this many.
_EFFECTIVE_ALPHABET_SIZE = 15
#: The maximum expected number of names that spell out an initialism by chance.
_MAX_EXPECTED_COINCIDENCES = 0.2


def expand_initialisms(phrases: list[str]) -> dict[str, str]:
    """Map each of `phrases` with an unambiguous initialism to its expanded form.

    "PC member" maps to "program committee member" if more than one name, and most names with those initials,
    start with "program committee".
    """
    abbreviated = [
        text for text in filter(_TWO_CAPITALS.search, phrases) if " " in text and not text.isupper()
    ]
    initialisms = {match.lower() for text in abbreviated for match in _INITIALS.findall(text)}
    if not initialisms:
        return {}
    expansions: dict[str, Counter[str]] = defaultdict(Counter)
    texts = list({text.lower() for text in phrases if 1 <= text.count(" ") <= 3})
    for text, initials in zip(texts, _list_initials("\n".join(texts)), strict=False):
        for size in range(2, len(initials) + 1):
            if initials[:size] in initialisms and min(map(len, words := text.split()[:size])) > 2:
                expansions[initials[:size]][" ".join(words)] += 1
    unambiguous = {}
    for initials, counts in expansions.items():
        expansion, count = counts.most_common(1)[0]
        if count > 1 and 2 * count > counts.total():
            unambiguous[initials.upper()] = expansion
    expanded = {
        text: _INITIALS.sub(lambda match: unambiguous.get(match[0], match[0]), text) for text in abbreviated
    }
    return {text: expanded_text for text, expanded_text in expanded.items() if expanded_text != text}


def find_expansions(phrases: list[str], other_phrases: list[str]) -> dict[str, str]:
    """Map each of `phrases` with one initialism to the only one of `other_phrases` that spells it out.

    "HR manager" maps to "human resources manager", unless `other_phrases` has so many names of that form
    that the initials may agree by chance.
    """
    parts = {text: _INITIALISM.split(text) for text in filter(_TWO_CAPITALS.search, phrases)}
    parts = {text: split for text, split in parts.items() if len(split) == 3}
    if not parts:
        return {}
    lowered = "\n".join(other_phrases).lower().replace("-", " ")
    texts, word_counts = lowered.split("\n"), Counter(lowered.split())
    size_counts = Counter(text.count(" ") + 1 for text in set(texts))
    queries = defaultdict(list)
    for text, (before, initialism, after) in parts.items():
        before, after = before.lower().replace("-", " "), after.lower().replace("-", " ")
        competitor_count = min(
            map(word_counts.__getitem__, (before + after).split()), default=size_counts[len(initialism)]
        )
        if competitor_count <= _MAX_EXPECTED_COINCIDENCES * _EFFECTIVE_ALPHABET_SIZE ** len(initialism):
            letters = [word[0] for word in (*before.split(), *initialism.lower(), *after.split())]
            queries["".join(letters)].append((text, before, after))
    matches: dict[str, dict[str, str]] = defaultdict(dict)
    for variant in (lowered, _MINOR_WORD.sub("", lowered)):
        for initials, other, phrase in zip(_list_initials(variant), texts, other_phrases, strict=False):
            for text, before, after in queries.get(initials, ()):
                if other.startswith(before) and other.endswith(after):
                    matches[text][other] = phrase
    return {text: long_forms.popitem()[1] for text, long_forms in matches.items() if len(long_forms) == 1}


def _list_initials(lines: str) -> list[str]:
    """Return the initials of the words in each of the newline-separated `lines`."""
    letters = np.frombuffer(lines.encode("utf-32-le", "surrogatepass"), np.uint32)
    is_space, is_newline = letters == ord(" "), letters == ord("\n")
    follows_separator = np.append(True, is_space | is_newline)[:-1]
    initials = letters[follows_separator & ~is_space | is_newline]
    return initials.tobytes().decode("utf-32-le", "surrogatepass").split("\n")
