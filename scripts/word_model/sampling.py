"""Labelled pairs of names from synonyms and a hierarchy, and training on them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from melt_plugin.compute.tensors.column_table import ColumnTable
from melt_plugin.compute.tensors.exact_search import search_exact
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids, unpack_ids
from melt_plugin.compute.tensors.ragged import RaggedIndex, max_by_group, sort_unique
from melt_plugin.compute.tensors.training_loop import TrainingStage, run_epochs
from melt_plugin.matching.word_model.inputs import Batch
from melt_plugin.matching.word_model.network import NameRelation, Network
from melt_plugin.preprocess.lexical_resources import LexicalResources
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.words import Words
from melt_plugin.preprocess.task.hierarchy import Hierarchy

#: The number of nearest names that each query name is paired with.
_NEIGHBOUR_COUNT = 5
#: The maximum depth at which an ancestor is labelled broader.
_MAX_ANCESTOR_DEPTH = 3


@dataclass(frozen=True)
class Examples(ColumnTable):
    #: Rows of `Names`.
    first: Tensor
    second: Tensor
    label: Tensor


def sample_examples(
    names: Names, words: Words, vectors: Tensor, rows: Tensor, query_rows: Tensor, parents: Pairs
) -> Examples:
    """Sample labelled pairs of one graph's name `rows`: nearest neighbours, synonyms, parents and random
    pairs.

    `vectors` has one row per phrase. Each pair contains one of `query_rows`.
    """
    owner_count = len(names.lists.sizes)
    owner_rows = RaggedIndex.from_owners(names.owner[rows], owner_count)
    _, neighbours = search_exact(
        vectors[names.phrase[query_rows]], vectors[names.phrase[rows]], _NEIGHBOUR_COUNT + 1
    )
    pair_codes = [
        pack_ids(query_rows[:, None], rows[neighbours]).flatten(),
        pack_ids(query_rows, rows[owner_rows[names.owner[query_rows]].sample_indices(1)[:, 0]]),
        # Without random pairs, only synonyms would have no word in common.
        pack_ids(query_rows, rows[torch.randint(len(rows), query_rows.shape).to(rows.device)])[::2],
    ]
    parents = parents[owner_rows.sizes[parents.target] > 0]
    hierarchy = Hierarchy.from_rows(parents.source, parents.target, owner_count)
    children = query_rows[hierarchy.lists.sizes[names.owner[query_rows]] > 0][::2]
    parent = hierarchy.values[hierarchy.lists[names.owner[children]].sample_indices(1)[:, 0]]
    pair_codes.append(pack_ids(children, rows[owner_rows[parent].sample_indices(1)[:, 0]]))
    first, second = unpack_ids(torch.cat(pair_codes))
    first, second = unpack_ids(
        sort_unique(pack_ids(torch.minimum(first, second), torch.maximum(first, second)))
    )
    key = words.key[names.phrase]
    first, second = (end[key[first] != key[second]] for end in (first, second))

    # A name may belong to several concepts. The label is the closest relation between any two of them.
    key_owners = Pairs.from_ids(key[rows], names.owner[rows])
    lists = RaggedIndex.from_owners(key_owners.source, len(words.key))
    lists.sizes.clamp_(max=4)
    pair, left, right = lists[key[first]].cross_join(lists[key[second]])
    left, right = key_owners.target[left], key_owners.target[right]
    ancestors = hierarchy.find_ancestors(torch.cat([left, right]), _MAX_ANCESTOR_DEPTH)
    label = torch.full_like(pair, NameRelation.OTHER)
    label[Pairs(pack_ids(right, left)).is_in(ancestors)] = NameRelation.BROADER
    label[Pairs(pack_ids(left, right)).is_in(ancestors)] = NameRelation.NARROWER
    label[left == right] = NameRelation.SAME
    return Examples(first, second, -max_by_group(-label, pair, len(first), -NameRelation.OTHER))


def train_network(
    network: Network,
    resources: LexicalResources,
    batches: Sequence[tuple[Batch, Tensor]],
    stage: TrainingStage,
) -> None:
    """Train `network` on `batches` of inputs and labels."""

    def iterate_losses() -> Iterator[Tensor]:
        for index in torch.randperm(len(batches)).tolist():
            batch, label = batches[index]
            yield F.cross_entropy(network.train()(batch, resources), label, label_smoothing=0.005)

    run_epochs(stage, network, len(batches), iterate_losses)
