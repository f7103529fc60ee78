"""Reads an annotation or a crosswalk, and its source, for a review or a report."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from melt_plugin.alignment import Alignment
from melt_plugin.alignment.tsv import RANK_COLUMN
from melt_plugin.annotation.result import ANNOTATION_COMMENT, CROSSWALK_COMMENT
from melt_plugin.annotation.terms import Term, read_terms
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import Location, open_document
from melt_plugin.common.io.format_detection import detect_syntax_by_signature
from melt_plugin.common.io.table import NO_OPTIONS, TableOptions, read_lines
from melt_plugin.graph import Graph, load_graph
from melt_plugin.graph.label_graph import build_label_graph
from melt_plugin.graph.parsing.table_layout import find_delimited_table
from melt_plugin.graph.table_conversion import convert_to_terms

#: The column in which an annotation table exported from a review has "accepted" or "rejected".
DECISION_COLUMN = "decision"


def has_ranked_candidates(alignment: Alignment) -> bool:
    """Return whether `alignment` lists several candidates for each source, as an annotation does."""
    return alignment.metadata.get("comment") in (ANNOTATION_COMMENT, CROSSWALK_COMMENT) or any(
        RANK_COLUMN in cell.extra for cell in alignment.correspondences[:1]
    )


def get_job(alignment: Alignment | None, source: Graph) -> str | None:
    """Return "annotation" or "crosswalk" if `alignment` is one, and otherwise None.

    Both have the same table, so there the job is inferred: a crosswalk's `source` has a hierarchy.
    """
    if not (alignment and _is_labelled_ranking(alignment)):
        return None
    job = {ANNOTATION_COMMENT: "annotation", CROSSWALK_COMMENT: "crosswalk"}.get(
        alignment.metadata.get("comment", "")
    )
    return job or ("crosswalk" if len(source.edges) else "annotation")


def _is_labelled_ranking(alignment: Alignment) -> bool:
    return has_ranked_candidates(alignment) and any(cell.source_label for cell in alignment)


def restore_decisions(alignment: Alignment) -> Alignment:
    """Return `alignment` with the cells marked as reviewed that an earlier review decided in a table."""
    if not has_ranked_candidates(alignment):
        return alignment
    cells = [
        replace(
            cell,
            reviewed=True,
            extra={name: text for name, text in cell.extra.items() if name != DECISION_COLUMN},
        )
        if cell.extra.get(DECISION_COLUMN) == ("accepted" if cell.target else "rejected")
        else cell
        for cell in alignment
    ]
    return replace(alignment, correspondences=cells)


def load_annotated_terms(
    path: Location, alignment: Alignment | None, *, label: str, max_bytes: int | None = None
) -> Graph | None:
    """Return the source terms of an annotation or crosswalk, or None unless `path` is a table or list.

    An annotation's are taken from `alignment`: only it records which column was read, and each row's id.
    """
    if not (alignment and _is_labelled_ranking(alignment)):
        return None
    with open_document(path, label, max_bytes) as stream:
        if detect_syntax_by_signature(stream, label):
            return None
    terms = {cell.source: cell.source_label for cell in alignment}
    with suppress(InputError):
        graph = fix_as_terms(load_graph(path, label=label, max_bytes=max_bytes))
        if get_job(alignment, graph) == "crosswalk" and not terms.keys().isdisjoint(graph.iris):
            return graph
    return replace(build_label_graph(list(terms), list(terms.values())), label=label)


def fix_as_terms(graph: Graph) -> Graph:
    """Return `graph` as terms, without the table from which a match might read it again as records."""
    return replace(convert_to_terms(graph), table=None)


def read_annotated_column(
    path: Location, alignment: Alignment, *, label: str, max_bytes: int | None
) -> Sequence[Term]:
    """Read the list `path` by the column that has the most terms of the earlier annotation `alignment`."""
    with open_document(path, label, max_bytes) as stream:
        table = find_delimited_table(read_lines(stream, label), label, NO_OPTIONS)
    texts, column = {cell.source_label for cell in alignment} - {""}, None
    # A plain list with commas resembles a table, but its cells are not the annotated terms.
    with suppress(InputError):
        if table and table.has_header():
            columns = zip(
                table.header, zip(*(cells for _, cells in table.iter_rows()), strict=True), strict=False
            )
            overlaps = {name: len(texts.intersection(cells)) for name, cells in columns if name}
            column = max(filter(overlaps.get, overlaps), key=overlaps.__getitem__, default=None)
    return read_terms(path, TableOptions(name=[column] if column else ()), label=label, max_bytes=max_bytes)
