"""Time the encoder, the nearest-neighbour search and the interaction model, each against a baseline."""

import time

import torch
from tokenizers import BertWordPieceTokenizer
from torch.nn import functional as F

from melt_plugin.compute.tensors.device import get_vector_dtype, select_device
from melt_plugin.compute.tensors.exact_search import search_exact
from melt_plugin.compute.tensors.ragged import RaggedIndex
from melt_plugin.matching.views.kernels import (
    LOG_FLOOR,
    SIGMA,
    ItemLists,
    compute_interaction,
    compute_kernel_means,
)
from melt_plugin.preprocess.encoding.encoder import load_encoder
from synthetic import LatentGraph

DEVICE = select_device("auto")
PADDED_LENGTH = 250


def time_warm_call(function):
    """Call `function` twice, and return the result and the duration in seconds of the second call."""
    for _ in range(2):
        start_time = time.perf_counter()
        result = function()
        torch.get_device_module(DEVICE).synchronize()
    return result, time.perf_counter() - start_time


def format_comparison(seconds, baseline_seconds, baseline_name):
    return f"{seconds:.2f} s; {baseline_name} {baseline_seconds:.2f} s"


def generate_unit_vectors(count, width):
    return F.normalize(torch.randn(count, width, device=DEVICE)).to(get_vector_dtype(DEVICE))


def write_random_encoder(directory, names, layer_count):
    """Write a model of BERT-base's width to `directory` and return its path.

    Its seeded random weights take as long to run as trained ones.
    """
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    tokenizer = BertWordPieceTokenizer()
    tokenizer.train_from_iterator(names, vocab_size=2000, show_progress=False)
    directory.mkdir()
    tokenizer.save(file := str(directory / "tokenizer.json"))
    PreTrainedTokenizerFast(tokenizer_file=file, pad_token="[PAD]").save_pretrained(directory)
    torch.manual_seed(0)
    BertModel(
        BertConfig(vocab_size=tokenizer.get_vocab_size(), num_hidden_layers=layer_count)
    ).save_pretrained(directory)
    return str(directory)


def benchmark_encoding(count, layer_count, directory):
    from sentence_transformers import SentenceTransformer

    names = [" ".join(name) for name in LatentGraph(count).names[:count]]
    model = write_random_encoder(directory, names, layer_count)
    _, seconds = time_warm_call(lambda: load_encoder(model, DEVICE).encode(names))
    baseline_model = SentenceTransformer(model, device=str(DEVICE))
    sample = names[: count // 10]
    return format_comparison(
        seconds,
        10 * time_warm_call(lambda: baseline_model.encode(sample))[1],
        "sentence-transformers, from a tenth,",
    )


def benchmark_search(count):
    queries, keys = generate_unit_vectors(count, 384), generate_unit_vectors(count, 384)
    (actual, _), seconds = time_warm_call(lambda: search_exact(queries, keys, 50))
    sample = queries[:: count // 2048 + 1]
    expected = (sample @ keys.T).topk(50).values.float()
    torch.testing.assert_close(actual[:: count // 2048 + 1], expected, atol=5e-3, rtol=0)
    products = keys.new_empty(min(count, 4096), count)

    def multiply_matrices():
        for batch in queries.split(len(products)):
            torch.mm(batch, keys.T, out=products[: len(batch)])

    return format_comparison(seconds, time_warm_call(multiply_matrices)[1], "the products alone")


def compute_padded_interaction(items, source, target, vectors):
    offsets, batches = torch.arange(PADDED_LENGTH, device=DEVICE), []
    for pair_batch in zip(source.split(256), target.split(256), strict=True):
        masks = [offsets < items.lists.sizes[entities, None] for entities in pair_batch]
        indices = [
            (items.lists.starts[entities, None] + offsets) * mask
            for entities, mask in zip(pair_batch, masks, strict=True)
        ]
        left, right = (
            vectors[items.item[p]].float() * m[..., None] for p, m in zip(indices, masks, strict=True)
        )
        matrix, pooled = left @ right.mT, []
        for max_similarity, mask in zip((matrix.amax(2), matrix.amax(1)), masks, strict=True):
            kernels = (
                -((max_similarity.clamp(min=0)[..., None] - compute_kernel_means(DEVICE)) ** 2)
                / (2 * SIGMA**2)
            ).exp()
            pooled.append((kernels.log().clamp(min=LOG_FLOOR) * mask[..., None]).sum(1) / mask.sum(1, True))
        batches.append(torch.cat(pooled, dim=1))
    return torch.cat(batches)


def benchmark_interaction(count, graph):
    """Time `interact` on `count` random pairs.

    The neighbour and attribute views both call it, on different lists.
    """
    endpoints = torch.from_numpy(graph.edges[:, [0, 2]]).long().to(DEVICE)
    owner, order = endpoints.T.flatten().sort()
    lists = RaggedIndex.from_owners(owner, len(graph))
    lists.sizes.clamp_(max=PADDED_LENGTH)
    neighbours = endpoints.flip(1).T.flatten()[order]
    items, vectors = ItemLists(lists, neighbours, neighbours), generate_unit_vectors(len(graph), 300)
    connected_entities = lists.sizes.nonzero()[:, 0]
    source, target = connected_entities[torch.randint(len(connected_entities), (2, count), device=DEVICE)]
    actual, seconds = time_warm_call(lambda: compute_interaction(items, items, source, target, vectors, None))
    expected, baseline_seconds = time_warm_call(
        lambda: compute_padded_interaction(items, source, target, vectors)
    )
    torch.testing.assert_close(actual, expected, atol=0.1, rtol=0)
    return format_comparison(seconds, baseline_seconds, f"padded to {PADDED_LENGTH}")
