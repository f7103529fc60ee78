"""Symbols, Greek letters, negations and duplicate terms."""

import pytest

from melt_plugin.preprocess.normalization.tokenization import (
    extract_content_words,
    normalize_name,
    tokenize_text,
)
from small_graphs import build_classes


def get_words(name):
    return extract_content_words(tokenize_text(normalize_name(name)))


@pytest.mark.parametrize(
    ("name", "spelled_out"),
    [
        ("IFN\u03b3", "IFN gamma"),
        ("protein kinase Cε", "protein kinase C epsilon"),
        ("NF-κB", "NF kappa B"),
        ("NF-kappaB", "NF kappa B"),
        ("TNFalpha", "TNF alpha"),
        ("TCR\u03b1\u03b2", "TCR alpha beta"),
        ("TGF-ß1", "TGF beta 1"),
        ("5 μg dose", "5 microgram dose"),
        ("CD4-CD8- T cell", "CD4-negative CD8-negative T cell"),
        ("HLA-DR+ cell", "HLA DR positive cell"),
        ("Straße", "strasse"),
    ],
)
def test_symbol_has_words_of_its_spelled_out_form(name, spelled_out):
    assert get_words(name) == get_words(spelled_out)


def test_greek_words_are_not_split_into_letters():
    assert len(get_words("ιστορία του DNA")) == 3


def test_exact_case_symbol_beats_folded_symbol(match):
    assert set(match(build_classes("Co"), build_classes("carbon monoxide|CO", "cobalt|Co"))) == {"c1=c2"}
    assert set(match(build_classes("Hiv", "Violin"), build_classes("HIV"))) == {"c1=c1"}


def test_similar_units_and_denials_do_not_match_under_matched_parents(match):
    names = [
        ("milliwatt|mW", "megawatt|MW"),
        ("US gallon|gal", "galileo|Gal"),
        ("US pint", "imperial pint"),
        ("cord phone", "cordless phone"),
        ("gluten bread", "gluten-free bread"),
        ("kilometre|km", "kilometer|km"),
        ("parent", "parent"),
    ]
    hierarchy = "".join(f":c{n} rdfs:subClassOf :c7 ." for n in range(1, 7))
    graphs = (build_classes(*side) + hierarchy for side in zip(*names, strict=True))
    assert set(match(*graphs)) == {"c6=c6", "c7=c7"}


def test_archaic_term_matches_only_without_regular_duplicate(match):
    archaic, target = ':Hull_length a owl:Class ; :term_status "archaic" .', build_classes("hull length")
    assert set(match(archaic + ":HullLength a owl:Class .", target)) == {"HullLength=c1"}
    assert set(match(archaic, target)) == {"Hull_length=c1"}


def test_imported_stub_does_not_take_counterpart_of_regular_term(match):
    stub = "<http://other.example/Person> a owl:Class . :c1 rdfs:subClassOf <http://other.example/Person> ."
    assert set(match(build_classes("Person"), build_classes("Person", "Ship") + stub)) == {"c1=c1"}
