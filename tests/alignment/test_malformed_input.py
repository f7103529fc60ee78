"""Inputs that once crashed a reader or a writer, or gave a file that could not be read again."""

import json

import pytest

from melt_plugin import Alignment, InputError, read_alignment
from melt_plugin.alignment import FORMATS

HEADER, PAIR = "subject_id\tpredicate_id\tobject_id\n", "<entity1>urn:a</entity1><entity2>urn:b</entity2>"
ROWS = HEADER + "urn:a\tskos:exactMatch\turn:b\n"


@pytest.fixture
def read_document(tmp_path):
    def read_content(content):
        (path := tmp_path / "given").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_alignment(path)

    return read_content


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"mapping_set_id": "urn:a", "extension_definitions": ' + "[" * 500 + "]" * 500 + "}", "not a list"),
        (json.dumps({"mapping_set_id": "urn:a", "comment": "\ud800"}), "lone surrogate"),
        (f"<a b='c'><Cell>{PAIR}<Alignment/></Cell></a>", "inside a Cell"),
    ],
    ids=lambda value: value[:20],
)
def test_malformed_document_raises_input_error(content, cause, read_document):
    with pytest.raises(InputError, match=cause):
        read_document(content)


@pytest.mark.parametrize(
    ("content", "cell_count"),
    [
        ("#mapping_set_id: urn:a\n#mapping_set_source: [[a], {b: c}]\n" + ROWS, 1),
        (ROWS + "sssom:NoTermFound\tskos:exactMatch\tsssom:NoTermFound\n", 1),
        ("SrcEntity,TgtEntity,Predicate modifier\nurn:a,urn:b,maybe\n", 1),
        ("subject_id,predicate_id,object_id,Relation\nurn:a,skos:exactMatch,urn:b,sibling\n", 1),
        ("SrcEntity,TgtEntity,Score,Score\nurn:a,urn:b,,high\n", 1),
    ],
)
def test_unusual_document_is_edited_and_written_in_every_format(content, cell_count, read_document):
    edited = Alignment(**vars(read_document(content)) | {"source_iri": "urn:edited"})
    for format in FORMATS:
        cells = read_document(edited.serialize(format))
        assert sum(bool(cell.source or cell.target) for cell in cells) == cell_count
