"""The scored pairs of a match, and the alignment that is selected from them."""

from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

import torch
from torch import Tensor

from melt_plugin.alignment import Alignment, Correspondence
from melt_plugin.alignment.entity_metadata import add_entity_metadata
from melt_plugin.alignment.provenance import add_provenance
from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.linkage.table_linking import TableLinks
from melt_plugin.matching.scoring.scored_pairs import ScoredPairs
from melt_plugin.matching.scoring.scoring_run import ScoringRun
from melt_plugin.matching.selection.selection import Selection, select_pairs
from melt_plugin.matching.views.context import ViewContext
from melt_plugin.pipeline.plan import Plan
from melt_plugin.pipeline.result import generate_equivalences
from melt_plugin.pipeline.scope import find_requested_entities
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.words import Words
from melt_plugin.preprocess.task import Task
from melt_plugin.preprocess.task.constraints import Constraints


@dataclass(frozen=True)
class Analysis:
    task: Task
    constraints: Constraints
    plan: Plan
    scored_pairs: ScoredPairs
    #: None for a partitioned match, in which each partition has its own.
    names: Names | None = None
    words: Words | None = None
    #: The views' input. None for a partitioned match and for AMD.
    context: ViewContext | None = None
    #: The scoring run, before any judge was queried.
    scoring_run: ScoringRun | None = None
    #: The records and their paired columns, if both inputs are tables.
    table_links: TableLinks | None = None

    def get_result(self, progress: Progress) -> "Alignment | Analysis":
        """Select the alignment. Return it, or this analysis if `plan.keep_evidence` is set."""
        progress("selecting", 0, 1)
        alignment = self.alignment
        return self if self.plan.keep_evidence else alignment

    @cached_property
    def selection(self) -> Selection:
        return select_pairs(self.task, self.scored_pairs, self.constraints, self.plan.policy)

    @cached_property
    def alignment(self) -> Alignment:
        task, constraints, pairs = self.task, self.constraints, self.selection.pairs
        is_seed = pairs.is_in(constraints.seeds)
        is_allowed = ~task.excluded[pairs.source] & ~task.excluded[pairs.target]
        is_returned = is_allowed & torch.where(is_seed, self.plan.return_seeds, self.mask_requested(pairs))
        confidence = self.selection.confidence[is_returned]
        cells = sorted(
            generate_equivalences(task, pairs[is_returned], confidence, self.scored_pairs.views),
            key=attrgetter("source", "target"),
        )
        if self.plan.subsumption and self.names and self.words:
            subsumptions = Alignment(self._find_subsumptions(self.names, self.words))
            cells += add_entity_metadata(subsumptions, *task.graphs)
        counts = {
            "shared IRIs": int((is_returned & pairs.is_in(constraints.shared_iri_pairs)).sum()),
            "seeds": int((is_returned & is_seed).sum()),
            "unknown seeds": constraints.unknown_seed_count,
            "deprecated or excluded seeds": int((is_seed & ~is_allowed).sum()),
            "removed by repair": len(self.selection.conflicts),
        }
        alignment = Alignment(cells, task.source.iri, task.target.iri, counts)
        return add_provenance(alignment, constraints.seed_alignment, self.plan.metadata)

    def mask_requested(self, pairs: Pairs) -> Tensor:
        """Return a mask of the `pairs` that pass the plan's scope filters and `rescore`."""
        is_candidate = pairs.is_in(self.constraints.candidates) | (not self.plan.rescore)
        return self._is_requested[pairs.source] & self._is_requested[pairs.target] & is_candidate

    @cached_property
    def _is_requested(self) -> Tensor:
        return find_requested_entities(self.task, self.plan)

    def _find_subsumptions(self, names: Names, words: Words) -> list[Correspondence]:
        from melt_plugin.pipeline.subsumption import list_subsumptions

        cells = list_subsumptions(
            self.task, names, words, self.context, self.selection, self.constraints, self._is_requested
        )
        return [cell for cell in cells if cell.confidence >= (self.plan.policy.threshold or 0)]
