"""Candidate pairs with their scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.views.feature_table import FeatureTable


@dataclass(frozen=True)
class ScoredPairs:
    confidence: Tensor
    #: Each view's own score, from 0 to 1.
    views: FeatureTable
    #: The contribution of each view, and of the bias, to the pair's log-odds before competitors are
    #: considered.
    contributions: FeatureTable

    @property
    def pairs(self) -> Pairs:
        return self.views.pairs

    def __getitem__(self, mask: Tensor) -> "ScoredPairs":
        return ScoredPairs(self.confidence[mask], self.views[mask], self.contributions[mask])

    @staticmethod
    def concatenate(results: Sequence["ScoredPairs"]) -> "ScoredPairs":
        """Concatenate `results`, whose pair sets must be disjoint."""
        order = torch.cat([result.pairs.codes for result in results]).argsort(stable=True)
        return ScoredPairs(
            torch.cat([result.confidence for result in results])[order],
            FeatureTable.concatenate(*(result.views for result in results)),
            FeatureTable.concatenate(*(result.contributions for result in results)),
        )
