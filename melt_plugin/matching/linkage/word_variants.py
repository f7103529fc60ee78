"""Decides whether two different words are spellings of one value, or two values."""

import re
from enum import IntEnum
from functools import cache

import numpy as np
import torch
from rapidfuzz.distance import OSA, LCSseq
from rapidfuzz.process import cpdist
from torch import Tensor

from melt_plugin.compute.tensors.pairs import pack_ids, unpack_ids
from melt_plugin.compute.tensors.ragged import group_keys

_NUMERALS = {
    numeral: str(number)
    for series in (
        "i ii iii iv v vi vii viii ix x xi xii",
        "one two three four five six seven eight nine ten eleven twelve",
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
    )
    for number, numeral in enumerate(series.split(), 1)
}
_SUFFIXES = frozenset({"jr", "jnr", "junior", "sr", "snr", "senior"})
_VOWEL = re.compile("[aeiou]")
#: A word that this many records contain is a value of its own, and not a typo.
_MIN_ESTABLISHED_COUNT = 3
#: The minimum lengths at which a word tolerates one edit, two edits, and a number one edit.
_MIN_TYPO_LENGTH, _MIN_TWO_TYPO_LENGTH, _MIN_NUMBER_TYPO_LENGTH = 3, 8, 5
#: Up to this length, one replaced letter often gives another word: "Mark" and "Mary".
_MAX_SHORT_LENGTH = 6
#: A longer word with several typos keeps this fraction of its letters in order.
_MIN_COMMON_FRACTION = 0.66
#: The minimum length of a phone number without its prefix.
_MIN_SUFFIX_DIGITS = 7


class WordRelation(IntEnum):
    UNRELATED = 0
    #: Spelled alike, but each is a value of its own.
    SIMILAR = 1
    #: A typo in a number, or several in a word.
    DISTANT_TYPO = 2
    #: A typo, an abbreviation, a nickname, or a part of a compound.
    VARIANT = 3


@cache
def _load_nicknames() -> dict[str, set[str]]:
    """Return the related names of each English given name and nickname."""
    from nicknames import name_triplets

    related: dict[str, set[str]] = {}
    for name, _, nickname in name_triplets():
        related.setdefault(name, set()).add(nickname)
        related.setdefault(nickname, set()).add(name)
    return related


class Vocabulary:
    """The properties of `words`. `counts` is the number of records that contain each."""

    def __init__(self, words: list[str], counts: Tensor) -> None:
        self._relate_words = cache(_relate_words)
        self._words = np.array(words, dtype=object)
        self._length = counts.new_tensor(list(map(len, words)))
        self._initial = counts.new_tensor([ord(word[0]) for word in words])
        is_number = (self._initial >= ord("0")) & (self._initial <= ord("9"))
        self._is_name = counts.new_tensor(list(map(_load_nicknames().__contains__, words))).bool()
        self._is_established = self._is_name | (counts >= _MIN_ESTABLISHED_COUNT)
        #: Numbers, numerals, single letters and name suffixes, which tell the members of a series apart.
        self._is_numeral = counts.new_tensor(list(map(_NUMERALS.__contains__, words))).bool()
        is_suffix = counts.new_tensor([word in _SUFFIXES for word in words]).bool()
        self.is_designator = is_number | (self._length == 1) | self._is_numeral | is_suffix
        #: Whether the word means the same in any column.
        self.is_distinctive = (self._length > 2 + is_number) & ~self._is_numeral

    def relate_words(self, left: Tensor, right: Tensor) -> Tensor:
        """Return the `WordRelation` of each word id in `left` to that in `right`."""
        is_shorter = self._length[left] <= self._length[right]
        codes, pair = group_keys(torch.where(is_shorter, pack_ids(left, right), pack_ids(right, left)))
        short, long = unpack_ids(codes)
        texts = [self._words[ids.cpu().numpy()] for ids in (short, long)]
        common_length = torch.from_numpy(cpdist(*texts, scorer=LCSseq.similarity, dtype=np.int64)).to(
            left.device
        )
        is_subsequence = (common_length == self._length[short]) & (
            (self._initial[short] == self._initial[long]) | (common_length > _MIN_TYPO_LENGTH)
        )
        length = self._length[long]
        is_close = (length >= _MAX_SHORT_LENGTH) & (common_length >= _MIN_COMMON_FRACTION * length)
        is_close &= ~self.is_designator[long]
        indices = (
            is_subsequence
            | is_close
            | (common_length >= (length - 1).clamp(min=_MIN_TYPO_LENGTH - 1))
            | (common_length >= length - 2) & (length == len("YYYYMMDD"))
            | (self._is_name[short] & self._is_name[long])
            | (self._is_numeral[short] | self._is_numeral[long])
            & self.is_designator[short]
            & self.is_designator[long]
        ).nonzero()[:, 0]
        established_count = self._is_established[short].long() + self._is_established[long]
        relations = map(
            self._relate_words,
            *(column[indices.cpu().numpy()] for column in texts),
            is_subsequence[indices].tolist(),
            is_close[indices].tolist(),
            established_count[indices].tolist(),
        )
        return torch.zeros_like(codes).index_copy_(0, indices, codes.new_tensor(list(relations)))[pair]


def _relate_words(
    short: str, long: str, is_subsequence: bool, is_close: bool, established_count: int
) -> WordRelation:
    numbers = _NUMERALS.get(short, short), _NUMERALS.get(long, long)
    if numbers[0][0].isdigit() and numbers[1][0].isdigit():
        return _relate_numbers(*numbers)
    nicknames, length_gap = _load_nicknames(), len(long) - len(short)
    if long in nicknames.get(short, ()):
        return WordRelation.VARIANT
    if is_subsequence and length_gap >= 2 and not (short in nicknames and long in nicknames):
        is_contraction = not _VOWEL.search(short, 1) or (
            short[-1] == long[-1] and not _VOWEL.match(short[-1])
        )
        is_abbreviation = long.startswith(short) or (short[0] == long[0] and is_contraction)
        if is_abbreviation or (len(short) > _MIN_TYPO_LENGTH <= length_gap and short in long):
            return WordRelation.VARIANT
    if len(long) < _MIN_TYPO_LENGTH or OSA.distance(short, long) > 1 + (len(long) >= _MIN_TWO_TYPO_LENGTH):
        return WordRelation.DISTANT_TYPO if is_close and established_count < 2 else WordRelation.UNRELATED
    is_replacement = not length_gap and len(long) <= _MAX_SHORT_LENGTH and sorted(short) != sorted(long)
    is_feminine_form = long == short + "a" and short in nicknames
    # "Amy" and "Amt" have one established word. "HTS" and "KTS" have none, and are too short to tell.
    if (
        is_feminine_form
        or (established_count == 2 and is_replacement)
        or (is_replacement and not established_count and len(long) == _MIN_TYPO_LENGTH)
    ):
        return WordRelation.SIMILAR
    return WordRelation.VARIANT


def _relate_numbers(short: str, long: str) -> WordRelation:
    if short == long or (len(short) >= _MIN_SUFFIX_DIGITS and long.endswith(short)):
        return WordRelation.VARIANT
    has_swapped_day_and_month = len(short) == len("YYYYMMDD") and long == short[:4] + short[6:] + short[4:6]
    is_typo = len(short) >= _MIN_NUMBER_TYPO_LENGTH and OSA.distance(short, long) == 1
    return WordRelation.DISTANT_TYPO if is_typo or has_swapped_day_and_month else WordRelation.UNRELATED
