"""Detect device mismatches without a GPU: tagged CPU tensors simulate a second device under CUDA's rules.

Code that checks for CUDA by name still takes its CPU branch, so only a real GPU tests its CUDA branch.
"""

import re
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from melt_plugin import Matcher, Settings, annotate, build_crosswalk, deduplicate_records
from melt_plugin.compute.tensors.device import compute_batch_size
from melt_plugin.datasets import load_dataset
from melt_plugin.roberta_int.dataset_tensors import DatasetTensors
from melt_plugin.roberta_int.trainer import train_model
from roberta_int import tiny

#: torch computes on this device as on the CPU, but it compares unequal to `cpu`.
FAKE_GPU = torch.device("cpu", 1)
EXAMPLES = [Path(__file__).parents[1] / "examples" / name for name in ("library.ttl", "bookshop.ttl")]


class DeviceMismatchError(BaseException):
    """Derives from BaseException so that no `except Exception` in the library can swallow it."""


def collect_tensors(value):
    if isinstance(value, (list, tuple)):
        return [tensor for item in value for tensor in collect_tensors(item)]
    return [value] if isinstance(value, Tensor) else []


def get_tag_owner(tensor):
    """Return the object that carries the device tag: the storage, which tensor views and moved module
    parameters share.
    """
    return tensor.untyped_storage() if tensor.layout == torch.strided else tensor


def is_on_fake_gpu(tensor):
    return hasattr(get_tag_owner(tensor), "on_card")


class FakeGpuMode(TorchFunctionMode):
    def __torch_function__(self, function, _types, arguments=(), options=None):
        options = options or {}
        name, values = function.__name__, [*arguments, *options.values()]
        operands = collect_tensors(values)
        uses_gpu = any(map(is_on_fake_gpu, operands))
        if uses_gpu and function == Tensor.device.__get__:
            return FAKE_GPU
        if uses_gpu and name in ("numpy", "__array__"):
            raise DeviceMismatchError(f"{name} of a tensor on the fake GPU")
        requested_devices = [
            value
            for value in values
            if isinstance(value, torch.device) or value is options.get("device", ...)
        ]
        if name == "cpu" or any(requested_devices):
            uses_gpu = FAKE_GPU in requested_devices
        elif name in ("to", "type_as"):
            uses_gpu = is_on_fake_gpu(operands[-1])
        elif uses_gpu and not all(
            map(is_on_fake_gpu, self._get_same_device_operands(name, arguments, operands))
        ):
            raise DeviceMismatchError(f"{name} of tensors on two devices")
        if uses_gpu and options.get("generator"):
            raise DeviceMismatchError(f"{name} on the fake GPU with the CPU's generator")
        result = function(*arguments, **options)
        if isinstance(result, Tensor) and name in ("cpu", "to", "type_as", "as_tensor", "asarray"):
            result = result.clone() if is_on_fake_gpu(result) != uses_gpu else result
        if uses_gpu and name != "copy_":
            for tensor in collect_tensors(result):
                get_tag_owner(tensor).on_card = True
        return result

    @staticmethod
    def _get_same_device_operands(name, arguments, operands):
        """Return the `operands` that must be on the fake GPU if any operand is."""
        if name in ("copy_", "__set__", "_has_compatible_shallow_copy_type"):
            return []
        if name == "__getitem__":
            return operands[:1]
        if name == "__setitem__":
            # A slice is assigned by copying, which may cross devices.
            return (
                operands[:1] + [value for value in collect_tensors(arguments[2]) if value.dim()]
                if collect_tensors(arguments[1])
                else []
            )
        mutated_operands = (
            operands[:1] if re.fullmatch(r"[a-z_]*[a-z]_|__i(add|sub|mul|truediv|and|or)__", name) else []
        )
        # A zero-dimensional tensor counts as a Python scalar.
        return mutated_operands + [tensor for tensor in operands if tensor.dim() or name == "stack"]


@pytest.fixture
def fake_gpu(monkeypatch):
    """Make the library select `FAKE_GPU` as its device."""
    monkeypatch.setattr("melt_plugin.pipeline.stages.select_device", lambda _: FAKE_GPU)
    monkeypatch.setattr("melt_plugin.preprocess.encoding.encoder.prefers_int8", lambda *_: False)
    with FakeGpuMode():
        yield


