"""Each entity's names, with a reliability that depends on their origin."""

from dataclasses import dataclass
from enum import IntFlag
from typing import Self

import torch
from torch import Tensor

from melt_plugin.compute.tensors.ragged import RaggedIndex
from melt_plugin.graph import Origin

RELIABILITY_BY_ORIGIN = {
    Origin.LABEL: 1.0,
    Origin.LOCAL_NAME: 1.0,
    Origin.EXACT_SYNONYM: 0.97,
    Origin.RELATED_SYNONYM: 0.94,
    Origin.BROAD_SYNONYM: 0.5,
    Origin.NARROW_SYNONYM: 0.5,
}
#: The id of English among a task's languages, and the id that stands for any language.
ENGLISH = 0
ANY_LANGUAGE = -1


class NameFlag(IntFlag):
    """Properties of a name."""

    #: The name ends in a parenthetical; it is such a name with the parenthetical removed.
    PARENTHETICAL = 1
    SHORTENED = 2
    #: The name is an acronym; it is an acronym or a symbol, and its entity also has a longer name.
    ACRONYM = 4
    HAS_LONG_FORM = 8
    #: The name is one dictionary word, not written as an acronym.
    ORDINARY = 16
    #: The name is a synonym; the graph declares it only a related synonym.
    SYNONYM = 32
    RELATED = 64
    #: The name is the local name of an IRI.
    LOCAL = 128
    #: The name is a symbol such as "Co" or "mW", in a graph whose letter case is meaningful.
    SYMBOL = 256


@dataclass(frozen=True)
class Names:
    """Rows sorted by owner, with each entity's main name first."""

    phrases: list[str]
    owner: Tensor
    phrase: Tensor
    reliability: Tensor
    form: Tensor
    language: Tensor
    lists: RaggedIndex

    @classmethod
    def from_columns(
        cls, phrases: list[str], owner: Tensor, phrase: Tensor, reliability: Tensor, owner_count: int
    ) -> Self:
        """Create English names with no flags."""
        zeros = torch.zeros_like(owner)
        return cls(
            phrases,
            owner,
            phrase,
            reliability,
            zeros,
            zeros + ENGLISH,
            RaggedIndex.from_owners(owner, owner_count),
        )

    def get_main_phrases(self) -> Tensor:
        """Return the id of each entity's most reliable phrase, or -1."""
        padded = torch.cat([self.phrase, self.phrase.new_full((1,), -1)])
        return padded[self.lists.starts.masked_fill(self.lists.sizes == 0, -1)]

    def has_flag(self, flag: NameFlag) -> Tensor:
        return self.form & flag != 0
