"""Similar names that are not synonyms, and dissimilar names that are."""

import random
from itertools import product

import pytest

from melt_plugin.preprocess.normalization.languages import Languages
from small_graphs import OBO, build_class, build_classes
from turtle_task import NAMESPACES, build_turtle_task, write_turtle

NON_MATCHING_NAMES = {
    "a number": "M8 hex bolt/M10 hex bolt",
    "a decimal": "aspirin 0.5 mg/aspirin 5 mg",
    "a sign": "-20 degrees/20 degrees",
    "a unit": "cable 5 mm/cable 5 cm",
    "a unit's prefix": "supply 5 mW/supply 5 MW",
    "a code": "section 1.12/section 11.2",
    "a stereo mark": "(R)-limonene/(S)-limonene",
    "a charge": "copper(1+)/copper(2+)",
    "an exclusion": "freight cost/freight cost (excluding tax)",
    "numbers in brackets": "trisomy (18)/trisomy (21)",
    "an aside": "Mercury (planet)/Mercury (element)",
    "roles": "euro to dollar rate/dollar to euro rate",
    "the order of marks": "3-bromo-5-nitrotoluene/5-bromo-3-nitrotoluene",
    "an added noun": "cholera/cholera vaccine",
    "one stem": "brucellosis/Brucella",
    "a quality": "melting point/boiling point",
    "an opposite": "decreased liver size/enlarged liver",
    "an acronym": "pulmonary artery|PA/psoriatic arthritis|PA",
    "a placeholder": "gearbox|N/A//curtain|N/A",
    "a false friend": "bread@en|pain@fr/pain@en",
}
MATCHING_NAMES = {
    "case": "Left Ventricle/LEFT VENTRICLE",
    "a plural": "batteries/battery",
    "a plural in -oes": "tomatoes/tomato",
    "a Greek plural": "analyses/analysis",
    "an acronym and its meaning": "GPS (global positioning system)/global positioning system",
    "a spelling": "oesophageal tumour/esophageal tumor",
    "X of Y": "date of birth/birth date",
    "an inversion": "acute renal failure/renal failure, acute",
    "a numeral": "type II diabetes/type 2 diabetes",
    "a note": "chickenpox/Chickenpox [varicella]",
    "a range of codes": "viral infection/Viral infections (B25-B34)",
    "an acronym alone": "COPD/chronic obstructive pulmonary disease|COPD",
    "an adjective": "renal artery/kidney artery",
}
COMMON_LABELS = ("asthma", "harbour", "invoice", "violin", "glacier", "senate", "carpet", "orchard")


def split_name_pair(text):
    return text.split("//" if "//" in text else "/")


@pytest.mark.parametrize("other_labels", [(), COMMON_LABELS], ids=["alone", "among equals"])
@pytest.mark.parametrize("kind", NON_MATCHING_NAMES | MATCHING_NAMES)
def test_name_pair_matches_only_if_synonymous(match, kind, other_labels):
    correspondences = match(
        *(
            build_classes(name, *other_labels)
            for name in split_name_pair((NON_MATCHING_NAMES | MATCHING_NAMES)[kind])
        )
    )
    assert ("c1=c1" in correspondences) == (kind in MATCHING_NAMES)


def test_shuffled_copy_of_list_matches_identically(match):
    names = {
        name
        for text in (NON_MATCHING_NAMES | MATCHING_NAMES).values()
        for name in split_name_pair(text)
        if "|" not in name and "@" not in name
    }
    names = sorted(
        names | {f"item {a}.{b}.{c}" for a, b, c in product(range(1, 13), range(1, 13), (1, 2, 11))}
    )
    order = random.Random(0).sample(range(len(names)), len(names))
    correspondences = match(build_classes(*names), build_classes(*(names[index] for index in order)))
    assert set(correspondences) == {f"c{index + 1}=c{n}" for n, index in enumerate(order, 1)}


def test_related_synonym_does_not_match_disease_with_pathogen(match):
    source = OBO + build_class(
        "c1", "candidiasis", 'obo:hasRelatedSynonym "Candida" ; rdfs:subClassOf :Disease'
    )
    assert "c1=c1" not in match(source, build_class("c1", "Candida", "rdfs:subClassOf :Organism"))


def test_last_of_many_synonyms_matches(match):
    synonyms = [f"{a} {b}" for a, b in product(("aardvark", "abbey", "acorn"), range(40))]
    assert "c1=c1" in match(build_classes("|".join([*synonyms, "zymurgy"])), build_classes("zymurgy"))


