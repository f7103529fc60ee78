"""Chunked N-Triples files and directories of part files yield the same graph as a single file."""

import gzip

import numpy as np
import pytest

import melt_plugin
from melt_plugin import InputError, load_graph
from melt_plugin.common.progress import ignore_progress
from melt_plugin.compute.executors import local_executor
from melt_plugin.graph.parsing import chunks
from melt_plugin.pipeline.input_loading import read_graphs

LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
SYNONYM = "<http://www.geneontology.org/formats/oboInOwl#hasExactSynonym>"
LINES = [
    *(f'<http://a.example/{at}> {LABEL} "thing é {at}"@en .\n' for at in range(20)),
    *(f"<http://a.example/{at}> {SYNONYM} _:s{at} .\n" for at in range(20)),
    "# a comment\n\n",
    *(f'_:s{at} {LABEL} "other {at}" .\r\n' for at in range(20)),
]


@pytest.fixture
def read_chunked(monkeypatch):
    monkeypatch.setattr(local_executor, "_get_worker_count", lambda: 1)

    def read(path, chunk_bytes=2**25):
        monkeypatch.setattr(chunks, "CHUNK_BYTES", chunk_bytes)
        return read_graphs([path], local_executor.LocalExecutor("cpu", ignore_progress))[0].handle

    return read


def are_graphs_equal(actual, expected):
    return (actual.iris, actual.texts) == (expected.iris, expected.texts) and np.array_equal(
        actual.names, expected.names
    )


def write_file(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return path


@pytest.mark.parametrize("size", [7, len(LINES[0].encode()), len(LINES[0].encode()) + 1, 1000])
def test_graph_is_independent_of_chunk_size(tmp_path, read_chunked, size):
    file = write_file(tmp_path / "graph.nt", "".join(LINES).rstrip())
    assert are_graphs_equal(read_chunked(file, size), load_graph(file))
    parsed_chunks = [chunk.read() for chunk in chunks.split_into_chunks(file, "graph")]
    assert sum(len(chunk.links) + len(chunk.values) for chunk in parsed_chunks) == 60


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("graph.ttl", "".join(LINES) + f'''<http://a.example/x> {LABEL} """\n{"".join(LINES[:9])}""" .\n'''),
        ("graph.nt.gz", "".join(LINES)),
        ("graph.nt", "\ufeff" + "".join(LINES)),
    ],
    ids=["turtle", "gzip", "byte-order mark"],
)
def test_input_other_than_plain_n_triples_is_parsed_whole(tmp_path, read_chunked, name, text):
    file = write_file(tmp_path / name, text)
    assert are_graphs_equal(read_chunked(file, 200), load_graph(file))


def test_syntax_error_in_chunk_reports_file_line_number(tmp_path, read_chunked):
    with pytest.raises(InputError, match="line 31:"):
        read_chunked(
            write_file(tmp_path / "graph.nt", "".join([*LINES[:30], "<a> oops .\n", *LINES[30:]])), 200
        )


def test_n_triples_directory_equals_single_file(tmp_path, read_chunked):
    for name, lines in {
        "0.nt": LINES[:30],
        "1.nt.gz": LINES[30:],
        "2.nt": [],
        "_SUCCESS": [],
        ".0.crc": "x",
    }.items():
        write_file(tmp_path / "parts" / name, "".join(lines))
    expected = load_graph(write_file(tmp_path / "graph.nt", "".join(LINES)))
    assert are_graphs_equal(read_chunked(tmp_path / "parts"), expected)
    assert are_graphs_equal(load_graph(tmp_path / "parts", follow_imports=True), expected)
    with pytest.raises(InputError, match="this is a directory"):
        load_graph(tmp_path / "parts")


def test_table_directory_is_merged_only_if_headers_match(tmp_path, read_chunked):
    write_file(tmp_path / "parts" / "a.csv", "\ufeffid,label\r\n1,kidney")
    write_file(tmp_path / "parts" / "b.csv.gz", "id,label\n2,liver\n")
    assert are_graphs_equal(
        read_chunked(tmp_path / "parts"),
        load_graph(write_file(tmp_path / "all.csv", "id,label\n1,kidney\n2,liver")),
    )
    write_file(tmp_path / "parts" / "c.csv", "label,id\nheart,3\n")
    with pytest.raises(InputError, match=r"c\.csv has a different header than the first part"):
        read_chunked(tmp_path / "parts")


def test_directory_with_other_file_types_is_rejected(tmp_path):
    write_file(tmp_path / "case" / "source.nt", "".join(LINES))
    write_file(tmp_path / "case" / "reference.rdf", "<rdf:RDF/>")
    with pytest.raises(InputError, match="this is a directory; give a file inside it"):
        melt_plugin.match(tmp_path / "case", tmp_path / "case")
