import gzip
import json
from itertools import permutations

import pytest

from melt_plugin.common.io.namespaces import OBO
from melt_plugin.graph import Exactness, Kind, load_graph


@pytest.mark.parametrize(
    "save",
    [bytes, gzip.compress, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")],
    ids=["plain", "gzip", "Windows"],
)
def test_json_yields_same_statements_as_flat_file(save, samples_directory, parse_content, format_triples):
    expected = format_triples(parse_content((samples_directory / "organs.obo").read_bytes()))
    assert format_triples(parse_content(save((samples_directory / "organs.json").read_bytes()))) == expected


@pytest.fixture
def load_obo_graph(tmp_path):
    def load_graphs(**graph):
        (path := tmp_path / "terms.json").write_text(json.dumps({"graphs": [graph]}))
        return load_graph(path)

    return load_graphs


def test_annotation_properties_and_subsets_are_not_matchable(load_obo_graph):
    graph = load_obo_graph(
        nodes=[
            {"id": "A:1", "type": "CLASS"},
            {"id": "A:2", "type": "PROPERTY", "propertyType": "DATA"},
            {"id": "A:3", "type": "INDIVIDUAL"},
            {"id": "IAO:0000115", "type": "PROPERTY", "lbl": "definition"},
            {"id": OBO + "a#layperson", "lbl": "layperson term"},
        ],
        edges=[{"sub": "A:3", "pred": "type", "obj": "A:1"}],
    )
    kinds = [
        (graph.iris[entity].removeprefix(OBO), graph.kinds[entity]) for entity in graph.matchable.nonzero()[0]
    ]
    assert sorted(kinds) == [("A_1", Kind.CLASS), ("A_2", Kind.DATA_PROPERTY), ("A_3", Kind.INSTANCE)]


def test_references_and_replacements_are_read_from_metadata(load_obo_graph):
    def build_metadata(predicate, value):
        return {"basicPropertyValues": [{"pred": predicate, "val": value}]}

    xrefs = [{"val": "B:1", "meta": build_metadata("oboInOwl:source", "A:relatedTo")}]
    graph = load_obo_graph(
        nodes=[
            {"id": "A:1", "meta": {"xrefs": xrefs, **build_metadata("skos:exactMatch", "http://e.org/1")}},
            {"id": "A:2", "meta": {"deprecated": True, **build_metadata("IAO:0100001", "A:1")}},
        ]
    )
    references = graph.references[graph.matchable[graph.references[:, 0]]]
    assert {graph.texts[text]: exactness for _, text, exactness in references} == {
        "B:1": Exactness.INEXACT,
        "http://e.org/1": Exactness.EXACT,
    }
    assert [graph.iris[entity] for entity in graph.replacements[0]] == [OBO + "A_2", OBO + "A_1"]


@pytest.mark.parametrize("order", permutations(range(3)))
def test_root_of_import_closure_names_the_ontology_in_any_order(order, tmp_path):
    def build_graph(iri, term, parent):
        edges = [{"sub": term, "pred": "is_a", "obj": parent}]
        return {"id": iri, "nodes": [{"id": term, "lbl": term}, {"id": parent}], "edges": edges}

    graphs = [
        build_graph("urn:root", "ZOO:1", "TAXON:1"),
        build_graph("urn:taxa", "TAXON:1", "UPPER:1"),
        build_graph("urn:upper", "UPPER:1", "owl:Thing"),
    ]
    (path := tmp_path / "closure.json").write_text(json.dumps({"graphs": [graphs[index] for index in order]}))
    assert load_graph(path).iri == "urn:root"
