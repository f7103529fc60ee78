"""Reading an alignment and writing it in the same format is lossless."""

import csv
import gzip
import json
import tarfile
from collections import Counter
from dataclasses import asdict, replace

import pytest
import yaml
from lxml import etree

from melt_plugin.alignment import Alignment, Correspondence, content_of, read_alignment
from melt_plugin.alignment.formats import list_dropped_details

XML = """<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
  xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dc="http://purl.org/dc/elements/1.1/"
  xmlns:m="http://melt.dws.uni-mannheim.de/configuration#" alignmentSource="A &amp; B">
<Alignment rdf:about="urn:set"><xml>yes</xml><level>0</level><type>11</type>
  <dc:creator>a lab</dc:creator><dc:creator rdf:resource="urn:lab"/>
  <onto1><Ontology rdf:about="urn:s"><location>file:s.owl</location>
    <formalism><Formalism><name>OWL</name></Formalism></formalism></Ontology></onto1>
  <onto2>Optional.of(urn:t)</onto2>
  <map><Cell cid="1"><entity1 rdf:resource="urn:a"/><entity2 rdf:resource="urn:b"/><relation>=</relation>
    <measure>1.03</measure><m:string_confidence>0.7</m:string_confidence><m:odd_confidence>NaN</m:odd_confidence>
    <m:why_explanation>&lt;b&gt; same</m:why_explanation><dc:relation>urn:paper</dc:relation>
    <note xmlns="urn:ext:" xml:lang="de">erst <b>fett</b> dann</note></Cell></map>
  <map><Cell><entity1 rdf:resource="urn:a"/><entity2 rdf:resource="urn:b"/><relation>=</relation></Cell></map>
  <map><Cell><entity1 rdf:resource="urn:a"/><entity2 rdf:resource=""/><relation>%</relation>
    <measure>1</measure></Cell></map>
  <map><Cell><entity1 rdf:resource="urn:c"/><entity2 rdf:resource="urn:d"/>
    <relation>PartOf</relation><measure>1</measure></Cell></map>
  <map><Cell><entity1 rdf:resource="urn:c"/><entity2 rdf:resource="urn:e"/><relation>HasInstance</relation>
    <measure>0.123456789</measure></Cell></map>
</Alignment><dc:Agent rdf:about="urn:lab"/></rdf:RDF>"""
SSSOM = """\
#curie_map:
#  s: http://example.org/s/
#  who: http://example.org/people/
#mapping_set_id: https://example.org/set
#license: https://example.org/licence
#creator_id: [who:1, who:2]
#mapping_set_confidence: 0.9
#sssom_version: '1.1'
#subject_source: s:v1
subject_id\tsubject_label\tsubject_type\tpredicate_id\tpredicate_modifier\tobject_id\tmapping_justification\t\
confidence\treviewer_id\treviewer_agreement\tcomment
s:1\tone\t\towl:equivalentClass\t\tT:1\tsemapv:LexicalMatching\t0.9\t\t\tfirst
s:1\tone\t\towl:equivalentClass\t\tT:1\twho:guess\t\t\t\tagain
s:2\t\t\tskos:exactMatch\t\tsssom:NoTermFound\tsemapv:ManualMappingCuration\t\t\t\t
s:2\t\t\tskos:exactMatch\tNot\tsssom:NoTermFound\tsemapv:ManualMappingCuration\t\t\t\t
s:3\t\t\tskos:closeMatch\tNot\tT:3\tsemapv:ManualMappingCuration\t\t\t\t
s:4\t\t\tskos:exactMatch\t\tT:4\tsemapv:LexicalMatching\t0.5\twho:1|who:2\t-1.0\t
s:4\t\t\tskos:exactMatch\tNot\tT:5\tsemapv:LexicalMatching\t0.5\twho:1\t-0.5\t
\theart attack\trdfs literal\tskos:exactMatch\t\tT:6\tsemapv:LexicalMatching\t\t\t\t
"""
TABLE = """\
SrcEntity\tTgtEntity\tScore\tRelation\tsource_label\ttarget_label\tChecked by
urn:a\turn:b\t1.03\t=\tone\teins\tme
urn:a\turn:b\t\t=\t\t\t
urn:a\turn:c\t0.5\t%\t\t\t
urn:d\t\t\t%\t\t\t
"""


@pytest.fixture
def read_document(tmp_path):
    def read_content(content):
        (path := tmp_path / "given").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_alignment(path)

    return read_content


def normalize_xml(document):
    """Return each element's name, attributes, text and children, ignoring order and number format."""

    def normalize_element(element):
        name, text = etree.QName(element), " ".join("".join(element.xpath("text()")).split())
        if name.localname == "measure":
            return f"measure {float(text)}"
        children = sorted(
            normalize_element(child)
            for child in element.iterchildren("*")
            if len(child) or child.tag[-4:] != "}map"
        )
        return f"{name.namespace.rstrip('#')} {name.localname} {sorted(element.items())} {text} {children}"

    root = etree.fromstring(document)
    defaults = {"xml": "yes", "level": "0", "type": "??"}
    for element in root.xpath("/*/*/*"):
        if defaults.get(etree.QName(element).localname, 0) == element.text:
            element.getparent().remove(element)
    cells = Counter(map(normalize_element, root.iter("{*}Cell")))
    etree.strip_elements(root, "{*}Cell", "{*}map")
    return cells, normalize_element(root)


