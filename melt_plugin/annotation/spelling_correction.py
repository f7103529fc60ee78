"""Corrects query words to the ontology's spelling. Each word is corrected independently of the list."""

import re
from collections.abc import Sequence
from itertools import compress

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from melt_plugin.preprocess.lexical_resources import LexicalResources, Trait
from melt_plugin.preprocess.normalization.tokenization import get_base_form
from melt_plugin.preprocess.normalization.variants import find_spelling_variants
from melt_plugin.preprocess.normalization.words import Words

_WORD = re.compile(r"[^\W\d_]+")
_ADJACENT_WORDS = re.compile(r"\b([^\W\d_]+)[ -](?=([^\W\d_]{3,}))")
#: A possessive whose apostrophe was lost in an export.
_POSSESSIVE = re.compile(r"(?<=[^\W\d_]{3}) s\b(?= \w)")
#: An unknown word may have one typo from the first length, and two from the second.
_MIN_LENGTHS_FOR_TYPOS = (5, 9)
#: With two typos, this many leading letters must match: "hyper" is not "hypo".
_EXACT_PREFIX_LENGTH = 5
#: The reliability of correcting two typos, or one in a technical word: heptanal is not heptanol.
_UNCERTAIN_RELIABILITY = 0.75


def correct_spelling(
    texts: Sequence[str], words: Words, knowledge: LexicalResources
) -> list[tuple[str, float]]:
    """Return (corrected text, reliability) per text, fixing spelling variants, split words and typos."""
    vocabulary = set(words.vocabulary)

    def join_compound(match: re.Match[str]) -> str:
        return match[1] if get_base_form((match[1] + match[2]).lower()) in vocabulary else match[0]

    texts = [_ADJACENT_WORDS.sub(join_compound, _POSSESSIVE.sub("", text)) for text in texts]
    forms = {word: get_base_form(word) for word in _WORD.findall(" ".join(texts).lower())}
    base_forms = sorted(set(forms.values()))
    corrections = {
        old: (new, 1.0) for old, new in find_spelling_variants(base_forms, vocabulary, knowledge).items()
    }
    corrections |= _correct_typos(
        [word for word in base_forms if word not in corrections and word not in vocabulary], words, knowledge
    )
    corrections_by_word = {word: corrections[form] for word, form in forms.items() if form in corrections}
    return [
        (
            _WORD.sub(lambda word: corrections_by_word.get(word[0].lower(), (word[0], 1))[0], text),
            min(
                (
                    corrections_by_word[word][1]
                    for word in _WORD.findall(text.lower())
                    if word in corrections_by_word
                ),
                default=1,
            ),
        )
        for text in texts
    ]


def _correct_typos(
    unknown_words: list[str], words: Words, knowledge: LexicalResources
) -> dict[str, tuple[str, float]]:
    """Map each word in no dictionary to (nearest ontology word, reliability). Ties go to the commonest."""
    rarity, corrections = words.rarity.tolist(), {}
    for word in compress(
        unknown_words, (knowledge.get_word_ids(unknown_words) == knowledge.unknown_word_id).tolist()
    ):
        max_distance = sum(len(word) >= length for length in _MIN_LENGTHS_FOR_TYPOS)
        # The ontology's vocabulary is stored without the plural s.
        candidates = (
            (distance, rarity[word_index], correction)
            for query in ({word, word.removesuffix("s")} if max_distance else ())
            for correction, distance, word_index in extract(
                query, words.vocabulary, scorer=OSA.distance, score_cutoff=max_distance, limit=None
            )
            if correction.startswith(word[: 1 if distance < 2 else _EXACT_PREFIX_LENGTH])
        )
        if nearest := min(candidates, default=None):
            distance, _, correction = nearest
            is_reliable = (
                distance < 2
                and knowledge.has_trait(knowledge.get_word_ids([correction]), Trait.ORDINARY).item()
            )
            corrections[word] = correction, 1 if is_reliable else _UNCERTAIN_RELIABILITY
    return corrections
