"""Which pairs repair removes, and the reasons that it reports."""

from pathlib import Path

import torch

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.repair import RepairResult, repair_alignment
from melt_plugin.preprocess.task import Task
from turtle_task import build_turtle_task, build_weighted_pairs, format_pairs, get_local_name

SUBCLASS_AXIOMS = ":A rdfs:subClassOf :Top . :B rdfs:subClassOf :Top ."
DISJOINT_AXIOMS = ":Top owl:disjointWith :A, :B ."


def run_repair(task: Task, cells: dict[str, float], *seeds: str) -> tuple[Pairs, RepairResult, list[str]]:
    pairs, confidence = build_weighted_pairs(task, cells)
    result = repair_alignment(
        task, pairs, confidence, torch.tensor([cell in seeds for cell in format_pairs(task, pairs)]).bool()
    )
    return pairs, result, format_pairs(task, pairs[~result.keep])


def test_repair_minimizes_removed_confidence(tmp_path: Path) -> None:
    task = build_turtle_task(tmp_path, SUBCLASS_AXIOMS, DISJOINT_AXIOMS)
    assert run_repair(task, {"Top=Top": 0.9, "A=A": 0.8, "B=B": 0.8})[2] == ["Top=Top"]
    assert run_repair(task, {"Top=Top": 0.9, "A=A": 0.4, "B=B": 0.4})[2] == ["A=A", "B=B"]


def test_removal_reason_has_class_and_conflicting_pairs(tmp_path: Path) -> None:
    task = build_turtle_task(tmp_path, SUBCLASS_AXIOMS, DISJOINT_AXIOMS)
    pairs, result, _ = run_repair(task, {"Top=Top": 0.9, "A=A": 0.8})
    reason = result.removal_reasons[format_pairs(task, pairs).index("A=A")]
    assert (get_local_name(task, reason.unsatisfiable), format_pairs(task, reason.conflicting_pairs)) == (
        "A",
        ["Top=Top"],
    )


def test_seed_is_kept_regardless_of_confidence(tmp_path: Path) -> None:
    task = build_turtle_task(tmp_path, SUBCLASS_AXIOMS, DISJOINT_AXIOMS)
    _, result, removed = run_repair(task, {"Top=Top": 0.1, "A=A": 1, "B=B": 1}, "Top=Top")
    assert (removed, len(result.conflicts)) == (["A=A", "B=B"], 0)


def test_conflicting_seeds_are_kept_and_cause_no_removals(tmp_path: Path) -> None:
    leaf_axiom = ":Leaf rdfs:subClassOf :A ."
    task = build_turtle_task(tmp_path, SUBCLASS_AXIOMS + leaf_axiom, DISJOINT_AXIOMS + leaf_axiom)
    _, result, removed = run_repair(task, {"Top=Top": 1, "A=A": 1, "Leaf=Leaf": 0.5}, "Top=Top", "A=A")
    assert (removed, format_pairs(task, result.conflicts)) == ([], ["A=A", "Top=Top"])


def test_already_unsatisfiable_class_is_ignored(tmp_path: Path) -> None:
    unsatisfiable_axioms = ":Broken rdfs:subClassOf :X, :Y . :X owl:disjointWith :Y ."
    task = build_turtle_task(
        tmp_path, SUBCLASS_AXIOMS + unsatisfiable_axioms, DISJOINT_AXIOMS + ":Broken rdfs:subClassOf :X ."
    )
    assert run_repair(task, {"Broken=Broken": 0.1, "X=X": 0.1, "Top=Top": 0.9, "A=A": 0.8})[2] == ["A=A"]


def test_pair_with_disjoint_counterpart_is_removed(tmp_path: Path) -> None:
    task = build_turtle_task(tmp_path, SUBCLASS_AXIOMS, DISJOINT_AXIOMS)
    assert run_repair(task, {"A=A": 0.7, "A=B": 0.6, "A=Top": 0.5})[2] == ["A=Top"]


def test_instance_pairs_and_empty_alignment_cause_no_removals(tmp_path: Path) -> None:
    task = build_turtle_task(tmp_path, SUBCLASS_AXIOMS + ":x a :A .", DISJOINT_AXIOMS + ":x a :B .")
    assert run_repair(task, {"x=x": 0.1, "A=Top": 0.9})[2] == []
    assert run_repair(task, {})[2] == []


def test_subsumption_conflicts_in_one_direction_only(tmp_path: Path) -> None:
    task = build_turtle_task(tmp_path, SUBCLASS_AXIOMS, DISJOINT_AXIOMS)
    pairs, confidence = build_weighted_pairs(task, {"A=A": 0.9, "Top=Top": 0.5})
    protected = torch.zeros(2).bool()
    assert repair_alignment(task, pairs, confidence, protected, torch.tensor([0, -1])).keep.tolist() == [
        True,
        False,
    ]
    assert repair_alignment(task, pairs, confidence, protected, torch.tensor([0, 1])).keep.tolist() == [
        True,
        True,
    ]


def test_conflict_is_found_through_long_subclass_cycle(tmp_path: Path) -> None:
    size = 5000
    cycle_axioms = "".join(f":C{index} rdfs:subClassOf :C{(index + 1) % size} ." for index in range(size))
    task = build_turtle_task(tmp_path, cycle_axioms, DISJOINT_AXIOMS)
    assert run_repair(task, {"C0=A": 0.9, "C2500=Top": 0.8})[2] == ["C2500=Top"]


def test_hierarchy_is_checked_above_expression_limit(tmp_path: Path) -> None:
    restriction_axioms = "".join(
        f":C{index} rdfs:subClassOf :Top, [ owl:onProperty :p ; owl:someValuesFrom :B ] ."
        for index in range(1500)
    )
    task = build_turtle_task(tmp_path, restriction_axioms, DISJOINT_AXIOMS)
    assert run_repair(task, {"C7=A": 0.5, "Top=Top": 0.8})[2] == ["C7=A"]
