"""Clusters the copies within each of two tables, so that they share a counterpart and do not compete."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.hashing import hash_integers
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import group_keys, max_by_group, rank_by_group, sort_unique
from melt_plugin.matching.linkage.clustering import Clustering, MergeRules, merge_clusters
from melt_plugin.matching.linkage.column_matching import Fields
from melt_plugin.matching.linkage.comparison import FieldComparer
from melt_plugin.matching.linkage.word_comparison import Level

#: Copies agree in at least this many columns. One name alone may belong to two people.
_MIN_COMMON_COLUMNS = 2
#: A near copy is sought among the records whose cosine is at least this fraction of the nearest one's.
_MIN_RELATIVE_COSINE = 0.5


def cluster_copies(comparer: FieldComparer, pairs: Pairs, cosine: Tensor) -> Tensor:
    """Return each entity's representative: the most complete of its copies.

    Copies agree in each column of `comparer.fields` that both fill, apart from typos in words. They are
    sought among the records that have the same nearest counterpart in `pairs`.
    """
    records, field_columns = comparer.records, comparer.fields.columns
    size, columns = records.inputs.size, sort_unique(torch.cat([field_columns.source, field_columns.target]))
    columns = columns[~records.is_code[columns]]
    rows = torch.isin(records.column, columns).nonzero()[:, 0]
    owner, zeros = records.owner[rows], torch.zeros_like(records.inputs.category)
    cell_hashes = hash_integers(pack_ids(records.column[rows], records.values.whole_key[records.value[rows]]))
    cell_counts = torch.bincount(sort_unique(pack_ids(owner, records.column[rows])) >> 32, minlength=size)
    entity = torch.arange(size, device=owner.device)
    signature = torch.where(
        cell_counts >= _MIN_COMMON_COLUMNS, zeros.index_add(0, owner, cell_hashes), entity
    )
    signatures, group = group_keys(signature)
    cluster = max_by_group(entity, group, len(signatures))[group]

    record, counterpart = torch.cat([pairs.source, pairs.target]), torch.cat([pairs.target, pairs.source])
    is_nearest = rank_by_group(cosine.repeat(2), record) == 0
    record, counterpart, cosine = (
        record[is_nearest],
        cluster[counterpart[is_nearest]],
        cosine.repeat(2)[is_nearest],
    )
    is_first = rank_by_group(cosine, counterpart) == 0
    first = max_by_group(record * is_first, counterpart, size)[counterpart]
    is_near = ~is_first & (
        cosine > _MIN_RELATIVE_COSINE * max_by_group(cosine, counterpart, size)[counterpart]
    )
    neighbours = Pairs.from_ids(record[is_near], first[is_near])
    self_comparer = FieldComparer(
        records, Fields.from_columns(Pairs.from_ids(columns, columns)), comparer.words
    )

    def score_pairs(candidates: Pairs) -> Tensor:
        comparisons = self_comparer.compare_pairs(candidates)
        is_copy = torch.bincount(comparisons.pair, minlength=len(candidates)) >= _MIN_COMMON_COLUMNS
        is_copy[comparisons.pair[comparisons.level < Level.VARIANT]] = False
        return torch.where(is_copy, 1.0, -torch.inf)

    rules = MergeRules(score_pairs=score_pairs, priority=cell_counts)
    clustering = merge_clusters(Clustering(cluster, zeros.float()), neighbours, rules)
    members = clustering.list_members(cell_counts)
    return members.values[members.lists.starts[clustering.cluster]]
