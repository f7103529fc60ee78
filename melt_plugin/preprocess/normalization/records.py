"""Instances as records: their names, values, embedded codes and nested values.

The entities of all graphs are numbered consecutively, as a `Task` numbers those of two.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

import numpy as np
import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import pack_ids, unpack_ids
from melt_plugin.compute.tensors.ragged import (
    RaggedIndex,
    find_indices,
    group_keys,
    max_by_group,
    rank_by_group,
    sort_unique,
)
from melt_plugin.graph import Graph, Origin
from melt_plugin.graph.local_names import split_iri
from melt_plugin.preprocess.normalization.ngrams import NgramVectors, build_ngram_vectors
from melt_plugin.preprocess.normalization.values import Values, parse_values
from melt_plugin.preprocess.task import EntityCategory

#: Letters and digits as in a model number, or a long number, perhaps with signs between them.
_CHUNK = re.compile(r"[A-Za-z0-9]+(?:[-/.][A-Za-z0-9]+)*")
_CODE = re.compile(r"(?=.*\d)(?=.*[A-Za-z]).{4}|[\d/-]{5,}$")
_DIGIT = re.compile(r"\d")
#: A code that occurs in more values of one graph, such as 1080p, is treated as an ordinary word.
_MAX_CODE_FREQUENCY = 12
#: The maximum number of values compared per cell. The rarest that also occur in another graph come first.
_MAX_CELL_VALUES = 4
#: The maximum number of values searched for the parts of a name.
_MAX_NAME_PARTS = 200
#: The maximum depth from which nested values are collected.
_MAX_NESTING_DEPTH = 2
#: Keys that stand for "unknown" where they are frequent: the first or last day of a year, or one digit
#: repeated.
_DEFAULT_VALUE = re.compile(r"\d{1,4}(0101|123[01])|(\d)\2{4,}")
#: Such a key is frequent if it occurs this many times as often as the column's value of this rank.
_DEFAULT_VALUE_FACTOR = 3
_REFERENCE_RANK = 3


@dataclass(frozen=True, eq=False)
class RecordGraphs:
    """The graphs that contain the records."""

    graphs: Sequence[Graph]
    #: Each entity's `EntityCategory`.
    category: Tensor

    @property
    def size(self) -> int:
        return len(self.category)

    @cached_property
    def source(self) -> Tensor:
        """The index of each entity's graph."""
        return torch.repeat_interleave(self.category.new_tensor(list(map(len, self.graphs))))

    @cached_property
    def iris(self) -> list[str]:
        return [iri for graph in self.graphs for iri in graph.iris]

    @cached_property
    def texts(self) -> list[str]:
        return [text for graph in self.graphs for text in graph.texts]

    @cached_property
    def attributes(self) -> Tensor:
        """Rows of matchable entity, attribute and text."""
        rows = self._concatenate("attributes", entity_columns=[0, 1], text_columns=[2])
        return rows[self.category[rows[:, 0]] >= 0]

    @cached_property
    def names(self) -> Tensor:
        """Rows of entity, origin and text."""
        return self._concatenate("names", entity_columns=[0], text_columns=[2])

    @cached_property
    def instance_edges(self) -> Tensor:
        """Rows of head, relation and tail, for the edges between instances."""
        rows = self._concatenate("edges", entity_columns=[0, 1, 2], text_columns=[])
        return rows[(self.category[rows[:, ::2]] == EntityCategory.INSTANCE).all(1)]

    @cached_property
    def has_records(self) -> bool:
        """Whether instances have attribute values in every graph."""
        owner = self.attributes[:, 0]
        owner = owner[self.category[owner] == EntityCategory.INSTANCE]
        return bool(torch.bincount(self.source[owner], minlength=len(self.graphs)).all())

    def _concatenate(self, table: str, entity_columns: list[int], text_columns: list[int]) -> Tensor:
        offsets, tables = np.zeros(3, dtype=np.int64), []
        for graph in self.graphs:
            tables.append(getattr(graph, table)[:, :3] + offsets)
            offsets[entity_columns] += len(graph)
            offsets[text_columns] += len(graph.texts)
        return torch.from_numpy(np.concatenate(tables)).to(self.category.device)


@dataclass(frozen=True)
class Cells:
    #: Owner and column, packed and unpacked.
    codes: Tensor
    owner: Tensor
    column: Tensor
    by_owner: RaggedIndex
    #: Each cell's most discriminative values.
    lists: RaggedIndex
    value: Tensor

    def find_indices(self, owner: Tensor, column: Tensor) -> Tensor:
        return find_indices(self.codes, pack_ids(owner, column))


