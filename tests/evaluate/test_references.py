"""References as people have them: with CURIEs, plain ids or no header."""

import pytest

from melt_plugin import Alignment, Correspondence, InputError, read_alignment
from melt_plugin.common.io.identifiers import iri_to_id
from melt_plugin.evaluate import evaluate

OBO, ZOO = "http://purl.obolibrary.org/obo/", "http://example.org/zoo#"


@pytest.fixture
def write_reference(tmp_path):
    def write_text(text):
        (path := tmp_path / "reference").write_text(text, encoding="utf-8")
        return path

    return write_text


@pytest.mark.parametrize(
    ("iri", "identifier", "prefix_map"),
    [
        (OBO + "HP_0001", "HP:0001", {}),
        (OBO + "ZOO_#big_cat", "ZOO:big_cat", {}),
        (ZOO + "Cat", "zoo:Cat", {}),
        (ZOO + "Cat", "Cat", {}),
        ("http://www.orpha.net/ORDO/Orphanet_558", "Orphanet:558", {}),
        ("http://example.org/v2/7", "terms:7", {"terms": "http://example.org/v2/"}),
    ],
)
def test_short_id_equals_iri_of_other_alignment(iri, identifier, prefix_map, write_reference):
    full = Alignment([Correspondence(iri, "urn:b")], metadata={"curie_map": prefix_map})
    short = write_reference(f"source,target\n{identifier},urn:b\n")
    assert evaluate(full, short).f1 == evaluate(short, full).f1 == 1


def test_same_code_in_another_vocabulary_is_not_credited(write_reference):
    alignment = Alignment([Correspondence(OBO + "DOID_1", "urn:b")])
    assert evaluate(alignment, write_reference("source,target\nMESH:1,urn:b\n")).f1 == 0


def test_missed_cell_is_expanded_like_found_ones(write_reference):
    reference = write_reference("source,target\nHP:1,urn:a\nHP:2,urn:b\n")
    result = evaluate(Alignment([Correspondence(OBO + "HP_1", "urn:a")]), reference)
    assert result.false_negatives == {(OBO + "HP_2", "urn:b", "=")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("urn:a\turn:b\n", ("urn:a", "urn:b", "", 1)),
        (f"{ZOO}Cat\tcat\t{ZOO}Lion\tlion\n", (ZOO + "Cat", ZOO + "Lion", "lion", 1)),
        ('HP:1,MP:1,"cat, big",lion\r\nHP:2,MP:2,name,term\r\n', ("HP:1", "MP:1", "lion", 1)),
        ("A01;one;17;eins;0,5\nB02.1;two;18;zwei;1\n", ("A01", "17", "eins", 0.5)),
        ("cat,urn:a,lion,urn:b,checked\n", ("urn:a", "urn:b", "lion", 1)),
        ("1,3,,\n2,1,,\n", ("1", "3", "", 1)),
    ],
)
def test_headerless_reference_is_read_from_its_first_row(text, expected, write_reference):
    cells = read_alignment(write_reference(text)).correspondences
    assert len(cells) == text.count("\n")
    cell = cells[0]
    assert (iri_to_id(cell.source), iri_to_id(cell.target), cell.target_label, cell.confidence) == expected


def test_headerless_reference_may_have_title_and_line_break_in_label(write_reference):
    alignment = read_alignment(
        write_reference('Checked pairs\n\nurn:a,"big\ncat",urn:b,lion\nurn:c,c,urn:d,d\n')
    )
    assert [(cell.source_label, cell.target) for cell in alignment] == [("big\ncat", "urn:b"), ("c", "urn:d")]


@pytest.mark.parametrize("text", ["id1,id2\n1,3\n2,1\n", "1,Apples\n2,Pears\n", "HP:2,heart,HP:1\n"])
def test_unknown_header_or_term_list_is_not_read_as_pairs(text, write_reference):
    with pytest.raises(InputError):
        read_alignment(write_reference(text))
