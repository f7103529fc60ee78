import gzip
import subprocess
import sys
from xml.sax.saxutils import escape

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from melt_plugin.alignment import Alignment, Correspondence, read_alignment
from melt_plugin.common.errors import InputError

NAMESPACE = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
PAIR = '<entity1 rdf:resource="urn:a"/><entity2 rdf:resource="urn:b"/>'

iris = st.text(
    st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.sampled_from("&<>\"'%\t\n\r"), min_size=1
)
scores = st.floats(0, 1)
views = st.dictionaries(st.sampled_from(["name", "matched-neighbours"]), scores)
cells = st.builds(Correspondence, iris, iris, st.sampled_from("=<>%?"), scores, views)


def build_document(body, namespace=NAMESPACE):
    return f'<rdf:RDF xmlns="{namespace}" xmlns:rdf="{RDF}"><Alignment>{body}</Alignment></rdf:RDF>'.encode()


@pytest.fixture(scope="module")
def read_document(tmp_path_factory):
    path = tmp_path_factory.mktemp("alignment") / "seeds.rdf"

    def read_content(content):
        path.write_bytes(content)
        return read_alignment(path, label="seeds")

    return read_content


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.builds(Alignment, st.lists(cells, max_size=4), st.none() | iris, st.none() | iris))
def test_xml_round_trip_preserves_cells_and_view_scores(read_document, alignment):
    reloaded = read_document(alignment.to_xml())
    assert reloaded == alignment
    assert [cell.views for cell in reloaded] == [cell.views for cell in alignment]


def test_large_gzipped_alignment_round_trips(read_document):
    alignment = Alignment(
        [Correspondence(f"urn:a{n}", f"urn:b{n}", "=", n / 5000) for n in range(5000)], "urn:a"
    )
    assert read_document(gzip.compress(alignment.to_xml())) == alignment


def test_xml_output_has_structure_required_by_melt():
    xml = Alignment(
        [Correspondence("urn:a", "urn:b", "<", np.float64(0.5), {"name": np.float32(0.25)})]
    ).to_xml()
    (cell,) = etree.fromstring(xml).iter(f"{{{NAMESPACE}}}Cell")
    assert not cell.attrib
    assert b'<entity1 rdf:resource="urn:a"/>' in xml
    assert [child.text for child in cell] == [None, None, "<", "0.5", "0.25"]
    assert cell[-1].tag == "{http://melt.dws.uni-mannheim.de/configuration#}name_confidence"


def test_invalid_xml_character_is_percent_encoded(read_document):
    assert list(read_document(Alignment([Correspondence("urn:a\x01", "urn:b")]).to_xml())) == [
        Correspondence("urn:a%01", "urn:b")
    ]


@pytest.mark.parametrize(
    "cell", [Correspondence("a", "b", confidence=float("nan")), Correspondence("a", "b", views={"a b>": 1})]
)
def test_nan_confidence_or_invalid_view_name_raises_on_write(cell):
    with pytest.raises(InputError):
        Alignment([cell]).to_xml()


@pytest.mark.parametrize(
    "content",
    [
        build_document(f"<map><Cell>{PAIR}</Cell></map>", NAMESPACE + "#"),
        build_document(f'<Cell cid="1">{PAIR}<relation> = </relation><measure> 1 </measure></Cell><map/>'),
        build_document(f"<map><Cell>{PAIR}<relation/><measure/></Cell></map>"),
        build_document("<map><Cell><entity1>urn:a</entity1><entity2 resource='urn:b'/></Cell></map>"),
        build_document(f"<map><Cell>{PAIR}</Cell></map>").decode().encode("utf-16"),
        b"<Alignment><map><Cell><entity1>urn:a</entity1><entity2>urn:b</entity2></Cell></map></Alignment>",
    ],
)
def test_published_xml_variants_parse_to_same_cell(content, read_document):
    assert list(read_document(content)) == [Correspondence("urn:a", "urn:b", "=", 1.0)]


