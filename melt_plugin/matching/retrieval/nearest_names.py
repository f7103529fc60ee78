"""Retrieval of the entities whose name vectors are nearest to a query's."""

from typing import NamedTuple

import torch
from torch import Tensor

from melt_plugin.compute.tensors.approximate_search import search_nearest
from melt_plugin.compute.tensors.exact_search import search_exact
from melt_plugin.compute.tensors.multimap import Multimap
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import group_keys, max_by_group, rank_by_group

#: Exact search copies its keys, so it takes this many at a time.
_KEY_BLOCK_SIZE = 32_768


class NearestEntities(NamedTuple):
    #: Pairs of a query's owner and a retrieved entity.
    pairs: Pairs
    #: The highest inner product of a query of the owner and a name of the entity.
    similarity: Tensor
    #: The pair's rank among those of its owner, 0 for the nearest.
    rank: Tensor


def find_nearest_entities(
    query_owner: Tensor,
    query_vectors: Tensor,
    name_vectors: Tensor,
    entities_by_name: Multimap,
    name_count: int,
    *,
    exact: bool = False,
) -> NearestEntities:
    """Return the entities of the `name_count` names nearest to each row of `query_vectors`.

    `query_owner` has one id per query, and `entities_by_name` one key per row of `name_vectors`. Unless
    `exact` is set, a large search on a CPU is approximate, so a result may depend on the other queries.
    """
    products, indices = (_search_blocks if exact else search_nearest)(query_vectors, name_vectors, name_count)
    hit, entity = entities_by_name.look_up(indices.flatten())
    codes, pair = group_keys(pack_ids(query_owner[hit // indices.shape[1]], entity))
    similarity = max_by_group(products.flatten()[hit], pair, len(codes), -torch.inf)
    return NearestEntities(Pairs(codes), similarity, rank_by_group(similarity, codes >> 32))


def _search_blocks(queries: Tensor, keys: Tensor, count: int) -> tuple[Tensor, Tensor]:
    results = [search_exact(queries, block, count) for block in keys.split(_KEY_BLOCK_SIZE)]
    products = torch.cat([block_products for block_products, _ in results], dim=1)
    indices = torch.cat([result[1] + _KEY_BLOCK_SIZE * block for block, result in enumerate(results)], dim=1)
    top = products.topk(min(count, products.shape[1]))
    return top.values, indices.gather(1, top.indices)
