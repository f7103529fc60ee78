"""Input features of the word model for pairs of names."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from melt_plugin.compute.tensors.ragged import dot_rows, group_keys
from melt_plugin.preprocess.lexical_resources import LexicalResources, Relation, Trait
from melt_plugin.preprocess.lexical_resources.substitutions import Substitutions
from melt_plugin.preprocess.lexical_resources.thesaurus import hash_names
from melt_plugin.preprocess.normalization.token_difference import SpellingFeatures, TokenDifference
from melt_plugin.preprocess.normalization.words import Words

WORD_FEATURE_COUNT = 19
PAIR_FEATURE_COUNT = 23
NAME_FEATURE_COUNT = 4


@dataclass(frozen=True)
class Batch:
    """Network inputs, with one row per row of a `TokenDifference`."""

    #: The distinct words as `LexicalResources` ids, and each row's index into them.
    ids: Tensor
    word: Tensor
    side: Tensor
    is_unmatched: Tensor
    is_head: Tensor
    word_features: Tensor
    #: Pairs of unmatched rows: all from left to right, then all from right to left.
    query_rows: Tensor
    key_rows: Tensor
    pair_features: Tensor
    #: A row for each side.
    name_features: Tensor
    #: For each pair of names, the fraction of its unmatched words that are in the vocabulary.
    known_fraction: Tensor


@dataclass(frozen=True)
class Featurizer:
    resources: LexicalResources
    words: Words

    @cached_property
    def ids(self) -> Tensor:
        return self.resources.get_word_ids(self.words.vocabulary)

    def build_batch(self, first: Tensor, second: Tensor, substitutions: Substitutions) -> Batch:
        """Build the inputs for the phrase pairs (`first`, `second`).

        `substitutions` are counted on the task's names.
        """
        words, difference = self.words, TokenDifference.from_phrases(self.words, first, second)
        side, is_unmatched = difference.side, difference.is_unmatched
        ids, word = group_keys(self.ids[difference.word])
        is_head = difference.word == words.head[difference.phrases][side]
        unmatched_counts, is_known = (
            difference.count_by_side(is_unmatched),
            (ids[word] != self.resources.unknown_word_id) | words.is_special[difference.word],
        )
        known_fraction = difference.count_by_side(is_unmatched & is_known).view(-1, 2).sum(
            1
        ) / unmatched_counts.view(-1, 2).sum(1).clamp(min=1)
        shared_counts = difference.count_by_side(~is_unmatched)
        unmatched_hashes = hash_names(
            words.hashes[difference.word[is_unmatched]], side[is_unmatched], len(unmatched_counts)
        )
        # Only the unmatched words are looked up: the thesaurus view handles whole names.
        synonymy = self.resources.thesaurus.score_synonymy(
            unmatched_hashes[0::2], unmatched_hashes[1::2]
        ).repeat_interleave(2) * (shared_counts > 0)
        return Batch(
            ids,
            word,
            side,
            is_unmatched,
            is_head,
            self._compute_word_features(difference, is_head, substitutions),
            torch.cat([difference.left, difference.right]),
            torch.cat([difference.right, difference.left]),
            self._compute_pair_features(difference, substitutions),
            torch.stack(
                [unmatched_counts.log1p(), unmatched_counts == 0, shared_counts.log1p(), synonymy], dim=1
            ),
            known_fraction,
        )

    def _compute_word_features(
        self, difference: TokenDifference, is_head: Tensor, substitutions: Substitutions
    ) -> Tensor:
        words, resources, word, side = self.words, self.resources, difference.word, difference.side
        ids, lists = self.ids[word], words.lists[difference.phrases]
        position = difference.entry - lists.starts[side]
        omission_counts = (
            *resources.substitutions.get_counts(ids, torch.full_like(ids, resources.empty_word_id)),
            *substitutions.get_counts(word, torch.full_like(word, len(words.vocabulary))),
        )
        columns = [
            ids != resources.unknown_word_id,
            *(resources.has_trait(ids, trait) for trait in Trait),
            resources.get_log_frequency(ids) / 4,
            *(count.clamp(max=255).log1p() / 2 for count in omission_counts),
            is_head,
            position == 0,
            position == lists.sizes[side] - 1,
            (position > 0) & words.is_preposition[word.roll(1)],
            words.is_special[word],
            words.is_negation[word],
            words.is_preposition[word],
            words.length[word].clamp(max=20) / 10,
        ]
        return torch.stack(columns, dim=1)

    def _compute_pair_features(self, difference: TokenDifference, substitutions: Substitutions) -> Tensor:
        resources = self.resources
        first, second, pair_index = difference.get_word_pairs()
        spelling, first_ids, second_ids = (
            SpellingFeatures.from_words(self.words, first, second),
            self.ids[first],
            self.ids[second],
        )
        ids, row = group_keys(torch.cat([first_ids, second_ids]))
        flags = resources.get_relations(first_ids, second_ids)
        columns = [
            dot_rows(resources.get_vectors(ids), *row.view(2, -1)) * 2,
            resources.has_trait(first_ids, Trait.ORDINARY) & resources.has_trait(second_ids, Trait.ORDINARY),
            spelling.similarity,
            spelling.prefix_length / spelling.min_length,
            spelling.suffix_length / spelling.min_length,
            spelling.prefix_length.clamp(max=8) / 8,
            spelling.suffix_length.clamp(max=8) / 8,
            spelling.min_length / spelling.max_length,
            spelling.prefix_length == spelling.min_length,
            spelling.suffix_length == spelling.min_length,
            (1 - spelling.similarity) * (spelling.min_length + spelling.max_length) < 2.5,
            *(
                count.clamp(max=255).log1p()
                for count in resources.substitutions.get_counts(first_ids, second_ids)
            ),
            *(count.clamp(max=255).log1p() for count in substitutions.get_counts(first, second)),
            *(flags & relation != 0 for relation in Relation),
        ]
        forwards = torch.stack(columns, dim=1)[pair_index]
        # The last two columns, NARROWER and BROADER, are exchanged in the reverse direction.
        return torch.cat([forwards, torch.cat([forwards[:, :-2], forwards[:, -2:].flip(1)], dim=1)])
