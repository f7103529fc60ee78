"""Relational operations on tables of ids."""

from math import prod

import numpy as np
from numpy.typing import NDArray

from melt_plugin.graph.model import Ids, Mask


def stack_columns(*columns: NDArray[np.integer] | int) -> Ids:
    """Stack `columns` into an int32 table of shape (rows, len(columns)), broadcasting scalars."""
    return np.stack(np.broadcast_arrays(*columns), axis=1, dtype=np.int32, casting="unsafe")


def filter_by_subject(subject_mask: Mask, rows: Ids) -> Ids:
    """Return the `rows` whose first column is set in `subject_mask`."""
    subjects = rows[:, 0]
    return rows[subject_mask[subjects]]


def deduplicate_rows(*tables: Ids) -> Ids:
    """Return the sorted, distinct rows of the concatenated `tables`."""
    rows = np.concatenate(tables)
    rows = rows[_argsort_rows(rows)]
    keep = np.ones(len(rows), dtype=bool)
    keep[1:] = (rows[1:] != rows[:-1]).any(axis=1)
    return rows[keep]


def _argsort_rows(rows: Ids) -> NDArray[np.intp]:
    """Return the lexicographic order of `rows`.

    Packing each row into one int64, if it fits, is much faster.
    """
    sizes = [int(column.max(initial=0)) + 1 for column in rows.T]
    if rows.min(initial=0) < 0 or prod(sizes) >= 2**63:
        return np.lexsort(rows.T[::-1])
    return np.argsort(np.ravel_multi_index(tuple(rows.T), sizes))


def join_rows(left: Ids, right: Ids) -> Ids:
    """Join the last column of `left` to the first of `right`, and drop that column."""
    right = right[np.argsort(right[:, 0], kind="stable")]
    starts = np.searchsorted(right[:, 0], left[:, -1])
    counts = np.searchsorted(right[:, 0], left[:, -1], side="right") - starts
    right_indices = np.arange(counts.sum()) + np.repeat(starts - (counts.cumsum() - counts), counts)
    return np.hstack([np.repeat(left[:, :-1], counts, axis=0), right[right_indices, 1:]])


def compute_closure(initial_pairs: Ids, edges: Ids, max_depth: int) -> Ids:
    """Return `initial_pairs` and the pairs obtained by following at most `max_depth` of `edges` from their
    tails.
    """
    levels = [initial_pairs]
    while len(levels) <= max_depth and len(levels[-1]):
        levels.append(deduplicate_rows(join_rows(levels[-1], edges)))
    return deduplicate_rows(*levels)
