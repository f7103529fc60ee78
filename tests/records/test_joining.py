"""`link_records` and `match --joined`."""

import openpyxl
import pytest

from households import generate_people
from melt_plugin import InputError, link_records
from melt_plugin.cli import main

PEOPLE = generate_people(14)
LEFT = PEOPLE[:12]
RIGHT = [
    {"id": row["id"], "dob": row["born"], "tel": row["phone"], "points": index}
    for index, row in enumerate(PEOPLE)
][2:]


@pytest.mark.parametrize(
    ("how", "start", "end"), [("left", 0, 12), ("inner", 2, 12), ("right", 2, 14), ("outer", 0, 14)]
)
def test_join_type_selects_unmatched_rows(csv_writer, how, start, end):
    table = link_records(csv_writer("a.csv", LEFT), csv_writer("b.csv", RIGHT), how=how)
    assert table.header == ["id_left", *list(LEFT[0])[1:], "id_right", "dob", "tel", "points", "confidence"]
    assert [(row["id_left"], row["id_right"], row["confidence"] is not None) for row in table] == [
        (f"p{index}" * (index < 12), f"p{index}" * (index >= 2), 2 <= index < 12)
        for index in range(start, end)
    ]


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_dataframe_gives_dataframe_of_same_library(csv_writer, library):
    module = pytest.importorskip(library)
    joined = link_records(csv_writer("a.csv", LEFT), module.DataFrame(RIGHT))
    assert isinstance(joined, module.DataFrame)
    assert list(joined["points"])[2:] == list(range(2, 12))
    assert list(joined["id_left"]) == [row["id"] for row in LEFT]


def test_joined_workbook_keeps_cell_text_as_text(csv_writer, tmp_path, capsys):
    left = [row | {"note": "=1+1", "code": "007"} for row in LEFT]
    arguments = [csv_writer("a.csv", left), csv_writer("b.csv", RIGHT), "--joined", tmp_path / "joined.xlsx"]
    assert main(["match", *map(str, arguments)]) == 0
    rows = list(openpyxl.load_workbook(tmp_path / "joined.xlsx").active.iter_rows())
    assert (len(rows), capsys.readouterr().out) == (15, "")
    assert [(cell.value, cell.data_type) for cell in rows[1][7:9]] == [("=1+1", "s"), ("007", "s")]


def test_unknown_join_type_raises_input_error():
    with pytest.raises(InputError, match="unknown join type 'cross'"):
        link_records("a.csv", "b.csv", how="cross")
