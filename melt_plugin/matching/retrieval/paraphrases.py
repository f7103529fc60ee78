"""Paraphrases of short names, with words replaced by thesaurus synonyms that the other graph uses."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.hashing import hash_integers
from melt_plugin.compute.tensors.multimap import Multimap
from melt_plugin.compute.tensors.ragged import RaggedIndex, group_keys, rank_by_group
from melt_plugin.preprocess.lexical_resources.thesaurus import Thesaurus
from melt_plugin.preprocess.normalization.words import Words

#: Longer names are not paraphrased.
MAX_NAME_WORDS = 4
#: A replaced span has at most this many words, and at most this many replacements.
_MAX_SPAN_WORDS = 2
_MAX_SYNONYMS = 4
#: The maximum sum of the sense ranks in a paraphrase. Rare senses have too many synonyms.
_MAX_SENSE_RANK = 2


def hash_spans(words: Words, starts: Tensor, ends: Tensor) -> Tensor:
    """Return an additive hash of each range of rows of `words`. Its low 32 bits are the thesaurus's hash."""
    hashes = (hash_integers(words.hashes) << 32 | words.hashes)[words.word]
    sums = torch.cat([hashes.new_zeros(1), hashes.cumsum(0)])
    return sums[ends] - sums[starts]


def generate_paraphrases(
    words: Words, thesaurus: Thesaurus, phrases: Tensor, side: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Return (index into `phrases`, hash, sum of sense ranks) for each replacement of one or two spans.

    `side` is the graph, 0 or 1, of each of `phrases`. No span is a whole phrase.
    """
    lists = words.lists[phrases]
    name, start = lists.flatten()
    max_lengths = ((lists.starts + lists.sizes)[name] - start).minimum(lists.sizes[name] - 1)
    row, end = RaggedIndex(start + 1, max_lengths.clamp(max=_MAX_SPAN_WORDS)).flatten()
    name, start = name[row], start[row]
    # Numbers, units and negations have no synonyms.
    is_fixed = (words.is_special | words.is_negation | words.is_preposition)[words.word]
    name, start, end = (column[~is_fixed[start] & ~is_fixed[end - 1]] for column in (name, start, end))
    hashes, hash_index = group_keys(hash_spans(words, start, end))
    spans, span = group_keys(2 * hash_index + side[name])
    synonym_lists, synonym, rank = _find_synonyms(thesaurus, hashes[spans >> 1], spans & 1)

    row, entry = synonym_lists[span].flatten()
    name, start, end, rank = name[row], start[row], end[row], rank[entry]
    change = hashes[spans[synonym[entry]] >> 1] - hashes[hash_index[row]]
    replacements = RaggedIndex.from_owners(name, len(phrases))
    _, first, second = replacements.cross_join(replacements)
    keep = (end[first] <= start[second]) & (rank[first] + rank[second] <= _MAX_SENSE_RANK)
    first, second = first[keep], second[keep]
    name = torch.cat([name, name[first]])
    change = torch.cat([change, change[first] + change[second]])
    original = hash_spans(words, lists.starts, lists.starts + lists.sizes)
    return name, original[name] + change, torch.cat([rank, rank[first] + rank[second]])


def _find_synonyms(thesaurus: Thesaurus, hashes: Tensor, side: Tensor) -> tuple[RaggedIndex, Tensor, Tensor]:
    """Return each span's list of synonyms on the other side, their indices, and their sense rank sums."""
    span, entry = thesaurus.find_senses(hashes % 2**32).flatten()
    concepts, concept = group_keys(thesaurus.concept[entry])
    rows = torch.arange(len(span), device=span.device)
    left, right = Multimap.from_rows(2 * concept + side[span], rows, 2 * len(concepts)).look_up(
        2 * concept + 1 - side[span]
    )
    rank = thesaurus.sense[entry[left]] + thesaurus.sense[entry[right]]
    left, right = span[left], span[right]
    keep = (hashes[left] != hashes[right]) & (rank <= _MAX_SENSE_RANK)
    keep &= rank_by_group(-rank.where(keep, 99), left) < _MAX_SYNONYMS
    return RaggedIndex.from_owners(left[keep], len(hashes)), right[keep], rank[keep]
