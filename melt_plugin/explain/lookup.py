"""Resolves a user's reference to an entity."""

from melt_plugin.alignment.lookup import resolve_entity_iri
from melt_plugin.common.errors import InputError
from melt_plugin.graph import Graph
from melt_plugin.graph.local_names import split_iri

_MAX_SUGGESTIONS = 5


def resolve_entity(graph: Graph, query: str) -> str:
    """Return the IRI for `query`: an IRI, an id, a local name, or a case-insensitive label or synonym."""
    if graph.find(iri := resolve_entity_iri(query, graph)) is not None:
        return iri
    folded_query = query.casefold()
    text_ids = {index for index, text in enumerate(graph.texts) if text.casefold() == folded_query}
    name_matches = [(origin, entity) for entity, origin, text, _ in graph.names.tolist() if text in text_ids]
    # A label takes precedence over another entity's synonym.
    matching_iris = [iri for iri in graph.iris if split_iri(iri)[1] == query] or sorted(
        {graph.iris[entity] for origin, entity in name_matches if origin == min(name_matches)[0]}
    )
    if len(matching_iris) == 1:
        return matching_iris[0]
    if matching_iris:
        suggestions = ", ".join(matching_iris[:_MAX_SUGGESTIONS])
        raise InputError(
            f"{graph.label}: {len(matching_iris)} entities are called {query!r}; give an IRI: {suggestions}"
        )
    raise InputError(f"{graph.label}: no entity is called {query!r}; give its IRI, local name or label")
