import gzip
import io
import tarfile
import zipfile

import pytest
import rdflib

from melt_plugin.common.errors import InputError
from melt_plugin.graph.parsing import read_triples

RDF_OPEN_TAG = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="urn:e:">'
OWL_OPEN_TAG = '<Ontology xmlns="http://www.w3.org/2002/07/owl#">'
TRIPLE = "<urn:a> <urn:p> <urn:b> .\n"


def build_zip(*names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in names:
            archive.writestr(name, TRIPLE)
    return buffer.getvalue()


def build_expanding_entities_xml():
    levels = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(8))
    return f'<!DOCTYPE rdf:RDF [<!ENTITY e0 "text">{levels}]>{RDF_OPEN_TAG}<C><p>&e8;</p></C></rdf:RDF>'


CASES = {
    "empty": (b"", "empty"),
    "empty gzip": (gzip.compress(b""), "empty"),
    "only a comment": ("# nothing\n", "no statements"),
    "only a root": (RDF_OPEN_TAG + "</rdf:RDF>", "no statements"),
    "plain JSON": ('{"message": "Not Found"}', "no statements"),
    "web page": ("\n<!DOCTYPE html>\n<html><body>Sign in</body></html>", "HTML page"),
    "bare web page": ("<html><body>404</body></html>", "HTML page"),
    "zip of two": (build_zip("a.ttl", "b.ttl"), "holds 2 documents .'a.ttl', 'b.ttl'"),
    "zip of notes": (build_zip("README"), "holds no ontology"),
    "cut zip": (build_zip("a.ttl")[:-30], "cut short"),
    "damaged xlsx": (build_zip("[Content_Types].xml", "xl/workbook.xml"), "workbook is damaged"),
    "damaged ods": (build_zip("content.xml", "META-INF/manifest.xml"), "workbook is damaged"),
    "damaged xls": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "workbook is damaged"),
    "cut Parquet": (b"PAR1\x15\x04" + bytes(60), "Parquet file is damaged"),
    "Word": (build_zip("word/document.xml"), "Word document"),
    "PDF": (b"%PDF-1.7\n1 0 obj\n", "this is a PDF"),
    "LFS pointer": ("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n", "git lfs pull"),
    "error message": ("404: Not Found", "not RDF, OBO, a table or a list"),
    "prose": (
        "The file has moved.\nPlease update your links, and try again later.\n",
        "not RDF, OBO, a table",
    ),
    "undeclared prefix": ("zoo:Cat a zoo:Animal .\nzoo:Dog a zoo:Animal .\n", "not valid as Turtle"),
    "tar.gz": (gzip.compress(tarfile.TarInfo("a.ttl").tobuf()), "tar archive; unpack it"),
    "cut gzip": (gzip.compress(TRIPLE.encode() * 100)[:-12], "gzip data is cut short"),
    "cut gzipped XML": (
        gzip.compress((RDF_OPEN_TAG + "<C/>" * 99999).encode())[:-12],
        "gzip data is cut short",
    ),
    "cut XML": (RDF_OPEN_TAG + "\n<C>\n<p>te", "line 3: broken XML"),
    "only a declaration": ('<?xml version="1.0"?>', "broken XML"),
    "other XML": ('<?xml version="1.0"?><catalog/>', "neither RDF/XML nor OWL/XML"),
    "bad RDF/XML": (
        RDF_OPEN_TAG + "\n<C/>" * 20000 + '\n<C rdf:about="a" rdf:ID="b"/><C/></rdf:RDF>',
        "line 20002",
    ),
    "undeclared Latin-1": ((RDF_OPEN_TAG + "<C><p>é</p></C></rdf:RDF>").encode("latin-1"), "encoding"),
    "Latin-1 Turtle": ('<urn:a> <urn:p> "été" .'.encode("latin-1"), "not UTF-8"),
    "UTF-16 Turtle": (TRIPLE.encode("utf-16"), "UTF-16"),
    "cut Turtle": (TRIPLE * 2 + "<urn:a> <urn:p>", "line 3"),
    "bad N-Quads": ("<urn:a> <urn:p> <urn:b> <urn:g> .\n" * 3 + "oops\n", "line 4"),
    "cut JSON-LD": ('{"@id": "urn:a",\n"urn:p": ', "not valid as JSON-LD"),
    "context elsewhere": ('{"@context": "context.jsonld", "name": "a"}', "nothing is fetched"),
    "cut OBO Graphs": ('{"graphs": [\n{"nodes": [', "line 2: not valid as JSON"),
    "OBO Graphs node without id": ('{"graphs": [{"nodes": [{"lbl": "a"}]}]}', "lacks its 'id'"),
    "OBO Graphs type": ('{"graphs": [{"nodes": [{"id": "A:1", "type": "TERM"}]}]}', "unknown type 'TERM'"),
    "OBO Graphs of another shape": ('{"graphs": {"nodes": 1}}', "not valid as OBO Graphs"),
    "long cell": ("id,label\n1," + "x" * 200_000, "line 2: a value is longer than"),
    "bad functional": ("Ontology(\nDeclaration(Class(<urn:a>))\nOops()\n)", "line 3"),
    "unknown prefix": ("Ontology(\nDeclaration(Class(x:a)))", "line 2.*undefined prefix"),
    "bad OWL/XML": (OWL_OPEN_TAG + "<Oops/></Ontology>", "OWL/XML .an element is unknown"),
    "Manchester": ("Prefix: : <urn:e:>\nOntology: <urn:e>", "Manchester"),
    "broken OBO": ("format-version: 1.2\n[Term]\nid: A:1\nname: two\nlines\n", "line 5: not valid as OBO"),
    "OBO term without id": ("[Term]\nname: a\n", "line 1.*0 ids"),
    "OBO synonym unquoted": ("[Term]\nid: A:1\nsynonym: a EXACT []", "line 3.*not in quotes"),
    "table without rows": ("id,label\n", "no statements"),
    "short rows": ("label" + "," * 100_000 + "x\n" + "a\n" * 5000, "far fewer cells"),
    "unquoted comma": ("id,label\n1,Fracture, closed\n", "line 2.*more cells"),
    "unclosed quote": ('id,label\n1,a\n2,"b\n3,c\n', "line 3.*quotes do not close"),
    "row without id": ("id,label\n\n,pear\n", "line 3: the row has no id"),
    "Latin-1 table": ("id,label\n1,été\n".encode("latin-1"), "line 2: the text is not UTF-8"),
    "UTF-16 table": ("id\tlabel\n1\ta\n".encode("utf-16"), "UTF-16"),
    "growing entities": (build_expanding_entities_xml(), "entities expand too far"),
    "deep XML": (RDF_OPEN_TAG + "<C><p>" * 2000, "nested too deeply"),
    "deep JSON-LD": ('{"urn:p":' * 300 + "1" + "}" * 300, "nested more than"),
    "deep functional": ("Ontology(SubClassOf(<urn:a> " + "ObjectComplementOf(" * 300, "nested more than"),
    "deep triple terms": ("<urn:a> <urn:p> " + '<<( _:b <urn:p> # ")\n' * 300, "nested more than"),
}


