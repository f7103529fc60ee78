"""The trap benchmark, on a small generated ontology."""

import runpy
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pytest

import melt_plugin

traps = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "traps.py")))


@pytest.fixture
def ontology(tmp_path):
    parts = ("valve", "bearing", "gasket", "housing", "sensor", "coupling", "bracket", "cylinder")
    machines = ("compressor", "turbine", "conveyor", "elevator", "generator", "crane")
    rows = ["id,label,parent", *(f"{part},{part}," for part in parts)]
    for n, (side, machine, part) in enumerate(product(("left", "upper"), machines, parts)):
        rows.append(f"p{n},{side} {machine} {part}{' type 2' * (n % 5 == 0)},{part}")
    (tmp_path / "parts.csv").write_text("\n".join(rows), encoding="utf-8")
    return tmp_path / "parts.csv"


@pytest.mark.parametrize(("kind", "min_count"), [("names", 10), ("inverses", 2)])
def test_traps_benchmark_scores_at_least_90_percent(ontology, capsys, kind, min_count):
    traps.main([ontology], [kind], size=3000, seed=0, show=False)
    negative_count, rejection_rate, positive_count, match_rate, _ = map(
        float, capsys.readouterr().out.splitlines()[-1].split("|")[2:-1]
    )
    assert min(negative_count, positive_count) >= min_count
    assert min(rejection_rate, match_rate) >= 0.9


def test_generated_homonyms_have_one_label_in_unrelated_branches(ontology):
    case = traps.make_homonym_case(melt_plugin.load_graph(ontology), 3000, 0)
    assert case.negatives
    for source, target in case.negatives:
        assert case.labels[0][source] == case.labels[1][target]
        assert source not in case.labels[1]
        assert set(case.parents[source]).isdisjoint(case.parents[target])
