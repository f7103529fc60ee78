"""The terms of an ontology that annotation may return."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import torch

from melt_plugin.alignment.lookup import resolve_entity_iri
from melt_plugin.common.errors import InputError
from melt_plugin.common.settings import Settings
from melt_plugin.graph import Graph, Origin
from melt_plugin.graph.model import Mask
from melt_plugin.graph.relational_ops import compute_closure, deduplicate_rows, join_rows, stack_columns
from melt_plugin.pipeline.scope import find_requested_entities
from melt_plugin.preprocess.task import Task

#: How ontologies mark the label of a term that is no longer in use.
_OBSOLETE_MARKER = re.compile(
    r"^(?:obsolete|deprecated|retired)[\s_:-]+|\s*[(\[](?:obsolete|deprecated|retired)[)\]]$", re.I
)
#: The maximum length of a replacement chain that is followed.
_MAX_REPLACEMENT_DEPTH = 16


def select_scope(graph: Graph, prefixes: Collection[str], branches: Collection[str], *, strict: bool) -> Mask:
    """Return a mask of the entities within `prefixes` and `branches`, as `match` selects them.

    Unless `strict` is set, a branch that `graph` lacks and an empty scope are no errors.
    """
    if not prefixes and not branches:
        return np.ones(len(graph), bool)
    roots = [root for root in branches if graph.find(resolve_entity_iri(root, graph)) is not None]
    settings = Settings(target_prefix=prefixes, target_branch=branches if strict or not roots else roots)
    try:
        return find_requested_entities(Task(graph, graph, torch.device("cpu")), settings)[
            len(graph) :
        ].numpy()
    except InputError:
        if strict:
            raise
        return np.zeros(len(graph), bool)


def select_target_terms(graph: Graph, in_scope: Mask) -> Graph:
    """Return `graph` with names only for the current terms in the mask `in_scope`.

    A replacement inherits the obsolete term's names.
    """
    chains = compute_closure(graph.replacements, graph.replacements, _MAX_REPLACEMENT_DEPTH)
    replacements = chains[~graph.barred[chains[:, 1]]]
    is_target = graph.matchable.copy()
    is_target[replacements[:, 1]] = True
    is_target &= in_scope
    name_rows = graph.names[graph.names[:, 1] != Origin.LOCAL_NAME]
    origin, text, language, replacement = join_rows(name_rows[:, [1, 2, 3, 0]], replacements).T
    stripped_texts = [_OBSOLETE_MARKER.sub("", graph.texts[text_index]) for text_index in text.tolist()]
    inherited = stack_columns(
        replacement,
        origin.clip(min=Origin.RELATED_SYNONYM),
        len(graph.texts) + np.arange(len(text)),
        language,
    )
    names = deduplicate_rows(graph.names[is_target[graph.names[:, 0]]], inherited[in_scope[replacement]])
    return replace(graph, texts=graph.texts + stripped_texts, names=names, matchable=is_target)
