"""Restricts a match to part of a graph, and a result to some kinds of entity."""

import logging
from collections.abc import Collection
from dataclasses import replace

import torch
from torch import Tensor

from melt_plugin.alignment.lookup import resolve_entity_iri
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.identifiers import get_iri_variants
from melt_plugin.common.io.namespaces import PARENT, TYPE
from melt_plugin.common.settings import Settings
from melt_plugin.graph import Graph, Kind
from melt_plugin.matching.retrieval.candidates import find_anchors
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.words import Words
from melt_plugin.preprocess.task import Task
from melt_plugin.preprocess.task.hierarchy import Hierarchy

log = logging.getLogger(__name__)

_KINDS = {
    "class": (Kind.CLASS, Kind.CONCEPT),
    "object-property": (Kind.OBJECT_PROPERTY,),
    "data-property": (Kind.DATA_PROPERTY,),
    "rdf-property": (Kind.RDF_PROPERTY,),
    "instance": (Kind.INSTANCE, Kind.CONCEPT),
}


def warn_on_unknown_types(task: Task, settings: Settings) -> None:
    """An unknown instance type is not an error, because MELT passes one list for a whole track."""
    for type_ids in (settings.instance_types, settings.excluded_instance_types):
        if unknown := [type_id for type_id in type_ids if not len(_find_entities(task, [type_id]))]:
            log.warning("instance types that neither graph has: %d, such as %s", len(unknown), unknown[0])


def restrict_to_scope(task: Task, names: Names, words: Words, settings: Settings) -> Task:
    """Exclude the entities outside the prefixes and branches of `settings` from matching.

    Anchors remain, as context and so that their counterparts cannot match a merely similar entity.
    """
    outside = ~_compute_scope_mask(task, settings)
    if not outside.any():
        return task
    anchor_pairs = find_anchors(task, names, words)
    outside[anchor_pairs.source] = outside[anchor_pairs.target] = False
    return replace(task, out_of_scope=outside)


def find_requested_entities(task: Task, settings: Settings) -> Tensor:
    """Return a mask of the entities that the result may contain. Others are still matched, as evidence."""
    is_requested = torch.isin(
        task.kind, task.make_tensor([kind for name in settings.kinds for kind in _KINDS[name]])
    )
    for type_ids, is_included in ((settings.instance_types, True), (settings.excluded_instance_types, False)):
        if type_ids:
            is_requested &= (task.kind != Kind.INSTANCE) | (_mask_branches(task, type_ids) == is_included)
    return is_requested & _compute_scope_mask(task, settings)


def _compute_scope_mask(task: Task, settings: Settings) -> Tensor:
    inside = torch.ones_like(task.excluded)
    for graph, span, prefixes, branches in (
        (task.source, slice(task.target_offset), settings.source_prefix, settings.source_branch),
        (task.target, slice(task.target_offset, None), settings.target_prefix, settings.target_branch),
    ):
        if prefixes:
            expanded = tuple(_expand_prefix(prefix, graph) for prefix in prefixes)
            inside[span] &= task.make_tensor([iri.startswith(expanded) for iri in graph.iris]).bool()
        roots = [resolve_entity_iri(root, graph) for root in branches]
        if unknown := [root for root in roots if graph.find(root) is None]:
            raise InputError(
                f"{graph.label}: it has no entity {unknown[0]}; give the full IRI of the branch's root"
            )
        if roots:
            inside[span] &= _mask_branches(task, roots)[span]
        if not inside[span].any():
            raise InputError(
                f"{graph.label}: no entity lies within {', '.join([*prefixes, *roots])}; "
                "give the start of a full IRI as a prefix"
            )
    return inside


def _expand_prefix(prefix: str, graph: Graph) -> str:
    """Return `prefix` in the form that `graph` uses: HP: may start term-list ids or OBO IRIs."""
    variants = get_iri_variants(prefix)
    return next((start for start in variants if any(iri.startswith(start) for iri in graph.iris)), prefix)


def _find_entities(task: Task, ids: Collection[str]) -> Tensor:
    """Return the entities of either graph with one of `ids`, which are IRIs or short ids."""
    iris = [resolve_entity_iri(entity_id, *task.graphs) for entity_id in ids]
    entities = [task.find_entity(side, iri) for side in (0, 1) for iri in iris]
    return task.make_tensor([entity for entity in entities if entity is not None])


def _mask_branches(task: Task, root_ids: Collection[str]) -> Tensor:
    """Return a mask of the entities with `root_ids`, their descendants and the instances of those."""
    children = Hierarchy.from_task(task, PARENT, TYPE, downward=True)
    return children.mask_reachable(_find_entities(task, root_ids))
