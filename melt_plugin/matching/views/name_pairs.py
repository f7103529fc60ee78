"""Selects which names of two entities to compare, and computes each name pair's reliability."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import (
    RaggedIndex,
    find_indices,
    max_by_group,
    rank_by_group,
    sort_unique,
    split_batches,
    sum_by_group,
)
from melt_plugin.matching.scoring.parameters import NAMES
from melt_plugin.matching.views.context import NameContext
from melt_plugin.preprocess.encoding.vectors import Vectors
from melt_plugin.preprocess.normalization.names import ANY_LANGUAGE, NameFlag

#: If an entity has more names, those with the highest word overlap with the other entity are compared.
_MAX_NAMES = 48


@dataclass(frozen=True)
class NamePairs:
    #: The index of the entity pair, and a phrase of each entity.
    pair: Tensor
    left: Tensor
    right: Tensor
    reliability: Tensor
    #: Whether the names have the same words.
    equal: Tensor
    #: The cosine of their approximate vectors.
    cosine: Tensor


@dataclass(frozen=True)
class NamePairSelector:
    context: NameContext

    def __call__(self, pairs: Pairs, vectors: Vectors, top_k: int) -> Iterator[tuple[Pairs, NamePairs]]:
        """Yield batches of `pairs`, each with the `top_k` nearest name pairs per entity pair."""
        sizes = self.context.names.lists.sizes
        costs = sizes[pairs.source].clamp(max=_MAX_NAMES) * sizes[pairs.target].clamp(max=_MAX_NAMES)
        for span in split_batches(costs + sizes[pairs.source] + sizes[pairs.target], 16):
            yield pairs[span], self._find_nearest(pairs[span], vectors, top_k)

    def _find_nearest(self, pairs: Pairs, vectors: Vectors, top_k: int) -> NamePairs:
        names, key = self.context.names, self.context.words.key
        (source_lists, source_rows), (target_lists, target_rows) = (
            self._select_name_rows(*sides)
            for sides in ((pairs.source, pairs.target), (pairs.target, pairs.source))
        )
        pair, left, right = source_lists.cross_join(target_lists)
        left, right = source_rows[left], target_rows[right]
        equal = key[names.phrase[left]] == key[names.phrase[right]]
        reliability = self._compute_reliability(pairs, pair, left, right, equal)
        left, right = names.phrase[left], names.phrase[right]
        cosine = vectors.compute_cosines(left, right, exact=False).masked_fill_(equal, 1)
        keep = (rank_by_group(cosine * reliability, pair) < top_k).nonzero()[:, 0]
        return NamePairs(*(column[keep] for column in (pair, left, right, reliability, equal, cosine)))

    def _compute_reliability(
        self, pairs: Pairs, pair: Tensor, left: Tensor, right: Tensor, equal: Tensor
    ) -> Tensor:
        context, names = self.context, self.context.names
        source_tag, target_tag = names.form[left], names.form[right]
        both, either = source_tag & target_tag, source_tag | target_tag
        reliability = names.reliability[left] * names.reliability[right]
        # If both names have a parenthetical, it counts: "Mercury (planet)" is not "Mercury (element)".
        parenthetical_forms = NameFlag.PARENTHETICAL | NameFlag.SHORTENED
        reliability *= ~(
            (either & NameFlag.SHORTENED != 0)
            & (source_tag & parenthetical_forms != 0)
            & (target_tag & parenthetical_forms != 0)
        )
        if context.mechanisms.acronyms:
            weak = (either & NameFlag.ACRONYM != 0) & (~equal | (either & NameFlag.ORDINARY != 0))
            reliability *= torch.where(
                weak,
                NAMES.weak_name_factor,
                torch.where(both & NameFlag.HAS_LONG_FORM != 0, context.acronym_reliability, 1),
            )
        # "Co" is not "CO". Without long forms, a folded symbol still matches if no exact one competes.
        is_folded = equal & (both & NameFlag.SYMBOL != 0) & (names.phrase[left] != names.phrase[right])
        folding_factor = torch.where(
            both & NameFlag.HAS_LONG_FORM != 0, NAMES.weak_name_factor, NAMES.inexact_name_factor
        )
        reliability *= folding_factor.where(is_folded, 1)
        source_tag, target_tag = names.language[left], names.language[right]
        cross_lingual = (
            (source_tag != target_tag) & (source_tag != ANY_LANGUAGE) & (target_tag != ANY_LANGUAGE)
        )
        if context.mechanisms.languages and cross_lingual.any():
            cross_lingual &= ~context.has_proper_names(pairs.source)[pair]
            has_common_language = max_by_group((source_tag == target_tag).float(), pair, len(pairs))[pair] > 0
            reliability *= torch.where(
                cross_lingual & has_common_language & context.is_english,
                NAMES.weak_name_factor,
                torch.where(cross_lingual & equal, NAMES.inexact_name_factor, 1),
            )
        return reliability

    def _select_name_rows(self, entities: Tensor, others: Tensor) -> tuple[RaggedIndex, Tensor]:
        """Return, for each of `entities`, the rows of at most `_MAX_NAMES` names to compare with `others`."""
        names, words = self.context.names, self.context.words
        lists = names.lists[entities]
        entity_index, rows = lists.flatten()
        over_limit = (lists.sizes[entity_index] > _MAX_NAMES).nonzero()[:, 0]
        if not len(over_limit):
            return RaggedIndex.from_sizes(lists.sizes), rows
        phrase, other = names.phrase[rows[over_limit]], others[entity_index[over_limit]]
        name, entry = words.lists[phrase].flatten()
        word_codes, key_codes = self._entity_codes
        is_shared = find_indices(word_codes, pack_ids(other[name], words.word[entry])) >= 0
        overlap = sum_by_group(words.weight[entry] * is_shared, name, len(over_limit)) / (
            sum_by_group(words.weight[entry], name, len(over_limit)) + 1
        )
        utility = overlap + (find_indices(key_codes, pack_ids(other, words.key[phrase])) >= 0)
        keep = torch.ones_like(rows, dtype=torch.bool)
        keep[over_limit] = rank_by_group(utility, entity_index[over_limit]) < _MAX_NAMES
        return RaggedIndex.from_owners(entity_index[keep], len(entities)), rows[keep]

    @cached_property
    def _entity_codes(self) -> tuple[Tensor, Tensor]:
        """The sorted codes of (entity, word) and of (entity, name key)."""
        names, words = self.context.names, self.context.words
        row, entry = words.lists[names.phrase].flatten()
        return sort_unique(pack_ids(names.owner[row], words.word[entry])), sort_unique(
            pack_ids(names.owner, words.key[names.phrase])
        )
