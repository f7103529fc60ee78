"""Trains the word model.

    python scripts/word_model/train.py WORDNET_DIRECTORY WHEEL [--without UBERON] [-o FILE]

Debian's wordnet-base puts WordNet 3.0 in /usr/share/wordnet. The wheel is that of cellxgene-ontology-guide
1.11.1, which `pip download --no-deps` fetches. Every draw is seeded.
"""

import argparse
import logging
from collections import defaultdict
from itertools import combinations, compress
from pathlib import Path

import torch
from compounds import generate_synthetic_pairs, list_common_words
from safetensors.torch import save_file
from sampling import sample_examples, train_network
from sources import ONTOLOGIES, read_ontology, read_wordnet
from tables import (
    build_corpus,
    build_pair_tables,
    build_thesaurus_tables,
    build_word_tables,
    encode_relations,
)
from torch.nn import functional as F

from melt_plugin.compute.tensors.exact_search import search_exact
from melt_plugin.compute.tensors.training_loop import TrainingStage
from melt_plugin.matching.word_model.inputs import Featurizer
from melt_plugin.matching.word_model.network import NameRelation, Network
from melt_plugin.preprocess.lexical_resources import LexicalResources, Trait
from melt_plugin.preprocess.lexical_resources.loader import RESOURCES_PATH, VERSION
from melt_plugin.preprocess.normalization.token_difference import TokenDifference

log = logging.getLogger("word model")

BATCH_SIZE = 512
SYNTHETIC_PAIR_COUNT = 300_000
#: The maximum number of query names per source.
MAX_QUERY_NAMES = {"WordNet": 70_000, "UBERON": 36_000, "CHEBI": 4_000}
#: A fold's features use tables built without its concepts, to avoid label leakage. For each fold: whether the
#: tables include its source, the fraction of that source that simulates the user's graphs, and the fraction
#: of dictionary relations included.
FOLDS = ((True, 0, 1), (False, 0, 1), (True, 0.1, 1), (False, 1, 0.9), (True, 1, 0.9), (False, 0.3, 0.8))
#: Synthetic pairs are labelled from the dictionary, so they join the first folds, which include all of it.
FULL_DICTIONARY_FOLDS = 3
#: Learning rates, and the epochs at each.
SCHEDULE = ((2e-3, 2), (6e-4, 1), (1.5e-4, 1))
VALIDATION_STRIDE = 50


def find_similar_words(resources, words):
    vectors = resources.vectors(resources.ids(words))
    neighbours = search_exact(vectors, vectors, 7)[1].tolist()
    # The two nearest words are included twice, since they are the hardest negatives.
    return [
        (word, words[other])
        for word, row in zip(words, neighbours, strict=True)
        for other in row[1:] + row[1:3]
    ]


def find_similar_spellings(dictionary, resources):
    """Return pairs of dictionary words that differ in one letter, such as "nitrate" and "nitrite"."""
    words = sorted(
        word for word, traits in dictionary.traits.items() if traits & Trait.ORDINARY and len(word) > 5
    )
    by_deletion = defaultdict(list)
    for word in compress(words, (resources.ids(words) != resources.unknown_word_id).tolist()):
        by_deletion[word].append(word)
        for index in range(len(word)):
            by_deletion[word[:index] + word[index + 1 :]].append(word)
    pairs = [
        pair for variants in by_deletion.values() for pair in combinations(variants, 2) if pair[0] != pair[1]
    ]
    first_vectors, second_vectors = (
        resources.vectors(resources.ids(side)) for side in zip(*pairs, strict=True)
    )
    return 4 * list(compress(pairs, ((first_vectors * second_vectors).sum(1) > 0.4).tolist()))


def is_figurative(examples, corpus):
    """Flag metonymic synonyms: WordNet lists "coffee" for "coffee bean", which a graph does not."""
    words, phrase_ids = (
        corpus.words,
        (corpus.names.phrase[examples.first], corpus.names.phrase[examples.second]),
    )
    difference = TokenDifference.from_phrases(words, *phrase_ids)
    contained = (difference.count_by_side(difference.is_unmatched).view(-1, 2) == 0).any(1)
    return (
        (examples.label == NameRelation.SAME)
        & contained
        & (words.head[phrase_ids[0]] != words.head[phrase_ids[1]])
    )


