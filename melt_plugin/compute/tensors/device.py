"""Device selection, and the dtypes and batch sizes for each device."""

import logging
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch

from melt_plugin.common.errors import InputError

log = logging.getLogger(__name__)

_attention_lock = threading.Lock()
#: For each active `disable_cudnn_attention` block, whether cuDNN attention was enabled on entry.
_saved_attention_states: list[bool] = []


def select_device(name: str) -> torch.device:
    if name != "cpu" and torch.cuda.is_available() and _check_gpu_kernels():
        return torch.device("cuda")
    if name == "cuda":
        raise InputError("device cuda: torch finds no usable GPU; use --device cpu or auto")
    return torch.device("cpu")


@cache
def _check_gpu_kernels() -> bool:
    """Return whether torch has code for the GPU, and warn if not. `is_available` only counts devices."""
    # ROCm builds list no such architectures.
    architectures = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
    with warnings.catch_warnings(action="ignore"):
        capability = torch.cuda.get_device_capability()
    # Machine code runs on later minor versions. PTX ("compute") is compiled for any later version.
    has_kernels = not architectures or any(
        (int(major), int(minor)) <= capability and (kind == "compute" or int(major) == capability[0])
        for kind, major, minor in architectures
    )
    if not has_kernels:
        log.warning(
            "this build of torch has no code for the GPU (capability %d.%d), so it is not used", *capability
        )
    return has_kernels


def get_half_dtype(device: torch.device) -> torch.dtype:
    """Return bfloat16 if `device` supports it natively, else float16 on a GPU and float32 on a CPU.

    Emulated bfloat16 is slower than float32.
    """
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    has_native_bf16 = torch.backends.cpu.get_cpu_capability() == "AVX512"
    has_native_bf16 = has_native_bf16 and torch.cpu.get_capabilities()["avx512_bf16"]
    return torch.bfloat16 if has_native_bf16 else torch.float32


def prefers_int8(device: torch.device, width: int) -> bool:
    """Return whether int8 is faster than `get_half_dtype` for a transformer of hidden size `width`."""
    x86 = device.type == "cpu" and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    if not (x86 and torch.backends.mkldnn.is_available()):
        return False
    if get_half_dtype(device) == torch.float32:
        return True
    # At MiniLM's width, quantization overhead cancels the gain. CPUs with AMX have not been measured.
    return width >= 768 and not torch.cpu.get_capabilities()["amx_bf16"]


def get_vector_dtype(device: torch.device) -> torch.dtype:
    """Return the dtype for unit vectors. float16 is more precise than bfloat16 below 1, but slow on a CPU."""
    return torch.float16 if device.type == "cuda" else torch.float32


def compute_batch_size(device: torch.device, item_bytes: int, *, on_cpu: int | None = None) -> int:
    """Return how many items of `item_bytes` fit a fraction of free GPU memory, or the CPU cache.

    `on_cpu` overrides the result on a CPU.
    """
    if device.type != "cuda":
        return on_cpu or max(1, 2**24 // max(1, item_bytes))
    free_bytes, total_bytes = torch.cuda.mem_get_info(device)
    # Memory reserved by torch is usable, up to the per-process limit that the user has set.
    usable_bytes = min(
        free_bytes + torch.cuda.memory_reserved(), total_bytes * torch.cuda.get_per_process_memory_fraction()
    )
    free_bytes = int(usable_bytes) - torch.cuda.memory_allocated()
    # Rounding down to a power of two keeps batch sizes, and so floating-point results, reproducible.
    budget_bytes = min(2**32, 1 << (max(free_bytes // 4, 1).bit_length() - 1))
    return max(1, budget_bytes // max(1, item_bytes))


@contextmanager
def disable_cudnn_attention() -> Iterator[None]:
    """Disable cuDNN attention, which is slow on each new input shape; nearly every batch has a new shape.

    A backward pass uses the kernel of its forward pass. The torch flag is shared by all threads, so the last
    block to exit restores the state that the first one saved.
    """
    with _attention_lock:
        _saved_attention_states.append(torch.backends.cuda.cudnn_sdp_enabled())
        torch.backends.cuda.enable_cudnn_sdp(False)
    try:
        yield
    finally:
        with _attention_lock:
            torch.backends.cuda.enable_cudnn_sdp(_saved_attention_states.pop())
