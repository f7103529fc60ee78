"""Per-field comparison levels of record pairs."""

from typing import NamedTuple

import torch
from torch import Tensor

from melt_plugin.compute.tensors.hashing import hash_integers
from melt_plugin.compute.tensors.multimap import Multimap
from melt_plugin.compute.tensors.pairs import Pairs, pack_ids
from melt_plugin.compute.tensors.ragged import (
    RaggedIndex,
    find_indices,
    group_keys,
    max_by_group,
    split_batches,
    sum_by_group,
)
from melt_plugin.matching.linkage.column_matching import Fields, compute_magnitude
from melt_plugin.matching.linkage.word_comparison import Level, WordComparer
from melt_plugin.preprocess.normalization.records import Records
from melt_plugin.preprocess.normalization.values import DATE_UNIT_ID

#: Two numbers gain one level for each of these quantiles of random pairs' gaps that their gap is within.
_GAP_QUANTILES = (0.25, 0.08, 0.025, 0.005)
#: After a change of unit, numbers within this relative gap differ only by rounding.
_MAX_ROUNDING_GAP = 0.002
#: The number of random cell pairs per field that estimate the distribution for non-matches.
_RANDOM_PAIR_COUNT = 1024


class Comparisons(NamedTuple):
    """A row for each pair and each field that both its records fill."""

    pair: Tensor
    field: Tensor
    level: Tensor
    #: The probability that an unrelated record has what the two values have in common.
    frequency: Tensor
    #: The fraction of the two cells' information that their records' other cells do not repeat.
    uniqueness: Tensor


