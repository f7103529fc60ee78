"""The interaction model's learned part (formula 8)."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor, nn

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.scoring.calibration import score_to_probability
from melt_plugin.roberta_int import attention
from melt_plugin.roberta_int.config import TrainingConfig
from melt_plugin.roberta_int.features import PAIR_BATCH_SIZE, Interactions, get_feature_widths


@dataclass(frozen=True)
class Examples:
    """Pairs with their features, computed once and shared by all scorers."""

    interactions: Interactions
    pairs: Pairs
    features: dict[str, Tensor]

    @classmethod
    def from_pairs(cls, interactions: Interactions, pairs: Pairs) -> Self:
        return cls(interactions, pairs, interactions(pairs))


class Scorer(nn.Module):
    """Combines the views' features into a similarity; higher means more similar."""

    shift: Tensor
    scale: Tensor
    #: The slope and the offset that turn a similarity into log odds.
    calibration: Tensor

    def __init__(self, config: TrainingConfig, width: int) -> None:
        super().__init__()
        widths = get_feature_widths(config)
        self._views, fixed_width = list(widths), sum(widths.values())
        self.attention = attention.AttentionView(width, config.heads) if "attention" in config.views else None
        input_width = fixed_width + (attention.FEATURE_COUNT if self.attention else 0)
        self.mlp = nn.Sequential(
            nn.Linear(input_width, config.hidden), nn.ReLU(), nn.Linear(config.hidden, 1)
        )
        self.register_buffer("shift", torch.zeros(fixed_width))
        self.register_buffer("scale", torch.ones(fixed_width))
        self.register_buffer("calibration", torch.tensor([1.0, 0.0]))

    def fit_standardisation(self, examples: Examples) -> None:
        """Set `shift` and `scale` from `examples`. A feature that is constant in them gets a scale of 0."""
        start = 0
        for view in self._views:
            std_dev, mean = torch.std_mean(examples.features[view], dim=0, correction=0)
            span = slice(start, start + len(mean))
            # A view's kernels share one scale; otherwise a rarely active kernel would dominate when it is
            # active.
            self.shift[span] = mean
            self.scale[span] = torch.where(std_dev > 1e-6, 1 / std_dev.norm(), 0)
            start = span.stop

    def forward(self, examples: Examples, rows: Tensor) -> Tensor:
        interactions, pairs = examples.interactions, examples.pairs[rows]
        columns = [
            self.shift.new_zeros(len(rows), 0),
            *(examples.features[view][rows] for view in self._views),
        ]
        features = (torch.cat(columns, dim=1) - self.shift) * self.scale
        if self.attention:
            attended = self.attention(
                interactions.vectors, interactions.neighbours, pairs.source, pairs.target
            )
            features = torch.cat([features, attended], dim=1)
        scores: Tensor = self.mlp(features)[:, 0]
        return scores

    @torch.no_grad()
    def compute_similarities(self, examples: Examples) -> Tensor:
        rows = torch.arange(len(examples.pairs), device=self.shift.device)
        return torch.cat([self(examples, batch) for batch in torch.split(rows, PAIR_BATCH_SIZE)])

    def compute_probabilities(self, examples: Examples) -> Tensor:
        return score_to_probability(self.compute_similarities(examples), *self.calibration)
