"""Parsing of tables and values in common formats."""

import pytest

from melt_plugin import InputError, load_graph
from melt_plugin.common.io.identifiers import iri_to_id
from melt_plugin.graph import Kind
from melt_plugin.graph.table_conversion import convert_table_pair
from melt_plugin.preprocess.normalization.value_parsing import parse_value


@pytest.fixture
def table_reader(tmp_path):
    """A function that returns the id and kind of each row of a CSV text, when paired with itself."""

    def read_row_kinds(text):
        (tmp_path / "table.csv").write_bytes(text.encode())
        graph, _ = convert_table_pair([load_graph(tmp_path / "table.csv")] * 2, [(), ()])
        return {
            iri_to_id(graph.iris[index]): Kind(graph.kinds[index]) for index in graph.matchable.nonzero()[0]
        }

    return read_row_kinds


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("id,name,city", Kind.INSTANCE),
        ("id,title,year", Kind.INSTANCE),
        ("id,street,city", Kind.INSTANCE),
        ("id,name,description", Kind.CLASS),
        ("id,label,synonyms", Kind.CLASS),
        ("id,label,comment", Kind.CLASS),
    ],
)
def test_headers_determine_whether_rows_are_records_or_terms(table_reader, header, kind):
    assert table_reader(f"{header}\nr1,Rose,Ulm\nr2,Lily,Pau\n") == {"r1": kind, "r2": kind}


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("customer_id,street,city\nc7,Elm Road,Ulm\nc9,Oak Lane,Pau\n", {"c7", "c9"}),
        ("sku,product,price\nc7,Kettle,3\nc9,Toaster,4\n", {"c7", "c9"}),
        (
            "\ufeffExport of May;;\r\n;;\r\nid;street;city\r\nc7;Elm Road;Ulm\r\nc9;Oak Lane;Pau\r\n",
            {"c7", "c9"},
        ),
        ("street,city,code\nElm Road,Ulm,89073\nOak Lane,Ulm,89073\n", {"1", "2"}),
        ("name,city\nCorner Cafe,Ulm\nCorner Cafe,Pau\n", {"1", "2"}),
    ],
)
def test_rows_are_identified_by_id_column_or_row_number(table_reader, text, ids):
    assert set(table_reader(text)) == ids


def test_row_without_id_raises_input_error(table_reader):
    with pytest.raises(InputError, match=r"line 3.*no id"):
        table_reader("id,street,city\nc7,Elm Road,Ulm\n,Oak Lane,Pau\n")


@pytest.mark.parametrize(
    "spellings",
    [
        ("2001-04-23", "23/04/2001", "04/23/2001", "23 April 2001", "Apr 23rd, 2001", "2001-04-23T00:00:00Z"),
        ("1234.5", "1,234.50", "1.234,5", "$1234.50", "1 234,50 €"),
        ("1.2 kg", "1200 g", "1200g"),
        ("404/659-0400", "(404) 659 0400", "4046590400"),
        ("03-123-456", "3123456", "0003123456", "3123456.0"),
        ("Café Müller", "CAFE MULLER", "Caf&eacute; M&uuml;ller"),
    ],
)
def test_formats_of_one_value_have_same_key(spellings):
    assert len({parse_value(text).keys[0] for text in spellings}) == 1


@pytest.mark.parametrize(
    "texts", [("52.52007", "52.52017"), ("-3", "3"), ("2 kg", "2 g"), ("5 kg", "5 l"), ("1.5", "15")]
)
def test_different_values_have_different_keys(texts):
    assert len({parse_value(text).keys[0] for text in texts}) == 2


@pytest.mark.parametrize("text", ["", "N/A", "unknown", "-", "NULL", "&hellip;"])
def test_placeholder_has_no_keys(text):
    assert parse_value(text).keys == []
