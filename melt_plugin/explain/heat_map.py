"""Which neighbours of two entities are matched with each other."""

import json

from melt_plugin.explain.evidence_store import EvidenceStore
from melt_plugin.explain.model import HeatMap, HeatMapCell, Neighbour
from melt_plugin.explain.profile import get_values
from melt_plugin.explain.schema import MATCHED

#: The maximum number of rows, and of columns.
_MAX_NEIGHBOURS = 10


def build_heat_map(evidence_store: EvidenceStore, source: int, target: int) -> HeatMap:
    """Return the heat map of both entities' neighbours, sorted so that matches form a diagonal."""
    neighbours = [_get_neighbours(evidence_store, entity) for entity in (source, target)]
    sql = f"""SELECT source, target, {MATCHED} AS matched,
            CASE verdict WHEN 'accepted' THEN 1 WHEN 'rejected' THEN 0 ELSE confidence END AS heat
        FROM pairs WHERE source IN (SELECT value FROM json_each(:sources)) AND relation = '='
            AND (verdict NOT NULL OR NOT denied) AND heat NOT NULL
        ORDER BY matched DESC, heat DESC"""
    scored_rows = [
        row
        for row in evidence_store.query(sql, sources=json.dumps(list(neighbours[0])))
        if row[1] in neighbours[1]
    ]
    axes = [
        list(dict.fromkeys([*(row[side] for row in scored_rows), *neighbours[side]]))[:_MAX_NEIGHBOURS]
        for side in (0, 1)
    ]
    rows, columns = ([neighbours[side][entity] for entity in axes[side]] for side in (0, 1))
    cells = [
        HeatMapCell(axes[0].index(left), axes[1].index(right), confidence, bool(matched))
        for left, right, matched, confidence in scored_rows
        if left in axes[0] and right in axes[1]
    ]
    return HeatMap(rows, columns, cells)


def _get_neighbours(evidence_store: EvidenceStore, entity: int) -> dict[int, Neighbour]:
    """Return the neighbours of `entity` by id, each in its first role."""
    neighbours: dict[int, Neighbour] = {}
    for value in get_values(evidence_store, entity):
        # Disjointness with the same class is not evidence; the matcher ignores it too.
        if value.neighbour is not None and value.name != "disjoint with":
            neighbours.setdefault(value.neighbour, Neighbour(value.text, value.name))
    return neighbours