@pytest.mark.parametrize(
    "operation",
    [
        lambda gpu_tensor, cpu_tensor: gpu_tensor + cpu_tensor,
        lambda gpu_tensor, cpu_tensor: torch.cat([gpu_tensor[1:].float(), cpu_tensor]),
        lambda gpu_tensor, cpu_tensor: cpu_tensor[gpu_tensor],
        lambda gpu_tensor, cpu_tensor: gpu_tensor.index_select(0, cpu_tensor),
        lambda gpu_tensor, cpu_tensor: gpu_tensor.__setitem__(gpu_tensor, cpu_tensor),
        lambda gpu_tensor, cpu_tensor: torch.zeros(()).add_(gpu_tensor.sum()),
        lambda gpu_tensor, cpu_tensor: gpu_tensor.sort().values.numpy(),
        lambda gpu_tensor, cpu_tensor: gpu_tensor.cpu() * gpu_tensor,
        lambda gpu_tensor, cpu_tensor: torch.nn.Linear(3, 1)(gpu_tensor.float()),
        lambda gpu_tensor, cpu_tensor: torch.nn.Linear(3, 1).to(FAKE_GPU)(cpu_tensor.float()),
        lambda gpu_tensor, cpu_tensor: torch.rand(3, device=gpu_tensor.device, generator=torch.Generator()),
    ],
)
def test_fake_gpu_rejects_operations_that_cuda_rejects(fake_gpu, operation):
    with pytest.raises(DeviceMismatchError):
        operation(torch.arange(3, device=FAKE_GPU), torch.arange(3))


def test_fake_gpu_allows_operations_that_cuda_allows(fake_gpu):
    cpu_tensor = torch.arange(3)
    gpu_tensor = cpu_tensor.to(FAKE_GPU)
    gpu_tensor[:] = cpu_tensor
    assert (gpu_tensor[cpu_tensor] * torch.tensor(2) + cpu_tensor.to(gpu_tensor)).cpu().numpy().tolist() == [
        0,
        3,
        6,
    ]
    assert cpu_tensor.device != FAKE_GPU == gpu_tensor.device


def analyse_on_fake_gpu(*graphs, progress=None, **settings):
    analysis = Matcher(Settings(**settings)).analyse(*graphs, progress=progress)
    assert analysis.alignment.correspondences
    assert analysis.scored_pairs.confidence.device == FAKE_GPU
    return analysis


@pytest.mark.parametrize(
    "settings",
    [{}, {"cache": False, "subsumption": True, "one_to_one": True}, {"effort": "fast"}, {"method": "amd"}],
    ids=str,
)
def test_match_has_no_device_mismatch(fake_gpu, settings):
    analyse_on_fake_gpu(*EXAMPLES, **settings)


def test_record_linkage_has_no_device_mismatch(fake_gpu, monkeypatch):
    monkeypatch.setattr("melt_plugin.pipeline.clustering_stage.select_device", lambda _: FAKE_GPU)
    shop, supplier, members = (
        EXAMPLES[0].with_name(f"{name}.csv") for name in ("shop", "supplier", "members")
    )
    analyse_on_fake_gpu(shop, supplier)
    assert [row["cluster_id"] for row in deduplicate_records(members)] == [1, 2, 3, 4, 1, 5, 6, 4, 7, 8]
    assert len(deduplicate_records(shop, supplier)) == 24


def test_annotation_and_crosswalk_have_no_device_mismatch(fake_gpu, monkeypatch):
    for module in ("stages", "crosswalk_stages"):
        monkeypatch.setattr(f"melt_plugin.annotation.{module}.select_device", lambda _: FAKE_GPU)
    requests, plants, trades, activities = map(
        EXAMPLES[0].with_name, ("requests.csv", "plants.obo", "trades.csv", "activities.csv")
    )
    assert annotate(requests, plants, cache=False)
    assert build_crosswalk(trades, activities)


def test_injected_device_mismatch_is_detected(fake_gpu, monkeypatch):
    monkeypatch.setattr(
        "melt_plugin.preprocess.task.Task.make_tensor",
        lambda _, values: torch.tensor(np.array(values, dtype=np.int64)),
    )
    with pytest.raises(DeviceMismatchError):
        analyse_on_fake_gpu(*EXAMPLES)


def test_best_effort_match_has_no_device_mismatch(fake_gpu):
    analyse_on_fake_gpu(*EXAMPLES, effort="best")


def test_training_and_trained_match_have_no_device_mismatch(fake_gpu, tmp_path):
    dataset = load_dataset(tiny.write_dataset(tmp_path / "trees"))
    problem = DatasetTensors(dataset.source, dataset.target, FAKE_GPU)
    model = train_model(
        problem, dataset.train, tmp_path / "model", tiny.build_config(tiny.write_encoder(tmp_path / "tiny"))
    )
    assert model.score_pairs(problem.task, problem.names, problem.to_pairs(dataset.test)).device == FAKE_GPU
    analyse_on_fake_gpu(dataset.source, dataset.target, model=str(tmp_path / "model"))


def test_gpu_batch_size_respects_memory_fraction(monkeypatch):
    return_values = {
        "mem_get_info": (70 * 2**30, 80 * 2**30),
        "memory_reserved": 2**32,
        "memory_allocated": 2**32,
    }
    sizes = []
    for fraction in (1, 0.1):
        for name, return_value in (return_values | {"get_per_process_memory_fraction": fraction}).items():
            monkeypatch.setattr(torch.cuda, name, lambda *_, return_value=return_value: return_value)
        sizes.append(compute_batch_size(torch.device("cuda"), 1))
    assert sizes == [2**32, 2**30]
