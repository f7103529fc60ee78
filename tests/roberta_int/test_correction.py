"""Training and seeds either correct the default scorer or leave its output unchanged."""

import itertools
import json
import random
import shutil
from pathlib import Path

import pytest
from safetensors.torch import load_file, save_file

import melt_plugin
from melt_plugin import Alignment, Correspondence, Matcher, ModelError, Settings
from melt_plugin.cli import main
from melt_plugin.common.progress import ignore_progress
from melt_plugin.evaluate import evaluate
from melt_plugin.pipeline.experiment import ModelComparison
from melt_plugin.roberta_int.dataset_tensors import DatasetTensors, split_held_out
from melt_plugin.roberta_int.manifest import read_manifest
from melt_plugin.roberta_int.trainer import train_model
from roberta_int import tiny
from turtle_task import NAMESPACES, build_turtle_task

FORMAT_1 = Path(__file__).parent / "format-1" / "model"
CIPHER = tiny.GERMAN[::-1]


def build_linked_task(directory, rows, entity_type=":Thing"):
    """Return a task and its links, built from `rows` of source and target Turtle descriptions.

    The IRIs are random.
    """
    numbers = random.Random(0).sample(range(1000, 9999), 2 * len(rows))
    id_pairs = list(zip(numbers[::2], numbers[1::2], strict=True))
    texts = (
        "".join(
            f":e{id_pair[side]} a {entity_type} ; {row[side]} .\n"
            for id_pair, row in zip(id_pairs, rows, strict=True)
        )
        for side in (0, 1)
    )
    links = [(f"{NAMESPACES[0]}e{source}", f"{NAMESPACES[1]}e{target}") for source, target in id_pairs]
    return build_turtle_task(directory, *texts), links


def build_alignment(links):
    return Alignment([Correspondence(*link) for link in links])


def compute_f1(predicted, links):
    return evaluate(predicted, build_alignment(links), partial=True).f1


@pytest.fixture(scope="module")
def cipher_dataset(tmp_path_factory):
    """A data set whose target substitutes every word, which the default matcher cannot resolve."""
    names = list(itertools.combinations(range(10), 4))
    random.Random(0).shuffle(names)
    rows = [
        [f'rdfs:label "{" ".join(words[n] for n in name)}"' for words in (tiny.ENGLISH, CIPHER)]
        for name in names
    ]
    task, links = build_linked_task(tmp_path_factory.mktemp("ciphered"), rows)
    return DatasetTensors(*task.graphs, task.device), links[:170], links[170:]


@pytest.fixture(scope="module")
def correction_model(tmp_path_factory, cipher_dataset):
    """A correction model whose initial encoder already maps the cipher, which avoids a long training run."""
    cipher_tensors, links, _ = cipher_dataset
    cipher_encoder = tiny.write_encoder(tmp_path_factory.mktemp("cipher") / "encoder")
    weights = load_file(cipher_encoder / "model.safetensors")
    table = weights["embeddings.word_embeddings.weight"]
    for word, code in zip(tiny.ENGLISH, CIPHER, strict=True):
        table[tiny.VOCABULARY.index(code)] = table[tiny.VOCABULARY.index(word)]
    (cipher_encoder / "model.safetensors").unlink()
    save_file(weights, cipher_encoder / "model.safetensors")
    directory = tmp_path_factory.mktemp("corrector")
    ModelComparison(cipher_tensors, ignore_progress).train_with_correction(
        links, directory, tiny.build_config(cipher_encoder, held_out=0.3, encoder_epochs=0)
    )
    return directory


def test_validated_correction_improves_unseen_links(cipher_dataset, correction_model):
    cipher_tensors, _, test_links = cipher_dataset
    graphs = cipher_tensors.task.graphs
    assert compute_f1(melt_plugin.match(*graphs), test_links) < 0.3
    assert compute_f1(melt_plugin.match(*graphs, model=str(correction_model)), test_links) > 0.8
    rows = dict(ModelComparison(cipher_tensors, ignore_progress).generate_rows(correction_model, test_links))
    assert rows["trained match"]["all targets"]["Hits@1"] > rows["untrained match"]["all targets"]["Hits@1"]


def test_correction_stored_by_earlier_release_still_applies(cipher_dataset):
    cipher_tensors, _, test_links = cipher_dataset
    model = Path(__file__).parent / "format-2" / "correction-model"
    assert compute_f1(melt_plugin.match(*cipher_tensors.task.graphs, model=str(model)), test_links) > 0.8


