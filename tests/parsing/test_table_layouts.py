"""Classifications in the layouts in which they are published."""

import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from melt_plugin import InputError, load_graph
from melt_plugin.common.io.identifiers import iri_to_id
from melt_plugin.common.io.namespaces import PARENT
from melt_plugin.common.io.table import TableOptions
from melt_plugin.graph import Kind, Origin
from melt_plugin.graph.parsing.code_hierarchy import find_code_parents
from melt_plugin.graph.table_conversion import convert_table_pair, convert_to_terms


def get_labels(graph):
    rows = graph.names[graph.names_matchable & (graph.names[:, 1] == Origin.LABEL)]
    return {entity: graph.texts[text] for entity, _, text, _ in rows.tolist()}


def get_terms(graph):
    """Return the label of each id."""
    return {iri_to_id(graph.iris[entity]): label for entity, label in get_labels(graph).items()}


def get_paths(graph):
    """Return the sorted paths of labels from the top to each term."""
    labels = get_labels(graph)
    parents = dict(graph.edges[graph.edges[:, 1] == graph.find(PARENT)][:, [0, 2]].tolist())

    def format_path(entity):
        return (f"{format_path(parents[entity])}/" if entity in parents else "") + labels[entity]

    return sorted(map(format_path, labels))


@pytest.fixture
def load_text(tmp_path):
    def load(text, **options):
        (path := tmp_path / "table").write_text(text, encoding="utf-8")
        return load_graph(path, label="table", table_options=TableOptions(**options))

    return load


GARDEN_PATHS = [
    *("Garden", "Garden/Pots, glazed", "Garden/Tools", "Garden/Tools/Rakes", "Garden/Tools/Spades"),
    *("Kitchen", "Kitchen/Tools"),
]
OUTLINE = "Garden\n@Tools\n@@Rakes\n@@Spades\n@Pots, glazed\nKitchen\n@Tools\n"
PATHS = [path.replace("/", " > ") for path in GARDEN_PATHS]
LABELS = ["Garden", "Tools", "Rakes", "Spades", '"Pots, glazed"', "Kitchen", "Tools"]


def format_rows(template, codes):
    rows = zip(codes.split(), LABELS, strict=True)
    return "".join(template.format(code, label, label.strip('"')) + "\n" for code, label in rows)


