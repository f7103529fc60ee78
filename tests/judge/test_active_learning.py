"""Query selection, and the effect of a judge's answers."""

import json
import random
import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import fmean

import pytest
import torch

import melt_plugin
from melt_plugin import Alignment, Correspondence, InputError, Matcher, Settings
from melt_plugin.cli import main
from melt_plugin.evaluate import evaluate
from melt_plugin.judge import Description, Question
from melt_plugin.judge.inference import infer_posterior
from melt_plugin.judge.question_builder import build_questions
from melt_plugin.judge.simulated_oracle import SimulatedOracle
from melt_plugin.matching.scoring.query_utility import compute_query_utility
from melt_plugin.pipeline.recording.match_writer import record_match
from melt_server.parameters import read_parameters
from turtle_task import NAMESPACES, build_turtle_task, build_weighted_pairs


class RecordingJudge:
    def __init__(self, judge):
        self.judge, self.batches = judge, []

    def __call__(self, batch):
        self.batches.append([(question.source, question.target) for question in batch])
        return self.judge(batch)

    @property
    def queried_pairs(self):
        return [pair for batch in self.batches for pair in batch]


@pytest.fixture(scope="module")
def baseline_alignment(castle_dataset):
    return melt_plugin.match(*castle_dataset[:2])


def test_accurate_judge_improves_f1_over_several_batches(castle_dataset, baseline_alignment):
    *graphs, reference = castle_dataset
    judge = RecordingJudge(SimulatedOracle(reference, 0))
    alignment = melt_plugin.match(*graphs, judge=judge, questions=60)
    assert evaluate(baseline_alignment, reference).f1 < 0.85
    assert evaluate(alignment, reference).f1 > 0.97
    assert len(judge.batches) > 3
    assert len(set(judge.queried_pairs)) == len(judge.queried_pairs) == 60
    assert {cell.views.get("judge") for cell in alignment} == {1, None}


@pytest.mark.parametrize("budget", [0, 1, 2, 7])
def test_question_count_equals_budget(castle_dataset, budget):
    judge = RecordingJudge(SimulatedOracle(castle_dataset[2], 0))
    melt_plugin.match(*castle_dataset[:2], judge=judge, questions=budget)
    assert len(judge.queried_pairs) == budget


@pytest.mark.parametrize("answer", [0, True, 0.5, None])
def test_constant_judge_does_not_change_alignment(castle_dataset, baseline_alignment, answer, caplog):
    alignment = melt_plugin.match(*castle_dataset[:2], judge=lambda batch: [answer] * len(batch))
    assert list(alignment) == list(baseline_alignment)
    assert "the judge is ignored" in caplog.text


@pytest.mark.parametrize("answer", [round, float], ids=["coin", "any probability"])
def test_random_judge_barely_reduces_f1(castle_dataset, baseline_alignment, answer):
    *graphs, reference = castle_dataset
    rng = random.Random(0)
    runs = [
        melt_plugin.match(
            *graphs, judge=lambda batch: [answer(rng.random()) for _ in batch], questions=budget
        )
        for budget in (10, 30, 100, 300)
    ]
    assert (
        fmean(evaluate(alignment, reference).f1 for alignment in runs)
        >= evaluate(baseline_alignment, reference).f1 - 0.005
    )


def test_random_judge_uses_less_than_half_of_query_budget(castle_dataset):
    judge = RecordingJudge(SimulatedOracle(castle_dataset[2], 0.5))
    melt_plugin.match(*castle_dataset[:2], judge=judge, questions=150)
    assert len(judge.queried_pairs) < 75


def test_answers_generalize_to_unqueried_pairs(castle_dataset, baseline_alignment):
    """This judge accepts only equal names."""
    *graphs, reference = castle_dataset
    strict = Alignment([cell for cell in reference if int(cell.source.rpartition("/s")[2]) % 3 == 0])
    judge = RecordingJudge(SimulatedOracle(strict, 0))
    alignment = melt_plugin.match(*graphs, judge=judge, questions=30)
    before, after = (evaluate(result, strict).false_positives for result in (baseline_alignment, alignment))
    assert {cell[:2] for cell in before - after} - set(judge.queried_pairs)
    assert evaluate(alignment, strict).recall == 1


def test_answers_propagate_to_neighbours(castle_dataset_with_doors):
    """The answer about two parents changes the structure score of their children's pair."""
    *graphs, reference = castle_dataset_with_doors
    oracle = SimulatedOracle(reference, 0)
    without_judge, with_judge = (Matcher(Settings(judge=judge)).analyse(*graphs) for judge in (None, oracle))
    doors, _ = build_weighted_pairs(without_judge.task, {f"door{n}=door{n}": 1 for n in range(60)})
    before, after = (
        scored_pairs.pairs.reindex_values(scored_pairs.views.get_column("structure", 0), doors)
        for scored_pairs in (without_judge.scored_pairs, with_judge.scored_pairs)
    )
    assert (after - before).abs().sum() > 2


def test_rescore_queries_only_given_candidates(castle_dataset):
    *graphs, reference = castle_dataset
    judge = RecordingJudge(SimulatedOracle(reference, 0))
    candidates = Alignment(list(reference)[:9])
    Matcher(Settings(judge=judge, rescore=True)).match(*graphs, candidates=candidates)
    assert judge.queried_pairs
    assert set(judge.queried_pairs) <= {(cell.source, cell.target) for cell in candidates}


