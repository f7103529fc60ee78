"""Maps the entities of a review's previous match to those of a new one, where their IRIs differ.

An IRI changes if a release spells ids differently, or if rows are identified by their number and have moved.
"""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from itertools import compress

from melt_plugin.common.io.identifiers import LOCAL_ID_NAMESPACE, id_to_iri
from melt_plugin.explain import EvidenceStore
from melt_plugin.explain.orientation import GraphIris
from melt_plugin.graph import Graph, Origin

#: For the source and for the target, the new IRI by old IRI. Unchanged IRIs are omitted.
type Renames = list[dict[str, str]]
#: The texts of each row, by IRI, in the order of the rows.
type _Rows = dict[str, frozenset[str]]


def find_respelled_iris(old_store: EvidenceStore, graph_iris: GraphIris, side: int) -> dict[str, str]:
    """Return the IRIs on `side` of `old_store` that the new graph has in another spelling."""
    old_iris = [iri for (iri,) in old_store.query("SELECT iri FROM entities WHERE side = :side", side=side)]
    return {iri: new for iri in old_iris if (new := graph_iris.resolve_iri(side, iri)) and new != iri}


def find_moved_rows(old_store: EvidenceStore, graph: Graph, side: int, *, by_text: bool) -> dict[str, str]:
    """Return the new IRI of each row on `side` whose id now denotes another row.

    This applies if the ids are the row numbers, or with `by_text` to any ids. A row whose texts have changed
    keeps its id unless `by_text` is set or another row has moved there.
    """
    if not (by_text or _is_numbered(graph)):
        return {}
    old_rows, new_rows = _read_stored_rows(old_store, side), _read_graph_rows(graph)
    old_groups, new_groups = _group_by_texts(old_rows), _group_by_texts(new_rows)
    renames: dict[str, str] = {}
    for texts, old_iris in old_groups.items():
        new_iris = new_groups.get(texts, [])
        # Equal rows keep their order. If there are now more or fewer, those with an unchanged id stay.
        unchanged = set(old_iris) & set(new_iris) if len(old_iris) != len(new_iris) else set()
        renames |= {iri: iri for iri in unchanged}
        moved = ([iri for iri in iris if iri not in unchanged] for iris in (old_iris, new_iris))
        renames |= zip(*moved, strict=False)
    taken_iris = new_rows if by_text else set(renames.values())
    for iri in old_rows.keys() - renames.keys():
        if iri in taken_iris:
            digest = hashlib.sha256(repr(sorted(old_rows[iri])).encode()).hexdigest()
            renames[iri] = f"{iri}-removed-{digest[:6]}"
    return {old: new for old, new in renames.items() if old != new}


def _is_numbered(graph: Graph) -> bool:
    row_iris = {
        iri for iri in compress(graph.iris, graph.matchable.tolist()) if iri.startswith(LOCAL_ID_NAMESPACE)
    }
    return bool(row_iris) and row_iris == {id_to_iri(str(index + 1)) for index in range(len(row_iris))}


def _read_stored_rows(evidence_store: EvidenceStore, side: int) -> _Rows:
    sql = """SELECT iri, text FROM entities JOIN names ON entity = id WHERE side = :side AND origin = 'label'
        UNION ALL SELECT iri, text FROM entities JOIN attributes ON entity = id WHERE side = :side
        UNION ALL SELECT iri, label FROM entities WHERE side = :side AND state = 'missing'"""
    return _collect_rows(list(evidence_store.query(sql, side=side)))


def _read_graph_rows(graph: Graph) -> _Rows:
    labels = graph.names[graph.names[:, 1] == Origin.LABEL]
    rows = [*labels.tolist(), *graph.attributes.tolist()]
    return _collect_rows([(graph.iris[row[0]], graph.texts[row[2]]) for row in rows])


def _collect_rows(texts: list[tuple[str, str]]) -> _Rows:
    rows = defaultdict(set)
    # Sorting by length first puts row 9 before row 10.
    for iri, text in sorted(texts, key=lambda item: (len(item[0]), item[0])):
        if iri.startswith(LOCAL_ID_NAMESPACE):
            rows[iri].add(text)
    return {iri: frozenset(row) for iri, row in rows.items()}


def _group_by_texts(rows: Mapping[str, frozenset[str]]) -> dict[frozenset[str], list[str]]:
    groups = defaultdict(list)
    for iri, texts in rows.items():
        groups[texts].append(iri)
    return groups
