"""Reads in-memory rdflib graphs and owlready2 ontologies."""

import io
import sys
from typing import TYPE_CHECKING

from melt_plugin.common.errors import InputError
from melt_plugin.graph.parsing.rdf_text import read_turtle
from melt_plugin.graph.parsing.triples import TriplesBuilder

if TYPE_CHECKING:
    import rdflib


def read_in_memory(source: object, label: str) -> TriplesBuilder:
    """Read an rdflib graph, all graphs of a dataset, or an owlready2 ontology without its imports."""
    # An instance implies that its library is in `sys.modules`, so the type checks import neither.
    if "rdflib" in sys.modules and isinstance(source, sys.modules["rdflib"].Graph):
        return _read_rdflib(source)
    if "owlready2" in sys.modules and isinstance(source, sys.modules["owlready2"].Ontology):
        stream = io.BytesIO()
        source.save(stream, format="ntriples")
        return read_turtle(stream, label)
    raise InputError(
        f"{label}: cannot read an object of type {type(source).__name__}; "
        "give a path, a DataFrame, an rdflib graph or an owlready2 ontology"
    )


def _read_rdflib(graph: "rdflib.Graph") -> TriplesBuilder:
    import rdflib

    def format_node(node: object) -> str:
        return f"_:{node}" if isinstance(node, rdflib.BNode) else str(node)

    builder = TriplesBuilder()
    resource_types = (rdflib.URIRef, rdflib.BNode)
    statements = graph.quads() if isinstance(graph, rdflib.ConjunctiveGraph) else graph
    for subject, predicate, term, *_ in statements:
        if not isinstance(subject, resource_types):
            continue
        if isinstance(term, rdflib.Literal):
            builder.add_value(format_node(subject), str(predicate), str(term), term.language)
        elif isinstance(term, resource_types):
            builder.add_link(format_node(subject), str(predicate), format_node(term))
    return builder
