"""A partitioned match gives the same result as an unpartitioned one."""

import csv
import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
import torch

import melt_plugin
from melt_plugin import Alignment, Correspondence, Matcher, Settings, load_graph, read_alignment
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.explain import Statement, explain_statement
from melt_plugin.graph.packed import PackedGraph, PackedStrings
from melt_plugin.matching.linkage.comparison import Comparisons
from melt_plugin.matching.linkage.match_weights import MatchWeights
from melt_plugin.matching.linkage.word_comparison import Level
from melt_plugin.matching.scoring.scored_pairs import ScoredPairs
from melt_plugin.matching.views.feature_table import FeatureTable
from melt_plugin.pipeline import plan
from melt_plugin.pipeline.partitioning.partition_matching import score_partition
from melt_plugin.pipeline.partitioning.shared_data import SharedData
from melt_plugin.pipeline.partitioning.state import MatchState, merge_partitions
from melt_plugin.pipeline.recording.match_writer import record_match
from melt_plugin.pipeline.stages import prepare_task
from melt_plugin.preprocess.task.model import PartitionContext
from turtle_task import NAMESPACES, build_turtle_task, build_weighted_pairs, write_turtle


def get_pairs(alignment, kind=None):
    return {(cell.source, cell.target) for cell in alignment if kind in (None, cell.kind)}


def match_with_progress(*graphs, seeds=None, **settings):
    """Return the alignment and the reported progress updates."""
    stages = []
    alignment = Matcher(Settings(**settings)).match(
        *graphs, seeds=seeds, progress=lambda *update: stages.append(update)
    )
    return alignment, stages


@pytest.fixture(scope="module")
def unpartitioned_alignment(graph_paths):
    return melt_plugin.match(*graph_paths)


def test_partitioned_match_agrees_with_unpartitioned_match(
    case_directory, unpartitioned_alignment, partitioned_run
):
    alignment, stages = partitioned_run
    expected = get_pairs(read_alignment(case_directory / "reference.rdf"))
    assert ("matching", 2, 2) in stages
    assert (
        len(get_pairs(alignment, "instance") ^ expected)
        <= len(get_pairs(unpartitioned_alignment, "instance") ^ expected) + 3
    )
    for kind in ("class", "property"):
        assert len(get_pairs(alignment, kind) ^ get_pairs(unpartitioned_alignment, kind)) <= 1
    assert alignment.metadata == unpartitioned_alignment.metadata
    assert all(cell.source_label and cell.views for cell in alignment)


def test_analysis_of_partitioned_match_has_same_alignment_and_all_evidence(
    graph_paths, partitioned_run, small_partitions
):
    analysis = Matcher().analyse(*graph_paths)
    assert analysis.context is None
    assert list(analysis.alignment) == list(partitioned_run[0])
    assert (analysis.scored_pairs.confidence < 0.1).any()
    cell = next(cell for cell in analysis.alignment if cell.kind == "instance")
    with closing(sqlite3.connect("")) as connection:
        store = record_match(connection, analysis)
        statement = Statement(store.require_entity(0, cell.source), store.require_entity(1, cell.target))
        explanation = explain_statement(store, statement)
    assert explanation.pair.confidence == cell.confidence
    assert explanation.shares


def test_partitioned_match_scores_given_candidates(graph_paths, unpartitioned_alignment, small_partitions):
    candidates = []
    for kind in ("instance", "class"):
        first, *_, last = (cell for cell in unpartitioned_alignment if cell.kind == kind)
        candidates.append(Correspondence(first.source, last.target))
    analysis = Matcher().analyse(*graph_paths, candidates=Alignment(candidates))
    assert analysis.context is None
    assert analysis.constraints.candidates.is_in(analysis.scored_pairs.pairs).tolist() == [True, True]


def test_workers_give_same_pairs_and_exit_with_parent(
    graph_paths, partitioned_run, small_partitions, tmp_path
):
    """The script has no `__main__` guard."""
    (tmp_path / "script.py").write_text(
        "from melt_plugin.cli import run_program\n"
        "from melt_plugin.compute.executors import local_executor\n"
        "from melt_plugin.pipeline import plan\n"
        "from melt_plugin.graph.parsing import chunks\n"
        f"plan.PARTITION_SIZES, chunks.CHUNK_BYTES = plan.{plan.PARTITION_SIZES}, 2**19\n"
        "local_executor._get_worker_count, local_executor._IDLE_TIMEOUT_SECONDS = lambda: 2, 900\n"
        "run_program()\n"
    )
    command = [
        sys.executable,
        tmp_path / "script.py",
        "match",
        "-q",
        *graph_paths,
        "-o",
        tmp_path / "found.rdf",
    ]
    # A surviving worker would keep the pipes open.
    process = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert (process.returncode, process.stderr) == (0, "")
    assert get_pairs(read_alignment(tmp_path / "found.rdf")) == get_pairs(partitioned_run[0])


