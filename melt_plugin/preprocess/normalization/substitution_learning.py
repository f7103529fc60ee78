"""Word substitutions learned from the inputs' own names."""

import numpy as np
import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import pack_ids
from melt_plugin.compute.tensors.ragged import RaggedIndex, group_keys, look_up_values, sort_unique
from melt_plugin.preprocess.lexical_resources.substitutions import Substitutions
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.words import Words

#: In a template such as "... nerve", each filler word is compared with at most this many others.
_MAX_COMPARISONS = 24
_MIN_RELIABILITY = 0.9


def count_substitutions(names: Names, words: Words, entity: Tensor, graph: Tensor) -> Substitutions:
    """Count the word substitutions between `names`.

    Both tensors are indexed by owner: `entity` gives matched owners one id, and `graph` is the graph of each.
    """
    rows = (names.reliability >= _MIN_RELIABILITY).nonzero()[:, 0]
    owner, phrase = names.owner[rows], names.phrase[rows]

    # A template is a name without one word. Its hash is the sum of the remaining words' random codes.
    empty_word_id = len(words.vocabulary)
    word_hashes = torch.from_numpy(np.random.default_rng(0).integers(2**56, size=empty_word_id)).to(
        rows.device
    )
    row, entry = words.lists[phrase].flatten()
    filler = words.word[entry]
    name_hash = torch.zeros_like(phrase).index_add_(0, row, word_hashes[filler])
    template = torch.cat([name_hash, name_hash[row] - word_hashes[filler]])
    filler = torch.cat([torch.full_like(name_hash, empty_word_id), filler])
    owner = torch.cat([owner, owner[row]])
    _, template_id = group_keys(template)

    def count_owners(left: Tensor, right: Tensor, counted_owner: Tensor) -> tuple[Tensor, Tensor]:
        codes, substitution = group_keys(pack_ids(filler[left], filler[right]))
        return codes, torch.bincount(sort_unique(pack_ids(substitution, counted_owner[left])) >> 32).float()

    left, right = _find_substitution_rows(pack_ids(template_id, entity[owner]), filler)
    synonyms = count_owners(left, right, entity[owner])
    rows = template.nonzero()[:, 0]
    left, right = (
        rows[end] for end in _find_substitution_rows(pack_ids(template_id, graph[owner])[rows], filler[rows])
    )
    differ = owner[left] != owner[right]
    contrasts = count_owners(left[differ], right[differ], owner)
    codes = sort_unique(torch.cat([synonyms[0], contrasts[0]]))
    return Substitutions(codes, look_up_values(*synonyms, codes), look_up_values(*contrasts, codes))


def _find_substitution_rows(keys: Tensor, filler: Tensor) -> tuple[Tensor, Tensor]:
    """Return the row pairs with equal `keys` and different `filler` words, lower filler first.

    A template with more fillers is weaker evidence for any two, so each is compared with fewer others.
    """
    sorted_keys, order = keys.sort(stable=True)
    _, run, sizes = torch.unique_consecutive(sorted_keys, return_inverse=True, return_counts=True)
    index = torch.arange(len(keys), device=keys.device)
    comparison_counts = (sizes.cumsum(0)[run] - index - 1).minimum((_MAX_COMPARISONS**2 // sizes)[run])
    left, right = (order[end] for end in RaggedIndex(index + 1, comparison_counts).flatten())
    is_reversed = filler[left] > filler[right]
    keep = filler[left] != filler[right]
    return torch.where(is_reversed, right, left)[keep], torch.where(is_reversed, left, right)[keep]
