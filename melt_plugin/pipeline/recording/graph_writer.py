"""Writes both graphs into an evidence store."""

import sqlite3

from melt_plugin.alignment.entity_metadata import get_entity_metadata
from melt_plugin.explain.evidence_store import get_entity_state
from melt_plugin.explain.search import build_search_text
from melt_plugin.graph import Graph, Kind, Origin
from melt_plugin.graph.local_names import split_iri
from melt_plugin.pipeline.analysis import Analysis

_KINDS = [kind.name.lower().replace("_", "-") for kind in Kind]
_ORIGINS = [origin.name.lower().replace("_", " ") for origin in Origin]


def record_graphs(connection: sqlite3.Connection, analysis: Analysis) -> list[str]:
    """Insert both graphs, using the task's entity ids, and return the kind of each entity."""
    task = analysis.task
    kinds = [_KINDS[kind] for kind in task.kind.tolist()]
    categories, phrases = task.category.tolist(), analysis.names.phrases if analysis.names else []
    main_names = analysis.names.get_main_phrases().tolist() if analysis.names else [-1] * task.size
    for side, graph in enumerate(task.graphs):
        id_offset = side * task.target_offset
        names = _group_names_by_entity(graph)
        # Use the same labels as a saved alignment.
        entity_metadata = get_entity_metadata(graph, set(graph.iris))
        entities = []
        for entity, (iri, is_excluded) in enumerate(
            zip(graph.iris, graph.barred.tolist(), strict=True), id_offset
        ):
            texts = [text for _, text, _ in names[entity - id_offset]]
            # If the graph declares no name, the matcher may have inferred one from the attributes.
            inferred_names = [phrases[main_names[entity]]] if main_names[entity] >= 0 else []
            label = entity_metadata[iri][0] or (texts or inferred_names or [split_iri(iri)[1] or iri])[0]
            words, state = (
                build_search_text(iri, [*texts, *inferred_names]),
                get_entity_state(iri, "deprecated" if is_excluded else "present"),
            )
            entities.append((entity, side, iri, label, kinds[entity], state, categories[entity], words))
        connection.executemany("INSERT INTO entities VALUES (?, ?, ?, ?, ?, ?, ?, ?)", entities)
        connection.executemany(
            "INSERT INTO names VALUES (?, ?, ?, ?)",
            (
                (entity, *name)
                for entity, entity_names in enumerate(names, id_offset)
                for name in entity_names
            ),
        )
        connection.executemany(
            "INSERT INTO attributes VALUES (?, ?, ?)",
            (
                (owner + id_offset, key + id_offset, graph.texts[text])
                for owner, key, text in graph.attributes.tolist()
            ),
        )
        connection.executemany("INSERT INTO edges VALUES (?, ?, ?)", (graph.edges + id_offset).tolist())
    return kinds


def _group_names_by_entity(graph: Graph) -> list[list[tuple[str, str, str]]]:
    """Return the (origin, text, language) names of each entity, most reliable first."""
    names: list[list[tuple[str, str, str]]] = [[] for _ in graph.iris]
    for entity, origin, text, language in graph.names.tolist():
        names[entity].append((_ORIGINS[origin], graph.texts[text], graph.languages[language]))
    return names