def test_partitioned_match_respects_seeds_and_kinds(graph_paths, case_directory, small_partitions):
    first, second, third, *_ = read_alignment(case_directory / "reference.rdf").correspondences[1:]
    crossed = Correspondence(first.source, second.target)
    seeds = Alignment([crossed, Correspondence(third.source, third.target, "%")])
    alignment, _ = match_with_progress(*graph_paths, seeds=seeds, kinds=["instance"])
    assert [cell for cell in alignment if cell.source == first.source or cell.target == second.target] == [
        crossed
    ]
    assert (third.source, third.target) not in get_pairs(alignment)
    assert {cell.kind for cell in alignment} == {"instance"}
    assert alignment.counts["seeds"] == 1


@pytest.mark.parametrize(
    "settings", [{"effort": "best"}, {"method": "amd"}, {"subsumption": True}, {"source_prefix": "http:"}]
)
def test_global_settings_disable_partitioning(settings):
    assert plan.Plan.from_settings(Settings()).partition_sizes
    assert plan.Plan.from_settings(Settings(**settings)).partition_sizes is None


def generate_words(seed, count):
    rng = random.Random(seed)
    return [
        "".join(rng.choices("bdfgklmnprst", k=3)) + "an" + "".join(rng.choices("aeilort", k=4))
        for _ in range(count)
    ]


def match_turtle(directory, describe_instance, count=400):
    """Return the local names of the correctly matched instances, and the number of incorrect pairs."""
    files = [
        write_turtle(
            directory / f"{side}.ttl",
            namespace,
            "\n".join(describe_instance(side, index) for index in range(count)),
        )
        for side, namespace in enumerate(NAMESPACES)
    ]
    alignment, stages = match_with_progress(*files, source_language="en", target_language="en")
    assert any(stage == "matching" for stage, *_ in stages)
    local_names = [[iri.rpartition("/")[2] for iri in pair] for pair in get_pairs(alignment, "instance")]
    return {source for source, target in local_names if source == target}, sum(
        source != target for source, target in local_names
    )


def test_matched_neighbours_disambiguate_equal_names(tmp_path, small_partitions):
    names = generate_words(0, 400)

    def describe_instance(side, index):
        return f':a{index} rdfs:label "{names[index]}" . :b{index} rdfs:label "Main Street" ; :in :a{index} .'

    correct, incorrect_count = match_turtle(tmp_path, describe_instance)
    assert (len(correct), incorrect_count) == (800, 0)


def test_vector_search_finds_names_without_shared_key(tmp_path, small_partitions):
    names = [one + other for one, other in zip(generate_words(1, 400), generate_words(2, 400), strict=True)]
    correct, incorrect_count = match_turtle(
        tmp_path, lambda side, index: f':a{index} a :T ; rdfs:label "{names[index]}{"e" * side}" .'
    )
    assert len(correct) > 380
    assert incorrect_count == 0


def test_shared_reference_is_a_blocking_key(tmp_path, small_partitions):
    def describe_instance(side, index):
        return f":a{index} a :T ; owl:sameAs <http://third.example/{index * 7919}> ."

    correct, incorrect_count = match_turtle(tmp_path, describe_instance)
    assert (len(correct), incorrect_count) == (400, 0)


def test_shared_iris_are_returned_and_used_as_evidence(tmp_path, small_partitions):
    names = generate_words(3, 400)

    def describe_instance(side, index):
        return (
            f'both:a{index} rdfs:label "{names[index]}" . :b{index} rdfs:label "Main Street" ; '
            f":in both:a{index} ."
        )

    correct, incorrect_count = match_turtle(tmp_path, describe_instance)
    assert (len(correct), incorrect_count) == (800, 0)


