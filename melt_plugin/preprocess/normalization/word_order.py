"""Detection of names whose word order changes their meaning."""

import re

from melt_plugin.preprocess.normalization.special_tokens import is_special_token
from melt_plugin.preprocess.normalization.tokenization import PREPOSITIONS, get_base_form, tokenize_text

#: Words whose left and right operands have different roles.
_DIRECTIONAL_WORDS = PREPOSITIONS | {
    "into",
    "per",
    "than",
    "over",
    "under",
    "before",
    "after",
    "without",
    "not",
    "<",
    ">",
}
#: Punctuation and words that indicate an inverted name.
_INVERTED = re.compile(rf"[,;:(/]| - | (?:{'|'.join(_DIRECTIONAL_WORDS | {'and', 'or'})}) ", re.I)


def exchanges_roles(first: str, second: str) -> bool:
    """Return whether shared words exchange roles: "ER to Golgi" and "Golgi to ER", or "2-chloro-4-nitro" and
    "4-chloro-2-nitro".
    """
    first_words, second_words = (list(map(get_base_form, tokenize_text(text))) for text in (first, second))
    common = set(first_words) & set(second_words)
    first_words, second_words = (
        [word for word in side if word in common] for side in (first_words, second_words)
    )
    for connector in _DIRECTIONAL_WORDS & common:
        (before, after), (second_before, second_after) = (
            _split_at_connector(side, connector) for side in (first_words, second_words)
        )
        if before & second_after and after & second_before:
            return True
    templates = [
        ["" if is_special_token(word) else word for word in side] for side in (first_words, second_words)
    ]
    return (
        first_words != second_words
        and templates[0] == templates[1]
        and _tokenize_chunks(first) != _tokenize_chunks(second)
    )


def is_natural_order(text: str) -> bool:
    """Return whether the last noun of `text` is its head, as in "milk chocolate" but not "cancer, lung"."""
    return not _INVERTED.search(text)


def _split_at_connector(words: list[str], connector: str) -> tuple[set[str], set[str]]:
    """Return the words that occur only before `connector`, and only after it."""
    index = words.index(connector)
    before, after = set(words[:index]), set(words[index + 1 :])
    return before - after, after - before


def _tokenize_chunks(text: str) -> list[list[str]]:
    """Return the sorted token lists of the space-separated chunks, so that a special token moves with its
    noun.
    """
    return sorted(list(map(get_base_form, tokenize_text(chunk))) for chunk in text.split())
