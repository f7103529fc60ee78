"""Graphs and alignments are distinguished by content."""

import json

import pytest
import rdflib

from melt_plugin import Alignment, Correspondence, InputError, load_graph, read_alignment
from melt_plugin.alignment import FORMATS, content_of
from melt_plugin.common.io.namespaces import OWL, RDFS, SKOS

PREFIXES = f"""@prefix owl: <{OWL}> . @prefix rdfs: <{RDFS}> . @prefix skos: <{SKOS}> .
@prefix : <http://s.example/> . @prefix t: <http://t.example/> .
@prefix obo: <http://purl.obolibrary.org/obo/> .
"""
ALIGNMENT = Alignment([Correspondence("http://s.example/a", "http://s.example/b", "<", source_label="a")])
ONTOLOGY = PREFIXES + ':a rdfs:label "a" ; rdfs:subClassOf :b ; owl:equivalentClass t:a .'


def to_rdf_xml(turtle):
    return rdflib.Graph().parse(data=turtle, format="turtle").serialize(format="xml")


ALIGNMENTS = {
    **{format: ALIGNMENT.serialize(format).decode() for format in FORMATS},
    **{f"empty {format}": Alignment().serialize(format).decode() for format in FORMATS},
    "bare triples": PREFIXES + ":a owl:sameAs t:a . :b skos:closeMatch t:b .",
    "bridge ontology": PREFIXES + ":o a owl:Ontology . obo:HP_1 a owl:Class ; owl:equivalentClass obo:MP_1 .",
    "OWL in RDF/XML": to_rdf_xml(ALIGNMENT.serialize("owl").decode()),
    "named mappings": "name,source,target\nfirst,urn:a,urn:b\n",
    "SSSOM with a header as a value": "subject_id,predicate_id,object_id,comment\n"
    "urn:a,skos:exactMatch,urn:b,name",
    "LogMap": "http://s.example/a|http://t.example/a|=|0.7|CLS\n",
    "SSSOM JSON": json.dumps({"mapping_set_id": "urn:set", "mappings": []}),
}
GRAPHS = {
    "ontology with an equivalence": ONTOLOGY,
    "the same in RDF/XML": to_rdf_xml(ONTOLOGY),
    "bare hierarchy": PREFIXES + ":a rdfs:subClassOf :b .",
    "thesaurus with a match": PREFIXES + ':a skos:exactMatch t:a . :b skos:prefLabel "b" .',
    "instances": PREFIXES + ":a :knows :b .",
    "a class called Alignment": '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<Alignment xmlns="urn:bio:" rdf:about="urn:a"/></rdf:RDF>',
    "OBO": "[Term]\nid: A:1\nis_a: B:1\n",
    "OBO Graphs": json.dumps({"graphs": [{"nodes": [{"id": "A:1", "type": "CLASS"}]}]}),
    "term list": "id,label,source\n1,heart,book\n",
    "term list with codes": "label,code,other,weight\nheart,A:1,B:1,0.5\n",
    "term list of IRIs": "iri,parent,weight,label\nurn:a,urn:b,0.5,a\n",
}


@pytest.fixture
def write_document(tmp_path):
    def save(text):
        (path := tmp_path / "source.rdf").write_text(text)
        return path

    return save


@pytest.mark.parametrize("name", ALIGNMENTS)
def test_alignment_is_detected_and_rejected_as_graph(name, write_document):
    path = write_document(ALIGNMENTS[name])
    assert content_of(path) == "alignment" and read_alignment(path).format in FORMATS
    with pytest.raises(InputError, match="this is an alignment, not a graph"):
        load_graph(path)


@pytest.mark.parametrize("name", GRAPHS)
def test_graph_is_detected_and_rejected_as_alignment(name, write_document):
    path = write_document(GRAPHS[name])
    assert content_of(path) == "graph" and load_graph(path).matchable.any()
    with pytest.raises(InputError, match="not an alignment; give a file of correspondences"):
        read_alignment(path)


@pytest.mark.parametrize(
    "text",
    [PREFIXES + ':a rdfs:label "a" ; skos:exactMatch t:a .', "id,label,source,target\n1,a,urn:a,urn:b\n"],
)
def test_ambiguous_file_loads_as_graph_and_as_alignment(text, write_document):
    path = write_document(text)
    assert content_of(path) == "graph" and load_graph(path).matchable.sum() == len(read_alignment(path)) == 1


def test_table_without_recognized_headers_raises_input_error(write_document):
    with pytest.raises(InputError, match="no header names a label column, or a source and a target"):
        content_of(write_document("url,homepage,rating\nhttp://a.example/,http://b.example/,0.5\n"))
