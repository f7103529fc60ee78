"""Clusters the records of one or several tables that describe the same thing."""

from dataclasses import dataclass, replace
from functools import partial, reduce
from math import log
from operator import or_
from typing import NamedTuple

import torch
from torch import Tensor

from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.hashing import hash_integers
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids, unpack_ids
from melt_plugin.compute.tensors.ragged import group_keys, max_by_group, sort_unique, sum_by_group
from melt_plugin.matching.linkage.candidates import collect_keys, find_candidates
from melt_plugin.matching.linkage.clustering import Clustering, MergeRules, merge_clusters
from melt_plugin.matching.linkage.column_matching import Fields, match_columns, match_headers
from melt_plugin.matching.linkage.column_roles import infer_column_roles
from melt_plugin.matching.linkage.comparison import Comparisons, FieldComparer
from melt_plugin.matching.linkage.field_model import FieldModel, FieldStatistics
from melt_plugin.matching.scoring.calibration import MAX_CONFIDENCE, score_to_probability
from melt_plugin.matching.scoring.parameters import CALIBRATION, RECORDS
from melt_plugin.preprocess.normalization.records import Records

#: The number of candidates per cluster in each pass. A pass counts values and fits weights by the clusters of
#: the one before, and is the last if those already had this fraction of its pairs of duplicates.
_CANDIDATE_COUNTS = (2, 3, 3, 3, 3, 3, 3, 3)
_CONVERGED_FRACTION = 0.95
#: From the third pass on, a single record searches only if its best candidate had more than these log-odds.
_MIN_QUERY_LOG_ODDS = -7
#: This many of the largest clusters are all compared with each other.
_LARGEST_CLUSTER_COUNT = 32
_EM_STEPS = 4
#: The maximum number of candidate pairs on which weights are fitted, and their weight in the estimate of `m`.
_MAX_SAMPLE_SIZE = 5000
_CANDIDATE_WEIGHT = 0.2
#: The prior odds of joining a cluster grow with its size, up to this one.
_MAX_PRIOR_SIZE = 4


class ClusterConstraints(NamedTuple):
    #: Pairs that are in one cluster, and pairs that are not.
    seeds: Pairs
    forbidden: Pairs
    #: By entity, a label from 0, or -1. Labelled entities share a cluster exactly if their labels are equal.
    label: Tensor


@dataclass(frozen=True)
class _PairScorer:
    model: FieldModel
    prior_log_odds: float
    decisive_levels: Tensor

    def score_comparisons(
        self, comparisons: Comparisons, pair_count: int, own_counts: Tensor | float = 0
    ) -> Tensor:
        weight = self.model.weigh_comparisons(comparisons, own_counts)
        log_odds = self.prior_log_odds + sum_by_group(weight, comparisons.pair, pair_count)
        is_relative = self.model.mask_relatives(comparisons, self.decisive_levels, pair_count)
        return torch.where(is_relative, log_odds.clamp(max=RECORDS.contradiction_log_odds), log_odds)

    def score_pairs(self, min_log_odds: float, max_cell_count: int, pairs: Pairs) -> Tensor:
        """Return the log-odds of `pairs` above `min_log_odds`. A full record has `max_cell_count` cells."""
        comparer = self.model.statistics.comparer
        comparisons = comparer.compare_pairs(pairs)
        log_odds = self.score_comparisons(comparisons, len(pairs))
        # The values of a very large cluster are frequent, and have little weight until it has formed.
        return self.model.accept_identical(comparisons, log_odds, max_cell_count) - min_log_odds


