"""Candidates and features for placing each source term in the target's hierarchy."""

import torch
from torch import Tensor
from torch.nn import functional as F

from melt_plugin.compute.tensors.approximate_search import search_nearest
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import (
    dot_rows,
    group_keys,
    look_up_values,
    rank_by_group,
    sum_by_group,
)
from melt_plugin.graph import Kind
from melt_plugin.graph.vocabulary import DEFINITION
from melt_plugin.matching.scoring.ranking_scores import CROSSWALK
from melt_plugin.matching.views.context import ViewContext
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.matching.views.name_scope import compare_scopes
from melt_plugin.matching.views.taxonomy import Taxonomy
from melt_plugin.matching.word_model.network import NameRelation
from melt_plugin.preprocess.encoding.vectors import centre_vectors
from melt_plugin.preprocess.normalization.ngrams import build_ngram_vectors

#: The number of candidates retrieved by context and by label. The best ones' parents are candidates too.
_CONTEXT_CANDIDATES, _LABEL_CANDIDATES, _TOP_K_WITH_PARENTS = 20, 6, 3
#: A target's hubness is its mean cosine to this many nearest sources.
_HUBNESS_NEIGHBOURS = 10
#: The number of ancestors that are part of a term's context, and the number that are searched for an anchor.
_CONTEXT_DEPTH, _ANCHOR_DEPTH = 3, 8
#: Less probable candidates are not evidence for other terms.
_MIN_PROBABILITY = 0.01


def compute_placement_features(
    context: ViewContext, taxonomy: Taxonomy, is_allowed: Tensor, required: Pairs, min_count: int
) -> FeatureTable:
    """Return each source node's candidates, with the features that do not depend on other placements.

    They include the pairs in `required`, and `min_count` targets in the mask `is_allowed`.
    """
    task, nodes = context.task, taxonomy.is_node.nonzero()[:, 0]
    sources, targets = nodes[nodes < task.target_offset], nodes[nodes >= task.target_offset]
    labels = _embed_labels(context, taxonomy, sources, targets)
    owner, member, weight = _list_context_members(taxonomy, nodes)
    offsets = torch.searchsorted(owner, torch.arange(len(labels), device=owner.device))
    vectors = F.embedding_bag(member, labels, offsets, mode="sum", per_sample_weights=weight)
    defined, definitions = _list_definitions(context, taxonomy)
    if definitions:
        vectors.index_add_(0, defined, context.vector_sets[-1][0].embed(definitions).float())
    vectors = F.normalize(vectors)

    def find_nearest(embeddings: Tensor, keys: Tensor, count: int) -> Tensor:
        return keys[search_nearest(embeddings[sources], embeddings[keys], count)[1]]

    by_context = find_nearest(vectors, targets, _CONTEXT_CANDIDATES)
    by_label = find_nearest(labels, targets, _LABEL_CANDIDATES)
    # A term without a similar target belongs in a target of one of its ancestors.
    nearest = taxonomy.node.new_full((len(labels), 2 * _TOP_K_WITH_PARENTS), taxonomy.root)
    best = torch.cat([by_context[:, :_TOP_K_WITH_PARENTS], by_label[:, :_TOP_K_WITH_PARENTS]], dim=1)
    nearest[sources, : best.shape[1]] = best
    ancestors = taxonomy.list_ancestors(sources, _ANCHOR_DEPTH).T
    lists = [by_context, by_label, taxonomy.parent[best], nearest[ancestors].flatten(1)]
    if min_count > _CONTEXT_CANDIDATES or not is_allowed[targets].all():
        lists.append(find_nearest(vectors, targets[is_allowed[targets]], max(min_count, _LABEL_CANDIDATES)))
    table = torch.cat(lists, dim=1)
    equal = taxonomy.map_to_nodes(context.equal_name_pairs)
    pairs = Pairs.from_ids(sources.repeat_interleave(table.shape[1]), table.flatten()) | equal | required
    pairs = pairs[taxonomy.is_node[pairs.source] & taxonomy.is_node[pairs.target]]
    pairs = pairs[(task.kind[pairs.source] <= Kind.CONCEPT) == (task.kind[pairs.target] <= Kind.CONCEPT)]

    source, target, key = pairs.source, pairs.target, context.words.key[taxonomy.phrase]
    hubness = search_nearest(vectors[targets], vectors[sources], _HUBNESS_NEIGHBOURS)[0].sum(1)
    texts = [context.names.phrases[phrase].lower() for phrase in taxonomy.phrase[nodes].tolist()]
    ngrams = build_ngram_vectors(texts, torch.ones_like(nodes), nodes >= task.target_offset)
    row = torch.searchsorted(nodes, member)
    ngrams = ngrams.sum_by_owner(owner, row, weight / ngrams.norm[row].clamp(min=1e-6), len(labels))
    cosine = dot_rows(labels, source, target)
    is_similar = cosine > CROSSWALK.anchor_cosine
    scope = compare_scopes(context, taxonomy, pairs[is_similar], is_similar[is_similar])
    is_nested = (scope == NameRelation.NARROWER) | (scope == NameRelation.BROADER)
    columns = {
        "may_be_same": is_similar.masked_scatter(is_similar, ~is_nested),
        "label_cosine": cosine,
        "context_cosine": dot_rows(vectors, source, target),
        "ngram_cosine": ngrams.compute_cosines(source, target),
        "hubness": (look_up_values(targets, hubness, target) / _HUBNESS_NEIGHBOURS).clamp(
            min=CROSSWALK.min_hubness
        ),
        "equal": (key[source] == key[target]) | pairs.is_in(equal),
        "leaf": (taxonomy.child_count[target] == 0) == (taxonomy.child_count[source] == 0),
        "residual": taxonomy.is_residual[target],
    }
    return FeatureTable(pairs, columns)


