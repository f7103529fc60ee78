"""AMD's components, and its published F1 scores."""

import itertools

import pytest
import rdflib
import torch

from melt_plugin.alignment import Alignment, Correspondence, read_alignment
from melt_plugin.amd import Parameters, match_amd
from melt_plugin.amd.negative_sampling import corrupt_triples
from melt_plugin.amd.training import train_embedding
from melt_plugin.amd.transr import TransR, compute_limit_loss
from melt_plugin.amd.triples import Relation, build_class_triples
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.evaluate import evaluate, micro_average
from melt_plugin.graph import Kind, load_graph
from melt_plugin.preprocess.normalization.words import split_words
from melt_plugin.preprocess.task import Task
from melt_plugin.roberta_int.dataset_tensors import DatasetTensors

CPU = torch.device("cpu")
PREFIXES = """
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
SOURCE = """
:Heart rdfs:subClassOf :Organ ; owl:disjointWith :Lung .
:Lung rdfs:subClassOf :Organ , [ owl:onProperty :suppliedBy ; owl:someValuesFrom :Heart ] .
:ValveOfTheHeart rdfs:subClassOf [ owl:onProperty :isPartOf ; owl:someValuesFrom :Heart ] .
:Kidney rdfs:subClassOf :Organ . :Bone a owl:Class ; skos:altLabel "Os" .
:Femur rdfs:subClassOf :Bone . :UpperLeftLungLobeTissue a owl:Class .
"""
TARGET = """
:heart rdfs:subClassOf :organs . :heart_valve a owl:Class . :os a owl:Class . :ren a owl:Class .
:upper_left_lung_lobe a owl:Class . :suppliedBy a owl:ObjectProperty .
:skeleton a owl:Class ; <http://www.geneontology.org/formats/oboInOwl#hasNarrowSynonym> "Femur" .
"""


def build_dataset_tensors(source, target):
    graphs = (
        load_graph(rdflib.Graph().parse(data=f"@prefix : <http://{side}.example/#> . {PREFIXES} {text}"))
        for side, text in (("s", source), ("t", target))
    )
    return DatasetTensors(*graphs, CPU)


def get_local_names(task, entities):
    return [task.iris[entity].rpartition("#")[2] for entity in entities.tolist()]


def run_amd(dataset_tensors, seeds=(), **parameters):
    seeds = dataset_tensors.to_pairs([(f"http://s.example/#{a}", f"http://t.example/#{b}") for a, b in seeds])
    pairs, confidence, views = match_amd(dataset_tensors.task, seeds, None, Parameters(**parameters))
    assert all(len(scores) == len(pairs) for scores in (confidence, *views.values()))
    assert ((confidence > 0) & (confidence <= 1)).all()
    return dict(
        zip(
            get_local_names(dataset_tensors.task, pairs.source),
            get_local_names(dataset_tensors.task, pairs.target),
            strict=True,
        )
    )


@pytest.fixture(scope="module")
def dataset_tensors():
    return build_dataset_tensors(SOURCE, TARGET)


def test_classes_match_by_names_synonyms_and_shared_words(dataset_tensors):
    assert run_amd(dataset_tensors) == {
        "Heart": "heart",
        "Organ": "organs",
        "ValveOfTheHeart": "heart_valve",
        "Bone": "os",
        "UpperLeftLungLobeTissue": "upper_left_lung_lobe",
    }


def test_seeded_classes_are_excluded_from_matching(dataset_tensors):
    matches = run_amd(dataset_tensors, [("Kidney", "heart")])
    assert "Organ" in matches
    assert not {"Heart", "Kidney"} & set(matches)


def test_embedding_finds_pair_missed_by_lexical_matcher(dataset_tensors):
    assert "UpperLeftLungLobeTissue" not in run_amd(dataset_tensors, least_overlap=2, least_similarity=2)
    assert "UpperLeftLungLobeTissue" in run_amd(dataset_tensors, least_overlap=2)


def test_graphs_without_hierarchy_or_classes_are_supported():
    assert run_amd(build_dataset_tensors(":Cat a owl:Class .", ":cats a owl:Class .")) == {"Cat": "cats"}
    assert run_amd(build_dataset_tensors(":Cat a owl:Class .", ":boat a owl:Class .")) == {}
    assert run_amd(build_dataset_tensors(":tom :likes :jerry .", ":tom :likes :jerry .")) == {}


def test_triples_are_subclass_part_of_and_disjointness(dataset_tensors):
    head, relation, tail = build_class_triples(dataset_tensors.task, dataset_tensors.names).T
    triples = set(
        zip(
            get_local_names(dataset_tensors.task, head),
            relation.tolist(),
            get_local_names(dataset_tensors.task, tail),
            strict=True,
        )
    )
    subclasses = {(name, Relation.SUBCLASS, "Organ") for name in ("Heart", "Lung", "Kidney")}
    assert triples == subclasses | {
        ("Femur", Relation.SUBCLASS, "Bone"),
        ("heart", Relation.SUBCLASS, "organs"),
        ("ValveOfTheHeart", Relation.PART_OF, "Heart"),
        ("Heart", Relation.DISJOINT, "Lung"),
    }


def test_score_equals_transr_formula(dataset_tensors):
    torch.manual_seed(0)
    model = TransR(split_words(dataset_tensors.names), 5).requires_grad_(False)
    model.projections.normal_()
    model.translations.normal_()
    rows = torch.tensor([[0, 0, 1], [2, 1, 3], [4, 2, 0]])
    for (head, relation, tail), score in zip(rows, model(*rows.T), strict=True):
        c, other = model.embed_phrases(torch.stack([head, tail])).double()
        matrix, r = model.projections[relation].double(), model.translations[relation].double()
        assert float(score) == pytest.approx(float((c @ matrix + r - other @ matrix).norm() ** 2), rel=1e-5)


def test_loss_applies_positive_and_negative_limits():
    loss = compute_limit_loss(torch.tensor([0.005, 0.31]), torch.tensor([0.1, 0.9]), Parameters(balance=0.5))
    assert float(loss) == pytest.approx((0.31 - 0.01) + 0.5 * (0.5 - 0.1))


def test_trained_model_scores_true_triples_below_reversed_ones(dataset_tensors):
    task, names = dataset_tensors.task, dataset_tensors.names
    model = train_embedding(
        task, names, split_words(names), task.shared_iri_pairs[:0], Parameters(epochs=200), None
    )
    triples = build_class_triples(task, names)
    head, relation, tail = triples[triples[:, 1] == Relation.SUBCLASS].T
    head, tail = names.get_main_phrases()[head], names.get_main_phrases()[tail]
    assert model(head, relation, tail).max() < 0.1
    assert model(tail, relation, head).mean() > 5 * model(head, relation, tail).mean()


def test_large_batches_reach_same_score_as_small_batches():
    stems = ["".join(letters) for letters in itertools.product("bdgklmnprt", "aiou", "bdgklmnprt")]
    large_dataset = build_dataset_tensors(
        " ".join(f":{stem}ox rdfs:subClassOf :Root ." for stem in stems), TARGET
    )
    task, names = large_dataset.task, large_dataset.names
    head, relation, tail = build_class_triples(task, names).T

    def train_and_score(**parameters):
        words, known_matches = split_words(names), task.shared_iri_pairs[:0]
        model = train_embedding(task, names, words, known_matches, Parameters(**parameters), None)
        return float(model(names.get_main_phrases()[head], relation, names.get_main_phrases()[tail]).mean())

    assert train_and_score() == pytest.approx(train_and_score(batch=10), rel=0.1)
    assert train_and_score() < train_and_score(epochs=0) / 2


def test_negatives_are_near_unrelated_classes_of_the_same_graph():
    torch.manual_seed(0)
    vectors = torch.nn.functional.normalize(torch.randn(60, 4))
    triples = torch.tensor([[side + n, 0, side + (n - 1) // 2] for side in (0, 30) for n in range(1, 30)])
    related = {frozenset(ends) for ends in triples[:, [0, 2]].tolist()}
    corrupted, valid = corrupt_triples(triples, vectors, 30, 5)
    assert valid.float().mean() > 0.9
    for positive, negative in zip(triples[valid].tolist(), corrupted[valid].tolist(), strict=True):
        (end,) = [column for column in range(3) if positive[column] != negative[column]]
        original, replacement = positive[end], negative[end]
        assert (original < 30) == (replacement < 30)
        assert replacement != positive[2 - end]
        assert not {frozenset((positive[0], replacement)), frozenset((positive[2], replacement))} & related
        assert (
            vectors[replacement] @ vectors[original]
            >= (vectors.split(30)[original >= 30] @ vectors[original]).topk(6).values[-1] - 0.02
        )


@pytest.mark.parametrize(
    ("track", "published"), [("anatomy", 0.835), ("conference", 0.64), ("largebio", 0.906)]
)
def test_class_f1_reaches_published_value(benchmarks, track, published):
    results = []
    for case in sorted(path.parent for path in (benchmarks / track).glob("*/reference.rdf")):
        source, target = load_graph(case / "source.rdf"), load_graph(case / "target.rdf")
        task = Task(source, target, CPU)
        pairs, _, _ = match_amd(task, Pairs(task.make_tensor([])))
        ends = zip(pairs.source.tolist(), pairs.target.tolist(), strict=True)
        matches = Alignment([Correspondence(task.iris[a], task.iris[b]) for a, b in ends])
        non_classes = {iri for iri, kind in zip(source.iris, source.kinds, strict=True) if kind != Kind.CLASS}
        classes = [cell for cell in read_alignment(case / "reference.rdf") if cell.source not in non_classes]
        results.append(evaluate(matches, Alignment(classes)))
    assert micro_average(results).f1 >= published
