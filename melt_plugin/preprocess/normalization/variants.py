"""Spelling variants and typos of the words of a vocabulary."""

import re
from collections import defaultdict
from itertools import compress

from melt_plugin.preprocess.lexical_resources import LexicalResources, Relation, Trait
from melt_plugin.preprocess.normalization.tokenization import get_base_form

#: Patterns and replacements for British spellings and irregular plurals.
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[ao]e(?=..)", "e"),
        (r"(?<=...[iy])s(?=e[dr]?$|ation|ing$)", "z"),
        (r"(?<=...)our", "or"),
        (r"(?<=[bt])re$", "er"),
        (r"ph", "f"),
        (r"(?<=og)ue$|(?<=am)me$|(?<=..ma)ta$|(?<=child)ren$", ""),
        (r"(?<=..en)ce$", "se"),
        (r"(?<=...)ae$", "a"),
        (r"(?<=...)i$", "us"),
        (r"(?<=....)a$", "um"),
        (r"(?<=...[sx])e$", "is"),
        (r"(?<=...us)e$|(?<=...o)e$", ""),
        (r"(?<=..)ice$", "ex"),
        (r"(?<=...)ice$", "ix"),
        (r"(?<=..)men$", "man"),
        (r"(?<=^[ft])ee(?=th?$)", "oo"),
        (r"(?<=[al])ve$", "f"),
    )
]
_ANY_RULE = re.compile("|".join(pattern.pattern for pattern, _ in _RULES))
_VARIANT_RELATIONS = (
    Relation.SYNONYM | Relation.SOMETIMES_SYNONYM | Relation.RARELY_SYNONYM | Relation.DERIVED
)
#: In a shorter word, a typo often produces another valid word.
_MIN_TYPO_LENGTH = 7


def find_respellings(
    own_words: set[str], other_words: set[str], resources: LexicalResources
) -> dict[str, str]:
    """Map each of `own_words` that is a spelling variant or typo of one of `other_words` to its base form."""
    own_forms, other_forms = set(map(get_base_form, own_words)), set(map(get_base_form, other_words))
    replacements = find_spelling_variants(sorted(own_forms), other_forms, resources)
    replacements |= _find_typos(own_forms - other_forms, other_forms, resources)
    return {word: replacements[form] for word in own_words if (form := get_base_form(word)) in replacements}


def find_spelling_variants(
    words: list[str], other_words: set[str], resources: LexicalResources
) -> dict[str, str]:
    candidates = [
        (word, variant)
        for word in filter(_ANY_RULE.search, words)
        for pattern, replacement in _RULES
        if (variant := pattern.sub(replacement, word)) != word and variant in other_words and len(variant) > 3
    ]
    first, second = (resources.get_word_ids([pair[end] for pair in candidates]) for end in (0, 1))
    # Two dictionary words, such as "poetic" and another, are variants only if the dictionary relates them.
    # Verbs are exempt ("analyses").
    are_distinct_words = resources.has_trait(first, Trait.ORDINARY) & resources.has_trait(
        second, Trait.ORDINARY
    )
    are_distinct_words &= resources.has_trait(first, Trait.NOUN | Trait.ADJECTIVE)
    related = resources.get_relations(first, second) & _VARIANT_RELATIONS != 0
    return dict(compress(candidates, (related | ~are_distinct_words).tolist()))


def _find_typos(own_words: set[str], other_words: set[str], resources: LexicalResources) -> dict[str, str]:
    """Map out-of-vocabulary `own_words` to the one of `other_words` that differs by a doubled, transposed or
    dropped letter.

    A dropped letter counts only for vocabulary words. The first and last letters are excluded, since distinct
    words often differ there.
    """
    unknown = {word for word in own_words if len(word) >= _MIN_TYPO_LENGTH and word not in resources.word_ids}
    corrections = defaultdict(set)
    for word in unknown:
        for index in range(1, len(word) - 2):
            prefix, letter, rest = word[:index], word[index], word[index + 1 :]
            if (
                other := prefix + (rest if letter == rest[0] else rest[0] + letter + rest[1:])
            ) in other_words:
                corrections[word].add(other)
    for word in resources.word_ids.keys() & other_words if unknown else ():
        for typo in unknown.intersection(
            [word[:index] + word[index + 1 :] for index in range(2, len(word) - 2)]
        ):
            corrections[typo].add(word)
    return {typo: words.pop() for typo, words in corrections.items() if len(words) == 1}
