"""The basic RoBERTa unit, and its fine-tuning (formulas 1 and 2)."""

import math
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from melt_plugin.common.errors import ModelError
from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import RaggedIndex, group_keys, sort_unique
from melt_plugin.compute.tensors.training_loop import TrainingStage, run_epochs, use_mixed_precision, use_seed
from melt_plugin.preprocess.encoding.encoder import Encoder, read_encoder
from melt_plugin.preprocess.encoding.static_backbone import StaticBackbone
from melt_plugin.preprocess.task import Task
from melt_plugin.roberta_int.candidates import find_same_category_entities, find_top_candidates
from melt_plugin.roberta_int.config import TrainingConfig


def build_basic_unit(config: TrainingConfig, device: torch.device) -> Encoder:
    """Return the encoder of formula 1: a pretrained model's CLS vector followed by a new projection."""
    encoder = read_encoder(config.encoder, device).float()
    encoder.set_max_length(config.tokens)
    if isinstance(encoder.backbone, StaticBackbone):
        raise ModelError(f"{config.encoder}: a static model has no layers to tune; give a transformer")
    encoder.backbone.first_token = True
    with use_seed(config.seed, device):
        projection = nn.Linear(encoder.backbone.width, config.width)
        # Orthogonal rows best preserve the pretrained cosines. The gain reproduces the norm of torch's
        # default initialisation, for which the paper chose its margin.
        nn.init.orthogonal_(projection.weight, 3**-0.5)
        nn.init.zeros_(projection.bias)
    encoder.head = nn.Sequential(projection, nn.Identity()).to(device)
    return encoder


def compute_margin_loss(positive_distance: Tensor, negative_distance: Tensor, margin: float) -> Tensor:
    """Return formula 2 on distances, averaged so that the step size does not depend on the batch size."""
    return F.relu(positive_distance - negative_distance + margin).mean()


def fine_tune_encoder(
    task: Task,
    texts: list[str],
    encoder: Encoder,
    links: Pairs,
    config: TrainingConfig,
    *,
    checkpoint: Path | None = None,
    progress: Progress | None = None,
) -> None:
    """Minimise the distance between linked entities' vectors, with new negatives in each epoch."""
    assert not isinstance(encoder.backbone, StaticBackbone)
    encoder.backbone.requires_grad_(not config.layers)
    for weight in encoder.backbone.get_top_layer_parameters(config.layers) if config.layers else ():
        weight.requires_grad_()
    pools = [
        find_same_category_entities(task, linked_entities)
        if config.negative_pool == "all"
        else sort_unique(linked_entities)
        for linked_entities in (links.source, links.target)
    ]

    def iterate_losses() -> Iterator[Tensor]:
        pool_entities = torch.cat(pools)
        vectors = torch.zeros(task.size, encoder.width, device=task.device)
        on_progress = (
            (lambda completed: progress("encoder, finding negatives", completed, len(pool_entities)))
            if progress
            else None
        )
        with use_mixed_precision(task.device):
            vectors[pool_entities] = encoder.eval().encode(
                [texts[entity] for entity in pool_entities.tolist()], on_progress
            )
        source, target = sample_negatives(vectors, links, pools, config)
        valid = ~Pairs(pack_ids(source, target)).is_in(links)
        source = torch.cat([links.source[:, None], source], dim=1)
        target = torch.cat([links.target[:, None], target], dim=1)
        encoder.train()
        for batch in torch.split(torch.randperm(len(links)).to(task.device), config.encoder_batch):
            entities, row = group_keys(torch.cat([source[batch], target[batch]]).flatten())
            with use_mixed_precision(task.device):
                embedded = encoder([texts[entity] for entity in entities.tolist()])
            left, right = embedded.float()[row.view(2, len(batch), -1)]
            distance = (left - right).abs().sum(2)
            negative_distance = distance[:, 1:].masked_fill(~valid[batch], math.inf)
            yield compute_margin_loss(distance[:, :1], negative_distance, config.encoder_margin)

    stage = TrainingStage(
        "encoder", config.encoder_epochs, config.encoder_rate, config.seed, checkpoint, progress
    )
    run_epochs(stage, encoder, math.ceil(len(links) / config.encoder_batch), iterate_losses)


def sample_negatives(
    vectors: Tensor, links: Pairs, pools: list[Tensor], config: TrainingConfig
) -> tuple[Tensor, Tensor]:
    """Return negative sources and targets, each of shape (len(links), encoder_negatives).

    One entity of the link is kept, and the other is sampled from its nearest neighbours. A sample may be a
    true link, which the caller must mask.
    """
    shape = len(links), config.encoder_negatives
    sampled = []
    for anchors, pool in ((links.target, pools[0]), (links.source, pools[1])):
        candidates = find_top_candidates(vectors, anchors, pool, config.nearest)
        sampled.append(
            candidates.target[
                RaggedIndex.from_owners(candidates.source, len(vectors))[anchors].sample_indices(shape[1])
            ]
        )
    keeps_source = (torch.rand(shape) < 0.5).to(vectors.device)
    return (
        torch.where(keeps_source, links.source[:, None], sampled[0]),
        torch.where(keeps_source, sampled[1], links.target[:, None]),
    )
