"""The columnar word table equals the result of processing each phrase alone."""

import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.tokenization import (
    PREPOSITIONS,
    extract_content_words,
    get_base_form,
    tokenize_text,
)
from melt_plugin.preprocess.normalization.words import split_words

TOKENS = st.sampled_from(["a", "the", "of", "in", "not", "cell", "cells", "B", "2", "II", "+", "?"])


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.lists(TOKENS, min_size=1, max_size=6).map(" ".join), unique=True, max_size=6))
def test_words_heads_and_keys_equal_those_of_single_phrases(phrases):
    ids = torch.arange(len(phrases))
    words = split_words(Names.from_columns(phrases, ids, ids, torch.ones(len(ids)), len(ids)))
    vocabulary, keys = [*words.vocabulary, ""], {}
    for index, word_ids in enumerate(words.word.split(words.lists.sizes.tolist()) if phrases else ()):
        tokens = tokenize_text(phrases[index])
        expected = extract_content_words(tokens)
        end = next((n for n in range(1, len(tokens) - 1) if tokens[n] in PREPOSITIONS), len(tokens))
        assert [vocabulary[word] for word in word_ids] == expected
        assert vocabulary[words.head[index]] == (get_base_form(tokens[end - 1]) if tokens else "")
        assert words.key[index] == keys.setdefault(tuple(sorted(expected)) or phrases[index], len(keys))