def test_tables_above_partition_size_are_linked_without_encoder(tmp_path, small_partitions):
    first, last, town = generate_words(4, 900), generate_words(5, 900), generate_words(6, 40)
    for side, rows in enumerate((range(700), range(200, 900))):
        with (tmp_path / f"{side}.csv").open("w", newline="") as file:
            csv.writer(file).writerows(
                [("id", "name", "town", "phone")]
                + [
                    (
                        f"{'st'[side]}{index}",
                        f"{first[index]} {last[index]}",
                        town[index % 40],
                        5550000 + index * 37,
                    )
                    for index in rows
                ]
            )
    alignment, stages = match_with_progress(tmp_path / "0.csv", tmp_path / "1.csv")
    assert {stage for stage, *_ in stages} == {"reading", "linking", "selecting"}
    assert {
        (source.rpartition("s")[2], target.rpartition("t")[2]) for source, target in get_pairs(alignment)
    } == {(str(index), str(index)) for index in range(200, 700)}


def test_alignment_is_empty_if_only_one_side_has_instances(graph_paths, tmp_path, small_partitions):
    terms = write_turtle(tmp_path / "terms.ttl", NAMESPACES[1], ":Book a owl:Class .")
    assert not melt_plugin.match(graph_paths[0], terms).correspondences


def test_contested_target_goes_to_higher_confidence_and_is_not_final():
    def make_partition(source, target, confidence):
        pairs = Pairs.from_ids(torch.tensor(source), torch.tensor(target))
        return ScoredPairs(torch.tensor(confidence), FeatureTable(pairs), FeatureTable(pairs))

    scored_pairs, is_final = merge_partitions(
        [make_partition([0, 1], [5, 6], [0.99, 0.99]), make_partition([2], [5], [0.97])], 7
    )
    assert (scored_pairs.pairs.source.tolist(), is_final.tolist()) == ([0, 1], [False, True])


def test_packed_graph_round_trips_all_strings(graph_paths):
    strings = ["", "é", "\ud800", "a\0b", "日本"]
    assert PackedStrings.from_strings(strings)[np.array([4, 0, 2, 3, 1])] == [
        strings[index] for index in (4, 0, 2, 3, 1)
    ]
    graph = load_graph(graph_paths[0])
    unpacked = PackedGraph.from_graph(graph).unpack()
    assert (unpacked.iris, unpacked.texts) == (graph.iris, graph.texts)


def test_global_weights_keep_disagreement_penalty_despite_hard_pairs():
    """100 examples agree in a field. 100 accepted pairs disagree, but are a small fraction of the global
    task.
    """
    pairs, field = Pairs.from_ids(torch.arange(200), torch.arange(200)), torch.zeros(200, dtype=torch.int64)
    comparisons = Comparisons(
        torch.arange(200),
        field,
        Level.EQUAL * (torch.arange(200) < 100),
        torch.full((200,), 1e-3),
        torch.ones(200),
    )
    random_comparisons, belief = comparisons._replace(level=field), torch.ones(200)
    global_context = PartitionContext(
        instance_count=20_000,
        resolved_count=10_000,
        examples=pairs[:100],
        partition_count=1,
        candidates=pairs,
    )
    local_weight, global_weight = (
        MatchWeights.from_beliefs(
            comparisons, belief, random_comparisons, torch.tensor([1e6]), pair_weights
        ).weigh_comparisons(comparisons, pair_weights)[-1]
        for pair_weights in (belief, global_context.compute_pair_weights(pairs))
    )
    assert global_weight < -4 < -1 < local_weight


def test_tentative_match_in_other_partition_competes(tmp_path):
    sides = (
        ':a rdfs:label "Ada Byron King" . :b rdfs:label "Ada Byron Kinge" .',
        ':a rdfs:label "Ada Byron King" .',
    )
    task = build_turtle_task(tmp_path, *sides)
    inputs = prepare_task(
        *task.graphs, Alignment(), Alignment(), plan.Plan.from_settings(Settings(device="cpu"))
    )
    shared_data, (tentative_pairs, candidate_pairs) = (
        SharedData.from_task(*inputs),
        (build_weighted_pairs(task, {pair: 1})[0] for pair in ("a=a", "b=a")),
    )
    initial_state = MatchState.from_shared_data(shared_data)
    match_counts = [
        len(score_partition(shared_data, state, candidate_pairs, 2).pairs)
        for state in (initial_state, initial_state.add_pairs(tentative_pairs[:0], tentative_pairs))
    ]
    assert match_counts == [1, 0]
