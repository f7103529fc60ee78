"""Matches the columns of the two graphs by their values on confident record pairs."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import group_keys, rank_by_group
from melt_plugin.compute.tensors.sketches import find_similar_sets
from melt_plugin.preprocess.normalization.records import Records
from melt_plugin.preprocess.normalization.value_parsing import parse_value

#: The maximum number of evenly spaced record pairs that are used.
_MAX_SAMPLE_SIZE = 20_000
#: A lower cosine between two columns' keys may be coincidental.
_MIN_KEY_COSINE = 0.1
#: This many numeric columns per side, most filled first, are compared under any change of unit.
_MAX_NUMERIC_COLUMNS = 24
#: Numeric columns match if, on at least this many pairs, they deviate this many times less than in unrelated
#: records.
_MIN_NUMERIC_PAIRS = 8
_MIN_DEVIATION_RATIO = 3
#: The correlations of the fields of tables are estimated pairwise, so their number is limited.
_MAX_TABLE_FIELDS = 128


@dataclass(frozen=True)
class Fields:
    """A field is a column of the source and a column of the target."""

    columns: Pairs
    #: The offset that converts the target's magnitude to the source's unit.
    shift: Tensor

    def __len__(self) -> int:
        return len(self.columns)

    @classmethod
    def from_columns(cls, columns: Pairs) -> Self:
        return cls(columns, torch.zeros_like(columns.codes, dtype=torch.float64))

    def select_most_filled(self, records: Records) -> "Fields":
        """Return the `_MAX_TABLE_FIELDS` fields that the most records fill."""
        filled = torch.bincount(records.cells.column, minlength=len(records.is_code))
        count = torch.minimum(filled[self.columns.source], filled[self.columns.target])
        is_kept = rank_by_group(count, torch.zeros_like(count)) < _MAX_TABLE_FIELDS
        return Fields(self.columns[is_kept], self.shift[is_kept])

    def __or__(self, other: "Fields") -> "Fields":
        """Return the fields of both. Where both have a field, its shift is that of `self`."""
        columns = self.columns | other.columns
        own_shift, other_shift = (
            fields.columns.reindex_values(fields.shift, columns) for fields in (self, other)
        )
        return Fields(columns, torch.where(columns.is_in(self.columns), own_shift, other_shift))


def compute_magnitude(number: Tensor) -> Tensor:
    """Return a logarithm-like value, so that a change of unit is a shift. It is defined for `number` <= 0."""
    return (number * 1e4).asinh()


def match_columns(records: Records, confident_pairs: Pairs) -> Fields:
    """Pair the columns of the first records of `confident_pairs` with those of the second."""
    confident_pairs = confident_pairs[:: len(confident_pairs) // _MAX_SAMPLE_SIZE + 1]
    entity_index, cell = records.cells.by_owner[
        torch.cat([confident_pairs.source, confident_pairs.target])
    ].flatten()
    pair = entity_index % max(1, len(confident_pairs))
    # A column can occur on both sides, so each is numbered twice: odd for the second record.
    column = 2 * records.cells.column[cell] + (entity_index >= len(confident_pairs))
    by_numbers, shift = _match_by_numbers(records, pair, cell, column, len(confident_pairs))
    columns = _match_by_keys(records, pair, cell, column) | by_numbers
    return Fields(
        Pairs.from_ids(columns.source >> 1, columns.target >> 1), by_numbers.reindex_values(shift, columns)
    )


def match_headers(records: Records, left: Tensor, right: Tensor) -> Fields:
    """Pair the columns in the mask `left` with those in the mask `right` that have the same header."""
    headers = [parse_value(header).normalized.replace(" ", "") for header in records.headers]
    right_columns = {headers[column]: column for column in right.nonzero()[:, 0].tolist()}
    columns = [
        (column, right_columns[headers[column]])
        for column in left.nonzero()[:, 0].tolist()
        if headers[column] in right_columns
    ]
    return Fields.from_columns(Pairs.from_ids(*records.column.new_tensor(columns).reshape(-1, 2).T))


def _match_by_keys(records: Records, pair: Tensor, cell: Tensor, column: Tensor) -> Pairs:
    """Pair each column with the column that most often has its keys in the counterpart record."""
    cells, values, filled_counts = records.cells, records.values, torch.bincount(column)
    cell_index, value_index = cells.lists[cell].flatten()
    keys = values.lists[cells.value[value_index]]
    row, entry = keys.flatten()
    pair, column, key = pair[cell_index][row], column[cell_index][row], values.key[entry]
    _, column_key_index = group_keys(pack_ids(column, key))
    rarity = ((filled_counts[column] + 1) / torch.bincount(column_key_index)[column_key_index]).log()
    weight = rarity.clamp(min=0) / keys.sizes[row].sqrt()
    columns, cosine = find_similar_sets(column, pack_ids(pair, key), weight, column & 1 == 1, 1)
    return columns[cosine >= _MIN_KEY_COSINE]


def _match_by_numbers(
    records: Records, pair: Tensor, cell: Tensor, column: Tensor, pair_count: int
) -> tuple[Pairs, Tensor]:
    """Return the column pairs with a constant ratio, such as inches and centimetres, and their shifts."""
    cells = records.cells
    number = records.values.number[cells.value[cells.lists.starts[cell]]]
    numeric = ~number.isnan() & ~records.is_code[column >> 1]
    filled_counts = torch.bincount(column[numeric], minlength=2 * len(records.is_code))
    side = torch.arange(len(filled_counts), device=column.device) & 1
    selected = (rank_by_group(filled_counts, side) < _MAX_NUMERIC_COLUMNS) & (
        filled_counts >= _MIN_NUMERIC_PAIRS
    )
    left, right = ((selected & (side == index)).nonzero()[:, 0] for index in (0, 1))
    if not len(left) or not len(right):
        return Pairs(column[:0]), number[:0]
    table = number.new_full((int(selected.sum()), pair_count), torch.nan)
    row, numeric = selected.cumsum(0) - 1, numeric & selected[column]
    table[row[column[numeric]], pair[numeric]] = compute_magnitude(number[numeric])
    source_values, target_values = table[row[left]][:, None], table[row[right]][None]
    gaps = source_values - target_values
    shift = gaps.nanmedian(2).values
    residual, unshifted = ((gaps - offset).abs().nanmedian(2).values for offset in (shift[..., None], 0))
    common_values = [side.masked_fill(gaps.isnan(), torch.nan) for side in (source_values, target_values)]
    deviations = [
        (side - side.nanmedian(2, keepdim=True).values).abs().nanmedian(2).values for side in common_values
    ]
    relative_residual = (residual / torch.minimum(*deviations)).nan_to_num(torch.inf)
    is_match = (relative_residual * _MIN_DEVIATION_RATIO < 1) & ((~gaps.isnan()).sum(2) >= _MIN_NUMERIC_PAIRS)
    relative_residual = relative_residual.masked_fill(~is_match, torch.inf)
    is_match &= (relative_residual == relative_residual.amin(0)) & (
        relative_residual == relative_residual.amin(1, keepdim=True)
    )
    return Pairs(pack_ids(left[:, None], right[None])[is_match]), (
        shift * (residual * _MIN_DEVIATION_RATIO < unshifted)
    )[is_match]
