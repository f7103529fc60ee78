"""For each view and mechanism, a case whose result is wrong when it is disabled."""

import random
from itertools import pairwise, product
from typing import NamedTuple

import pytest

from melt_plugin import Alignment, Correspondence
from melt_plugin.common.view_registry import SWITCHES
from small_graphs import (
    FIRST_NAMES,
    LAST_NAMES,
    OBO,
    build_age_property,
    build_class,
    build_classes,
    build_definitions,
    build_instance_graphs,
    build_instances,
    build_person_rows,
    build_same_name_graphs,
    build_taxonomy,
)
from turtle_task import NAMESPACES, write_turtle


class AblationCase(NamedTuple):
    source: str
    target: str
    #: A correspondence, and whether the alignment should contain it.
    cell: str
    should_match: bool
    settings: dict = {}


def make_coded_graphs(*labels):
    return build_instance_graphs(*([{"rdfs:label": label, ":code": "X7Q9"}] for label in labels))


def make_mercury_instances(prefix, *descriptions):
    return build_instances(
        prefix, [{"rdfs:label": "Mercury", ":about": description} for description in descriptions]
    )


_MOTTOS = ["semper fidelis", "carpe diem", "memento mori", "festina lente"]
_CONCATENATED_MOTTOS = [{":motto": motto.replace(" ", "") + "s"} for motto in _MOTTOS]
_WITH_PHONES = [person | {":phone": person[":card"] ** 2 % 10**9} for person in build_person_rows()]
_RENAMED = [_WITH_PHONES[0] | {"rdfs:label": "Mary Jones"}, *_WITH_PHONES[1:]]
_KETTLES = [
    {"rdfs:label": f"{row['rdfs:label']} kettle {100 + n} W", ":stock": n}
    for n, row in enumerate(build_person_rows())
]
_PACKS = [{"rdfs:label": f"{row['rdfs:label']} 2 pack", ":colour": "red"} for row in build_person_rows()]
_XREF = 'obo:hasDbXref "UMLS:C0018787"'
VALUE_CASES = {
    "values": AblationCase(*make_coded_graphs("Sofa", "Blue sofa"), "a0=b0", True),
    "text": AblationCase(
        *build_instance_graphs([{":says": motto} for motto in _MOTTOS], _CONCATENATED_MOTTOS), "a0=b0", True
    ),
    "fields": AblationCase(*build_instance_graphs(_WITH_PHONES, _RENAMED), "a0=b0", True),
    "contradiction": AblationCase(
        *build_same_name_graphs(30, born="1988-11-20", card=90807060), "a30=b30", False
    ),
    "calibration": AblationCase(*build_instance_graphs(_KETTLES, _PACKS), "a3=b3", True),
    "references": AblationCase(
        OBO + build_class("c1", "glorp", _XREF), OBO + build_class("c2", "water wheel", _XREF), "c1=c2", True
    ),
    "signature": AblationCase(build_age_property("Ship"), build_age_property("Tree"), "age=age", False),
    "attribute": AblationCase(
        make_mercury_instances("a", "physician"),
        make_mercury_instances("b", "phantom", "doctor"),
        "a0=b1",
        True,
    ),
}


def make_name_case(source, target, should_match, **settings):
    return AblationCase(build_classes(source), build_classes(target), "c1=c1", should_match, settings)


def make_subclass_chain(*chain):
    return "".join(f":{child} rdfs:subClassOf :{parent} .\n" for child, parent in pairwise(chain))


def make_labelled_entities(first, second, predicate="rdfs:label"):
    return "".join(f':e{n} {predicate} "{a} {b}" .\n' for n, (a, b) in enumerate(product(first, second)))


def add_synonyms(label, first, second):
    return "|".join([label, *map(" ".join, product(first.split(), second.split()))])