HIERARCHIES = {
    "spaces": OUTLINE.replace("@", "  "),
    "tabs": OUTLINE.replace("@", "\t"),
    "bullets": "- " + OUTLINE.replace("\n@@", "\n    - ").replace("\n@", "\n  - ").replace("\nK", "\n- K"),
    "indented cells": 'id,label\ng,Garden\nt,  Tools\nr,    Rakes\ns,    Spades\np,"  Pots, glazed"\n'
    "k,Kitchen\nu,  Tools\n",
    "paths": "\n".join(PATHS),
    "paths with a header": "Category\n" + "\n".join(PATHS),
    "paths of leaves": "\n".join(PATHS[index] for index in (1, 3, 4, 6)),
    "slashes": "\n".join(GARDEN_PATHS),
    "numbered paths": "# Version 3\n" + "".join(f"{7 * n + 1} - {path}\n" for n, path in enumerate(PATHS)),
    "paths with IRIs": "".join(f"gid://shop/c-{n:<3} : {path}\n" for n, path in enumerate(PATHS)),
    "paths in a column": "Nr;Pfad\n" + "".join(f"{n};{path}\n" for n, path in enumerate(PATHS)),
    "paths beside labels": "id\tname\tbreadcrumb\n"
    + "".join(f"{n}\t{path.split(' > ')[-1]}\t{path}\n" for n, path in enumerate(PATHS)),
    "levels": 'Level 1,Level 2,Level 3\nGarden,Tools,Rakes\nGarden,Tools,Spades\nGarden,"Pots, glazed",\n'
    "Kitchen,Tools,\n",
    "levels in reverse": 'L3,L2,L1\nRakes,Tools,Garden\nSpades,Tools,Garden\n,"Pots, glazed",Garden\n'
    ",Tools,Kitchen\n",
    "named levels": "Department,Category,Item\nGarden,Tools,Rakes\nGarden,Tools,Spades\n"
    'Garden,"Pots, glazed","Pots, glazed"\nKitchen,Tools,Tools\n',
    "merged levels": 'Group,Subgroup,Shelf\nGarden,Tools,Rakes\n,,Spades\n,"Pots, glazed",\nKitchen,Tools,\n',
    "staggered levels": 'Hall,Aisle,Shelf\nGarden,,\n,Tools,\n,,Rakes\n,,Spades\n,"Pots, glazed",\n'
    "Kitchen,,\n,Tools,\n",
    "levels without a header": "1,Garden,,\n8,Garden,Tools,\n5,Garden,Tools,Rakes\n3,Garden,Tools,Spades\n"
    '9,Garden,"Pots, glazed",\n4,Kitchen,,\n2,Kitchen,Tools,\n',
    "levels with codes": "Segment,Segment Title,Family,Family Title,Class,Class Title\n"
    '1,Garden,1,Tools,1,Rakes\n1,Garden,1,Tools,2,Spades\n1,Garden,2,"Pots, glazed",,\n2,Kitchen,1,Tools,,\n',
    "levels of codes": "Major Group,Minor Group,Unit Group,Title\n"
    + format_rows("{},{}", "5,, ,72, ,,31 ,,44 ,18, 6,, ,93,"),
    "codes": '"Code","Description"\n' + format_rows("{},{}", "01 011 0111 0112 012 02 021"),
    "section letters": '"Code","Description"\n' + format_rows("{},{}", "A 01 011 012 02 B 05"),
    "ranges": "Seq. No.,2020 Trade   Code,2020 Trade Title\n,,\n"
    + format_rows("{},{}", "1,31-33 2,311 3,3111 4,3112 5,321 6,42 7,423"),
    "dotted codes": "Schlüssel;Bezeichnung\n" + format_rows("{};{}", "01 01.1 01.11 01.12 01.2 02 02.1"),
    "padded codes": "Account,Account Name\n" + format_rows("{},{}", "1000 1100 1110 1150 1200 2000 2100"),
    "fixed width": "Trades of 2020\n\nCode    Trade Title\n----    -----\n"
    + format_rows("{0:8}{2}", "A00 A001 A0011 A0012 A002 B10 B101"),
    "numbered outline": format_rows("{0} {2}", "1. 1.1 1.1.1 1.1.2 1.2 2. 2.1"),
    "depth column": "Level,Code,Description\n" + format_rows("{},{}", "1,x7 2,b4 3,c9 3,k2 2,m1 1,e3 2,d5"),
    "parent column": "Account_Num,Parent Account,Account Description,Owner,Budget\n"
    + format_rows("{},{},Ann,5", "70, 31,70 55,31 18,31 92,70 44, 63,44"),
    "parent column by data": "Code,Rollup,Description\n"
    + format_rows("{},{}", "70, 31,70 55,31 18,31 92,70 44, 63,44"),
    "header of two lines": 'Trades,\n"2020 Trade\nCode","2020 Trade\nTitle"\n'
    + format_rows("{},{}", "1 11 111 112 12 2 21"),
    "codes and notes": "Order,Code,Description,This item includes,Rulings,Duty\n"
    + format_rows("{},{},all sizes,none known,3", "1,1 2,11 3,111 4,112 5,12 6,2 7,21"),
}


@pytest.mark.parametrize("layout", HIERARCHIES)
def test_hierarchy_is_read_and_never_becomes_records(layout, load_text):
    records = load_text("street,city,phone\nElm Road,Ulm,555\nOak Lane,Pau,556\n")
    graph, _ = convert_table_pair([load_text(HIERARCHIES[layout]), records], [(), ()])
    assert get_paths(graph) == GARDEN_PATHS