class FieldComparer:
    def __init__(self, records: Records, fields: Fields, words: WordComparer | None = None) -> None:
        self.records, self.fields, self._cells = records, fields, records.cells
        self.words = words or WordComparer(records)
        column_count, cell_ids = (
            len(records.is_code),
            torch.arange(len(self._cells.owner), device=records.owner.device),
        )
        self._cells_by_column = Multimap.from_rows(self._cells.column, cell_ids, column_count)
        filled = self._cells_by_column.lists.sizes.float()
        #: By field, the number of record pairs in which both records have a value.
        self.pair_counts = (filled[fields.columns.source] * filled[fields.columns.target]).clamp(min=1)
        self._fields_by_column = RaggedIndex.from_owners(fields.columns.source, column_count)
        #: By field, whether it compares codes extracted from text.
        self.is_code = records.is_code[fields.columns.source] | records.is_code[fields.columns.target]
        self._magnitude = compute_magnitude(records.values.number)
        self.count_values(records.described.float())
        field = torch.arange(len(fields), device=cell_ids.device).repeat_interleave(_RANDOM_PAIR_COUNT)
        left, right = (self._sample_cells(side, field) for side in (0, 1))
        first = self._cells.value[self._cells.lists.starts]
        gaps = self._compute_gaps(first[left], first[right], field).view(-1, _RANDOM_PAIR_COUNT)
        self._bounds = gaps.new_zeros(len(fields), len(_GAP_QUANTILES))
        if len(fields):
            self._bounds = (
                gaps.masked_fill(gaps == 0, torch.nan).nanquantile(gaps.new_tensor(_GAP_QUANTILES), dim=1).T
            )
        #: The comparisons of random record pairs.
        self.random_comparisons = self._compare_cells(torch.zeros_like(field), field, left, right)
        self._cache = Pairs(field[:0]), Comparisons(*(column[:0] for column in self.random_comparisons))

    def count_values(self, record_weight: Tensor) -> None:
        """Set each value's frequency in its column, counting each record with its `record_weight`."""
        cells = self._cells
        cell, _ = cells.lists.flatten()
        keys, group = group_keys(pack_ids(cells.column[cell], self.records.values.whole_key[cells.value]))
        weight = record_weight[cells.owner]
        totals = sum_by_group(weight, cells.column, len(self.records.is_code))[cells.column[cell]]
        counts = sum_by_group(weight[cell], group, len(keys))
        # If most records with a value are in very large clusters, most of the others belong there too.
        counts *= (2 * counts / torch.bincount(group) / weight.mean()).clamp(max=1) ** 4
        self._frequency = counts[group].clamp(min=1) / totals.clamp(min=1)

    def compare_cached(self, pairs: Pairs) -> Comparisons:
        """Return the comparisons of `pairs`, reusing those of the previous call."""
        cached_pairs, cached = self._cache
        pair_index = find_indices(pairs.codes, cached_pairs.codes)[cached.pair]
        rows, new_indices = (pair_index >= 0).nonzero()[:, 0], (~pairs.is_in(cached_pairs)).nonzero()[:, 0]
        added = self.compare_pairs(pairs[new_indices])
        columns = cached._replace(pair=pair_index), added._replace(pair=new_indices[added.pair])
        self._cache = (
            pairs,
            Comparisons(*(torch.cat([old[rows], new]) for old, new in zip(*columns, strict=True))),
        )
        return self._cache[1]

    def compare_pairs(self, pairs: Pairs) -> Comparisons:
        cells, batches = self._cells, []
        for span in split_batches(cells.by_owner.sizes[pairs.source], 128):
            pair, left = cells.by_owner[pairs.source[span]].flatten()
            row, field = self._fields_by_column[cells.column[left]].flatten()
            pair, left = pair[row] + span.start, left[row]
            right = cells.find_indices(pairs.target[pair], self.fields.columns.target[field])
            rows = (right >= 0).nonzero()[:, 0]
            batches.append(self._compare_cells(pair[rows], field[rows], left[rows], right[rows]))
        return Comparisons(*map(torch.cat, zip(*batches, strict=True)))

    def sample_neighbours(self, pair_count: int) -> tuple[Pairs, Tensor]:
        """Return up to `pair_count` random pairs that are equal in one field, and that field for each."""
        cells, columns = self._cells, self.fields.columns
        key = self.records.values.whole_key[cells.value[cells.lists.starts]]
        codes, order = pack_ids(cells.column, key).sort(stable=True)
        field = torch.arange(len(columns), device=key.device)
        field = field.repeat_interleave(min(_RANDOM_PAIR_COUNT, pair_count // max(1, len(columns))))
        left = self._sample_cells(0, field)
        query = pack_ids(columns.target[field], key[left])
        start, end = (torch.searchsorted(codes, query, right=is_end) for is_end in (False, True))
        right = order[(start + hash_integers(left) % (end - start).clamp(min=1)).clamp(max=len(order) - 1)]
        is_found = (end > start) & (left != right)
        pair_codes, index = group_keys(pack_ids(cells.owner[left], cells.owner[right])[is_found])
        # A pair that was drawn for several fields stands for one of them, chosen at random.
        salted_field = pack_ids(hash_integers(pack_ids(left, field)) & (2**30 - 1), field)[is_found]
        return Pairs(pair_codes), max_by_group(salted_field, index, len(pair_codes)) & (2**32 - 1)

    def _sample_cells(self, side: int, field: Tensor) -> Tensor:
        """Return a pseudo-random cell from each field's column on `side`."""
        columns = self.fields.columns
        lists = self._cells_by_column.lists[(columns.source, columns.target)[side][field]]
        numbers = hash_integers(
            2 * (torch.arange(len(field), device=field.device) % _RANDOM_PAIR_COUNT) + side
        )
        return self._cells_by_column.values[lists.starts + numbers % lists.sizes]

    def _compute_gaps(self, left: Tensor, right: Tensor, field: Tensor) -> Tensor:
        return (self._magnitude[left] - self._magnitude[right] - self.fields.shift[field]).abs()

    def _compare_cells(
        self, pair: Tensor, field: Tensor, left_cell: Tensor, right_cell: Tensor
    ) -> Comparisons:
        """Compare the most similar values of each pair of cells."""
        cells, whole_key = self._cells, self.records.values.whole_key
        row, left, right = cells.lists[left_cell].cross_join(cells.lists[right_cell])
        frequency = torch.maximum(self._frequency[left], self._frequency[right])
        left, right = cells.value[left], cells.value[right]
        level, differing = (
            torch.full_like(row, Level.EQUAL),
            (whole_key[left] != whole_key[right]).nonzero()[:, 0],
        )
        left, right, differing_row = left[differing], right[differing], row[differing]
        word_level, information = self.words.compare_values(
            cells.owner[left_cell[differing_row]], left, cells.owner[right_cell[differing_row]], right
        )
        level[differing] = self._compare_numbers(left, right, field[differing_row], word_level)
        frequency[differing] = frequency[differing].maximum((-information).exp() * (information > 1e-3))
        best = max_by_group(level, row, len(field))
        frequency = -max_by_group(-frequency.masked_fill(level < best[row], 1), row, len(field), -1)
        uniqueness = self.words.cell_uniqueness
        return Comparisons(
            pair, field, best, frequency, (uniqueness[left_cell] * uniqueness[right_cell]).sqrt()
        )

    def _compare_numbers(self, left: Tensor, right: Tensor, field: Tensor, level: Tensor) -> Tensor:
        """Return `level`, raised where both values are close numbers or dates."""
        number, unit = self.records.values.number, self.records.values.unit
        # A text that cannot be read as a date is not another date.
        is_unreadable = (torch.maximum(unit[left], unit[right]) == DATE_UNIT_ID) & (
            number[left] + number[right]
        ).isnan()
        level = level.maximum(is_unreadable * Level.PART)
        rows = (number[left] + number[right]).isfinite().nonzero()[:, 0]
        value, field = torch.stack([left[rows], right[rows]]), field[rows]
        gaps = self._compute_gaps(value[0], value[1], field)
        numeric_level = (gaps[:, None] <= self._bounds[field]).sum(1)
        numeric_level.masked_fill_(
            (gaps < _MAX_ROUNDING_GAP) & (self.fields.shift[field] != 0), Level.VARIANT
        )
        # 1 January often stands for a year whose day is unknown.
        year, units = number[value].floor(), unit[value]
        is_year = (units == DATE_UNIT_ID).all(0) & (year[0] == year[1]) & (year == number[value]).any(0)
        numeric_level = numeric_level.masked_fill(is_year, Level.PART).maximum(level[rows])
        return level.index_copy(0, rows, numeric_level * ((units[0] == units[1]) | (units == 0).any(0)))
