"""Reads a review's files, and corrects their roles by content if they were uploaded in the wrong fields."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from melt_plugin import Alignment, InputError, load_graph, read_alignment
from melt_plugin.alignment import content_of
from melt_plugin.annotation.review_source import (
    fix_as_terms,
    get_job,
    load_annotated_terms,
    restore_decisions,
)
from melt_plugin.explain.evidence_store import SIDES
from melt_plugin.explain.orientation import GraphIris
from melt_plugin.graph import Graph
from melt_server.task import Document

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Inputs:
    #: Keyed by role, which is also each file's name.
    documents: Mapping[str, Document]
    source: Graph
    target: Graph
    alignment: Alignment | None
    #: "annotation" or "crosswalk", if `alignment` is the result of that job.
    job: str | None
    #: Whether this match has run that job again.
    is_renewed: bool = False


def read_inputs(
    documents: Mapping[str, Document], max_bytes: int | None, progress: Callable[[str, int, int], None]
) -> Inputs:
    def read_documents(by_role: Mapping[str, Document]) -> Inputs:
        alignment_document = by_role.get("alignment")
        alignment = (
            restore_decisions(alignment_document.read(partial(read_alignment, max_bytes=max_bytes)))
            if alignment_document
            else None
        )
        progress("reading", 0, len(SIDES))
        terms = by_role["source"].read(
            partial(load_annotated_terms, alignment=alignment, max_bytes=max_bytes)
        )
        source = terms or by_role["source"].read(partial(load_graph, max_bytes=max_bytes))
        progress("reading", 1, len(SIDES))
        target = by_role["target"].read(partial(load_graph, max_bytes=max_bytes))
        job = get_job(alignment, source)
        return Inputs(by_role, source, fix_as_terms(target) if job else target, alignment, job)

    # Each reader rejects the other kind of file. Detecting the content first would parse a large graph twice.
    try:
        return read_documents(documents)
    except InputError:
        if (side := _find_misplaced_alignment(documents, max_bytes)) is None:
            raise
    inputs = read_documents(swap_documents(documents, side, "alignment"))
    # The fields were swapped, so use the alignment's orientation to identify the source graph.
    graph_iris, cells = GraphIris(inputs.source.iris, inputs.target.iris), inputs.alignment or ()
    if 2 * sum(graph_iris.orient_cell(cell).is_reversed for cell in cells) > len(cells):
        inputs = replace(
            inputs,
            documents=swap_documents(inputs.documents, *SIDES),
            source=inputs.target,
            target=inputs.source,
        )
    roles = (f"{document.label} as the {role}" for role, document in inputs.documents.items())
    log.warning("the files were told apart by their content: %s", ", ".join(roles))
    return inputs


def _find_misplaced_alignment(documents: Mapping[str, Document], max_bytes: int | None) -> str | None:
    """Return the graph field that holds the only alignment, if the alignment field holds a graph."""
    with suppress(InputError):
        reader = partial(content_of, max_bytes=max_bytes)
        fields = [field for field, document in documents.items() if document.read(reader) == "alignment"]
        if "alignment" in documents and len(fields) == 1 and fields[0] in SIDES:
            return fields[0]
    return None


def swap_documents(
    documents: Mapping[str, Document], first_role: str, second_role: str
) -> dict[str, Document]:
    first, second = documents[first_role], documents[second_role]
    temporary_path = first.path.rename(first.path.with_name("spare"))
    second.path.rename(first.path)
    temporary_path.rename(second.path)
    return {
        **documents,
        first_role: replace(second, path=first.path),
        second_role: replace(first, path=second.path),
    }
