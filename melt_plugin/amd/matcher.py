"""The AMD matcher: lexical matching, then matching by embedding."""

import torch
from torch import Tensor
from torch.nn import functional as F

from melt_plugin.amd.baseline import compute_word_overlap, extend_matches, match_lexically
from melt_plugin.amd.names import compute_name_similarity
from melt_plugin.amd.parameters import Parameters
from melt_plugin.amd.training import train_embedding
from melt_plugin.amd.transr import TransR
from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import dot_rows
from melt_plugin.matching.retrieval.candidates import find_nearest_name_pairs
from melt_plugin.preprocess.normalization.name_collection import collect_names
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.words import Words, split_words
from melt_plugin.preprocess.task import EntityCategory, Task

_DEFAULT_PARAMETERS = Parameters()


def match_amd(
    task: Task,
    seeds: Pairs,
    progress: Progress | None = None,
    parameters: Parameters = _DEFAULT_PARAMETERS,
    *,
    lexicon: tuple[Names, Words] | None = None,
) -> tuple[Pairs, Tensor, dict[str, Tensor]]:
    """Return the equivalent class pairs, their confidences and each view's scores.

    `seeds` are used for training and are not returned.
    """
    names, words = lexicon or (names := collect_names(task), split_words(names))
    unmatched = (task.category == EntityCategory.CLASS) & (names.lists.sizes > 0)
    unmatched[seeds.source] = unmatched[seeds.target] = False
    if not (unmatched[: task.target_offset].any() and unmatched[task.target_offset :].any()):
        return seeds[:0], torch.zeros(0, device=task.device), {}
    matches = match_lexically(task, names, words, unmatched, parameters.least_overlap)
    view_scores = {}
    if parameters.least_similarity <= 1:
        model = train_embedding(
            task, names, words, matches | seeds | task.shared_iri_pairs, parameters, progress
        )
        unmatched[matches.source] = unmatched[matches.target] = False
        vectors = model.embed_phrases(torch.arange(len(names.phrases), device=task.device))
        candidates = find_nearest_name_pairs(task, names, vectors, unmatched, parameters.nearest)
        similarity = compute_embedding_similarity(model, names, words, candidates)
        matches = extend_matches(matches, candidates, similarity, parameters.least_similarity)
        view_scores["embedding"] = compute_embedding_similarity(model, names, words, matches)
    view_scores["lexical"] = compute_word_overlap(names, words, matches)
    return matches, torch.stack(list(view_scores.values())).amax(0), view_scores


def compute_embedding_similarity(model: TransR, names: Names, words: Words, pairs: Pairs) -> Tensor:
    """Return each pair's name similarity, comparing words by the cosine of their trained vectors."""
    vectors = F.normalize(model.word_vectors)
    return compute_name_similarity(
        names, words, pairs, lambda left, right: dot_rows(vectors, left, right).clamp(0, 1)
    )
