"""Query variants of a free-text term: in full, without parentheticals and boilerplate, and by segment."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from melt_plugin.preprocess.lexical_resources import LexicalResources
from melt_plugin.preprocess.normalization.parentheticals import (
    NOTE_RELIABILITY,
    has_parenthetical,
    strip_notes,
)
from melt_plugin.preprocess.normalization.tokenization import (
    PREPOSITIONS,
    extract_content_words,
    normalize_name,
    tokenize_text,
)


class Omission(IntEnum):
    """What a variant omits from its term, in increasing order of information lost."""

    NOTHING = 0
    #: Words that add no meaning, as in "asthma, unspecified" and "asthma (J45)".
    BOILERPLATE = 1
    #: Words that narrow the term: "other", a parenthetical or an exclusion.
    QUALIFIER = 2
    #: The other names in "dyspepsia / indigestion".
    ALTERNATIVE = 3
    #: The other segments of "gastritis and duodenitis".
    SEGMENT = 4


class QueryVariant(NamedTuple):
    text: str
    omission: Omission
    #: Whether the variant includes the start of the term.
    is_leading: bool = True
    #: Below 1 if it has a word whose spelling is uncertain.
    reliability: float = 1


#: What classifications append to an unspecified category, and to a residual one.
_BOILERPLATE = re.compile(
    r",\s*\w+ (?:unspecified|not specified)$"
    r"|\b(?:other (?:and|or) )?(?:unspecified|not otherwise specified)\b"
    r"|(?<=[ ,(\[])nos[)\]]?$",
    re.I,
)
_RESIDUAL_CATEGORY = re.compile(
    r"\b(?:other(?: specified)?|not elsewhere (?:classified|specified)|in \w+ classified elsewhere)\b"
    r"|(?<=[ ,(\[])n\.?e\.?c\.?[)\]]?$",
    re.I,
)
_EXCLUSION = re.compile(r"(?<=\w)[\s,]+(?:except|excluding|excl|without|not|other than)\b.*", re.I)
_PARENTHETICAL = re.compile(r"(?<!\S)[(\[]([^()\[\]]*)[)\]]")
_ALTERNATIVE = re.compile(r"\s*[/|]\s*(?=[^\W\d_]{2})|\s+or\s+", re.I)
_SEGMENT_SEPARATOR = re.compile(rf"\s+(?:and/or|and|&|-|\u2013)\s+|[,;:]\s+|{_ALTERNATIVE.pattern}", re.I)
_DANGLING_SEPARATORS = re.compile(
    r"^(?:[\s,;:/-]|and\b|or\b)+|(?:[\s,;:/]|\band|\bor|\bof)+$|[(\[][\s,]*[)\]]", re.I
)
#: Longer terms are truncated to this many characters.
MAX_TERM_LENGTH = 1000
_MAX_SEGMENTS = 6


def list_query_variants(term: str, knowledge: LexicalResources) -> list[QueryVariant]:
    """Return the distinct variants of `term`. The first is the term itself, unless it has no word."""
    variants: dict[tuple[str, ...], QueryVariant] = {}
    for variant in _generate_variants(normalize_name(term[:MAX_TERM_LENGTH]), knowledge):
        if words := extract_content_words(tokenize_text(variant.text)):
            variants.setdefault(tuple(words), variant)
    return list(variants.values())


def _generate_variants(full_text: str, knowledge: LexicalResources) -> Iterator[QueryVariant]:
    yield QueryVariant(full_text, Omission.NOTHING)
    notes = (
        strip_notes([full_text], knowledge, are_terms=True, english=True)
        if has_parenthetical(full_text)
        else {}
    )
    shortened, reliability = notes.get(full_text, (full_text, 0))
    without_boilerplate = _remove_pattern(
        _BOILERPLATE, shortened if reliability >= NOTE_RELIABILITY else full_text
    )
    yield QueryVariant(without_boilerplate, Omission.BOILERPLATE)
    without_residual = _remove_pattern(_RESIDUAL_CATEGORY, without_boilerplate)
    yield QueryVariant(without_residual, Omission.QUALIFIER)
    core = _remove_pattern(_EXCLUSION, _remove_pattern(_PARENTHETICAL, without_residual))
    yield QueryVariant(core, Omission.QUALIFIER)
    for parenthetical in _PARENTHETICAL.findall(full_text)[:_MAX_SEGMENTS]:
        if not any(
            pattern.search(f"x {parenthetical}") for pattern in (_EXCLUSION, _BOILERPLATE, _RESIDUAL_CATEGORY)
        ):
            yield QueryVariant(parenthetical, Omission.SEGMENT, is_leading=False)
    segments = list(filter(None, map(str.strip, _SEGMENT_SEPARATOR.split(core))))[:_MAX_SEGMENTS]
    if len(segments) > 1:
        omission = (
            Omission.ALTERNATIVE
            if _SEGMENT_SEPARATOR.findall(core) == _ALTERNATIVE.findall(core)
            else Omission.SEGMENT
        )
        for position, segment in enumerate(segments):
            yield from (
                QueryVariant(text, omission, position == 0)
                for text in _expand_segment(segment, position, segments)
            )


def _remove_pattern(pattern: re.Pattern[str], text: str) -> str:
    shorter, count = pattern.subn(" ", text)
    return " ".join(_DANGLING_SEPARATORS.sub("", shorter).split()) or text if count else text


def _expand_segment(segment: str, position: int, segments: list[str]) -> Iterator[str]:
    """Yield `segment`, alone and with shared words: "renal/kidney failure", "disorders of eye and ear"."""
    yield segment
    first, last = segments[0].split(), segments[-1].split()
    if position < len(segments) - 1 and len(last) > 1:
        yield " ".join([segment, *last[_find_preposition_end(last, 2) - 1 :]])
    if position > 0 and len(first) > 1:
        yield " ".join([*first[: _find_preposition_end(first, len(first) - 1)], segment])


def _find_preposition_end(words: list[str], default: int) -> int:
    """Return the index after the last inner preposition of `words`, or `default`."""
    positions = [position + 1 for position, word in enumerate(words[1:-1], 1) if word.lower() in PREPOSITIONS]
    return positions[-1] if positions else default
