"""A background graph and its links to the entities of a task."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from melt_plugin.common.io.namespaces import PARENT
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids, unpack_ids
from melt_plugin.graph import Graph, Origin
from melt_plugin.preprocess.lexical_resources.substitutions import Substitutions
from melt_plugin.preprocess.lexical_resources.thesaurus import Thesaurus
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.references import normalize_term
from melt_plugin.preprocess.normalization.substitution_learning import count_substitutions
from melt_plugin.preprocess.normalization.tokenization import normalize_name
from melt_plugin.preprocess.normalization.words import Words, split_words
from melt_plugin.preprocess.task import Task

#: A name with more senses than this in a background graph is not linked.
_MAX_SENSES = 2


@dataclass(frozen=True)
class BackgroundGraph:
    """A background graph. Concept ids are those of the original graph."""

    label: str
    names: Names
    words: Words
    #: Pairs of a concept and its parent.
    parents: Pairs
    #: Pairs of a task entity and a concept that it equals by name, IRI or cross-reference.
    links: Pairs

    @classmethod
    def from_graph(cls, graph: Graph, task: Task, owner: Tensor, name_hash: Tensor) -> Self:
        """Link `graph` to `task`.

        `owner` and `name_hash` are the entity and hash of each of the task's names.
        """
        is_discriminative = (graph.names[:, 1] <= Origin.RELATED_SYNONYM) & graph.names_matchable
        rows = graph.names[is_discriminative]
        phrases = [normalize_name(graph.texts[text]) for text in rows[:, 2].tolist()]
        concept, phrase_ids = task.make_tensor(rows[:, 0]), torch.arange(len(rows), device=task.device)
        names = Names.from_columns(
            phrases, concept, phrase_ids, torch.ones_like(phrase_ids).float(), len(graph)
        )
        words = split_words(names)
        senses = Pairs.from_ids(words.phrase_hashes - 2**31, concept)
        lists = Thesaurus(senses.source + 2**31, senses.target, torch.zeros_like(senses.codes)).find_senses(
            name_hash
        )
        is_unambiguous = lists.sizes <= _MAX_SENSES
        name_index, sense_index = lists[is_unambiguous].flatten()
        links = Pairs.from_ids(
            owner[is_unambiguous][name_index], senses.target[sense_index]
        ) | Pairs.from_ids(*_find_reference_links(task, graph).T)
        parent_edges = graph.edges[graph.edges[:, 1] == graph.find(PARENT)]
        return cls(
            graph.label, names, words, Pairs.from_ids(*task.make_tensor(parent_edges[:, [0, 2]]).T), links
        )

    def learn_substitutions(self, words: Words) -> Substitutions:
        """Return the synonym substitutions among the task's `words` that this graph's names support.

        Contrasts and omissions are dropped: they depend on this graph's granularity, which may not be the
        task's.
        """
        concepts = torch.arange(len(self.names.lists.sizes), device=words.word.device)
        substitutions = count_substitutions(self.names, self.words, concepts, torch.zeros_like(concepts))
        word_ids = {word: index for index, word in enumerate(words.vocabulary)}
        id_map = concepts.new_tensor([*(word_ids.get(word, -1) for word in self.words.vocabulary), -1])
        first, second = (id_map[end] for end in unpack_ids(substitutions.codes))
        # Both vocabularies are sorted, so the pairs still are.
        keep = (
            (first >= 0) & (second >= 0) & (substitutions.synonym_counts > 2 * substitutions.contrast_counts)
        )
        return Substitutions(
            pack_ids(first, second)[keep],
            substitutions.synonym_counts[keep],
            substitutions.contrast_counts[keep],
        )


def _find_reference_links(task: Task, background: Graph) -> Tensor:
    """Return rows (entity, background concept) where one references the other or both reference one term."""
    concepts: dict[str, set[int]] = {}
    for concept, term in _iterate_terms(background):
        if background.matchable[concept]:
            concepts.setdefault(term, set()).add(concept)
    rows = [
        (side * task.target_offset + entity, concept)
        for side, graph in enumerate(task.graphs)
        for entity, term in _iterate_terms(graph)
        if len(concepts.get(term, ())) <= _MAX_SENSES
        for concept in concepts.get(term, ())
    ]
    return task.make_tensor(rows).reshape(-1, 2)


def _iterate_terms(graph: Graph) -> Iterator[tuple[int, str]]:
    """Yield (entity, term) for each entity's own IRI and each of its cross-references."""
    yield from enumerate(map(normalize_term, graph.iris))
    yield from (
        (entity, normalize_term(graph.texts[text])) for entity, text in graph.references[:, :2].tolist()
    )
