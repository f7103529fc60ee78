"""The columnar graph: entities with kinds, names, edges and attributes."""

from melt_plugin.graph.builder import build_graph, load_graph
from melt_plugin.graph.model import Exactness, Graph, Kind, Origin

__all__ = ["Exactness", "Graph", "Kind", "Origin", "build_graph", "load_graph"]
