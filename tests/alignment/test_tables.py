"""SSSOM and plain tables, as other tools write them and spreadsheets save them."""

import csv
import io
from dataclasses import replace

import pytest

from melt_plugin.alignment import Correspondence, read_alignment
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.identifiers import id_to_iri

A, B = "http://a.org/#", "http://purl.obolibrary.org/obo/NO_"
SSSOM = f"""\
# curie_map:
#   a: "{A}"
#   NO: {B}
#   orcid: https://orcid.org/
# license: https://example.org/licence
# mapping_set_id: https://example.org/set
# mapping_set_version: 1.10
subject_id\tpredicate_id\tpredicate_modifier\tobject_id\tmapping_justification\tconfidence\tauthor_id\tmood
a:1\tskos:exactMatch\t\tNO:1\tsemapv:ManualMappingCuration\t\torcid:1\tgay, très
a:2\towl:equivalentClass\t\tNO:2\tsemapv:LexicalMatching\t0.75\t\t
a:3\tskos:exactMatch\tNot\tNO:3\tsemapv:ManualMappingCuration\t1\t\t
a:4\tskos:broadMatch\t\tNO:4\tsemapv:LexicalMatching\t0.5\t\t
a:5\tskos:closeMatch\t\tNO:5\tsemapv:LexicalMatching\t0.5\t\t
a:6\tskos:broadMatch\tNot\tNO:6\tsemapv:MappingReview\t1\t\t
a:7\tskos:exactMatch\t\tsssom:NoTermFound\tsemapv:ManualMappingCuration\t1\t\t
"""
PLAIN = f"SrcEntity\tTgtEntity\tScore\n{A}é\t{B}1\t0.75\n17\t{B}2\t1.0\n"


def export_like_spreadsheet(text, **dialect):
    """Return `text` as a spreadsheet exports it, with every row padded to the maximum width."""
    rows = [line.split("\t") for line in text.splitlines()]
    width, buffer = max(map(len, rows)), io.StringIO()
    csv.writer(buffer, **dialect).writerows(row + [""] * (width - len(row)) for row in rows)
    return buffer.getvalue()


SPREADSHEET_VARIANTS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "padded": lambda text: export_like_spreadsheet(text, delimiter="\t"),
    "commas": export_like_spreadsheet,
    "all quoted": lambda text: export_like_spreadsheet(text, quoting=csv.QUOTE_ALL),
    "decimal commas": lambda text: export_like_spreadsheet(text.replace("0.75", "0,75"), delimiter=";"),
    "per cent": lambda text: text.replace("0.75", "75%"),
    "header case": lambda text: text.replace("subject_id", "Subject ID").replace("SrcEntity", "SRCENTITY"),
    "empty rows": lambda text: text.replace("\n", "\n\n\t\t\n"),
    "title": lambda text: 'Our "source" mappings, 2026\n\n' + text,
    "spaces": lambda text: text.replace("\t", " \t "),
}


@pytest.fixture
def read_document(tmp_path):
    def read_content(content):
        (path := tmp_path / "我的 seeds.txt").write_bytes(
            content.encode() if type(content) is str else content
        )
        return read_alignment(path, label="seeds")

    return read_content


def test_sssom_rows_map_to_relation_confidence_and_review_flag(read_document):
    alignment = read_document(SSSOM)
    assert [(cell.relation, cell.confidence, cell.reviewed) for cell in alignment] == [
        ("=", 1, True),
        ("=", 0.75, False),
        ("%", 1, True),
        ("<", 0.5, False),
        ("?", 0.5, False),
        ("?", 1, True),
        ("%", 1, True),
    ]
    assert [(cell.source, cell.target) for cell in alignment][::6] == [(A + "1", B + "1"), (A + "7", "")]


def test_sssom_keeps_its_predicates_columns_and_metadata(read_document):
    serialized = read_document(SSSOM).serialize("sssom").decode()

    def parse_rows(text):
        table = csv.DictReader([line for line in text.splitlines() if line[0] != "#"], delimiter="\t")
        return [{name: cell for name, cell in row.items() if cell and name != "confidence"} for row in table]

    assert parse_rows(serialized) == parse_rows(SSSOM)
    assert (
        "#mapping_set_version: '1.10'\n" in serialized
        and "#license: https://example.org/licence\n" in serialized
    )
    assert "RobINT" not in serialized


@pytest.mark.parametrize(("format", "relations"), [("xml", "==%<?%"), ("tsv", "==<?"), ("skos", "==<?")])
def test_conversion_never_turns_negation_into_assertion(format, relations, read_document, caplog):
    assert (
        "".join(cell.relation for cell in read_document(read_document(SSSOM).serialize(format))) == relations
    )
    assert "denials of a looser relation left out" in caplog.text


