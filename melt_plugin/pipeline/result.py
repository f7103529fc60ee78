"""Converts scored pairs to correspondences."""

from collections.abc import Iterator
from math import isnan

import torch
from torch import Tensor

from melt_plugin.alignment import Correspondence
from melt_plugin.alignment.entity_metadata import get_pair_kind, iter_labels_and_kinds
from melt_plugin.alignment.provenance import JUSTIFICATION
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.views.feature_table import UNKNOWN, FeatureTable
from melt_plugin.preprocess.task import Task

#: Scores are rounded so that the output does not depend on a device's summation order.
SCORE_DIGITS = 4


def round_confidence(confidence: float) -> float:
    """Round to `SCORE_DIGITS` significant digits, which preserves the order of low confidences."""
    return float(f"{confidence:.{SCORE_DIGITS}g}")


def generate_equivalences(
    task: Task, pairs: Pairs, confidence: Tensor, views: FeatureTable
) -> Iterator[Correspondence]:
    entity_ids = pairs.source.tolist(), (pairs.target - task.target_offset).tolist()
    columns = [
        _round_view_scores(views.pairs.reindex_values(view, pairs, UNKNOWN))
        for view in views.columns.values()
    ]
    entity_metadata = map(iter_labels_and_kinds, task.graphs, entity_ids)
    for source, target, source_metadata, target_metadata, value, *scores in zip(
        *entity_ids, *entity_metadata, confidence.tolist(), *columns, strict=True
    ):
        yield Correspondence(
            task.source.iris[source],
            task.target.iris[target],
            "=",
            round_confidence(value),
            {name: score for name, score in zip(views.columns, scores, strict=True) if not isnan(score)},
            source_label=source_metadata[0],
            target_label=target_metadata[0],
            kind=get_pair_kind(source_metadata[1], target_metadata[1]),
            justification=JUSTIFICATION,
        )


def _round_view_scores(view: Tensor) -> Iterator[float]:
    """Yield the rounded scores of `view`. Equal ones share one object: a large alignment has millions."""
    distinct, inverse_indices = (
        view.double().round(decimals=SCORE_DIGITS).nan_to_num(torch.inf).unique(return_inverse=True)
    )
    return map(
        distinct.masked_fill(distinct == torch.inf, UNKNOWN).tolist().__getitem__, inverse_indices.tolist()
    )
