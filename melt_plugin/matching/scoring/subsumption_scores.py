"""The relations that a crosswalk finds for the source terms without an equivalent."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import group_keys, max_by_group, sum_by_group
from melt_plugin.matching.scoring.calibration import MAX_CONFIDENCE
from melt_plugin.matching.scoring.placement import Placement
from melt_plugin.matching.selection.selection import select_one_to_one
from melt_plugin.matching.selection.top_k import MAX_HIERARCHY_DEPTH
from melt_plugin.matching.views.context import ViewContext
from melt_plugin.matching.views.taxonomy import Taxonomy
from melt_plugin.matching.word_model.network import NameRelation

_TOP_K = 3
#: The probability that the parent of a source's best target is broader than the source.
_SHARED_PARENT_PROBABILITY = 0.4
_MIN_PROBABILITY, _MIN_EQUIVALENCE_PROBABILITY = 0.05, 0.8


class SubsumptionScores:
    """Places the source's terms, given the equivalences in `matched`."""

    def __init__(self, context: ViewContext, taxonomy: Taxonomy, matched: Pairs, forbidden: Pairs) -> None:
        self._matched, self._taxonomy = matched, taxonomy
        lifted = self._taxonomy.lift_to_level(None)
        self._placement = Placement.from_context(context, self._taxonomy, matched, forbidden, lifted, _TOP_K)
        self._ranked = self._placement.select_targets(_TOP_K)

    def find_equivalences(self) -> tuple[Pairs, Tensor]:
        """Return the further equivalences of unmatched terms, one to one, and their probabilities."""
        source, target, relation, score = self._ranked
        matched_nodes = self._taxonomy.node[torch.cat([self._matched.source, self._matched.target])]
        keep = (relation == NameRelation.SAME) & (score >= _MIN_EQUIVALENCE_PROBABILITY)
        keep &= ~torch.isin(source, matched_nodes) & ~torch.isin(target, matched_nodes)
        pairs, score = Pairs(pack_ids(source, target)[keep]), score[keep]
        keep = select_one_to_one(pairs, score, torch.ones_like(score, dtype=torch.bool))
        return pairs[keep], score[keep]

    def predict_subsumptions(self) -> tuple[Pairs, Tensor, Tensor]:
        """Return pairs, whether each source is the narrower entity, and the probabilities."""
        taxonomy, (source, target, relation, score) = self._taxonomy, self._ranked
        candidates = self._placement.features.pairs
        # A term is often a sibling of its best targets, as "knee fracture" is of "wrist fracture".
        votes = pack_ids(candidates.source, taxonomy.parent[candidates.target])
        codes, group = group_keys(torch.cat([pack_ids(source, target), votes]))
        is_open = ~torch.isin(candidates.source, source[(relation != NameRelation.OTHER) & (score > 0.5)])
        vote_scores = _SHARED_PARENT_PROBABILITY * self._placement.compute_probability() * is_open
        narrower = sum_by_group(
            torch.cat([score * (relation == NameRelation.NARROWER), vote_scores]), group, len(codes)
        )
        broader = max_by_group(score * (relation == NameRelation.BROADER), group[: len(score)], len(codes))
        pairs, probability = Pairs(codes), narrower.maximum(broader).clamp(max=MAX_CONFIDENCE)
        keep = (probability >= _MIN_PROBABILITY) & (pairs.target != taxonomy.root)
        return pairs[keep], (narrower >= broader)[keep], probability[keep]

    def mask_misplaced(self, pairs: Pairs) -> Tensor:
        """Return a mask of the `pairs` whose source is probably in another branch than their target."""
        taxonomy, (source, target, _, score) = self._taxonomy, self._ranked
        best = torch.full_like(taxonomy.node, taxonomy.root).index_put(
            (source[score > 0.5],), target[score > 0.5]
        )
        placed, target = best[taxonomy.node[pairs.source]], taxonomy.node[pairs.target]
        is_above = (taxonomy.list_ancestors(placed, MAX_HIERARCHY_DEPTH) == target).any(0)
        is_below = (taxonomy.list_ancestors(target, MAX_HIERARCHY_DEPTH) == placed).any(0)
        return ~is_above & ~is_below
