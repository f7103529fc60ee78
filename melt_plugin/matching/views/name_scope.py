"""Whether a term's label is the same as another's, narrower or broader, by the words that only one has."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import find_indices, group_keys, max_by_group
from melt_plugin.matching.views.context import NameContext
from melt_plugin.matching.views.taxonomy import Taxonomy
from melt_plugin.matching.word_model.network import NameRelation
from melt_plugin.preprocess.normalization.token_difference import SpellingFeatures, TokenDifference

#: Two words have one stem if they share this many first letters, and this fraction of the shorter word.
_MIN_STEM_LENGTH, _MIN_STEM_FRACTION = 5, 0.7


def compare_scopes(context: NameContext, taxonomy: Taxonomy, pairs: Pairs, is_similar: Tensor) -> Tensor:
    """Return the `NameRelation` of each pair's labels, or `OTHER` if each has words that the other lacks.

    An added word narrows a label, unless it is a further item of a list. Where `is_similar` is set, a word
    of the parent's or a sibling's label does not count, so "Rice Farming" is "Growing of rice".
    """
    words, entities = context.words, torch.stack([pairs.source, pairs.target], dim=1)
    difference = TokenDifference.from_phrases(words, *taxonomy.phrase[entities].T)
    first, second, word_pair = difference.get_word_pairs()
    spelling = SpellingFeatures.from_words(words, first, second)
    has_stem = spelling.prefix_length >= (_MIN_STEM_FRACTION * spelling.min_length).clamp(
        min=_MIN_STEM_LENGTH
    )
    rows = torch.cat([difference.left, difference.right])
    is_extra = max_by_group(has_stem[word_pair].float().repeat(2), rows, len(difference.word)) == 0
    is_extra &= difference.is_unmatched & ~words.is_preposition[difference.word]
    is_matched = ~is_extra & ~words.is_preposition[difference.word]
    owner = entities.flatten()[difference.side]
    is_conjunct = Pairs(pack_ids(owner, difference.word)).is_in(taxonomy.conjuncts)
    is_shared = (
        _mask_family_words(context, taxonomy, owner, difference.word) & is_similar[difference.side >> 1]
    )
    is_extra &= ~is_shared | is_conjunct | words.is_negation[difference.word]
    adds_word, adds_item, shares_item = (
        difference.count_by_side(mask).view(-1, 2) > 0
        for mask in (is_extra, is_extra & is_conjunct, is_matched & is_conjunct)
    )
    (source_adds, target_adds), (source_extends, target_extends) = adds_word.T, (adds_item & shares_item).T
    source_is_residual, target_is_residual = taxonomy.is_residual[entities].T

    relation = torch.where(source_adds | target_adds, NameRelation.OTHER, NameRelation.SAME)
    relation[source_adds & ~target_adds] = NameRelation.NARROWER
    relation[target_adds & ~source_adds] = NameRelation.BROADER
    relation[source_extends & ~target_adds & ~source_is_residual] = NameRelation.BROADER
    relation[target_extends & ~source_adds] = NameRelation.NARROWER
    relation[(relation == NameRelation.SAME) & source_is_residual & ~target_is_residual] = (
        NameRelation.NARROWER
    )
    relation[(relation == NameRelation.SAME) & target_is_residual & ~source_is_residual] = (
        NameRelation.BROADER
    )
    return relation


def _mask_family_words(context: NameContext, taxonomy: Taxonomy, entity: Tensor, word: Tensor) -> Tensor:
    """Return which `word` of each `entity` also occurs in the label of its parent or of a sibling."""
    nodes = taxonomy.is_node.nonzero()[:, 0]
    row, entry = context.words.lists[taxonomy.phrase[nodes]].flatten()
    families = torch.cat([taxonomy.parent[nodes][row], nodes[row]])
    codes, group = group_keys(pack_ids(families, context.words.word[entry].repeat(2)))
    shared_codes = codes[torch.bincount(group) > 1]
    parent = taxonomy.parent[entity]
    return (find_indices(shared_codes, pack_ids(parent, word)) >= 0) & (parent != taxonomy.root)
