"""Stochastic gradient descent on the two graphs' triples."""

import math

import torch
from torch import Tensor
from torch.nn import functional as F

from melt_plugin.amd.negative_sampling import corrupt_triples
from melt_plugin.amd.parameters import Parameters
from melt_plugin.amd.transr import TransR, compute_limit_loss
from melt_plugin.amd.triples import Relation, build_class_triples
from melt_plugin.common.progress import Progress
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.compute.tensors.training_loop import use_seed
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.normalization.words import Words
from melt_plugin.preprocess.task import Task


def train_embedding(
    task: Task,
    names: Names,
    words: Words,
    known_matches: Pairs,
    parameters: Parameters,
    progress: Progress | None,
) -> TransR:
    """Train TransR on the class triples of both graphs.

    Each occurrence of a class samples one of its names, or one of its counterpart's in `known_matches`.
    """
    triples = build_class_triples(task, names)
    counterpart = torch.arange(task.size, device=task.device)
    known_matches = known_matches[
        (names.lists.sizes[known_matches.source] > 0) & (names.lists.sizes[known_matches.target] > 0)
    ]
    counterpart.scatter_reduce_(0, known_matches.source, known_matches.target, "amax", include_self=False)
    counterpart.scatter_reduce_(0, known_matches.target, known_matches.source, "amax", include_self=False)

    def sample_phrases(classes: Tensor) -> Tensor:
        swapped = torch.where((torch.rand(len(classes)) < 0.5).to(task.device), counterpart[classes], classes)
        return names.phrase[names.lists[swapped].sample_indices(1)[:, 0]]

    with use_seed(0, task.device), torch.enable_grad():
        model = TransR(words, parameters.dimensions).to(task.device)
        total = remaining = min(parameters.epochs * len(triples), parameters.most_steps * parameters.batch)
        while remaining:
            with torch.no_grad():
                vectors = model.embed_phrases(names.get_main_phrases().clamp(min=0))
            corrupted, valid = corrupt_triples(triples, vectors, task.target_offset, parameters.nearest)
            head, relation, tail = torch.cat([triples, corrupted]).T
            rows = torch.stack([sample_phrases(head), relation, sample_phrases(tail)]).view(3, 2, -1)
            for batch in torch.split(
                torch.randperm(len(triples))[:remaining].to(task.device), parameters.batch
            ):
                _apply_gradient_step(model, rows[:, :, batch].flatten(1), valid[batch], parameters)
                remaining -= len(batch)
            if progress:
                progress("embedding", total - remaining, total)
    return model.requires_grad_(False)


def _apply_gradient_step(model: TransR, rows: Tensor, valid: Tensor, parameters: Parameters) -> None:
    """Take one gradient step on the summed loss.

    The first half of `rows` holds true triples, the second their negatives.

    All triples of a relation update the same matrix, so an explicit step diverges above about 100 triples.
    The relation parameters take an implicit step, which approximates many small steps.
    """
    head, relation, tail = rows
    differences = model.compute_differences(head, tail)

    def compute_gradients(*weights: Tensor) -> tuple[Tensor, ...]:
        positive, negative = model.score_differences(differences, relation).chunk(2)
        loss = compute_limit_loss(positive, negative.masked_fill(~valid, math.inf), parameters)
        return torch.autograd.grad(loss, weights)

    # A translation is the bias row of its projection matrix, so append a constant input of 1.
    inputs = F.pad(differences.detach(), (0, 1), value=1)[: len(valid)]
    relation_inputs = F.one_hot(relation[: len(valid)], len(Relation)).T[:, :, None] * inputs
    curvature = (
        torch.eye(inputs.shape[1], device=inputs.device) / parameters.rate
        + 2 * relation_inputs.mT @ relation_inputs
    )
    projections, translations = compute_gradients(model.projections, model.translations)
    relation_gradients = torch.cat([projections, translations[:, None]], dim=1)
    # MKL's batched solver fails once the program has set the thread count, so solve each system separately.
    update = torch.stack(list(map(torch.linalg.solve, curvature, relation_gradients)))
    model.projections.data -= update[:, :-1]
    model.translations.data -= update[:, -1]
    model.word_vectors.data.add_(*compute_gradients(model.word_vectors), alpha=-parameters.rate)
