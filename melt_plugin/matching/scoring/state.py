"""The state that one iteration passes to the next."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import max_by_group
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.preprocess.lexical_resources.substitutions import Substitutions


@dataclass(frozen=True, kw_only=True)
class IterationState:
    features: FeatureTable
    #: What each view adds to each candidate's log-odds.
    contributions: FeatureTable
    #: Each candidate's marginal probability under the one-to-one constraint.
    belief: Tensor
    substitutions: Substitutions
    #: By entity, the mean similarity of its second to fourth nearest names.
    hubness: Tensor
    #: By entity category, the log-odds that an entity of the smaller graph has a counterpart.
    coverage: Tensor
    #: The relative change in belief in the last iteration.
    belief_change: float = 1

    @property
    def pairs(self) -> Pairs:
        return self.features.pairs

    @property
    def log_odds(self) -> Tensor:
        return torch.stack(list(self.contributions.columns.values())).sum(0)

    def compute_max_beliefs(self) -> Tensor:
        """Return each entity's highest belief."""
        entities = torch.cat([self.pairs.source, self.pairs.target])
        return max_by_group(self.belief.repeat(2), entities, len(self.hubness))

    def filter_pairs(self, mask: Tensor) -> "IterationState":
        return replace(
            self,
            features=self.features[mask],
            contributions=self.contributions[mask],
            belief=self.belief[mask],
        )