def test_skos_output_preserves_close_match_predicate(read_document):
    assert b"skos:closeMatch" in read_document(read_document(SSSOM).serialize("skos")).serialize("sssom")


def test_review_decision_overrides_original_predicate(read_document):
    alignment = read_document(SSSOM)
    close_match = alignment.correspondences[4]
    cells = [replace(close_match, relation=relation, reviewed=True) for relation in "=%"]
    reloaded = read_document(replace(alignment, correspondences=cells).serialize("sssom"))
    assert [(cell.relation, cell.justification) for cell in reloaded] == [
        ("=", "ManualMappingCuration"),
        ("%", "ManualMappingCuration"),
    ]


def test_undeclared_prefix_logs_warning(read_document, caplog):
    (cell,) = read_document("subject_id\tpredicate_id\tobject_id\nHP:1\tskos:exactMatch\turn:b\n")
    assert (cell.source, cell.target) == (id_to_iri("HP:1"), "urn:b")
    assert "curie_map lacks their prefix: 1, such as HP" in caplog.text


def test_tsv_output_has_three_bio_ml_columns(read_document):
    assert read_document(PLAIN).serialize("tsv").decode() == PLAIN


@pytest.mark.parametrize("save", SPREADSHEET_VARIANTS)
@pytest.mark.parametrize("clean", [SSSOM, PLAIN], ids=["sssom", "plain"])
def test_spreadsheet_variant_reads_same_as_clean_table(clean, save, read_document):
    assert read_document(SPREADSHEET_VARIANTS[save](clean)).serialize("sssom") == read_document(
        clean
    ).serialize("sssom")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a\tb\n", "no header names a source and a target"),
        (PLAIN.encode("utf-16"), "UTF-16"),
        (PLAIN.encode("latin-1"), "line 2: the text is not UTF-8"),
        (PLAIN + "Total\n", "line 4: the row does not name two entities"),
        (PLAIN.replace("0.75", "high"), "line 2: 'high' is not a confidence"),
        (PLAIN.replace("0.75", "1,234"), "line 2: '1,234' is not a confidence"),
        ("source,target,relation\na,b,same\n", "line 2: 'same' is not a relation"),
        ("SrcEntity\tTgtEntity\tTgtCandidates\na\tb\t['b']\n", "a ranking task"),
        ("SrcEntity\tTgtEntity\tTgtCandidates\na\tb\tlist('b')\n", "line 2: TgtCandidates is not a list"),
        (SSSOM.replace("\tNot\t", "\tNo\t"), "line 11: 'No' is not a predicate_modifier"),
        (SSSOM.replace("1.10", "a: b"), "line 7: the metadata is not plain YAML"),
        ("subject_id,predicate_modifier,object_id\na,Not,b", "line 2: the row lacks"),
        ("@prefix : <urn:x:> . :a :p :b .", "not an alignment"),
    ],
)
def test_invalid_table_raises_input_error(content, cause, read_document):
    with pytest.raises(InputError, match=f"^seeds.*{cause}"):
        read_document(content)


@pytest.mark.parametrize("save", ["byte-order mark", "CRLF", "padded", "commas", "decimal commas", "title"])
@pytest.mark.parametrize(
    ("rows", "relations", "kinds"),
    [
        (f"{A}1\t{B}1\t0.75\n{A}p\t{B}p\t1.03\n", "==", ["", ""]),
        (f"{A}1\t{B}1\t=\t0.75\tCLS\n{A}p\t{B}p\t>\t1.03\tOPROP\n", "=>", ["class", "property"]),
    ],
)
def test_headerless_logmap_table_is_read(rows, relations, kinds, save, read_document):
    expected = [
        Correspondence(A + "1", B + "1", "=", 0.75),
        Correspondence(A + "p", B + "p", relations[1], 1.03),
    ]
    for text in (SPREADSHEET_VARIANTS[save](rows), rows.replace("\t", "|")):
        assert list(read_document(text)) == expected and [cell.kind for cell in read_document(text)] == kinds


def test_headerless_triple_table_is_read(read_document):
    alignment = read_document(f"{A}1\tskos:exactMatch\t{B}1\n{A}2\tskos:broadMatch\t{B}2\n")
    assert list(alignment) == [Correspondence(A + "1", B + "1"), Correspondence(A + "2", B + "2", "<")]


def test_headerless_column_role_is_inferred_from_all_rows(read_document):
    alignment = read_document(f"{A}1|{B}1|=|\n{A}2|{B}2|<|0.5\n")
    assert [(cell.relation, cell.confidence, cell.extra) for cell in alignment] == [
        ("=", 1, {}),
        ("<", 0.5, {}),
    ]
    with pytest.raises(InputError, match="line 1: 'NaN' is not a confidence"):
        read_document(f"{A}1\t{B}1\tNaN\n{A}2\t{B}2\t0.5\n")
