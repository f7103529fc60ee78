"""Scores conflicts between two names: special tokens, negation and word order."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.ragged import RaggedIndex
from melt_plugin.matching.scoring.parameters import NAMES
from melt_plugin.matching.views.context import NameContext
from melt_plugin.preprocess.lexical_resources import Trait
from melt_plugin.preprocess.lexical_resources.thesaurus import hash_words
from melt_plugin.preprocess.normalization.token_difference import TokenDifference
from melt_plugin.preprocess.normalization.word_order import exchanges_roles, is_natural_order
from melt_plugin.preprocess.normalization.words import Words

#: Longer acronyms are mostly names of their own, which other words can paraphrase.
_MAX_ACRONYM_LENGTH = 3


def compute_name_conflict(context: NameContext, difference: TokenDifference) -> Tensor:
    """Return a conflict score from 0 to 1 for each pair of names in `difference`."""
    words, unmatched = context.words, difference.is_unmatched
    special_counts, negation_counts, preposition_counts = (
        difference.count_by_side(unmatched & kind[difference.word]).view(-1, 2)
        for kind in (words.is_special, words.is_denial, words.is_preposition)
    )
    # An unmatched word can explain a special token or a negation: "thumb" is "first digit", and "silent" is
    # "without sound".
    unexplained = (difference.count_by_side(unmatched).view(-1, 2) == preposition_counts).flip(1)
    conflicting = (special_counts > 0).all(1) | ((negation_counts > 0) & unexplained).any(1)
    conflicting |= _has_contrasting_affixes(words, difference) & (negation_counts == 0).all(1)
    adds_special_token = ((special_counts > 0) & unexplained).any(1)
    return torch.maximum(
        torch.where(conflicting, 1, adds_special_token * NAMES.added_token_conflict),
        _compute_order_conflict(context, difference, ~conflicting),
    ).maximum(
        (_replaces_acronym(context, difference) | _differs_in_extent(words, difference))
        * NAMES.different_head_conflict
    )


def _differs_in_extent(words: Words, difference: TokenDifference) -> Tensor:
    """Return which pairs compare "X" with a remainder ("other X") or with a longer list ("X and Y")."""
    unmatched, hashes = difference.is_unmatched, words.hashes[difference.word]
    other, conjunction = hash_words(["other", "and"], hashes.device)
    has_other, has_conjunction, counts = (
        difference.count_by_side(unmatched & mask).view(-1, 2)
        for mask in (hashes == other, hashes == conjunction, unmatched)
    )
    return ((has_other > 0) | (has_conjunction > 0) & (counts > 1) & (counts.flip(1) == 0)).any(1)


def _has_contrasting_affixes(words: Words, difference: TokenDifference) -> Tensor:
    """Return which pairs have one stem with different affixes, as "kilobit" and "megabit"."""
    stem, affix = words.stems_and_affixes
    left, right, hashes = difference.word[difference.left], difference.word[difference.right], words.hashes
    contrasts = (stem[left] == stem[right]) & (affix[left] != affix[right])
    contrasts |= (stem[left] == hashes[right]) | (hashes[left] == stem[right])
    return difference.count_by_side(difference.left[contrasts])[0::2] > 0


def _replaces_acronym(context: NameContext, difference: TokenDifference) -> Tensor:
    """Return which pairs replace an acronym by words with other initials: "US pint" and "imperial pint"."""
    words, phrases = context.words, context.names.phrases
    row, other_row = (
        torch.cat([difference.left, difference.right]),
        torch.cat([difference.right, difference.left]),
    )
    word, other_word = difference.word[row], difference.word[other_row]
    is_replaced = torch.zeros_like(difference.is_unmatched)
    is_replaced[row[(words.length[word] <= _MAX_ACRONYM_LENGTH) & ~words.is_special[word]]] = True
    is_replaced[row[words.initials[word] == words.initials[other_word]]] = False
    rows = (
        is_replaced & (difference.count_by_side(~difference.is_unmatched) > 0)[difference.side]
    ).nonzero()[:, 0]
    side = difference.side[rows]
    columns = torch.stack([difference.word[rows], difference.phrases[side], difference.phrases[side ^ 1]], 1)
    is_acronym = [
        (acronym := words.vocabulary[word_id].upper()) in phrases[own].split()
        and not phrases[own].isupper()
        and acronym not in phrases[other]
        for word_id, own, other in columns.tolist()
    ]
    rows = rows[torch.tensor(is_acronym, dtype=torch.bool, device=rows.device)]
    return difference.count_by_side(rows).view(-1, 2).sum(1) > 0


def _compute_order_conflict(context: NameContext, difference: TokenDifference, undecided: Tensor) -> Tensor:
    words, phrases = context.words, difference.phrases.view(-1, 2)
    shared = ~difference.is_unmatched
    sizes, unmatched_counts = (
        difference.count_by_side(shared),
        difference.count_by_side(difference.is_unmatched).view(-1, 2).sum(1),
    )
    side, position = RaggedIndex(torch.zeros_like(sizes), sizes).flatten()
    order_hash = torch.zeros_like(sizes).index_add_(
        0, side, words.hashes[difference.word[shared]] * (position + 1)
    )
    reordered = (
        undecided & (order_hash[0::2] != order_hash[1::2]) & (unmatched_counts <= sizes[0::2])
    ).nonzero()[:, 0]

    heads = words.head[phrases[reordered]]
    ids, resources = context.reader.ids[heads], context.reader.resources
    nouns = resources.has_trait(ids, Trait.NOUN) & resources.has_trait(ids, Trait.ORDINARY)
    nouns &= ~resources.has_trait(ids, Trait.ADJECTIVE) & ~words.is_special[heads]
    heads_differ = (heads[:, 0] != heads[:, 1]) & (unmatched_counts[reordered] == 0)
    noun_compounds = (
        heads_differ & (sizes[0::2][reordered] == 2) & nouns.all(1) & context.is_english
    ).tolist()
    texts = [
        [context.names.phrases[phrase_id] for phrase_id in phrase_ids]
        for phrase_ids in phrases[reordered].tolist()
    ]
    scores = [
        1
        if exchanges_roles(*text_pair)
        else NAMES.different_head_conflict * (is_noun_compound and all(map(is_natural_order, text_pair)))
        for text_pair, is_noun_compound in zip(texts, noun_compounds, strict=True)
    ]
    conflict = torch.zeros(len(phrases), device=phrases.device)
    conflict[reordered] = torch.tensor(scores, dtype=conflict.dtype, device=conflict.device).maximum(
        heads_differ * NAMES.reordering_conflict
    )
    return conflict
