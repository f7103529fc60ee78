"""RoBERTa-INT's attention interaction (formulas 6 and 7). Its weights are learned, for one encoder."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from melt_plugin.compute.tensors.device import compute_batch_size, disable_cudnn_attention
from melt_plugin.compute.tensors.pairs import pack_ids
from melt_plugin.compute.tensors.ragged import RaggedIndex, group_keys
from melt_plugin.matching.views.kernels import ItemLists

HEAD_WIDTH = 16
FEATURE_COUNT = 16


class AttentionView(nn.Module):
    """The source and its neighbours attend to the target and its neighbours."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, heads * HEAD_WIDTH)
        self.key = nn.Linear(width, heads * HEAD_WIDTH)
        self.value = nn.Linear(width, heads * HEAD_WIDTH)
        self.output = nn.Linear(heads * HEAD_WIDTH, FEATURE_COUNT)

    def forward(self, vectors: Tensor, neighbours: ItemLists, source: Tensor, target: Tensor) -> Tensor:
        """Return features (pairs, FEATURE_COUNT), averaged over queries. `vectors` is (entities, width)."""
        left, source_vectors = _gather_neighbourhoods(vectors, neighbours, source)
        right, target_vectors = _gather_neighbourhoods(vectors, neighbours, target)
        queries = self.query(source_vectors)
        keys_and_values = torch.cat([self.key(target_vectors), self.value(target_vectors)], dim=1)
        # Training passes few pairs per call, so pairs are grouped into a few coarse size buckets.
        _, size_bucket = group_keys(
            pack_ids(*((lists.sizes.clamp(min=4).log2() / 2).ceil().long() for lists in (left, right)))
        )
        order = size_bucket.argsort(stable=True)
        outputs = [queries[:0]]
        for members in order.split(torch.bincount(size_bucket).tolist()):
            rows, columns = int(left.sizes[members].max()), int(right.sizes[members].max())
            cost = 4 * self.heads * ((rows + 2 * columns) * HEAD_WIDTH + rows * columns)
            for batch in members.split(compute_batch_size(vectors.device, cost)):
                query, query_mask = self._gather_padded(queries, left[batch], rows)
                key_and_value, key_mask = self._gather_padded(keys_and_values, right[batch], columns)
                key, value = key_and_value.chunk(2, dim=1)
                with disable_cudnn_attention():
                    attended = F.scaled_dot_product_attention(query, key, value, key_mask[:, None, None])
                total = (attended * query_mask[:, None, :, None]).sum(2).flatten(1)
                outputs.append(total / left.sizes[batch, None])
        features: Tensor = self.output(torch.cat(outputs)[order.argsort()])
        return features

    @staticmethod
    def _gather_padded(table: Tensor, lists: RaggedIndex, length: int) -> tuple[Tensor, Tensor]:
        """Return rows of `table` as (lists, heads, length, HEAD_WIDTH), and the mask of non-padding items."""
        indices, mask = lists.pad_indices(length)
        rows = table.index_select(0, indices.flatten())
        return rows.view(len(mask), length, -1, HEAD_WIDTH).transpose(1, 2), mask


def _gather_neighbourhoods(
    vectors: Tensor, neighbours: ItemLists, entities: Tensor
) -> tuple[RaggedIndex, Tensor]:
    """Return, per entity, a list of itself and its neighbours, and the vectors that the lists index."""
    distinct, inverse = group_keys(entities)
    entity_index, entry = neighbours.lists[distinct].flatten()
    owner, order = torch.cat([torch.arange(len(distinct), device=entity_index.device), entity_index]).sort(
        stable=True
    )
    members = torch.cat([distinct, neighbours.item[entry]])[order]
    return RaggedIndex.from_owners(owner, len(distinct))[inverse], vectors.index_select(0, members)
