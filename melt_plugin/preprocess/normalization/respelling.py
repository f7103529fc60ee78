"""Rewrites one graph's phrases in the spelling of the other graph."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from operator import not_

from melt_plugin.preprocess.normalization.tokenization import tokenize_text

_WORD = re.compile(r"[^\W\d_]+")
_WORD_SEPARATOR = re.compile(r"[ -](?<=[a-z].)(?=[a-z]{2})")


@dataclass(frozen=True)
class PhraseList:
    """Distinct phrases. Each distinct space-separated chunk is processed once."""

    texts: list[str]

    @cached_property
    def _words_by_chunk(self) -> dict[str, list[str]]:
        return {chunk: _WORD.findall(chunk.lower()) for chunk in set(" ".join(self.texts).split())}

    @cached_property
    def words(self) -> set[str]:
        """The distinct words, in lower case."""
        return set().union(*self._words_by_chunk.values())

    @cached_property
    def _texts_by_letters(self) -> dict[str, str]:
        return dict(zip(_join_words(self.texts), self.texts, strict=False))

    def replace_words(self, replacements: Mapping[str, str]) -> dict[str, str]:
        """Map each text that contains a key of `replacements`, ignoring case, to its rewritten form."""
        changed = {
            chunk: _WORD.sub(lambda word: replacements.get(word[0].lower(), word[0]), chunk)
            for chunk, words in self._words_by_chunk.items()
            if not replacements.keys().isdisjoint(words)
        }
        is_unchanged = map(changed.keys().isdisjoint, map(str.split, self.texts)) if changed else ()
        return {
            text: " ".join(changed.get(chunk, chunk) for chunk in text.split())
            for text in compress(self.texts, map(not_, is_unchanged))
        }

    def find_variants(self, other: "PhraseList", replacements: Mapping[str, str]) -> dict[str, str]:
        """Map each text to the text of `other` that differs only by `replacements` and by word separators.

        A partial match is left to the views: an extra name for it would only add competitors.
        """
        respelled = self.replace_words(replacements)
        rows = [
            *(
                (letters, self._texts_by_letters[letters])
                for letters in self._texts_by_letters.keys() & other._texts_by_letters.keys()
            ),
            *zip(_join_words(list(respelled.values())), respelled, strict=False),
        ]
        return {
            text: variant
            for letters, text in rows
            if (variant := other._texts_by_letters.get(letters, text)).lower() != text.lower()
            and tokenize_text(variant) != tokenize_text(text)
        }


def _join_words(texts: list[str]) -> list[str]:
    """Return `texts` in lower case, without spaces and hyphens between words."""
    return _WORD_SEPARATOR.sub("", "\n".join(texts).lower()).split("\n")
