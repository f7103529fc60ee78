import logging
import random
import string
import uuid

import pytest

from melt_plugin import InputError, load_graph
from melt_plugin.graph import Kind, Origin
from melt_plugin.graph.local_names import extract_local_names, split_iri
from melt_plugin.preprocess.normalization.languages import Languages
from turtle_task import build_turtle_task

HEADER = """@prefix obo: <http://www.geneontology.org/formats/oboInOwl#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
"""


@pytest.fixture
def load_turtle(tmp_path):
    return lambda text: build_turtle_task(tmp_path, HEADER + text, ":A a owl:Class .").graphs[0]


def get_local_name(graph, entity):
    return split_iri(graph.iris[entity])[1]


def format_edges(graph):
    return {" ".join(get_local_name(graph, entity) for entity in row) for row in graph.edges}


def test_kinds_are_inferred_from_declarations_and_usage(load_turtle):
    graph = load_turtle("""
        :A rdfs:subClassOf :B . :k skos:broader :j . :o a owl:TransitiveProperty . :d a owl:DatatypeProperty .
        :x :knows :y . :scheme a skos:ConceptScheme . :note a owl:AnnotationProperty .
    """)
    kinds = {
        get_local_name(graph, entity): Kind(graph.kinds[entity]).name
        for entity in graph.matchable.nonzero()[0]
    }
    assert kinds == {
        **dict.fromkeys("AB", "CLASS"),
        **dict.fromkeys("kj", "CONCEPT"),
        **dict.fromkeys("xy", "INSTANCE"),
        **{"o": "OBJECT_PROPERTY", "d": "DATA_PROPERTY", "knows": "RDF_PROPERTY"},
    }


def test_direct_and_indirect_names_keep_scope_and_language(load_turtle):
    graph = load_turtle("""
        :c1 a owl:Class ; rdfs:label "heart"@en ; xl:prefLabel [ xl:literalForm "Herz"@de ] ;
            obo:hasRelatedSynonym :node ; obo:hasBroadSynonym "organ" ; skos:altLabel "cor"@la ;
            obo:hasDefinition [ rdfs:label "It pumps." ] ; obo:hasDbXref [ rdfs:label "FMA:7088" ] .
        :node rdfs:label "ticker" .
    """)
    name_rows = graph.names[graph.matchable[graph.names[:, 0]]]
    assert {
        (Origin(origin).name, graph.texts[text], graph.languages[tag]) for _, origin, text, tag in name_rows
    } == {
        ("LABEL", "heart", "en"),
        ("LABEL", "Herz", "de"),
        ("EXACT_SYNONYM", "cor", "la"),
        ("RELATED_SYNONYM", "ticker", ""),
        ("BROAD_SYNONYM", "organ", ""),
    }
    assert [graph.texts[text] for text in graph.attributes[:, 2]] == ["It pumps."]
    assert [graph.texts[text] for text in graph.references[:, 1]] == ["FMA:7088"]


def test_class_expressions_become_edges(load_turtle):
    graph = load_turtle("""
        :A owl:equivalentClass [ owl:intersectionOf (
            :B [ owl:onProperty :partOf ; owl:someValuesFrom :C ] ) ] .
        :D owl:equivalentClass [ owl:unionOf ( :E :F ) ] ; owl:disjointWith :A .
        :partOf rdfs:domain [ owl:unionOf ( :A :D ) ] ; rdfs:range :C .
        :k skos:narrower :j .
    """)
    assert format_edges(graph) == {
        *("A subClassOf B", "A partOf C", "E subClassOf D", "F subClassOf D", "D disjointWith A"),
        *("partOf domain A", "partOf domain D", "partOf range C", "j subClassOf k"),
    }


def test_blank_node_statements_are_assigned_to_owner(load_turtle):
    graph = load_turtle(
        ':work :by [ :person [ :born "1797" ; :in :vienna ] ] . _:a :next _:b . _:b :next _:a . :w :p _:a .'
    )
    assert format_edges(graph) == {"work in vienna"}
    assert [
        (get_local_name(graph, entity), get_local_name(graph, attribute), graph.texts[text_id])
        for entity, attribute, text_id in graph.attributes
    ] == [("work", "born", "1797")]


def test_cyclic_rdf_list_terminates(load_turtle):
    graph = load_turtle(":A owl:unionOf _:l . _:l rdf:first :B ; rdf:rest _:l .")
    assert format_edges(graph) == {"B subClassOf A"}


def test_import_is_logged_and_imports_only_file_is_rejected(load_turtle, caplog):
    header = ":o a owl:Ontology ; owl:imports <http://dead.example/o> ."
    with caplog.at_level(logging.INFO, "melt_plugin"):
        load_turtle(header + ":A a owl:Class .")
    assert "http://dead.example/o" in caplog.text
    with pytest.raises(InputError, match="describes no class"):
        load_turtle(header)


@pytest.mark.parametrize(
    "code",
    [
        lambda rng: f"MA_{rng.randrange(10**7):07}",
        lambda rng: f"Q{rng.randrange(10 ** rng.randrange(2, 8))}",
        lambda rng: f"item{rng.randrange(500)}",
        lambda rng: str(uuid.UUID(int=rng.getrandbits(128))),
        lambda rng: "".join(rng.choices(string.ascii_letters, k=12)),
    ],
)
def test_opaque_identifiers_yield_no_local_names(code):
    rng = random.Random(0)
    assert not list(extract_local_names((n, f"http://x.example/{code(rng)}") for n in range(40)))


def test_local_names_with_digits_or_escapes_are_kept():
    raw_names = ["Apollo_11", "hasPart", "Caf%C3%A9", "北京", "Star_Trek:_Voyager"]
    local_names = extract_local_names((n, f"http://x.example/{name}") for n, name in enumerate(raw_names))
    assert [name for _, name in local_names] == ["Apollo_11", "hasPart", "Café", "北京", "Star_Trek:_Voyager"]


@pytest.mark.parametrize(
    ("labels", "english"),
    [
        ('"Haus"@de', False),
        ('"Haus"@de, "house"@en-GB', True),
        ('"房子"', False),
        ('"house"', True),
        (
            '"Gutachter", "Verfasser", "Vorsitzender", "Mitglied des Ausschusses", "eingereichter Beitrag"',
            False,
        ),
        ('"relecteur", "auteur", "président", "membre du comité", "article soumis"', False),
    ],
)
def test_english_is_detected_with_and_without_language_tags(load_turtle, labels, english):
    assert (
        Languages.from_graphs([load_turtle(f":c1 a owl:Class ; rdfs:label {labels} .")]).is_english == english
    )


def test_every_benchmark_graph_has_entities(benchmarks):
    paths = [path for path in benchmarks.glob("*/*/*.rdf") if path.stem != "reference"]
    assert paths
    assert all(load_graph(path).matchable.sum() > 10 for path in paths)
