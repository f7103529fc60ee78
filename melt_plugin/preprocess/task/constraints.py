"""Constraints known before matching: the caller's seeds and candidates, and shared IRIs."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

import torch
from torch import Tensor

from melt_plugin.alignment import Alignment, Correspondence
from melt_plugin.common.io.identifiers import DEFAULT_BASE, iri_to_id
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.preprocess.task import Task

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Constraints:
    seeds: Pairs
    forbidden: Pairs
    #: Pairs to score, whether or not retrieval finds them.
    candidates: Pairs
    #: Pairs with the same IRI in both graphs, except those overridden by a seed or a forbidden pair.
    shared_iri_pairs: Pairs
    #: The number of seeds that name an entity missing from the graphs.
    unknown_seed_count: int
    #: The original seed alignment, with its authors and justifications.
    seed_alignment: Alignment = field(default_factory=Alignment)

    @property
    def fixed(self) -> Pairs:
        return self.seeds | self.shared_iri_pairs

    def get_unmatched_mask(self, task: Task) -> Tensor:
        """Return a mask of the matchable entities that are in no seed."""
        unmatched = task.category >= 0
        unmatched[self.seeds.source] = unmatched[self.seeds.target] = False
        return unmatched


def build_constraints(task: Task, seeds: Alignment, candidates: Alignment) -> Constraints:
    seed_pairs, unknown_count = _resolve_pairs(
        task, (cell for cell in seeds if cell.relation == "="), "seeds"
    )
    forbidden, _ = _resolve_pairs(task, (cell for cell in seeds if cell.relation == "%"), "forbidden pairs")
    candidate_pairs, _ = _resolve_pairs(
        task, (cell for cell in candidates if cell.relation == "="), "candidates"
    )
    seed_pairs = seed_pairs[~seed_pairs.is_in(forbidden)]
    shared = task.shared_iri_pairs
    seeded = torch.isin(shared.source, seed_pairs.source) | torch.isin(shared.target, seed_pairs.target)
    return Constraints(
        seed_pairs,
        forbidden,
        candidate_pairs,
        shared[~seeded & ~shared.is_in(forbidden)],
        unknown_count,
        seeds,
    )


def _resolve_pairs(task: Task, cells: Iterable[Correspondence], description: str) -> tuple[Pairs, int]:
    """Return `cells` as pairs, accepting either orientation, and number of cells with an unknown entity."""
    resolved, unknown, reversed_count = [], [], 0
    # An id such as 3 is local to its input. If both inputs use the same ids, a cell cannot be reversed
    # safely.
    has_shared_ids = cache(
        lambda: any(_is_local(iri) and task.find_entity(1, iri) is not None for iri in task.source.iris)
    )
    for cell in cells:
        pair = task.find_entity(0, cell.source), task.find_entity(1, cell.target)
        if None in pair and not ((_is_local(cell.source) or _is_local(cell.target)) and has_shared_ids()):
            pair = task.find_entity(0, cell.target), task.find_entity(1, cell.source)
            reversed_count += None not in pair
        if None in pair:
            unknown.append(cell)
        else:
            resolved.append(pair)
    if reversed_count:
        log.info("%s given target first, and read the other way round: %d", description, reversed_count)
    if unknown:
        message = "%s left out, because they name an entity that the graphs lack: %d, such as %s = %s"
        log.warning(
            message, description, len(unknown), iri_to_id(unknown[0].source), iri_to_id(unknown[0].target)
        )
    return Pairs.from_ids(*task.make_tensor(resolved).reshape(-1, 2).T), len(unknown)


def _is_local(iri: str) -> bool:
    return iri.startswith(DEFAULT_BASE)
