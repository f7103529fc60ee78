"""Detects a document's syntax from its content."""

import re
from enum import Enum, auto
from typing import BinaryIO

from lxml import etree

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import read_bytes
from melt_plugin.common.io.headers import TERM_LIST_HEADERS
from melt_plugin.common.io.json_text import read_json
from melt_plugin.common.io.mapping_table import find_mapping_table
from melt_plugin.common.io.namespaces import OWL, RDF
from melt_plugin.common.io.table import Table, find_table, read_lines
from melt_plugin.common.io.xml_stream import Element, parse_incrementally


class Syntax(Enum):
    RDF_XML = auto()
    OWL_XML = auto()
    FUNCTIONAL = auto()
    JSON_LD = auto()
    #: Or N-Triples, TriG, N-Quads or N3.
    TURTLE = auto()
    OBO = auto()
    OBO_GRAPHS = auto()
    TERM_LIST = auto()
    ALIGNMENT_XML = auto()
    SSSOM_JSON = auto()
    MAPPING_TABLE = auto()
    #: DISO's ranking task, in JSON lines.
    POOLS = auto()
    #: A table of neither kind, or other text.
    UNKNOWN = auto()


GRAPH_SYNTAXES = (Syntax.OBO, Syntax.OBO_GRAPHS, Syntax.TERM_LIST)
#: The syntaxes that are in neither group hold RDF, which may be a graph or an alignment.
ALIGNMENT_SYNTAXES = (Syntax.ALIGNMENT_XML, Syntax.SSSOM_JSON, Syntax.MAPPING_TABLE, Syntax.POOLS)

_HEAD_BYTES = 1 << 16
_COMMENTS = re.compile(r"(?:\s+|#[^\r\n]*)*+")
_CONVERT_HINT = "save it as RDF/XML or Turtle"
#: The first of these patterns that matches a document's start gives its syntax, or an error message.
_SIGNATURES: dict[str, Syntax | str] = {
    r"(?is)(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype\s+html|html|head|body)[\s>]": (
        "this is an HTML page; download the raw file, not the page that shows it"
    ),
    # Any XML, also in UTF-16. A Turtle file may start with "<" too, but an IRI holds no white space.
    r"[\ufffd\0\s]*+<\0*+([?!]|[A-Za-z_][\w\0:.-]*\s|Alignment>)": Syntax.RDF_XML,
    r"(?s).{0,15}\0": "this is binary data or UTF-16 text; save it as text in UTF-8",
    r"Prefix:\s+\S*:\s*<|Ontology:\s+(<|\w+:)": (
        f"this is in Manchester syntax, which RobINT does not read; {_CONVERT_HINT}"
    ),
    r"(Prefix|Ontology)\s*\(": Syntax.FUNCTIONAL,
    r'\{(?=.*"qid"\s*:)(?=.*"candidates"\s*:)(?!.*"@)': Syntax.POOLS,
    # Any JSON. A TriG graph also starts with "{", and a Turtle blank node with "[", but neither matches.
    r'\{\s*"|\[\s*\{': Syntax.JSON_LD,
    # The Turtle family: a directive, or else a statement. A file with only comments is an empty graph.
    r"(?i)\Z|@(prefix|base|version|for(all|some))\s|prefix\s+\S*:\s*<|base\s*<|version\s+[\"']|<<|_:"
    r"|(graph\s+)?(<[^<>\s]*+>|[\w-]*+:\S++)\s*+\{|[\[({][\s\[\](){}]*+(a\s+)?(<[^<>\s]*+>|_:|\?\w)"
    r'|<[^<>\n]*+>\s*+<[^<>\n]*+>\s*+("|<<)': Syntax.TURTLE,
    # A list of IRIs and labels starts like a statement too, but has no punctuation at the end of a line.
    r"(?m)(<[^<>\n]*+>\s*+|[\w-]*+:[^\s,;]*+\s++)(<|#|=\s|a\s++(<|[\w-]*+:)|[\w-]*+:[^\s,;]++\s)"
    r"(?s:.*?)[\s>\"\w][.;,][ \t]*+(#|\r?$)": Syntax.TURTLE,
    # An OBO header may be absent, or longer than what is searched.
    r"(?s)(.*?[\r\n])??[ \t]*+(format-version:|\[(Term|Typedef|Instance)\][ \t]*+[!\r\n])": Syntax.OBO,
}