def normalize_table(document):
    lines = document.decode().splitlines()
    metadata = yaml.safe_load("\n".join(line[1:] for line in lines if line.startswith("#")))
    rows = csv.DictReader([line for line in lines if not line.startswith("#")], delimiter="\t")
    numeric_columns = ("confidence", "Score")
    return metadata, [
        {key: float(cell) if key in numeric_columns else cell for key, cell in row.items() if cell}
        for row in rows
    ]


def round_trip_json(alignment):
    """Return `alignment` after a round trip through JSON, the review page's storage format."""
    fields = json.loads(json.dumps(asdict(alignment)))
    return Alignment(
        **fields | {"correspondences": [Correspondence(**cell) for cell in fields["correspondences"]]}
    )


def test_xml_round_trip_preserves_header_and_extensions(read_document):
    alignment = round_trip_json(read_document(XML))
    assert (alignment.format, alignment.source_iri, alignment.target_iri) == ("xml", "urn:s", None)
    assert normalize_xml(alignment.serialize("xml")) == normalize_xml(XML.encode())
    assert b"alignment#" not in alignment.serialize("xml")
    assert "extensions (dc:creator, m:odd_confidence, m:why_explanation" in str(
        list_dropped_details(alignment, "sssom")
    )


def test_edits_override_original_xml_markup(read_document):
    alignment = read_document(XML)
    cells = [replace(cell, relation="<", confidence=0.5) for cell in alignment if cell.target]
    reloaded = read_document(replace(alignment, correspondences=cells, source_iri="urn:new").serialize("xml"))
    assert (list(reloaded), reloaded.source_iri) == (cells, "urn:new")


def test_sssom_round_trip_preserves_metadata_and_rows(read_document):
    alignment = round_trip_json(read_document(SSSOM))
    metadata, rows = normalize_table(alignment.serialize(alignment.format))
    assert metadata["curie_map"].pop("T") == "http://relative.invalid/id/T:"
    assert (metadata, rows) == normalize_table(SSSOM.encode())
    assert list(read_document(alignment.serialize("sssom"))) == list(alignment)


@pytest.mark.parametrize("table", [TABLE, "SrcEntity\tTgtEntity\tKind\nurn:a\turn:b\tBroad\n"])
def test_plain_table_round_trip_is_identical(table, read_document):
    alignment = read_document(table)
    assert alignment.serialize(alignment.format).decode() == table


def test_tsv_output_omits_manual_rejection(read_document):
    alignment = read_document(TABLE)
    rejected = replace(alignment.correspondences[0], relation="%", reviewed=True)
    assert not read_document(replace(alignment, correspondences=[rejected]).serialize("tsv"))


@pytest.mark.parametrize("format", ["xml", "sssom", "owl", "skos"])
def test_missing_and_out_of_range_confidences_are_preserved(format, read_document):
    cells = read_document(read_document(TABLE).serialize(format)).correspondences[:2]
    assert [(cell.confidence, cell.states_confidence()) for cell in cells] == [(1.03, True), (1, False)]


def test_turtle_round_trip_preserves_mixed_owl_and_skos_predicates(read_document):
    alignment = read_document(
        "@prefix owl: <http://www.w3.org/2002/07/owl#> ."
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."
        "<urn:a> owl:sameAs <urn:b> ; skos:exactMatch <urn:c> ; skos:closeMatch <urn:d> ."
    )
    serialized = alignment.serialize(alignment.format).decode()
    for triple in ("owl:sameAs <urn:b>", "skos:exactMatch <urn:c>", "core#closeMatch> <urn:d>"):
        assert triple in serialized


def test_every_shared_alignment_round_trips_losslessly(benchmarks, tmp_path):
    paths = [
        *benchmarks.glob("*/*/reference.rdf"),
        *benchmarks.parent.glob("troubles/other-matchers-results/*"),
    ]
    if (archive_path := benchmarks.parent / "field" / "sets.tar.xz").exists():
        with tarfile.open(archive_path) as archive:
            members = (
                member for member in archive if "reference" in member.name or "relations" in member.name
            )
            archive.extractall(tmp_path, members, filter="data")
        paths += tmp_path.rglob("*.*")
    for path in paths:
        if path.suffix in (".txt", ".ttl"):
            continue
        assert content_of(path) == "alignment", path
        original = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        alignment = read_alignment(path)
        serialized = alignment.serialize(alignment.format)
        if alignment.format == "xml":
            assert normalize_xml(serialized) == normalize_xml(original), path
        elif original.startswith(b"http"):
            (copy_path := tmp_path / "again").write_bytes(serialized)
            rows = [
                [cell.source, row["predicate_id"], cell.target]
                for cell, row in zip(read_alignment(copy_path), normalize_table(serialized)[1], strict=True)
            ]
            assert rows == [line.split("\t") for line in original.decode().splitlines()], path
        else:
            assert normalize_table(serialized) == normalize_table(original), path
