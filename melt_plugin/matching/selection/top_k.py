"""Selects each source's best targets, and labels each with its relation."""

from typing import NamedTuple

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import pack_ids
from melt_plugin.compute.tensors.ragged import rank_by_group
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.matching.views.name_comparison import MAX_CONFLICT, MIN_RELIABILITY
from melt_plugin.matching.word_model.network import NameRelation
from melt_plugin.preprocess.task.hierarchy import Hierarchy

#: The symbol of each `NameRelation`.
RELATION_SYMBOLS = ("=", "<", ">", "?")
MAX_HIERARCHY_DEPTH = 24
#: Below the first score no relation is predicted. From the second, the best target is not `OTHER` unless it
#: may be narrower.
_MIN_RELATION_SCORE, _CONFIDENT_SCORE = 0.15, 0.35


class RankedTargets(NamedTuple):
    """Rows sorted by source, then by rank."""

    source: Tensor
    target: Tensor
    #: A `NameRelation` of the source to the target.
    relation: Tensor
    score: Tensor


def select_top_k(
    features: FeatureTable, score: Tensor, relation: Tensor, hierarchy: Hierarchy, top: int
) -> RankedTargets:
    """Return the `top` targets of each source by `score`.

    Only the best target and those with equal names remain `SAME`. The target's `hierarchy` overrides the
    `relation` of the others: an ancestor of the best target is broader, and a descendant narrower.
    """
    pairs = features.pairs
    rank = rank_by_group(score, pairs.source)
    is_best, is_same = rank == 0, relation == NameRelation.SAME
    adjusted = relation.masked_fill(is_same & (features.columns["exactness"] == 0), NameRelation.OTHER)
    descendant_row, ancestor_row = hierarchy.find_ancestor_rows(pairs, MAX_HIERARCHY_DEPTH)
    adjusted[descendant_row[(is_best & is_same)[ancestor_row]]] = NameRelation.BROADER
    is_subsumed = is_best & (relation <= NameRelation.NARROWER)
    adjusted[ancestor_row[is_subsumed[descendant_row]]] = NameRelation.NARROWER
    rows = pack_ids(pairs.source, rank).argsort()
    rows = rows[rank[rows] < top]
    relation = torch.where(is_best, relation, adjusted)
    return RankedTargets(pairs.source[rows], pairs.target[rows], relation[rows], score[rows])


def label_relations(features: FeatureTable, score: Tensor, narrowed: Tensor, widened: Tensor) -> Tensor:
    """Return each source's `NameRelation` to its target, from the relation between their compared names.

    The masks `narrowed` and `widened` mark the pairs in which the source is more specific, or more general,
    than the comparison of these two names shows.
    """
    columns, is_best = features.columns, rank_by_group(score, features.pairs.source) == 0
    probabilities = columns["relations"].clone()
    probabilities[probabilities[:, NameRelation.SAME] < 0.3, NameRelation.SAME] = 0
    probabilities[is_best & (score >= _CONFIDENT_SCORE), NameRelation.OTHER] = 0
    probability, relation = probabilities.max(1)
    relation[is_best & (relation == NameRelation.BROADER) & (probability < 0.5)] = NameRelation.OTHER
    relation[columns["is_subtype"]] = NameRelation.NARROWER
    # The word model was trained on similar names, and is unreliable on dissimilar ones.
    relation[(score < _MIN_RELATION_SCORE) | (probability == 0)] = NameRelation.OTHER
    for is_shifted, direction in ((narrowed, NameRelation.NARROWER), (widened, NameRelation.BROADER)):
        agrees = (relation == NameRelation.SAME) | (relation == direction)
        relation = torch.where(is_shifted, torch.where(agrees, direction, NameRelation.OTHER), relation)
    is_uncertain = (columns["conflict"] > MAX_CONFLICT) | (columns["reliability"] < MIN_RELIABILITY)
    is_uncertain |= (score < _CONFIDENT_SCORE) & ~columns["is_equal"]
    return relation.masked_fill((relation == NameRelation.SAME) & is_uncertain, NameRelation.OTHER)