_PEOPLE = make_labelled_entities(FIRST_NAMES, LAST_NAMES)
_PLACES = make_labelled_entities(
    ("North", "South", "Upper", "Lower", "New"), ("Bridge", "Harbour", "Station", "Market")
)
_SUBSTITUTION_EXAMPLES = [f"zorp {part}|blick {part}" for part in ("valve", "pump", "seal", "hose", "gear")]
_SIDES = ("north", "south", "east", "west")
_PLURAL = build_classes("Base station", "Base stations")
_BEST_MATCH_SETTINGS = {"one_to_one": True, "threshold": 0}
NAME_CASES = {
    "name": make_name_case("自行车@zh", "bicycle@en", True),
    "lexical": make_name_case("glorp zindle vrax", "glorp zindle snib", False, threshold=0.3),
    "conflict": make_name_case("Golgi to ER transport", "ER to Golgi transport", False),
    "leftover": make_name_case("glorp zindle vrax snib", "glorp zindle vrax quomb", False, threshold=0.55),
    "synonyms": make_name_case(
        add_synonyms("glorp zindle vrax snib", "red blue green pale dark", "oak elm ash fir"),
        add_synonyms("glorp zindle vrax", "tax loan bond rent cash", "form bill rate fund"),
        False,
    ),
    "sameness": make_name_case("upper jaw bone", "lower jaw bone", False),
    "dictionary": make_name_case("staff salary", "employee pay", True, threshold=0.2),
    "direction": AblationCase(
        *(f":{name} rdfs:domain :Task ; rdfs:range :Task ." for name in ("hasSubTask", "isSubTaskOf")),
        "hasSubTask=isSubTaskOf",
        False,
    ),
    "shadowed": AblationCase(
        build_classes("hull", "hull") + ':c2 :status "archaic" .', build_classes("hull"), "c2=c1", False
    ),
    "twins": AblationCase(_PLURAL, _PLURAL, "c1=c2", False),
    "transformer": make_name_case("purchase price", "buying cost", True),
    "word-usage": AblationCase(
        build_classes("zorp filter", *_SUBSTITUTION_EXAMPLES),
        build_classes("blick filter", "air filter"),
        "c1=c1",
        True,
    ),
    "head-nouns": AblationCase(
        build_classes("snib vrax glorp"),
        build_classes("snib vrax", "vrax glorp"),
        "c1=c2",
        True,
        _BEST_MATCH_SETTINGS,
    ),
    "compounds": make_name_case("trainstation", "train station", True, without=["variants"]),
    "variants": make_name_case("indices", "index", True),
    "abbreviations": AblationCase(
        build_classes("SC member"),
        build_classes("steering committee member", "steering committee"),
        "c1=c1",
        True,
    ),
    "acronyms": make_name_case("acne", "anterior cutaneous nerve entrapment syndrome|ACNES", False),
    "trust": make_name_case("mitral stenosis|MS", "multiple sclerosis|MS", False),
    "thesaurus": make_name_case("aubergine", "eggplant", True),
    "languages": make_name_case("square@en|place@fr", "place@en|lieu@fr", False),
    "discovery": AblationCase(
        _PEOPLE,
        make_labelled_entities(FIRST_NAMES, LAST_NAMES, ":P373") + _PLACES.replace(":e", ":p"),
        "e0=e0",
        True,
        {"without": ["values", "text", "fields"]},
    ),
    "cardinality": AblationCase(
        build_classes("pharynx|throat|gullet"), build_classes("pharynx", "throat", "gullet"), "c1=c2", True
    ),
}
CONTEXT_CASES = {
    "crowding": AblationCase(
        build_classes("writer") + make_subclass_chain("c1", "Top", "Root"),
        build_classes("contributor") + make_subclass_chain("c1", "Top", "Root"),
        "c1=c1",
        True,
    ),
    "category": AblationCase(
        make_subclass_chain("Proposing", "Event", "Happening"),
        make_subclass_chain("Proposal", "Document", "Work"),
        "Proposing=Proposal",
        False,
    ),
    "ancestors": AblationCase(
        build_taxonomy({"crane": "bird"}), build_taxonomy({"crane": "vehicle"}), "crane=crane", False
    ),
    "definition": AblationCase(
        build_definitions(seal="A marine mammal with flippers that eats fish."),
        build_definitions(seal="A stamp pressed onto a document to certify it."),
        "seal=seal",
        False,
    ),
    "context": AblationCase(
        make_subclass_chain("Poster", "Paper", "Top"),
        make_subclass_chain("Poster_paper", "Item", "Top"),
        "Poster=Poster_paper",
        True,
    ),
    "structure": AblationCase(
        _PEOPLE + ":e0 :P1 :h1 . :e1 :P1 :h2 . :e2 :P1 :h3 .",
        _PEOPLE + ":e0 :R1 :y3 . :e1 :R1 :y2 . :e2 :R1 :y1 .",
        "h1=y3",
        True,
    ),
    "functionality": AblationCase(
        *(':n0 rdfs:label "Ada Byron" .' + "".join(f":n{n} :next :n{n + 1} ." for n in range(40)),) * 2,
        "n40=n40",
        True,
    ),
    "use": AblationCase(
        *(
            _PEOPLE + "".join(f":e{n} :{relation} :e{n + 1} ." for n in range(15))
            for relation in ("P1", "R7")
        ),
        "P1=R7",
        True,
    ),
    "neighbour": AblationCase(
        build_classes("glorp zindle") + make_subclass_chain("c1", "land_form"),
        build_classes("glorp zindle", "glorp zindle")
        + make_subclass_chain("c1", "tax_form")
        + make_subclass_chain("c2", "land_form"),
        "c1=c2",
        True,
        _BEST_MATCH_SETTINGS | {"without": ["structure", "cardinality", "ancestors"]},
    ),
    "coverage": AblationCase(
        _PEOPLE + ':z rdfs:label "Robert Lang" .', _PLACES + ':z rdfs:label "Robert Lang" .', "z=z", False
    ),
    "judge": AblationCase(
        _PEOPLE + ':z rdfs:label "Robert Lang" .',
        _PEOPLE + ':z rdfs:label "Robert Lange" .',
        "z=z",
        False,
        {
            "judge": lambda questions: [
                float(each.source[-2:] == each.target[-2:] != "/z") for each in questions
            ]
        },
    ),
}


