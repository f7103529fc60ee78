"""Both training stages: accuracy, isolation from test data, and resumption."""

import json

import pytest
import torch
from safetensors.torch import load_file

from melt_plugin.common.errors import InputError, ModelError
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.datasets import load_dataset
from melt_plugin.preprocess.encoding.bert_config import load_dense_layers
from melt_plugin.preprocess.encoding.encoder import read_encoder
from melt_plugin.roberta_int.candidates import find_same_category_entities, find_top_candidates
from melt_plugin.roberta_int.config import PRESETS
from melt_plugin.roberta_int.dataset_tensors import DatasetTensors
from melt_plugin.roberta_int.encoder_training import build_basic_unit, compute_margin_loss, sample_negatives
from melt_plugin.roberta_int.experiment import compute_ranking_rows
from melt_plugin.roberta_int.model import FrozenEncoder, TrainedModel, load_trained_model
from melt_plugin.roberta_int.ranking import compute_link_metrics
from melt_plugin.roberta_int.scorer import Examples
from melt_plugin.roberta_int.scorer_training import fit_calibration, fit_scorer
from melt_plugin.roberta_int.trainer import train_model
from roberta_int import tiny

CPU = torch.device("cpu")


def read_model_digests(directory):
    """Return the digest of every file of the model in `directory`."""
    manifest = json.loads((directory / "robint.json").read_text())
    return manifest["encoder"] | manifest["scorer"]


def compute_test_metrics(dataset_tensors, model, links):
    return {
        name: results["test targets"] for name, results in compute_ranking_rows(dataset_tensors, model, links)
    }


def test_each_stage_improves_on_unseen_links(dataset_tensors, dataset, encoder_directory, trained_directory):
    config = tiny.build_config(encoder_directory)
    before = compute_test_metrics(
        dataset_tensors, FrozenEncoder(build_basic_unit(config, CPU), config), dataset.test
    )
    after = compute_test_metrics(dataset_tensors, load_trained_model(trained_directory, CPU), dataset.test)
    assert before["encoder alone"]["Hits@5"] < 40
    assert after["encoder alone"]["Hits@5"] > 80
    assert after["reranked"]["Hits@1"] > after["encoder alone"]["Hits@1"] + 10


def test_model_is_independent_of_test_links_ids_and_line_order(tmp_path, encoder_directory):
    def train_and_rank(name, **overrides):
        dataset = load_dataset(tiny.write_dataset(tmp_path / name, **overrides))
        variant_tensors = DatasetTensors(dataset.source, dataset.target, CPU)
        model = train_model(
            variant_tensors, dataset.train, tmp_path / f"{name}-model", tiny.build_config(encoder_directory)
        )
        return read_model_digests(tmp_path / f"{name}-model"), list(
            compute_ranking_rows(variant_tensors, model, dataset.test)
        )

    ordered, shuffled, swapped = (
        train_and_rank("a"),
        train_and_rank("b", ids=1),
        train_and_rank("c", swap_answers=True),
    )
    assert shuffled == ordered
    assert swapped[0] == ordered[0]
    assert swapped[1] != ordered[1]


def test_ties_do_not_favour_the_answer(dataset_tensors, dataset):
    links = dataset_tensors.to_pairs(dataset.test)
    pairs = Pairs.from_ids(*torch.cartesian_prod(links.source, links.target).T)
    assert compute_link_metrics(pairs, torch.zeros(len(pairs)), links)["Hits@1"] == pytest.approx(
        100 / len(links)
    )


@pytest.mark.parametrize("stop", ["encoder, epoch 2/2", "name interaction", "scorer, epoch 3/3"])
def test_an_interrupted_training_resumes_to_the_same_model(
    tmp_path, dataset_tensors, dataset, encoder_directory, stop
):
    def raise_interrupt(stage, completed, total):
        if stage == stop:
            raise KeyboardInterrupt

    config, stages = tiny.build_config(encoder_directory), []
    train_model(dataset_tensors, dataset.train, tmp_path / "whole", config)
    with pytest.raises(KeyboardInterrupt):
        train_model(dataset_tensors, dataset.train, tmp_path / "broken", config, raise_interrupt)
    with pytest.raises(ModelError, match="unfinished"):
        load_trained_model(tmp_path / "broken", CPU)
    train_model(
        dataset_tensors, dataset.train, tmp_path / "broken", config, lambda stage, *_: stages.append(stage)
    )
    assert "encoder, epoch 1/2" not in stages
    assert ("scorer, epoch 1/3" in stages) != stop.startswith("scorer")
    assert read_model_digests(tmp_path / "broken") == read_model_digests(tmp_path / "whole")
    assert not (tmp_path / "broken" / "unfinished").exists()


def test_only_the_top_layers_are_tuned_when_asked(tmp_path, dataset_tensors, dataset):
    start = tiny.write_encoder(tmp_path / "deep", depth=2)
    train_model(dataset_tensors, dataset.train, tmp_path / "model", tiny.build_config(start, layers=1))
    before, after = (load_file(directory / "model.safetensors") for directory in (start, tmp_path / "model"))
    changed = {name[:15] for name in before if not torch.equal(before[name], after[name])}
    assert changed == {"encoder.layer.1"}


