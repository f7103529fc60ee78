"""Language detection for entity names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import batched
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray

from melt_plugin.graph import Graph, Origin
from melt_plugin.preprocess.lexical_resources import Trait, load_lexical_resources
from melt_plugin.preprocess.normalization.names import ENGLISH
from melt_plugin.preprocess.normalization.tokenization import get_base_form, normalize_name

#: The number of evenly spaced untagged names passed to the detector.
_SAMPLE_SIZE = 300
#: Text without accents counts as English below this length.
_MIN_DETECTION_LENGTH = 40
#: Text with this fraction of dictionary words is English, unless more than the second fraction of its words
#: is not ASCII. French reaches about a third.
_MIN_ENGLISH_FRACTION, _MAX_NON_ASCII_FRACTION = 0.45, 0.1
#: Proper names resemble some language as a whole, but their chunks of this many words disagree. In Latin
#: script, a language needs this probability for the whole text, and this fraction of the chunks.
_CHUNK_WORD_COUNT = 6
_MIN_PROBABILITY, _MIN_CHUNK_AGREEMENT = 0.5, 0.35
#: Names in other scripts are left untagged if they are at most this fraction of a graph's names, so that a
#: few symbols do not load the detector.
_NEGLIGIBLE_FRACTION = 0.001
#: No translation is needed if this fraction of each graph's named entities has a name in one language.
_MIN_COMMON_FRACTION = 0.9
_LATIN = re.compile("[A-Za-z]")
_LETTERS = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class Languages:
    #: For each graph, the language of each row of its names.
    name_tags: Sequence[NDArray[np.str_]]
    #: The fraction of named entities with an English name, in the graph where it is lower.
    english_fraction: float
    #: A language in which nearly all named entities of every graph have a name, or None.
    common_language: str | None = None

    @classmethod
    def from_graphs(cls, graphs: Sequence[Graph], declared: Sequence[str | None] = (None, None)) -> Self:
        tags = list(map(_assign_language_tags, graphs, declared))

        def compute_fraction(language: str) -> float:
            return min(map(partial(_compute_language_fraction, language), graphs, tags))

        candidates, counts = np.unique(tags[0][graphs[0].names_matchable], return_counts=True)
        main_language = str(candidates[counts.argmax()]) if len(counts) else "en"
        is_common = compute_fraction(main_language) >= _MIN_COMMON_FRACTION
        return cls(tags, compute_fraction("en"), main_language if is_common else None)

    @property
    def is_english(self) -> bool:
        """Whether English-specific rules apply to the English names."""
        return self.english_fraction >= 0.5

    @property
    def is_multilingual(self) -> bool:
        """Whether enough entities lack an English name to justify the multilingual encoder."""
        return self.english_fraction < _MIN_COMMON_FRACTION

    def get_ids(self, side: int) -> NDArray[np.int64]:
        """Return the language id of each name of graph `side`."""
        tags, side_tags = np.unique(np.concatenate(self.name_tags)), self.name_tags[side]
        return np.where(side_tags == "en", ENGLISH, ENGLISH + 1 + np.searchsorted(tags, side_tags))


def _assign_language_tags(graph: Graph, declared: str | None) -> NDArray[np.str_]:
    """Return each name's own tag, else `declared`, else the language detected for names of its script and
    origin.
    """
    tags: NDArray[np.str_] = np.array(list(map(_get_primary_subtag, graph.languages)), dtype="U3")[
        graph.names[:, 3]
    ]
    texts = [graph.texts[text_id] for text_id in graph.names[:, 2].tolist()]
    other_script = np.array([not text.isascii() and not _LATIN.search(text) for text in texts], dtype=bool)
    local = graph.names[:, 1] == Origin.LOCAL_NAME
    if not declared and (other_script & (tags == "")).sum() <= _NEGLIGIBLE_FRACTION * len(tags):
        tags[other_script & (tags == "")] = "und"
    for group in (other_script, local, ~local):
        untagged = group & (tags == "")
        rows = graph.names[untagged & graph.names_matchable]
        sample = rows[:: len(rows) // _SAMPLE_SIZE + 1, 2]
        tags[untagged] = (
            _get_primary_subtag(declared)
            if declared
            else _detect_language([graph.texts[text] for text in sample])
        )
    return tags


def _compute_language_fraction(language: str, graph: Graph, languages: NDArray[np.str_]) -> float:
    matchable = graph.names_matchable
    named_count, language_count = (
        len(np.unique(graph.names[rows, 0])) for rows in (matchable, matchable & (languages == language))
    )
    return language_count / named_count if named_count else 1.0


def _get_primary_subtag(tag: str) -> str:
    code = tag.lower().replace("_", "-").partition("-")[0][:3]
    # Latin is the language of English scientific names too.
    return {"eng": "en", "la": "en", "und": ""}.get(code, code)


def _detect_language(names: list[str]) -> str:
    """Return the language code of `names`, or "en" if they are in Latin script and in no clear language."""
    words = _LETTERS.findall(" ".join(map(normalize_name, names)).lower())
    latin_words = [word for word in words if _LATIN.search(word)]
    if 2 * len(latin_words) < len(words):
        return _get_primary_subtag(_load_detector().classify(" ".join(words))[0])
    words, text = latin_words, " ".join(latin_words)
    is_short = len(text) < _MIN_DETECTION_LENGTH
    has_few_accents = sum(not word.isascii() for word in words) <= _MAX_NON_ASCII_FRACTION * len(words)
    # In a short text, one eponym or loanword exceeds the limit on accents.
    if (is_short and has_few_accents) or (
        (is_short or has_few_accents) and _compute_dictionary_fraction(words) >= _MIN_ENGLISH_FRACTION
    ):
        return "en"
    code, probability = _load_detector().classify(text)
    votes = [_load_detector().classify(" ".join(chunk))[0] for chunk in batched(words, _CHUNK_WORD_COUNT)]
    is_clear = probability >= _MIN_PROBABILITY and votes.count(code) >= _MIN_CHUNK_AGREEMENT * len(votes)
    return _get_primary_subtag(code) if is_clear else "en"


@cache
def _load_detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    detector = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # The three-letter codes are mostly close relatives, such as Wu Chinese, that win on short names.
    detector.set_languages([code for code in detector.labels if len(code) == 2])
    return detector


def _compute_dictionary_fraction(words: list[str]) -> float:
    resources = load_lexical_resources(torch.device("cpu"))
    word_ids = resources.get_word_ids([get_base_form(word) for word in words if len(word) > 3])
    return float(resources.has_trait(word_ids, Trait.ORDINARY).sum()) / max(1, len(word_ids))
