"""Both graphs' terms as trees, in which a label that is repeated down a chain is one node."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.graph import Kind
from melt_plugin.matching.selection.top_k import MAX_HIERARCHY_DEPTH
from melt_plugin.matching.views.context import ViewContext
from melt_plugin.preprocess.normalization.category_markers import RESIDUAL_MARKER, list_conjuncts
from melt_plugin.preprocess.task.hierarchy import Hierarchy


@dataclass(frozen=True)
class Taxonomy:
    """Columns by entity. One further row, `root`, is the parent of the top terms and of itself."""

    #: A mask of the named classes, concepts and properties.
    is_term: Tensor
    #: The first stated parent.
    stated_parent: Tensor
    #: The lowest term of the entity's chain of only children with one label.
    node: Tensor
    #: The node of the parent of the chain's highest term.
    parent: Tensor
    #: The phrase of the main name.
    phrase: Tensor
    #: Whether the main name is that of a remainder, as "Other candles" is.
    is_residual: Tensor
    #: Pairs of an entity and a word that is an item of a list in its main name.
    conjuncts: Pairs

    @classmethod
    def from_context(cls, context: ViewContext) -> Self:
        task, root = context.task, context.task.size
        entities = torch.arange(root + 1, device=task.device)
        phrase = torch.cat([context.names.get_main_phrases(), entities[:1] - 1])
        is_term = phrase >= 0
        is_term[:root] &= task.concat_columns(task.source.matchable, task.target.matchable).bool()
        is_term[:root] &= task.kind != Kind.INSTANCE
        child, parent = Hierarchy.from_task(task).look_up(entities[:root])
        is_edge = is_term[child] & is_term[parent] & (child != parent)
        stated_parent = torch.full_like(entities, root).scatter_reduce_(
            0, child[is_edge], parent[is_edge], "amin"
        )
        key = context.words.key[phrase]
        repeats_parent = is_term & is_term[stated_parent] & (key == key[stated_parent])
        repeats_parent &= torch.bincount(parent[is_edge], minlength=root + 1)[stated_parent] == 1
        down = entities.index_put((stated_parent[repeats_parent],), entities[repeats_parent])
        up = stated_parent.where(repeats_parent, entities)
        # Each step doubles the distance that the pointers skip.
        for _ in range(MAX_HIERARCHY_DEPTH.bit_length()):
            down, up = down[down], up[up]
        node = down.where(down[down] == down, entities)
        texts = [context.names.phrases[index] if index >= 0 else "" for index in phrase.tolist()]
        is_residual = task.make_tensor([RESIDUAL_MARKER.search(text) is not None for text in texts]).bool()
        word_ids = {word: index for index, word in enumerate(context.words.vocabulary)}
        rows = [
            (entity, word_ids[word])
            for entity, text in enumerate(texts)
            for word in list_conjuncts(text)
            if word in word_ids
        ]
        conjuncts = Pairs.from_ids(*task.make_tensor(rows).view(-1, 2).T)
        return cls(is_term, stated_parent, node, node[stated_parent[up]], phrase, is_residual, conjuncts)

    @property
    def root(self) -> int:
        return len(self.node) - 1

    @cached_property
    def is_node(self) -> Tensor:
        return self.is_term & (self.node == torch.arange(len(self.node), device=self.node.device))

    @cached_property
    def child_count(self) -> Tensor:
        return torch.bincount(self.parent[self.is_node], minlength=len(self.node))

    def spans_both_graphs(self, target_offset: int) -> bool:
        return bool(self.is_node[:target_offset].any() & self.is_node[target_offset:].any())

    def map_to_nodes(self, pairs: Pairs) -> Pairs:
        return Pairs.from_ids(self.node[pairs.source], self.node[pairs.target])

    def list_ancestors(self, entities: Tensor, count: int) -> Tensor:
        """Return `[count + 1, entities]`: `entities`, their parents and so on, padded with `root`."""
        rows = [entities]
        for _ in range(count):
            rows.append(self.parent[rows[-1]])
        return torch.stack(rows)

    def lift_to_level(self, level: str | int | None) -> Tensor:
        """Return, by node, the term that stands for it at `level`, or `root`. The top terms are level 1."""
        entities = torch.arange(len(self.node), device=self.node.device)
        if level is None:
            return entities
        if level == "leaves":
            return entities.masked_fill(self.child_count > 0, self.root)
        chain = [entities]
        for _ in range(MAX_HIERARCHY_DEPTH):
            chain.append(self.stated_parent[chain[-1]])
        ancestors = torch.stack(chain)
        steps = (ancestors != self.root).sum(0) - int(level)
        return ancestors[steps.clamp(min=0), entities].masked_fill(steps < 0, self.root)
