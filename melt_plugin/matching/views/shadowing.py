"""Penalizes an archaic or imported term that duplicates a regular term of its own graph."""

import re
from collections import Counter
from functools import cached_property

import torch
from torch import Tensor

from melt_plugin.common.io.namespaces import PARENT
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import group_keys, max_by_group
from melt_plugin.graph.vocabulary import DEFINITION
from melt_plugin.matching.views.base import Phase, View
from melt_plugin.matching.views.context import Iteration
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.preprocess.normalization.names import NameFlag
from melt_plugin.preprocess.task import EntityCategory, Task

#: A status value or the start of a comment.
_ARCHAIC = re.compile(
    r"\W*(?:archaic|deprecated|obsolete|retired|superseded)(?:\W*$|[.:;\]]| (?:by|in|since) )", re.I
)
#: An OBO number, or else the local name.
_LOCAL_ID = re.compile(r"(?<=[A-Za-z]_)\d+$|[^#/:]*$")
#: The number of terms from which a graph's main namespace is estimated.
_SAMPLE_SIZE = 500


class ShadowingView(View):
    """A shadowed term still matches one that is shadowed too, as in two versions of one ontology."""

    phases = Phase.ON_ADMISSION

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        is_shadowed = self._is_shadowed[pairs.source] ^ self._is_shadowed[pairs.target]
        return FeatureTable(pairs, {"shadowed.term": is_shadowed.float()})

    @cached_property
    def _is_shadowed(self) -> Tensor:
        """A mask of the terms that have a label in common with a term of higher priority."""
        task, names = self.context.task, self.context.names
        is_term = (task.category >= 0) & (task.category != EntityCategory.INSTANCE)
        rows = is_term[names.owner] & ~names.has_flag(NameFlag.SYNONYM | NameFlag.SHORTENED)
        owner, key = names.owner[rows], self.context.words.key[names.phrase[rows]]
        keys, group = group_keys(pack_ids(key, 2 * task.category[owner] + (owner >= task.target_offset)))
        has_duplicate = max_by_group(owner, group, len(keys))[group] != owner
        is_contested = torch.isin(group, group[has_duplicate])
        owner, group = owner[is_contested], group[is_contested]
        priority = -2 * _mask_archaic(task, owner).long() - _mask_stubs(task, is_term, owner).long()
        is_outranked = priority < max_by_group(priority, group, len(keys), -3)[group]
        return torch.zeros_like(is_term).index_fill_(0, owner[is_outranked], True)


def _mask_archaic(task: Task, entities: Tensor) -> Tensor:
    owner, _, text = task.attributes[torch.isin(task.attributes[:, 0], entities)].T
    is_archaic = [_ARCHAIC.match(task.texts[text_id]) is not None for text_id in text.tolist()]
    return torch.isin(entities, owner[task.make_tensor(is_archaic).bool()])


def _mask_stubs(task: Task, is_term: Tensor, entities: Tensor) -> Tensor:
    """Return which `entities` lack a definition or a parent and are outside their graph's main namespace."""
    definitions = task.attributes[task.is_relation(task.attributes[:, 1], DEFINITION)]
    is_stub = ~torch.isin(entities, definitions[:, 0]) | ~torch.isin(entities, task.get_neighbours(PARENT)[0])
    main_namespaces: set[tuple[bool, str]] = set()
    for side, is_side_term in enumerate(is_term.tensor_split([task.target_offset])):
        terms = is_side_term.nonzero()[:, 0] + side * task.target_offset
        counts = Counter(
            _get_namespace(task, term) for term in terms[:: len(terms) // _SAMPLE_SIZE + 1].tolist()
        )
        main_namespaces.update(namespace for namespace, _ in counts.most_common(1))
    is_foreign = [_get_namespace(task, entity) not in main_namespaces for entity in entities.tolist()]
    return is_stub & task.make_tensor(is_foreign).bool()


def _get_namespace(task: Task, entity: int) -> tuple[bool, str]:
    return entity >= task.target_offset, _LOCAL_ID.sub("", task.iris[entity], count=1)
