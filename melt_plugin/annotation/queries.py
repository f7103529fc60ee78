"""Appends a batch of terms to an index as further entities, whose names are the terms' query variants."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from melt_plugin.annotation.index import Index, IndexVectors
from melt_plugin.annotation.query_variants import MAX_TERM_LENGTH, QueryVariant, list_query_variants
from melt_plugin.annotation.spelling_correction import correct_spelling
from melt_plugin.compute.tensors.pairs import pack_ids, unpack_ids
from melt_plugin.compute.tensors.ragged import RaggedIndex
from melt_plugin.matching.views.context import NameContext
from melt_plugin.matching.views.lexical import WordComparer
from melt_plugin.matching.word_model.inputs import Featurizer
from melt_plugin.matching.word_model.network import load_network
from melt_plugin.preprocess.encoding.model import Model
from melt_plugin.preprocess.encoding.vectors import Vectors, centre_vectors, sum_word_vectors
from melt_plugin.preprocess.lexical_resources import LexicalResources, load_lexical_resources
from melt_plugin.preprocess.normalization.names import ANY_LANGUAGE, Names
from melt_plugin.preprocess.normalization.token_difference import TokenDifference
from melt_plugin.preprocess.normalization.weak_names import compute_acronym_flags
from melt_plugin.preprocess.normalization.words import Words, split_words

#: Longer texts are not treated as acronyms. They would also let one row affect the result of another.
_MAX_ACRONYM_LENGTH = 10


@dataclass(frozen=True)
class Queries:
    """The ids of the terms, of their variants' phrases and of their new words follow those of `index`."""

    index: Index
    model: Model
    index_vectors: IndexVectors
    #: By term: its text, and the text of its row's other columns.
    texts: Sequence[str]
    descriptions: Sequence[str]
    context: NameContext
    comparer: WordComparer
    #: The vectors of all phrases.
    vectors: Vectors
    #: Indexed by variant: its term's entity, its phrase, and the fields of its `QueryVariant`.
    term: Tensor
    phrase: Tensor
    omission: Tensor
    is_leading: Tensor


def prepare_queries(
    terms: Sequence[str], descriptions: Sequence[str], index: Index, index_vectors: IndexVectors, model: Model
) -> Queries | None:
    """Build the queries for `terms`, or return None if no term contains a word."""
    resources = load_lexical_resources(index.context_words.device)
    if not (rows := _list_variants(terms, index, resources)):
        return None
    texts = [variant.text for _, variant in rows]
    term, omission, is_leading = index.context_words.new_tensor(
        [(term, variant.omission, variant.is_leading) for term, variant in rows]
    ).T
    reliability = index.names.reliability.new_tensor([variant.reliability for _, variant in rows])
    variants = torch.arange(len(rows), device=term.device)
    query_names = Names.from_columns(texts, term, variants, reliability, len(terms))
    names = _append_names(index, query_names, resources)
    words = _append_words(index, split_words(query_names))
    phrase = variants + len(index.names.phrases)
    _assign_phrase_keys(index, words, phrase)

    word_vectors = index_vectors.embed_words(words.vocabulary, model)
    if index_vectors.translated:
        query_vectors = centre_vectors(model.encoder.encode(texts), index_vectors.phrase_mean).half()
    else:
        query_vectors = sum_word_vectors(_slice_words(words, phrase), word_vectors)
    # The id of the empty word is the size of the vocabulary, which has grown.
    first, second = unpack_ids(index.substitutions.codes)
    second = second.masked_fill(second == len(index.words.vocabulary), len(words.vocabulary))
    substitutions = replace(index.substitutions, codes=pack_ids(first, second))
    return Queries(
        index,
        model,
        index_vectors,
        [text[:MAX_TERM_LENGTH] for text in terms],
        descriptions,
        NameContext(
            names=names,
            words=words,
            is_english=not index_vectors.translated,
            reader=Featurizer(resources, words),
            network=load_network(resources),
        ),
        WordComparer(words, Vectors((), word_vectors, None, term[:0]), substitutions, index.context_words),
        Vectors((), torch.cat([index_vectors.phrases, query_vectors]), None, term[:0]),
        term + len(index.iris),
        phrase,
        omission,
        is_leading,
    )


