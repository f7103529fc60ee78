"""Compares two different values by their words, in levels."""

from enum import IntEnum
from typing import NamedTuple

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import pack_ids, unpack_ids
from melt_plugin.compute.tensors.ragged import (
    RaggedIndex,
    find_indices,
    group_keys,
    max_by_group,
    sort_unique,
    sum_by_group,
)
from melt_plugin.matching.linkage.word_variants import Vocabulary, WordRelation
from melt_plugin.preprocess.normalization.records import Records
from melt_plugin.preprocess.normalization.values import MAX_WORDS

#: Unmatched words are searched for variants if they form at most this many pairs, or at most
#: `_MAX_WORD_PAIRS` in values that have half their words in common.
_MAX_UNRELATED_WORD_PAIRS = 6
_MAX_WORD_PAIRS = 64
#: A lower similarity is a rounding error.
_MIN_SIMILARITY = 1e-3
#: A word's absence from a graph is no accident if the smaller graph should have it this many times.
_MIN_STYLE_WORD_COUNT = 8


class Level(IntEnum):
    """How two values compare. Up to `OTHER_NUMBER`, each has something that the other contradicts."""

    DIFFERENT = 0
    #: The levels from 1 to this one are quarters of the similarity.
    OVERLAP = 4
    #: Similar apart from a number, numeral or letter: "Flat 2" and "Flat 5".
    OTHER_NUMBER = 5
    #: One value is a small part of the other.
    PART = 6
    #: A typo in a number, or several in a word.
    DISTANT_TYPO = 7
    #: One value is most of the other.
    SUBSET = 8
    #: Each word has a variant in the other value, or occurs anywhere in the other record.
    VARIANT = 9
    EQUAL = 10


class _Leftover(NamedTuple):
    """The words of one side's values that the other side lacks."""

    row: Tensor
    word: Tensor
    lists: RaggedIndex


class WordComparer:
    def __init__(self, records: Records, *, ignore_style_words: bool = False) -> None:
        """With `ignore_style_words`, a word that is frequent in one of two graphs and absent from the other
        contradicts nothing: one table writes "Apartment 2" and the other "Unit 2".
        """
        values, cells = records.values, records.cells
        self._values, self._entity_count = values, records.inputs.size
        cell, _ = cells.lists.flatten()
        row, entry = values.lists[cells.value].flatten()
        codes, code_index = group_keys(pack_ids(cells.owner[cell[row]], values.key[entry]))
        counts = torch.bincount(unpack_ids(codes)[1], minlength=len(values.key_texts))
        self._vocabulary = Vocabulary(values.key_texts, counts)
        owner, key = unpack_ids(codes)
        side = records.inputs.source.clamp(max=1)
        side_counts = torch.bincount(2 * key + side[owner], minlength=2 * len(counts)).view(-1, 2)
        record_counts = torch.bincount(side[records.described], minlength=2).clamp(min=1)
        expected_counts = (side_counts / record_counts).amax(1) * record_counts.min()
        is_style = (side_counts == 0).any(1) & (expected_counts >= _MIN_STYLE_WORD_COUNT) & ignore_style_words
        self._can_contradict = ~is_style | self._vocabulary.is_designator
        #: By word, its information in nats.
        self._information = ((records.described.sum() + 1) / counts.clamp(min=1)).log()
        value, word = values.words.look_up(torch.arange(len(values.number), device=codes.device))
        self._value_information = sum_by_group(self._information[word], value, len(values.number))
        # A distinctive word is looked up in the whole record, and any other word only in the value.
        value, value_entry = values.lists.flatten()
        is_distinctive, key = self._vocabulary.is_distinctive, values.key[value_entry]
        value_codes = sort_unique(pack_ids(value + self._entity_count, key)[~is_distinctive[key]])
        self._codes = torch.cat([codes[is_distinctive[unpack_ids(codes)[1]]], value_codes])

        key = values.key[entry]
        is_word = (entry == values.lists.starts[cells.value[row]]) != values.has_words[cells.value[row]]
        repeat_counts = sum_by_group(is_word.float(), code_index, len(codes))[code_index].clamp(min=1)
        information = self._information[key] * is_word
        own_information = torch.where(is_distinctive[key], information / repeat_counts, information)
        #: By cell, the fraction of its information that the record's other cells do not repeat. A word in
        #: three cells counts a third in each.
        self.cell_uniqueness = torch.div(
            *(sum_by_group(column, cell[row], len(cells.owner)) for column in (own_information, information))
        )

    def compare_values(
        self, left_owner: Tensor, left: Tensor, right_owner: Tensor, right: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the `Level` of each pair of values, and the information in nats that they have in common."""
        sides = self._find_leftover(left, right, right_owner), self._find_leftover(right, left, left_owner)
        word_pair_counts = sides[0].lists.sizes * sides[1].lists.sizes
        word_counts = self._values.words.lists.sizes
        is_related = (3 * sides[0].lists.sizes <= 2 * word_counts[left]) | (
            3 * sides[1].lists.sizes <= 2 * word_counts[right]
        )
        rows = (
            word_pair_counts <= torch.where(is_related, _MAX_WORD_PAIRS, _MAX_UNRELATED_WORD_PAIRS)
        ).nonzero()
        _, *entries = sides[0].lists[rows[:, 0]].cross_join(sides[1].lists[rows[:, 0]])
        relation = self._vocabulary.relate_words(sides[0].word[entries[0]], sides[1].word[entries[1]])

        def summarize_side(side: _Leftover, entry: Tensor, value: Tensor) -> Tensor:
            best = max_by_group(relation, entry, len(side.word))
            is_unmatched = (best <= WordRelation.SIMILAR) & self._can_contradict[side.word]
            columns = [
                self._information[side.word] * (best == WordRelation.UNRELATED),
                is_unmatched,
                is_unmatched & self._vocabulary.is_designator[side.word],
                best == WordRelation.DISTANT_TYPO,
            ]
            sums = torch.zeros(len(value), len(columns), device=value.device)
            return sums.index_add_(0, side.row, torch.stack(columns, dim=1)).T

        lost, unmatched, designators, distant_typos = torch.stack(
            list(map(summarize_side, sides, entries, (left, right))), dim=1
        )
        total = self._value_information[torch.stack([left, right])]
        shared = (total - lost).clamp(min=0)
        similarity = (shared / total).mean(0)
        is_complete = torch.maximum(word_counts[left], word_counts[right]) < MAX_WORDS
        level = (similarity * Level.OVERLAP - _MIN_SIMILARITY).ceil().long()
        level.masked_fill_((designators > 0).all(0) & (similarity > 0.5) & is_complete, Level.OTHER_NUMBER)
        is_compatible = (unmatched == 0).any(0) & (similarity > _MIN_SIMILARITY)
        level.masked_fill_(is_compatible, Level.SUBSET).masked_fill_(
            is_compatible & (unmatched == 0).all(0), Level.VARIANT
        )
        level.masked_fill_(is_compatible & (distant_typos[0] > 0), Level.DISTANT_TYPO)
        level.masked_fill_(is_compatible & (similarity < 0.75), Level.PART)
        return level, shared.amin(0)

    def _find_leftover(self, value: Tensor, other_value: Tensor, other_owner: Tensor) -> _Leftover:
        row, word = self._values.words.look_up(value)
        container = torch.where(
            self._vocabulary.is_distinctive[word], other_owner[row], other_value[row] + self._entity_count
        )
        indices = (find_indices(self._codes, pack_ids(container, word)) < 0).nonzero()[:, 0]
        return _Leftover(row[indices], word[indices], RaggedIndex.from_owners(row[indices], len(value)))
