"""The annotation index of an ontology, and its vectors. Neither depends on the terms to annotate."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import torch
from torch import Tensor

from melt_plugin.alignment.entity_metadata import iter_labels_and_kinds
from melt_plugin.annotation.target_terms import select_target_terms
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.namespaces import PARENT, TYPE
from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.multimap import Multimap
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import RaggedIndex
from melt_plugin.graph import Graph, Origin
from melt_plugin.graph.model import Mask
from melt_plugin.graph.vocabulary import DEFINITION
from melt_plugin.preprocess.encoding.model import Model
from melt_plugin.preprocess.encoding.vectors import (
    add_trigram_vectors,
    centre_vectors,
    compute_centre,
    sum_word_vectors,
)
from melt_plugin.preprocess.lexical_resources.substitutions import Substitutions
from melt_plugin.preprocess.lexical_resources.thesaurus import Thesaurus
from melt_plugin.preprocess.normalization.context import collect_context_words
from melt_plugin.preprocess.normalization.languages import Languages
from melt_plugin.preprocess.normalization.name_collection import collect_names
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.substitution_learning import count_substitutions
from melt_plugin.preprocess.normalization.tokenization import normalize_name
from melt_plugin.preprocess.normalization.words import Words, split_words
from melt_plugin.preprocess.task import Task
from melt_plugin.preprocess.task.hierarchy import Hierarchy

#: A phrase retrieves at most this many entities, those for which it is most reliable.
_MAX_ENTITIES_PER_PHRASE = 16
_MAX_DEFINITION_LENGTH = 300


@dataclass(frozen=True)
class Index:
    #: The ontology's own IRI, where it declares one.
    iri: str | None
    #: Whether its terms have English names.
    is_english: bool
    #: A language in which nearly all of them have a name, or None.
    language: str | None
    #: Indexed by entity.
    iris: list[str]
    labels: list[str]
    definitions: list[str]
    #: Only entities that may be returned as candidates have names.
    names: Names
    words: Words
    substitutions: Substitutions
    #: Sorted packed (entity, word) pairs: the words of each entity's graph context.
    context_words: Tensor
    #: Each entity's parents and types.
    hierarchy: Hierarchy
    #: Pairs of an entity and the phrase of a related synonym, of a narrow one, and of a broad one.
    related_synonyms: Pairs
    narrow_synonyms: Pairs
    broad_synonyms: Pairs

    @classmethod
    def from_graph(cls, ontology: Graph, in_scope: Mask, device: torch.device) -> Self:
        graph = select_target_terms(ontology, in_scope)
        task = Task.from_graph(graph, device)
        languages = Languages.from_graphs(task.graphs)
        # Compounds and variants are normalized towards the other graph. Here the queries are.
        names = collect_names(task, languages, compounds=False, variants=False)
        words = split_words(names)
        if not len(words.word):
            raise InputError(f"{graph.label}: none of its terms has a name; give an ontology with labels")
        entities = torch.arange(task.size, device=device)
        definitions = {
            entity: graph.texts[text][:_MAX_DEFINITION_LENGTH]
            for entity, _, text in graph.attributes[graph.attributes[:, 1] == graph.find(DEFINITION)].tolist()
        }
        phrase_ids = {text: phrase for phrase, text in enumerate(names.phrases)}

        def collect_synonyms(origin: Origin) -> Pairs:
            rows = [
                (entity, phrase_ids[normalized])
                for entity, _, text, _ in ontology.names[ontology.names[:, 1] == origin].tolist()
                if (normalized := normalize_name(graph.texts[text])) in phrase_ids
            ]
            return Pairs.from_ids(*task.make_tensor(rows).reshape(-1, 2).T)

        return cls(
            iri=graph.iri,
            is_english=languages.is_english,
            language=languages.common_language,
            iris=graph.iris,
            labels=[label for label, _ in iter_labels_and_kinds(ontology, entities.tolist())],
            definitions=[definitions.get(entity, "") for entity in range(len(graph))],
            names=names,
            words=words,
            substitutions=count_substitutions(names, words, entities, torch.zeros_like(entities)),
            context_words=collect_context_words(task, names, words),
            hierarchy=Hierarchy.from_task(task, PARENT, TYPE),
            related_synonyms=collect_synonyms(Origin.RELATED_SYNONYM),
            narrow_synonyms=collect_synonyms(Origin.NARROW_SYNONYM),
            broad_synonyms=collect_synonyms(Origin.BROAD_SYNONYM),
        )

    @cached_property
    def entities_by_phrase(self) -> Multimap:
        names = self.names
        rows = names.reliability.argsort(descending=True, stable=True)
        return Multimap.from_rows(
            names.phrase[rows], names.owner[rows], len(names.phrases), _MAX_ENTITIES_PER_PHRASE
        )

    def find_phrases(self, hashes: Tensor) -> tuple[Tensor, Tensor]:
        """Return (index into `hashes`, phrase) for each phrase whose words have one of `hashes`."""
        hash_index, row = self._phrases_by_hash.find_senses(hashes).flatten()
        return hash_index, self._phrases_by_hash.concept[row]

    @cached_property
    def _phrases_by_hash(self) -> Thesaurus:
        hashes, phrases = self.words.phrase_hashes.sort(stable=True)
        return Thesaurus(hashes, phrases, torch.zeros_like(phrases))


@dataclass(frozen=True)
class IndexVectors:
    """Vectors in float16, as they are stored, so that cached and fresh ones give the same results."""

    #: If true, phrase vectors come from the transformer; otherwise they are sums of word vectors.
    translated: bool
    words: Tensor
    word_mean: Tensor
    phrases: Tensor
    phrase_mean: Tensor

    @classmethod
    def from_index(cls, index: Index, model: Model, progress: Progress, *, translated: bool) -> Self:
        word_embeddings = model.encoder.look_up_embeddings(index.words.vocabulary)
        phrase_embeddings = model.encode(index.names.phrases if translated else [], progress)
        word_mean, phrase_mean = compute_centre(word_embeddings), compute_centre(phrase_embeddings)
        words = add_trigram_vectors(centre_vectors(word_embeddings, word_mean), index.words.vocabulary).half()
        phrases = (
            centre_vectors(phrase_embeddings, phrase_mean).half()
            if translated
            else sum_word_vectors(index.words, words)
        )
        return cls(translated, words, word_mean, phrases, phrase_mean)

    def embed_words(self, vocabulary: Sequence[str], model: Model) -> Tensor:
        """Return the vectors of `vocabulary`, which extends the index's."""
        if not (new_words := vocabulary[len(self.words) :]):
            return self.words
        embeddings = centre_vectors(model.encoder.look_up_embeddings(new_words), self.word_mean)
        return torch.cat([self.words, add_trigram_vectors(embeddings, new_words).half()])


#: The classes that a cached value may contain.
STORED_TYPES = (Index, IndexVectors, Names, Words, Substitutions, Hierarchy, Pairs, RaggedIndex)
