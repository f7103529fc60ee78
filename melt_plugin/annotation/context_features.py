"""Features for which the transformer reads a term's best candidates: their context, and their translation."""

import torch
from torch import Tensor

from melt_plugin.annotation.queries import Queries
from melt_plugin.common.progress import ignore_progress
from melt_plugin.compute.tensors.multimap import Multimap
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import dot_rows, group_keys, max_by_group, rank_by_group, sum_by_group
from melt_plugin.preprocess.encoding.vectors import centre_vectors
from melt_plugin.preprocess.lexical_resources import Trait

#: The number of levels of ancestors in a candidate's description, and the maximum number of their labels.
_ANCESTOR_DEPTH, _MAX_ANCESTORS = 3, 6
#: The cosine of two texts from which they say the same, or of two words from which one translates the other.
_NEUTRAL_COSINE = 0.6
#: The cosine from which an adjective is certainly a translation of one of the term's words.
_SHARED_WORD_COSINE = 0.8


def compare_contexts(queries: Queries, pairs: Pairs) -> Tensor:
    """Return how well each entity's definition (or label) and ancestors fit its term's description.

    The value is 0 for a term without context. It is positive for a paraphrase, and decreases with the square
    of the distance to the term's best-fitting candidate, so that an uninformative context changes little.
    """
    contexts, model = queries.descriptions, queries.model
    index, term = queries.index, pairs.source - len(queries.index.iris)
    rows = term.new_tensor(list(map(bool, contexts)))[term].nonzero()[:, 0]
    fit = torch.zeros_like(term, dtype=torch.float32)
    if not len(rows):
        return fit
    entities, entity = group_keys(pairs.target[rows])
    # An equal label would make a homonym's description similar too.
    labels = {item: [] if index.definitions[item] else [index.labels[item]] for item in entities.tolist()}
    ancestors = index.hierarchy.find_ancestors(entities, _ANCESTOR_DEPTH)
    for item, ancestor in zip(ancestors.source.tolist(), ancestors.target.tolist(), strict=True):
        labels[item].append(index.labels[ancestor])
    descriptions = [
        f"{index.definitions[item]} {', '.join(texts[:_MAX_ANCESTORS])}" for item, texts in labels.items()
    ]
    # A row's text is not put in the vector cache.
    distinct = {text: row for row, text in enumerate(dict.fromkeys(contexts))}
    context_row = term.new_tensor([distinct[text] for text in contexts])[term[rows]]
    vectors = model.encoder.encode(list(distinct)).float()
    cosine = dot_rows(vectors, context_row, entity, model.encode(descriptions, ignore_progress))
    gap = max_by_group(cosine, term[rows], len(contexts), -1)[term[rows]] - cosine
    return fit.index_put((rows,), (cosine - _NEUTRAL_COSINE).clamp(min=0).square() - gap.square())


def compare_translations(queries: Queries, pairs: Pairs, target_phrase: Tensor) -> Tensor:
    """Return how well each word of `target_phrase` translates a word of its pair's term, 0 being neutral.

    The encoder finds "red onion" as similar to "poivron rouge" as "sweet pepper". So an adjective counts
    against a name if it matches better than the other words.
    """
    context, words = queries.context, queries.context.words
    variant, entry = words.lists[queries.phrase].flatten()
    term_words = Pairs.from_ids(queries.term[variant], words.word[entry])
    # The words after the first segment, as in "apple, pulp, grated", describe its topic and count half.
    sizes = words.lists.sizes[queries.phrase]
    is_first = (rank_by_group(-sizes.masked_fill(queries.is_leading == 0, 2**20), queries.term) == 0)[variant]
    first_words = Pairs.from_ids(queries.term[variant][is_first], words.word[entry][is_first])
    pair, entry = words.lists[target_phrase].flatten()
    target_word = words.word[entry]
    row, source_word = Multimap.from_rows(term_words.source, term_words.target, 0).look_up(pairs.source[pair])
    ids, position = group_keys(torch.cat([source_word, target_word[row]]))
    embeddings = queries.model.encoder.encode([words.vocabulary[word] for word in ids.tolist()]).float()
    vectors = centre_vectors(embeddings, queries.index_vectors.phrase_mean)
    is_secondary = ~Pairs(pack_ids(pairs.source[pair[row]], source_word)).is_in(first_words)
    best = max_by_group(dot_rows(vectors, *position.view(2, -1)) / (1 + is_secondary), row, len(pair))
    is_adjective = context.reader.resources.has_trait(context.reader.ids[target_word], Trait.ADJECTIVE)
    is_modifier = is_adjective & (target_word != words.head[target_phrase][pair])
    weight = words.weight[entry] * ~is_modifier
    is_shared = is_modifier & (best > _SHARED_WORD_COSINE)
    nouns = sum_by_group(weight * best, pair, len(pairs)) / sum_by_group(weight, pair, len(pairs)).clamp(
        min=1e-9
    )
    excess = (max_by_group(best * is_shared, pair, len(pairs)) - nouns).clamp(min=0)
    return nouns - _NEUTRAL_COSINE - 2 * excess