@pytest.mark.parametrize("case", CASES)
def test_error_is_one_line_with_file_cause_and_remedy(case, parse_content):
    content, cause = CASES[case]
    with pytest.raises(InputError, match=cause) as exception_info:
        parse_content(content)
    message = str(exception_info.value)
    assert message.startswith("source") and "; " in message and "\n" not in message


def test_non_graph_source_raises_input_error(tmp_path):
    for source, cause in (
        (tmp_path / "absent.owl", "absent.owl: no such file"),
        (tmp_path, "is a directory"),
        ("https://example.invalid/zoo.owl", "does not fetch"),
        (rdflib.Graph(), "no statements"),
        (42, "cannot read an object of type int"),
    ):
        with pytest.raises(InputError, match=cause):
            read_triples(source)


@pytest.mark.parametrize(
    "doctype",
    ['[<!ENTITY note SYSTEM "{text}">]', 'SYSTEM "{dtd}"', '[<!ENTITY % more SYSTEM "{dtd}"> %more;]'],
)
def test_external_entities_are_rejected(doctype, parse_content, tmp_path):
    (text := tmp_path / "note.txt").write_text("private")
    (dtd := tmp_path / "note.dtd").write_text('<!ENTITY note "private">')
    doctype = doctype.format(text=text.as_uri(), dtd=dtd.as_uri())
    with pytest.raises(InputError, match="never opened") as exception_info:
        parse_content(f"<!DOCTYPE rdf:RDF {doctype}>{RDF_OPEN_TAG}<C><p>&note;</p></C></rdf:RDF>")
    assert "private" not in str(exception_info.value)


@pytest.mark.parametrize(
    "text", [TRIPLE * 9000, RDF_OPEN_TAG + "<C/>" * 50000 + "</rdf:RDF>"], ids=["Turtle", "XML"]
)
def test_size_limit_counts_decompressed_bytes(text, parse_content):
    compressed = gzip.compress(text.encode())
    assert len(parse_content(compressed, max_bytes=len(text)).links) >= 9000
    with pytest.raises(InputError, match="larger than the limit"):
        parse_content(compressed, max_bytes=len(text) - 1)
