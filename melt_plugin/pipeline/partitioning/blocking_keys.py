"""Blocking keys of instances: their names, values, words, references and matched neighbours."""

from collections.abc import Callable
from hashlib import blake2b
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from melt_plugin.compute.tensors.hashing import hash_integers
from melt_plugin.compute.tensors.ragged import RaggedIndex
from melt_plugin.graph.model import Ids, Mask
from melt_plugin.graph.packed import PackedStrings
from melt_plugin.graph.relational_ops import filter_by_subject
from melt_plugin.pipeline.partitioning.shared_data import GraphSide, Indices, SharedData
from melt_plugin.pipeline.partitioning.state import MatchState
from melt_plugin.preprocess.normalization.references import normalize_term
from melt_plugin.preprocess.normalization.tokenization import normalize_name
from melt_plugin.preprocess.normalization.value_parsing import parse_value

#: Only the first keys of a long text are used for blocking. Its other words count in scoring.
_MAX_KEYS_PER_VALUE = 24

#: Shape `[rows, 2]`: an instance and one of its keys. A key is a hash that is the same in every shard.
type BlockingKeys = Tensor


def compute_static_keys(shared_data: SharedData, entities: Indices) -> BlockingKeys:
    """Return the keys of `entities`, all on one side, that do not depend on the match state."""
    other_side, side = (
        shared_data.sides[::-1] if entities[0] < shared_data.target_offset else shared_data.sides
    )
    graph, is_selected = side.graph, side.build_mask(entities)
    names, values, references = (
        filter_by_subject(is_selected, rows)
        for rows in (graph.tables.names, graph.tables.attributes, graph.tables.references)
    )
    key_batches = [
        _hash_keys(names[:, [0, 2]], graph.texts, lambda text: parse_value(normalize_name(text)).keys),
        _hash_keys(values[:, [0, 2]], graph.texts, lambda text: parse_value(text).keys[:_MAX_KEYS_PER_VALUE]),
        _hash_keys(references[:, :2], graph.texts, lambda text: [normalize_term(text)]),
    ]
    if len(other_side.graph.tables.references):
        entity_ids = np.flatnonzero(is_selected).astype(np.int32)
        key_batches.append(
            _hash_keys(
                np.column_stack([entity_ids, entity_ids]), graph.iris, lambda iri: [normalize_term(iri)]
            )
        )
    return torch.cat(key_batches) + torch.tensor([side.offset, 0])


def compute_unresolved_keys(
    shared_data: SharedData, state: MatchState, entities: Indices, static_keys: BlockingKeys
) -> BlockingKeys:
    """Return the distinct static and neighbour keys of the unresolved instances among `entities`."""
    side = shared_data.sides[int(entities[0] >= shared_data.target_offset)]
    is_selected = side.build_mask(entities) & state.is_unresolved[side.span]
    is_unresolved = torch.from_numpy(state.is_unresolved.take(static_keys[:, 0].numpy()))
    neighbour_keys = _compute_neighbour_keys(side, is_selected, state.match_ids[side.span])
    keys = torch.cat([static_keys[is_unresolved], neighbour_keys])
    codes, order = hash_integers(keys.sum(1)).sort(stable=True)
    return keys[order[codes.diff(prepend=codes[:1] + 1) != 0]]


def _compute_neighbour_keys(side: GraphSide, is_selected: Mask, match_ids: Ids) -> BlockingKeys:
    endpoints = side.get_incident_edges(is_selected)[:, ::2]
    owner, neighbour = filter_by_subject(is_selected, np.concatenate([endpoints, endpoints[:, ::-1]])).T
    owner, key = torch.from_numpy(owner.astype(np.int64)), torch.from_numpy(match_ids.take(neighbour)).long()
    return torch.stack([owner + side.offset, hash_integers(key)], 1)[key >= 0]


def _hash_keys(rows: Ids, strings: PackedStrings, extract_keys: Callable[[str], list[str]]) -> BlockingKeys:
    """Hash the keys that `extract_keys` returns for each (owner, string id) of `rows`."""
    string_ids, string_index = np.unique(rows[:, 1], return_inverse=True)
    keys_by_string = list(map(extract_keys, strings[string_ids]))
    digests = {
        key: blake2b(key.encode(errors="replace"), digest_size=8).digest()
        for key in set(chain.from_iterable(keys_by_string))
    }
    hashes = np.frombuffer(
        b"".join(map(digests.__getitem__, chain.from_iterable(keys_by_string))), dtype=np.int64
    )
    lists = RaggedIndex.from_sizes(torch.tensor(list(map(len, keys_by_string)), dtype=torch.int64))
    row, entry = lists[torch.from_numpy(string_index)].flatten()
    return torch.stack([torch.tensor(rows[:, 0]).long()[row], torch.tensor(hashes)[entry]], 1)
