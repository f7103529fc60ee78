"""OpenEA's layout: `rel_triples_k`, `attr_triples_k`, `ent_links`, and folds under `721_5fold`."""

import logging
from importlib.resources.abc import Traversable

from melt_plugin.common.errors import InputError
from melt_plugin.datasets.graph_builder import build_side_graph, convert_to_links, read_rows
from melt_plugin.datasets.model import Dataset, Link

log = logging.getLogger(__name__)

MARKER_FILE = "ent_links"


def read_openea(directory: Traversable, fold: int) -> Dataset:
    """Read `fold` of an OpenEA data set. Without a predefined split, every link is a test link."""
    all_links = _read_links(directory / MARKER_FILE)
    if not all_links:
        raise InputError(f"{directory / MARKER_FILE}: it holds no links; download it again")
    folds_directory = directory / "721_5fold"
    split_directory = folds_directory / str(fold) if folds_directory.is_dir() else directory
    if folds_directory.is_dir() and not split_directory.is_dir():
        fold_names = sorted(child.name for child in folds_directory.iterdir() if child.is_dir())
        raise InputError(f"{folds_directory}: it has no fold {fold}; choose from {', '.join(fold_names)}")
    train, test, validation = [], all_links, []
    if folds_directory.is_dir() or (split_directory / "train_links").is_file():
        train, test = (
            _read_links(split_directory / "train_links"),
            _read_links(split_directory / "test_links"),
        )
        validation = _read_links(file) if (file := split_directory / "valid_links").is_file() else []

    graphs = []
    for side_number in (1, 2):
        relations, attributes = (directory / f"{kind}_triples_{side_number}" for kind in ("rel", "attr"))
        for missing in (file for file in (relations, attributes) if not file.is_file()):
            log.warning("%s is missing, so figures cannot be compared with those on the whole set", missing)
        triples = read_rows(relations, "head", "relation", "tail") if relations.is_file() else ()
        linked_iris = [link[side_number - 1] for link in all_links + train + test + validation]
        graphs.append(build_side_graph(directory, side_number, triples, linked_iris))
    return Dataset(graphs[0], graphs[1], train, test, validation)


def _read_links(file: Traversable) -> list[Link]:
    return convert_to_links(read_rows(file, "source", "target"))
