"""Reads a table of records as instances, with an attribute for each column."""

import logging
import re
import unicodedata
from itertools import islice
from urllib.parse import quote

from melt_plugin.common.io.headers import TERM_LIST_HEADERS
from melt_plugin.common.io.identifiers import DEFAULT_BASE
from melt_plugin.common.io.namespaces import LABEL, OWL, TYPE
from melt_plugin.common.io.table import SAMPLE_ROWS, Table, normalize_header
from melt_plugin.graph.parsing.cell_types import split_header
from melt_plugin.graph.parsing.cells import LIST_PREDICATES, declare_row, is_empty, normalize_cells
from melt_plugin.graph.parsing.column_roles import ID_HEADER
from melt_plugin.graph.parsing.hierarchies import read_term_layout
from melt_plugin.graph.parsing.levels import has_level_evidence
from melt_plugin.graph.parsing.triples import TriplesBuilder

log = logging.getLogger(__name__)

#: Like local ids, column IRIs have no meaning outside their table.
COLUMN_NAMESPACE = DEFAULT_BASE + "column/"
#: Headers of the editorial metadata columns of a term list.
_METADATA_HEADER = re.compile(
    r"(editor|usage|scope|sub|semantic|term|data)?(note|comment|remark|example|reference|source|status|tag|"
    r"categor(y|ie)|type|kind|class|group|section|chapter|domain|subset|level|depth|unit|lang(uage)?|"
    r"version|curator|(date)?(created|added|modified|updated)(by|on|at)?)s?\d*"
)
#: Headers of the further texts and the row numbers of a classification.
_CLASSIFICATION_HEADER = re.compile("title|label|descr|defin|note|[ie][nx]clu|^seq|order|sort|indicator")


def has_record_columns(table: Table) -> bool:
    """Return whether the columns of `table` are those of records: more data than vocabulary columns."""
    columns, keys = table.columns, list(map(normalize_header, table.header))
    if "name" not in columns:
        return True
    is_coded = has_code_header(table)
    # Beside a title, a key such as an ISBN is data that two tables may share.
    id_roles = ("id", "key") if is_coded or "label" not in columns else ("id",)
    role_columns = {0} if ID_HEADER.fullmatch(table.header[0]) else set()
    role_columns.update(
        [index for role in id_roles for index in columns.get(role, ())][:1],
        columns["name"][:1],
        *(indices for role, indices in columns.items() if role not in ("id", "key", "name", "text")),
    )
    if not table.has_header():
        role_columns.update(set(range(len(keys))) - set(columns.get("text", ())))
    data_count = sum(
        bool(key)
        and index not in role_columns
        and not _METADATA_HEADER.fullmatch(key)
        and not (is_coded and _CLASSIFICATION_HEADER.search(key))
        for index, key in enumerate(keys)
    )
    vocabulary_count = len(columns.keys() & {"synonyms", "parents", "xrefs", "obsolete"}) + (
        "definition" in keys
    )
    has_term_header = "label" in columns and keys[columns["label"][0]] not in ("name", "title")
    return not (has_term_header and vocabulary_count) and data_count > max(vocabulary_count, has_term_header)


def has_code_header(table: Table) -> bool:
    """Return whether the id column of `table` is headed like that of a classification, as "NAICS Code" is."""
    indices = table.columns.get("id") or table.columns.get("key", [])
    return any("code" in split_header(table.header[index]) for index in indices[:1])


def is_classification(table: Table) -> bool:
    """Return whether most rows of `table` have a parent. A layout is judged by the first rows."""
    rows = list(islice(table.parse_rows(), None if "parents" in table.columns else SAMPLE_ROWS))
    sample = [cells for _, cells in rows]
    if "levels" in table.columns:
        return has_level_evidence(table.header, sample, table.columns)
    if not table.columns.keys() & {"name", "text"}:
        return False
    terms = read_term_layout(table, rows).terms
    names = {text for term in terms for text in (term.id, term.label)} - {""}
    parent_columns = table.columns.get("parents", ())
    child_count = sum(
        bool(term.parent)
        or any({cells[index], cells[index].removesuffix(".0")} & names for index in parent_columns)
        for term, cells in zip(terms, sample, strict=False)
    )
    return 2 * child_count >= max(len(rows), 1)


def read_records(table: Table) -> TriplesBuilder:
    """Create one instance per id. Rows with the same id are merged."""
    builder, id_column = TriplesBuilder(table), find_id_column(table)
    log.info(
        "%s: records with %s",
        table.label,
        "no id column, so the rows are numbered from 1"
        if id_column is None
        else f"ids from {table.header[id_column] or 'the first column'}",
    )
    roles = {index: role for role in TERM_LIST_HEADERS for index in table.columns.get(role, ())}
    attributes = {
        index: COLUMN_NAMESPACE + quote(unicodedata.normalize("NFC", header), safe="")
        for index, header in enumerate(table.header)
        if header
        # An id that no header declares may be evidence too, such as an account number in both tables.
        and (index != id_column or not (roles.get(index) == "id" or ID_HEADER.fullmatch(header)))
        and roles.get(index) not in (*LIST_PREDICATES, "obsolete")
    }
    for row_id, raw_cells in table.iter_identified_rows(id_column):
        cells = normalize_cells(raw_cells)
        record = declare_row(builder, table, row_id, cells, OWL + "NamedIndividual")
        for index, attribute in attributes.items():
            if not is_empty(cells[index]):
                builder.add_value(record, attribute, cells[index], None)
    for index, attribute in attributes.items() if builder.nodes else ():
        # Annotation properties are not matchable, which excludes the columns from the alignment.
        builder.add_link(attribute, TYPE, OWL + "AnnotationProperty")
        builder.add_value(attribute, LABEL, table.header[index], None)
    return builder


def find_id_column(table: Table) -> int | None:
    """Return the index of the declared id column, else of one with distinct values, else None."""
    declared_columns = table.columns.get("id", [])
    # In a table of records, a "code" column may contain postcodes or category codes.
    if declared_columns and (
        table.options.id or normalize_header(table.header[declared_columns[0]]) != "code"
    ):
        return declared_columns[0]
    candidates = (
        [0] * bool(ID_HEADER.fullmatch(table.header[0]))
        + declared_columns
        + table.columns.get("key", [])
        + table.columns.get("label", [])[:1]
    )
    return next(filter(table.is_key, candidates), None)
