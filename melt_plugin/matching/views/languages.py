"""The similarity of two entities' names across the languages that they have in common."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import group_keys, max_by_group, sort_unique, sum_by_group
from melt_plugin.graph import Origin
from melt_plugin.matching.views.context import ViewContext
from melt_plugin.matching.views.feature_table import UNKNOWN
from melt_plugin.preprocess.encoding.vectors import Vectors
from melt_plugin.preprocess.normalization.names import ANY_LANGUAGE, RELIABILITY_BY_ORIGIN
from melt_plugin.preprocess.task.bags import Bags


class LanguageAgreement:
    """Detects false cognates: French "cave" equals English "cave", but its English name is "basement"."""

    def __init__(self, context: ViewContext) -> None:
        task, names = context.task, context.names
        keep = (names.reliability > RELIABILITY_BY_ORIGIN[Origin.BROAD_SYNONYM]) & (
            names.language != ANY_LANGUAGE
        )
        # The key is the language, and the role is the phrase.
        self._bags = Bags(
            task, names.owner[keep], names.language[keep], names.reliability[keep], names.phrase[keep]
        )
        language_owners = sort_unique(pack_ids(self._bags.owner, self._bags.key)) >> 32
        self._multilingual = torch.bincount(language_owners, minlength=task.size) > 1

    def __call__(self, pairs: Pairs, vectors: Vectors) -> Tensor:
        """Return the mean, over common languages, of the nearest names' cosine; `UNKNOWN` if there is none.

        Two monolingual entities with the same language score 1.
        """
        bags, batch_means = self._bags, []
        for span, (pair, left, right) in bags.iterate_overlaps(pairs):
            codes, inverse = group_keys(pack_ids(pair, bags.key[left]))
            best = max_by_group(
                vectors.compute_cosines(bags.role[left], bags.role[right], exact=False),
                inverse,
                len(codes),
                0.01,
            )
            pair_count = span.stop - span.start
            batch_means.append(
                sum_by_group(best, codes >> 32, pair_count)
                / torch.bincount(codes >> 32, minlength=pair_count).clamp(min=1)
            )
        agreement = torch.cat(batch_means)
        is_multilingual = self._multilingual[pairs.source] | self._multilingual[pairs.target]
        return agreement.masked_fill(~is_multilingual, 1).masked_fill(agreement == 0, UNKNOWN)