def cluster_records(
    records: Records, constraints: ClusterConstraints, threshold: float, progress: Progress
) -> tuple[Tensor, Tensor]:
    """Return each entity's cluster id, and the confidence that it belongs there.

    Clusters merge while the confidence exceeds `threshold`.
    """
    min_log_odds = (
        float(records.values.number.new_tensor(threshold).logit(1e-12)) / CALIBRATION.inverse_temperature
    )
    clustering, (owner, key) = _apply_constraints(constraints), collect_keys(records)
    cell_counts = torch.bincount(records.cells.owner[~records.is_code[records.cells.column]], minlength=1)
    roles, comparer = infer_column_roles(records), None
    for pass_index, candidate_count in enumerate(_CANDIDATE_COUNTS):
        progress("clustering", pass_index, len(_CANDIDATE_COUNTS))
        cluster, sizes = clustering.cluster, clustering.sizes
        cluster_count = int(records.described[sizes > 0].sum())
        is_query = (clustering.log_odds > _MIN_QUERY_LOG_ODDS) | (pass_index < 2)
        priority, pairs, cosine = _find_cluster_candidates(clustering, owner, key, candidate_count, is_query)
        comparer = comparer or FieldComparer(records, _match_fields(records, pairs, cosine))
        comparer.count_values(1 / sizes[cluster])
        rate, source_log_odds = _estimate_duplication(records, clustering, is_initial=not pass_index)
        scorer = _fit_scorer(
            FieldStatistics(comparer, roles, RECORDS.overlap_factor),
            pairs,
            cluster,
            log(rate / max(1, cluster_count)),
        )
        rules = MergeRules(
            score_pairs=partial(scorer.score_pairs, min_log_odds, int(cell_counts.max())),
            priority=priority,
            score_merges=partial(_score_merges, records.inputs.source, source_log_odds, constraints),
            constrained=torch.cat(
                [
                    constraints.forbidden.source,
                    constraints.forbidden.target,
                    (constraints.label >= 0).nonzero()[:, 0],
                ]
            ),
        )
        # The many fragments of a very large cluster can hide its main parts from each other in their blocks.
        largest = sizes.argsort(descending=True, stable=True)[:_LARGEST_CLUSTER_COUNT]
        members = clustering.list_members(priority)
        typical = members.values[members.lists.starts[largest[sizes[largest] > 1]]]
        pairs |= Pairs.from_ids(*torch.combinations(typical.sort().values).T)
        clustering = merge_clusters(clustering, pairs, rules)
        if pass_index and _count_pairs(sizes) >= _CONVERGED_FRACTION * _count_pairs(clustering.sizes):
            break
    log_odds = clustering.log_odds + min_log_odds
    log_odds = torch.where(clustering.sizes[clustering.cluster] > 1, log_odds, -log_odds)
    confidence = score_to_probability(log_odds, CALIBRATION.inverse_temperature).clamp(max=MAX_CONFIDENCE)
    return clustering.cluster, confidence.masked_fill(clustering.log_odds == torch.inf, 1)


def _count_pairs(sizes: Tensor) -> int:
    return int((sizes * (sizes - 1)).sum()) // 2


def _apply_constraints(constraints: ClusterConstraints) -> Clustering:
    """Return the clusters that the labels and the seeds form."""
    label = constraints.label
    entity = torch.arange(len(label), device=label.device)
    groups, group = group_keys(torch.where(label >= 0, label + len(label), entity))
    clustering = Clustering(
        max_by_group(entity, group, len(groups))[group],
        torch.full_like(entity, -torch.inf, dtype=torch.float32),
    )
    rules = MergeRules(score_pairs=lambda pairs: torch.ones_like(pairs.codes).float(), priority=entity)
    clustering = merge_clusters(clustering, constraints.seeds, rules)
    return replace(
        clustering, log_odds=torch.where(clustering.sizes[clustering.cluster] > 1, torch.inf, -torch.inf)
    )


def _find_cluster_candidates(
    clustering: Clustering, owner: Tensor, key: Tensor, count: int, is_query: Tensor
) -> tuple[Tensor, Pairs, Tensor]:
    """Return how typical each entity is of its cluster, and `find_candidates` for the most typical ones."""
    codes, index = group_keys(pack_ids(clustering.cluster[owner], key))
    support = torch.bincount(index) / clustering.sizes[codes >> 32]
    typicality = sum_by_group(support[index].square(), owner, len(clustering.cluster))
    members = clustering.list_members(typicality)
    # A key of few members is a typo, and would displace the keys that the cluster shares with others.
    cluster, key = unpack_ids(codes[support > 1 / 4])
    codes = sort_unique(pack_ids(members.values[members.lists.starts[cluster]], key))
    return typicality, *find_candidates(*unpack_ids(codes), count, is_query=is_query[codes >> 32])


