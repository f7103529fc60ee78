"""Builds the `ViewContext` of a task."""

from collections.abc import Sequence

from melt_plugin.common.progress import Progress
from melt_plugin.graph import Graph
from melt_plugin.matching.retrieval.background import (
    add_background_names,
    find_bridged_pairs,
    select_background_graphs,
)
from melt_plugin.matching.retrieval.candidates import find_anchors, find_equal_name_pairs
from melt_plugin.matching.views.context import ViewContext
from melt_plugin.matching.word_model.inputs import Featurizer
from melt_plugin.matching.word_model.network import load_network
from melt_plugin.pipeline.plan import Plan
from melt_plugin.preprocess.encoding.defaults import choose_model
from melt_plugin.preprocess.encoding.vectors import build_task_vectors
from melt_plugin.preprocess.lexical_resources import load_lexical_resources
from melt_plugin.preprocess.normalization.languages import Languages
from melt_plugin.preprocess.normalization.name_reliability import estimate_name_reliability
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.words import Words, split_words
from melt_plugin.preprocess.task import EntityCategory, Task
from melt_plugin.roberta_int.model_loader import load_model


def build_view_context(
    task: Task,
    languages: Languages,
    names: Names,
    words: Words,
    background: Sequence[Graph],
    plan: Plan,
    progress: Progress,
) -> ViewContext:
    """Estimate the names' reliability, find anchors and synonyms, and encode the names."""
    english, acronym_reliability = languages.is_english, 1.0
    if plan.mechanisms.trust:
        names, acronym_reliability = estimate_name_reliability(task, names, words)
    knowledge, anchor_pairs = load_lexical_resources(task.device), find_anchors(task, names, words)
    equal_pairs, background_graphs = (
        find_equal_name_pairs(task, names, words),
        select_background_graphs(task, names, words, anchor_pairs, background),
    )
    thesaurus = knowledge.thesaurus if plan.mechanisms.thesaurus else None
    bridged_pairs, bridge_similarity = find_bridged_pairs(
        task, names, words, anchor_pairs, equal_pairs, thesaurus, background_graphs
    )
    for background_graph in background_graphs:
        names = add_background_names(names, words, background_graph, anchor_pairs)
        words = split_words(names, head_nouns=plan.mechanisms.head_nouns)
    # On classes, LaBSE's knowledge of synonyms is worth its cost even within one language.
    has_mostly_instances = 2 * (task.category == EntityCategory.INSTANCE).sum() > (task.category >= 0).sum()
    monolingual = bool(languages.common_language and has_mostly_instances)
    model_name = plan.model or choose_model(english=english, monolingual=monolingual)
    model, scorer = load_model(model_name, task.device, cache=plan.cache)
    # Summed word vectors approximate an English name, but not a translation or a fine-tuned encoder.
    encode_all = not english or scorer is not None or plan.encode_all
    vectors = build_task_vectors(
        model, names, words, encode_all=encode_all, english=english, progress=progress
    )
    translations = None
    if english and languages.is_multilingual:
        translator, _ = load_model(plan.model or choose_model(english=False), task.device, cache=plan.cache)
        translations = build_task_vectors(translator, names, words, encode_all=True, progress=progress)
    return ViewContext(
        task=task,
        names=names,
        words=words,
        anchors=anchor_pairs,
        equal_name_pairs=equal_pairs,
        vectors=vectors,
        is_english=english,
        multilingual_vectors=translations,
        acronym_reliability=acronym_reliability,
        bridged_pairs=bridged_pairs,
        bridge_similarity=bridge_similarity,
        background_graphs=background_graphs,
        reader=Featurizer(knowledge, words),
        network=load_network(knowledge),
        scorer=scorer,
        views=plan.views,
        mechanisms=plan.mechanisms,
        encode_all=plan.encode_all,
        candidate_count=plan.candidate_count,
    )
