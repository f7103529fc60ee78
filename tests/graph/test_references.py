"""Links to other terms: cross-references, mere mentions and replacements."""

import pytest

from melt_plugin import load_graph
from melt_plugin.common.io.namespaces import OBO, OBO_IN_OWL
from melt_plugin.graph import Exactness
from melt_plugin.graph.local_names import split_iri
from turtle_task import build_turtle_task

HEADER = f"""@prefix oio: <{OBO_IN_OWL}> . @prefix obo: <{OBO}> . @prefix dct: <http://purl.org/dc/terms/> .
:note a owl:AnnotationProperty . :own a owl:Class ; rdfs:label "heart" . :one a :own .
"""


@pytest.fixture
def load_turtle(tmp_path):
    return lambda text: build_turtle_task(tmp_path, HEADER + text, ":A a owl:Class .").graphs[0]


@pytest.fixture
def load_obo(tmp_path):
    def load_text(text):
        (tmp_path / "terms.obo").write_text(text)
        return load_graph(tmp_path / "terms.obo")

    return load_text


def get_exactness_names(graph):
    return [Exactness(row[2]).name for row in graph.references]


def build_annotated_xref(target, annotations):
    return f""":own oio:hasDbXref {target} . [] a owl:Axiom ; owl:annotatedSource :own ;
        owl:annotatedProperty oio:hasDbXref ; owl:annotatedTarget {target} ; {annotations} ."""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (":own skos:exactMatch both:x .", "EXACT"),
        (':own skos:exactMatch "X:1" ; oio:hasDbXref "X:1" .', "EXACT"),
        ("both:x owl:sameAs :one .", "EXACT"),
        (":own owl:equivalentClass both:x .", "EXACT"),
        (':own oio:hasDbXref "X:1" .', "UNSTATED"),
        (build_annotated_xref('"X:1"', 'oio:source "OMIM:1", "MONDO:equivalentTo"'), "EXACT"),
        (build_annotated_xref('"X:1"', 'oio:source "MONDO:mondoIsBroaderThanSource"'), "INEXACT"),
        (build_annotated_xref('"X:1"', 'rdfs:comment "Similar, but not equivalent."'), "INEXACT"),
        (build_annotated_xref('"X:1"', 'rdfs:label "age-related cataract"'), "UNSTATED"),
        (build_annotated_xref('"X:1"', 'oio:source "X:exactMatch", "Y:narrowMatch"'), "UNSTATED"),
        (build_annotated_xref("both:x", ":note skos:closeMatch"), "INEXACT"),
    ],
)
def test_reference_exactness_follows_predicate_and_annotations(text, expected, load_turtle):
    assert get_exactness_names(load_turtle(text)) == [expected]


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("", "UNSTATED"),
        (' "closely related thing" ! broader', "UNSTATED"),
        (' {source="OMIM:1", source="MONDO:equivalentTo"}', "EXACT"),
        (' "a name" {source="MONDO:relatedTo"} ! exact', "INEXACT"),
        (" {scope=NARROW}", "INEXACT"),
    ],
)
def test_obo_qualifier_sets_xref_exactness(ending, expected, load_obo):
    graph = load_obo(f"[Term]\nid: A:1\nxref: B:1{ending}\n")
    assert get_exactness_names(graph) == [expected] and graph.texts[graph.references[0, 1]] == "B:1"


@pytest.mark.parametrize(
    "text",
    [
        ":own rdfs:seeAlso both:x .",
        ":one rdfs:seeAlso both:x .",
        ":own skos:closeMatch both:x .",
        ":own dct:source both:x .",
        ":one :note both:x .",
        "both:x skos:closeMatch :own .",
        "both:x owl:equivalentClass :own .",
        ":own owl:equivalentClass both:x ; :note both:x .",
        ":own owl:deprecated true ; dct:isReplacedBy both:x .",
    ],
)
def test_mentioned_iri_is_neither_described_nor_matchable(text, load_turtle):
    graph = load_turtle(text)
    term_iris = {graph.iris[entity] for entity in (graph.described | graph.matchable).nonzero()[0]}
    assert "http://both.example/x" not in term_iris and "http://source.example/one" in term_iris


def get_replacement_names(graph):
    return [[split_iri(graph.iris[entity])[1] for entity in row] for row in graph.replacements]


@pytest.mark.parametrize(
    "turtle",
    [
        "<https://schema.org/supersededBy> obo:X_1",
        "<http://schema.org/supersededBy> obo:X_1",
        "owl:deprecated true ; dct:isReplacedBy obo:X_1",
        "owl:deprecated true ; obo:IAO_0100001 obo:X_1",
        "owl:deprecated true ; oio:replacedBy obo:X_1",
        'owl:deprecated true ; obo:IAO_0100001 "X:1"',
    ],
)
def test_replacement_of_deprecated_term_creates_no_edge(turtle, load_turtle):
    graph = load_turtle(f"obo:X_1 a owl:Class . :old a owl:Class ; {turtle} .")
    deprecated_entity = graph.find("http://source.example/old")
    assert (
        get_replacement_names(graph) == [["old", "X_1"]]
        and graph.barred[deprecated_entity]
        and not graph.matchable[deprecated_entity]
    )
    assert deprecated_entity not in graph.edges and deprecated_entity not in graph.attributes[:, 0]


def test_replaced_record_stays_matchable_unless_deprecated(load_turtle):
    graph = load_turtle(":one dct:isReplacedBy :two .")
    assert not get_replacement_names(graph) and graph.matchable[graph.find("http://source.example/one")]


def test_obo_replaced_by_creates_replacement_and_no_edge(load_obo):
    graph = load_obo("[Term]\nid: A:1\n[Term]\nid: A:2\nis_obsolete: true\nreplaced_by: A:1 ! new\n")
    assert get_replacement_names(graph) == [["A_2", "A_1"]] and not len(graph.edges)
