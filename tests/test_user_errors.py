"""Inputs that users of other matchers and parsers have reported as failing.

The cases about serving and packaging are in tests/server and in the Java wrapper's tests.
"""

import json
from pathlib import Path

import pytest

from melt_plugin import Alignment, Correspondence, load_graph, read_alignment
from melt_plugin.cli import main
from melt_plugin.common.io.namespaces import OWL, RDFS, SKOS

SAMPLES = Path(__file__).parent / "parsing" / "samples"
SOURCE_NS, TARGET_NS = "http://source.example/", "http://target.example/"


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_graphs(source, target):
    for name, namespace, text in (("a.ttl", SOURCE_NS, source), ("b.ttl", TARGET_NS, target)):
        prefixes = {"": namespace, "owl": OWL, "rdfs": RDFS, "skos": SKOS}
        header = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in prefixes.items())
        Path(name).write_text(header + text, encoding="utf-8")
    return ["a.ttl", "b.ttl"]


def run_match(*arguments):
    assert main(["match", *arguments, "-o", "out.rdf"]) == 0
    return {
        cell.source.removeprefix(SOURCE_NS) + cell.relation + cell.target.removeprefix(TARGET_NS)
        for cell in read_alignment("out.rdf")
    }


def test_unlabelled_turtle_classes_match_by_local_name():
    assert run_match(*write_graphs(":Zebra a owl:Class .", ":zebra a owl:Class .")) == {"Zebra=zebra"}


def test_plain_rdfs_classes_match():
    text = ':{} a rdfs:Class; rdfs:label "Bakery"; rdfs:comment "Sells bread."; rdfs:subClassOf :{} .'
    assert "Q1=Q7" in run_match(*write_graphs(text.format("Q1", "Q2"), text.format("Q7", "Q8")))


def test_skos_concepts_match():
    text = ':{} a skos:Concept; skos:prefLabel "amphora"@en; skos:broader :{} .'
    assert "c1=k9" in run_match(*write_graphs(text.format("c1", "c2"), text.format("k9", "k8")))


def test_reversed_seeds_are_used_and_reversed_reference_warns(capsys):
    files = write_graphs(
        ':c1 a owl:Class; rdfs:label "Gutachter" .', ':k9 a owl:Class; rdfs:label "समीक्षक" .'
    )
    Alignment([Correspondence(TARGET_NS + "k9", SOURCE_NS + "c1")]).save("reversed.rdf")
    assert run_match(*files, "--seeds", "reversed.rdf", "--method", "amd") == {"c1=k9"}
    assert main(["evaluate", "out.rdf", "reversed.rdf"]) == 0
    assert "sides look swapped" in capsys.readouterr().err


def test_evaluate_reports_namespace_mismatch_and_empty_alignment_file(capsys):
    Alignment([Correspondence(SOURCE_NS + "a", TARGET_NS + "a")]).save("found.rdf")
    Alignment([Correspondence("urn:a", "urn:b")]).save("reference.rdf")
    assert main(["evaluate", "found.rdf", "reference.rdf", "--json"]) == 0
    assert "same namespaces" in json.loads(capsys.readouterr().out)["warnings"][0]
    Path("found.rdf").write_bytes(b"")
    assert main(["evaluate", "found.rdf", "reference.rdf"]) == 2
    assert "the file is empty" in capsys.readouterr().err


def test_relative_file_urls_are_accepted():
    write_graphs(":Zebra a owl:Class .", ":Zebra a owl:Class .")
    assert run_match("file:a.ttl", "file:b.ttl") == {"Zebra=Zebra"}


def test_output_path_is_validated_before_inputs_are_read(capsys):
    assert main(["match", "absent.ttl", "absent.ttl", "-o", "C:/Users/me/out.rdf"]) == 2
    assert "directory does not exist" in capsys.readouterr().err


def test_deep_cyclic_hierarchy_matches():
    chain = "".join(f":C{n} rdfs:subClassOf :C{(n + 1) % 1500} .\n" for n in range(1500))
    text = chain + ":Zebra rdfs:subClassOf :C0 ."
    assert "Zebra=Zebra" in run_match(*write_graphs(text, text), "--effort", "fast")


def test_many_complex_axioms_match_without_reasoner():
    axioms = "".join(
        f":C{n} owl:equivalentClass [owl:intersectionOf (:Organ [owl:onProperty :partOf; "
        f"owl:someValuesFrom :C{n + 1}])]; owl:disjointWith :C{n + 2} .\n"
        for n in range(300)
    )
    assert "Organ=Organ" in run_match(*write_graphs(axioms, axioms), "--effort", "fast")


def test_class_with_only_broader_counterpart_gets_subsumption():
    files = write_graphs(
        ":Paper a owl:Class . :AcceptedPaper rdfs:subClassOf :Paper . :Person a owl:Class .",
        ":Paper a owl:Class . :Person a owl:Class .",
    )
    assert "AcceptedPaper<Paper" in run_match(*files, "--subsumption")
    assert b"AcceptedPaper\t\tskos:broadMatch" in read_alignment("out.rdf").serialize("sssom")


def test_remote_import_is_skipped_with_warning(capsys):
    files = write_graphs(
        "[] owl:imports <http://dead.invalid/o> . :Zebra a owl:Class .", ":Zebra a owl:Class ."
    )
    assert run_match(*files) == {"Zebra=Zebra"}
    assert "http://dead.invalid/o, which is not fetched" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("sample", "name"), [("zoo.ofn", "a.owl"), ("zoo.owx", "a.owl"), ("zoo.owx", "a.rdf")]
)
def test_format_is_detected_despite_misleading_extension(sample, name):
    Path(name).write_bytes((SAMPLES / sample).read_bytes())
    assert load_graph(name).iris == load_graph(SAMPLES / "zoo.ttl").iris


def test_html_page_is_rejected_as_ontology(capsys):
    Path("a.owl").write_text("<!DOCTYPE html><html><body>Sign in</body></html>")
    assert main(["match", "a.owl", "a.owl"]) == 2
    assert "this is an HTML page" in capsys.readouterr().err
