"""Each writer's output is read back by its reader and by an independent parser."""

import csv
import io

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

from melt_plugin.alignment import Alignment, Correspondence, read_alignment
from melt_plugin.alignment.loader import read_pairs
from melt_plugin.alignment.rankings import Query, Rankings
from melt_plugin.common.io.identifiers import id_to_iri

deterministic_settings = settings(max_examples=40, derandomize=True, deadline=None, database=None)

SPECIAL_STRINGS = [
    "<b>&amp;</b>",
    '"',
    "'",
    "\t",
    "\n",
    "\r",
    "\x00",
    "\x1b",
    "\x85",
    "=1+1",
    "-",
    "@",
    "#",
    "\\",
    "東",
]
texts = (
    st.lists(st.sampled_from(SPECIAL_STRINGS) | st.text(max_size=3), max_size=4).map("".join).map(str.strip)
)
namespaces = ["http://a.org/x#", "http://b.org/x/", "urn:x:", "s:#", "http://purl.obolibrary.org/obo/HP_"]
iris = st.builds(
    str.__add__, st.sampled_from(namespaces), st.text("aB1_-/#:%&'(é東", max_size=5)
) | texts.filter(lambda text: text and not text.startswith("<")).map(id_to_iri)


def build_alignment_strategy(relations, **details):
    cell = st.builds(Correspondence, iris, iris, st.sampled_from(relations), st.floats(0, 1), **details)
    return st.builds(
        Alignment, st.lists(cell, max_size=5, unique_by=lambda c: frozenset((c.source, c.target)))
    )


CURATION_FIELDS = {"source_label": texts, "target_label": texts, "reviewed": st.booleans()}
EXTRA_FIELDS = {"extra": st.dictionaries(st.sampled_from(["comment", "my note"]), texts.filter(bool))}


@pytest.fixture(scope="module")
def assert_round_trip(tmp_path_factory):
    path = tmp_path_factory.mktemp("written") / "nameless"

    def check_round_trip(alignment, format, *details):
        path.write_bytes(alignment.serialize(format))
        reloaded = read_alignment(path)
        assert list(reloaded) == list(alignment)
        for name in details:
            assert [getattr(cell, name) for cell in reloaded] == [getattr(cell, name) for cell in alignment]
        return path.read_bytes()

    return check_round_trip


def assert_cells_stay_text(document, row_count, formula_prefixes=("=", "@")):
    lines = io.StringIO(document.decode(), newline="").readlines()
    start = next(index for index, line in enumerate(lines) if not line.startswith("#"))
    header, *table = csv.reader(lines[start:], delimiter="\t")
    assert [len(row) for row in table] == [len(header)] * row_count
    for cell in (cell.strip() for row in table for cell in row):
        assert cell == "=" or not cell.startswith(formula_prefixes)


@deterministic_settings
@given(build_alignment_strategy(["=", "<", ">", "%", "?", "InstanceOf"], **CURATION_FIELDS))
def test_xml_round_trip_preserves_cells(assert_round_trip, alignment):
    assert_round_trip(alignment, "xml")


@deterministic_settings
@given(build_alignment_strategy(["=", "<", ">", "%", "?", "InstanceOf"], **CURATION_FIELDS, **EXTRA_FIELDS))
def test_sssom_round_trip_preserves_curation_and_extra_columns(assert_round_trip, alignment):
    assert_cells_stay_text(
        assert_round_trip(alignment, "sssom", *CURATION_FIELDS, *EXTRA_FIELDS), len(alignment), "="
    )


@deterministic_settings
@given(build_alignment_strategy(["=", "<", ">", "?"], **EXTRA_FIELDS))
def test_tsv_round_trip_preserves_extra_columns(assert_round_trip, alignment):
    assert_cells_stay_text(assert_round_trip(alignment, "tsv", *EXTRA_FIELDS), len(alignment))


@pytest.mark.parametrize("format", ["owl", "skos"])
@deterministic_settings
@given(
    build_alignment_strategy(
        ["=", "<", ">", "?", "InstanceOf"],
        kind=st.sampled_from(["class", "concept", "property", "instance"]),
        **CURATION_FIELDS,
    )
)
def test_turtle_round_trip_has_one_axiom_per_cell(assert_round_trip, format, alignment):
    graph = rdflib.Graph().parse(data=assert_round_trip(alignment, format, *CURATION_FIELDS), format="turtle")
    assert len(set(graph.subjects(rdflib.RDF.type, rdflib.OWL.Axiom))) == len(alignment)


@deterministic_settings
@given(st.lists(st.tuples(iris, iris, st.lists(st.tuples(iris, st.floats(0, 1)), min_size=1)), max_size=3))
def test_rankings_round_trip_preserves_queries(tmp_path_factory, rows):
    rankings = Rankings(
        [
            Query(source, answer, *map(list, zip(*scored_candidates, strict=True)))
            for source, answer, scored_candidates in rows
        ]
    )
    path = tmp_path_factory.getbasetemp() / "cands.tsv"
    path.write_bytes(b"".join(rankings.serialize_chunks()))
    assert read_pairs(path) == rankings
