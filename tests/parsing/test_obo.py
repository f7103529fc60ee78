import pytest

from melt_plugin.common.io.namespaces import (
    LABEL,
    OBO,
    OBO_DEFINITION,
    OBO_IN_OWL,
    OWL,
    PARENT,
    RDFS,
    TYPE,
    XREF,
)
from melt_plugin.graph import Exactness, load_graph
from melt_plugin.graph.local_names import split_iri


def test_term_frame_yields_equivalent_owl_statements(samples_directory, parse_content, format_triples):
    rows = format_triples(parse_content((samples_directory / "organs.obo").read_bytes()))
    assert {row[1:3] for row in rows if row[0] == OBO + "ORG_2"} >= {
        (LABEL, "heart"),
        (OBO_DEFINITION, 'A "hollow" muscle! It pumps.'),
        (OBO_IN_OWL + "hasExactSynonym", "cœur"),
        (OBO_IN_OWL + "hasRelatedSynonym", "ticker"),
        (XREF, "FMA:7088"),
        (PARENT, OBO + "ORG_1"),
    }
    assert (OBO + "ORG_3", OBO_IN_OWL + "hasExactSynonym", "ren", "") in rows


def test_relations_id_spaces_and_obsolete_terms_are_loaded(samples_directory):
    graph = load_graph(samples_directory / "organs.obo")
    assert graph.iri == OBO + "org.owl"
    endpoints = graph.edges[graph.edges[:, 1] == graph.find(OBO + "BFO_0000050")][:, [0, 2]]
    assert [[graph.iris[entity] for entity in pair] for pair in endpoints] == [
        [OBO + "ORG_2", "http://example.org/ex#chest"]
    ]
    assert graph.barred[graph.find(OBO + "ORG_4")]


@pytest.mark.parametrize("name", ["1-{2-oxo}ol", "wow!", "a: b", "[x] y"])
def test_punctuation_in_name_is_preserved(name, parse_content):
    assert parse_content(f"[Term]\nid: A:1\nname: {name} ! comment\n").literals == [name]


@pytest.mark.parametrize("start", ["\ufeff", "! made by hand\n\n", "saved-by: me\n"])
def test_preamble_and_crlf_do_not_change_statements(start, samples_directory, parse_content, format_triples):
    clean = (samples_directory / "organs.obo").read_text(encoding="utf-8")
    assert format_triples(parse_content(start + clean.replace("\n", " \r\n"))) == format_triples(
        parse_content(clean)
    )


TYPEDEFS = """
[Typedef]
id: in
is_a: near
[Typedef]
id: near
xref: OLD:near
xref: RO:1
is_functional: true ! at most one
[Typedef]
id: never_in
is_metadata_tag: true
[Typedef]
id: made_by
is_class_level: true
"""
HEADER = 'ontology: zoo\nsynonymtypedef: UK "British \\"English\\"" EXACT\nidspace: EX http://e.org/\n'
ZOO = OBO + "zoo#"


@pytest.fixture
def parse_term_clauses(parse_content, format_triples):
    """A function from clauses to the term's objects by predicate, including those of its restrictions."""

    def parse_clauses(clauses):
        rows = format_triples(parse_content(f"{HEADER}[Term]\nid: A:1\n{clauses}\n{TYPEDEFS}"))
        term_rows = (row for row in rows if row[0] in (OBO + "A_1", "_") and row[1] != TYPE and row[2] != "_")
        return {split_iri(row[1])[1]: row[2] for row in term_rows}

    return parse_clauses


@pytest.mark.parametrize(
    ("clauses", "expected"),
    [
        ("is_a: A:big_cat", {"subClassOf": OBO + "A_#big_cat"}),
        ("is_a: NCIT:C12", {"subClassOf": OBO + "NCIT_C12"}),
        ("is_a: EX:big_cat", {"subClassOf": "http://e.org/big_cat"}),
        ("is_a: A:2! no space", {"subClassOf": OBO + "A_2"}),
        ('is_a: A:2{source="a ! b"}', {"subClassOf": OBO + "A_2"}),
        ("is_a: A\\:2", {"subClassOf": OBO + "A_2"}),
        ('is_a: A:2 {gci_relation="in", gci_filler="A:9"} ! x', {}),
        ('is_a: A:2 ! {gci_relation="in"}', {"subClassOf": OBO + "A_2"}),
        ('relationship: in A:2 {source="}", gci_relation="in", gci_filler="A:9"}', {}),
        ("relationship: near A:2", {"onProperty": OBO + "RO_1", "someValuesFrom": OBO + "A_2"}),
        ('relationship: in A:2 {cardinality="2"}', {"onProperty": ZOO + "in", "someValuesFrom": OBO + "A_2"}),
        ('relationship: in A:2 {cardinality="0"}', {}),
        ('intersection_of: in A:2 {maxCardinality="1"}', {}),
        ('relationship: in A:2 {all_only="true"}', {"onProperty": ZOO + "in", "allValuesFrom": OBO + "A_2"}),
        ("relationship: made_by A:2", {"onProperty": ZOO + "made_by", "hasValue": OBO + "A_2"}),
        ("relationship: never_in A:2", {"never_in": OBO + "A_2"}),
        ('synonym: "grey" UK []', {"hasExactSynonym": "grey"}),
        ('synonym: "grey" BROAD UK []', {"hasBroadSynonym": "grey"}),
        ('synonym: "grey" EXACT[]', {"hasExactSynonym": "grey"}),
        ('synonym: "grey" []', {"hasRelatedSynonym": "grey"}),
        ('def: "A horse \\\nwith stripes." []', {"IAO_0000115": "A horse with stripes."}),
        ("comment: C:\\\\\nname: a", {"comment": "C:\\", "label": "a"}),
        ("property_value: skos:exactMatch B:1 ! same", {"exactMatch": OBO + "B_1"}),
        ("property_value: legs 4 xsd:integer", {"legs": "4"}),
    ],
)
def test_clauses_translate_according_to_specification(clauses, expected, parse_term_clauses):
    assert parse_term_clauses(clauses) == expected


def test_long_chain_of_continued_lines_is_joined(parse_content):
    """Joining line by line would copy over 200 GB."""
    assert parse_content("[Term]\nid: A:1\nname: " + "word \\\n" * 300_000 + "end").literals == [
        "word " * 300_000 + "end"
    ]


def test_relation_resolves_shorthand_id_defined_later(parse_content, format_triples):
    rows = format_triples(parse_content(HEADER + TYPEDEFS))
    assert (ZOO + "in", RDFS + "subPropertyOf", OBO + "RO_1") in rows
    assert (OBO + "RO_1", TYPE, OWL + "FunctionalProperty") in rows


def test_header_macro_sets_xref_exactness(tmp_path):
    macros = "treat-xrefs-as-equivalent: B\ntreat-xrefs-as-is_a: D\n"
    (path := tmp_path / "a.obo").write_text(macros + "[Term]\nid: A:1\nxref: B:1\nxref: C:1\nxref: D:1\n")
    assert load_graph(path).references[:, 2].tolist() == list(Exactness)
