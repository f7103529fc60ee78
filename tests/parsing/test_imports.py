import pytest

from melt_plugin.common.io.namespaces import OWL, RDFS
from melt_plugin.graph import load_graph

PREFIXES = f"@prefix owl: <{OWL}> . @prefix rdfs: <{RDFS}> .\n"
CATALOG = """<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<catalog prefer="public" xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
  <uri name="urn:z" uri="main.ttl"/>
  <group xml:base="%E6%A8%A1%E5%9D%97%20a/"><uri name="urn:b" uri="b.ttl"/></group>
  <uri name="urn:c" uri="模块 a/c.obo"/>
</catalog>"""


@pytest.fixture
def root_ontology(tmp_path):
    """An ontology that imports b, which imports it back, c, and an IRI that is not in the catalog."""
    (modules := tmp_path / "模块 a").mkdir()
    (tmp_path / "catalog-v001.xml").write_text(CATALOG, encoding="utf-8")
    restriction_prefix = "rdfs:subClassOf [owl:onProperty <urn:p>; owl:someValuesFrom"
    (modules / "b.ttl").write_text(
        f"{PREFIXES}<urn:b> a owl:Ontology; owl:imports <urn:z>, <urn:c>, <urn:far> ."
        f"<urn:B> {restriction_prefix} <urn:Y>] ."
    )
    (modules / "c.obo").write_text("[Term]\nid: urn:C\n")
    (path := tmp_path / "main.ttl").write_text(
        f"{PREFIXES}<urn:z> a owl:Ontology; owl:imports <urn:b> . <urn:A> {restriction_prefix} <urn:X>] ."
    )
    return path


def get_described_iris(graph):
    return [iri for iri, is_described in zip(graph.iris, graph.described, strict=True) if is_described]


def test_imports_are_followed_through_the_catalog(root_ontology, caplog):
    caplog.set_level("INFO")
    graph = load_graph(root_ontology, follow_imports=True)
    assert (graph.iri, get_described_iris(graph)) == ("urn:z", ["urn:A", "urn:B", "urn:C"])
    endpoints = graph.edges[graph.edges[:, 1] == graph.find("urn:p")][:, [0, 2]]
    assert [[graph.iris[entity] for entity in pair] for pair in endpoints] == [
        ["urn:A", "urn:X"],
        ["urn:B", "urn:Y"],
    ]
    assert [line for line in caplog.messages if "not fetched" in line] == [
        f"{root_ontology} imports urn:far, which is not fetched"
    ]


def test_imports_are_not_followed_by_default(root_ontology):
    assert get_described_iris(load_graph(root_ontology, label="upload", max_bytes=10_000)) == ["urn:A"]


def test_match_follows_imports_of_path_input(root_ontology):
    from melt_plugin import match

    assert "urn:C" in {
        cell.source for cell in match(root_ontology, root_ontology.parent / "模块 a" / "c.obo")
    }


@pytest.mark.parametrize(
    ("name", "cause"), [("模块 a/b.ttl", "import urn:b is skipped"), ("catalog-v001.xml", "not followed")]
)
def test_invalid_import_or_catalog_is_logged_and_skipped(name, cause, root_ontology, caplog):
    (root_ontology.parent / name).write_text("<?xml version='1.0'?><cut")
    assert get_described_iris(load_graph(root_ontology, follow_imports=True)) == ["urn:A"]
    assert cause in caplog.text and "broken XML" in caplog.text
