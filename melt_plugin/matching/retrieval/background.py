"""Synonyms and candidate pairs from a thesaurus and from background ontologies."""

import logging
from collections.abc import Sequence

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import RaggedIndex, group_keys, max_by_group
from melt_plugin.graph import Graph, Origin
from melt_plugin.matching.retrieval.background_graph import BackgroundGraph
from melt_plugin.matching.retrieval.paraphrases import MAX_NAME_WORDS, generate_paraphrases, hash_spans
from melt_plugin.matching.scoring.parameters import NAMES
from melt_plugin.preprocess.lexical_resources.thesaurus import Thesaurus
from melt_plugin.preprocess.normalization.names import ENGLISH, RELIABILITY_BY_ORIGIN, NameFlag, Names
from melt_plugin.preprocess.normalization.words import Words
from melt_plugin.preprocess.task import EntityCategory, Task
from melt_plugin.preprocess.task.bags import Bags

log = logging.getLogger(__name__)

#: The reliability of a name added from a background graph.
_BACKGROUND_NAME_RELIABILITY = 0.89


def select_background_graphs(
    task: Task, names: Names, words: Words, anchors: Pairs, graphs: Sequence[Graph]
) -> list[BackgroundGraph]:
    """Return the background `graphs` whose pairs agree with `anchors` at least as often as they conflict."""
    rows, selected = _is_discriminative(names), []
    for graph in graphs:
        background = BackgroundGraph.from_graph(
            graph, task, names.owner[rows], words.phrase_hashes[names.phrase[rows]]
        )
        pairs, _ = _join_on_concepts(task, background.links.source, background.links.target)
        is_anchored = _shares_entity(pairs, anchors)
        if 2 * pairs.is_in(anchors).sum() < is_anchored.sum():
            log.info("%s is not used: it joins more pairs against equal names than with them", graph.label)
        else:
            log.info("%s joins %d pairs that have no equal name", graph.label, (~is_anchored).sum())
            selected.append(background)
    return selected


def add_background_names(names: Names, words: Words, background: BackgroundGraph, anchors: Pairs) -> Names:
    """Add to each unanchored entity names of its `background` concept, for use in approximate matching."""
    links, background_names = background.links, background.names
    links = links[~torch.isin(links.source, torch.cat([anchors.source, anchors.target]))]
    link_index, rows = background_names.lists[links.target].flatten()
    existing = pack_ids(names.owner, words.phrase_hashes[names.phrase])
    is_new = ~torch.isin(
        pack_ids(links.source[link_index], background.words.phrase_hashes[background_names.phrase[rows]]),
        existing,
    )
    link_index, rows = link_index[is_new], rows[is_new]
    used_phrases, phrase = group_keys(background_names.phrase[rows])
    ones = torch.ones_like(phrase)
    owner, order = torch.cat([names.owner, links.source[link_index]]).sort(stable=True)
    return Names(
        phrases=[*names.phrases, *(background_names.phrases[index] for index in used_phrases.tolist())],
        owner=owner,
        phrase=torch.cat([names.phrase, phrase + len(names.phrases)])[order],
        reliability=torch.cat([names.reliability, ones * _BACKGROUND_NAME_RELIABILITY])[order],
        form=torch.cat([names.form, ones * NameFlag.SYNONYM])[order],
        language=torch.cat([names.language, ones * ENGLISH])[order],
        lists=RaggedIndex.from_owners(owner, len(names.lists.sizes)),
    )


