"""Candidate retrieval: the ontology's entities to compare with each term."""

import torch
from torch import Tensor

from melt_plugin.annotation.queries import Queries
from melt_plugin.annotation.query_variants import Omission
from melt_plugin.compute.tensors.multimap import Multimap
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import RaggedIndex
from melt_plugin.matching.retrieval.nearest_names import find_nearest_entities
from melt_plugin.preprocess.lexical_resources.thesaurus import hash_names

#: The number of nearest entities retrieved for a full term and for a segment of one. The name search is
#: `_NAMES_PER_CANDIDATE` times as wide, because an entity has several similar names.
_TOP_K_FULL_TERM, _TOP_K_SEGMENT, _NAMES_PER_CANDIDATE = 24, 8, 2
#: The parents of this many nearest entities are candidates too.
_TOP_K_WITH_PARENTS = 3
#: The maximum word count of a name that is searched for inside a longer term.
_MAX_NGRAM_WORDS = 4


def retrieve_candidates(queries: Queries, min_count: int) -> Pairs:
    """Return (term, entity) pairs: at least `min_count` per term, if the ontology is that large."""
    index, top_k = queries.index, max(min_count, _TOP_K_FULL_TERM)
    name_vectors, query_vectors = queries.vectors.approximate.tensor_split([len(index.names.phrases)])
    variants = torch.arange(len(queries.term), device=queries.term.device)
    # An approximate search would make a term's result depend on the other terms.
    nearest, _, rank = find_nearest_entities(
        variants,
        query_vectors,
        name_vectors,
        index.entities_by_phrase,
        _NAMES_PER_CANDIDATE * top_k,
        exact=True,
    )
    term, is_segment = queries.term[nearest.source], queries.omission[nearest.source] >= Omission.ALTERNATIVE
    is_near, has_parents = rank < torch.where(is_segment, _TOP_K_SEGMENT, top_k), rank < _TOP_K_WITH_PARENTS
    child_row, parent = index.hierarchy.look_up(nearest.target[has_parents])
    variant, hashes = map(torch.cat, zip(_hash_ngrams(queries), _hash_synonyms(queries), strict=True))
    hash_row, phrase = index.find_phrases(hashes)
    phrase_row, entity = index.entities_by_phrase.look_up(phrase)
    candidates = Pairs.from_ids(
        torch.cat([term[is_near], term[has_parents][child_row], queries.term[variant][hash_row][phrase_row]]),
        torch.cat([nearest.target[is_near], parent, entity]),
    )
    return candidates[index.names.lists.sizes[candidates.target] > 0]


def _hash_ngrams(queries: Queries) -> tuple[Tensor, Tensor]:
    """Return (variant, name hash) rows for each variant and each of its word n-grams."""
    words = queries.context.words
    lists = words.lists[queries.phrase]
    variant, entry = lists.flatten()
    max_sizes = ((lists.starts + lists.sizes)[variant] - entry).clamp(max=_MAX_NGRAM_WORDS)
    start, size = RaggedIndex(torch.ones_like(max_sizes), max_sizes).flatten()
    ngram, item = RaggedIndex(entry[start], size).flatten()
    hashes = hash_names(words.hashes[words.word[item]], ngram, len(size))
    return torch.cat([variant[start], variant]), torch.cat(
        [hashes, words.phrase_hashes[queries.phrase[variant]]]
    )


def _hash_synonyms(queries: Queries) -> tuple[Tensor, Tensor]:
    """Return (variant, name hash) rows for each variant's synonyms in the bundled thesaurus."""
    thesaurus, hashes = queries.context.reader.resources.thesaurus, queries.context.words.phrase_hashes
    variant, row = thesaurus.find_senses(hashes[queries.phrase]).flatten()
    names_by_concept = Multimap.from_rows(thesaurus.concept, thesaurus.name, 0)
    sense, synonyms = names_by_concept.look_up(thesaurus.concept[row])
    return variant[sense], synonyms