def test_common_language_is_used_when_source_has_many_languages(match):
    others = "|".join(f"air@{a}{b}" for a, b in product("abcde", "pqrstu"))
    assert set(match(build_classes(f"water@en|{others}"), build_classes("air@en", "water@en"))) == {"c1=c2"}


def test_few_foreign_labels_do_not_change_alignment(match):
    english = [f"{name} {part}@en" for name in COMMON_LABELS for part in ("map", "list")]
    correspondences = match(build_classes(*english, "молоко@ru"), build_classes(*english, "собака@ru"))
    assert set(correspondences) == {f"c{n}=c{n}" for n in range(1, len(english) + 1)}


def test_entity_mentioned_by_other_graph_still_matches(match):
    assert set(
        match(build_classes("heart") + f":c1 rdfs:seeAlso <{NAMESPACES[1]}c1> .", build_classes("heart"))
    ) == {"c1=c1"}


@pytest.mark.parametrize("count", [3, 4, 9])
def test_merged_class_matches_one_counterpart_per_label(match, count):
    labels = (*COMMON_LABELS, "lantern")[:count]
    assert len(match(build_classes("|".join(labels)), build_classes(*labels))) == count


def test_german_and_chinese_labels_match_by_meaning(match):
    german = ("Krankenhaus", "Fahrrad", "Gemüse", "Flughafen", "Schriftsteller")
    chinese = ("作家", "机场", "蔬菜", "自行车", "医院")
    correspondences = match(
        build_classes(*(f"{name}@de" for name in german)), build_classes(*(f"{name}@zh" for name in chinese))
    )
    assert set(correspondences) == {f"c{n}=c{6 - n}" for n in range(1, 6)}


def write_background_graph(directory, text):
    return [write_turtle(directory / "third.ttl", "http://third.example/", text)]


def test_background_graph_links_approximately_equal_name(match, tmp_path):
    graphs = build_classes("glorp"), build_classes("outer snib vrax zindle")
    background = write_background_graph(tmp_path, build_classes("glorp|external snib vrax zindle"))
    assert not match(*graphs)
    assert match(*graphs, background=background)


def test_background_graph_provides_word_substitutions(match, tmp_path):
    graphs = build_classes("zorp filter"), build_classes("blick filter", "air filter")
    synonym_classes = build_classes(*(f"zorp {part}|blick {part}" for part in COMMON_LABELS))
    assert not match(*graphs)
    assert set(match(*graphs, background=write_background_graph(tmp_path, synonym_classes))) == {"c1=c1"}


def test_german_names_need_translation_but_proper_names_do_not(tmp_path):
    rng, syllables = (
        random.Random(0),
        [
            one + other
            for one in "bcdfghjklmnprstvwz"
            for other in ("a", "i", "o", "us", "ay", "ock", "el", "ar")
        ],
    )

    def needs_translation(name):
        names = build_classes(*(name() for _ in range(290)))
        return Languages.from_graphs(build_turtle_task(tmp_path, names, names).graphs).is_multilingual

    assert not any(
        needs_translation(lambda: " ".join("".join(rng.choices(syllables, k=3)) for _ in range(3)))
        for _ in range(10)
    )
    german = "Beitrag Gutachter Tagung Vortrag Sitzung eingereichter angenommener Teilnehmer Veranstaltung"
    assert needs_translation(lambda: " ".join(rng.sample(german.split(), 3)))


def test_english_names_with_codes_need_no_translation(tmp_path):
    rng, cells = random.Random(1), ("nucleus", "muscle cell", "neuron precursor")
    for _ in range(10):
        codes = (rng.choice(("AB", "MS", "C")) + "".join(rng.choices("aplr", k=7)) for _ in range(150))
        names = build_classes(*(f"{code} {rng.choice(cells)}" for code in codes))
        assert not Languages.from_graphs(build_turtle_task(tmp_path, names, names).graphs).is_multilingual


def test_negative_prediction_is_retained_outside_top_k(match, monkeypatch):
    monkeypatch.setattr("melt_plugin.matching.scoring.iterations._TOP_K", 0)
    siblings = [
        f"{side} {part} muscle" for side in ("upper", "lower", "left", "right") for part in COMMON_LABELS
    ]
    subclass_triples = "".join(f":c{n} rdfs:subClassOf :c2 ." for n in (1, *range(3, len(siblings) + 3)))
    source, target = (
        build_classes(name, "muscle", *siblings)
        + subclass_triples
        + ":x rdfs:label 'fibre' ; rdfs:subClassOf :c1 ."
        for name in ("striated muscle", "striated muscle history")
    )
    cell = match(source, target, threshold=0)["c1=c1"]
    assert max(cell.confidence, cell.views["sameness"]) < 0.5