@dataclass(frozen=True)
class Records:
    """Rows of owner, column and value, sorted by owner and column. The rows of one such pair are a cell."""

    inputs: RecordGraphs
    values: Values
    owner: Tensor
    column: Tensor
    value: Tensor
    #: By column: the attribute (-1 for names), the relation leading to it (-1 for none), and whether it
    #: contains codes.
    attribute: Tensor
    relation: Tensor
    is_code: Tensor

    @cached_property
    def headers(self) -> list[str]:
        """The display name of each column."""

        def format_entity(entity: int) -> str:
            return unquote(split_iri(self.inputs.iris[entity])[1]) if entity >= 0 else "name"

        return [
            "codes in " * is_code + f"{format_entity(relation)}/" * (relation >= 0) + format_entity(attribute)
            for attribute, relation, is_code in zip(
                self.attribute.tolist(), self.relation.tolist(), self.is_code.tolist(), strict=True
            )
        ]

    @cached_property
    def described(self) -> Tensor:
        return torch.bincount(self.owner, minlength=self.inputs.size) > 0

    def build_vectors(self, entities: Tensor) -> NgramVectors:
        """Return the sum of the value vectors of each of `entities`, to compare two graphs' records.

        A value's weight grows with the square root of its norm.
        """
        rows = torch.isin(self.owner, entities).nonzero()[:, 0]
        value_ids, value = group_keys(self.value[rows])
        vectors = build_ngram_vectors(
            [self.values.normalized[value_id] for value_id in value_ids.tolist()],
            torch.bincount(value[~self.is_code[self.column[rows]]], minlength=len(value_ids)),
            max_by_group(self.inputs.source[self.owner[rows]], value, len(value_ids)) > 0,
        )
        owner, value = unpack_ids(sort_unique(pack_ids(self.owner[rows], value)))
        return vectors.sum_by_owner(owner, value, vectors.norm[value].clamp(min=1) ** -0.5, self.inputs.size)

    @cached_property
    def cells(self) -> Cells:
        whole_key, is_later = self.values.whole_key[self.value], self.inputs.source[self.owner] > 0
        owner_counts = torch.bincount(2 * whole_key + is_later, minlength=2 * len(self.values.key_texts))
        owner_counts = owner_counts.view(-1, 2)[whole_key]
        codes, cell = torch.unique_consecutive(pack_ids(self.owner, self.column), return_inverse=True)
        keep = rank_by_group((owner_counts > 0).all(1) + 1 / owner_counts.amax(1), cell) < _MAX_CELL_VALUES
        owner, column = unpack_ids(codes)
        by_owner = RaggedIndex.from_owners(owner, self.inputs.size)
        lists = RaggedIndex.from_owners(cell[keep], len(codes))
        return Cells(codes, owner, column, by_owner, lists, self.value[keep])


def collect_values(inputs: RecordGraphs) -> Values:
    """Return the values of all matchable entities, with the instances' names and codes.

    Names have the attribute id `inputs.size`. An attribute's codes have its id plus `inputs.size + 1`.
    """
    rows, is_instance = inputs.attributes, inputs.category == EntityCategory.INSTANCE
    if not inputs.has_records:
        return parse_values(rows, inputs.texts)
    owner, origin, text = inputs.names.T
    names = torch.stack([owner, torch.full_like(owner, inputs.size), text], dim=1)
    names = names[(origin <= Origin.EXACT_SYNONYM) & is_instance[owner]]
    rows = torch.cat([rows, names[~_duplicates_values(inputs, names)]])
    codes, texts = _extract_codes(inputs, rows[is_instance[rows[:, 0]]])
    return parse_values(torch.cat([rows, codes]), inputs.texts + texts)


def _duplicates_values(inputs: RecordGraphs, names: Tensor) -> Tensor:
    """Return a mask of the `names` that equal or concatenate their owner's values, and would count twice."""
    rows, texts = inputs.attributes, inputs.texts
    is_duplicate = torch.isin(pack_ids(names[:, 0], names[:, 2]), pack_ids(rows[:, 0], rows[:, 2]))
    lists = RaggedIndex.from_owners(rows[:, 0], inputs.size)[names[~is_duplicate, 0]]
    value_ids, is_concatenation = rows[:, 2].tolist(), []
    for text, start, size in zip(
        *(column.tolist() for column in (names[~is_duplicate, 2], lists.starts, lists.sizes)), strict=True
    ):
        name = texts[text]
        parts = (texts[value] for value in value_ids[start : start + min(size, _MAX_NAME_PARTS)])
        is_concatenation.append(
            {word for part in parts if part in name for word in part.split()} >= set(name.split())
        )
    return is_duplicate.masked_scatter(~is_duplicate, is_duplicate.new_tensor(is_concatenation))


