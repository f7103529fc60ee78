"""The inputs are parsed in parallel, while torch is imported."""

from threading import Barrier

from melt_plugin import load_graph
from melt_plugin.common.progress import ignore_progress
from melt_plugin.compute.executors.local_executor import LocalExecutor
from melt_plugin.pipeline import input_loading


def test_both_inputs_are_one_stage_that_overlaps_import_of_torch(graph_paths, small_partitions, monkeypatch):
    barrier, job_counts = Barrier(2, timeout=60), []

    def meet_import(stage, done, total):
        if (stage, done) == ("building", 0):
            job_counts.append(total)
            barrier.wait()

    monkeypatch.setattr(input_loading.chunks, "CHUNK_BYTES", 2**19)
    monkeypatch.setattr(input_loading, "import_module", lambda _: barrier.wait())
    executor = LocalExecutor("cpu", meet_import)
    graphs = map(executor.fetch, input_loading.read_graphs(graph_paths, executor))
    assert job_counts == [2]
    assert [graph.iris for graph in graphs] == [load_graph(path).iris for path in graph_paths]


def test_small_inputs_start_no_workers(graph_paths, monkeypatch):
    monkeypatch.delattr(LocalExecutor, "map")
    assert len(input_loading.read_graphs(graph_paths, LocalExecutor("cpu", ignore_progress))) == 2