def compute_structure_features(
    taxonomy: Taxonomy, features: FeatureTable, probability: Tensor, target_count: Tensor
) -> dict[str, Tensor]:
    """Return the features that follow from the current `probability` of every pair in `features`.

    An anchor is a probable pair with similar labels. The anchors show how far the hierarchies agree, and
    what fraction of the `target_count` targets has an equivalent.
    """
    source, target, root = features.pairs.source, features.pairs.target, taxonomy.root
    cosine = features.columns["label_cosine"]
    is_likely = (probability > 0.5) & features.columns["may_be_same"]
    is_anchor = is_likely & (rank_by_group(cosine * is_likely, target) == 0)
    counterpart = torch.full_like(taxonomy.node, root)
    counterpart[source[is_anchor]], counterpart[target[is_anchor]] = target[is_anchor], source[is_anchor]
    ancestors = taxonomy.list_ancestors(torch.arange(root + 1, device=source.device), _ANCHOR_DEPTH)
    # The counterpart of the nearest anchored ancestor. Without one it is `root`, which is above every term.
    counterparts = counterpart[ancestors[1:]]
    inherited = counterparts.gather(0, (counterparts != root).byte().argmax(0, keepdim=True))[0][source]
    is_outside = (ancestors[:, target] != inherited).all(0) & (inherited != root)
    agreement = 1 - ((is_outside & is_anchor).sum() + 0.25) / ((is_anchor & (inherited != root)).sum() + 0.5)
    coverage = is_anchor.sum() / target_count
    is_claimed = (ancestors[:, source] != counterpart[target]).all(0)
    parent_pairs = pack_ids(taxonomy.parent[source], taxonomy.list_ancestors(target, 1))
    # Only hierarchies that nearly always agree can overrule a similar label.
    return {
        "parent": look_up_values(features.pairs.codes, probability, parent_pairs).sum(0),
        "siblings": _compute_sibling_agreement(taxonomy, features.pairs, probability),
        "outside": agreement**10 * (is_outside & ~features.columns["equal"]),
        "inherited": coverage**2 * (target == inherited),
        "claimed": coverage * is_claimed * sum_by_group(cosine * is_anchor, target, root + 1)[target],
    }


def _compute_sibling_agreement(taxonomy: Taxonomy, pairs: Pairs, probability: Tensor) -> Tensor:
    """Sum the fractions of the source's siblings that lie under the target's parent and grandparent."""
    is_likely, family = probability > _MIN_PROBABILITY, taxonomy.parent[pairs.source]
    branches = taxonomy.list_ancestors(pairs.target, _CONTEXT_DEPTH)

    def sum_by_branch(group: Tensor) -> Tensor:
        codes, index = group_keys(pack_ids(group, branches)[:, is_likely].flatten())
        totals = sum_by_group(probability[is_likely].repeat(len(branches)), index, len(codes))
        return look_up_values(codes, totals, pack_ids(group, branches[1:3]))

    agreement = (
        (sum_by_branch(family) - sum_by_branch(pairs.source)) * (branches[1:3] != taxonomy.root)
    ).sum(0)
    return agreement / taxonomy.child_count[family] * (family != taxonomy.root)


def _embed_labels(context: ViewContext, taxonomy: Taxonomy, sources: Tensor, targets: Tensor) -> Tensor:
    """Return the unit vector of each node's main name, and zeros for other entities."""
    vectors, is_multilingual = context.vector_sets[-1]
    phrases, index = group_keys(taxonomy.phrase[torch.cat([sources, targets])])
    if is_multilingual or not context.mechanisms.transformer:
        embeddings = vectors.phrases.approximate[phrases]
    else:
        embeddings = vectors.embed([context.names.phrases[phrase] for phrase in phrases.tolist()])
    labels = embeddings.new_zeros(len(taxonomy.node), embeddings.shape[1], dtype=torch.float32)
    # Each side's mean reflects its language and its wording, and not what a term means.
    for side, rows in zip((sources, targets), index.tensor_split([len(sources)]), strict=True):
        labels[side] = centre_vectors(embeddings[rows].float())
    return labels


def _list_context_members(taxonomy: Taxonomy, nodes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Return (node, member, weight) rows sorted by node: the node itself, its ancestors and its children."""
    parent, ancestors = taxonomy.parent[nodes], taxonomy.list_ancestors(nodes, _CONTEXT_DEPTH)
    decay = CROSSWALK.decay ** torch.arange(len(ancestors), device=nodes.device)
    owner, member = torch.cat([nodes.repeat(len(ancestors)), parent]), torch.cat([ancestors.flatten(), nodes])
    weight = torch.cat([decay.repeat_interleave(len(nodes)), CROSSWALK.decay / taxonomy.child_count[parent]])
    rows = owner.argsort(stable=True)
    rows = rows[(owner.maximum(member) != taxonomy.root)[rows]]
    return owner[rows], member[rows], weight[rows]


def _list_definitions(context: ViewContext, taxonomy: Taxonomy) -> tuple[Tensor, list[str]]:
    """Return the nodes that have a definition, and the first definition of each."""
    task = context.task
    entity, attribute, text = task.attributes.T
    is_definition = task.is_relation(attribute, DEFINITION) & taxonomy.is_term[entity]
    node, text = taxonomy.node[entity[is_definition]], text[is_definition]
    is_first = (rank_by_group(torch.zeros_like(node), node) == 0) & context.mechanisms.transformer
    return node[is_first], [task.texts[index] for index in text[is_first].tolist()]
