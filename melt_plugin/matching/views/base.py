"""The `View` protocol and view loading."""

from enum import Flag, auto
from pkgutil import resolve_name
from typing import ClassVar, Protocol

from torch import Tensor

from melt_plugin.common.view_registry import VIEWS
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.views.context import Iteration, RerankingState, ViewContext
from melt_plugin.matching.views.feature_table import FeatureTable

#: The number of candidates per entity from each kind of shared key.
CANDIDATES_PER_KEY_KIND = 4


class Phase(Flag):
    """The phases in which a view computes a pair's features."""

    #: Once, when the pair becomes a candidate.
    ON_ADMISSION = auto()
    EACH_ITERATION = auto()
    #: In reranking, before word substitutions are relearned, if the view selects the pair.
    SCREENING = auto()
    #: In reranking, after word substitutions are relearned, if the view selects the pair.
    RERANKING = auto()


class View(Protocol):
    """Computes one group of features for pairs. `view_registry.VIEWS` registers its name and caption.

    The column with the view's name is its score, from 0 to 1, which alignments report. Other columns are
    named `name.suffix`. `parameters.WEIGHTS` says what each column adds to the log-odds.
    """

    phases: ClassVar[Phase] = Phase.EACH_ITERATION
    context: ViewContext

    def __init__(self, context: ViewContext) -> None:
        self.context = context

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        """Return the features of `pairs`, or of the subset that the view applies to."""

    def retrieve_candidates(self, unmatched: Tensor) -> Pairs:
        """Return initial candidates among the entities in the mask `unmatched`."""
        return self.context.task.shared_iri_pairs[:0]

    def propose_candidates(self, iteration: Iteration) -> Pairs:
        """Return candidates derived from `iteration.matched`."""
        return iteration.matched[:0]

    def select_for_reranking(self, reranking_state: RerankingState) -> Tensor:
        """Return a mask of the candidates to rerank."""
        return reranking_state.is_uncertain


def load_views(context: ViewContext) -> list[View]:
    """Return the enabled views. A class registered under several names is instantiated once."""
    paths = dict.fromkeys(spec.class_path for spec in VIEWS if spec.name in context.views)
    return [resolve_name(f"{__package__}.{path}")(context) for path in paths if path]
