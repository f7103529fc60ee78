"""Selects the text that represents each entity."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.ragged import RaggedIndex, rank_by_group
from melt_plugin.graph.local_names import split_iri
from melt_plugin.graph.vocabulary import DEFINITION
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.tokenization import normalize_name
from melt_plugin.preprocess.task import Task

#: Ranks a name that both graphs use above the entity's other exact names. It is too small to promote a broad
#: synonym.
_SHARED_NAME_BONUS = 0.1


def select_entity_texts(task: Task, names: Names, *, descriptions: bool = False) -> list[str]:
    """Return a text for each entity: its best natural-language name, or else its value with the most letters,
    any name, or its IRI's local name.

    With `descriptions`, a definition or comment takes precedence.
    """
    texts = [normalize_name(split_iri(iri)[1]) for iri in task.iris]

    def assign_best_texts(table: list[str], owner: Tensor, text: Tensor, priority: Tensor) -> None:
        best = (rank_by_group(priority, owner) == 0) & (priority > 0)
        for entity, index in zip(owner[best].tolist(), text[best].tolist(), strict=True):
            texts[entity] = table[index]

    assign_best_texts(names.phrases, names.owner, names.phrase, names.reliability)

    has_words = _count_letters(task, names.phrases)[names.phrase] > 0
    nameless = RaggedIndex.from_owners(names.owner[has_words], task.size).sizes == 0
    owner, _, value = task.attributes[nameless[task.attributes[:, 0]]].T
    values = [task.texts[index] for index in value.tolist()]
    assign_best_texts(
        values, owner, torch.arange(len(values), device=task.device), _count_letters(task, values)
    )

    occurs_in_graph = torch.zeros(2, len(names.phrases), dtype=torch.bool, device=task.device)
    occurs_in_graph[(names.owner >= task.target_offset).long(), names.phrase] = True
    priority = (names.reliability + _SHARED_NAME_BONUS * occurs_in_graph.all(0)[names.phrase]) * has_words
    assign_best_texts(names.phrases, names.owner, names.phrase, priority)

    if descriptions:
        owner, _, value = task.attributes[task.is_relation(task.attributes[:, 1], DEFINITION)].T
        assign_best_texts(task.texts, owner, value, torch.ones_like(value))
    return texts


def _count_letters(task: Task, texts: list[str]) -> Tensor:
    """Return the letter count of each of `texts`, or 0 for a URL or a text with many digits."""
    counts = [(sum(map(str.isalpha, text)), sum(map(str.isdigit, text)), text) for text in texts]
    return task.make_tensor(
        [
            letters * (letters > 2 * digits and (" " in text or "/" not in text))
            for letters, digits, text in counts
        ]
    )
