"""The modified TransR and its loss (formula 3)."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from melt_plugin.amd.parameters import Parameters
from melt_plugin.amd.triples import Relation
from melt_plugin.preprocess.normalization.words import Words


class TransR(nn.Module):
    """Represents a class by the word vectors of its name.

    Shared words put both graphs in one vector space.
    """

    def __init__(self, words: Words, dimensions: int) -> None:
        super().__init__()
        self._words = words
        self.word_vectors = nn.Parameter(F.normalize(torch.randn(len(words.vocabulary), dimensions)))
        self.projections = nn.Parameter(torch.eye(dimensions).repeat(len(Relation), 1, 1))
        self.translations = nn.Parameter(torch.zeros(len(Relation), dimensions))

    def embed_phrases(self, phrases: Tensor) -> Tensor:
        """Return a unit vector for each of `phrases`: the weighted sum of its word vectors."""
        words, lists = self._words, self._words.lists[phrases]
        _, entry = lists.flatten()
        starts = lists.sizes.cumsum(0) - lists.sizes
        return F.normalize(
            F.embedding_bag(
                words.word[entry],
                self.word_vectors,
                starts,
                mode="sum",
                sparse=True,
                per_sample_weights=words.weight[entry],
            )
        )

    def forward(self, head: Tensor, relation: Tensor, tail: Tensor) -> Tensor:
        """Return the squared norm of c M_r + r - c' M_r for each triple.

        `head` and `tail` are phrase indices.
        """
        return self.score_differences(self.compute_differences(head, tail), relation)

    def compute_differences(self, head: Tensor, tail: Tensor) -> Tensor:
        """Return c - c' for the phrase indices `head` and `tail`."""
        heads, tails = self.embed_phrases(torch.cat([head, tail])).chunk(2)
        return heads - tails

    def score_differences(self, differences: Tensor, relation: Tensor) -> Tensor:
        # Projecting by all three matrices is cheaper than copying one for each triple.
        projected = (differences @ self.projections)[
            relation, torch.arange(len(differences), device=differences.device)
        ]
        return (projected + self.translations[relation]).square().sum(1)


def compute_limit_loss(positive: Tensor, negative: Tensor, parameters: Parameters) -> Tensor:
    """Penalise `positive` scores above `positive_limit` and `negative` scores below `negative_limit`."""
    too_high, too_low = positive - parameters.positive_limit, parameters.negative_limit - negative
    return F.relu(too_high).sum() + parameters.balance * F.relu(too_low).sum()
