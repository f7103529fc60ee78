"""Synthetic compounds of common WordNet words, since WordNet lists few.

Adding the same word to two synonyms gives synonyms, and adding it to two similar non-synonyms gives
non-synonyms.
"""

import random
from collections import defaultdict
from itertools import combinations

from rapidfuzz.distance import Indel, Prefix
from sources import Dictionary

from melt_plugin.matching.word_model.network import NameRelation
from melt_plugin.preprocess.lexical_resources import Relation, Trait

#: The minimum frequency of a word used in compounds.
_MIN_WORD_COUNT = 3


def list_common_words(dictionary: Dictionary) -> list[str]:
    return sorted(
        word
        for word, traits in dictionary.traits.items()
        if traits & Trait.ORDINARY and dictionary.counts[word] >= _MIN_WORD_COUNT and len(word) > 2
    )


def find_same_stem_pairs(dictionary: Dictionary) -> list[tuple[str, str]]:
    """Return noun pairs that differ only in their suffixes, and by more than a typo: "silica" and
    "silicosis".

    Many are out of vocabulary, so the model learns that similar spelling does not make unknown words
    synonyms.
    """
    by_prefix = defaultdict(list)
    for word, traits in sorted(dictionary.traits.items()):
        if traits & (Trait.NOUN | Trait.ADJECTIVE | Trait.VERB) == Trait.NOUN and len(word) > 5:
            by_prefix[word[:5]].append(word)
    synonyms = Relation.SYNONYM | Relation.SOMETIMES_SYNONYM | Relation.RARELY_SYNONYM
    return [
        pair
        for words in by_prefix.values()
        for pair in combinations(words, 2)
        if Prefix.similarity(*pair) >= min(map(len, pair)) - 2 and Indel.distance(*pair) >= 3
        if not dictionary.relations.get(pair, 0) & synonyms
    ]


def generate_synthetic_pairs(
    dictionary: Dictionary, similar_pairs: list[tuple[str, str]], names: list[str], count: int
) -> list[tuple[str, str, NameRelation]]:
    """Return about `count` labelled name pairs.

    `similar_pairs` are common words with similar vectors, and `names` come from the domain ontologies.
    """
    rng, traits, words = random.Random(0), dictionary.traits, list_common_words(dictionary)
    part_of_speech_flags = Trait.NOUN | Trait.ADJECTIVE | Trait.VERB
    nouns = [word for word in words if traits[word] & part_of_speech_flags == Trait.NOUN]
    modifiers = [word for word in words if traits[word] & (Trait.NOUN | Trait.ADJECTIVE)]
    heads = rng.choices(nouns, [dictionary.counts[noun] ** 0.7 for noun in nouns], k=count)
    noun_set, common = (
        {word for word in traits if traits[word] & part_of_speech_flags == Trait.NOUN},
        set(words),
    )

    def find_related(required: Relation, excluded: Relation = Relation(0)) -> list[tuple[str, str]]:  # noqa: B008
        results = dictionary.relations.items()
        return [
            pair for pair, flags in results if flags & required and not flags & excluded and common >= {*pair}
        ]

    def sample_template(pair: tuple[str, str]) -> str:
        if (random_value := rng.random()) < 0.1:
            return "{}"
        if noun_set >= {*pair} and random_value < 0.5:
            return rng.choice(modifiers) + " {}"
        return "{} " + " ".join(rng.choices(heads, k=rng.choice([1, 1, 2])))

    synonyms = Relation.SYNONYM | Relation.SOMETIMES_SYNONYM
    # One stem with two endings is often one word, as in "ship" and "shipping", unless both are nouns.
    distinct = [pair for pair in similar_pairs if pair[0][:4] != pair[1][:4] or noun_set >= {*pair}]
    unrelated = [pair for pair in distinct if (min(pair), max(pair)) not in dictionary.relations]
    derived = [pair for pair in find_related(Relation.DERIVED, synonyms) if noun_set >= {*pair}]
    frequent_synonyms, rare_synonyms = (
        find_related(Relation.SYNONYM),
        find_related(Relation.RARELY_SYNONYM, synonyms),
    )
    mixture = (
        (0.11, frequent_synonyms, NameRelation.SAME),
        (0.11, find_related(Relation.SOMETIMES_SYNONYM), NameRelation.SAME),
        (0.03, find_related(Relation.PERTAINS), NameRelation.SAME),
        (0.02, rare_synonyms, NameRelation.SAME),
        (0.02, rare_synonyms, NameRelation.OTHER),
        (0.05, find_related(Relation.OPPOSITE), NameRelation.OTHER),
        (0.03, derived, NameRelation.OTHER),
        (0.04, find_same_stem_pairs(dictionary), NameRelation.OTHER),
        (0.41, unrelated, NameRelation.OTHER),
        (0.03, find_related(Relation.NARROWER, synonyms), NameRelation.NARROWER),
        (0.03, find_related(Relation.BROADER, synonyms), NameRelation.BROADER),
    )
    results = []
    for fraction, pairs, label in mixture:
        for pair in rng.choices(pairs, k=round(fraction * count)):
            first, second = map(sample_template(pair).format, pair)
            if rng.random() < 0.1:
                first, second = (
                    f"{word} {name}"
                    for word, name in zip(rng.choice(frequent_synonyms), (first, second), strict=True)
                )
            results.append((first, second, label))
    for _ in range(round(0.07 * count)):
        name = " ".join([*rng.sample(modifiers, rng.choice([0, 1, 1, 2])), rng.choice(nouns)])
        results.append((f"{rng.choice(modifiers)} {name}", name, NameRelation.NARROWER))
        results.append((f"{name} {rng.choice(heads)}", name, NameRelation.OTHER))
    # Appending a random noun changes the meaning of a name, however long and rare the name is.
    for name in rng.sample(names, round(0.08 * count)):
        results.append((f"{name} {rng.choice(heads)}", name, NameRelation.OTHER))
    return results
