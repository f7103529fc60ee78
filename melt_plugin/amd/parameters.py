"""AMD's parameters."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Parameters:
    # The best values in the paper's section 2.1.
    dimensions: int = 200
    rate: float = 0.01
    positive_limit: float = 0.01
    negative_limit: float = 0.5
    nearest: int = 10

    #: The paper uses 10, which gives the same results in 100 times as many steps.
    batch: int = 1000

    # The paper specifies none of the following.
    #: The weight of the negative triples, as in BootEA.
    balance: float = 0.2
    epochs: int = 5
    #: Limits the number of epochs on the largest ontologies.
    most_steps: int = 1000
    #: The minimum word overlap in the baseline. Above 1, only equal names match.
    least_overlap: float = 0.8
    #: The minimum similarity at which the embedding proposes a pair. Above 1, the embedding is not trained.
    least_similarity: float = 0.8
