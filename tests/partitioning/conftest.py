import runpy
from pathlib import Path

import pytest

from melt_plugin import Matcher
from melt_plugin.compute.executors import local_executor
from melt_plugin.pipeline import plan


@pytest.fixture(scope="session")
def case_directory(tmp_path_factory):
    """Two graphs of 750 instances, of which 600 have a match."""
    write_case = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "synthetic.py")["write_case"]
    return write_case(tmp_path_factory.mktemp("synthetic"), 750)


@pytest.fixture(scope="session")
def graph_paths(case_directory):
    return case_directory / "source.rdf", case_directory / "target.rdf"


def force_small_partitions(monkeypatch):
    monkeypatch.setattr(plan, "PARTITION_SIZES", plan.PartitionSizes(max_unpartitioned=100, partition=600))
    monkeypatch.setattr(local_executor, "_get_worker_count", lambda: 1)


@pytest.fixture
def small_partitions(monkeypatch):
    """Force small partitions, run sequentially in this process."""
    force_small_partitions(monkeypatch)


@pytest.fixture(scope="session")
def partitioned_run(graph_paths):
    """The alignment of a match in small partitions, and its progress updates."""
    updates = []
    with pytest.MonkeyPatch.context() as monkeypatch:
        force_small_partitions(monkeypatch)
        return Matcher().match(*graph_paths, progress=lambda *update: updates.append(update)), updates
