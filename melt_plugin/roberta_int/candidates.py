"""Each source's nearest targets (section 3.3)."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.exact_search import search_exact
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import dot_rows, rank_by_group, sort_unique
from melt_plugin.preprocess.task import EntityCategory, Task


def find_top_candidates(vectors: Tensor, sources: Tensor, targets: Tensor, count: int) -> Pairs:
    """Return, for each of `sources`, the `count` of `targets` with the highest cosine."""
    sources, targets = sort_unique(sources), sort_unique(targets)
    # The search runs in half precision, which cannot separate the cosines of CLS vectors. Centring the keys
    # shifts all of a query's dot products equally, and so preserves their order.
    keys = vectors[targets] - vectors[targets].mean(0)
    _, indices = search_exact(vectors[sources], keys, count + count // 4 + 2)
    pairs = Pairs.from_ids(sources.repeat_interleave(indices.shape[1]), targets[indices.flatten()])
    return pairs[rank_by_group(dot_rows(vectors, pairs.source, pairs.target), pairs.source) < count]


def find_same_category_entities(task: Task, entities: Tensor) -> Tensor:
    """Return `entities`, which belong to one graph, and all other entities of that graph in the same
    categories.
    """
    all_entities = torch.arange(task.size, device=task.device)
    same_side = (all_entities >= task.target_offset) == (entities[0] >= task.target_offset)
    selected = (
        same_side
        & (task.category != EntityCategory.NONE)
        & torch.isin(task.category, task.category[entities])
    )
    return sort_unique(torch.cat([all_entities[selected], entities]))