@pytest.mark.parametrize(
    "text",
    [
        '"Code","Description"\n100,Bread baking\n101,"Cheese, hard"\n',
        '100,Bread baking\n101,"Cheese, hard"\n',
        "Code    Trade Title\n100     Bread baking\n101     Cheese, hard\n",
        "Code  Title         Since\n100   Bread baking  1990\n101   Cheese, hard  2001\n",
        "Title;Trades\nRevision;2\n\nRow;Trade Code;Trade Title\n1;100;Bread baking\n2;101;Cheese, hard\n",
        "Code    Trade\xa0Title\n100     Bread\xa0baking\n101     Cheese, hard\n",
        "Bread baking\t100\t\nCheese, hard\t101\t\n",
        "Trade\tNACE\nBread baking\t100\nCheese, hard\t101\n",
        "Trade\tAccount_Num\nBread baking\t100\nCheese, hard\t101\n",
    ],
)
def test_codes_and_labels_are_found_without_the_usual_headers(text, load_text):
    assert get_terms(convert_to_terms(load_text(text))) == {"100": "Bread baking", "101": "Cheese, hard"}


def test_wrapped_label_of_a_fixed_width_list_is_joined(load_text):
    graph = load_text("A1  Baking of\n    bread\nB7  Brewing\nC4  Milling\n")
    assert get_terms(graph) == {"A1": "Baking of bread", "B7": "Brewing", "C4": "Milling"}


def test_further_title_is_no_level_and_description_is_the_definition(load_text):
    graph = load_text(
        "TRADE,2020 Short Title,2020 Full Title,2020 Description\n"
        "1,Bread,Bread baking,See 11 below\n11,Bread,Bread baking,Loaves and rolls\n"
    )
    assert get_paths(graph) == ["Bread", "Bread/Bread"] and "Loaves and rolls" in graph.texts


def test_label_that_repeats_down_the_levels_is_a_term_at_each(load_text):
    assert get_paths(load_text("Level 1,Level 2\nBread,\nBread,Bread\n")) == ["Bread", "Bread/Bread"]


def test_classification_whose_parents_follow_the_sample_is_not_records(load_text):
    children = "".join(f"c{number},oak,p{number},Ulm,3\n" for number in range(2100))
    parents = "".join(f"p{number},tree,,Ulm,3\n" for number in range(2100))
    graph = load_text(f"id,name,parent,city,size\n{children}{parents}")
    assert set(graph.kinds[graph.matchable]) == {Kind.CLASS}


def test_level_with_a_decomposed_accent_is_the_same_term(load_text):
    graph = load_text("4,Café,\n9,Cafe\u0301,Tea\n6,Café,Cake\n")
    assert get_paths(graph) == ["Café", "Café/Cake", "Café/Tea"]


def test_records_may_have_blank_codes(load_text):
    assert load_text("name,city,code\nAlder,Ulm,\nBirch,Pau,7\n").matchable.sum() == 2


@settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(text=st.sampled_from(list(HIERARCHIES.values())), data=st.data())
def test_damaged_table_is_read_or_raises_input_error(text, data, load_text):
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(text)))
        insertion = data.draw(st.sampled_from(["", ",", "\n", '"', "\t", " > ", "  ", "0", "-", "name"]))
        text = text[:start] + insertion + text[start + data.draw(st.integers(0, 12)) :]
    try:
        assert convert_to_terms(load_text(text)).matchable.any()
    except InputError as error:
        assert str(error).startswith("table")


def test_iris_and_labels_without_a_header_are_terms(load_text):
    graph = load_text("<http://e.org/p1>\ta cappella\n<http://e.org/p2>\tname\n<http://e.org/p3>\toak\n")
    assert get_terms(graph) == {
        "http://e.org/p1": "a cappella",
        "http://e.org/p2": "name",
        "http://e.org/p3": "oak",
    }


@pytest.mark.parametrize(
    "text",
    [
        "oak\nname\nash, black\n",
        "Age > 65\nAge > 80\nWeight > 100 kg\n",
        "AC/DC\nTCP/IP\nI/O\n",
        "id,label\n1,oak\n2, ash\n3,elm\n4, fir\n",
        "id,label,level\nx,oak,1\ny,ash,1\nz,elm,2\nw,fir,3\n",
        "id,label,count\n1,oak,\n2,ash,1\n3,elm,1\n4,fir,2\n",
    ],
)
def test_flat_list_gets_no_hierarchy(text, load_text):
    graph = load_text(text)
    assert get_paths(graph) == sorted(get_labels(graph).values())
    assert len(get_labels(graph)) == text.count("\n") - text.startswith("id,")


