"""Each record's nearest records in the other graph, by character n-grams of all its values."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import max_by_group, rank_by_group, sum_by_group
from melt_plugin.matching.linkage.candidates import collect_keys, find_candidates
from melt_plugin.matching.scoring.parameters import RECORDS
from melt_plugin.preprocess.normalization.records import Records

#: Blocking proposes this many candidates per record, and the best `_NEAREST_COUNT` of them are kept.
_PROPOSAL_COUNT = 8
_NEAREST_COUNT = 4
#: A further candidate needs this fraction of the best one's cosine.
_MIN_RELATIVE_COSINE = 0.45


@dataclass(frozen=True)
class NearestRecords:
    """Independent of anchors and beliefs, so its non-matching pairs are an unbiased sample."""

    pairs: Pairs
    cosine: Tensor
    #: By entity, the mean cosine of its second to fourth nearest records.
    hubness: Tensor
    #: The pairs that are similar, and clearly more so than their competitors.
    confident_pairs: Pairs

    @classmethod
    def from_cosines(cls, pairs: Pairs, cosine: Tensor, entity_count: int, min_hubness: float = 0) -> Self:
        entities, entity_cosines = torch.cat([pairs.source, pairs.target]), cosine.repeat(2)
        rank = rank_by_group(entity_cosines, entities)
        second_best = sum_by_group(entity_cosines * (rank == 1), entities, entity_count)
        margin = cosine - torch.maximum(second_best[pairs.source], second_best[pairs.target])
        # A neighbour that blocking did not find counts as an average one.
        is_runner_up = (rank >= 1) & (rank <= 3)
        mean = entity_cosines[is_runner_up].mean().nan_to_num()
        hubness = mean + sum_by_group((entity_cosines - mean) * is_runner_up, entities, entity_count) / 3
        is_nearest = (rank < _NEAREST_COUNT).view(2, -1).any(0)
        is_confident = (cosine > RECORDS.min_confident_cosine) & (margin > RECORDS.min_confident_cosine / 3)
        return cls(pairs[is_nearest], cosine[is_nearest], hubness.clamp(min=min_hubness), pairs[is_confident])

    def compute_pair_hubness(self, pairs: Pairs) -> Tensor:
        return (self.hubness[pairs.source] + self.hubness[pairs.target]) / 2


def propose_record_pairs(records: Records) -> Pairs:
    """Return candidate pairs of a record in the first graph and one in the second."""
    owner, key = collect_keys(records)
    pairs, cosine = find_candidates(owner, key, _PROPOSAL_COUNT, records.inputs.source[owner] > 0)
    # Most records of a much larger table resemble nothing. Those that remain keep all their neighbours.
    is_plausible = torch.zeros_like(records.described)
    is_plausible[torch.stack([pairs.source, pairs.target])[:, mask_contenders(pairs, cosine)]] = True
    return pairs[is_plausible[pairs.source] & is_plausible[pairs.target]]


def mask_contenders(pairs: Pairs, cosine: Tensor) -> Tensor:
    """Return a mask of the `pairs` that, for both their records, are among or near the best by `cosine`."""
    entities, cosines = torch.cat([pairs.source, pairs.target]), cosine.repeat(2)
    best = max_by_group(cosines, entities, int(entities.max()) + 1 if len(entities) else 0)[entities]
    is_contender = (rank_by_group(cosines, entities) < _NEAREST_COUNT) | (
        cosines > _MIN_RELATIVE_COSINE * best
    )
    return is_contender.view(2, -1).all(0)
