import pytest
import rdflib
from rdflib import OWL, RDFS, SKOS, URIRef

from melt_plugin.alignment import Alignment, Correspondence, read_alignment

A, B = URIRef("urn:a"), URIRef("urn:b")


@pytest.mark.parametrize(
    ("name", "kind", "relation", "triple"),
    [
        ("out.ttl", "class", "=", (A, OWL.equivalentClass, B)),
        ("out.ttl", "class", ">", (B, RDFS.subClassOf, A)),
        ("out.ttl", "property", "=", (A, OWL.equivalentProperty, B)),
        ("out.ttl", "property", "<", (A, RDFS.subPropertyOf, B)),
        ("OUT.TTL", "instance", "=", (A, OWL.sameAs, B)),
        ("out.ttl", "concept", "=", (A, SKOS.exactMatch, B)),
        ("out.skos.ttl", "class", "<", (A, SKOS.broadMatch, B)),
        ("out.skos.ttl", "class", ">", (A, SKOS.narrowMatch, B)),
    ],
)
def test_predicate_depends_on_entity_kind_and_relation(name, kind, relation, triple, tmp_path):
    Alignment([Correspondence("urn:a", "urn:b", relation, kind=kind)]).save(tmp_path / name)
    assert triple in rdflib.Graph().parse(tmp_path / name, format="turtle")


@pytest.mark.parametrize("format", ["owl", "skos", "tsv"])
def test_rejection_is_omitted_with_warning(format, caplog):
    serialized = Alignment([Correspondence("urn:a", "urn:b", "%", reviewed=True)]).serialize(format)
    assert b"urn:a" not in serialized
    assert "rejections left out" in caplog.text


def test_unknown_kind_and_percent_encoding_log_warnings(caplog):
    serialized = Alignment([Correspondence("urn:a b>", "urn:b")]).serialize("owl")
    assert b"<urn:a%20b%3E> owl:equivalentClass" in serialized
    assert "kind is not known: 1" in caplog.text and "percent-encoded: 1" in caplog.text


def test_unannotated_triples_are_read_as_mappings(tmp_path, caplog):
    (path := tmp_path / "links.nt").write_text(
        f'<urn:a> <{OWL.sameAs}> <urn:b> .\n<urn:a> <{SKOS.closeMatch}> <urn:c> .\n<urn:a> <urn:p> "x" .\n'
    )
    assert list(read_alignment(path)) == [
        Correspondence("urn:a", "urn:b"),
        Correspondence("urn:a", "urn:c", "?"),
    ]
    assert "not mappings: 1" in caplog.text
    assert b"skos:closeMatch" in read_alignment(path).serialize("sssom")
