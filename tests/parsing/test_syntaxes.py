import codecs
import gzip
import io
import os
import zipfile

import owlready2
import pyoxigraph as ox
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

from melt_plugin.common.errors import InputError
from melt_plugin.graph.parsing import DEFAULT_BASE, read_triples

ZOO = "http://example.org/zoo#"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
OWL = "http://www.w3.org/2002/07/owl#"
NAMESPACES = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="urn:e:"'
SAMPLES = ["zoo.ttl", "zoo.rdf", "zoo.owx", "zoo.ofn"]
RDF_SYNTAXES = ["nt", "nq", "ttl", "trig", "n3", "jsonld", "rdf"]


@pytest.fixture(scope="module")
def zoo_statements(samples_directory, format_triples):
    return format_triples(read_triples(samples_directory / "zoo.ttl"))


def test_turtle_statements_are_preserved(zoo_statements):
    assert len(zoo_statements) == 17
    assert (ZOO + "Zebra", LABEL, "zèbre", "fr") in zoo_statements
    assert (ZOO + "Zebra", LABEL, "zebra & <foal>", "") in zoo_statements
    assert ("_", OWL + "someValuesFrom", ZOO + "Plant") in zoo_statements
    assert ("http://example.org/zoo", OWL + "imports", "urn:example:absent") in zoo_statements


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "save",
    [bytes, gzip.compress, lambda data: codecs.BOM_UTF8 + data, lambda data: data.replace(b"\n", b"\r\n")],
    ids=["plain", "gzip", "bom", "crlf"],
)
def test_statements_are_independent_of_syntax_and_file_encoding(
    name, save, samples_directory, parse_content, format_triples, zoo_statements
):
    assert format_triples(parse_content(save((samples_directory / name).read_bytes()))) == zoo_statements


@pytest.mark.parametrize("name", ["zoo.rdf", "zoo.owx"])
@pytest.mark.parametrize("encoding", ["UTF-16", "UTF-16BE", "ISO-8859-1", "windows-1252"])
def test_xml_is_decoded_with_declared_encoding(
    name, encoding, samples_directory, parse_content, format_triples, zoo_statements
):
    text = (samples_directory / name).read_text(encoding="utf-8").replace("UTF-8", encoding)
    assert format_triples(parse_content(text.encode(encoding))) == zoo_statements


@pytest.mark.parametrize("extension", RDF_SYNTAXES)
@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    texts=st.lists(st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"])), min_size=1, max_size=4),
    language=st.sampled_from([None, "en", "zh-hans"]),
)
def test_literals_round_trip_through_every_rdf_syntax(
    extension, texts, language, parse_content, format_triples
):
    syntax = ox.RdfFormat.from_extension(extension)
    graph = ox.NamedNode("urn:graph") if syntax.supports_datasets else None
    rows = [(f"{ZOO}斑马{index}", LABEL, f"<{text}>", language or "") for index, text in enumerate(texts)]
    quads = [
        ox.Quad(ox.NamedNode(subject), ox.NamedNode(LABEL), ox.Literal(text, language=language), graph)
        for subject, _, text, _ in rows
    ]
    assert format_triples(parse_content(ox.serialize(quads, format=syntax))) == rows


def test_n3_formulas_are_not_asserted(parse_content, format_triples):
    rows = format_triples(
        parse_content("<urn:a> = <urn:b> . { ?x ?y ?z . <urn:c> <urn:p> 1, ?z } => { <urn:c> ?y 1 } .")
    )
    assert ("urn:a", OWL + "sameAs", "urn:b") in rows
    assert not any("urn:p" in row for row in rows)


def test_statements_with_triple_terms_are_skipped(parse_content, format_triples):
    text = '<urn:a> <urn:p> "' + "(" * 500 + '" . <urn:r> <urn:q> <<( <urn:a> <urn:p> <urn:b> )>> .'
    assert format_triples(parse_content(text)) == [("urn:a", "urn:p", "(" * 500, "")]


@pytest.mark.parametrize(
    "text",
    [
        "<#a> <urn:e:p> <b> .",
        '{"@id": "#a", "urn:e:p": {"@id": "b"}}',
        f'<rdf:RDF {NAMESPACES}><C rdf:ID="a"><p rdf:resource="b"/></C></rdf:RDF>',
        f'<rdf:Description {NAMESPACES} rdf:ID="a"><p rdf:resource="b"/></rdf:Description>',
        f'<Ontology xmlns="{OWL}"><ObjectPropertyAssertion><ObjectProperty IRI="urn:e:p"/>'
        '<NamedIndividual IRI="#a"/><NamedIndividual IRI="b"/></ObjectPropertyAssertion></Ontology>',
    ],
)
def test_relative_iris_do_not_depend_on_the_path(text, parse_content, format_triples):
    assert (DEFAULT_BASE + "#a", "urn:e:p", DEFAULT_BASE + "b") in format_triples(parse_content(text))