def make_batches(corpus, titles, synthetic_pairs, tables, related, flags):
    names, words, full_resources = corpus.names, corpus.words, LexicalResources(tables)
    ids = torch.cat(
        [full_resources.get_word_ids(words.vocabulary), torch.tensor([full_resources.empty_word_id])]
    )
    phrase_vectors = F.embedding_bag(
        words.word,
        full_resources.get_vectors(ids[:-1]),
        words.lists.starts,
        mode="sum",
        per_sample_weights=words.weight,
    )
    vectors, fold, batches = F.normalize(phrase_vectors), torch.randint(len(FOLDS), corpus.source.shape), []
    for source, title in enumerate(titles):
        in_source = corpus.source == source
        rows = (in_source[names.owner] & (corpus.sense <= 1)).nonzero()[:, 0]
        # Prefer multi-word names, on which a matcher is most uncertain.
        priority = torch.rand(len(rows)) + 0.5 * (words.lists.sizes[names.phrase[rows]] > 1)
        query_rows = rows[priority.argsort(descending=True)[: MAX_QUERY_NAMES.get(title, 25_000)]]
        examples = sample_examples(names, words, vectors, rows, query_rows, corpus.parents)
        if title == "WordNet":
            examples = examples[~is_figurative(examples, corpus)]
        log.info(
            "%s: %s",
            title,
            dict(zip(NameRelation._member_names_, examples.label.bincount().tolist(), strict=False)),
        )
        for fold_index, (is_known, input_fraction, relation_fraction) in enumerate(FOLDS):
            other_folds = in_source & (fold != fold_index)
            substitutions, relation_mask = (
                corpus.learn_substitutions(~in_source | other_folds & is_known),
                torch.rand(len(flags)) < relation_fraction,
            )
            resources = LexicalResources(
                tables
                | build_pair_tables(
                    substitutions,
                    ids,
                    full_resources.unknown_word_id,
                    related[relation_mask],
                    flags[relation_mask],
                )
            )
            input_substitutions = corpus.learn_substitutions(
                other_folds & (torch.rand(len(in_source)) < input_fraction)
            )
            fold_examples = examples[fold[names.owner[examples.first]] == fold_index]
            pairs = torch.stack(
                [names.phrase[fold_examples.first], names.phrase[fold_examples.second], fold_examples.label]
            )
            if title == "WordNet" and fold_index < FULL_DICTIONARY_FOLDS:
                pairs = torch.cat([pairs, synthetic_pairs[:, fold_index::FULL_DICTIONARY_FOLDS]], dim=1)
            featurizer = Featurizer(resources, words)
            for first, second, label in pairs[:, torch.randperm(pairs.shape[1])].split(BATCH_SIZE, dim=1):
                batches.append((featurizer.build_batch(first, second, input_substitutions), label))
    return batches, build_pair_tables(
        corpus.learn_substitutions(corpus.source >= 0), ids, full_resources.unknown_word_id, related, flags
    )


def main(wordnet, wheel, without, output):
    torch.manual_seed(0)
    nouns, dictionary = read_wordnet(wordnet)
    sources = {"WordNet": nouns} | {
        name: read_ontology(wheel, name) for name in ONTOLOGIES if name not in without
    }
    tables = build_word_tables(list(sources.values()), dictionary)
    resources = LexicalResources(tables)
    pairs = generate_synthetic_pairs(
        dictionary,
        find_similar_words(resources, list_common_words(dictionary))
        + find_similar_spellings(dictionary, resources),
        [
            name
            for title in list(sources)[1:]
            for concept in sources[title].values()
            for name in concept.names
        ],
        SYNTHETIC_PAIR_COUNT,
    )
    texts = {text: index for index, text in enumerate(sorted({text for pair in pairs for text in pair[:2]}))}
    synthetic_pairs = torch.tensor([(texts[first], texts[second], label) for first, second, label in pairs]).T
    corpus = build_corpus(list(sources.values()), list(texts))
    tables |= build_thesaurus_tables(corpus)
    batches, learned_tables = make_batches(
        corpus, list(sources), synthetic_pairs, tables, *encode_relations(dictionary, resources)
    )

    network, training = Network(), [batch for index, batch in enumerate(batches) if index % VALIDATION_STRIDE]
    for seed, (learning_rate, epochs) in enumerate(SCHEDULE):
        train_network(network, resources, training, TrainingStage("word model", epochs, learning_rate, seed))
        with torch.no_grad():
            correct = [
                network(batch, resources).argmax(1) == label for batch, label in batches[::VALIDATION_STRIDE]
            ]
        log.info("accuracy on held-out pairs: %.3f", torch.cat(correct).float().mean())
    weights = {f"network.{name}": weight.half() for name, weight in network.state_dict().items()}
    tensors = {name: tensor.contiguous() for name, tensor in (tables | learned_tables | weights).items()}
    save_file(tensors, output, {"version": str(VERSION), "sources": ", ".join(sources)})
    output.chmod(0o644)
    log.info("%s: %.1f MB", output, output.stat().st_size / 1e6)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("wordnet", type=Path)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("--without", action="append", default=[], choices=ONTOLOGIES)
    parser.add_argument("-o", "--output", type=Path, default=RESOURCES_PATH)
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.INFO)
    main(**vars(parser.parse_args()))