def test_model_without_held_out_gain_leaves_alignment_unchanged(
    tmp_path, dataset_tensors, dataset, encoder_directory, caplog
):
    ModelComparison(dataset_tensors, ignore_progress).train_with_correction(
        dataset.train, tmp_path, tiny.build_config(encoder_directory, held_out=0.4)
    )
    assert "show no gain" in caplog.text
    graphs = dataset.source, dataset.target
    assert list(melt_plugin.match(*graphs, model=str(tmp_path))) == list(melt_plugin.match(*graphs))


def test_held_out_links_do_not_affect_training_stages(tmp_path, dataset_tensors, dataset, encoder_directory):
    config = tiny.build_config(encoder_directory, held_out=0.4)
    training_links, held_out_links = split_held_out(dataset.train, config)
    assert (len(training_links), sorted(training_links + held_out_links)) == (33, sorted(dataset.train))
    train_model(dataset_tensors, dataset.train, tmp_path / "all", config)
    train_model(dataset_tensors, training_links, tmp_path / "seen", tiny.build_config(encoder_directory))
    assert read_manifest(tmp_path / "all").scorer == read_manifest(tmp_path / "seen").scorer
    with pytest.raises(ModelError, match="unfinished"):
        Matcher(Settings(model=str(tmp_path / "all")))


def test_corrupt_correction_is_rejected(tmp_path, correction_model):
    manifest = Path(shutil.copytree(correction_model, tmp_path / "model"), "robint.json")
    stored = json.loads(manifest.read_text())
    assert stored["format"] == 2
    stored["correction"]["weights"] = ["name"]
    manifest.write_text(json.dumps(stored))
    with pytest.raises(ModelError, match="it is damaged"):
        Matcher(Settings(model=str(manifest.parent)))


def test_a_model_of_format_1_still_matches_with_its_own_encoder_and_scorer(dataset):
    analysis = Matcher(Settings(model=str(FORMAT_1))).analyse(dataset.source, dataset.target)
    assert analysis.context.scorer is not None
    assert compute_f1(analysis.alignment, dataset.test) > 0.8


def test_format_1_run_resumes_without_held_out_links(tmp_path, dataset_directory, encoder_directory, capsys):
    command = [
        "train",
        str(dataset_directory),
        "-o",
        str(tmp_path),
        "--encoder",
        str(encoder_directory),
        "--scorer-epochs",
        "1",
    ]
    assert main([*command, "--held-out", "0"]) == 0
    stored = json.loads((tmp_path / "robint.json").read_text())
    del stored["correction"], stored["recipe"]["held_out"]
    (tmp_path / "robint.json").write_text(json.dumps(stored | {"format": 1}))
    assert main(command) == 0
    assert "trained already" in capsys.readouterr().err


@pytest.fixture(scope="module")
def misnamed_dataset(tmp_path_factory):
    """A data set in which a third of the targets have another entity's name.

    The `:shelf` value is always correct.
    """
    rng = random.Random(0)
    names = [" ".join(words) for words in rng.sample(list(itertools.permutations(tiny.ENGLISH, 5)), 600)]
    names = list({frozenset(name.split()): name for name in names}.values())
    names = [f"{name} {direction}" for name in names[:200] for direction in ("north", "south", "west")]
    misnamed_indices = rng.sample(range(600), 200)
    name_source = dict(zip(misnamed_indices, misnamed_indices[1:] + misnamed_indices[:1], strict=True))
    rows = [
        [
            f'rdfs:label "{names[name_index]}" ; :shelf {shelf_number}'
            for name_index in (n, name_source.get(n, n))
        ]
        for n, shelf_number in enumerate(rng.sample(range(10_000, 99_999), 600))
    ]
    task, links = build_linked_task(tmp_path_factory.mktemp("misnamed"), rows, "owl:Class")
    return task.graphs, links


def test_seeds_reweight_views_when_names_are_unreliable(misnamed_dataset):
    graphs, links = misnamed_dataset
    seeds, test_links = build_alignment(links[:360]), links[360:]
    untrained_alignment, trained_alignment = (
        melt_plugin.match(*graphs, seeds=seeds, return_seeds=False, without=disabled_views)
        for disabled_views in (["trained"], [])
    )
    assert compute_f1(trained_alignment, test_links) > compute_f1(untrained_alignment, test_links) + 0.1


def test_uninformative_seeds_leave_alignment_unchanged(tmp_path):
    names = itertools.product(tiny.ENGLISH, tiny.GERMAN, ("north", "south", "east", "west"))
    task, links = build_linked_task(tmp_path, [[f'rdfs:label "{" ".join(name)}"'] * 2 for name in names])
    stages, seeds = set(), build_alignment(links[:330])
    trained_alignment = Matcher().match(
        *task.graphs, seeds=seeds, progress=lambda stage, *_: stages.add(stage)
    )
    assert "learning" in stages
    assert list(trained_alignment) == list(melt_plugin.match(*task.graphs, seeds=seeds, without=["trained"]))
