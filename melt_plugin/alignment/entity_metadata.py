"""Adds entity labels and kinds from the two graphs to an alignment."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from melt_plugin.alignment.correspondences import Correspondence
from melt_plugin.alignment.model import Alignment
from melt_plugin.graph import Graph, Kind, Origin

_KINDS: dict[int, str] = {Kind.CLASS: "class", Kind.CONCEPT: "concept", Kind.INSTANCE: "instance"}


def add_entity_metadata(alignment: Alignment, source: Graph, target: Graph) -> Alignment:
    """Return `alignment` with missing labels and kinds filled in from `source` and `target`."""
    source_metadata = get_entity_metadata(source, {cell.source for cell in alignment})
    target_metadata = get_entity_metadata(target, {cell.target for cell in alignment})

    def add_metadata(cell: Correspondence) -> Correspondence:
        source_label, source_kind = source_metadata.get(cell.source, ("", ""))
        target_label, target_kind = target_metadata.get(cell.target, ("", ""))
        return replace(
            cell,
            source_label=cell.source_label or source_label,
            target_label=cell.target_label or target_label,
            kind=cell.kind or get_pair_kind(source_kind, target_kind),
        )

    return replace(alignment, correspondences=list(map(add_metadata, alignment)))


def get_pair_kind(source_kind: str, target_kind: str) -> str:
    """Return the common kind, or "concept" if the kinds differ, since no OWL predicate applies then."""
    return (
        "concept"
        if source_kind and target_kind and source_kind != target_kind
        else source_kind or target_kind
    )


def get_entity_metadata(graph: Graph, iris: set[str]) -> dict[str, tuple[str, str]]:
    """Return (label, kind) by IRI for those of `iris` that are in `graph`."""
    index_by_iri = {iri: index for iri in iris if (index := graph.find(iri)) is not None}
    return dict(zip(index_by_iri, iter_labels_and_kinds(graph, list(index_by_iri.values())), strict=True))


def iter_labels_and_kinds(graph: Graph, entities: list[int]) -> Iterator[tuple[str, str]]:
    """Yield (label, kind) per entity, preferring English, then the most frequent language."""
    names = graph.names[graph.names[:, 1] <= Origin.LOCAL_NAME]
    language_counts = np.bincount(names[:, 3], minlength=len(graph.languages))
    is_non_english = np.array(
        [tag.partition("-")[0] not in ("", "en") for tag in graph.languages], dtype=bool
    )
    entity, origin, _, language = names.T
    order = np.lexsort((-language_counts[language], is_non_english[language], origin, entity))
    names = names[order]
    named_entities, first_rows = np.unique(names[:, 0], return_index=True)
    text_indices = np.full(len(graph), -1)
    text_indices[named_entities] = names[first_rows, 2]
    for text_index, kind in zip(text_indices[entities].tolist(), graph.kinds[entities].tolist(), strict=True):
        yield graph.texts[text_index] if text_index >= 0 else "", _KINDS.get(kind, "property")
