"""Distinguishes alignments from graphs by content, and dispatches to the reader for the format."""

from typing import TYPE_CHECKING, BinaryIO, Literal

from melt_plugin.alignment.headerless import find_pair_table
from melt_plugin.alignment.model import Alignment
from melt_plugin.alignment.rankings import Rankings, read_pools, read_rankings
from melt_plugin.alignment.side_namespaces import restore_plain_ids
from melt_plugin.alignment.sssom.json_reader import read_sssom_json
from melt_plugin.alignment.sssom.tsv_reader import read_sssom
from melt_plugin.alignment.tsv import read_tsv
from melt_plugin.alignment.xml_reader import read_xml
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import DataFrame, Document, get_label, open_document, to_local_path
from melt_plugin.common.io.format_detection import ALIGNMENT_SYNTAXES, GRAPH_SYNTAXES, Syntax, detect_syntax
from melt_plugin.common.io.mapping_table import find_mapping_table
from melt_plugin.common.io.table import Table, read_lines

if TYPE_CHECKING:
    from melt_plugin.graph.statements import StatementIndex


def content_of(
    path: Document, *, label: str | None = None, max_bytes: int | None = None
) -> Literal["graph", "alignment"]:
    """Classify a file by its content, not its name. RDF that is valid as either counts as a graph.

    Raises InputError for a file that cannot be opened or is neither. RDF is parsed completely.
    """
    label = label or get_label(path)
    with open_document(path, label, max_bytes) as stream:
        syntax, _ = detect_syntax(stream, label)
        if syntax is Syntax.UNKNOWN:
            from melt_plugin.graph.parsing.document import find_graph_table

            if find_pair_table(lines := read_lines(stream, label), label):
                return "alignment"
            if (table := find_graph_table(lines, label)) and table.columns.keys() & {
                "name",
                "text",
                "levels",
            }:
                return "graph"
            raise InputError(
                f"{label}: no header names a label column, or a source and a target column; "
                "head a term list id and label, and an alignment SrcEntity and TgtEntity"
            )
        if syntax in GRAPH_SYNTAXES or syntax in ALIGNMENT_SYNTAXES:
            return "graph" if syntax in GRAPH_SYNTAXES else "alignment"
        from melt_plugin.graph.content_detection import is_alignment

        return "alignment" if is_alignment(_parse_statements(stream, syntax, label)) else "graph"


def read_alignment(path: Document, *, label: str | None = None, max_bytes: int | None = None) -> Alignment:
    """Read Alignment XML, SSSOM, a table, a DataFrame or RDF mappings, optionally compressed.

    `label` names the file in messages, and `max_bytes` limits its decompressed size.
    """
    result = read_pairs(path, label=label, max_bytes=max_bytes)
    if isinstance(result, Rankings):
        raise InputError(
            f"{label or get_label(path)}: its lists of candidates make this a ranking task, "
            "not an alignment; give it to robint match --candidates"
        )
    return result


def read_pairs(
    path: Document, *, label: str | None = None, max_bytes: int | None = None
) -> Alignment | Rankings:
    """Read an alignment, or a ranking task of Bio-ML or DISO."""
    pairs = _read_document(path, label or get_label(path), max_bytes)
    return pairs if isinstance(pairs, Rankings) else restore_plain_ids(pairs)


def _read_document(path: Document, label: str, max_bytes: int | None) -> Alignment | Rankings:
    with open_document(path, label, max_bytes) as stream:
        syntax, table = detect_syntax(stream, label)
        if syntax in (Syntax.TERM_LIST, Syntax.UNKNOWN):
            # The header may match both a term list and a mapping table, or there may be none.
            lines = read_lines(stream, label)
            table = find_mapping_table(lines, label) or find_pair_table(lines, label)
        if table:
            return _read_table(table, path, max_bytes)
        if syntax is Syntax.ALIGNMENT_XML:
            return read_xml(stream, label)
        if syntax is Syntax.POOLS:
            return read_pools(read_lines(stream, label), label)
        if syntax is Syntax.SSSOM_JSON:
            return read_sssom_json(stream, label)
        if syntax is Syntax.UNKNOWN:
            raise InputError(
                f"{label}: this is not XML or Turtle, and no header names a source and a target column; "
                "head a table SrcEntity and TgtEntity, or subject_id, predicate_id and object_id"
            )
        if (
            syntax not in GRAPH_SYNTAXES
            and (alignment := _read_rdf(_parse_statements(stream, syntax, label))) is not None
        ):
            return alignment
    raise InputError(
        f"{label}: this is an ontology, a graph or a term list, not an alignment; "
        "give a file of correspondences, such as Alignment XML or SSSOM"
    )


def _read_table(table: Table, path: Document, max_bytes: int | None) -> Alignment | Rankings:
    if "candidates" in table.columns:
        return read_rankings(table)
    # A plain table converted from SSSOM has the predicates as uninterpreted extra columns.
    is_plain_table = any(
        table.header[index].lower() == "srcentity" for index in table.columns.get("source", ())
    )
    if {"source", "target"} <= table.columns.keys() and (
        is_plain_table or not {"predicate", "modifier"} & table.columns.keys()
    ):
        return read_tsv(table)
    return read_sssom(table, None if isinstance(path, DataFrame) else to_local_path(path), max_bytes)


def _parse_statements(stream: BinaryIO, syntax: Syntax, label: str) -> "StatementIndex":
    # Imported lazily: the RDF readers import NumPy, which the other formats do not need.
    from melt_plugin.graph.parsing.document import READERS
    from melt_plugin.graph.statements import StatementIndex

    return StatementIndex(READERS[syntax](stream, label).build(label))


def _read_rdf(statements: "StatementIndex") -> Alignment | None:
    from melt_plugin.alignment.rdf_reader import read_mappings
    from melt_plugin.graph.content_detection import ContentType, detect_content_type

    return None if detect_content_type(statements) is ContentType.GRAPH else read_mappings(statements.triples)
