"""Names that only add modifiers to a name of the other graph: "left renal artery" and "artery"."""

from collections import defaultdict
from itertools import combinations

import torch
from torch import Tensor

from melt_plugin.graph import Origin
from melt_plugin.preprocess.normalization.names import RELIABILITY_BY_ORIGIN, Names
from melt_plugin.preprocess.normalization.tokenization import NEGATIONS, get_base_form
from melt_plugin.preprocess.normalization.words import Words
from melt_plugin.preprocess.task import EntityCategory, Task

#: A name with one of these is not a special case of the name without it.
_NON_RESTRICTIVE_WORDS = frozenset(
    map(get_base_form, NEGATIONS | {"and", "or", "before", "after", "pre", "post", "anti", "pseudo"})
)
#: Every subset of a name's modifiers is looked up, so their number is limited.
_MAX_MODIFIERS = 6
#: A name that more entities than this share is too ambiguous to use.
_MAX_ENTITIES_PER_NAME = 2


def find_broader_by_name(task: Task, names: Names, words: Words, requested: Tensor) -> list[tuple[int, int]]:
    """Return (entity, broader entity) for each `requested` entity and the longest names that it extends."""
    category, head = task.category[names.owner], words.head[names.phrase]
    usable = (category == EntityCategory.CLASS) | (category == EntityCategory.PROPERTY)
    usable &= (names.reliability >= RELIABILITY_BY_ORIGIN[Origin.LABEL]) & (head >= 0)
    # Names are compared within a group: one category and one head noun. Its last bit is the graph's side.
    group = head << 2 | category << 1 | (names.owner >= task.target_offset)
    lists, word_ids = words.lists[names.phrase], words.word.tolist()
    columns = names.owner, requested[names.owner], group, head, lists.starts, lists.sizes
    rows = [
        (owner, is_requested, group, tuple(sorted(set(word_ids[start : start + size]) - {head})))
        for owner, is_requested, group, head, start, size in torch.stack(columns, dim=1)[usable].tolist()
    ]
    owners_by_name, modifiers_by_group = defaultdict(set), defaultdict[int, set[int]](set)
    for owner, _, name_group, modifiers in rows:
        owners_by_name[name_group, modifiers].add(owner)
        modifiers_by_group[name_group].update(modifiers)

    broader_pairs, equal_pairs = set(), set()
    for owner, _, name_group, modifiers in (row for row in rows if row[1]):
        equal_pairs |= {
            (owner, other)
            for other in _drop_ambiguous(owners_by_name.get((name_group ^ 1, modifiers), set()))
        }
        if not _NON_RESTRICTIVE_WORDS.isdisjoint(words.vocabulary[word] for word in modifiers):
            continue
        shared = [word for word in modifiers if word in modifiers_by_group[name_group ^ 1]][:_MAX_MODIFIERS]
        for size in reversed(range(min(len(shared) + 1, len(modifiers)))):
            subsets = ((name_group ^ 1, subset) for subset in combinations(shared, size))
            if owner_sets := [owners_by_name[name] for name in subsets if name in owners_by_name]:
                broader_pairs |= {
                    (owner, other) for owners in owner_sets for other in _drop_ambiguous(owners)
                }
                break
    return sorted(broader_pairs - equal_pairs)


def _drop_ambiguous(owners: set[int]) -> set[int]:
    return owners if len(owners) <= _MAX_ENTITIES_PER_NAME else set()
