"""The fraction of cross-references that two entities have in common."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import sum_by_group
from melt_plugin.graph import Exactness
from melt_plugin.matching.scoring.parameters import OVERLAP
from melt_plugin.matching.scoring.reweighting import estimate_rate
from melt_plugin.matching.views.base import CANDIDATES_PER_KEY_KIND, Phase, View
from melt_plugin.matching.views.context import Iteration, ViewContext
from melt_plugin.matching.views.feature_table import UNKNOWN, FeatureTable
from melt_plugin.preprocess.normalization.references import build_reference_bags


class ReferenceView(View):
    phases = Phase.ON_ADMISSION

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self._bags = build_reference_bags(context.task)
        self._reliability = self._estimate_reliability()

    def retrieve_candidates(self, unmatched: Tensor) -> Pairs:
        return self._bags.propose_candidates(CANDIDATES_PER_KEY_KIND, unmatched)

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        bags, reliability = self._bags, self._reliability
        common = torch.zeros(len(pairs), device=reliability.device)
        for span, (pair, left, right) in bags.iterate_overlaps(pairs):
            shared = bags.weight[left] * torch.minimum(reliability[left], reliability[right])
            common[span] = sum_by_group(shared, pair, span.stop - span.start)
        # References that only one graph cites are ignored.
        side_counts = torch.bincount(
            2 * bags.key + (bags.owner >= bags.task.target_offset), minlength=2 * len(bags.key)
        )
        weight = bags.weight * reliability * (side_counts > 0).view(-1, 2).all(1)[bags.key]
        total_weight, has_references = sum_by_group(weight, bags.owner, bags.task.size), bags.lists.sizes > 0
        fraction = common / (
            (total_weight[pairs.source] * total_weight[pairs.target]).sqrt() + OVERLAP.smoothing
        )
        comparable = has_references[pairs.source] & has_references[pairs.target]
        return FeatureTable(pairs, {"references": fraction.masked_fill(~comparable, UNKNOWN)})

    def _estimate_reliability(self) -> Tensor:
        """Return each entry's reliability, from the precision of references with its role on the anchors.

        A coarse vocabulary gives one code to entities that have distinct names.
        """
        bags, anchors, task = self._bags, self.context.anchors, self.context.task
        role_count = int(bags.role.max()) + 1 if len(bags.role) else 0
        pairs = bags.propose_candidates(CANDIDATES_PER_KEY_KIND, task.category >= 0)
        pairs = pairs[torch.isin(pairs.source, anchors.source) | torch.isin(pairs.target, anchors.target)]
        is_anchor, (hits, trials) = (
            pairs.is_in(anchors).float(),
            torch.zeros(2, role_count, device=task.device),
        )
        for span, (pair, *entries) in bags.iterate_overlaps(pairs):
            for entry in entries:
                hits += sum_by_group(is_anchor[span][pair], bags.role[entry], role_count)
                trials += torch.bincount(bags.role[entry], minlength=role_count)
        max_precision = torch.where(
            bags.role % len(Exactness) == Exactness.INEXACT, OVERLAP.inexact_precision, 1
        )
        precision = estimate_rate(hits[bags.role], trials[bags.role], max_precision, OVERLAP.pseudo_count)
        return torch.minimum(precision, max_precision) ** 2
