"""Words implied by an entity's position in its graph."""

import torch
from torch import Tensor

from melt_plugin.common.io.namespaces import TYPE
from melt_plugin.compute.tensors.pairs import pack_ids, unpack_ids
from melt_plugin.compute.tensors.ragged import sort_unique
from melt_plugin.graph import Kind
from melt_plugin.graph.vocabulary import INVERSE
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.words import Words
from melt_plugin.preprocess.task import Task
from melt_plugin.preprocess.task.hierarchy import Hierarchy

_MAX_PARENTS = 8


def collect_context_words(task: Task, names: Names, words: Words) -> Tensor:
    """Return sorted, packed (entity, word) pairs from up to two edges above: types, parents, wholes, domain
    and range.

    "Poster" under "Paper" is equivalent to "Poster paper".
    """
    edges = task.edges
    relation = edges.role >> 1
    is_instance = task.kind[edges.owner] == Kind.INSTANCE
    upward = (edges.role & 1 == 0) & torch.where(
        is_instance, task.is_relation(relation, TYPE), ~task.is_relation(relation, INVERSE)
    )
    hierarchy = Hierarchy.from_rows(edges.owner[upward], edges.other[upward], task.size, _MAX_PARENTS)
    owner, ancestors = unpack_ids(hierarchy.find_ancestors(edges.owner[upward], 2).codes)
    main_phrases = names.get_main_phrases()[ancestors]
    list_index, entry = words.lists[main_phrases[main_phrases >= 0]].flatten()
    return sort_unique(pack_ids(owner[main_phrases >= 0][list_index], words.word[entry]))
