"""Loading and querying the bundled lexical resources file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntFlag
from functools import cache, cached_property
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional as F

from melt_plugin.compute.tensors.pairs import pack_ids
from melt_plugin.compute.tensors.ragged import find_indices
from melt_plugin.preprocess.lexical_resources.substitutions import Substitutions
from melt_plugin.preprocess.lexical_resources.thesaurus import Thesaurus

VERSION = 1
RESOURCES_PATH = Path(__file__).with_name(f"words-{VERSION}.safetensors")


class Trait(IntFlag):
    #: The word occurs in lower case (ORDINARY), or in upper case (ACRONYM).
    ORDINARY = 1
    ACRONYM = 2
    #: The word can be a noun; it is mostly an adjective; it is mostly a verb.
    NOUN = 4
    ADJECTIVE = 8
    VERB = 16


class Relation(IntFlag):
    """Dictionary relations between two words, ordered with the lower id first."""

    #: Synonyms in the most frequent sense of both words, of one, and of neither.
    SYNONYM = 1
    SOMETIMES_SYNONYM = 2
    RARELY_SYNONYM = 4
    #: As "renal" and "kidney".
    PERTAINS = 8
    DERIVED = 16
    OPPOSITE = 32
    NARROWER = 64
    BROADER = 128


@dataclass(frozen=True, eq=False)
class LexicalResources:
    """A word's id is its vocabulary index. The next two ids denote the empty word and an unknown word."""

    #: The file's tensors. docs/word-model.md describes them.
    tensors: Mapping[str, Tensor]

    @cached_property
    def word_ids(self) -> dict[str, int]:
        words = self.tensors["vocabulary"].cpu().numpy().tobytes().decode().split("\n")
        return dict(zip(words, range(len(words)), strict=True))

    @property
    def empty_word_id(self) -> int:
        return len(self.word_ids)

    @property
    def unknown_word_id(self) -> int:
        return self.empty_word_id + 1

    def get_word_ids(self, words: Sequence[str]) -> Tensor:
        word_ids, unknown_id = self.word_ids, self.unknown_word_id
        ids = [word_ids.get(word, unknown_id) for word in words]
        return torch.tensor(ids, dtype=torch.int64, device=self.tensors["traits"].device)

    def has_trait(self, ids: Tensor, trait: Trait) -> Tensor:
        return self.tensors["traits"][ids] & trait != 0

    def get_log_frequency(self, ids: Tensor) -> Tensor:
        """Return the log frequency of each word."""
        return self.tensors["commonness"][ids] / 16

    def get_vectors(self, ids: Tensor) -> Tensor:
        """Return unit vectors, or zeros for unknown words. They are stored with 4 bits per dimension."""
        packed = self.tensors["vectors"][ids]
        levels = torch.cat([packed >> 4, packed & 15], dim=1) - 7.5
        return F.normalize(levels * self.tensors["steps"]) * (ids < self.empty_word_id)[:, None]

    @cached_property
    def substitutions(self) -> Substitutions:
        first, second = self.tensors["pairs"].long()
        return Substitutions(pack_ids(first, second), *self.tensors["counts"].float())

    def get_relations(self, first: Tensor, second: Tensor) -> Tensor:
        """Return the `Relation` flags from each word of `first` to the word of `second`."""
        index = find_indices(
            self.substitutions.codes, pack_ids(torch.minimum(first, second), torch.maximum(first, second))
        )
        flags = self.tensors["relations"][index].long() * (index >= 0)
        reversed_flags = flags & 63 | (flags & Relation.NARROWER) << 1 | (flags & Relation.BROADER) >> 1
        return torch.where(first > second, reversed_flags, flags)

    @cached_property
    def thesaurus(self) -> Thesaurus:
        meaning = self.tensors["meanings"].long()
        return Thesaurus(self.tensors["names"].long(), meaning >> 2, meaning & 3)

    @property
    def network_weights(self) -> dict[str, Tensor]:
        parts = ((name.partition("network."), weight) for name, weight in self.tensors.items())
        return {name: weight.float() for (_, prefix, name), weight in parts if prefix}


@cache
def load_lexical_resources(device: torch.device) -> LexicalResources:
    return LexicalResources({name: tensor.to(device) for name, tensor in load_file(RESOURCES_PATH).items()})
