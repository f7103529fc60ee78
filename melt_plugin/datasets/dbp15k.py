"""Reads the DBP15K layout: `ent_ids_k`, `rel_ids_k`, `triples_k` and pairs of ids.

The numeric ids leak the reference links, so they are not exposed outside this module.
"""

from importlib.resources.abc import Traversable

from melt_plugin.common.errors import InputError
from melt_plugin.datasets.graph_builder import build_side_graph, convert_to_iri, convert_to_links, read_rows
from melt_plugin.datasets.model import Dataset, Link

MARKER_FILE = "ent_ids_1"
_TRAIN_FILES = ("sup_pairs", "sup_ent_ids")


class _IriById(dict[str, str]):
    def __init__(self, file: Traversable) -> None:
        super().__init__((identifier, iri) for identifier, iri in read_rows(file, "id", "IRI"))
        self._file = file

    def __missing__(self, identifier: str) -> str:
        raise InputError(f"{self._file}: it lacks the id {identifier}, which another file uses; add its line")


def read_dbp15k(directory: Traversable) -> Dataset:
    """Read a DBP15K data set. Without a file of training pairs, every link is a test link."""
    entities = {side_number: _IriById(directory / f"ent_ids_{side_number}") for side_number in (1, 2)}

    def read_links(*names: str) -> list[Link]:
        file = next(
            (directory / name for name in names if (directory / name).is_file()), directory / names[0]
        )
        pairs = read_rows(file, "source id", "target id")
        return convert_to_links((entities[1][source], entities[2][target]) for source, target in pairs)

    has_split = any((directory / name).is_file() for name in _TRAIN_FILES)
    train, test = (
        read_links(*_TRAIN_FILES) if has_split else [],
        read_links("ref_pairs", "ref_ent_ids", "ill_ent_ids"),
    )
    graphs = []
    for side_number, iri_by_id in entities.items():
        relation_file = directory / f"rel_ids_{side_number}"
        relations = _IriById(relation_file) if relation_file.is_file() else None
        triples = (
            (iri_by_id[head], relation if relations is None else relations[relation], iri_by_id[tail])
            for head, relation, tail in read_rows(
                directory / f"triples_{side_number}", "head", "relation", "tail"
            )
        )
        instances = [convert_to_iri(side_number, iri) for iri in iri_by_id.values()]
        graphs.append(build_side_graph(directory, side_number, triples, instances))
    return Dataset(graphs[0], graphs[1], train, test)
