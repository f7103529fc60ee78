"""Anchors from equal names, and candidates from similar names."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.multimap import Multimap
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids, unpack_ids
from melt_plugin.compute.tensors.ragged import (
    group_keys,
    max_by_group,
    sort_unique,
)
from melt_plugin.matching.retrieval.nearest_names import find_nearest_entities
from melt_plugin.preprocess.normalization.names import ENGLISH, NameFlag, Names
from melt_plugin.preprocess.normalization.words import Words
from melt_plugin.preprocess.task import EntityCategory, Task
from melt_plugin.preprocess.task.bags import Bags

#: The minimum reliability of a name that can form an anchor. Broad and narrow synonyms are below it.
MIN_ANCHOR_RELIABILITY = 0.96
#: The maximum number of candidates retrieved through one shared name.
_MAX_ENTITIES_PER_NAME = 8
_MAX_VERIFICATION_QUERIES = 1500


def find_equal_name_pairs(task: Task, names: Names, words: Words, min_reliability: float = 0) -> Pairs:
    """Return the pairs that have a name with the same words and at least `min_reliability`."""
    rows = names.reliability >= min_reliability
    bags = Bags(task, names.owner[rows], words.key[names.phrase[rows]], names.reliability[rows])
    return bags.propose_candidates(_MAX_ENTITIES_PER_NAME, task.category >= 0)


def find_anchors(task: Task, names: Names, words: Words) -> Pairs:
    """Return pairs that share a reliable name, in one language, with each other and with no other entity."""
    rows = (names.reliability >= MIN_ANCHOR_RELIABILITY) & ~names.has_flag(
        NameFlag.ACRONYM | NameFlag.HAS_LONG_FORM
    )
    language = names.language.clamp(min=ENGLISH) * (task.category[names.owner] != EntityCategory.INSTANCE)
    _, key = group_keys(pack_ids(words.key[names.phrase], language)[rows])
    reliable_pairs = Bags(task, names.owner[rows], key, names.reliability[rows]).propose_candidates(
        _MAX_ENTITIES_PER_NAME, task.category >= 0
    )
    return reliable_pairs[is_unambiguous(reliable_pairs, task.size)]


def is_unambiguous(pairs: Pairs, entity_count: int) -> Tensor:
    """Return a mask of the `pairs` whose source and target occur in no other pair."""
    counts = torch.bincount(torch.cat([pairs.source, pairs.target]), minlength=entity_count)
    return (counts[pairs.source] == 1) & (counts[pairs.target] == 1)


def find_nearest_name_pairs(
    task: Task, names: Names, vectors: Tensor, eligible: Tensor, count: int, query_mask: Tensor | None = None
) -> Pairs:
    """Pair each entity with the `count` entities of its category in the other graph that have the nearest
    names.

    Only entities in the mask `eligible` are used. Those outside `query_mask` rarely find a better
    counterpart, so at most `_MAX_VERIFICATION_QUERIES` of them are queried, by main name only.
    """
    _, rows = names.lists.flatten()
    rows = rows[eligible[names.owner[rows]]]
    owner, phrase = names.owner[rows], names.phrase[rows]
    codes = [rows[:0]]
    for category in (EntityCategory.CLASS, EntityCategory.PROPERTY, EntityCategory.INSTANCE):
        sides = [
            (task.category[owner] == category) & side
            for side in (owner < task.target_offset, owner >= task.target_offset)
        ]
        for is_query, is_key in (sides, sides[::-1]) if all(side.any() for side in sides) else ():
            if query_mask is not None:
                is_verification = is_query & ~query_mask[owner] & (rows == names.lists.starts[owner])
                is_query = is_query & query_mask[owner] | is_verification & (
                    is_verification.cumsum(0) <= _MAX_VERIFICATION_QUERIES
                )
            keys, key = group_keys(phrase[is_key])
            entities_by_name = Multimap.from_rows(key, owner[is_key], len(keys), _MAX_ENTITIES_PER_NAME)
            nearest = find_nearest_entities(
                owner[is_query], vectors[phrase[is_query]], vectors[keys], entities_by_name, count
            )
            query_entity, other = unpack_ids(nearest.pairs.codes[nearest.rank < count])
            codes.append(pack_ids(torch.minimum(query_entity, other), torch.maximum(query_entity, other)))
    return Pairs(sort_unique(torch.cat(codes)))


def build_word_bags(task: Task, names: Names, words: Words) -> Bags:
    """Build a bag of the words in each entity's names."""
    _, rows = names.lists.flatten()
    row, entry = words.lists[names.phrase[rows]].flatten()
    codes, index = group_keys(pack_ids(names.owner[rows][row], words.word[entry]))
    return Bags(task, *unpack_ids(codes), max_by_group(words.weight[entry], index, len(codes)))
