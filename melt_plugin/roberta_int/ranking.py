"""Hits@k and MRR (formulas 9 and 10)."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import rank_by_group
from melt_plugin.evaluate.ranking_metrics import compute_rank_metrics
from melt_plugin.matching.scoring.scored_pairs import ScoredPairs
from melt_plugin.preprocess.task import Task
from melt_plugin.roberta_int.candidates import find_same_category_entities, find_top_candidates

#: MRR, and as percentages Hits@k and "retrieved", which is the upper bound for any reranking.
RankingMetrics = dict[str, float]


def compute_link_metrics(pairs: Pairs, scores: Tensor, links: Pairs) -> RankingMetrics:
    """Return the ranking metrics of `links`.

    A link absent from `pairs` is a miss. Ties are broken by target name.
    """
    link_ranks = pairs.reindex_values(rank_by_group(scores, pairs.source).double() + 1, links, torch.inf)
    metrics = compute_rank_metrics(link_ranks.tolist())
    hits = {name: 100 * value for name, value in metrics.items() if name != "MRR"}
    return hits | {"MRR": metrics["MRR"], "retrieved": 100 * float(link_ranks.isfinite().double().mean())}


def compute_match_metrics(scored_pairs: ScoredPairs, links: Pairs) -> dict[str, RankingMetrics]:
    """Return the metrics of a match's candidates ranked by confidence: among the targets of `links`, and
    among all targets.
    """
    pools = {
        "test targets": scored_pairs[torch.isin(scored_pairs.pairs.target, links.target)],
        "all targets": scored_pairs,
    }
    return {name: compute_link_metrics(pool.pairs, pool.confidence, links) for name, pool in pools.items()}


class RankingEvaluator:
    """The candidates of the test `links`: among their own targets, as in the paper, and among all targets."""

    def __init__(self, task: Task, vectors: Tensor, links: Pairs, candidate_count: int) -> None:
        self._links = links
        pools = {"test targets": links.target, "all targets": find_same_category_entities(task, links.target)}
        self._candidates = {
            name: find_top_candidates(vectors, links.source, pool, candidate_count)
            for name, pool in pools.items()
        }
        among_test, among_all = self._candidates.values()
        #: Every pair that needs a score.
        self.pairs = among_test | among_all

    def evaluate_scores(self, scores: Tensor) -> dict[str, RankingMetrics]:
        """Return the metrics for each pool of targets, given a score for each of `self.pairs`."""
        return {
            name: compute_link_metrics(pairs, self.pairs.reindex_values(scores, pairs), self._links)
            for name, pairs in self._candidates.items()
        }