def _extract_codes(inputs: RecordGraphs, rows: Tensor) -> tuple[Tensor, list[str]]:
    """Return rows and texts for the codes in the values of `rows`. Text ids start at `len(inputs.texts)`."""
    text_ids, text = group_keys(rows[:, 2])
    sources = max_by_group(inputs.source[rows[:, 0]], text, len(text_ids))
    code_ids: dict[tuple[str, int], int] = {}
    occurrences = []
    for index, (text_id, source) in enumerate(zip(text_ids.tolist(), sources.tolist(), strict=True)):
        value_text = inputs.texts[text_id]
        if value_text.count(" ") > 1 and _DIGIT.search(value_text):
            codes = dict.fromkeys(filter(_CODE.match, _CHUNK.findall(value_text.lower())))
            occurrences += [(index, code_ids.setdefault((code, source), len(code_ids))) for code in codes]
    text_index, code = rows.new_tensor(occurrences).reshape(-1, 2).T
    is_rare = torch.bincount(code)[code] <= _MAX_CODE_FREQUENCY
    row, entry = RaggedIndex.from_owners(text_index[is_rare], len(text_ids))[text].flatten()
    columns = rows[row, 0], rows[row, 1] + inputs.size + 1, code[is_rare][entry] + len(inputs.texts)
    return torch.stack(columns, dim=1), [code for code, _ in code_ids]


def build_records(inputs: RecordGraphs, values: Values, *, merge_columns: bool = False) -> Records:
    """Arrange the instances' `values` in columns.

    With `merge_columns`, attributes with one IRI are one column; otherwise each graph has its own columns.
    """
    rows = torch.stack([values.owner, values.attribute, values.value, torch.zeros_like(values.owner)], dim=1)
    rows = rows[(inputs.category[values.owner] == EntityCategory.INSTANCE) & inputs.has_records]
    parent, relation = _find_nesting_parents(inputs)
    levels = [rows]
    for _ in range(_MAX_NESTING_DEPTH):
        inner = levels[-1][parent[levels[-1][:, 0]] >= 0]
        levels.append(torch.stack([parent[inner[:, 0]], *inner.T[1:3], relation[inner[:, 0]] + 1], dim=1))
    # A nested node with one value and no outgoing link only wraps that value, and is not a record.
    statement_counts = torch.bincount(
        torch.cat([inputs.attributes[:, 0], inputs.instance_edges[:, 0]]), minlength=inputs.size
    )
    levels[0] = rows[((parent < 0) | (statement_counts != 1))[rows[:, 0]]]
    owner, attribute, value, relation = torch.cat(levels).T
    if merge_columns:
        first_ids: dict[str, int] = {}
        entity = rows.new_tensor([first_ids.setdefault(iri, index) for index, iri in enumerate(inputs.iris)])
        entity = torch.cat([entity, entity.new_tensor([inputs.size])])
        attribute = torch.cat([entity, entity + inputs.size + 1])[attribute]
        relation = torch.where(relation > 0, entity[relation - 1] + 1, 0)
    side = (inputs.source[owner] > 0) & (not merge_columns)
    columns, column = group_keys(pack_ids(attribute, 2 * relation + side))
    order = pack_ids(owner, column).argsort(stable=True)
    order = order[~_mask_default_values(values, column, value)[order]]
    attribute, relation = unpack_ids(columns)
    is_code, attribute = attribute > inputs.size, attribute % (inputs.size + 1)
    attribute = attribute.masked_fill(attribute == inputs.size, -1)
    return Records(
        inputs, values, owner[order], column[order], value[order], attribute, (relation >> 1) - 1, is_code
    )


def _mask_default_values(values: Values, column: Tensor, value: Tensor) -> Tensor:
    """Return a mask of the rows whose value, such as 1900-01-01, was entered in place of an unknown one."""
    codes, group = group_keys(pack_ids(column, values.whole_key[value]))
    (group_column, key), counts = unpack_ids(codes), torch.bincount(group)
    is_reference = rank_by_group(counts, group_column) == _REFERENCE_RANK
    reference_counts = max_by_group(counts * is_reference, group_column, len(codes))[group_column]
    is_frequent = (counts > _DEFAULT_VALUE_FACTOR * reference_counts) & (reference_counts > 0)
    is_default = [bool(_DEFAULT_VALUE.fullmatch(values.key_texts[key])) for key in key[is_frequent].tolist()]
    return is_frequent.masked_scatter(is_frequent, is_frequent.new_tensor(is_default))[group]


def _find_nesting_parents(inputs: RecordGraphs) -> tuple[Tensor, Tensor]:
    """Return each entity's parent and the relation from it, or -1 for both.

    An entity has a parent if it is an unnamed instance to which exactly one instance links.
    """
    edges, named = inputs.instance_edges, inputs.names[:, 0]
    is_nested = torch.bincount(torch.cat([edges[:, 2], named, named]), minlength=inputs.size) == 1
    head, relation, tail = edges[is_nested[edges[:, 2]]].T
    return max_by_group(head, tail, inputs.size, -1), max_by_group(relation, tail, inputs.size, -1)
