"""Plain features of two entities' names, for the jobs that rank each source's targets."""

from collections.abc import Mapping

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.ragged import rank_by_group
from melt_plugin.matching.views.conflicts import compute_name_conflict
from melt_plugin.matching.views.context import NameContext
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.matching.views.lexical import WordComparer
from melt_plugin.matching.views.name_pairs import NamePairs, NamePairSelector
from melt_plugin.matching.word_model.network import NameRelation
from melt_plugin.preprocess.encoding.vectors import Vectors
from melt_plugin.preprocess.lexical_resources.substitutions import Substitutions
from melt_plugin.preprocess.normalization.token_difference import TokenDifference

#: Names with the same words are "equal" only within these limits.
MIN_RELIABILITY, MAX_CONFLICT = 0.8, 0.25
#: The cosine from which a name in another language is a translation.
_MIN_TRANSLATION_COSINE = 0.7
_WORD_MODEL_BATCH_SIZE = 4096


def compare_names(
    context: NameContext, comparer: WordComparer, vectors: Vectors, pairs: Pairs, name_pair_count: int
) -> dict[str, Tensor]:
    """Return feature columns with one row for each of the `name_pair_count` nearest name pairs of `pairs`.

    Column `pair` indexes `pairs`, and `source_phrase` and `target_phrase` identify the two names.
    """
    batches, offset = [], 0
    for batch, names in NamePairSelector(context)(pairs, vectors, name_pair_count):
        batches.append({"pair": names.pair + offset, **_compute_features(context, comparer, batch, names)})
        offset += len(batch)
    return {name: torch.cat([batch[name] for batch in batches]) for name in batches[0]}


def select_best_names(pairs: Pairs, columns: Mapping[str, Tensor], log_odds: Tensor) -> FeatureTable:
    """Return, for each of `pairs`, the row of `columns` with the highest `log_odds`."""
    rows = (rank_by_group(log_odds, columns["pair"]) == 0).nonzero()[:, 0]
    return FeatureTable(pairs, {name: column[rows] for name, column in columns.items()})


def add_word_model_features(
    context: NameContext, features: FeatureTable, substitutions: Substitutions
) -> FeatureTable:
    """Add `relations`, the `[pairs, 4]` probabilities of each `NameRelation`, and `sameness`.

    The word model knows only English, so in other languages names are synonyms or unrelated.
    """
    columns, reader = features.columns, context.reader
    is_synonym = columns["is_synonym"]
    zeros = torch.zeros_like(is_synonym)
    probabilities = torch.stack([is_synonym, zeros, zeros, ~is_synonym], dim=1).float()
    undecided_rows = (~is_synonym & context.is_english).nonzero()[:, 0]
    for rows in undecided_rows.split(_WORD_MODEL_BATCH_SIZE) if len(undecided_rows) else ():
        inputs = reader.build_batch(
            columns["source_phrase"][rows], columns["target_phrase"][rows], substitutions
        )
        probabilities[rows] = context.network(inputs, reader.resources).softmax(1)
    sameness = probabilities[:, NameRelation.SAME] - probabilities[:, NameRelation.BROADER]
    return FeatureTable(features.pairs, {**columns, "sameness": sameness, "relations": probabilities})


def _compute_features(
    context: NameContext, comparer: WordComparer, pairs: Pairs, names: NamePairs
) -> dict[str, Tensor]:
    target, words = pairs.target[names.pair], context.words
    difference = TokenDifference.from_phrases(words, names.left, names.right)
    overlap = comparer(difference, torch.stack([pairs.source[names.pair], target], 1).flatten(), exact=False)
    total_weight = (overlap.matched_weight + overlap.unmatched_cost).clamp(min=1e-6)
    overlaps = torch.stack([overlap.matched_fraction, (overlap.matched_weight / total_weight)[1::2]])
    if context.is_english:
        thesaurus, hashes = context.reader.resources.thesaurus, words.phrase_hashes
        synonymy = thesaurus.score_synonymy(hashes[names.left], hashes[names.right]) * ~names.equal
        is_synonym = synonymy == 1
    else:
        # Translations may have no word in common.
        overlaps = overlaps.maximum(names.cosine / _MIN_TRANSLATION_COSINE)
        synonymy, is_synonym = names.cosine, (names.cosine >= _MIN_TRANSLATION_COSINE) & ~names.equal
    conflict = compute_name_conflict(context, difference).maximum(overlap.opposed)
    is_conflicting = conflict > MAX_CONFLICT
    # A number that only the source has, as in "gout, stage 2", makes the target broader and not wrong.
    has_extra_words = difference.count_by_side(difference.is_unmatched).view(-1, 2) > 0
    adds_special_token = has_extra_words[:, 0] & ~has_extra_words[:, 1] & (conflict < 1)
    is_equal = names.equal & (names.reliability >= MIN_RELIABILITY) & ~is_conflicting
    return {
        "source_phrase": names.left,
        "target_phrase": names.right,
        "overlap": overlaps[0],
        "target_overlap": overlaps[1],
        "synonymy": synonymy,
        "conflict": conflict * ~adds_special_token,
        "reliability": names.reliability,
        "label": names.right == context.names.get_main_phrases()[target],
        "is_equal": is_equal,
        "is_synonym": is_equal | is_synonym,
        "is_subtype": adds_special_token & is_conflicting,
    }
