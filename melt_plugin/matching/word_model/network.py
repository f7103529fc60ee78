"""The network: align, compare and pool."""

from enum import IntEnum
from functools import lru_cache

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from melt_plugin.matching.word_model.inputs import (
    NAME_FEATURE_COUNT,
    PAIR_FEATURE_COUNT,
    WORD_FEATURE_COUNT,
    Batch,
)
from melt_plugin.preprocess.lexical_resources import LexicalResources

VECTOR_WIDTH = 128
_HIDDEN_WIDTH = 96


class NameRelation(IntEnum):
    """The relation of the first name to the second."""

    SAME = 0
    NARROWER = 1
    BROADER = 2
    OTHER = 3


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.meaning = nn.Linear(VECTOR_WIDTH, 2 * _HIDDEN_WIDTH)
        self.word = nn.Linear(WORD_FEATURE_COUNT, _HIDDEN_WIDTH)
        self.ends = nn.Linear(_HIDDEN_WIDTH, 2 * _HIDDEN_WIDTH)
        self.pair = nn.Linear(_HIDDEN_WIDTH + PAIR_FEATURE_COUNT, _HIDDEN_WIDTH)
        self.attention = nn.Linear(_HIDDEN_WIDTH, 1)
        self.compare = nn.Linear(2 * _HIDDEN_WIDTH + 1, _HIDDEN_WIDTH)
        self.name = nn.Linear(4 * _HIDDEN_WIDTH + NAME_FEATURE_COUNT, 2 * _HIDDEN_WIDTH)
        self.judge = nn.Sequential(
            nn.ReLU(), nn.Linear(_HIDDEN_WIDTH, _HIDDEN_WIDTH), nn.ReLU(), nn.Linear(_HIDDEN_WIDTH, 3)
        )

    def forward(self, batch: Batch, resources: LexicalResources) -> Tensor:
        """Return logits of shape (pairs, 4), indexed by `NameRelation`.

        Exchanging the names exchanges NARROWER and BROADER.
        """
        vectors = F.dropout(resources.get_vectors(batch.ids) * 6, 0.1, self.training)
        embeddings, similarity_vectors = self.meaning(vectors).chunk(2, dim=1)
        word = F.relu(embeddings.index_select(0, batch.word) + self.word(batch.word_features))

        rows = batch.is_unmatched.nonzero()[:, 0]
        unmatched_index = batch.is_unmatched.cumsum(0) - 1
        query_index, key_index, unmatched = (
            unmatched_index[batch.query_rows],
            unmatched_index[batch.key_rows],
            word.index_select(0, rows),
        )
        query_projection, key_projection = self.ends(unmatched).chunk(2, dim=1)
        product = similarity_vectors.index_select(
            0, batch.word[batch.query_rows]
        ) * similarity_vectors.index_select(0, batch.word[batch.key_rows])
        pair = self.pair(torch.cat([product, batch.pair_features], dim=1))
        pair = F.relu(
            pair + query_projection.index_select(0, query_index) + key_projection.index_select(0, key_index)
        )
        # A word may also stay unaligned, with a weight of 1.
        weight = self.attention(pair).clamp(max=15).exp()
        total = _sum_rows_by_group(weight, query_index, len(rows))
        aligned = torch.cat([_sum_rows_by_group(pair * weight, query_index, len(rows)), total], dim=1) / (
            1 + total
        )
        compared = F.relu(self.compare(torch.cat([unmatched, aligned], dim=1)))

        side_count, side = len(batch.name_features), batch.side[rows]
        shared_mask = (~batch.is_unmatched).float()[:, None]
        pooled = [
            _sum_rows_by_group(compared, side, side_count),
            compared.new_zeros(side_count, _HIDDEN_WIDTH).scatter_reduce(
                0, side[:, None].expand_as(compared), compared, "amax"
            ),
            _sum_rows_by_group(word * shared_mask, batch.side, side_count)
            / _sum_rows_by_group(shared_mask, batch.side, side_count).clamp(min=1),
            _sum_rows_by_group(word * batch.is_head[:, None], batch.side, side_count),
            batch.name_features,
        ]
        own, other = self.name(torch.cat(pooled, dim=1)).view(-1, 2, 2, _HIDDEN_WIDTH).unbind(2)
        same, narrower, neither = self.judge(own + other.flip(1)).unbind(2)
        return torch.cat([same.mean(1, keepdim=True), narrower, neither.mean(1, keepdim=True)], dim=1)


def _sum_rows_by_group(values: Tensor, groups: Tensor, group_count: int) -> Tensor:
    return values.new_zeros(group_count, values.shape[1]).index_add(0, groups, values)


@lru_cache(maxsize=2)
def load_network(resources: LexicalResources) -> Network:
    """Return the pretrained network. It is cached per process and must not be modified."""
    # Not on the meta device, whose initialisers import sympy, which takes longer than a small match.
    with torch.random.fork_rng(devices=[]):
        network = Network()
    network.load_state_dict(resources.network_weights, assign=True)
    return network.requires_grad_(False).eval()
