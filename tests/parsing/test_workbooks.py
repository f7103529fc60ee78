"""Reading and writing workbooks, Parquet files and DataFrames."""

import datetime
import gzip
import io
import zipfile

import openpyxl
import pandas as pd
import polars as pl
import pytest
from openpyxl.styles import Alignment as CellAlignment

from melt_plugin import InputError, load_graph
from melt_plugin.annotation.terms import read_terms
from melt_plugin.common.io.files import open_document
from melt_plugin.common.io.table import TableOptions
from melt_plugin.common.io.table_writer import TABLE_FORMATS, build_dataframe, write_table

ROWS = [
    ["Code", "Description", "Since", "Weight"],
    ["01", "Crops, other", datetime.date(2020, 2, 1), 3],
    ["011", 'Rice "paddy"\nwild', None, 0.5],
]
TEXT = (
    "Code\tDescription\tSince\tWeight\r\n01\tCrops, other\t2020-02-01\t3\r\n"
    '011\t"Rice ""paddy""\nwild"\t\t0.5\r\n'
)


def build_xlsx(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return workbook


def build_ods(body):
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "manifest")
    )
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest {namespaces}/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {namespaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Codes">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return buffer.getvalue()


def format_ods_cell(value):
    if isinstance(value, str):
        paragraphs = "".join(f"<text:p>{line}</text:p>" for line in value.split("\n"))
        return f'<table:table-cell office:value-type="string">{paragraphs}</table:table-cell>'
    if isinstance(value, datetime.date):
        return f'<table:table-cell office:value-type="date" office:date-value="{value}"/>'
    return (
        f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        if value
        else "<table:table-cell/>"
    )


def read_as_text(document, **arguments):
    with open_document(document, "table", **arguments) as stream:
        return stream.read().decode()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "upload"


@pytest.mark.parametrize("format", ["xlsx", "ods", "parquet"])
def test_file_keeps_leading_zeros_dates_and_numbers(format, path):
    if format == "xlsx":
        build_xlsx(Codes=ROWS).save(path)
    elif format == "ods":
        rows = (f"<table:table-row>{''.join(map(format_ods_cell, row))}</table:table-row>" for row in ROWS)
        path.write_bytes(build_ods("".join(rows)))
    else:
        pd.DataFrame(ROWS[1:], columns=ROWS[0], index=[5, 3]).to_parquet(path)
    assert read_as_text(path) == TEXT
    assert len(load_graph(path).edges) == 1
    path.write_bytes(gzip.compress(path.read_bytes()))
    assert read_as_text(path) == TEXT


def test_dataframes_equal_the_file():
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0])
    typed_frame = frame.assign(Since=pd.to_datetime(frame["Since"])).convert_dtypes()
    polars_frame = pl.DataFrame(ROWS[1:], schema=ROWS[0], orient="row")
    for document in (frame, typed_frame, frame.set_index("Code"), polars_frame, polars_frame.lazy()):
        assert read_as_text(document) == TEXT
        assert len(load_graph(document).edges) == 1


def test_list_cell_of_dataframe_is_several_synonyms():
    graph = load_graph(pl.DataFrame({"label": ["heart"], "synonyms": [["cor", "cardium"]]}))
    assert {"cor", "cardium"} <= set(graph.texts)


@pytest.mark.parametrize("library", [pd, pl])
def test_terms_of_dataframe_are_its_rows_by_position(library):
    terms = read_terms(library.DataFrame({"diagnosis": ["ulcer, acute", None, "acne"]}))
    assert [(term.id, term.text) for term in terms] == [("1", "ulcer, acute"), ("2", ""), ("3", "acne")]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [(111, "0000", "0111"), (111, r"00\.00", "01.11"), (1.1, "00.00", "01.10"), (12345, "000", "12345")],
)
def test_zeros_of_excel_number_format_are_kept(value, number_format, text, path):
    workbook = build_xlsx(Codes=[[value]])
    workbook["Codes"]["A1"].number_format = number_format
    workbook.save(path)
    assert read_as_text(path).strip() == text


def test_excel_indentation_gives_parents(path):
    workbook = build_xlsx(Codes=[["Garden"], ["Rakes"], ["Kitchen"]])
    workbook["Codes"]["A2"].alignment = CellAlignment(indent=1)
    workbook.save(path)
    assert len(load_graph(path).edges) == 1


def test_sheet_is_chosen_by_name_or_number_and_cover_sheet_is_skipped(path, caplog):
    build_xlsx(Cover=[["Trades"]], Old=[["oak"], ["ash"]] * 3, New=[["elm"], ["fir"]] * 4).save(path)
    assert "oak" in load_graph(path).texts and "sheet 'Old' is read, and not 'Cover', 'New'" in caplog.text
    for sheet in ("new", "3", 3):
        assert "elm" in load_graph(path, table_options=TableOptions(sheet=sheet)).texts
    with pytest.raises(InputError, match="no sheet 'Newer'; choose from 'Cover', 'Old', 'New'"):
        read_as_text(path, sheet="Newer")
    path.write_text("id,label\n1,oak\n")
    with pytest.raises(InputError, match="not a workbook"):
        read_as_text(path, sheet="New")


def test_size_limit_counts_the_expanded_table(path):
    pl.DataFrame({"label": ["oak" * 30] * 10_000}).write_parquet(path)
    with pytest.raises(InputError, match="larger than the limit"):
        read_as_text(path, max_bytes=100_000)
    build_xlsx(Codes=[["oak" * 300]] * 200).save(path)
    with pytest.raises(InputError, match="larger than the limit"):
        read_as_text(path, max_bytes=100_000)


def test_ods_whose_repeated_cells_expand_too_far_is_refused(path):
    cell = format_ods_cell("oak").replace(" ", ' table:number-columns-repeated="1000" ', 1)
    path.write_bytes(
        build_ods(f'<table:table-row table:number-rows-repeated="10001">{cell}</table:table-row>')
    )
    with pytest.raises(InputError, match="more than 10,000,000 cells"):
        read_as_text(path)


HEADER, RESULT_ROWS = (
    ["id", "label", "score"],
    [["007", "=1+1", 0.5], ["08", '-a, "b"\tc', 1], ["9", "d", None]],
)


@pytest.mark.parametrize("format", TABLE_FORMATS)
def test_written_table_reads_back(format, tmp_path):
    write_table(path := tmp_path / f"result.{format}", HEADER, RESULT_ROWS)
    rows = [cells for _, cells in load_graph(path).table.iter_rows()]
    assert rows == [["007", "=1+1", "0.5"], ["08", '-a, "b"\tc', "1"], ["9", "d", ""]]


def test_written_text_is_no_formula_in_a_spreadsheet(tmp_path):
    write_table(tmp_path / "result.xlsx", HEADER, RESULT_ROWS)
    cells = openpyxl.load_workbook(tmp_path / "result.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [("007", "s"), ("=1+1", "s"), (0.5, "n")]
    write_table(tmp_path / "result.csv", HEADER, RESULT_ROWS)
    assert "007,'=1+1,0.5\n" in (tmp_path / "result.csv").read_text()


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_dataframe_has_text_and_number_columns(library):
    frame = build_dataframe(HEADER, RESULT_ROWS, library)
    assert type(frame).__module__.startswith(library)
    assert list(frame["id"]) == ["007", "08", "9"] and frame["score"].sum() == 1.5
