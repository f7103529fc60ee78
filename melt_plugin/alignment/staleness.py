"""Finds the entities of an alignment that the current graphs have deprecated, replaced or removed."""

import logging
from collections import defaultdict
from typing import NamedTuple

from melt_plugin.alignment.model import Alignment
from melt_plugin.common.io.identifiers import iri_to_id
from melt_plugin.graph import Graph

log = logging.getLogger(__name__)

_MAX_EXAMPLES = 3


class StaleEntity(NamedTuple):
    iri: str
    #: "deprecated", "replaced" (deprecated with a replacement) or "gone".
    state: str
    replacements: tuple[str, ...] = ()

    def describe(self) -> str:
        """Return a clause such as "17 is deprecated, replaced by 18"."""
        replacements = " and ".join(map(iri_to_id, self.replacements))
        state = f"deprecated, replaced by {replacements}" if replacements else self.state
        return f"{iri_to_id(self.iri)} is {state}"


def find_stale_entities(alignment: Alignment, source: Graph, target: Graph) -> list[dict[str, StaleEntity]]:
    """Return the stale entities by IRI, of the cells' first and of their second side.

    If the graphs contain more of the entities in the opposite order, the cells are taken to be target first.
    """
    iris = {cell.source for cell in alignment} - {""}, {cell.target for cell in alignment} - {""}

    def count_known_entities(graphs: tuple[Graph, Graph]) -> int:
        return sum(
            graph.find(iri) is not None for graph, side in zip(graphs, iris, strict=True) for iri in side
        )

    graphs = max((source, target), (target, source), key=count_known_entities)
    return list(map(_find_in_graph, iris, graphs))


def warn_about_stale_entities(alignment: Alignment, source: Graph, target: Graph) -> None:
    """Log a warning for each state, with the number of entities in it and some examples."""
    descriptions: dict[str, list[str]] = defaultdict(list)
    for entities in find_stale_entities(alignment, source, target):
        for entity in entities.values():
            descriptions[entity.state].append(entity.describe())
    for state, examples in descriptions.items():
        hint = "; robint diff lists all" if len(examples) > _MAX_EXAMPLES else ""
        log.warning("%s entities: %d (%s%s)", state, len(examples), "; ".join(examples[:_MAX_EXAMPLES]), hint)


def _find_in_graph(iris: set[str], graph: Graph) -> dict[str, StaleEntity]:
    successors: dict[int, list[int]] = defaultdict(list)
    for entity, replacement in graph.replacements.tolist():
        successors[entity].append(replacement)
    stale_entities = {}
    for iri in sorted(iris):
        if (entity := graph.find(iri)) is None:
            stale_entities[iri] = StaleEntity(iri, "gone")
        elif iri in graph.deprecated_iris:
            replacements = tuple(graph.iris[index] for index in _follow_replacements(entity, successors))
            stale_entities[iri] = StaleEntity(iri, "replaced" if replacements else "deprecated", replacements)
    return stale_entities


def _follow_replacements(entity: int, successors: dict[int, list[int]]) -> list[int]:
    """Return the ends of the replacement chains that start at `entity`. A cycle has none."""
    reached, visited = [entity], {entity}
    for current in reached:
        unvisited = [successor for successor in successors.get(current, ()) if successor not in visited]
        reached += unvisited
        visited.update(unvisited)
    return [index for index in reached[1:] if index not in successors]
