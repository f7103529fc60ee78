"""Parses OBO Graphs JSON into the statements of the ontology's OWL translation."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.identifiers import is_iri
from melt_plugin.common.io.json_text import read_json
from melt_plugin.common.io.namespaces import LABEL, OBO_DEFINITION, OBO_IN_OWL, OWL, PARENT, RDFS, TYPE
from melt_plugin.graph.parsing.obo_statements import OboTriplesBuilder, resolve_id

Json = dict[str, Any]

_NODE_TYPES = {
    "CLASS": "Class",
    "INDIVIDUAL": "NamedIndividual",
    "OBJECT": "ObjectProperty",
    "DATA": "DatatypeProperty",
    "ANNOTATION": "AnnotationProperty",
}
#: The format's short names for built-in predicates.
_BUILT_IN_PREDICATES = {
    "is_a": PARENT,
    "subClassOf": PARENT,
    "subPropertyOf": RDFS + "subPropertyOf",
    "inverseOf": OWL + "inverseOf",
    "type": TYPE,
    "owl:equivalentClass": OWL + "equivalentClass",
    "rdfs:domain": RDFS + "domain",
    "rdfs:range": RDFS + "range",
}


def read_obo_graphs(stream: BinaryIO, label: str) -> OboTriplesBuilder:
    """Parse all graphs of the document. The id of the root graph is the ontology IRI."""
    document, builder = read_json(stream, label), OboTriplesBuilder()
    try:
        graphs = document["graphs"]
        if graphs and (root_id := _find_root_graph(graphs).get("id")):
            builder.add_link(resolve_id(root_id), TYPE, OWL + "Ontology")
        nodes = [node for graph in graphs for node in _get_list(graph, "nodes")]
        edges = [edge for graph in graphs for edge in _iter_edges(graph)]
        used_ids = {name for edge in edges for name in edge[:3]}
        has_types = any(node.get("type") for node in nodes)
        for node in nodes:
            _add_node(
                builder, node, _infer_node_kind(node, is_used=node["id"] in used_ids, has_types=has_types)
            )
        individuals = {node["id"] for node in nodes if node.get("type") == "INDIVIDUAL"}
        for subject, name, filler, quantifier in edges:
            head, tail = resolve_id(subject), resolve_id(filler)
            if name in _BUILT_IN_PREDICATES or subject in individuals:
                builder.add_link(head, _BUILT_IN_PREDICATES.get(name) or resolve_id(name), tail)
            else:
                builder.add_restriction(head, resolve_id(name), tail, quantifier)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        causes = {KeyError: f"an entry lacks its {error}", ValueError: str(error)}
        cause = causes.get(type(error), "a value has the wrong type")
        raise InputError(f"{label}: not valid as OBO Graphs JSON ({cause}); export the file again") from error
    return builder


def _find_root_graph(graphs: list[Json]) -> Json:
    """Return the graph that imports the others. The format records neither the imports nor their order.

    It is not in an "imports" directory, and the others use none of the terms that only it labels.
    """
    if len(graphs) == 1:
        return graphs[0]
    labelled_ids = [{node["id"] for node in _get_list(graph, "nodes") if node.get("lbl")} for graph in graphs]
    foreign_ids = [
        {name for edge in _iter_edges(graph) for name in edge[:3]} - own_ids
        for graph, own_ids in zip(graphs, labelled_ids, strict=True)
    ]
    all_labelled_ids, all_foreign_ids = set().union(*labelled_ids), set().union(*foreign_ids)

    def get_sort_key(index: int) -> tuple[bool, bool, int]:
        is_module = "/imports/" in (graphs[index].get("id") or "")
        return (
            is_module,
            bool(labelled_ids[index] & all_foreign_ids),
            -len(foreign_ids[index] & all_labelled_ids),
        )

    return graphs[min(range(len(graphs)), key=get_sort_key)]


def _infer_node_kind(node: Json, *, is_used: bool, has_types: bool) -> str:
    """Return a key of `_NODE_TYPES`, or "". Older files omit `propertyType`, and the type of subsets and
    synonym types.
    """
    kind: str = (node.get("propertyType") or node.get("type") or "").strip().upper()
    if kind not in (*_NODE_TYPES, "PROPERTY", ""):
        raise ValueError(f"{node['id']} has the unknown type {kind[:40]!r}")
    if kind == "PROPERTY":
        return "OBJECT" if is_used else "ANNOTATION"
    if kind or is_used:
        return kind
    return "ANNOTATION" if has_types else "CLASS"


def _add_node(builder: OboTriplesBuilder, node: Json, kind: str) -> None:
    subject, meta = resolve_id(node["id"]), node.get("meta") or {}
    if kind:
        builder.add_link(subject, TYPE, OWL + _NODE_TYPES[kind])
    texts = [
        (LABEL, node.get("lbl")),
        (OBO_DEFINITION, (meta.get("definition") or {}).get("val")),
        (OWL + "deprecated", "true" if meta.get("deprecated") in (True, "true") else None),
        *((RDFS + "comment", text) for text in _get_list(meta, "comments")),
        *(
            (OBO_IN_OWL + (synonym.get("pred") or "hasRelatedSynonym").rpartition("#")[2], synonym.get("val"))
            for synonym in _get_list(meta, "synonyms")
        ),
    ]
    for predicate, text in texts:
        if text:
            builder.add_value(subject, predicate, text.strip(), None)
    for xref in _get_list(meta, "xrefs"):
        comments = [
            annotation["val"].strip()
            for annotation in _get_list(xref.get("meta") or {}, "basicPropertyValues")
        ]
        builder.add_xref(subject, xref["val"].strip(), comments)
    for entry in _get_list(meta, "basicPropertyValues"):
        predicate, text = resolve_id(entry["pred"]), (entry.get("val") or "").strip()
        builder.declare_annotation_property(predicate)
        # The format does not distinguish IRIs from literals.
        if is_iri(text) and " " not in text:
            builder.add_link(subject, predicate, text)
        elif text:
            builder.add_value(subject, predicate, text, None)


def _iter_edges(graph: Json) -> Iterator[tuple[str, str, str, str]]:
    """Yield each edge and axiom of `graph` as (subject, predicate, object, quantifier of a restriction)."""
    for edge in _get_list(graph, "edges"):
        yield edge.get("subj") or edge["sub"], edge["pred"], edge["obj"], "someValuesFrom"
    for group in _get_list(graph, "equivalentNodesSets"):
        members = _get_list(group, "nodeIds")
        yield from ((members[0], "owl:equivalentClass", member, "") for member in members[1:])
    for axiom in _get_list(graph, "logicalDefinitionAxioms"):
        yield from ((axiom["definedClassId"], "is_a", genus, "") for genus in _get_list(axiom, "genusIds"))
        for restriction in _get_list(axiom, "restrictions"):
            yield (
                axiom["definedClassId"],
                restriction["propertyId"],
                restriction["fillerId"],
                "someValuesFrom",
            )
    for axiom in _get_list(graph, "domainRangeAxioms"):
        for end in ("domain", "range"):
            yield from (
                (axiom["predicateId"], f"rdfs:{end}", name, "") for name in _get_list(axiom, f"{end}ClassIds")
            )
        for edge in _get_list(axiom, "allValuesFromEdges"):
            yield edge["sub"], axiom["predicateId"], edge["obj"], "allValuesFrom"


def _get_list(parent: Json, key: str) -> list[Any]:
    """Return the non-null entries of the optional list `parent[key]`.

    Nulls replace unsupported OWL constructs.
    """
    if not isinstance(items := parent.get(key) or [], list):
        raise TypeError
    return [item for item in items if item is not None]
