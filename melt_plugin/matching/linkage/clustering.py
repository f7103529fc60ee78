"""Agglomerative clustering of records, in which a merge is verified on members of both clusters."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from melt_plugin.compute.tensors.hashing import hash_integers
from melt_plugin.compute.tensors.multimap import Multimap
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids, unpack_ids
from melt_plugin.compute.tensors.ragged import group_keys, rank_by_group, sum_by_group

#: A merge is verified on this many pairs of members.
_SAMPLE_SIZE = 3
#: Log-odds are clamped to this magnitude before they are averaged.
_MAX_LOG_ODDS = 10
_MAX_ITERATIONS = 40


@dataclass(frozen=True)
class Clustering:
    #: By entity, the id of its cluster, which is one of the members.
    cluster: Tensor
    #: By entity, the log-odds of the merge with which it joined a cluster, or else of its best rejected one.
    log_odds: Tensor

    @property
    def sizes(self) -> Tensor:
        """The number of members, by cluster id."""
        return torch.bincount(self.cluster, minlength=len(self.cluster))

    def list_members(self, priority: Tensor) -> Multimap:
        """Map each cluster id to its members, highest `priority` first."""
        order = priority.argsort(descending=True, stable=True)
        return Multimap.from_rows(self.cluster[order], order, len(order))


@dataclass(frozen=True, kw_only=True)
class MergeRules:
    """The default rules merge whatever `score_pairs` accepts."""

    score_pairs: Callable[[Pairs], Tensor]
    #: By entity. The members of highest priority stand for their cluster.
    priority: Tensor
    #: Given each entity's cluster and two columns of clusters, the log-odds added to those of their members.
    score_merges: Callable[[Tensor, Tensor, Tensor], Tensor] = lambda _, left, __: torch.zeros_like(left)
    #: The entities for which `score_merges` may forbid a merge.
    constrained: Tensor | None = None


def merge_clusters(clustering: Clustering, pairs: Pairs, rules: MergeRules) -> Clustering:
    """Merge the clusters that `pairs` with positive log-odds connect, most certain first.

    Two clusters merge only if the mean log-odds of their members are positive, so one wrong pair does not
    chain them.
    """
    cluster, entity_log_odds, log_odds = clustering.cluster, clustering.log_odds, rules.score_pairs(pairs)
    entity_count = len(cluster)
    ends = torch.stack([pairs.source, pairs.target])
    offered = (log_odds + rules.score_merges(cluster, *cluster[ends])).clamp(max=0)
    entity_log_odds = entity_log_odds.scatter_reduce(0, ends.flatten(), offered.repeat(2), "amax")
    log_odds = log_odds.clamp(-_MAX_LOG_ODDS, _MAX_LOG_ODDS * 3)
    for _ in range(_MAX_ITERATIONS):
        is_open = cluster[ends[0]] != cluster[ends[1]]
        ends, log_odds = ends[:, is_open], log_odds[is_open]
        codes, link = group_keys(pack_ids(*cluster[ends].aminmax(dim=0)))
        left, right = unpack_ids(codes)
        offset = rules.score_merges(cluster, left, right)
        mean = sum_by_group(log_odds, link, len(codes)) / torch.bincount(link) + offset
        current = Clustering(cluster, entity_log_odds)
        sizes = current.sizes
        is_constrained = torch.zeros_like(sizes, dtype=torch.bool)
        if rules.constrained is not None:
            is_constrained[cluster[rules.constrained]] = True
        proposed, child, parent = _propose_merges(left, right, mean, sizes, is_constrained)
        if not len(proposed):
            break
        verified = mean[proposed]
        rows = (sizes[parent] > 1).nonzero()[:, 0]
        members = current.list_members(rules.priority)
        verified[rows] = (
            _score_members(members, child[rows], parent[rows], rules.score_pairs) + offset[proposed[rows]]
        )
        is_accepted = verified > 0
        joined = torch.cat([child, parent])[is_accepted.repeat(2)]
        is_new = sizes[joined] == 1
        entity_log_odds = entity_log_odds.index_put(
            (joined[is_new],), verified[is_accepted].repeat(2)[is_new]
        )
        root = torch.arange(entity_count, device=cluster.device)
        root[child[is_accepted]] = parent[is_accepted]
        # A parent is at least three times as large as its child or a root, so chains are shorter than 32.
        for _ in range(5):
            root = root[root]
        cluster = root[cluster]
        is_open = ~torch.isin(link, proposed)
        ends, log_odds = ends[:, is_open], log_odds[is_open]
    return Clustering(cluster, entity_log_odds)


def _propose_merges(
    left: Tensor, right: Tensor, log_odds: Tensor, sizes: Tensor, is_constrained: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Return the indices of the links to try next, and the cluster that joins and the one that is joined.

    A cluster joins its best neighbour if that is mutual, or if the neighbour is much larger. Several can
    join one neighbour at once without being compared, so a cluster that `is_constrained` needs a mutual link.
    """
    indices = (log_odds > 0).nonzero()[:, 0]
    left, right = left[indices], right[indices]
    # Random tie-breaking lets a constant fraction of equally good links be mutual.
    score = log_odds[indices] + (hash_integers(pack_ids(left, right)) & 1023) / 1024
    is_best = (rank_by_group(score.repeat(2), torch.cat([left, right])) == 0).view(2, -1)
    is_left_smaller = sizes[left] < sizes[right]
    child, parent = torch.where(is_left_smaller, left, right), torch.where(is_left_smaller, right, left)
    is_absorbed = (
        torch.where(is_left_smaller, is_best[0], is_best[1])
        & (sizes[parent] >= 3 * sizes[child])
        & ~is_constrained[child]
    )
    selected = (is_best.all(0) | is_absorbed).nonzero()[:, 0]
    return indices[selected], child[selected], parent[selected]


def _score_members(
    members: Multimap, child: Tensor, parent: Tensor, score_pairs: Callable[[Pairs], Tensor]
) -> Tensor:
    """Return the mean log-odds of up to `_SAMPLE_SIZE` pairs of members of each `child` and `parent`."""
    position = torch.arange(_SAMPLE_SIZE, device=child.device)
    left, right = members.lists[child], members.lists[parent]
    left_rows = left.starts[:, None] + (position + position // 2) % left.sizes[:, None].clamp(
        max=_SAMPLE_SIZE
    )
    ends = members.values[torch.stack([left_rows, right.starts[:, None] + position % right.sizes[:, None]])]
    codes, index = group_keys(pack_ids(*ends.aminmax(dim=0)).flatten())
    log_odds = score_pairs(Pairs(codes)).clamp(-_MAX_LOG_ODDS, _MAX_LOG_ODDS)
    return log_odds[index].view(-1, _SAMPLE_SIZE).mean(1)
