"""The inputs of views: the fixed context of a task, and the beliefs of one iteration."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol, Self

import torch
from torch import Tensor

from melt_plugin.common.view_registry import Mechanisms
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import rank_by_group
from melt_plugin.matching.linkage.table_linking import TableLinks
from melt_plugin.matching.retrieval.background_graph import BackgroundGraph
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.matching.word_model.inputs import Featurizer
from melt_plugin.matching.word_model.network import Network
from melt_plugin.preprocess.encoding.vectors import TaskVectors
from melt_plugin.preprocess.lexical_resources.substitutions import Substitutions
from melt_plugin.preprocess.normalization.names import ENGLISH, Names
from melt_plugin.preprocess.normalization.words import Words
from melt_plugin.preprocess.task import EntityCategory, Task


class PairScorer(Protocol):
    """The interface of a trained model in the pipeline."""

    def score_pairs(self, task: Task, names: Names, pairs: Pairs) -> Tensor:
        """Return each pair's match probability."""


@dataclass(frozen=True)
class _Memoizer:
    _results: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def get_cached[T](self, derive: Callable[[Self], T]) -> T:
        """Return `derive(self)`, computed once and shared by all views."""
        if derive not in self._results:
            self._results[derive] = derive(self)
        result: T = self._results[derive]
        return result

    def clear_cache(self) -> None:
        """Drop the results of `get_cached`, whose references to this object keep it from being freed."""
        self._results.clear()


@dataclass(frozen=True, kw_only=True)
class NameContext(_Memoizer):
    """The inputs of the features that compare only names."""

    names: Names
    words: Words
    is_english: bool
    reader: Featurizer
    network: Network
    mechanisms: Mechanisms = field(default_factory=Mechanisms)
    #: The factor on a name's reliability when two entities share it as an acronym.
    acronym_reliability: float = 1

    def has_proper_names(self, entities: Tensor) -> Tensor:
        """Return a mask of the `entities` whose names are the same in every language."""
        return torch.zeros_like(entities, dtype=torch.bool)


@dataclass(frozen=True, kw_only=True)
class ViewContext(NameContext):
    task: Task
    anchors: Pairs
    #: The pairs that have a name with the same words.
    equal_name_pairs: Pairs
    #: Vectors of the English names if `is_english`, and otherwise of all names.
    vectors: TaskVectors
    #: If `is_english`, the vectors for pairs in which an entity has no English name.
    multilingual_vectors: TaskVectors | None
    #: The pairs that a thesaurus or a background graph links, and the name similarity that this implies.
    bridged_pairs: Pairs
    bridge_similarity: Tensor
    background_graphs: Sequence[BackgroundGraph] = ()
    scorer: PairScorer | None
    #: If both graphs are tables, their records' final scores. The views then score only the other entities.
    table_links: TableLinks | None = None
    #: The names of the enabled views.
    views: Sequence[str]
    #: The number of candidates per entity retrieved by name vectors.
    candidate_count: int
    #: Whether the transformer reads every selected pair, without a budget.
    encode_all: bool = False

    @property
    def vector_sets(self) -> list[tuple[TaskVectors, bool]]:
        """Each set of vectors, and whether it is for cross-lingual pairs."""
        return [
            (self.vectors, not self.is_english),
            *([(self.multilingual_vectors, True)] if self.multilingual_vectors else []),
        ]

    def has_proper_names(self, entities: Tensor) -> Tensor:
        return self.task.category[entities] == EntityCategory.INSTANCE

    def needs_translation(self, pairs: Pairs) -> Tensor:
        if self.multilingual_vectors is None:
            return torch.full_like(pairs.codes, not self.is_english, dtype=torch.bool)
        return self._lacks_english_name[pairs.source] | self._lacks_english_name[pairs.target]

    def compute_flatness(self, pairs: Pairs) -> Tensor:
        """Return 1 for pairs from a flat list of names, and 0 where both entities have structure."""
        return 1 - self._structuredness[pairs.source] * self._structuredness[pairs.target]

    @cached_property
    def _structuredness(self) -> Tensor:
        """By entity, 1 if it or most of its graph's entities have edges other than one to a root, else 0."""
        task, edges = self.task, self.task.edges
        owner, other = (end[edges.role & 1 == 0] for end in (edges.owner, edges.other))
        structuredness = (edges.lists.sizes > 1).index_fill_(0, owner[torch.isin(other, owner)], True).float()
        for side, category in zip(
            structuredness.tensor_split([task.target_offset]),
            task.category.tensor_split([task.target_offset]),
            strict=True,
        ):
            side.clamp_(min=side[category >= 0].mean().nan_to_num().round())
        return structuredness

    @cached_property
    def _lacks_english_name(self) -> Tensor:
        return torch.bincount(self.names.owner[self.names.language <= ENGLISH], minlength=self.task.size) == 0


@dataclass(frozen=True, kw_only=True)
class Iteration(_Memoizer):
    context: ViewContext
    #: The features of the current candidates.
    features: FeatureTable
    #: The matched pairs, including seeds, and the belief of each.
    matched: Pairs
    belief: Tensor
    #: A mask of the entities that may get new candidates.
    query_mask: Tensor
    #: Word substitutions learned from the names and the matched pairs.
    substitutions: Substitutions
    #: By entity, the mean similarity of its second to fourth nearest names.
    hubness: Tensor
    #: Whether the pairs were selected for reranking, which may use the transformer.
    is_reranking: bool = False


#: A pair is uncertain if its belief is more than this from both 0 and 1.
_UNCERTAINTY_MARGIN = 0.05


@dataclass(frozen=True)
class RerankingState:
    """The candidates' scores at the start of reranking."""

    features: FeatureTable
    log_odds: Tensor
    belief: Tensor
    #: `log_odds`, lowered by the belief of the pair's strongest competitor.
    adjusted_log_odds: Tensor

    @property
    def is_plausible(self) -> Tensor:
        return self.belief > _UNCERTAINTY_MARGIN

    @property
    def is_uncertain(self) -> Tensor:
        return torch.logical_and(self.is_plausible, self.belief < 1 - _UNCERTAINTY_MARGIN)

    @staticmethod
    def mask_highest(priority: Tensor, eligible: Tensor, budget: float | Tensor) -> Tensor:
        """Return a mask of the `budget` pairs of highest `priority` in the mask `eligible`."""
        return eligible & (rank_by_group(priority, eligible.long()) < budget)
