"""Estimation of the reliability of weak name types in two graphs.

Where an entity's label determines its counterpart, its other names measure how often their type agrees.
"""

from dataclasses import replace

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import pack_ids
from melt_plugin.compute.tensors.ragged import find_indices, look_up_values, max_by_group, sort_unique
from melt_plugin.preprocess.normalization.names import NameFlag, Names
from melt_plugin.preprocess.normalization.words import Words
from melt_plugin.preprocess.task import EntityCategory, Task

#: The reliability factor of each name type with no evidence, and when it is always correct.
_RELATED_BOUNDS = (0.87, 1.0)
_AMBIGUOUS_BOUNDS = (0.7, 1.0)
_ACRONYM_BOUNDS = (0.45, 0.85)
#: The prior, as a pseudo-count of incorrect cases.
_PRIOR_FAILURE_COUNT = 10


def estimate_name_reliability(task: Task, names: Names, words: Words) -> tuple[Names, float]:
    """Return `names` with reduced reliability for related synonyms and for synonyms of several entities.

    Also return the reliability factor for a name that two entities share as an acronym of longer names.
    """
    owner, side = names.owner, (names.owner >= task.target_offset).long()
    # A name's key is specific to one category and one graph. The lowest bit is the graph.
    name_key = (words.key[names.phrase] * 4 + task.category[owner] + 1) * 2 + side
    is_synonym, is_discriminative = names.has_flag(NameFlag.SYNONYM), names.reliability > 0.5
    name_owners = sort_unique(pack_ids(name_key, owner)[is_discriminative])
    distinct, owner_counts = torch.unique_consecutive(name_owners >> 32, return_counts=True)
    own_count, other_count = (
        look_up_values(distinct, owner_counts, queries) for queries in (name_key, name_key ^ 1)
    )

    is_unique_label = is_discriminative & ~is_synonym & (own_count == 1) & (other_count == 1)
    unique_owner = name_owners[torch.searchsorted(name_owners, (name_key[is_unique_label] ^ 1) << 32)] & (
        2**32 - 1
    )
    counterpart = max_by_group(unique_owner, owner[is_unique_label], task.size, -1)[owner]
    tested = is_synonym & (counterpart >= 0) & (other_count > 0)
    correct = tested & (find_indices(name_owners, pack_ids(name_key ^ 1, counterpart.clamp(min=0))) >= 0)

    def estimate_factor(mask: Tensor, bounds: tuple[float, float]) -> float:
        accuracy = float((correct & mask).sum() / ((tested & mask).sum() + _PRIOR_FAILURE_COUNT))
        return bounds[0] + (bounds[1] - bounds[0]) * accuracy

    # Instances commonly share proper names, and other evidence disambiguates them.
    reliability, is_ambiguous = (
        names.reliability,
        is_synonym & (own_count > 1) & (task.category[owner] != EntityCategory.INSTANCE),
    )
    for mask, bounds in (
        (names.has_flag(NameFlag.RELATED), _RELATED_BOUNDS),
        (is_ambiguous, _AMBIGUOUS_BOUNDS),
    ):
        reliability = torch.where(mask, reliability * estimate_factor(mask, bounds), reliability)
    return replace(names, reliability=reliability), estimate_factor(
        names.has_flag(NameFlag.HAS_LONG_FORM), _ACRONYM_BOUNDS
    )