@pytest.mark.parametrize("is_shuffled", [False, True])
@pytest.mark.parametrize(
    "codes",
    [
        range(1, 300),
        range(100, 112),
        range(1000, 3000, 10),
        range(9000, 9200, 7),
        [f"c{number}" for number in range(1, 40)],
        random.Random(0).sample(range(1, 2000), 1500),
        random.Random(0).sample(range(1, 100_000), 3000),
        random.Random(0).sample(range(100_000, 999_999), 300),
        ["DE", "FR", "US", "X1", "GB", "H2"],
    ],
)
def test_opaque_ids_give_no_parents(codes, is_shuffled):
    codes = list(map(str, codes))
    assert find_code_parents(random.Random(1).sample(codes, len(codes)) if is_shuffled else codes) == {}


@pytest.mark.parametrize(
    ("codes", "code", "parent"),
    [
        ("1 1.1 1.1.1 1.2 1.9 1.10 1.11 2 2.1", "1.10", "1"),
        ("13 13.1 13.10 13.9 13.91", "13.10", "13.1"),
        ("11-0000 11-1000 11-1010 11-1011 13-0000 13-1000", "11-1011", "11-1010"),
        ("03000000-1 03100000-2 03110000-5 09000000-3 09100000-0", "03110000-5", "03100000-2"),
        ("A00-B99 A00-A09 A00 A00.0 A01 A15-A19 A15 C00-D48 C00", "A15-A19", "A00-B99"),
        ("A A01 A011 A02 B B05", "A01", "A"),
        ("1 2 11 12 21 111 112", "112", "11"),
    ],
)
def test_code_has_parent(codes, code, parent):
    assert find_code_parents(codes.split())[code] == parent


TRADES = "Row,Ref,Within,Short,Long\n1,7,,Food,Food trades\n2,8,7,Bread,Bread baking\n"


def test_options_choose_the_columns_of_a_term_list(load_text, caplog):
    caplog.set_level("INFO")
    graph = load_text("Trades\n" + TRADES, id="ref", name="Long", parent="WITHIN")
    assert get_terms(graph) == {"7": "Food trades", "8": "Bread baking"}
    assert get_paths(graph) == ["Food trades", "Food trades/Bread baking"]
    assert "ids from Ref, labels from Long, and parents from Within" in caplog.text


def test_unknown_column_raises_input_error_that_lists_the_headers(load_text):
    with pytest.raises(InputError, match="no column is headed 'Key'; choose from Row, Ref, Within"):
        load_text(TRADES, id="Key")


@pytest.mark.parametrize(
    ("text", "ids", "message"),
    [
        ("Account_Num,Name,City\n9000,Alder,Ulm\n9007,Alder,Pau\n", {"9000", "9007"}, "ids from Account_Num"),
        ("Name,ClientNo,City\nAlder,A7,Ulm\nBirch,A9,Pau\n", {"A7", "A9"}, "ids from ClientNo"),
        ("isbn,title\n0131103628,C\n0262011530,Scheme\n", {"0131103628", "0262011530"}, "ids from isbn"),
        ("Phone Number,Name,City\n5551,Alder,Ulm\n5552,Alder,Pau\n", {"1", "2"}, "rows are numbered"),
        ("Country,City,Firm\nPeru,Lima,Ore\nPeru,Lima,Inca\nPeru,Puno,Lago\n", {"1", "2", "3"}, "numbered"),
    ],
)
def test_id_column_of_records_is_inferred_and_logged(text, ids, message, load_text, caplog):
    caplog.set_level("INFO")
    graph, _ = convert_table_pair([load_text(text)] * 2, [(), ()])
    records = graph.matchable & (graph.kinds == Kind.INSTANCE)
    assert {iri_to_id(graph.iris[entity]) for entity in records.nonzero()[0]} == ids
    assert message in caplog.text
