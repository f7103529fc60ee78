"""Conversion of names to phrases, and of phrases to normalized words."""

import re
import unicodedata
from functools import lru_cache

from melt_plugin.preprocess.normalization.special_tokens import (
    GREEK_NAMES,
    NUMBER,
    SIGN,
    is_special_token,
    normalize_special_token,
    normalize_text,
)

_CAMEL_CASE_BOUNDARY = re.compile(
    rf"(?<=[a-z])(?=[A-Z][a-z]|[A-Z]{{2}})|(?<=[A-Z]{{2}})(?=[A-Z](?!{GREEK_NAMES})[a-z]{{2}})"
)
#: Scripts written without spaces are compared character by character.
_UNSPACED_SCRIPTS = "\u3040-\u30ff\u3400-\u9fff"
#: The scripts of India and Thailand write vowels as marks, which \w leaves out.
_COMBINING_SCRIPTS = "\u0900-\u0e4e"
_WORDS = re.compile(
    rf"{NUMBER}|[{_UNSPACED_SCRIPTS}]|[{_COMBINING_SCRIPTS}]+|[^\W\d_{_UNSPACED_SCRIPTS}]+|{SIGN}"
)
_ACCENTS = re.compile("(?<![=])[\u0300-\u036f]")
#: A possessive, "no." before a number, and phrases such as "not otherwise specified". None is a negation.
_IGNORED = re.compile(
    r"(?=['\u2019n])(?:['\u2019]s\b|\bno\.?(?= ?\d)|\bnot (?:otherwise specified|elsewhere classified))"
)
#: Most names contain only words, and skip the rules for special tokens.
_PLAIN_WORDS = re.compile(r"(?:[A-Za-z][a-z]*+(?:,? |-(?=[A-Za-z])|$))++")
_NEEDS_RULES = re.compile(r"not |i[ab]\b")

#: English function words, which are ignored.
FUNCTION_WORDS = frozenset({"an", "the", "of", "has", "have", "is", "are"})
PREPOSITIONS = frozenset({"of", "for", "in", "on", "to", "by", "at", "from", "with"})
NEGATIONS = frozenset({"no", "not", "non", "without", "except", "excluding", "excl"})

_BEFORE_ARTICLE = FUNCTION_WORDS | PREPOSITIONS | {"", "as"}
_PLURAL = re.compile(r"(?:(?<=ss|sh|ch)es|(?<=x)es|(?<=[a-z]{2}[^sui])s)$")


def normalize_name(name: str) -> str:
    """Split `name` at camel case and underscores: `hasFirst_name` becomes `has First name`."""
    name = unicodedata.normalize("NFKC", name)
    if " " not in name:
        name = _CAMEL_CASE_BOUNDARY.sub(" ", name)
    return " ".join(name.replace("_", " ").split())


def tokenize_text(text: str) -> list[str]:
    """Return the words and special tokens of `text`, in lower case and without accents."""
    if _PLAIN_WORDS.fullmatch(text) and not _NEEDS_RULES.search(lowered := text.lower()):
        return lowered.replace("-", " ").replace(",", "").split()
    text = normalize_text(text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return _WORDS.findall(_IGNORED.sub("", text))


@lru_cache(maxsize=2**17)
def get_base_form(token: str) -> str:
    """Return the singular of a word, or the canonical form of a special token."""
    if token.endswith("ies") and len(token) > 4:
        return token[:-3] + "y"
    return normalize_special_token(token) or (token if token == "trans" else _PLURAL.sub("", token))


def extract_content_words(token_list: list[str]) -> list[str]:
    """Return the distinct base forms in `token_list`, without function words.

    Repeated special tokens and negations are numbered.

    The last token is always kept: "part of" differs from "has part".
    """
    if "a" in token_list:
        windows = zip(["", *token_list], token_list, [*token_list[1:], "+"], strict=False)
        token_list = [
            token
            for before, token, after in windows
            if token != "a" or before not in _BEFORE_ARTICLE or is_special_token(get_base_form(after))
        ]
    words = [get_base_form(token) for token in token_list[:-1] if token not in FUNCTION_WORDS]
    words += map(get_base_form, token_list[-1:])
    if len(set(words)) == len(words):
        return words
    occurrences: dict[str, int] = {}
    distinct_words = []
    for word in words:
        occurrences[word] = occurrences.get(word, 0) + 1
        if occurrences[word] == 1 or is_special_token(word) or word in NEGATIONS:
            distinct_words.append(word if occurrences[word] == 1 else f"{word} {occurrences[word]}")
    return distinct_words
