"""RoBERTa-INT's attribute interaction, with its mask of attribute names."""

from collections.abc import Callable

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import RaggedIndex, group_keys, rank_by_group, sort_unique
from melt_plugin.graph.local_names import split_iri
from melt_plugin.matching.views.kernels import ItemLists, compute_interaction
from melt_plugin.preprocess.encoding.vectors import Embed
from melt_plugin.preprocess.normalization.tokenization import normalize_name
from melt_plugin.preprocess.task import Task

_MAX_VALUE_CHARS = 240


class AttributeView:
    """Compares two entities' values. Only the values of the requested entities are embedded.

    `lookup_name` returns an attribute's name, or None to use its IRI. Each entity retains `max_items` values,
    preferring the attributes for which it has the fewest. `with_name` adds the entity's name as one more
    value, as BERT-INT does.
    """

    def __init__(
        self,
        task: Task,
        embed: Embed,
        lookup_name: Callable[[int], str | None],
        max_items: int,
        *,
        masked: bool = True,
        with_name: bool = False,
    ) -> None:
        self._task, self._embed, self._lookup_name = task, embed, lookup_name
        self._max_items, self._masked, self._with_name = max_items, masked, with_name

    def __call__(self, pairs: Pairs) -> Tensor:
        task = self._task
        entities = sort_unique(torch.cat([pairs.source, pairs.target]))
        _, rows = RaggedIndex.from_owners(task.attributes[:, 0], task.size)[entities].flatten()
        table = task.attributes[rows]
        if self._with_name:
            # Names get text indices after `task.texts`, and the attribute index -1.
            name_rows = torch.stack(
                [entities, torch.full_like(entities, -1), len(task.texts) + entities], dim=1
            )
            table = torch.cat([name_rows, table])
            table = table[table[:, 0].argsort(stable=True)]
        owner, attribute, text = table.T
        _, slot = group_keys(pack_ids(owner, attribute + 1))
        keep = rank_by_group(-torch.bincount(slot)[slot], owner) < self._max_items
        (texts, text), (attributes, attribute) = group_keys(text[keep]), group_keys(attribute[keep])
        items = ItemLists(RaggedIndex.from_owners(owner[keep], task.size), text, attribute)
        vectors = self._embed([self._get_value_text(index) for index in texts.tolist()])
        masks = (
            self._embed([self._get_name(index) for index in attributes.tolist()]) if self._masked else None
        )
        return compute_interaction(items, items, pairs.source, pairs.target, vectors, masks)

    def _get_value_text(self, index: int) -> str:
        texts = self._task.texts
        return texts[index][:_MAX_VALUE_CHARS] if index < len(texts) else self._get_name(index - len(texts))

    def _get_name(self, entity: int) -> str:
        if entity < 0:
            return "name"
        return self._lookup_name(entity) or normalize_name(split_iri(self._task.iris[entity])[1])