def test_owl_xml_resolves_against_its_base(samples_directory, parse_content, format_triples):
    text = (samples_directory / "zoo.owx").read_text(encoding="utf-8")
    modified_text = text.replace('ontologyIRI="http://example.org/zoo"', 'ontologyIRI="urn:elsewhere"')
    assert (ZOO + "Zebra", LABEL, "zèbre", "fr") in format_triples(parse_content(modified_text))


def test_base_language_and_blank_nodes_persist_across_batches(parse_content):
    body = "".join(f'<C rdf:ID="c{n}"><p rdf:nodeID="hub"/><p><C/></p><q>n{n}</q></C>\n' for n in range(5000))
    triples = parse_content(f'<rdf:RDF {NAMESPACES} xml:base="http://e.org/o" xml:lang="de">{body}</rdf:RDF>')
    assert (len(triples.links), len(triples.values), triples.languages) == (20000, 5000, ["de"])
    assert sum(node.startswith("_:") for node in triples.nodes) == 5001
    assert sum(node.startswith("http://e.org/o#c") for node in triples.nodes) == 5000


def test_many_xml_entity_references_are_accepted(parse_content):
    line = '<rdf:Description rdf:about="&obo;a"><p rdf:resource="&obo;b"/></rdf:Description>\n'
    doctype = '<!DOCTYPE rdf:RDF [<!ENTITY obo "http://purl.obolibrary.org/obo/">]>'
    assert len(parse_content(f"{doctype}<rdf:RDF {NAMESPACES}>{line * 60000}</rdf:RDF>").links) == 60000


def test_nested_rdf_xml_descriptions_are_accepted(parse_content):
    assert (
        len(parse_content(f"<rdf:RDF {NAMESPACES}>{'<C><p>' * 500}<C/>{'</p></C>' * 500}</rdf:RDF>").links)
        == 1001
    )


def test_java_and_python_file_urls_are_accepted(samples_directory, tmp_path, format_triples, zoo_statements):
    path = tmp_path / "动物 园.owl"
    path.write_bytes((samples_directory / "zoo.rdf").read_bytes())
    for url in (path.as_uri(), path.as_uri().replace("file:///", "file:/")):
        assert format_triples(read_triples(url)) == zoo_statements


def test_file_url_keeps_unescaped_hash_and_question_mark(
    samples_directory, tmp_path, format_triples, zoo_statements
):
    (tmp_path / "a#b?c.ttl").write_bytes((samples_directory / "zoo.ttl").read_bytes())
    assert format_triples(read_triples(f"{tmp_path.as_uri()}/a#b?c.ttl")) == zoo_statements


def test_gzip_input_is_read_from_pipe(samples_directory, format_triples, zoo_statements):
    reader, writer = os.pipe()
    os.write(writer, gzip.compress((samples_directory / "zoo.ttl").read_bytes()))
    os.close(writer)
    assert format_triples(read_triples(f"/dev/fd/{reader}")) == zoo_statements
    os.close(reader)


def test_rdflib_graph_and_dataset_yield_same_statements(samples_directory, format_triples, zoo_statements):
    graph, dataset = rdflib.Graph().parse(samples_directory / "zoo.ttl"), rdflib.Dataset()
    named = dataset.graph(rdflib.URIRef("urn:graph"))
    named += graph
    assert format_triples(read_triples(graph)) == format_triples(read_triples(dataset)) == zoo_statements


def test_owlready2_input_excludes_other_ontologies_of_its_world(format_triples):
    world = owlready2.World()
    ontology, other = world.get_ontology(ZOO), world.get_ontology("http://example.org/farm#")
    with ontology:
        type("Zebra", (owlready2.Thing,), {}).label = [owlready2.locstr('zèbre\r\n"rayé" \\', "fr")]
    with other:
        type("Cow", (owlready2.Thing,), {})
    triples = read_triples(ontology)
    assert (ZOO + "Zebra", LABEL, 'zèbre\r\n"rayé" \\', "fr") in format_triples(triples)
    assert not any("Cow" in node for node in triples.nodes)


