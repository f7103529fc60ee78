import pytest
import torch

from melt_plugin.datasets import load_dataset
from melt_plugin.roberta_int.dataset_tensors import DatasetTensors
from melt_plugin.roberta_int.trainer import train_model
from roberta_int import tiny


@pytest.fixture(scope="session")
def encoder_directory(tmp_path_factory):
    return tiny.write_encoder(tmp_path_factory.mktemp("encoder") / "tiny")


@pytest.fixture(scope="session")
def dataset_directory(tmp_path_factory):
    return tiny.write_dataset(tmp_path_factory.mktemp("data") / "trees")


@pytest.fixture(scope="session")
def dataset(dataset_directory):
    return load_dataset(dataset_directory)


@pytest.fixture(scope="session")
def dataset_tensors(dataset):
    return DatasetTensors(dataset.source, dataset.target, torch.device("cpu"))


@pytest.fixture(scope="session")
def trained_directory(tmp_path_factory, dataset_tensors, dataset, encoder_directory):
    """The directory of a model trained for enough epochs to be accurate."""
    directory = tmp_path_factory.mktemp("trained")
    train_model(
        dataset_tensors,
        dataset.train,
        directory,
        tiny.build_config(encoder_directory, encoder_epochs=40, scorer_epochs=30),
    )
    return directory
