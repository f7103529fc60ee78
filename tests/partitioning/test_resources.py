"""Memory use, the local worker count and the choice of device."""

import gc
import os
import weakref
from functools import cache
from pathlib import Path

import joblib
import psutil
import pytest
import torch

from melt_plugin import InputError, match
from melt_plugin.common.progress import ignore_progress
from melt_plugin.compute.executors import local_executor, memory_limit
from melt_plugin.compute.tensors import device
from melt_plugin.pipeline import plan, stages

GIB = 2**30


@pytest.mark.parametrize(
    ("groups", "files", "expected"),
    [
        ("0::/", {"memory.max": GIB}, GIB),
        ("0::/", {"memory.max": "max"}, None),
        ("0::/jobs/7/step", {"jobs/7/step/memory.max": "max", "jobs/7/memory.max": GIB}, GIB),
        ("5:cpu:/docker/a\n4:memory:/docker/a", {"memory/memory.limit_in_bytes": GIB}, GIB),
        ("4:memory:/", {"memory/memory.limit_in_bytes": 2**63 - 4096}, None),
        (None, {}, None),
    ],
    ids=["container", "unlimited", "batch job", "version 1", "version 1 unlimited", "not Linux"],
)
def test_memory_limit_is_lowest_of_machine_and_control_groups(tmp_path, groups, files, expected):
    contents = {f"sys/fs/cgroup/{name}": value for name, value in files.items()}
    for name, value in (contents | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{value}\n")
    assert memory_limit.get_memory_limit(tmp_path) == (expected or psutil.virtual_memory().total)


def test_worker_count_follows_memory_limit(monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 32)
    monkeypatch.setattr(memory_limit, "get_memory_limit", lambda: 8 * GIB)
    assert local_executor._get_worker_count() == 2


def test_local_workers_see_no_gpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    monkeypatch.setattr(local_executor, "_get_worker_count", lambda: 2)
    executor = local_executor.LocalExecutor("auto", ignore_progress)
    results = executor.map("", os.getenv, [("CUDA_VISIBLE_DEVICES",)] * 2, uses_torch=False)
    assert list(map(executor.fetch, results)) == ["", ""]


@pytest.mark.parametrize("is_partitioned", [False, True])
def test_match_frees_its_tensors_without_garbage_collector(is_partitioned, monkeypatch, request):
    """A reference cycle of a few objects can hold gigabytes, and does not trigger a collection."""
    if is_partitioned:
        request.getfixturevalue("small_partitions")
        monkeypatch.setattr(plan, "PARTITION_SIZES", plan.PartitionSizes(max_unpartitioned=0, partition=8))
    tasks, build_names = [], stages.build_names

    def record_task(task, *arguments):
        tasks.append(weakref.ref(task))
        return build_names(task, *arguments)

    monkeypatch.setattr(stages, "build_names", record_task)
    examples = [Path(__file__).parents[2] / "examples" / name for name in ("library.ttl", "bookshop.ttl")]
    request.addfinalizer(gc.enable)
    gc.disable()
    assert match(*examples).correspondences
    assert (len(tasks) > 1) == is_partitioned
    assert not any(task() for task in tasks)


@pytest.fixture
def install_gpu(monkeypatch):
    def install(capability, architectures):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
        monkeypatch.setattr(torch.cuda, "get_arch_list", architectures.split)
        monkeypatch.setattr(device, "_check_gpu_kernels", cache(device._check_gpu_kernels.__wrapped__))

    return install


@pytest.mark.parametrize(
    ("capability", "architectures"),
    [((7, 5), "sm_75"), ((8, 9), "sm_75 sm_86 sm_90a"), ((13, 0), "sm_120 compute_120"), ((9, 4), "gfx942")],
)
def test_gpu_with_compatible_code_is_selected(install_gpu, capability, architectures):
    install_gpu(capability, architectures)
    assert device.select_device("auto").type == "cuda"


@pytest.mark.parametrize("capability", [(6, 1), (7, 0), (11, 0)])
def test_gpu_without_compatible_code_is_not_selected(install_gpu, capability, caplog):
    install_gpu(capability, "sm_75 sm_80 sm_90 sm_100 sm_120 compute_120")
    assert device.select_device("auto").type == "cpu"
    with pytest.raises(InputError, match="no usable GPU"):
        device.select_device("cuda")
    assert caplog.text.count("has no code for the GPU") == 1