def _estimate_duplication(
    records: Records, clustering: Clustering, *, is_initial: bool
) -> tuple[float, Tensor]:
    """Return the fraction of records with a duplicate, and by source the log-odds of having it there."""
    source_count, source = len(records.inputs.graphs), records.inputs.source[records.described]
    if is_initial:
        log_odds = RECORDS.contradiction_log_odds * (source_count > 1)
        return RECORDS.prior_duplicate_rate, clustering.log_odds.new_full((source_count,), log_odds)
    cluster = clustering.cluster[records.described]
    rate = (int((clustering.sizes[cluster] > 1).sum()) + 1) / (len(cluster) + 1)
    _, group = group_keys(pack_ids(cluster, source))
    own_counts = sum_by_group((torch.bincount(group)[group] > 1).float(), source, source_count)
    own_rates = (own_counts + 1) / (torch.bincount(source, minlength=source_count) + 1)
    return rate, (own_rates / rate).log().clamp(max=0)


def _score_merges(
    source: Tensor,
    source_log_odds: Tensor,
    constraints: ClusterConstraints,
    cluster: Tensor,
    left: Tensor,
    right: Tensor,
) -> Tensor:
    """Return the prior log-odds of merging the clusters `left` and `right`, relative to two records."""
    has_source = torch.zeros(len(cluster), len(source_log_odds), dtype=torch.bool, device=cluster.device)
    has_source[cluster, source] = True
    ends = torch.stack([left, right])
    size = torch.bincount(cluster)[ends].amax(0).clamp(max=_MAX_PRIOR_SIZE)
    log_odds = has_source[ends].all(0).float() @ source_log_odds + size.log()
    forbidden = cluster[torch.stack([constraints.forbidden.source, constraints.forbidden.target])]
    is_forbidden = torch.isin(pack_ids(*ends.aminmax(dim=0)), pack_ids(*forbidden.aminmax(dim=0)))
    is_labelled = max_by_group(constraints.label, cluster, len(cluster), -1) >= 0
    return log_odds.masked_fill(is_forbidden | is_labelled[ends].all(0), -torch.inf)


def _match_fields(records: Records, pairs: Pairs, cosine: Tensor) -> Fields:
    """Pair each column with itself, and with the columns of tables with other headers that agree with it."""
    cells, source = records.cells, records.inputs.source
    graph_columns = sort_unique(pack_ids(source[cells.owner], cells.column)[~records.is_code[cells.column]])
    graph, column = unpack_ids(graph_columns)
    header_hashes = graph.new_zeros(len(records.inputs.graphs)).index_add_(0, graph, hash_integers(column))
    schema = group_keys(header_hashes)[1][source]
    schema_pair = pack_ids(schema[pairs.source], schema[pairs.target])
    is_confident = (schema[pairs.source] != schema[pairs.target]) & (cosine > RECORDS.min_confident_cosine)
    is_filled = torch.bincount(cells.column, minlength=len(records.is_code)) > 0
    by_values = (
        match_columns(records, pairs[is_confident & (schema_pair == code)])
        for code in sort_unique(schema_pair[is_confident]).tolist()
    )
    return reduce(or_, by_values, match_headers(records, is_filled, is_filled)).select_most_filled(records)


def _fit_scorer(
    statistics: FieldStatistics, candidates: Pairs, cluster: Tensor, prior_log_odds: float
) -> _PairScorer:
    """Fit the field model by expectation maximisation. The pairs within a `cluster` are known matches."""
    step, neighbours = len(candidates) // _MAX_SAMPLE_SIZE + 1, statistics.neighbour_pairs
    pairs = candidates[::step] | neighbours
    comparisons = statistics.comparer.compare_pairs(pairs)
    is_known = (cluster[pairs.source] == cluster[pairs.target]).float()
    # A record's nearest duplicate has fewer errors than its others, so candidates count less towards `m`.
    pair_weight, belief = torch.where(pairs.is_in(neighbours), 1, _CANDIDATE_WEIGHT), is_known
    for _ in range(_EM_STEPS):
        model = FieldModel.from_beliefs(statistics, comparisons, belief, prior_log_odds, pair_weight, step)
        scorer = _PairScorer(model, prior_log_odds, torch.zeros_like(model.weights.u, dtype=torch.bool))
        log_odds = scorer.score_comparisons(comparisons, len(pairs), (belief * pair_weight)[comparisons.pair])
        belief = log_odds.sigmoid().maximum(is_known)
    return _PairScorer(model, prior_log_odds, model.find_decisive_levels(comparisons, belief))
