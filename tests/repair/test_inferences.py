"""Each kind of conflict, with a similar satisfiable case that must cause no removal."""

from pathlib import Path

import pytest
import torch

from melt_plugin.matching.repair import repair_alignment
from turtle_task import build_turtle_task, build_weighted_pairs, format_pairs

DECLARATIONS = """
:A a owl:Class . :B a owl:Class . :C a owl:Class . :D a owl:Class .
:p a owl:ObjectProperty . :q a owl:ObjectProperty . :d a owl:DatatypeProperty .
"""
DISJOINT_AXIOM = ":B owl:disjointWith :C ."


def build_restriction(prop: str, constraint: str) -> str:
    return f"[ a owl:Restriction ; owl:onProperty {prop} ; owl:{constraint} ]"


def build_subclass_axiom(*parents: str) -> str:
    return f":A rdfs:subClassOf {', '.join(parents)} ."


SOME_B, SOME_C = build_restriction(":p", "someValuesFrom :B"), build_restriction(":p", "someValuesFrom :C")
#: A source, a target that conflicts with it when equal names are paired, and a target that does not.
CASES = {
    "hierarchy": (build_subclass_axiom(":B", ":C"), DISJOINT_AXIOM, ":B owl:disjointWith :D ."),
    "equivalent class": (":A owl:equivalentClass :B, :C .", DISJOINT_AXIOM, ":B owl:disjointWith :D ."),
    "all disjoint": (
        build_subclass_axiom(":B", ":C"),
        "[ a owl:AllDisjointClasses ; owl:members (:D :B :C) ] .",
        "[ a owl:AllDisjointClasses ; owl:members (:D :B) ] ."
        "[ a owl:AllDisjointClasses ; owl:members (:D :C) ] .",
    ),
    "disjoint union": (
        build_subclass_axiom(":B", ":C"),
        ":D owl:disjointUnionOf (:B :C) .",
        ":D owl:disjointUnionOf (:B :A), (:C :A) .",
    ),
    "complement": (
        build_subclass_axiom(":B", ":C"),
        ":B rdfs:subClassOf [ owl:complementOf :C ] .",
        "[ owl:complementOf :C ] rdfs:subClassOf :B .",
    ),
    "union": (
        build_subclass_axiom("[ owl:unionOf (:B :C) ]"),
        ":A owl:disjointWith :B, :C .",
        ":A owl:disjointWith :B .",
    ),
    "intersection": (
        build_subclass_axiom(":B", ":C"),
        "[ owl:intersectionOf (:B :C) ] rdfs:subClassOf owl:Nothing .",
        "[ owl:intersectionOf (:B :C :D) ] rdfs:subClassOf owl:Nothing .",
    ),
    "domain": (
        build_subclass_axiom(":B", build_restriction(":p", "minCardinality 1")),
        DISJOINT_AXIOM + ":p rdfs:domain :C .",
        DISJOINT_AXIOM + ":p rdfs:domain [ owl:unionOf (:C :D) ] .",
    ),
    "range": (
        build_subclass_axiom(SOME_B),
        DISJOINT_AXIOM + ":p rdfs:range :C .",
        DISJOINT_AXIOM + ":p rdfs:domain :C .",
    ),
    "qualified": (
        build_subclass_axiom(build_restriction(":p", "qualifiedCardinality 2 ; owl:onClass :B")),
        DISJOINT_AXIOM + ":p rdfs:range :C .",
        build_subclass_axiom(build_restriction(":p", "maxQualifiedCardinality 1 ; owl:onClass :C")),
    ),
    "inverse": (
        build_subclass_axiom(SOME_B),
        DISJOINT_AXIOM + ":p owl:inverseOf :q . :q rdfs:domain :C .",
        DISJOINT_AXIOM + ":p owl:inverseOf :q . :q rdfs:range :C .",
    ),
    "subproperty": (
        build_subclass_axiom(SOME_B),
        DISJOINT_AXIOM + ":p rdfs:subPropertyOf :q . :q rdfs:range :C .",
        DISJOINT_AXIOM + ":q rdfs:subPropertyOf :p ; rdfs:range :C .",
    ),
    "only": (
        build_subclass_axiom(build_restriction(":p", "allValuesFrom :B")),
        DISJOINT_AXIOM + build_subclass_axiom(SOME_C),
        DISJOINT_AXIOM + ":p rdfs:range :C .",
    ),
    "only, backwards": (
        build_subclass_axiom(":C", build_restriction(":p", "someValuesFrom :D")),
        DISJOINT_AXIOM
        + f":D rdfs:subClassOf {build_restriction('[ owl:inverseOf :p ]', 'allValuesFrom :B')} .",
        DISJOINT_AXIOM + f":D rdfs:subClassOf {build_restriction(':p', 'allValuesFrom :B')} .",
    ),
    "definition": (
        build_subclass_axiom(SOME_B),
        f":A owl:disjointWith :C . :C owl:equivalentClass {SOME_B} .",
        f":A owl:disjointWith :C . :C rdfs:subClassOf {SOME_B} .",
    ),
    "functional": (
        build_subclass_axiom(SOME_B, SOME_C),
        DISJOINT_AXIOM + ":p a owl:FunctionalProperty .",
        DISJOINT_AXIOM + ":p a owl:InverseFunctionalProperty .",
    ),
    "cardinality": (
        build_subclass_axiom(build_restriction(":p", "minCardinality 3")),
        build_subclass_axiom(build_restriction(":p", "maxCardinality 2")),
        build_subclass_axiom(build_restriction(":p", "cardinality 3")),
    ),
    "datatype": (
        build_subclass_axiom(build_restriction(":d", "cardinality 1")) + ":d rdfs:range xsd:int .",
        ":d rdfs:range xsd:string .",
        ":d rdfs:range xsd:positiveInteger .",
    ),
    "shared vocabulary": (
        build_subclass_axiom("both:X"),
        build_subclass_axiom("both:Y") + "both:X owl:disjointWith both:Y .",
        build_subclass_axiom("both:Y") + "both:Z owl:disjointWith both:Y .",
    ),
    "broader": (DISJOINT_AXIOM, ":B rdfs:subClassOf :C .", ":B skos:broader :C ."),
}


def get_removed_pairs(directory: Path, source: str, target: str) -> list[str]:
    task = build_turtle_task(directory, DECLARATIONS + source, DECLARATIONS + target)
    pairs, confidence = build_weighted_pairs(task, {f"{name}={name}": 0.9 for name in "ABCDpqd"})
    return format_pairs(
        task, pairs[~repair_alignment(task, pairs, confidence, torch.zeros(len(pairs)).bool()).keep]
    )


@pytest.mark.parametrize("case", CASES)
def test_pair_is_removed_only_for_conflicting_target(tmp_path: Path, case: str) -> None:
    source, conflicting, coherent = CASES[case]
    assert len(get_removed_pairs(tmp_path, source, conflicting)) == 1
    assert len(get_removed_pairs(tmp_path, conflicting, source)) == 1
    assert get_removed_pairs(tmp_path, source, coherent) == []
