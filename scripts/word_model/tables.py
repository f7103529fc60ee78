"""The word model's tables: vocabulary, vectors, substitutions and thesaurus."""

from collections import Counter
from dataclasses import dataclass

import torch
from sources import Concept, Dictionary, extract_name_words
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs, pack_ids, unpack_ids
from melt_plugin.compute.tensors.ragged import sort_unique
from melt_plugin.matching.word_model.network import VECTOR_WIDTH
from melt_plugin.preprocess.encoding.defaults import ENGLISH_MODEL
from melt_plugin.preprocess.encoding.encoder import load_encoder
from melt_plugin.preprocess.lexical_resources import LexicalResources
from melt_plugin.preprocess.lexical_resources.substitutions import Substitutions
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.substitution_learning import count_substitutions
from melt_plugin.preprocess.normalization.tokenization import get_base_form, normalize_name
from melt_plugin.preprocess.normalization.words import Words, split_words

#: With the ids for no word and an unknown one, a word's id fits two bytes.
_VOCABULARY_SIZE = 2**16 - 2
#: The minimum contrast count for keeping a substitution that is never a synonym.
_MIN_CONTRAST_COUNT = 3


@dataclass(frozen=True)
class Corpus:
    """All sources as one set of names, whose owners are concepts."""

    names: Names
    words: Words
    parents: Pairs
    #: By concept: its source. By row of `names`: the name's sense rank.
    source: Tensor
    sense: Tensor

    def learn_substitutions(self, concepts: Tensor) -> Substitutions:
        """Count the substitutions in the names of the concepts in the mask `concepts`."""
        names = self.names
        selected_names = Names.from_columns(
            names.phrases, names.owner, names.phrase, concepts[names.owner].float(), len(concepts)
        )
        return count_substitutions(selected_names, self.words, torch.arange(len(concepts)), self.source)


def build_corpus(sources: list[dict[str, Concept]], extra_phrases: list[str]) -> Corpus:
    """Merge `sources` into a corpus. `extra_phrases` have no concept, and get the lowest phrase ids."""
    concept_ids = {
        (source, code): index
        for index, (source, code) in enumerate(
            (n, code) for n, source_concepts in enumerate(sources) for code in source_concepts
        )
    }
    phrases = {text: index for index, text in enumerate(extra_phrases)}
    rows, parents = [], []
    for (source, code), owner in concept_ids.items():
        concept = sources[source][code]
        rows += [
            (owner, phrases.setdefault(normalize_name(name), len(phrases)), sense)
            for name, sense in concept.names.items()
        ]
        parents += [
            (owner, concept_ids[source, parent])
            for parent in concept.parents
            if (source, parent) in concept_ids
        ]
    owner, text, sense = torch.tensor(rows).T.contiguous()
    names = Names.from_columns(list(phrases), owner, text, torch.ones(len(rows)), len(concept_ids))
    source = torch.tensor([source for source, _ in concept_ids])
    return Corpus(names, split_words(names), Pairs.from_ids(*torch.tensor(parents).T), source, sense)


def build_word_tables(sources: list[dict[str, Concept]], dictionary: Dictionary) -> dict[str, Tensor]:
    """Return the most frequent words, with their traits and quantized vectors from the English encoder."""
    counts = Counter(dictionary.counts)
    for concepts in sources:
        counts.update(
            word
            for concept in concepts.values()
            for name in concept.names
            for word in extract_name_words(name)
        )
    counts.update(word for pair in dictionary.relations for word in pair)
    # The encoder's whole-word tokens add modern common words, many of which WordNet's glosses lack.
    encoder = load_encoder(ENGLISH_MODEL, torch.device("cpu"))
    counts.update(
        3
        * [
            get_base_form(token)
            for token in encoder.tokenizer.get_vocab()
            if token.isascii() and token.isalpha()
        ]
    )
    ranked = sorted(
        (word for word in counts if word.isalpha() or counts[word] > 20),
        key=lambda word: (-counts[word], word),
    )
    vocabulary = sorted(ranked[:_VOCABULARY_SIZE])
    vectors = encoder.encode(vocabulary)
    vectors -= vectors.mean(0)
    vectors = vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -VECTOR_WIDTH:]
    steps = vectors.std(0) / 3
    levels = torch.cat([vectors / steps + 8, torch.zeros(2, VECTOR_WIDTH)]).clamp(0, 15).byte()
    high, low = levels.chunk(2, dim=1)
    return {
        "vocabulary": torch.frombuffer(bytearray("\n".join(vocabulary).encode()), dtype=torch.uint8),
        "vectors": high << 4 | low,
        "steps": steps,
        "traits": torch.tensor([*(dictionary.traits[word] for word in vocabulary), 0, 0], dtype=torch.uint8),
        "commonness": (
            torch.tensor([*(dictionary.counts[word] for word in vocabulary), 0, 0]).log1p() * 16
        ).byte(),
    }


def encode_relations(dictionary: Dictionary, resources: LexicalResources) -> tuple[Pairs, Tensor]:
    first, second = (resources.get_word_ids(side) for side in zip(*dictionary.relations, strict=True))
    is_known = (first != resources.unknown_word_id) & (second != resources.unknown_word_id)
    codes, order = pack_ids(first, second)[is_known].sort()
    return Pairs(codes), torch.tensor(list(dictionary.relations.values()))[is_known][order]


def build_pair_tables(
    substitutions: Substitutions, ids: Tensor, unknown_id: int, related: Pairs, flags: Tensor
) -> dict[str, Tensor]:
    """Return the word pair tables.

    `ids` maps each word of `substitutions`, and the empty word, to its vocabulary id.
    """
    first, second = (ids[end] for end in unpack_ids(substitutions.codes))
    keep = (
        (first != unknown_id)
        & (second != unknown_id)
        & ((substitutions.synonym_counts > 0) | (substitutions.contrast_counts >= _MIN_CONTRAST_COUNT))
    )
    # Both vocabularies are sorted, so the pairs still are.
    substitution_pairs = Pairs(pack_ids(first, second)[keep])
    pairs = substitution_pairs | related
    counts = [
        substitution_pairs.reindex_values(count[keep], pairs)
        for count in (substitutions.synonym_counts, substitutions.contrast_counts)
    ]
    return {
        "pairs": torch.stack([pairs.source, pairs.target]).to(torch.uint16),
        "counts": torch.stack(counts).clamp(max=255).byte(),
        "relations": related.reindex_values(flags, pairs).byte(),
    }


def build_thesaurus_tables(corpus: Corpus) -> dict[str, Tensor]:
    """Return the thesaurus tables, for the concepts that have at least two distinct names."""
    names = corpus.names
    name, meaning = unpack_ids(
        sort_unique(
            pack_ids(corpus.words.phrase_hashes[names.phrase] - 2**31, names.owner << 2 | corpus.sense)
        )
    )
    keep = torch.bincount(meaning >> 2)[meaning >> 2] > 1
    return {"names": (name[keep] + 2**31).to(torch.uint32), "meanings": meaning[keep].int()}