def _list_variants(
    terms: Sequence[str], index: Index, resources: LexicalResources
) -> list[tuple[int, QueryVariant]]:
    """Return (term index, variant) rows. A variant that the index spells differently has both spellings."""
    rows = [(term, item) for term, text in enumerate(terms) for item in list_query_variants(text, resources)]
    corrections = correct_spelling([variant.text for _, variant in rows], index.words, resources)
    return [
        (term, variant._replace(text=text, reliability=reliability))
        for (term, variant), (corrected_text, reliability) in zip(rows, corrections, strict=True)
        for text in dict.fromkeys([variant.text, corrected_text])
    ]


def _append_names(index: Index, query_names: Names, resources: LexicalResources) -> Names:
    names, known_phrases = index.names, set(index.names.phrases)
    # Users type "aids" for the ontology's "AIDS", so such a text is not treated as an ordinary word.
    short_texts = [
        text if len(text) <= _MAX_ACRONYM_LENGTH and text.upper() not in known_phrases else ""
        for text in query_names.phrases
    ]
    indices = np.arange(len(short_texts))
    form = compute_acronym_flags(short_texts, indices, indices.astype(np.int32), resources)
    return Names(
        phrases=names.phrases + query_names.phrases,
        owner=torch.cat([names.owner, query_names.owner + len(index.iris)]),
        phrase=torch.cat([names.phrase, query_names.phrase + len(names.phrases)]),
        reliability=torch.cat([names.reliability, query_names.reliability]),
        form=torch.cat([names.form, names.form.new_tensor(form)]),
        language=torch.cat([names.language, torch.full_like(query_names.owner, ANY_LANGUAGE)]),
        lists=RaggedIndex.from_sizes(torch.cat([names.lists.sizes, query_names.lists.sizes])),
    )


def _append_words(index: Index, query_words: Words) -> Words:
    """Append `query_words` to the index's. Known words keep their rarity; new ones get the maximum."""
    words = index.words
    ids_by_word = {word: word_id for word_id, word in enumerate(words.vocabulary)}
    ids = words.word.new_tensor(
        [ids_by_word.setdefault(word, len(ids_by_word)) for word in query_words.vocabulary]
    )
    is_new = ids >= len(words.vocabulary)
    rarity = torch.cat([words.rarity, words.rarity.max().expand(int(is_new.sum()))])
    emphasis = (query_words.weight / query_words.rarity[query_words.word]).round(decimals=3)
    return Words(
        vocabulary=list(ids_by_word),
        word=torch.cat([words.word, ids[query_words.word]]),
        weight=torch.cat([words.weight, rarity[ids][query_words.word] * emphasis]),
        lists=RaggedIndex.from_sizes(torch.cat([words.lists.sizes, query_words.lists.sizes])),
        is_special=torch.cat([words.is_special, query_words.is_special[is_new]]),
        is_negation=torch.cat([words.is_negation, query_words.is_negation[is_new]]),
        is_preposition=torch.cat([words.is_preposition, query_words.is_preposition[is_new]]),
        key=torch.cat([words.key, torch.full_like(query_words.key, len(words.key))]),
        head=torch.cat([words.head, ids[query_words.head]]),
        rarity=rarity,
    )


def _slice_words(words: Words, phrases: Tensor) -> Words:
    lists = words.lists[phrases]
    entry = lists.flatten()[1]
    return replace(
        words, word=words.word[entry], weight=words.weight[entry], lists=RaggedIndex.from_sizes(lists.sizes)
    )


def _assign_phrase_keys(index: Index, words: Words, phrases: Tensor) -> None:
    """Give each of the query `phrases` the key of an index phrase with the same words, if there is one."""
    row, target_phrase = index.find_phrases(words.phrase_hashes[phrases])
    difference = TokenDifference.from_phrases(words, phrases[row], target_phrase)
    equal = difference.count_by_side(difference.is_unmatched).view(-1, 2).sum(1) == 0
    words.key[phrases[row[equal]]] = words.key[target_phrase[equal]]
