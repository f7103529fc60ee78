"""Detects a property that is paired with its inverse."""

from functools import cached_property

import torch
from torch import Tensor

from melt_plugin.compute.tensors.multimap import Multimap
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import look_up_values, max_by_group
from melt_plugin.graph.axioms import AxiomType
from melt_plugin.graph.vocabulary import INVERSE
from melt_plugin.matching.scoring.parameters import WEIGHTS
from melt_plugin.matching.views.base import Phase, View
from melt_plugin.matching.views.context import Iteration
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.matching.views.signature import compare_signatures
from melt_plugin.matching.views.structure import compute_relation_roles
from melt_plugin.preprocess.normalization.names import ENGLISH
from melt_plugin.preprocess.normalization.voice import Voice, parse_voice, score_opposition
from melt_plugin.preprocess.task import EntityCategory


class DirectionView(View):
    """Adds votes from names, declared inverses, domains and ranges, and instances.

    A vote is positive for opposite directions and negative for the same one, so facts can overrule a name.
    """

    phases = Phase.ON_ADMISSION | Phase.EACH_ITERATION

    def __call__(self, pairs: Pairs, iteration: Iteration) -> FeatureTable:
        task = self.context.task
        pairs = pairs[task.category[pairs.source] == EntityCategory.PROPERTY]
        pairs = pairs[~self._is_symmetric[pairs.source] & ~self._is_symmetric[pairs.target]]
        if not len(pairs):
            return FeatureTable(pairs)
        stated = iteration.features.pairs.reindex_values(
            iteration.features.get_column("direction.stated", torch.nan), pairs, torch.nan
        )
        stated[stated.isnan()] = self._vote_by_statements(pairs[stated.isnan()])
        votes = stated + _vote_by_signatures(pairs, iteration) + _vote_by_instances(pairs, iteration)
        return FeatureTable(pairs, {"direction.stated": stated, "direction.inverse": votes.clamp(0, 1)})

    def _vote_by_statements(self, pairs: Pairs) -> Tensor:
        """Return the votes of the names' voices and of declared inverses, which never change."""
        equal_name_pairs, voices = self.context.equal_name_pairs, self._voices
        votes = torch.tensor(
            [
                score_opposition(voices[source], voices[target])
                if source in voices and target in voices
                else 0.0
                for source, target in zip(pairs.source.tolist(), pairs.target.tolist(), strict=True)
            ],
            device=pairs.codes.device,
        )
        iris = self.context.task.iris
        for entities, others in ((pairs.source, pairs.target), (pairs.target, pairs.source)):
            row, inverse = self._inverses.look_up(entities)
            other = others[row]
            has_same_iri = [iris[a] == iris[b] for a, b in zip(inverse.tolist(), other.tolist(), strict=True)]
            has_equal_name = Pairs(pack_ids(inverse.minimum(other), inverse.maximum(other))).is_in(
                equal_name_pairs
            )
            is_inverse = has_equal_name | self.context.task.make_tensor(has_same_iri).bool()
            votes = votes.maximum(max_by_group(is_inverse.float(), row, len(pairs)))
        return votes

    @cached_property
    def _voices(self) -> dict[int, Voice]:
        """The voice of each property whose main name is English."""
        task, names = self.context.task, self.context.names
        rows = names.lists.starts[(task.category == EntityCategory.PROPERTY) & (names.lists.sizes > 0)]
        rows = rows[names.language[rows] <= ENGLISH]
        return {
            owner: voice
            for owner, phrase in zip(names.owner[rows].tolist(), names.phrase[rows].tolist(), strict=True)
            if (voice := parse_voice(names.phrases[phrase]))
        }

    @cached_property
    def _inverses(self) -> Multimap:
        ends = torch.stack(self.context.task.get_neighbours(INVERSE))
        return Multimap.from_rows(ends.flatten(), ends.flip(0).flatten(), self.context.task.size)

    @cached_property
    def _is_symmetric(self) -> Tensor:
        """A mask of the properties that are declared to be their own inverse."""
        task = self.context.task
        is_symmetric = torch.zeros_like(task.excluded)
        for side, graph in enumerate(task.graphs):
            kind, subject, operand = graph.axioms[:, :3].T
            entities = subject[(kind == AxiomType.INVERSE) & (subject == operand) & (subject < len(graph))]
            is_symmetric[task.make_tensor(entities) + side * task.target_offset] = True
        return is_symmetric


def _vote_by_signatures(pairs: Pairs, iteration: Iteration) -> Tensor:
    """Return how much better domains and ranges agree when exchanged, from -1 to 1."""
    neutral = WEIGHTS["signature"].neutral
    forward, exchanged = (compare_signatures(pairs, iteration, exchanged=flag) for flag in (False, True))
    gain = (exchanged.amin(0) - forward.amin(0)) / (1 - neutral)
    # Only matched classes are evidence for a direction; an undeclared domain is not.
    return gain.clamp(-1, 1) * (torch.where(gain > 0, exchanged, forward).amax(0) > neutral)


def _vote_by_instances(pairs: Pairs, iteration: Iteration) -> Tensor:
    """Return how much more often the properties link matched instances in opposite directions, up to 2."""
    roles = iteration.get_cached(compute_relation_roles)
    same, opposite = (
        look_up_values(
            roles.pairs.codes, roles.co_occurrences, pack_ids(2 * pairs.source, 2 * pairs.target + flip)
        )
        for flip in (0, 1)
    )
    return 2 * (opposite - same) / (opposite + same + 1)
