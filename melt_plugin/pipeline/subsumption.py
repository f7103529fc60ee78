"""The further correspondences of a match with `subsumption`."""

import torch
from torch import Tensor

from melt_plugin.alignment import Correspondence
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.scoring.subsumption_scores import SubsumptionScores
from melt_plugin.matching.selection.selection import Selection
from melt_plugin.matching.selection.subsumption import NAME_CONFIDENCE, find_subsumptions, select_top_rows
from melt_plugin.matching.views.context import ViewContext
from melt_plugin.matching.views.taxonomy import Taxonomy
from melt_plugin.pipeline.result import round_confidence
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.words import Words
from melt_plugin.preprocess.task import Task
from melt_plugin.preprocess.task.constraints import Constraints


def list_subsumptions(
    task: Task,
    names: Names,
    words: Words,
    context: ViewContext | None,
    selection: Selection,
    constraints: Constraints,
    is_requested: Tensor,
) -> list[Correspondence]:
    """Return the correspondences between entities in the mask `is_requested` that `selection` lacks."""
    matched, confidence, scores, predicted = selection.pairs, selection.confidence, None, None
    if context is not None and (taxonomy := Taxonomy.from_context(context)).spans_both_graphs(
        task.target_offset
    ):
        scores = SubsumptionScores(context, taxonomy, matched, constraints.forbidden)
        equivalences, probability = scores.find_equivalences()
        is_new = task.are_compatible(equivalences) & ~torch.isin(
            equivalences.codes, task.make_tensor(list(selection.conflicts))
        )
        matched = matched | equivalences[is_new]
        confidence = selection.pairs.reindex_values(confidence, matched).maximum(
            equivalences.reindex_values(probability, matched)
        )
        predicted = scores.predict_subsumptions()
    pairs, narrower, values = find_subsumptions(task, names, words, matched, confidence, predicted)

    def mask_allowed(candidates: Pairs) -> Tensor:
        return (
            is_requested[candidates.source]
            & is_requested[candidates.target]
            & ~candidates.is_in(constraints.forbidden)
        )

    keep, utility = mask_allowed(pairs), values
    if scores is not None and predicted is not None:
        keep &= ~(narrower & (values <= NAME_CONFIDENCE) & scores.mask_misplaced(pairs))
        utility = values + predicted[0].reindex_values(predicted[2], pairs)
    keep &= select_top_rows(task, pairs, utility.masked_fill(~keep, -torch.inf), matched)
    is_added = ~matched.is_in(selection.pairs) & mask_allowed(matched)
    relations = ["="] * int(is_added.sum()) + ["<" if flag else ">" for flag in narrower[keep].tolist()]
    rows = Pairs(torch.cat([matched.codes[is_added], pairs.codes[keep]]))
    columns = (
        rows.source.tolist(),
        rows.target.tolist(),
        torch.cat([confidence[is_added], values[keep]]).tolist(),
    )
    return [
        Correspondence(task.iris[source], task.iris[target], relation, round_confidence(value))
        for relation, source, target, value in zip(relations, *columns, strict=True)
    ]
