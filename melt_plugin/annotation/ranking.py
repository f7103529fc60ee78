"""Computes the features that only annotation has, and ranks each term's candidates."""

import torch
from torch import Tensor
from torch.nn import functional as F

from melt_plugin.annotation.context_features import compare_contexts, compare_translations
from melt_plugin.annotation.queries import Queries
from melt_plugin.annotation.query_variants import Omission
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import (
    RaggedIndex,
    dot_rows,
    find_indices,
    group_keys,
    max_by_group,
    rank_by_group,
    sort_unique,
    sum_by_group,
)
from melt_plugin.matching.scoring.calibration import score_to_probability
from melt_plugin.matching.scoring.ranking_scores import ANNOTATION, compute_ranking_score
from melt_plugin.matching.selection.top_k import (
    MAX_HIERARCHY_DEPTH,
    RankedTargets,
    label_relations,
    select_top_k,
)
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.matching.views.name_comparison import (
    MIN_RELIABILITY,
    add_word_model_features,
    compare_names,
    select_best_names,
)
from melt_plugin.matching.word_model.network import NameRelation
from melt_plugin.preprocess.normalization.denial import contradicts

#: The number of name pairs per candidate, the nearest by cosine, that are compared word by word.
_NAME_PAIR_COUNT = 5
#: The number of candidates per term that the word model reranks, unless `top` is larger.
_MIN_RERANKED = 10
#: A name that is also a label or an exact synonym is at least this reliable.
_MIN_EXACT_RELIABILITY = 0.95


def rank_candidates(queries: Queries, pairs: Pairs, top: int) -> tuple[RankedTargets, Tensor]:
    """Return the `top` candidates of each term among the (term, entity) `pairs`, and their phrases."""
    index, features = queries.index, compute_features(queries, pairs, top)
    score = score_to_probability(compute_ranking_score(features.columns, ANNOTATION), 1)
    omission = queries.omission[features.columns["source_phrase"] - len(index.names.phrases)]
    name = Pairs(pack_ids(features.pairs.target, features.columns["target_phrase"]))
    is_weak = features.columns["reliability"] < MIN_RELIABILITY
    # "apple / tomato" names two entities, and is broader than each.
    is_alternative = features.columns["is_equal"] & (omission == Omission.ALTERNATIVE)
    alternatives = Pairs.from_ids(features.pairs.source, features.columns["source_phrase"] * is_alternative)
    is_list = is_alternative & (
        torch.bincount(alternatives.source, (alternatives.target > 0).float())[features.pairs.source] > 1
    )
    # A term is more specific than a segment of it, and a narrow synonym than its entity's label.
    is_partial = (omission == Omission.QUALIFIER) | (omission == Omission.SEGMENT)
    narrowed, widened = (is_weak & name.is_in(rows) for rows in (index.narrow_synonyms, index.broad_synonyms))
    relation = label_relations(features, score, narrowed | is_partial, widened | is_list)
    is_related = name.is_in(index.related_synonyms) & (
        features.columns["reliability"] < _MIN_EXACT_RELIABILITY
    )
    relation[features.columns["is_denied"] | is_related & (relation == NameRelation.SAME)] = (
        NameRelation.OTHER
    )
    ranked = select_top_k(features, score, relation, index.hierarchy, top)
    return ranked, features.pairs.reindex_values(name.target, Pairs(pack_ids(ranked.source, ranked.target)))


def compute_features(queries: Queries, pairs: Pairs, top: int) -> FeatureTable:
    """Return all features of the best of `pairs`: at least `top` for each term that has that many."""
    context, first_phrase = queries.context, len(queries.index.names.phrases)
    # A term's core is its last variant that is not a segment: the one without boilerplate and parentheticals.
    is_whole = queries.omission <= Omission.QUALIFIER
    core_phrase = max_by_group(queries.phrase * is_whole, queries.term, len(context.names.lists.sizes))
    columns = compare_names(context, queries.comparer, queries.vectors, pairs, _NAME_PAIR_COUNT)
    variant = columns["source_phrase"] - first_phrase
    columns["retained"] = _compute_retained_fraction(queries, core_phrase)[variant]
    columns["exactness"] = _compute_exactness(queries, columns, queries.omission[variant])
    features = select_best_names(pairs, columns, compute_ranking_score(columns, ANNOTATION))
    columns = {**features.columns, **_compute_entity_features(queries, pairs, core_phrase[pairs.source])}
    is_reranked = rank_by_group(compute_ranking_score(columns, ANNOTATION), pairs.source) < max(
        top, _MIN_RERANKED
    )
    features = FeatureTable(pairs, columns)[is_reranked]
    pairs, columns = features.pairs, dict(features.columns)
    columns["is_denied"] = _mask_contradictions(queries, pairs, columns["target_phrase"])
    columns["conflict"] = columns["conflict"].maximum(columns["is_denied"].float())
    columns["context"] = compare_contexts(queries, pairs)
    if not context.is_english:
        columns["translation"] = compare_translations(queries, pairs, columns["target_phrase"])
    return add_word_model_features(context, FeatureTable(pairs, columns), queries.comparer.substitutions)