def test_every_benchmark_graph_loads(benchmarks):
    paths = [*benchmarks.glob("*/*/source.rdf"), *benchmarks.glob("*/*/target.rdf")]
    assert paths
    for path in paths:
        assert len(read_triples(path).links) > 50, path


def test_zip_with_one_ontology_is_read_within_size_limit(
    samples_directory, parse_content, format_triples, zoo_statements
):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("zoo/", "zoo/README.txt", "LICENSE", "__MACOSX/zoo/._zoo.owl", "zoo/catalog-v001.xml"):
            archive.writestr(name, "")
        archive.write(samples_directory / "zoo.rdf", "zoo/动物.owl")
    assert format_triples(parse_content(buffer.getvalue())) == zoo_statements
    with pytest.raises(InputError, match="larger than the limit"):
        parse_content(buffer.getvalue(), max_bytes=(samples_directory / "zoo.rdf").stat().st_size - 1)


def build_owl_xml(*values):
    axiom = '<AnnotationAssertion><AnnotationProperty IRI="urn:p"/>{}</AnnotationAssertion>'
    return f'<Ontology xmlns="{OWL}">{"".join(map(axiom.format, values))}</Ontology>'


@pytest.mark.parametrize(
    ("literal", "text", "language"),
    [
        ("<Literal></Literal>", "", ""),
        ('<Literal xml:lang="en"/>', "", "en"),
        ('<Literal xml:lang="en_GB">grey</Literal>', "grey", "en_gb"),
        ('<Literal xml:lang="">a <b>bold</b> one</Literal>', "a bold one", ""),
    ],
)
def test_owl_xml_empty_tagged_and_markup_literals_are_parsed(
    literal, text, language, parse_content, format_triples
):
    # Without the second literal, a regression would exhaust memory instead of failing the test.
    document = build_owl_xml(f"<IRI>urn:a</IRI>{literal}", "<IRI>urn:b</IRI><Literal>next</Literal>")
    assert format_triples(parse_content(document)) == [
        ("urn:a", "urn:p", text, language),
        ("urn:b", "urn:p", "next", ""),
    ]


@pytest.mark.parametrize(
    "document",
    [
        build_owl_xml(
            '<IRI>urn:a</IRI><AnonymousIndividual nodeID="_:genid1"/>',
            '<AnonymousIndividual nodeID="_:genid1"/><Literal xml:lang="en_GB">_:_:x "@a_b</Literal>',
        ),
        "Ontology(AnnotationAssertion(<urn:p> <urn:a> _:genid1)"
        ' AnnotationAssertion(<urn:p> _:genid1 "_:_:x \\"@a_b"@en_GB))',
        f'<rdf:RDF {NAMESPACES} xmlns:u="urn:"><rdf:Description rdf:about="urn:a"><u:p rdf:nodeID="_:1"/>'
        f'</rdf:Description>{"<rdf:Description/>" * 9000}<rdf:Description rdf:nodeID="_:1">'
        '<u:p xml:lang="en_GB">_:_:x "@a_b</u:p></rdf:Description></rdf:RDF>',
    ],
    ids=["OWL/XML", "functional", "RDF/XML"],
)
def test_owl_api_node_ids_and_language_tags_are_accepted(document, parse_content, format_triples):
    triples = parse_content(document)
    assert format_triples(triples) == [("_", "urn:p", '_:_:x "@a_b', "en_gb"), ("urn:a", "urn:p", "_")]
    assert triples.links[0, 2] == triples.values[0, 0]


def test_rdf_id_that_is_not_an_xml_name_is_accepted(parse_content, format_triples):
    body = '<C rdf:ID="3a"><p rdf:parseType="Resource"><q rdf:ID="1"><C rdf:ID="4b"/></q></p></C>'
    rows = format_triples(parse_content(f'<rdf:RDF {NAMESPACES} xml:base="http://e.org/o">{body}</rdf:RDF>'))
    assert len(rows) == 4
    assert {("http://e.org/o#3a", "urn:e:p", "_"), ("_", "urn:e:q", "http://e.org/o#4b")} < set(rows)


@pytest.mark.parametrize("document", ['<urn:a> <urn:p> "@" .', '{"@id": "urn:a", "urn:p": "@"}'])
def test_literal_over_16_mib_raises_input_error(document, parse_content):
    with pytest.raises(InputError, match=r"^source: one of its texts is longer than 16 MiB; "):
        parse_content(document.replace('"@"', f'"{"x" * (17 << 20)}"'))