def test_judge_contributes_to_log_odds(castle_dataset):
    *graphs, reference = castle_dataset
    analysis = Matcher(Settings(judge=SimulatedOracle(reference, 0), questions=60)).analyse(*graphs)
    answers, contributions = (
        analysis.scored_pairs.views.columns["judge"],
        analysis.scored_pairs.contributions.columns["judge"],
    )
    assert int((~answers.isnan()).sum()) == 60
    assert contributions[answers == 0].max() < 0
    assert contributions[answers == 1].median() > 1


@pytest.mark.parametrize(
    "judge", [lambda _: [], lambda _: None, *(lambda q, a=a: [a] * len(q) for a in (2, "yes"))]
)
def test_invalid_answers_raise_input_error(castle_dataset, judge):
    with pytest.raises(InputError, match="a number from 0 to 1, or None"):
        melt_plugin.match(*castle_dataset[:2], judge=judge)


def test_question_contains_names_definitions_parents_and_facts(tmp_path):
    text = """:Kidney a owl:Class ; rdfs:label "Kidney" ; skos:altLabel "ren" ;
        skos:definition "It filters." ; rdfs:subClassOf :Organ ; :weight "150 g" ."""
    graphs = build_turtle_task(tmp_path, text, ":Renal_organ a owl:Class .").graphs
    analysis = Matcher().analyse(*graphs)
    pairs, _ = build_weighted_pairs(analysis.task, {"Kidney=Renal_organ": 1})
    [question] = build_questions(analysis.task, analysis.names, pairs)
    expected_description = Description(
        "class", ("Kidney", "ren"), ("It filters.",), ("Organ",), (("weight", "150 g"),)
    )
    assert question == Question(
        NAMESPACES[0] + "Kidney",
        NAMESPACES[1] + "Renal_organ",
        expected_description,
        Description("class", ("Renal_organ",)),
    )


@pytest.mark.parametrize("accuracy", [1, 0.9, 0.75])
def test_posterior_estimates_judge_accuracy(accuracy):
    rng = torch.Generator().manual_seed(0)
    log_odds = torch.tensor([-4.0, 4.0], dtype=torch.float64).repeat(150)
    is_match, is_error = (
        torch.rand(300, generator=rng) < probability for probability in (log_odds.sigmoid(), 1 - accuracy)
    )
    posterior = infer_posterior(
        log_odds, torch.zeros(300, 1, dtype=torch.float64), (is_match != is_error).double()
    )
    assert posterior.accuracy == pytest.approx(accuracy, abs=0.04)


def test_query_utility_is_highest_near_threshold():
    confidence = torch.tensor([0, 0.2, 0.52, 0.9, 0.999])
    utilities = compute_query_utility(confidence)
    assert utilities.argsort(descending=True).tolist() == [2, 1, 3, 4, 0]
    assert utilities.tolist() == pytest.approx(
        list(map(compute_query_utility, confidence.tolist())), abs=1e-6
    )
    assert compute_query_utility(confidence, 0.9).argmax() == 3


def test_review_order_agrees_with_first_query_batch(castle_dataset):
    *graphs, reference = castle_dataset
    judge = RecordingJudge(SimulatedOracle(reference, 0))
    melt_plugin.match(*graphs, judge=judge, questions=60)
    with closing(sqlite3.connect(":memory:")) as connection:
        review_pairs = record_match(connection, Matcher().analyse(*graphs)).select_pairs(
            "WHERE listed ORDER BY doubt"
        )
        order = [(pair.source.iri, pair.target.iri) for pair, _ in review_pairs]
    assert set(order[:5]) <= set(judge.batches[0])


def test_oracle_is_deterministic_and_follows_error_rate():
    reference = Alignment([Correspondence(f"s{n}", f"t{n}") for n in range(1000)])
    batch = [Question(f"s{n}", f"t{n}", None, None) for n in range(1001)]
    oracle = SimulatedOracle(reference, 0.1, partial=True)
    *answers, unknown = oracle(batch)
    assert unknown is None
    assert sum(answers) == pytest.approx(900, abs=30)
    assert oracle(batch[:50]) == answers[:50]


def test_benchmark_reports_one_row_per_oracle_error_rate(tmp_path, capsys):
    examples = Path(__file__).parents[2] / "examples"
    for side, name in (("source", "library"), ("target", "bookshop")):
        (tmp_path / f"{side}.rdf").write_bytes((examples / f"{name}.ttl").read_bytes())
    cells = sorted(
        melt_plugin.match(tmp_path / "source.rdf", tmp_path / "target.rdf"), key=lambda c: c.confidence
    )
    Alignment(cells[1:]).save(tmp_path / "reference.rdf")
    assert main(["benchmark", str(tmp_path), "--oracle", "--questions", "20", "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)
    assert [(row["error_rate"], row["questions"]) for row in rows] == [(None, 0), (0, 20), (0.1, 20)]
    assert rows[0]["f1"] < rows[1]["f1"] == 1


@pytest.mark.parametrize("key", ["judge", "judgeModel", "judge_model", "questions"])
def test_http_parameters_cannot_configure_judge(tmp_path, key):
    path = tmp_path / "parameters.json"
    path.write_text(json.dumps({key: "http://localhost/v1"}))
    assert read_parameters(path, Settings(), label="parameters").settings == Settings()
    path.write_text(json.dumps({f"robint.{key}": "http://localhost/v1"}))
    with pytest.raises(InputError, match="unknown key"):
        read_parameters(path, Settings(), label="parameters")
