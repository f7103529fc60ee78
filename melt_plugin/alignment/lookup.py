"""Resolves a user-supplied IRI, CURIE or term-list id to an entity."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from melt_plugin.alignment.correspondences import Correspondence
from melt_plugin.alignment.model import Alignment
from melt_plugin.alignment.side_namespaces import SIDE_PREFIXES, get_namespaces, map_iris, to_plain_id
from melt_plugin.alignment.sssom.slots import LITERAL
from melt_plugin.common.io.identifiers import LOCAL_ID_NAMESPACE, get_iri_variants, iri_to_id
from melt_plugin.graph.model import Graph, Origin


def resolve_entity_iri(identifier: str, *graphs: Graph) -> str:
    """Return the IRI of `identifier` in the first of `graphs` that has it, else `identifier`."""
    return next(
        (iri for graph in graphs for iri in get_iri_variants(identifier) if graph.find(iri) is not None),
        identifier,
    )


def resolve_iris(
    alignment: Alignment, source: Graph, target: Graph, namespaces: Sequence[str | None] = (None, None)
) -> Alignment:
    """Replace short ids and literals with the graphs' IRIs. A cell's sides may be swapped.

    An IRI that its graph lacks is read as a plain id if it is in its side's entry of `namespaces`, which
    defaults to the namespace that `alignment` declares.
    """
    get_label_index = cache(_build_label_index)
    prefix_map = alignment.metadata.get("curie_map", {})
    side_namespaces = [
        given or prefix_map.get(prefix) or own
        for given, prefix, own in zip(namespaces, SIDE_PREFIXES, get_namespaces(alignment), strict=True)
    ]

    def resolve_iri(cell: Correspondence, side: int, iri: str) -> str:
        graphs, slot = ((source, target), "subject_type") if side == 0 else ((target, source), "object_type")
        if iri.startswith(side_namespaces[side]) and graphs[0].find(iri) is None:
            plain_id = to_plain_id(iri, side_namespaces[side])
            iri = iri if graphs[0].find(plain_id) is None else plain_id
        if not iri.startswith(LOCAL_ID_NAMESPACE):
            return iri
        if cell.extra.get(slot, alignment.metadata.get(slot)) == LITERAL:
            iri = get_label_index(graphs[0]).get(iri_to_id(iri).casefold()) or iri
        return resolve_entity_iri(iri, *graphs)

    cells = [_orient_by_namespace(cell, *side_namespaces) for cell in alignment]
    return map_iris(replace(alignment, correspondences=cells), resolve_iri)


def _orient_by_namespace(
    cell: Correspondence, source_namespace: str, target_namespace: str
) -> Correspondence:
    """Return `cell` source first if it is symmetric and its namespaces show that it is target first."""
    forward = cell.source.startswith(source_namespace) + cell.target.startswith(target_namespace)
    backward = cell.source.startswith(target_namespace) + cell.target.startswith(source_namespace)
    if backward <= forward or cell.relation not in ("=", "%"):
        return cell
    return replace(
        cell,
        source=cell.target,
        target=cell.source,
        source_label=cell.target_label,
        target_label=cell.source_label,
    )


def _build_label_index(graph: Graph) -> dict[str, str | None]:
    """Map each casefolded label to its entity's IRI, or to None if the label is ambiguous."""
    iri_by_label: dict[str, str | None] = {}
    labels = (graph.names[:, 1] == Origin.LABEL) & graph.names_matchable
    for entity, _, text, _ in graph.names[labels].tolist():
        key, iri = graph.texts[text].casefold(), graph.iris[entity]
        iri_by_label[key] = iri if iri_by_label.get(key, iri) == iri else None
    return iri_by_label
