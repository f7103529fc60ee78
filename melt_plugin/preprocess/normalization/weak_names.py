"""Detection of names that are weak evidence: acronyms and placeholders."""

import re

import numpy as np
from numpy.typing import NDArray

from melt_plugin.preprocess.lexical_resources import LexicalResources, Trait
from melt_plugin.preprocess.normalization.names import NameFlag
from melt_plugin.preprocess.normalization.tokenization import get_base_form

#: Placeholders for a missing name. Those in the capture group can be the label of a real class.
_PLACEHOLDER = re.compile(
    r"n/a|n\.a\.?|#n/a|null|nan|tb[acd]|todo|[-?.]+|(na|none|nil|unknown|other|not \w+)", re.I
)
_CAPITALS = re.compile(r"(?=(?:[^A-Z]*[A-Z]){2})(?!.*[a-z]{3})[\w&./-]{2,10}")
#: A name of this length can be an acronym's long form. An ordinary word this long is no acronym, even in
#: upper case.
_MIN_LONG_FORM_LENGTH = 6
_MAX_SYMBOL_LENGTH = 3


def detect_placeholders(texts: list[str]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Return masks of the `texts` that are invalid as synonyms, and also as labels.

    "Na" (sodium) is valid.
    """
    matches = [_PLACEHOLDER.fullmatch(text) if len(text) < 16 and text != "Na" else None for text in texts]
    return np.array(list(map(bool, matches)), bool), np.array(
        [bool(match and not match[1]) for match in matches], bool
    )


def compute_acronym_flags(
    texts: list[str], text_index: NDArray[np.int64], owner: NDArray[np.int32], resources: LexicalResources
) -> NDArray[np.int64]:
    """Return `NameFlag` values for one graph's name rows. `text_index` indexes `texts`."""
    length = np.fromiter(map(len, texts), np.int64, len(texts))
    word_indices = [index for index, name in enumerate(texts) if 1 < len(name) <= 10 and " " not in name]
    ids = resources.get_word_ids([get_base_form(texts[index].lower()) for index in word_indices])
    is_single_word, is_ordinary, is_known_acronym, is_capitalized = np.zeros((4, len(texts)), bool)
    is_single_word[word_indices] = True
    is_ordinary[word_indices] = resources.has_trait(ids, Trait.ORDINARY).cpu().numpy()
    is_known_acronym[word_indices] = resources.has_trait(ids, Trait.ACRONYM).cpu().numpy()
    is_capitalized[word_indices] = [_CAPITALS.fullmatch(texts[index]) is not None for index in word_indices]
    is_ordinary &= length > 2

    long_indices = np.flatnonzero(length > 10)[:200].tolist()
    is_upper_case_graph = 2 * sum(texts[index].isupper() for index in long_indices) > len(long_indices)
    is_short_form = (
        is_capitalized
        & ~(is_ordinary & (is_upper_case_graph | (length >= _MIN_LONG_FORM_LENGTH)))
        & ~(is_upper_case_graph & (length > 4))
    )
    # In a graph written in lower case, acronyms are in lower case too.
    is_short_form |= (
        is_single_word & ~is_ordinary & (length <= 4) & np.fromiter(map(str.islower, texts), bool, len(texts))
    )
    is_symbol = np.zeros(len(texts), bool)
    is_symbol[length <= _MAX_SYMBOL_LENGTH] = [
        text.lower() != text.upper() for text in texts if len(text) <= _MAX_SYMBOL_LENGTH
    ]
    is_short_form |= is_symbol & ~is_ordinary
    is_long_form = ((length >= _MIN_LONG_FORM_LENGTH) & ~is_short_form)[text_index]
    has_long_form = np.isin(owner, owner[is_long_form]) & is_short_form[text_index]
    is_acronym = has_long_form | (is_short_form & is_capitalized & is_known_acronym & is_ordinary)[text_index]
    # A short dictionary word is a symbol if it abbreviates a word of another name: "gal" for "gallon".
    is_candidate = (is_symbol & ~is_short_form)[text_index]
    long_rows = np.flatnonzero(is_long_form & np.isin(owner, owner[is_candidate]))
    prefixes = {
        (owner[row], word[:_MAX_SYMBOL_LENGTH])
        for row in long_rows
        for word in texts[text_index[row]].lower().split()
        if len(word) >= _MIN_LONG_FORM_LENGTH
    }
    has_long_form[is_candidate] = [
        (owner[row], texts[text_index[row]].lower()) in prefixes for row in np.flatnonzero(is_candidate)
    ]
    has_mixed_case = not (all(map(str.islower, texts)) or is_upper_case_graph)
    keeps_case = is_symbol[text_index] & (is_short_form[text_index] | has_long_form) & has_mixed_case
    flags: NDArray[np.int64] = is_acronym * NameFlag.ACRONYM + has_long_form * NameFlag.HAS_LONG_FORM
    return (
        flags + keeps_case * NameFlag.SYMBOL + (is_ordinary & ~is_capitalized)[text_index] * NameFlag.ORDINARY
    )
