"""Detects the layout of a data set, loads it, and splits its links."""

import logging
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.resources.abc import Traversable

from melt_plugin.alignment import read_alignment
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import Location, to_local_path, translate_read_errors
from melt_plugin.common.io.table import NO_OPTIONS, TableOptions
from melt_plugin.datasets import dbp15k, openea
from melt_plugin.datasets.model import Dataset, split_links
from melt_plugin.evaluate.track import Case
from melt_plugin.graph import load_graph
from melt_plugin.graph.parsing import GraphInput

log = logging.getLogger(__name__)

#: The fraction of links used for training by RoBERTa-INT and most related work.
TRAIN_FRACTION = 0.3
_USAGE_HINT = (
    "give an OpenEA or DBP15K directory or zip file, a directory with source.rdf, "
    "target.rdf and reference.rdf, "
    "or an alignment with --source and --target"
)


def load_dataset(
    path: Location,
    *,
    source: GraphInput | None = None,
    target: GraphInput | None = None,
    table_options: Sequence[TableOptions] = (NO_OPTIONS, NO_OPTIONS),
    fold: int = 1,
    train_share: float | None = None,
    seed: int = 0,
) -> Dataset:
    """Read an OpenEA or DBP15K directory or zip, a MELT case, or an alignment of `source` and `target`.

    The data set's own split is used unless `train_share` is given. `seed` determines any new split.
    `table_options` are those of `source` and of `target`.
    """
    if train_share is not None and not 0 <= train_share <= 1:
        raise InputError(f"train share {train_share} is out of range; give a number from 0 to 1")
    if (source is None) != (target is None):
        raise InputError(f"{path}: only one of its graphs is named; give both --source and --target")
    if source is not None and target is not None:
        dataset = _read_graphs(source, target, path, table_options)
    else:
        dataset = _read_dataset(path, fold)
    if not dataset.links:
        raise InputError(f"{path}: it holds no links; fill its file of links, or download it again")
    if train_share is not None or not dataset.train:
        train, test = split_links(dataset.links, TRAIN_FRACTION if train_share is None else train_share, seed)
        return replace(dataset, train=train, test=test, validation=[])
    if duplicate_count := len(dataset.links) - len(set(dataset.links)):
        raise InputError(
            f"{path}: {duplicate_count} links are in more than one part of its split; "
            "remove them from all but one, or draw a new split with --train-share"
        )
    return dataset


def is_dataset(path: Location) -> bool:
    """Return whether the directory or zip file at `path` has the OpenEA or DBP15K layout."""
    return bool(_find_dataset_directories(path))


def _read_dataset(path: Location, fold: int) -> Dataset:
    if not to_local_path(path).exists():
        raise InputError(f"{path}: no such file or directory; check the path")
    if (case := Case(to_local_path(path))).exists():
        return _read_graphs(case.source, case.target, case.reference, (NO_OPTIONS, NO_OPTIONS))
    directories = _find_dataset_directories(path)
    if len(directories) > 1:
        names = ", ".join(sorted(directory.name for directory in directories))
        raise InputError(f"{path}: it holds several data sets ({names}); unpack it if need be, and give one")
    if not directories:
        raise InputError(f"{path}: it is not a data set, or it is damaged; {_USAGE_HINT}")
    if (directories[0] / dbp15k.MARKER_FILE).is_file():
        return dbp15k.read_dbp15k(directories[0])
    return openea.read_openea(directories[0], fold)


def _read_graphs(
    source: GraphInput, target: GraphInput, alignment: Location, table_options: Sequence[TableOptions]
) -> Dataset:
    """Return a data set whose test links are the equivalences in `alignment`."""
    pairs = {(cell.source, cell.target) for cell in read_alignment(alignment) if cell.relation == "="}
    source_graph, target_graph = (
        load_graph(source, table_options=table_options[0]),
        load_graph(target, table_options=table_options[1]),
    )
    links = sorted(
        (a, b) for a, b in pairs if source_graph.find(a) is not None and target_graph.find(b) is not None
    )
    if not links:
        raise InputError(
            f"{alignment}: none of its equivalences joins {source_graph.label} to {target_graph.label}; "
            "check that it belongs to these graphs, and that source and target are not swapped"
        )
    if missing_count := len(pairs) - len(links):
        log.warning(
            "%s: left out %d equivalences whose entities are not in the graphs", alignment, missing_count
        )
    return Dataset(source_graph, target_graph, [], links)


def _find_dataset_directories(location: Location) -> list[Traversable]:
    """Return the shallowest directories with a marker file. Archives may nest them two levels deep."""
    path = to_local_path(location)
    with translate_read_errors(str(location)), suppress(FileNotFoundError, zipfile.BadZipFile):
        level: list[Traversable] = [path] if path.is_dir() else [zipfile.Path(path)]
        for _ in range(3):
            if matches := [
                directory
                for directory in level
                if (directory / openea.MARKER_FILE).is_file() or (directory / dbp15k.MARKER_FILE).is_file()
            ]:
                return matches
            level = [child for directory in level for child in directory.iterdir() if child.is_dir()]
    return []
