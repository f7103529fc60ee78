"""A seeded training loop with progress reporting and checkpoint resumption."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from melt_plugin.common.errors import ModelError
from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.device import get_half_dtype

log = logging.getLogger(__name__)


@contextmanager
def use_seed(seed: int, device: torch.device) -> Iterator[None]:
    """Seed torch's generators inside the block, and restore the caller's state afterwards."""
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        torch.default_generator.manual_seed(seed)
        if device.type == "cuda":
            torch.cuda.manual_seed(seed)
        yield


def use_mixed_precision(device: torch.device) -> AbstractContextManager[object]:
    dtype = get_half_dtype(device)
    return torch.autocast(device.type, dtype, enabled=dtype != torch.float32)


@dataclass(frozen=True)
class TrainingStage:
    name: str
    epochs: int
    learning_rate: float
    seed: int
    #: The file to save the state to after each epoch, or None.
    checkpoint: Path | None = None
    progress: Progress | None = None


def run_epochs(
    stage: TrainingStage, module: nn.Module, step_count: int, iterate_losses: Callable[[], Iterator[Tensor]]
) -> None:
    """Train `module` with AdamW. `iterate_losses` starts an epoch and yields the loss of each of its
    `step_count` batches.

    Each epoch is seeded separately, so a resumed run equals an uninterrupted one.
    """
    weights = {name: weight for name, weight in module.named_parameters() if weight.requires_grad}
    device = next(iter(weights.values())).device
    optimizer = torch.optim.AdamW(weights.values(), stage.learning_rate, fused=True)
    # bfloat16 has float32's range. Only float16, on older GPUs, needs its gradients scaled.
    scaler = torch.GradScaler(device.type, enabled=get_half_dtype(device) == torch.float16)
    completed_epochs = 0
    if stage.checkpoint and stage.checkpoint.exists():
        completed_epochs = _load_checkpoint(stage.checkpoint, weights, optimizer)
        log.info("%s: resuming after epoch %d", stage.name, completed_epochs)
    for epoch in range(completed_epochs + 1, stage.epochs + 1):
        total_loss = torch.zeros((), device=device)
        with use_seed(hash((stage.seed, epoch)), device), torch.enable_grad():
            for step, loss in enumerate(iterate_losses(), 1):
                torch.autograd.backward(scaler.scale(loss))
                scaler.step(optimizer)
                scaler.update()
                optimizer.zero_grad()
                total_loss += loss.detach()
                if stage.progress:
                    stage.progress(f"{stage.name}, epoch {epoch}/{stage.epochs}", step, step_count)
        if not total_loss.isfinite():
            raise ModelError(f"{stage.name}: the loss diverged in epoch {epoch}; lower its learning rate")
        if stage.checkpoint:
            _save_checkpoint(stage.checkpoint, weights, optimizer, epoch)
            if epoch % max(1, stage.epochs // 5) == 0:
                log.info(
                    "%s: epoch %d/%d, loss %.3f", stage.name, epoch, stage.epochs, total_loss / step_count
                )
    module.eval()


def _save_checkpoint(
    path: Path, weights: dict[str, nn.Parameter], optimizer: torch.optim.AdamW, epoch: int
) -> None:
    tensors = {"epoch": torch.tensor(epoch)}
    for name, weight in weights.items():
        tensors[name] = weight.data
        tensors |= {f"{name}:{state_key}": value for state_key, value in optimizer.state[weight].items()}
    temporary_path = path.with_suffix(".draft")
    save_file(tensors, temporary_path)
    temporary_path.replace(path)


def _load_checkpoint(path: Path, weights: dict[str, nn.Parameter], optimizer: torch.optim.AdamW) -> int:
    try:
        tensors = load_file(path)
        indices = {name: index for index, name in enumerate(weights)}
        state: dict[int, dict[str, Tensor]] = defaultdict(dict)
        for key, value in tensors.items():
            name, colon, state_key = key.partition(":")
            if colon:
                state[indices[name]][state_key] = value.clone()
        for name, weight in weights.items():
            weight.data.copy_(tensors[name])
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
        return int(tensors["epoch"])
    except (SafetensorError, KeyError, RuntimeError) as error:
        raise ModelError(
            f"{path}: it is damaged or of another model; delete it to redo this stage"
        ) from error
