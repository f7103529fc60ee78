"""Negative triples, sampled from nearby unrelated classes."""

import torch
from torch import Tensor

from melt_plugin.compute.tensors.exact_search import search_exact
from melt_plugin.compute.tensors.pairs import pack_ids
from melt_plugin.compute.tensors.ragged import find_indices, sort_unique


def corrupt_triples(
    triples: Tensor, vectors: Tensor, split: int, neighbour_count: int
) -> tuple[Tensor, Tensor]:
    """Replace the head or tail of each triple by one of its `neighbour_count` nearest classes in the same
    graph.

    A class that shares a triple with the head or the tail is never sampled. Return the corrupted triples and
    a mask of those that had a valid replacement. `vectors` has a unit row for each entity; the target's rows
    start at `split`.
    """
    head, _, tail = triples.T
    classes = sort_unique(torch.cat([head, tail]))
    neighbours = torch.arange(len(vectors), device=vectors.device)[:, None].repeat(1, neighbour_count + 1)
    for graph_classes in (classes[classes < split], classes[classes >= split]):
        if len(graph_classes):
            indices = search_exact(vectors[graph_classes], vectors[graph_classes], neighbour_count + 1)[1]
            neighbours[graph_classes, : indices.shape[1]] = graph_classes[indices]

    related = sort_unique(torch.cat([pack_ids(head, tail), pack_ids(tail, head), pack_ids(classes, classes)]))
    rows = torch.arange(len(triples), device=triples.device)
    column = 2 * torch.randint(2, (len(triples),)).to(triples.device)
    choices = neighbours[triples[rows, column]]
    allowed = (find_indices(related, pack_ids(head[:, None], choices)) < 0) & (
        find_indices(related, pack_ids(tail[:, None], choices)) < 0
    )
    sampled = (allowed * (1 + torch.rand(choices.shape).to(triples.device))).argmax(1)
    corrupted = triples.clone()
    corrupted[rows, column] = choices[rows, sampled]
    return corrupted, allowed.any(1)
