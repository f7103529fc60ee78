"""Each of RoBERTa-INT's interactions against its formulas, written out in loops and in float64."""

import math
import random
import zlib

import numpy as np
import pytest
import torch

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.graph import build_graph
from melt_plugin.graph.parsing.triples import TriplesBuilder
from melt_plugin.matching.views.attribute import AttributeView
from melt_plugin.matching.views.neighbour import NeighbourView
from melt_plugin.preprocess.task import Task
from melt_plugin.roberta_int.attention import HEAD_WIDTH, AttentionView
from melt_plugin.roberta_int.config import TrainingConfig
from melt_plugin.roberta_int.dataset_tensors import DatasetTensors
from melt_plugin.roberta_int.features import Interactions
from melt_plugin.roberta_int.scorer import Examples, Scorer

WIDTH, MAX_ITEMS, ENTITY_COUNT = 6, 250, 20
KERNEL_MEANS = [0.025 + 0.05 * k for k in range(20)]
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"


def make_text_vector(text):
    """Return a stub for formula 1: a vector that is not normalized, whose cosines have both signs."""
    return np.random.default_rng(zlib.crc32(text.encode())).normal(0.4, 1, WIDTH)


def embed_texts(texts, progress=None):
    vectors = torch.tensor(np.array([make_text_vector(text) for text in texts]), dtype=torch.float32)
    return torch.nn.functional.normalize(vectors.view(-1, WIDTH))


class RandomGraph:
    """A random graph as plain lists. Its first entity is a hub, and its last has only a name."""

    def __init__(self, prefix, seed):
        rng = random.Random(seed)
        self.entities = [f"http://{prefix}.example/e{n}" for n in range(ENTITY_COUNT)]
        self.names = {iri: f"{prefix} thing {chr(97 + n) * 3}" for n, iri in enumerate(self.entities)}
        relations = [f"http://{prefix}.example/r{n}" for n in range(3)]
        attributes = [f"http://{prefix}.example/a{n}" for n in range(3)]
        self.names |= {iri: f"{prefix} field {chr(97 + n) * 3}" for n, iri in enumerate(attributes)}
        # In a tree each two-hop neighbour has one path, so its relation is unambiguous.
        self.edges = []
        for n in range(1, ENTITY_COUNT - 1):
            head, tail = rng.sample([self.entities[n], self.entities[rng.randrange(n) * (n > 6)]], 2)
            self.edges.append((head, rng.choice(relations), tail))
        self.values = {
            (rng.choice(self.entities[:-1]), rng.choice(attributes), str(rng.randrange(9))) for _ in range(40)
        }
        columns = TriplesBuilder()
        for edge in self.edges:
            columns.add_link(*edge)
        for value in [*self.values, *((iri, LABEL, name) for iri, name in self.names.items())]:
            columns.add_value(*value, None)
        self.graph = build_graph(columns.build(prefix))

    def get_name_vector(self, iri):
        return make_text_vector(self.names[iri])

    def find_hop_neighbours(self, entity, hops):
        first = [(r, t if h == entity else h) for h, r, t in self.edges if entity in (h, t)]
        if hops == 1:
            return first
        return [
            (r, second_neighbour)
            for _, neighbour in first
            for r, second_neighbour in self.find_hop_neighbours(neighbour, 1)
            if second_neighbour != entity
        ]

    def compute_relation_vector(self, relation):
        ends = [
            [self.get_name_vector(edge[end]) for edge in self.edges if edge[1] == relation] for end in (0, 2)
        ]
        return np.concatenate([np.mean([v / np.linalg.norm(v) for v in vectors], axis=0) for vectors in ends])

    def get_neighbour_vectors(self, entity, hops):
        return [
            (self.compute_relation_vector(r), self.get_name_vector(other))
            for r, other in self.find_hop_neighbours(entity, hops)
        ]

    def get_attribute_vectors(self, entity):
        return [
            (self.get_name_vector(a), make_text_vector(value))
            for owner, a, value in self.values
            if owner == entity
        ]


def compute_cosine(a, b):
    """Formula 3."""
    return a @ b / (np.linalg.norm(a) * np.linalg.norm(b))


def aggregate_kernels(rows):
    """Formula 4, on rows that are padded with zeros to the longest list."""
    total = np.zeros(len(KERNEL_MEANS))
    for row in rows:
        best = max([*row, *[0.0] * (MAX_ITEMS - len(row))])
        total += [
            math.log(max(math.exp(-((best - mean) ** 2) / (2 * 0.1**2)), 1e-10)) for mean in KERNEL_MEANS
        ]
    return total / max(len(rows), 1)


def compute_dual_aggregation(left, right, masked):
    """Formula 5, on lists of a mask vector and an item vector."""
    matrix = np.zeros((len(left), len(right)))
    for i, (left_mask, left_item) in enumerate(left):
        for j, (right_mask, right_item) in enumerate(right):
            matrix[i, j] = compute_cosine(left_item, right_item) * (
                compute_cosine(left_mask, right_mask) if masked else 1
            )
    return np.concatenate([aggregate_kernels(matrix), aggregate_kernels(matrix.T)])


def apply_linear(layer, vector):
    return layer.weight.detach().double().numpy() @ vector + layer.bias.detach().double().numpy()


