"""Vectors for a task's words and phrases: approximate vectors for all, and transformer vectors on demand."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import torch
from torch import Tensor
from torch.nn import functional as F

from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.device import get_vector_dtype
from melt_plugin.compute.tensors.ragged import dot_rows, sort_unique
from melt_plugin.preprocess.encoding.encoder import Encoder
from melt_plugin.preprocess.encoding.model import Model
from melt_plugin.preprocess.encoding.trigrams import compute_trigram_vectors
from melt_plugin.preprocess.normalization.names import ENGLISH, Names
from melt_plugin.preprocess.normalization.words import Words

type Embed = Callable[[Sequence[str]], Tensor]

#: The mean of a few vectors reflects their content, not the model's bias, so it is shrunk by this many zero
#: vectors.
_PRIOR_COUNT = 100
#: The weight of a word's trigram vector in its approximate vector, relative to its token embeddings.
_TRIGRAM_WEIGHT = 0.2
#: The minimum norm to divide by. A much smaller value underflows in float16.
_EPSILON = 1e-4
#: Unrelated texts. The mean of their vectors estimates the model's bias, which dominates the cosine in some
#: models.
_PROBE_TEXTS = (
    "river", "tax law", "kidney", "blue", "jazz album", "steel", "mayor", "to travel", "old church", "oxygen",
    "football team", "poem", "bank account", "virus", "Monday", "wheat", "computer network", "horse", "war",
    "small island", "teacher", "engine", "number", "wooden table",
)  # fmt: skip


class Vectors:
    """Unit vectors for a list of texts. If `embed` is None, only the approximate vectors are used."""

    def __init__(
        self, texts: Sequence[str], approximate: Tensor, embed: Embed | None, encodable: Tensor
    ) -> None:
        """Only the texts in the mask `encodable` are passed to the transformer."""
        self._encodable = encodable
        self.approximate = approximate
        self._texts = texts
        self._embed = embed
        self._exact_rows = torch.full((len(texts),), -1, device=approximate.device)
        self._exact: list[Tensor] = []

    def compute_cosines(self, left: Tensor, right: Tensor, *, exact: bool) -> Tensor:
        """Return the cosine of each pair of text indices in `left` and `right`; from transformer vectors if
        `exact`.
        """
        if not exact or self._embed is None:
            return dot_rows(self.approximate, left, right)
        cosines = dot_rows(self.approximate, left, right)
        needs_encoding = (left != right) & self._encodable[left] & self._encodable[right]
        left, right = left[needs_encoding], right[needs_encoding]
        requested = sort_unique(torch.cat([left, right]))
        uncached = requested[self._exact_rows[requested] < 0]
        self._exact_rows[uncached] = sum(map(len, self._exact)) + torch.arange(
            len(uncached), device=uncached.device
        )
        self._exact = [
            torch.cat([*self._exact, self._embed([self._texts[index] for index in uncached.tolist()])])
        ]
        cosines[needs_encoding] = dot_rows(self._exact[0], self._exact_rows[left], self._exact_rows[right])
        return cosines


@dataclass(frozen=True)
class TaskVectors:
    words: Vectors
    phrases: Vectors
    #: The transformer's unit vectors for any texts.
    embed: Embed


def build_task_vectors(
    model: Model, names: Names, words: Words, *, encode_all: bool, english: bool = False, progress: Progress
) -> TaskVectors:
    """Build the vectors of the task's words and phrases.

    A word's approximate vector combines its token embeddings and its trigrams. A phrase's is the weighted sum
    of its words', or the transformer's vector if `encode_all`. If the model is `english`, words of other
    languages get only trigram vectors.
    """
    encodable = (
        torch.bincount(
            names.phrase[(names.language <= ENGLISH) | (not english)], minlength=len(names.phrases)
        )
        > 0
    )
    encodable_words = (
        torch.bincount(words.word[words.lists[encodable].flatten()[1]], minlength=len(words.vocabulary)) > 0
    )

    dtype = get_vector_dtype(model.encoder.device)

    def embed_texts(texts: Sequence[str]) -> Tensor:
        return F.normalize(model.encode(texts, progress) - _estimate_bias(model.encoder)).to(dtype)

    token_vectors = centre_vectors(model.encoder.look_up_embeddings(words.vocabulary)).mul_(
        encodable_words[:, None]
    )
    approximate = add_trigram_vectors(token_vectors, words.vocabulary)
    if encode_all:
        phrases = Vectors(
            names.phrases,
            centre_vectors(model.encode(names.phrases, progress)).to(dtype),
            None,
            encodable,
        )
    else:
        phrases = Vectors(names.phrases, sum_word_vectors(words, approximate), embed_texts, encodable)
    return TaskVectors(
        Vectors(words.vocabulary, approximate, embed_texts, encodable_words), phrases, embed_texts
    )


@lru_cache(maxsize=3)
def _estimate_bias(encoder: Encoder) -> Tensor:
    return encoder.encode(_PROBE_TEXTS).mean(0)


def add_trigram_vectors(token_vectors: Tensor, words: Sequence[str]) -> Tensor:
    """Return the approximate vectors of `words`. Overwrites the centred `token_vectors`."""
    token_vectors.add_(
        compute_trigram_vectors(words, token_vectors.shape[1], token_vectors.device), alpha=_TRIGRAM_WEIGHT
    )
    return F.normalize(token_vectors, out=token_vectors).to(get_vector_dtype(token_vectors.device))


def sum_word_vectors(words: Words, approximate: Tensor) -> Tensor:
    """Return each phrase's approximate vector: the weighted sum of its words' rows in `approximate`."""
    summed = F.embedding_bag(
        words.word,
        approximate,
        words.lists.starts,
        mode="sum",
        per_sample_weights=words.weight.to(approximate.dtype),
    )
    return F.normalize(summed, eps=_EPSILON, out=summed)


def compute_centre(vectors: Tensor) -> Tensor:
    """Return the mean of `vectors`, shrunk towards zero by `_PRIOR_COUNT`."""
    return vectors.sum(0) / (len(vectors) + _PRIOR_COUNT)


def centre_vectors(vectors: Tensor, centre: Tensor | None = None) -> Tensor:
    """Subtract `centre` (default: their own) from `vectors` and normalise them, in place."""
    vectors -= compute_centre(vectors) if centre is None else centre
    return F.normalize(vectors, out=vectors)