def find_bridged_pairs(
    task: Task,
    names: Names,
    words: Words,
    anchors: Pairs,
    equal_name_pairs: Pairs,
    thesaurus: Thesaurus | None,
    backgrounds: Sequence[BackgroundGraph],
) -> tuple[Pairs, Tensor]:
    """Return the pairs that map to one concept and contain no anchored entity, and their similarities."""
    results = [
        (anchors[:0], names.reliability[:0]),
        *(_join_on_concepts(task, graph.links.source, graph.links.target) for graph in backgrounds),
    ]
    if thesaurus:
        terms = (
            _is_discriminative(names)
            & (task.category[names.owner] != EntityCategory.INSTANCE)
            & (names.language == ENGLISH)
        )
        has_equal_name = torch.isin(
            names.owner, torch.cat([equal_name_pairs.source, equal_name_pairs.target])
        )
        joins = _join_on_thesaurus(
            task, words, thesaurus, names.owner[terms], names.phrase[terms], has_equal_name[terms]
        )
        # The thesaurus adds no evidence for `equal_name_pairs`: an ambiguous equal name always shares its
        # concept.
        results += [(pairs, similarity * ~pairs.is_in(equal_name_pairs)) for pairs, similarity in joins]
    all_pairs = Pairs(torch.unique(torch.cat([pairs.codes[similarity > 0] for pairs, similarity in results])))
    all_pairs = all_pairs[~_shares_entity(all_pairs, anchors)]
    return all_pairs, torch.stack(
        [pairs.reindex_values(similarity, all_pairs) for pairs, similarity in results]
    ).amax(0)


def _is_discriminative(names: Names) -> Tensor:
    return (names.reliability > RELIABILITY_BY_ORIGIN[Origin.BROAD_SYNONYM]) & ~names.has_flag(
        NameFlag.ACRONYM | NameFlag.HAS_LONG_FORM
    )


def _shares_entity(pairs: Pairs, others: Pairs) -> Tensor:
    return torch.isin(pairs.source, others.source) | torch.isin(pairs.target, others.target)


def _join_on_thesaurus(
    task: Task, words: Words, thesaurus: Thesaurus, owner: Tensor, phrase: Tensor, has_equal_name: Tensor
) -> list[tuple[Pairs, Tensor]]:
    """Return the pairs whose names or paraphrases share a concept, and those where a paraphrase is a name."""
    lists = words.lists[phrase]
    hashes = hash_spans(words, lists.starts, lists.starts + lists.sizes)
    # The words of a name in the thesaurus, such as "power plant", need not have their own meanings.
    is_compositional = thesaurus.find_senses(hashes % 2**32).sizes == 0
    is_short = ~has_equal_name & (lists.sizes <= MAX_NAME_WORDS)
    name, paraphrase_hashes, rank = generate_paraphrases(
        words, thesaurus, phrase[is_short], (owner[is_short] >= task.target_offset).long()
    )
    name = is_short.nonzero()[:, 0][name]
    is_original = torch.arange(len(owner) + len(name), device=owner.device) < len(owner)
    is_compositional = torch.cat([is_compositional, is_compositional[name]])
    owner, hashes = torch.cat([owner, owner[name]]), torch.cat([hashes, paraphrase_hashes])
    rank = torch.cat([torch.zeros_like(phrase), rank])

    rows = (is_original | is_compositional).nonzero()[:, 0]
    row, entry = thesaurus.find_senses(hashes[rows] % 2**32).flatten()
    concept_join = _join_on_concepts(
        task, owner[rows[row]], thesaurus.concept[entry], rank[rows[row]] + thesaurus.sense[entry]
    )
    # Two paraphrases may be equal through two senses of one word, so only the source is paraphrased.
    rows = is_compositional & (is_original == (owner >= task.target_offset))
    return [concept_join, _join_on_concepts(task, owner[rows], group_keys(hashes[rows])[1], rank[rows])]


def _join_on_concepts(
    task: Task, owner: Tensor, concept: Tensor, sense: Tensor | None = None
) -> tuple[Pairs, Tensor]:
    bags = Bags(task, owner, concept, torch.ones_like(owner) / (1 if sense is None else 1 + sense), sense)
    pairs, similarity = bags.propose_candidates(4, task.category >= 0), []
    for batch_slice, (pair, left, right) in bags.iterate_overlaps(pairs):
        entry_similarity = NAMES.bridge_similarity - NAMES.sense_rank_penalty * (
            bags.role[left] + bags.role[right]
        )
        similarity.append(max_by_group(entry_similarity, pair, batch_slice.stop - batch_slice.start))
    return pairs, torch.cat(similarity)