def compute_attention(view, query_vectors, key_vectors):
    """Formulas 6 and 7, averaged over the queries."""
    outputs = []
    for query_vector in query_vectors:
        heads = []
        for head in range(view.heads):
            head_slice = slice(head * HEAD_WIDTH, (head + 1) * HEAD_WIDTH)
            query = apply_linear(view.query, query_vector)[head_slice]
            weights = [
                math.exp(query @ apply_linear(view.key, v)[head_slice] / math.sqrt(HEAD_WIDTH))
                for v in key_vectors
            ]
            values = [apply_linear(view.value, v)[head_slice] for v in key_vectors]
            heads.append(sum(w / sum(weights) * value for w, value in zip(weights, values, strict=True)))
        outputs.append(apply_linear(view.output, np.concatenate(heads)))
    return np.mean(outputs, axis=0)


def get_neighbourhood_vectors(side, entity):
    vectors = [side.get_name_vector(entity), *(vector for _, vector in side.get_neighbour_vectors(entity, 1))]
    return [vector / np.linalg.norm(vector) for vector in vectors]


SOURCE, TARGET = RandomGraph("left", 1), RandomGraph("right", 2)
TASK = Task(SOURCE.graph, TARGET.graph, torch.device("cpu"))
NAME_BY_IRI = SOURCE.names | TARGET.names
VECTORS = embed_texts([NAME_BY_IRI.get(iri, iri) for iri in TASK.iris])
SAMPLE_INDICES = [0, 1, 2, 7, 12, ENTITY_COUNT - 1]
PAIRS = Pairs.from_ids(
    *torch.cartesian_prod(
        torch.tensor([TASK.find_entity(0, SOURCE.entities[n]) for n in SAMPLE_INDICES]),
        torch.tensor([TASK.find_entity(1, TARGET.entities[n]) for n in SAMPLE_INDICES]),
    ).T
)


def assert_matches_formula(actual, formula):
    ends = zip(PAIRS.source.tolist(), PAIRS.target.tolist(), strict=True)
    expected = np.array([formula(TASK.iris[source], TASK.iris[target]) for source, target in ends])
    assert expected.std(axis=0).max() > 0.01
    np.testing.assert_allclose(actual.detach().numpy(), expected, atol=2e-4)


def compute_neighbour_features(source, target, masked=True):
    return np.concatenate(
        [
            compute_dual_aggregation(
                SOURCE.get_neighbour_vectors(source, a), TARGET.get_neighbour_vectors(target, b), masked
            )
            for a in (1, 2)
            for b in (1, 2)
        ]
    )


@pytest.fixture(scope="module")
def interactions():
    problem = DatasetTensors(SOURCE.graph, TARGET.graph, TASK.device)
    return Interactions(problem.task, problem.names, embed_texts, TrainingConfig())


def test_name_cosine_matches_formula(interactions):
    assert_matches_formula(
        interactions.compute_cosines(PAIRS),
        lambda a, b: [compute_cosine(SOURCE.get_name_vector(a), TARGET.get_name_vector(b))],
    )


@pytest.mark.parametrize("masked", [True, False])
def test_neighbour_features_match_formula_for_all_hop_pairings(masked):
    view = NeighbourView(TASK, VECTORS, torch.arange(TASK.size), MAX_ITEMS, masked=masked)
    assert_matches_formula(view(PAIRS), lambda a, b: compute_neighbour_features(a, b, masked))


def test_single_hop_features_equal_first_hop_pairing():
    view = NeighbourView(TASK, VECTORS, torch.arange(TASK.size), MAX_ITEMS, hops=1)
    assert_matches_formula(
        view(PAIRS), lambda a, b: compute_neighbour_features(a, b)[: 2 * len(KERNEL_MEANS)]
    )


@pytest.mark.parametrize("masked", [True, False])
@pytest.mark.parametrize("with_name", [False, True])
def test_attribute_features_match_formula(masked, with_name):
    def get_value_vectors(side, entity):
        return (
            side.get_attribute_vectors(entity)
            + [(make_text_vector("name"), side.get_name_vector(entity))] * with_name
        )

    view = AttributeView(
        TASK, embed_texts, lambda e: NAME_BY_IRI[TASK.iris[e]], MAX_ITEMS, masked=masked, with_name=with_name
    )
    assert_matches_formula(
        view(PAIRS),
        lambda a, b: compute_dual_aggregation(
            get_value_vectors(SOURCE, a), get_value_vectors(TARGET, b), masked
        ),
    )


def test_attention_features_match_formula(interactions):
    torch.manual_seed(0)
    view = AttentionView(WIDTH, heads=3)
    # The initial weights give nearly uniform attention, which would hide errors.
    view.query.weight.data *= 20
    actual = view(VECTORS, interactions.neighbours, PAIRS.source, PAIRS.target)
    assert_matches_formula(
        actual,
        lambda a, b: compute_attention(
            view, get_neighbourhood_vectors(SOURCE, a), get_neighbourhood_vectors(TARGET, b)
        ),
    )


def test_scorer_output_matches_formula_8(interactions):
    torch.manual_seed(0)
    scorer = Scorer(TrainingConfig(), WIDTH)
    assert [scorer.mlp[0].out_features, scorer.mlp[2].out_features] == [11, 1]

    def compute_formula_8(a, b):
        views = [
            [compute_cosine(SOURCE.get_name_vector(a), TARGET.get_name_vector(b))],
            compute_neighbour_features(a, b),
            compute_dual_aggregation(
                SOURCE.get_attribute_vectors(a), TARGET.get_attribute_vectors(b), masked=True
            ),
            compute_attention(
                scorer.attention, get_neighbourhood_vectors(SOURCE, a), get_neighbourhood_vectors(TARGET, b)
            ),
        ]
        return apply_linear(scorer.mlp[2], np.maximum(apply_linear(scorer.mlp[0], np.concatenate(views)), 0))[
            0
        ]

    assert_matches_formula(
        scorer.compute_similarities(Examples.from_pairs(interactions, PAIRS)), compute_formula_8
    )