@pytest.mark.parametrize("architecture", ["Roberta", "DistilBert"])
def test_other_architectures_train_and_load_in_transformers(tmp_path, dataset_tensors, dataset, architecture):
    import transformers

    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "pad_token_id": 0}
    sizes |= {"intermediate_size": 16, "hidden_dim": 16, "vocab_size": len(tiny.VOCABULARY)}
    config = getattr(transformers, f"{architecture}Config")(**sizes)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path / "start")
    tiny.write_tokenizer(tmp_path / "start")
    train_model(
        dataset_tensors, dataset.train, tmp_path / "model", tiny.build_config(tmp_path / "start", layers=1)
    )

    tuned_encoder, ids = read_encoder(str(tmp_path / "model"), CPU), torch.tensor([[2, 4, 5, 3]])
    start, tuned = (
        transformers.AutoModel.from_pretrained(tmp_path / name)(input_ids=ids).last_hidden_state[:, 0]
        for name in ("start", "model")
    )
    projection, _ = load_dense_layers(tmp_path / "model" / "2_Dense")
    torch.testing.assert_close(tuned_encoder(["ash birch"]), projection(tuned), atol=1e-4, rtol=0)
    assert not torch.allclose(start, tuned, atol=1e-3)


def test_negatives_are_nearest_neighbours_of_kept_entity(encoder_directory):
    torch.manual_seed(0)
    vectors = torch.nn.functional.normalize(torch.randn(80, 8))
    links, pools = (
        Pairs.from_ids(torch.arange(20), torch.arange(40, 60)),
        [torch.arange(40), torch.arange(40, 80)],
    )
    source, target = sample_negatives(
        vectors, links, pools, tiny.build_config(encoder_directory, nearest=3, encoder_negatives=9)
    )
    cosines = vectors[:40] @ vectors[40:].T
    sampled_cosines = cosines[source, target - 40]
    by_source = (source == links.source[:, None]) & (sampled_cosines >= cosines.topk(3).values[source, 2])
    by_target = (target == links.target[:, None]) & (
        sampled_cosines >= cosines.T.topk(3).values[target - 40, 2]
    )
    assert (by_source | by_target).all()
    assert 0.3 < by_source.float().mean() < 0.7


def test_candidates_are_exact_even_where_all_cosines_are_close():
    torch.manual_seed(0)
    vectors = torch.nn.functional.normalize(torch.randn(600, 32) + 4)
    candidates = find_top_candidates(vectors, torch.arange(100), torch.arange(100, 600), 50)
    best = (vectors[:100] @ vectors[100:].T).topk(50).indices + 100
    exact = Pairs.from_ids(torch.arange(100).repeat_interleave(50), best.flatten())
    assert len(candidates) == len(exact)
    assert candidates.is_in(exact).float().mean() > 0.998


def test_margin_loss_is_mean_hinge_loss():
    assert compute_margin_loss(torch.tensor([1.0, 1.0]), torch.tensor([2.0, 9.0]), 3) == (2 + 0) / 2


def test_metrics_count_a_link_outside_the_candidates_as_a_miss():
    pairs = Pairs.from_ids(*torch.cartesian_prod(torch.arange(4), torch.arange(10, 22)).T)
    links = Pairs.from_ids(torch.arange(4), torch.tensor([10, 14, 20, 99]))
    assert compute_link_metrics(pairs, -pairs.target.float(), links) == pytest.approx(
        {"Hits@1": 25, "Hits@5": 50, "Hits@10": 50, "MRR": (1 + 1 / 5 + 1 / 11) / 4, "retrieved": 75}
    )


def test_calibration_recovers_slope_and_offset():
    torch.manual_seed(0)
    scores = torch.randn(20_000)
    calibration = fit_calibration(scores, torch.rand(20_000) < (2 * scores - 1).sigmoid())
    assert calibration.tolist() == pytest.approx([2, -1], abs=0.1)


def test_scorer_generalises_to_unseen_links_and_preserves_random_state(
    dataset_tensors, dataset, trained_directory
):
    task, names = dataset_tensors.task, dataset_tensors.names
    frozen_encoder = load_trained_model(trained_directory, CPU).frozen_encoder
    interactions = frozen_encoder.build_interactions(task, names)
    positives, test_links = dataset_tensors.to_pairs(dataset.train), dataset_tensors.to_pairs(dataset.test)
    pools = (find_same_category_entities(task, ids) for ids in (test_links.source, test_links.target))
    candidates = find_top_candidates(interactions.vectors, *pools, 8)
    examples = Examples.from_pairs(
        interactions, positives | candidates[torch.isin(candidates.source, positives.source)]
    )
    state = torch.get_rng_state()
    model = TrainedModel(frozen_encoder, fit_scorer(examples, positives, frozen_encoder.config))
    assert torch.equal(state, torch.get_rng_state())
    scores = model.score_pairs(task, names, candidates)
    assert 0 <= scores.min() < scores.max() <= 1
    assert scores[candidates.is_in(test_links)].mean() > 0.5
    assert scores[~candidates.is_in(test_links | positives)].mean() < 0.1
    assert len(model.score_pairs(task, names, candidates[:0])) == 0
    with pytest.raises(InputError, match="beside a wrong one"):
        fit_scorer(Examples.from_pairs(interactions, positives), positives, frozen_encoder.config)


def test_the_papers_preset_is_its_table_2():
    paper = PRESETS["roberta-int"]
    assert paper.encoder == "hfl/chinese-roberta-wwm-ext"
    assert (paper.width, paper.hidden, paper.candidates, paper.longest) == (300, 11, 50, 250)
    assert (paper.encoder_margin, paper.scorer_margin) == (3, 1)
    assert (paper.encoder_rate, paper.scorer_rate) == (1e-5, 5e-4)
    assert paper.without == ()
