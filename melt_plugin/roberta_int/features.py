"""The interaction features that need only the frozen encoder and have no trainable weights."""

from collections.abc import Sequence

import torch
from torch import Tensor

from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import dot_rows
from melt_plugin.matching.views.attribute import AttributeView
from melt_plugin.matching.views.kernels import KERNEL_COUNT
from melt_plugin.matching.views.neighbour import NeighbourView
from melt_plugin.preprocess.encoding.encoder import Encoder
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.task import Task
from melt_plugin.roberta_int.config import TrainingConfig
from melt_plugin.roberta_int.texts import select_entity_texts

#: Pairs per batch, to bound memory and to report progress.
PAIR_BATCH_SIZE = 2**17


class TextVectors:
    """A memoising encoder: each distinct text is encoded once."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._rows: dict[str, int] = {}
        self._table = torch.zeros(0, encoder.width, device=encoder.device)

    def __call__(self, texts: Sequence[str], progress: Progress | None = None) -> Tensor:
        if uncached := sorted({text for text in texts if text not in self._rows}):
            on_progress = (
                (lambda completed: progress("encoding", completed, len(uncached))) if progress else None
            )
            self._table = torch.cat([self._table, self._encoder.encode(uncached, on_progress)])
            self._rows |= {text: row for row, text in enumerate(uncached, len(self._rows))}
        return self._table[[self._rows[text] for text in texts]]


def get_feature_widths(config: TrainingConfig) -> dict[str, int]:
    """Return the feature count of each view in `config` that `Interactions` computes."""
    hop_combinations = 1 if "multi-hop" in config.without else 4
    widths = {"name": 1, "neighbour": hop_combinations * 2 * KERNEL_COUNT, "attribute": 2 * KERNEL_COUNT}
    return {view: width for view, width in widths.items() if view in config.views}


class Interactions:
    def __init__(
        self,
        task: Task,
        names: Names,
        embed: TextVectors,
        config: TrainingConfig,
        progress: Progress | None = None,
    ) -> None:
        self._config, self._progress = config, progress
        texts = select_entity_texts(task, names, descriptions=config.text == "description")
        #: The unit vector of formula 1 for every entity.
        self.vectors = embed(texts, progress)
        neighbours = NeighbourView(
            task,
            self.vectors,
            torch.arange(task.size, device=task.device),
            config.longest,
            masked="relation-mask" not in config.without,
            hops=1 if "multi-hop" in config.without else 2,
        )
        self.neighbours = neighbours.get_first_hop()
        name_texts = select_entity_texts(task, names) if config.text == "description" else texts
        attributes = AttributeView(
            task,
            lambda values: embed(values, progress),
            name_texts.__getitem__,
            config.longest,
            masked="attribute-mask" not in config.without,
            with_name=config.name_value == "yes",
        )
        self._views = {
            "name": self.compute_cosines,
            "neighbour": neighbours.__call__,
            "attribute": attributes.__call__,
        }

    def compute_cosines(self, pairs: Pairs) -> Tensor:
        """Return the name interaction, with shape (len(pairs), 1)."""
        return dot_rows(self.vectors, pairs.source, pairs.target)[:, None]

    def __call__(self, pairs: Pairs) -> dict[str, Tensor]:
        """Return each view's features, with a row for each of `pairs`."""
        features = {}
        for view, width in get_feature_widths(self._config).items():
            features[view] = self.vectors.new_empty(len(pairs), width)
            for start in range(0, len(pairs), PAIR_BATCH_SIZE):
                if self._progress:
                    self._progress(f"{view} interaction", start, len(pairs))
                span = slice(start, start + PAIR_BATCH_SIZE)
                features[view][span] = self._views[view](pairs[span])
        return features
