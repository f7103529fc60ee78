"""Lists the differences between two versions of an alignment."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from melt_plugin.alignment import Alignment, Correspondence
from melt_plugin.common.io.identifiers import iri_to_id
from melt_plugin.evaluate.assertions import get_assertion

if TYPE_CHECKING:
    from melt_plugin.alignment.staleness import StaleEntity

#: Alignment XML holds 32-bit floats, so another tool's copy of a confidence may differ by this much.
DEFAULT_TOLERANCE = 1e-6


class Change(NamedTuple):
    """One row of a difference. The relation and confidence are None in a version that lacks the pair."""

    #: "added", "removed", "changed", or the state of a `StaleEntity`.
    change: str
    source: str
    source_label: str
    target: str
    target_label: str
    old_relation: str | None
    new_relation: str | None
    old_confidence: float | None
    new_confidence: float | None
    #: What has happened to a stale entity.
    detail: str = ""


def list_changes(
    old: Alignment,
    new: Alignment,
    stale_entities: "Sequence[Mapping[str, StaleEntity]]" = (),
    tolerance: float = DEFAULT_TOLERANCE,
) -> list[Change]:
    """Return the changes sorted by source and target, with a row for each stale entity of a pair.

    A pair has changed if its relation differs, or both versions state confidences that differ by more than
    `tolerance`. `stale_entities` has the result of `find_stale_entities` for the cells of both versions.
    """
    changes = []
    for old_cell, new_cell in _align_versions(old, new):
        row = _build_row(old_cell, new_cell)
        if not (old_cell and new_cell):
            changes.append(row._replace(change="removed" if old_cell else "added"))
        elif row.old_relation != row.new_relation or (
            old_cell.states_confidence()
            and new_cell.states_confidence()
            and abs(old_cell.confidence - new_cell.confidence) > tolerance
        ):
            changes.append(row)
        cell = next(filter(None, (new_cell, old_cell)))
        stale = (
            entities.get(iri)
            for entities, iri in zip(stale_entities, (cell.source, cell.target), strict=False)
        )
        changes += (row._replace(change=entity.state, detail=entity.describe()) for entity in stale if entity)
    return changes


def _align_versions(
    old: Alignment, new: Alignment
) -> Iterator[tuple[Correspondence | None, Correspondence | None]]:
    """Yield the old and new cell of each statement. Of repeated cells, the most confident counts."""
    cells_by_pair: dict[tuple[str, str], tuple[dict[str, Correspondence], ...]] = defaultdict(
        lambda: ({}, {})
    )
    for version, alignment in enumerate((old, new)):
        for cell in sorted(alignment, key=lambda cell: cell.confidence):
            cells_by_pair[cell.source, cell.target][version][_format_relation(cell)] = cell
    for pair in sorted(cells_by_pair):
        old_cells, new_cells = cells_by_pair[pair]
        for relation in sorted(old_cells.keys() & new_cells.keys()):
            yield old_cells.pop(relation), new_cells.pop(relation)
        yield from zip_longest(old_cells.values(), new_cells.values())


def _format_relation(cell: Correspondence) -> str:
    relation, denied = get_assertion(cell)
    return relation if not denied else "%" if relation == "=" else f"not {relation}"


def _build_row(old_cell: Correspondence | None, new_cell: Correspondence | None) -> Change:
    cells = [cell for cell in (new_cell, old_cell) if cell]
    relations = [_format_relation(cell) if cell else None for cell in (old_cell, new_cell)]
    confidences = [
        cell.confidence if cell and cell.states_confidence() else None for cell in (old_cell, new_cell)
    ]
    return Change(
        "changed",
        cells[0].source and iri_to_id(cells[0].source),
        cells[0].source_label or cells[-1].source_label,
        cells[0].target and iri_to_id(cells[0].target),
        cells[0].target_label or cells[-1].target_label,
        relations[0],
        relations[1],
        confidences[0],
        confidences[1],
    )
