"""Builds a `Graph` from parsed triples."""

import logging

import numpy as np

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.identifiers import LOCAL_ID_NAMESPACE
from melt_plugin.common.io.namespaces import OWL, RDFS
from melt_plugin.common.io.table import NO_OPTIONS, TableOptions
from melt_plugin.graph import vocabulary as v
from melt_plugin.graph.annotations import AnnotationCollector
from melt_plugin.graph.axioms import extract_axioms
from melt_plugin.graph.content_detection import is_alignment
from melt_plugin.graph.kinds import (
    find_deprecated_nodes,
    find_excluded_nodes,
    find_metadata_nodes,
    find_subject_nodes,
    infer_node_kinds,
)
from melt_plugin.graph.model import Graph, Ids, Kind
from melt_plugin.graph.parsing import GraphInput, read_triples
from melt_plugin.graph.parsing.document import create_not_a_graph_error
from melt_plugin.graph.parsing.triples import Triples
from melt_plugin.graph.relational_ops import deduplicate_rows, filter_by_subject, stack_columns
from melt_plugin.graph.relations import extract_facts, extract_replacements, extract_schema_edges
from melt_plugin.graph.statements import StatementIndex
from melt_plugin.graph.xref_qualifiers import merge_references

log = logging.getLogger(__name__)


def load_graph(
    source: GraphInput,
    *,
    label: str | None = None,
    max_bytes: int | None = None,
    follow_imports: bool = False,
    table_options: TableOptions = NO_OPTIONS,
) -> Graph:
    """Read a file, a DataFrame, an rdflib graph or an owlready2 ontology.

    `label` names the input in messages, and `max_bytes` limits its decompressed size. `follow_imports` adds
    the local files listed in an adjacent catalog-v001.xml; never set it for an upload. `table_options`
    chooses the sheet and the columns of a table.
    """
    return build_graph(
        read_triples(
            source,
            label=label,
            max_bytes=max_bytes,
            follow_imports=follow_imports,
            table_options=table_options,
        )
    )