def detect_syntax(stream: BinaryIO, label: str) -> tuple[Syntax, Table | None]:
    """Return the syntax, and the `Table` if the document is one."""
    if syntax := detect_syntax_by_signature(stream, label):
        return syntax, None
    lines = read_lines(stream, label)
    term_table = find_table(lines, label, TERM_LIST_HEADERS, lambda roles: "label" in roles)
    mapping_table = find_mapping_table(lines, label)
    # A term list may have source and target columns, and a mapping table a name column. The upper header
    # decides, and then the number of recognized columns.
    if tables := [table for table in (term_table, mapping_table) if table]:
        table = min(tables, key=lambda table: (table.data_index, -len(table.columns)))
        return Syntax.TERM_LIST if table is term_table else Syntax.MAPPING_TABLE, table
    return Syntax.UNKNOWN, None


def detect_syntax_by_signature(stream: BinaryIO, label: str) -> Syntax | None:
    """Return the syntax identified by the document's start, or None, as for tables."""
    head = _read_head(stream)
    match next((result for pattern, result in _SIGNATURES.items() if re.match(pattern, head)), None):
        case str(message):
            raise InputError(f"{label}: {message}")
        case Syntax.RDF_XML:
            return _detect_xml_syntax(stream, label)
        case Syntax.JSON_LD:
            return _detect_json_syntax(stream, label)
        case syntax:
            return syntax


def _read_head(stream: BinaryIO, size: int = _HEAD_BYTES) -> str:
    """Return the start of the text after the leading comments, which in SSSOM may be long."""
    content = read_bytes(stream, size)
    head = _COMMENTS.sub("", content.decode("utf-8-sig", errors="replace"), count=1)
    is_cut_short = len(content) == size and len(head) < _HEAD_BYTES // 8
    return _read_head(stream, 2 * size) if is_cut_short else head[:_HEAD_BYTES]


def _detect_xml_syntax(stream: BinaryIO, label: str) -> Syntax:
    root, _ = next(parse_incrementally(stream, label))
    if any(map(_is_alignment, root.iter("{*}Alignment"))):
        return Syntax.ALIGNMENT_XML
    # RDF/XML with a single description may do without rdf:RDF, even when that is an owl:Ontology.
    if root.tag == f"{{{RDF}}}RDF" or any(str(name).startswith(f"{{{RDF}}}") for name in root.attrib):
        return Syntax.RDF_XML
    if root.tag == f"{{{OWL}}}Ontology":
        return Syntax.OWL_XML
    raise InputError(
        f"{label}: this XML is neither RDF/XML nor OWL/XML nor an alignment "
        f"(its root is {root.tag}); {_CONVERT_HINT}"
    )


def _is_alignment(element: Element) -> bool:
    # A bioinformatics ontology may also have a class named Alignment.
    namespace = etree.QName(element).namespace
    return namespace is None or "/heterogeneity/" in namespace or element.find(".//{*}entity1") is not None


def _detect_json_syntax(stream: BinaryIO, label: str) -> Syntax:
    has_known_key = re.search(rb'"(graphs|predicate_id|mapping_set_id)"', read_bytes(stream))
    match read_json(stream, label) if has_known_key else None:
        case {"graphs": _}:
            return Syntax.OBO_GRAPHS
        case {"mappings": _} | {"mapping_set_id": _}:
            return Syntax.SSSOM_JSON
    return Syntax.JSON_LD