def _mask_contradictions(queries: Queries, pairs: Pairs, target_phrase: Tensor) -> Tensor:
    """Return a mask of the `pairs` in which one name denies the other, or is another symbol: "Co", "CO"."""
    rows = torch.stack([pairs.source - len(queries.index.iris), target_phrase], dim=1).tolist()
    return pairs.codes.new_tensor(
        [
            text != name and len(text) <= 2 and text.lower() not in (text, name)
            if text.casefold() == name.casefold()
            else contradicts(text, name)
            for text, name in (
                (queries.texts[term], queries.index.names.phrases[phrase]) for term, phrase in rows
            )
        ]
    ).bool()


def _compute_retained_fraction(queries: Queries, core_phrase: Tensor) -> Tensor:
    """Return, by variant, its word weight as a fraction of that of its term's core.

    A segment that does not start the term, and so is rarely its topic, loses 1.
    """
    words = queries.context.words
    variant, entry = words.lists[queries.phrase].flatten()
    weight = sum_by_group(words.weight[entry], variant, len(queries.phrase))
    return (
        (weight / weight[core_phrase[queries.term] - queries.phrase[0]]).clamp(max=1) + queries.is_leading - 1
    )


def _compute_exactness(queries: Queries, columns: dict[str, Tensor], omission: Tensor) -> Tensor:
    """Return 1 for a name with exactly the words of an alternative or of the term, and 2 for such a label.

    A single word may be a symbol, so it also gets 2 for the same letters ("AIDS" is not "aid") and 2 for the
    same case ("Co" is not "CO").
    """
    is_exact, phrases = (
        columns["is_equal"] & (omission <= Omission.BOILERPLATE),
        queries.context.names.phrases,
    )
    phrase_pairs = torch.stack([columns["source_phrase"], columns["target_phrase"]], dim=1)[is_exact].tolist()
    exactness = is_exact * (1.0 + columns["label"])
    exactness[is_exact] += exactness.new_tensor(
        [
            2 * (" " not in source) * ((source.casefold() == target.casefold()) + (source == target))
            for source, target in ((phrases[source], phrases[target]) for source, target in phrase_pairs)
        ]
    )
    return exactness + (columns["is_equal"] & (omission == Omission.ALTERNATIVE))


def _compute_entity_features(queries: Queries, pairs: Pairs, core_phrase: Tensor) -> dict[str, Tensor]:
    """Compare each pair's `core_phrase` with all the names and the context of its entity."""
    index, words, vectors = queries.index, queries.context.words, queries.vectors.approximate
    entities, entity = group_keys(pairs.target)
    lists = index.names.lists[entities]
    owner, row = lists.flatten()
    phrase = index.names.phrase[row]
    centroids = F.embedding_bag(phrase, vectors, RaggedIndex.from_sizes(lists.sizes).starts, mode="mean")

    name, entry = words.lists[phrase].flatten()
    name_words = pack_ids(entities[owner[name]], words.word[entry])
    known_words = sort_unique(torch.cat([name_words, index.context_words]))
    pair, entry = words.lists[core_phrase].flatten()
    is_covered = find_indices(known_words, pack_ids(pairs.target[pair], words.word[entry])) >= 0
    covered, total = (sum_by_group(words.weight[entry] * mask, pair, len(pairs)) for mask in (is_covered, 1))
    _, ancestor_row = index.hierarchy.find_ancestor_rows(pairs, MAX_HIERARCHY_DEPTH)
    return {
        "coverage": covered / total,
        "centroid": dot_rows(F.normalize(centroids.float()), entity, core_phrase, vectors),
        "descendants": torch.bincount(ancestor_row, minlength=len(pairs)).log1p(),
    }