def make_background_case(directory):
    background_turtle = build_classes("glorp zindle vrax snib", "glorp zindle vrax") + make_subclass_chain(
        "c1", "c2"
    )
    graph = write_turtle(directory / "third.ttl", "http://third.example/", background_turtle)
    return make_name_case("glorp zindle vrax snib", "glorp zindle vrax", False, background=[graph])


def make_seeded_case(directory):
    """Return a case with a third of names permuted, where only the seeds show that `:shelf` is reliable."""
    rng = random.Random(0)
    names = [
        " ".join(name)
        for name in product(FIRST_NAMES, LAST_NAMES, ("oak", "elm", "ash", "fir", "yew"), _SIDES)
    ]
    mislabelled = rng.sample(range(600), 200)
    permutation = dict(pairwise([*mislabelled, mislabelled[0]]))
    shelf_codes = rng.sample(range(10_000, 99_999), 600)
    rows = [
        [
            {"rdfs:label": names[mapping.get(n, n)], ":shelf": shelf_code}
            for n, shelf_code in enumerate(shelf_codes)
        ]
        for mapping in ({}, permutation)
    ]
    seeds = Alignment([Correspondence(f"{NAMESPACES[0]}a{n}", f"{NAMESPACES[1]}b{n}") for n in range(360)])
    last = max(mislabelled)
    return AblationCase(
        *build_instance_graphs(*rows),
        f"a{last}=b{last}",
        True,
        {"seeds": seeds, "without": ["text", "fields", "calibration"]},
    )


CASES = (
    VALUE_CASES
    | NAME_CASES
    | CONTEXT_CASES
    | {"background": make_background_case, "trained": make_seeded_case}
)


@pytest.mark.parametrize("switch", SWITCHES)
def test_disabling_view_or_mechanism_flips_its_case(match, tmp_path, switch):
    case = CASES[switch]
    source, target, cell, should_match, settings = case(tmp_path) if callable(case) else case
    assert (cell in match(source, target, **settings)) == should_match
    without = [switch, *settings.get("without", ())]
    assert (cell in match(source, target, **settings | {"without": without})) != should_match
