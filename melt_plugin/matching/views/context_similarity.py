"""The similarity of two entities' ancestors, and of their definitions.

Both are the paper's interaction: a matrix of cosines between two lists of texts, reduced to its maxima.
"""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.multimap import Multimap
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import (
    RaggedIndex,
    dot_rows,
    group_keys,
    max_by_group,
    rank_by_group,
    sum_by_group,
)
from melt_plugin.graph.vocabulary import DEFINITION
from melt_plugin.matching.views.context import ViewContext
from melt_plugin.matching.views.feature_table import UNKNOWN
from melt_plugin.preprocess.encoding.trigrams import compute_trigram_vectors
from melt_plugin.preprocess.task import EntityCategory
from melt_plugin.preprocess.task.hierarchy import Hierarchy

_MAX_DEPTH = 4
_MAX_FAN_OUT = 4
_MAX_RELATIVES = 10
_MAX_DEFINITIONS = 2
_MAX_DEFINITION_CHARS = 200
_TRIGRAM_WIDTH = 256


def compare_ancestors(context: ViewContext, source: Tensor, target: Tensor, exact: bool) -> Tensor:
    """Return the weighted mean of each ancestor's highest cosine on the other side.

    Two roots are compared by their children. A root is not comparable with an entity that has ancestors.
    """
    lists, phrase, weight, is_root = context.get_cached(_collect_relatives)
    pair, left, right = lists[source].cross_join(lists[target])
    vectors, _ = context.vector_sets[-1]
    cosine, means = vectors.phrases.compute_cosines(phrase[left], phrase[right], exact=exact), []
    for row in (left, right):
        codes, item = group_keys(pack_ids(pair, row))
        item_weight = weight[codes & (2**32 - 1)]
        weighted_sum = sum_by_group(
            max_by_group(cosine, item, len(codes)) * item_weight, codes >> 32, len(source)
        )
        means.append(weighted_sum / sum_by_group(item_weight, codes >> 32, len(source)))
    return ((means[0] + means[1]) / 2).masked_fill(is_root[source] != is_root[target], UNKNOWN)


def _collect_relatives(context: ViewContext) -> tuple[RaggedIndex, Tensor, Tensor, Tensor]:
    """Return each entity's list of ancestors or children, their phrases and weights, and the mask of roots.

    A relative's weight halves with each edge.
    """
    task, main_phrase = context.task, context.names.get_main_phrases()
    entities = ((task.category >= 0) & (task.category != EntityCategory.INSTANCE)).nonzero()[:, 0]
    hierarchy, has_name = (
        Hierarchy.from_task(task, max_fan_out=_MAX_FAN_OUT),
        (main_phrase >= 0) & ~task.excluded,
    )
    level, codes, weights = Pairs.from_ids(entities, entities), [], []
    for depth in range(_MAX_DEPTH):
        row, parent = hierarchy.look_up(level.target)
        level = Pairs.from_ids(level.source[row], parent)
        codes.append(level.codes[has_name[level.target]])
        weights.append(torch.full_like(codes[-1], 2**-depth, dtype=torch.float32))
    is_root = torch.bincount(torch.cat(codes) >> 32, minlength=task.size) == 0
    roots = entities[is_root[entities]]
    row, child = Hierarchy.from_task(task, downward=True, max_fan_out=_MAX_RELATIVES).look_up(roots)
    codes.append(pack_ids(roots[row], child)[has_name[child]])
    weights.append(torch.ones_like(codes[-1], dtype=torch.float32))
    distinct, index = group_keys(torch.cat(codes))
    weight = max_by_group(torch.cat(weights), index, len(distinct))
    keep = rank_by_group(weight, distinct >> 32) < _MAX_RELATIVES
    relatives = Pairs(distinct[keep])
    return (
        RaggedIndex.from_owners(relatives.source, task.size),
        main_phrase[relatives.target],
        weight[keep],
        is_root,
    )


def compare_definitions(context: ViewContext, source: Tensor, target: Tensor, exact: bool) -> Tensor:
    """Return the highest cosine between two entities' definitions: of their trigrams unless `exact`."""
    task, definitions = context.task, context.get_cached(_collect_definitions)
    pair, left, right = definitions.lists[source].cross_join(definitions.lists[target])
    text_ids, row = group_keys(definitions.values[torch.cat([left, right])])
    texts = [task.texts[index][:_MAX_DEFINITION_CHARS] for index in text_ids.tolist()]
    vectors = (
        context.vector_sets[-1][0].embed(texts)
        if exact
        else compute_trigram_vectors(texts, _TRIGRAM_WIDTH, task.device)
    )
    similarity = max_by_group(
        dot_rows(vectors, row[: len(pair)], row[len(pair) :]), pair, len(source), -torch.inf
    )
    return similarity.masked_fill(similarity.isinf(), UNKNOWN)


def _collect_definitions(context: ViewContext) -> Multimap:
    task = context.task
    owner, _, text = task.attributes[task.is_relation(task.attributes[:, 1], DEFINITION)].T
    return Multimap.from_rows(owner, text, task.size, _MAX_DEFINITIONS)
