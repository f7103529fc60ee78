import unicodedata

import pytest

from melt_plugin.common.io.identifiers import LOCAL_ID_NAMESPACE, id_to_iri, iri_to_id
from melt_plugin.common.io.namespaces import LABEL, OBO_IN_OWL, PARENT

FORMAT_VARIANTS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "tabs": lambda text: text.replace(",", "\t").replace("Lung\t", "Lung,"),
    "semicolons": lambda text: text.replace(",", ";").replace("Lung;", "Lung,"),
    "other headers": lambda text: text.replace("id,label,synonyms,parent", "Code,NAME,Synonym(s),Parent ID"),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n,,,\n\n"),
    "title": lambda text: "Name,,,\nDate: 1 May\n" + text,
    "title like an OBO tag": lambda text: "ontology: organs\n" + text,
    "spaces": lambda text: text.replace(",", ", ").replace("Lung,  ", "Lung, "),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "parents by label": lambda text: text.replace(",1\n", ",organ\n"),
    "parents as decimals": lambda text: text.replace(",1\n", ",1.0\n"),
    "synonyms by semicolon": lambda text: text.replace("|", "; "),
    "Markdown fence": lambda text: f"```csv\n{text}```\n",
    "short rows": lambda text: text.replace("Organ,,", "Organ"),
}


@pytest.fixture
def organs_csv(samples_directory):
    return (samples_directory / "organs.csv").read_text(encoding="utf-8")


def test_rows_become_classes(organs_csv, parse_content, format_triples):
    parsed_rows = format_triples(parse_content(organs_csv))
    assert (id_to_iri("4"), LABEL, "Lung, left", "") in parsed_rows
    assert (id_to_iri("2"), OBO_IN_OWL + "hasExactSynonym", "cœur", "") in parsed_rows
    assert [row[::2] for row in parsed_rows if row[1] == PARENT] == [
        (id_to_iri(n), id_to_iri("1")) for n in "234"
    ]


@pytest.mark.parametrize("save", FORMAT_VARIANTS)
def test_format_variants_yield_same_statements(save, organs_csv, parse_content, format_triples):
    assert format_triples(parse_content(FORMAT_VARIANTS[save](organs_csv))) == format_triples(
        parse_content(organs_csv)
    )


def test_single_column_names_keep_commas(parse_content):
    nodes = parse_content("Name\nFracture, closed\nAC/DC\n").nodes
    assert [iri_to_id(node) for node in nodes if node.startswith(LOCAL_ID_NAMESPACE)] == [
        "Fracture, closed",
        "AC/DC",
    ]


def test_iris_are_kept_and_may_be_parents(parse_content, format_triples):
    assert ("urn:a", PARENT, "http://b.org/c") in format_triples(
        parse_content("iri,label,parent\nurn:a,A,http://b.org/c")
    )


def test_unused_columns_and_invalid_rows_are_logged(parse_content, caplog):
    caplog.set_level("INFO")
    parse_content("id,label,parent,price\n1,a,99,3\n1,b,,\n2,,,\n")
    for expected_message in (
        "not used: price",
        "one row: 1, such as '99'",
        "without a label: 1",
        "several labels",
    ):
        assert expected_message in caplog.text


def get_objects(parsed_rows, predicate):
    return [row[2] for row in parsed_rows if row[1] == predicate]


@pytest.mark.parametrize(
    ("cell", "synonyms"),
    [
        ("t(9;22)(q34;q11)", ["t(9;22)(q34;q11)"]),
        ("Ph; t(9;22)|[a|b (c;d)]", ["Ph", "[a|b (c;d)]", "t(9;22)"]),
        ("1) one; 2) two", ["1) one", "2) two"]),
        ("cut (short; other (x;y)", ["cut (short", "other (x;y)"]),
        ("one (\ntwo )", ["one (", "two )"]),
        ("Na", ["Na"]),
        ("NA|noradrenaline", ["NA", "noradrenaline"]),
        ("NA|NA", []),
    ],
)
def test_synonym_cell_is_split_outside_brackets(cell, synonyms, parse_content, format_triples):
    parsed_rows = format_triples(parse_content(f'label,synonyms\nterm,"{cell}"\n'))
    assert get_objects(parsed_rows, OBO_IN_OWL + "hasExactSynonym") == synonyms


@pytest.mark.parametrize("empty", ["NA", "<NA>", "NaN", "nan", "None", "NULL", "\\N", "#N/A"])
def test_null_marker_is_empty_except_in_label_column(empty, parse_content, format_triples, caplog):
    rows = f"id,label,synonyms,xrefs,parent,definition\n1,{empty},@,@,@,@\n2,b,@,@,@,@\n"
    parsed_rows = format_triples(parse_content(rows.replace("@", empty)))
    assert parsed_rows == format_triples(parse_content(rows.replace("@", "")))
    assert get_objects(parsed_rows, LABEL) == [empty, "b"] and not caplog.text


def test_na_is_parent_id_only_if_column_has_blank_cells(parse_content, format_triples):
    rows = "id,label,parent\nNA,North America,@\nEU,Europe,@\nCA,Canada,NA\n"
    assert get_objects(format_triples(parse_content(rows.replace("@", ""))), PARENT) == [id_to_iri("NA")]
    assert get_objects(format_triples(parse_content(rows.replace("@", "NA"))), PARENT) == []


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("label,comment\nage,years\nname,description\nsex,at birth\n", ["age", "name", "sex"]),
        ("label,comment\nname,description\nsex,at birth\n", ["name", "sex"]),
        (",label,comment\n0,age,years\n1,title,code\n", ["age", "title"]),
        ("label\nage\nname, description\nsex\n", ["age", "name, description", "sex"]),
        ("Name,Organs\n\nid,label\n1,heart\n", ["heart"]),
        ("Title,Organs\nid,label,parent\n1,heart,\n", ["heart"]),
    ],
)
def test_header_detection_skips_title_and_data_rows(text, labels, parse_content, format_triples):
    assert sorted(get_objects(format_triples(parse_content(text)), LABEL)) == labels


def test_data_rows_above_header_log_warning(parse_content, caplog):
    parse_content("variable,comment\nage,years\nname,description\nsex,at birth\n")
    assert "starts on line 3, and the rows above it are not read" in caplog.text
