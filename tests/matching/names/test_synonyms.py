"""Everyday synonyms, and acronyms with their expansions."""

from itertools import product

from melt_plugin.preprocess.normalization.abbreviations import find_expansions
from small_graphs import build_classes


def test_dictionary_synonyms_and_acronyms_match_but_siblings_do_not(match):
    synonyms = [
        ("rubbish bin", "trash can"),
        ("holiday home", "vacation house"),
        ("lawyer fee", "attorney fee"),
        ("ETA", "estimated time of arrival"),
        ("HR manager", "human resources manager"),
    ]
    siblings = [("bus driver", "train driver"), ("book shop", "toy store"), ("bike repair", "bicycle rental")]
    graphs = (build_classes(*side) for side in zip(*synonyms, *siblings, strict=True))
    assert set(match(*graphs)) == {f"c{n}=c{n}" for n in range(1, len(synonyms) + 1)}


def test_acronym_with_own_long_form_takes_no_other_expansion(match):
    assert not match(build_classes("point of sale|POS"), build_classes("parts of speech"))


def test_expansion_may_have_minor_words_and_hyphens():
    other_phrases = ["Point of Sale", "value-added tax", "Food and Drug Administration", "van"]
    assert find_expansions(["POS", "VAT", "FDA", "XYZ"], other_phrases) == {
        "POS": "Point of Sale",
        "VAT": "value-added tax",
        "FDA": "Food and Drug Administration",
    }


def test_initials_are_not_expanded_if_ambiguous_or_likely_coincidental():
    assert not find_expansions(["ATM"], ["automated teller machine", "air traffic management"])
    phrases = [f"{first}x {second}x" for first, second in product("abcdefghij", repeat=2)]
    assert find_expansions(["AB"], phrases[:10])
    assert not find_expansions(["AB"], phrases)
