"""A learned correction to the default view weights."""

from collections.abc import Mapping
from dataclasses import dataclass

from torch import Tensor

from melt_plugin.matching.views.feature_table import FeatureTable


@dataclass(frozen=True)
class Correction:
    #: The entity category that the correction was fitted on. It applies to no other.
    family: int
    #: By view name, the log-odds added per unit of that view's contribution.
    weights: Mapping[str, float]
    offset: float

    def apply_to(self, contributions: FeatureTable, category: Tensor) -> FeatureTable:
        """Return `contributions` with the correction added to `trained`. `category` is indexed by entity."""
        change = sum(
            (weight * contributions.get_column(name, 0) for name, weight in self.weights.items()), self.offset
        )
        trained = (
            contributions.get_column("trained", 0)
            + (category[contributions.pairs.source] == self.family) * change
        )
        return contributions.update_columns(FeatureTable(contributions.pairs, {"trained": trained}))
