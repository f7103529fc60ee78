"""`robint train` and `robint rank`."""

import json

import pytest

import melt_plugin
from melt_plugin.cli import main

FAST_TRAINING_OPTIONS = ["--encoder-epochs", "1", "--scorer-epochs", "2", "--width", "8"]


@pytest.fixture
def robint(capsys):
    def robint(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return robint


def test_train_prints_ablation_table_and_rank_reproduces_it(
    robint, tmp_path, dataset_directory, encoder_directory
):
    model = tmp_path / "model"
    command = [
        "train",
        dataset_directory,
        "-o",
        model,
        "--preset",
        "roberta-int",
        "--encoder",
        encoder_directory,
        *FAST_TRAINING_OPTIONS,
    ]
    status, out, err = robint(*command, "--ablation", "--compare", encoder_directory, "--json")
    assert status == 0
    assert "loss" in err
    tables = json.loads(out)
    assert list(tables) == ["test targets", "all targets"]
    for rows in tables.values():
        assert rows.pop(f"with {encoder_directory}") == rows["reranked"]
        without = [f"without {view}" for view in ("name", "neighbour", "attention", "attribute")]
        assert list(rows) == ["encoder alone", "reranked", *without]
        assert list(rows["reranked"]) == ["Hits@1", "Hits@5", "Hits@10", "MRR", "retrieved"]
    assert (
        json.loads(robint("rank", dataset_directory, "--model", model, "--ablation", "--json")[1]) == tables
    )
    assert "trained already" in robint(*command)[2]


@pytest.mark.parametrize(
    "options",
    [
        ["--preset", "bert-int"],
        ["--without", "name,neighbour,attribute"],
        ["--without", "attention,neighbour,attribute", "--ablation"],
    ],
)
def test_train_prints_rankings_for_each_preset_and_switch(
    robint, tmp_path, dataset_directory, encoder_directory, options
):
    status, out, _ = robint(
        "train",
        dataset_directory,
        "-o",
        tmp_path,
        "--encoder",
        encoder_directory,
        *FAST_TRAINING_OPTIONS,
        *options,
    )
    assert status == 0
    assert [line.split("|")[1].strip() for line in out.splitlines()[:4]] == [
        "among test targets",
        "---",
        "encoder alone",
        "reranked",
    ]


def test_the_default_preset_is_compared_with_the_untrained_match(
    robint, tmp_path, dataset_directory, encoder_directory
):
    tables = json.loads(
        robint(
            "train",
            dataset_directory,
            "-o",
            tmp_path,
            "--encoder",
            encoder_directory,
            *FAST_TRAINING_OPTIONS,
            "--json",
        )[1]
    )
    for rows in tables.values():
        assert rows["trained match"]["Hits@1"] >= rows["untrained match"]["Hits@1"] > 80
    assert json.loads(robint("rank", dataset_directory, "--model", tmp_path, "--json")[1]) == tables


def test_match_uses_trained_model(dataset, trained_directory):
    alignment = melt_plugin.match(dataset.source, dataset.target, model=str(trained_directory))
    matched_pairs = {(cell.source, cell.target) for cell in alignment}
    assert len(matched_pairs & set(dataset.test)) > 0.8 * len(dataset.test)
    assert any(cell.views["trained"] > 0.5 for cell in alignment)


def test_training_on_every_link_ranks_nothing(robint, tmp_path, dataset_directory, encoder_directory):
    status, out, _ = robint(
        "train",
        dataset_directory,
        "-o",
        tmp_path,
        "--encoder",
        encoder_directory,
        "--train-share",
        1,
        *FAST_TRAINING_OPTIONS,
    )
    assert (status, out) == (0, "")
    status, _, err = robint("rank", dataset_directory, "--model", tmp_path)
    assert status == 0
    assert "may have seen the answers" in err


def test_a_plain_encoder_ranks_by_names(robint, dataset_directory, encoder_directory):
    assert list(
        json.loads(robint("rank", dataset_directory, "--model", encoder_directory, "--json")[1])[
            "all targets"
        ]
    ) == ["encoder alone"]
    assert (
        "needs a trained model"
        in robint("rank", dataset_directory, "--model", encoder_directory, "--ablation")[2]
    )


def test_other_files_and_other_models_are_never_overwritten(
    robint, tmp_path, dataset_directory, encoder_directory, trained_directory
):
    (tmp_path / "config.json").write_text("mine")
    status, _, err = robint("train", dataset_directory, "-o", tmp_path, "--encoder", encoder_directory)
    assert status == 2
    assert "not an empty directory" in err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
    assert (
        "holds another training"
        in robint("train", dataset_directory, "-o", trained_directory, "--encoder", encoder_directory)[2]
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--without", "colour"], "unknown choice 'colour'"),
        (["--without", "name,neighbour,attention,attribute"], "every view is switched off"),
        (["--candidates", "0"], "candidates 0 is out of range"),
        (["--held-out", "1"], "leaves no links"),
        (["--train-share", "0.01"], "too few"),
        (["--validation"], "no validation links"),
    ],
)
def test_invalid_options_print_one_line_and_create_no_files(
    robint, tmp_path, dataset_directory, encoder_directory, options, message
):
    status, out, err = robint(
        "train", dataset_directory, "-o", tmp_path / "model", "--encoder", encoder_directory, *options
    )
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not (tmp_path / "model").exists()
