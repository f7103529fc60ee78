"""The words of each phrase, with their IDF weights."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from melt_plugin.compute.tensors.hashing import hash_integers
from melt_plugin.compute.tensors.pairs import pack_ids
from melt_plugin.compute.tensors.ragged import RaggedIndex, group_keys, max_by_group, sort_unique
from melt_plugin.preprocess.lexical_resources.thesaurus import hash_names, hash_words
from melt_plugin.preprocess.normalization.affixes import DENIALS, split_affix
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.special_tokens import is_special_token
from melt_plugin.preprocess.normalization.tokenization import (
    FUNCTION_WORDS,
    NEGATIONS,
    PREPOSITIONS,
    extract_content_words,
    get_base_form,
    tokenize_text,
)

#: The relative extra weight of the head noun.
_HEAD_NOUN_BONUS = 0.2


@dataclass(frozen=True)
class Words:
    vocabulary: list[str]
    #: Each phrase's words as vocabulary indices, and each word's weight in its phrase.
    word: Tensor
    weight: Tensor
    lists: RaggedIndex
    #: By word: whether it is a special token, a negation, or a preposition.
    is_special: Tensor
    is_negation: Tensor
    is_preposition: Tensor
    #: Phrases with the same words, in any order, have the same key.
    key: Tensor
    #: Each phrase's head noun, or -1.
    head: Tensor
    #: By word: its weight without the head noun bonus.
    rarity: Tensor

    @cached_property
    def spellings(self) -> NDArray[np.object_]:
        return np.array(self.vocabulary, dtype=object)

    @cached_property
    def length(self) -> Tensor:
        return torch.tensor(list(map(len, self.vocabulary)), dtype=torch.float32, device=self.word.device)

    @cached_property
    def hashes(self) -> Tensor:
        return hash_words(self.vocabulary, self.word.device)

    @cached_property
    def is_denial(self) -> Tensor:
        """By word: whether it is a negation, or denies as "absent" does."""
        return self.is_negation | torch.isin(self.hashes, hash_words(sorted(DENIALS), self.word.device))

    @cached_property
    def stems_and_affixes(self) -> Tensor:
        """The hashes of each word's stem and affix, of shape (2, words)."""
        parts = list(chain.from_iterable(map(split_affix, self.vocabulary)))
        return hash_words(parts, self.word.device).view(-1, 2).T

    @cached_property
    def initials(self) -> Tensor:
        return self.word.new_tensor([ord(word[0]) for word in self.vocabulary])

    @cached_property
    def phrase_hashes(self) -> Tensor:
        """The thesaurus lookup key of each phrase."""
        return hash_names(self.hashes[self.word], self.lists.flatten()[0], len(self.key))


def split_words(names: Names, *, head_nouns: bool = True) -> Words:
    def make_column(values: object) -> Tensor:
        return torch.from_numpy(np.array(values, dtype=np.int64)).to(names.owner.device)

    with torch.device("cpu"):
        vocabulary, *columns = _index_words(list(map(tokenize_text, names.phrases)))
    word, sizes, head = (column.to(names.owner.device) for column in columns)
    lists = RaggedIndex.from_sizes(sizes)

    row, entry = lists[names.phrase].flatten()
    entity_counts = torch.bincount(
        sort_unique(pack_ids(word[entry], names.owner[row])) >> 32, minlength=len(vocabulary)
    )
    rarity = torch.log1p((names.lists.sizes > 0).sum() / entity_counts.clamp(min=1))
    weight = rarity[word] * (1 + (word == head[lists.flatten()[0]]) * _HEAD_NOUN_BONUS * head_nouns)
    # A phrase without words, such as "?", equals only itself.
    phrase_ids = torch.arange(len(sizes), device=word.device)
    sums = (hash_integers(~phrase_ids) * (sizes == 0)).index_add_(0, lists.flatten()[0], hash_integers(word))
    distinct, group = group_keys(sums)
    _, key = group_keys(-max_by_group(-phrase_ids, group, len(distinct), -len(sizes))[group])
    is_special, is_negation, is_preposition = (
        make_column(list(map(predicate, vocabulary))).bool()
        for predicate in (is_special_token, NEGATIONS.__contains__, PREPOSITIONS.__contains__)
    )
    return Words(
        vocabulary,
        word,
        weight,
        lists,
        is_special,
        is_negation,
        is_preposition,
        key,
        head,
        rarity,
    )


def _index_words(token_lists: list[list[str]]) -> tuple[list[str], Tensor, Tensor, Tensor]:
    """Return the vocabulary, all phrases' `extract_content_words`, their counts, and the head nouns or -1.

    Each distinct token is processed once. A head noun is the last token before any inner preposition.
    """
    token_ids: defaultdict[str, int] = defaultdict(count().__next__)
    token = torch.from_numpy(
        np.fromiter(map(token_ids.__getitem__, chain.from_iterable(token_lists)), np.int64)
    )
    lists = RaggedIndex.from_sizes(torch.from_numpy(np.fromiter(map(len, token_lists), np.int64)))
    form_ids: defaultdict[str, int] = defaultdict(count().__next__)
    form = torch.tensor([form_ids[get_base_form(text)] for text in token_ids], dtype=torch.int64)[token]
    is_function_word, is_preposition, is_article = (
        torch.tensor([text in texts for text in token_ids], dtype=torch.bool)[token]
        for texts in (FUNCTION_WORDS, PREPOSITIONS, {"a"})
    )
    phrase, row = lists.flatten()
    is_last = row == (lists.starts + lists.sizes - 1)[phrase]
    precedes_preposition = (is_preposition & ~is_last).roll(-1) & ~is_last
    is_head = is_last | precedes_preposition
    head_row = -max_by_group(-row[is_head], phrase[is_head], len(token_lists), -len(row))
    head = torch.cat([form, torch.tensor([-1])])[head_row]

    # The few phrases with "a" or a repeated word need the rules that depend on position.
    is_content = is_last | ~is_function_word
    codes = pack_ids(phrase, form)[is_content].sort().values
    irregular = sort_unique(torch.cat([phrase[is_article], codes[1:][codes[1:] == codes[:-1]] >> 32]))
    irregular_rows = [
        (index, form_ids[text])
        for index in irregular.tolist()
        for text in extract_content_words(token_lists[index])
    ]
    regular_rows = torch.stack([phrase, form], dim=1)[is_content & ~torch.isin(phrase, irregular)]
    phrase, form = torch.cat([regular_rows, torch.tensor(irregular_rows, dtype=torch.int64).view(-1, 2)]).T

    forms = list(form_ids)
    used = sorted(sort_unique(torch.cat([form, head[head >= 0]])).tolist(), key=forms.__getitem__)
    word_ids = torch.full((len(forms) + 1,), -1)
    word_ids[used] = torch.arange(len(used))
    sizes = torch.bincount(phrase, minlength=len(token_lists))
    return (
        [forms[index] for index in used],
        word_ids[form[phrase.argsort(stable=True)]],
        sizes,
        word_ids[head],
    )