def build_graph(triples: Triples) -> Graph:
    """Build a graph. Raises InputError if `triples` is an alignment or has no matchable entity."""
    statements = StatementIndex(triples)
    if is_alignment(statements):
        raise create_not_a_graph_error(triples.label)
    for imported in statements.get_iris(statements.get_links(OWL + "imports")[:, 1]):
        log.info("%s imports %s, which is not fetched", triples.label, imported)

    kinds = infer_node_kinds(statements)
    is_deprecated = find_deprecated_nodes(statements)
    is_excluded = find_excluded_nodes(statements, is_deprecated)
    links, values = extract_facts(statements, is_deprecated)
    replacement_rows = extract_replacements(statements, is_deprecated)
    edges = np.concatenate([extract_schema_edges(statements), links])
    is_subject = find_subject_nodes(statements)
    # A term that is only referenced as an equivalent belongs to another graph, possibly the one to be
    # matched.
    is_external = statements.mask_nodes(statements.get_links(*v.REFERENCES, *v.EQUIVALENCES)) & ~is_subject
    is_non_equivalence = edges[:, 1] != statements.ids[v.EQUIVALENT]
    is_external &= ~statements.mask_nodes(edges[is_non_equivalence], values[:, 1], replacement_rows)
    is_entity = ~statements.is_blank & (
        statements.is_built_in | ~find_metadata_nodes(statements, kinds) & ~is_external
    )
    # Datatypes in ranges are the only built-in tails that discriminate between entities.
    informative = ~statements.is_built_in[edges[:, 2]] | (
        (edges[:, 1] == statements.ids[v.RANGE])
        & ~statements.mask_iris(OWL + "Thing", RDFS + "Resource")[edges[:, 2]]
    )
    edge_mask = is_entity[edges].all(axis=1) & informative & (edges[:, 0] != edges[:, 2])
    edges = edges[edge_mask]
    values = values[is_entity[values[:, :2]].all(axis=1)]

    described = is_subject & is_entity & ~is_excluded
    # An undeclared predicate is matchable if it describes instances; otherwise it is treated as metadata.
    predicates = [filter_by_subject(kinds == Kind.INSTANCE, rows)[:, 1] for rows in (edges, values)]
    is_annotation = statements.mask_nodes(statements.get_instances(OWL + "AnnotationProperty"))
    is_mention = is_annotation[edges[:, 1]] | (edges[:, 1] == statements.ids[v.EQUIVALENT])
    uses_tail = (kinds[edges[:, 0]] == Kind.INSTANCE) | (kinds[edges[:, 2]] != Kind.INSTANCE)
    in_use = statements.mask_nodes(edges[~is_mention, 0], edges[uses_tail & ~is_mention, 2], *predicates)
    matchable = (described | in_use) & ~is_excluded & ~is_annotation
    if not (matchable | described).any():
        raise InputError(
            f"{triples.label}: it describes no class, property, concept or instance that can be matched; "
            "give the file that contains the terms themselves, since imports are not fetched"
        )

    order = np.array(
        sorted(np.flatnonzero(is_entity).tolist(), key=statements.nodes.__getitem__), dtype=np.int32
    )
    annotations = AnnotationCollector(statements)
    # Term list ids are not used as names: two unrelated tables may both use the ids A, B, C.
    nodes_with_iri_names = order[
        [not statements.nodes[node].startswith(LOCAL_ID_NAMESPACE) for node in order.tolist()]
    ]
    names, attributes, references = (
        filter_by_subject(is_entity, rows)
        for rows in (
            annotations.collect_names(nodes_with_iri_names),
            np.concatenate([values, annotations.collect_definitions()]),
            annotations.collect_references(),
        )
    )
    texts, text_ids = _compact_strings(annotations.texts, names[:, 2], attributes[:, 2], references[:, 1])
    languages, language_ids = _compact_strings(annotations.languages, names[:, 3])
    # Later stages break ties by id. Sorting by name first makes that independent of opaque IRIs.
    first_name = np.full(len(statements.nodes), np.iinfo(np.int64).max)
    np.minimum.at(first_name, names[:, 0], names[:, 1].astype(np.int64) << 32 | text_ids[names[:, 2]])
    name_order = np.argsort(first_name[order], kind="stable")
    order = order[name_order]
    entity_ids = np.full(len(statements.nodes), -1, dtype=np.int32)
    entity_ids[order] = np.arange(len(order))
    return Graph(
        label=triples.label,
        iri=min(statements.get_iris(statements.get_instances(OWL + "Ontology")), default=None),
        iris=[statements.nodes[node] for node in order.tolist()],
        texts=texts,
        languages=languages,
        kinds=kinds[order],
        matchable=matchable[order],
        described=described[order],
        barred=is_excluded[order],
        deprecated_iris=frozenset(statements.nodes[node] for node in order[is_deprecated[order]].tolist()),
        names=deduplicate_rows(
            stack_columns(
                entity_ids[names[:, 0]], names[:, 1], text_ids[names[:, 2]], language_ids[names[:, 3]]
            )
        ),
        edges=deduplicate_rows(entity_ids[edges]),
        attributes=deduplicate_rows(
            stack_columns(
                entity_ids[attributes[:, 0]], entity_ids[attributes[:, 1]], text_ids[attributes[:, 2]]
            )
        ),
        references=merge_references(
            stack_columns(entity_ids[references[:, 0]], text_ids[references[:, 1]], references[:, 2])
        ),
        replacements=deduplicate_rows(entity_ids[replacement_rows[is_entity[replacement_rows].all(axis=1)]]),
        axioms=extract_axioms(statements, entity_ids),
        table=triples.table,
    )


def _compact_strings(strings: list[str], *used_ids: Ids) -> tuple[list[str], Ids]:
    """Return the sorted, distinct `strings` that `used_ids` refer to, and an array from old to new index."""
    old_indices = np.flatnonzero(np.bincount(np.concatenate(used_ids), minlength=1)).tolist()
    index_by_text = {
        text: index for index, text in enumerate(sorted({strings[old_index] for old_index in old_indices}))
    }
    new_indices = np.zeros(len(strings), dtype=np.int32)
    new_indices[old_indices] = [index_by_text[strings[old_index]] for old_index in old_indices]
    return list(index_by_text), new_indices
