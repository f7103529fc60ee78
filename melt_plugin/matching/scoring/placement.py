"""Scores each source term's candidate targets jointly with those of its relatives."""

from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import (
    group_keys,
    look_up_values,
    max_by_group,
    rank_by_group,
    sum_by_group,
)
from melt_plugin.matching.scoring.ranking_scores import CROSSWALK, compute_ranking_score
from melt_plugin.matching.selection.top_k import (
    MAX_HIERARCHY_DEPTH,
    RankedTargets,
    label_relations,
    select_top_k,
)
from melt_plugin.matching.views.context import ViewContext
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.matching.views.lexical import WordComparer
from melt_plugin.matching.views.name_comparison import add_word_model_features, compare_names
from melt_plugin.matching.views.name_scope import compare_scopes
from melt_plugin.matching.views.placement import compute_placement_features, compute_structure_features
from melt_plugin.matching.views.taxonomy import Taxonomy
from melt_plugin.matching.word_model.network import NameRelation
from melt_plugin.preprocess.task.hierarchy import Hierarchy

_ITERATION_COUNT = 3
#: The log-odds added to a known pair, which exceed any sum of features.
_KNOWN_LOG_ODDS = 50


@dataclass(frozen=True)
class Placement:
    """The candidates of each source node. They exclude each other, and the source may fit none of them."""

    context: ViewContext
    taxonomy: Taxonomy
    features: FeatureTable
    #: By target node: the term that is returned in its place, or `taxonomy.root` for none.
    lifted: Tensor
    #: By pair: the log-odds from seeds and from a judge.
    offset: Tensor

    @classmethod
    def from_context(
        cls,
        context: ViewContext,
        taxonomy: Taxonomy,
        known: Pairs,
        forbidden: Pairs,
        lifted: Tensor,
        top: int,
    ) -> Self:
        known = taxonomy.map_to_nodes(known)
        features = compute_placement_features(context, taxonomy, lifted != taxonomy.root, known, top)
        pairs, forbidden = features.pairs, taxonomy.map_to_nodes(forbidden)
        is_forbidden = Pairs(pack_ids(pairs.source, taxonomy.node[lifted[pairs.target]])).is_in(forbidden)
        features = features[~is_forbidden & ~pairs.is_in(forbidden)]
        offset = features.pairs.is_in(known) * float(_KNOWN_LOG_ODDS)
        return cls(context, taxonomy, features, lifted, offset).iterate()

    def iterate(self) -> Self:
        """Update the features that depend on the other terms' placements."""
        placement, target_count = self, self.taxonomy.is_node[self.context.task.target_offset :].sum()
        for _ in range(_ITERATION_COUNT):
            features, probability = placement.features, placement.compute_probability()
            columns = compute_structure_features(self.taxonomy, features, probability, target_count)
            placement = replace(self, features=FeatureTable(features.pairs, {**features.columns, **columns}))
        return placement

    def compute_probability(self, is_allowed: Tensor | None = None) -> Tensor:
        """Return each pair's probability of being its source's best, among those in the mask `is_allowed`."""
        source, size = self.features.pairs.source, self.taxonomy.root
        log_odds = compute_ranking_score(self.features.columns, CROSSWALK) + self.offset
        odds = log_odds.double().exp() * (1 if is_allowed is None else is_allowed)
        return (odds / (1 + sum_by_group(odds, source, size)[source])).float()

    def lift_candidates(self) -> tuple[FeatureTable, Tensor]:
        """Return the lifted pairs with the `score` of each, and each candidate's row among them.

        A candidate whose target may not be returned has a row with the target `taxonomy.root`.
        """
        pairs = self.features.pairs
        target = self.lifted[pairs.target]
        codes, row = group_keys(pack_ids(pairs.source, target))
        score = sum_by_group(self.compute_probability(target != self.taxonomy.root), row, len(codes))
        return FeatureTable(Pairs(codes), {"score": score}), row

    def select_targets(self, top: int) -> RankedTargets:
        """Return the `top` targets of each source node, with their relations."""
        context, taxonomy, candidates = self.context, self.taxonomy, self.lift_candidates()[0]
        candidates = candidates[candidates.pairs.target != taxonomy.root]
        hierarchy = Hierarchy.from_task(context.task)
        candidates = candidates[
            rank_by_group(candidates.columns["score"], candidates.pairs.source) < 2 * top - 1
        ]
        candidates = candidates[~self._mask_repeated_labels(candidates, hierarchy)]
        pairs, score = candidates.pairs, candidates.columns["score"].clamp(max=1)
        vectors = context.vector_sets[-1][0]
        substitutions = context.reader.resources.substitutions.make_empty()
        comparer = WordComparer(context.words, vectors.words, substitutions, pairs.codes[:0])
        columns = compare_names(context, comparer, vectors.phrases, pairs, 1)
        columns = dict(add_word_model_features(context, FeatureTable(pairs, columns), substitutions).columns)

        relation = self._compare_terms(FeatureTable(pairs, columns), score)
        columns["relations"] = torch.eye(len(NameRelation), device=score.device)[relation]
        features = FeatureTable(
            pairs,
            columns
            | {
                "exactness": columns["is_equal"],
                "is_subtype": columns["is_subtype"] & (relation == NameRelation.NARROWER),
            },
        )
        unshifted = torch.zeros_like(columns["is_equal"])
        return select_top_k(
            features, score, label_relations(features, score, unshifted, unshifted), hierarchy, top
        )

    def _compare_terms(self, features: FeatureTable, score: Tensor) -> Tensor:
        """Return the `NameRelation` of each pair, from its labels and from the other terms' placements."""
        taxonomy, columns, source = self.taxonomy, features.columns, features.pairs.source
        nodes = Pairs(pack_ids(source, taxonomy.node[features.pairs.target]))
        candidates, parent = self.features.pairs, taxonomy.parent[source]
        is_similar = (
            candidates.reindex_values(self.features.columns["label_cosine"], nodes) > CROSSWALK.anchor_cosine
        )
        relation = compare_scopes(self.context, taxonomy, nodes, is_similar)
        is_synonym = (columns["sameness"] > 0.5) & is_similar & (relation == NameRelation.OTHER)
        is_synonym &= taxonomy.is_residual[source] == taxonomy.is_residual[nodes.target]
        relation[is_synonym] = NameRelation.SAME

        # What lies below "ferry and tram transport" need not lie below "tram transport".
        parents = Pairs(pack_ids(parent, nodes.target))
        exceeds_target = (
            compare_scopes(self.context, taxonomy, parents, torch.zeros_like(is_similar))
            == NameRelation.BROADER
        )
        exceeds_target &= torch.isin(parent, taxonomy.conjuncts.source)
        # A term whose best target has an unrelated label is usually one of that category's members.
        is_best = rank_by_group(score, source) == 0
        is_member = is_best & (relation == NameRelation.OTHER) & ~exceeds_target
        # But "knee fracture" and "wrist fracture", with one head noun and one word count, are siblings.
        phrases, words = taxonomy.phrase[torch.stack([source, nodes.target])], self.context.words
        is_member &= (words.head[phrases].diff(dim=0) | words.lists.sizes[phrases].diff(dim=0))[0] != 0
        # A term is also a member if its target holds its parent or a sibling too.
        is_placed = self.compute_probability() > 0.5
        is_member |= is_best & parents.is_in(candidates[is_placed]) & ~exceeds_target
        families = pack_ids(taxonomy.parent[candidates.source], candidates.target)[is_placed]
        codes, counts = families.unique(return_counts=True)
        sibling_count = (
            look_up_values(codes, counts, parents.codes) - nodes.is_in(candidates[is_placed]).long()
        )
        is_member |= is_best & (sibling_count > 0) & (parent != taxonomy.root)
        relation[is_member] = NameRelation.NARROWER
        # A term exceeds a leaf that holds only some of its children.
        placed_inside = look_up_values(codes, counts, nodes.codes)
        placed_count = torch.bincount(families >> 32, minlength=len(taxonomy.node))[source]
        is_split = (
            (placed_inside > 0) & (placed_inside < placed_count) & (taxonomy.child_count[nodes.target] == 0)
        )
        relation[is_split & (relation != NameRelation.SAME)] = NameRelation.BROADER
        return relation.masked_fill(columns["is_equal"], NameRelation.SAME)

    def _mask_repeated_labels(self, candidates: FeatureTable, hierarchy: Hierarchy) -> Tensor:
        """Return a mask of the candidates whose label is that of a better one above or below them."""
        pairs = candidates.pairs
        rank = rank_by_group(candidates.columns["score"], pairs.source)
        key = self.context.words.key[self.taxonomy.phrase[pairs.target]]
        lower, upper = hierarchy.find_ancestor_rows(pairs, MAX_HIERARCHY_DEPTH)
        worse = torch.where(rank[lower] < rank[upper], upper, lower)
        return max_by_group((key[lower] == key[upper]).float(), worse, len(pairs)) > 0