def test_all_cells_in_single_map_element_are_read(read_document):
    assert len(read_document(build_document(f"<map>{f'<Cell>{PAIR}</Cell>' * 5000}</map>"))) == 5000


def test_unknown_relation_is_read_as_question_mark_with_warning(read_document, caplog):
    (cell,) = read_document(build_document(f"<map><Cell>{PAIR}<relation>sibling</relation></Cell></map>"))
    assert cell.relation == "?" and "not known: 1, such as 'sibling'" in caplog.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"left\tright\n", "not XML"),
        (f'<rdf:RDF xmlns:rdf="{RDF}"/>'.encode(), "contains no statements"),
        (
            build_document('\n<Cell><entity1 rdf:resource="urn:a"/></Cell>'),
            "line 2: the cell does not name two",
        ),
        (build_document(f"<Cell>{PAIR}<measure>high</measure></Cell>"), "'high' is not a confidence"),
        (build_document(f"<Cell>{PAIR}</Cell>")[:-5], "broken XML"),
    ],
)
def test_invalid_document_raises_input_error(content, cause, read_document):
    with pytest.raises(InputError, match=f"^seeds.*{cause}"):
        read_document(content)


def test_every_benchmark_reference_loads(benchmarks):
    paths = list(benchmarks.glob("*/*/reference.rdf"))
    assert paths
    for path in paths:
        assert len(read_alignment(path)) == path.read_bytes().count(b"<entity1"), path


def test_above_filters_by_threshold_and_summary_reports_counts():
    cells = [Correspondence("a", "b", confidence=0.5), Correspondence("c", "d", confidence=0.4)]
    alignment = Alignment(cells, "urn:a", counts={"shared IRIs": 1, "removed by repair": 0})
    assert alignment.summary() == "2 correspondences (shared IRIs: 1)"
    assert alignment.above(0.5) == Alignment(cells[:1], "urn:a")
    assert alignment.above(0.5).summary() == "1 correspondence"


def test_cli_import_does_not_load_numpy_torch_or_rdflib():
    code = (
        "import sys, melt_plugin.cli.commands; print(sorted({'numpy', 'torch', 'rdflib'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("name", "relation"),
    [
        ("fr.inrialpes.exmo.align.impl.rel.EquivRelation", "="),
        ("fr.inrialpes.exmo.align.impl.rel.SubsumedRelation", "<"),
        ("fr.inrialpes.exmo.align.impl.rel.HasInstanceRelation", "HasInstance"),
        ("Equivalence", "="),
        ("Subsumes", ">"),
        ("SubsumedBy", "<"),
        ("skos:exactMatch", "="),
        ("http://www.w3.org/2004/02/skos/core#narrower", ">"),
        ("RDFS:subClassOf", "<"),
        ("http://melt.dws.uni-mannheim.de/relation#IncompatRelation", "%"),
        ("instanceof", "InstanceOf"),
        ("<=", "<"),
        (">=", ">"),
    ],
)
def test_relation_alias_is_parsed_in_xml_and_csv(name, relation, read_document, caplog):
    for content in (
        build_document(f"<Cell>{PAIR}<relation>{escape(name)}</relation></Cell>"),
        f"source,target,relation\na,b,{name}".encode(),
    ):
        assert [cell.relation for cell in read_document(content)] == [relation]
    assert not caplog.text


@pytest.mark.parametrize("name", ["Close", "skos:closeMatch"])
def test_close_match_relation_keeps_its_name_on_write(name, read_document):
    alignment = read_document(build_document(f"<Cell>{PAIR}<relation>{name}</relation></Cell>"))
    assert f">{name}<".encode() in alignment.to_xml() and b"\tskos:closeMatch\t" in alignment.serialize(
        "sssom"
    )


@pytest.mark.parametrize(("relation", "has_measure"), [("=", False), ("%", True), ("<", True), ("?", True)])
def test_unstated_confidence_is_written_unless_cell_is_equivalence(relation, has_measure):
    xml = Alignment([Correspondence("urn:a", "urn:b", relation, confidence_stated=False)]).to_xml()
    assert (b">1.0</measure>" in xml) == has_measure
