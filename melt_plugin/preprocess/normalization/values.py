"""The values of both graphs, in columns."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count
from math import inf

import numpy as np
import torch
from torch import Tensor

from melt_plugin.compute.tensors.hashing import hash_integers
from melt_plugin.compute.tensors.multimap import Multimap
from melt_plugin.compute.tensors.ragged import (
    RaggedIndex,
    group_keys,
    rank_by_group,
    sort_unique,
    sum_by_group,
)
from melt_plugin.preprocess.normalization.dates import convert_serial, detect_month_first
from melt_plugin.preprocess.normalization.value_parsing import DATE_UNIT, parse_value
from melt_plugin.preprocess.task import Task
from melt_plugin.preprocess.task.bags import Bags, build_role_bags, compute_key_rarity

#: A long text is represented by this many of its words, rarest first.
MAX_WORDS = 16
DATE_UNIT_ID = 1
#: An attribute holds date serials if this many of a sample, and this fraction, are dates found elsewhere.
_SERIAL_SAMPLE_SIZE = 200
_MIN_SERIAL_HITS = 3
_MIN_SERIAL_FRACTION = 0.2
_MAX_YEARS_AHEAD = 5


@dataclass(frozen=True)
class Values:
    """Rows of owner, attribute and value. `value` indexes the remaining columns."""

    owner: Tensor
    attribute: Tensor
    value: Tensor
    normalized: list[str]
    number: Tensor
    #: The id of each value's base unit: 0 for none, and `DATE_UNIT_ID` for a date.
    unit: Tensor
    has_words: Tensor
    #: Each value's keys, starting with the key of the whole value.
    lists: RaggedIndex
    key: Tensor
    key_texts: list[str]
    #: The attributes in which 03/04/2001 is 4 March.
    month_first_attributes: Tensor

    @cached_property
    def whole_key(self) -> Tensor:
        return self.key[self.lists.starts]

    @cached_property
    def words(self) -> Multimap:
        """The keys of each value's words. A number, a date or a single word has only its whole key."""
        sizes = torch.where(self.has_words, self.lists.sizes - 1, 1)
        return Multimap(RaggedIndex(self.lists.starts + self.has_words, sizes), self.key)


def parse_values(rows: Tensor, texts: Sequence[str]) -> Values:
    """Parse `rows` of (owner, attribute, index into `texts`)."""
    values = _parse_rows(rows, texts)
    serial_rows = torch.isin(rows[:, 1], _find_serial_attributes(values)).nonzero()[:, 0]
    if not len(serial_rows):
        return values
    dates = [convert_serial(texts[text]) or texts[text] for text in rows[serial_rows, 2].tolist()]
    rows = rows.clone()
    rows[serial_rows, 2] = torch.arange(len(dates), device=rows.device) + len(texts)
    return _parse_rows(rows, [*texts, *dates])


def _find_serial_attributes(values: Values) -> Tensor:
    """Return the attributes whose integers, read as a spreadsheet's date serials, are dates in `values`."""
    is_date = values.unit == DATE_UNIT_ID
    dates = {values.normalized[value] for value in is_date.nonzero()[:, 0].tolist()}
    number = values.number[values.value]
    rows = ((values.unit[values.value] == 0) & (number >= 1e3) & (number < 1e5) & bool(dates)).nonzero()[:, 0]
    rows = rows[rank_by_group(hash_integers(rows).float(), values.attribute[rows]) < _SERIAL_SAMPLE_SIZE]
    samples = defaultdict[int, set[str]](set)
    for attribute, serial in zip(values.attribute[rows].tolist(), number[rows].tolist(), strict=True):
        samples[attribute].add((convert_serial(str(serial)) or "").replace("-", ""))
    # Where dates are dense, postcodes also hit them, but run past the latest date.
    return rows.new_tensor(
        [
            attribute
            for attribute, sample in samples.items()
            if len(sample & dates) >= max(_MIN_SERIAL_HITS, _MIN_SERIAL_FRACTION * len(sample))
            and int(max(sample)[:4]) < values.number[is_date].max() + _MAX_YEARS_AHEAD
        ]
    )


def _parse_rows(rows: Tensor, texts: Sequence[str]) -> Values:
    owner, attribute, text = rows.T
    is_month_first = _infer_month_first(attribute, text, texts)
    text_codes, value = group_keys(2 * text + is_month_first)
    key_ids, unit_ids = defaultdict[str, int](count().__next__), {"": 0, DATE_UNIT: DATE_UNIT_ID}
    keys, numbers, normalized, properties = array("q"), array("d"), list[str](), array("q")
    for text_code in text_codes.tolist():
        parsed = parse_value(texts[text_code >> 1], month_first=bool(text_code & 1))
        keys.extend(map(key_ids.__getitem__, parsed.keys))
        properties.extend(
            (len(parsed.keys), unit_ids.setdefault(parsed.unit, len(unit_ids)), parsed.has_words)
        )
        numbers.append(parsed.number)
        normalized.append(parsed.normalized)
    key, number, table = (
        torch.from_numpy(np.array(column)).to(rows.device) for column in (keys, numbers, properties)
    )
    key_counts, unit, has_words = table.view(-1, 3).T
    is_filled = key_counts > 0
    value = (is_filled.cumsum(0) - 1).masked_fill(~is_filled, -1)[value]
    normalized = list(compress(normalized, is_filled.tolist()))
    lists = RaggedIndex.from_sizes(key_counts[is_filled])
    value_index, entry = lists.flatten()
    # The key of the whole value stays first. Words that occur in no other value rank last.
    frequencies = torch.bincount(key)[key].float()
    priority = torch.where(frequencies == 1, -torch.inf, -frequencies).masked_fill(
        entry == lists.starts[value_index], 0
    )
    is_discriminative = rank_by_group(priority, value_index) <= MAX_WORDS
    return Values(
        owner[value >= 0],
        attribute[value >= 0],
        value[value >= 0],
        _shorten_texts(normalized),
        number[is_filled],
        unit[is_filled],
        has_words[is_filled].bool(),
        RaggedIndex.from_owners(value_index[is_discriminative], len(normalized)),
        key[is_discriminative],
        list(key_ids),
        sort_unique(attribute[is_month_first]),
    )


def _shorten_texts(texts: list[str]) -> list[str]:
    """Reduce each long text to its `MAX_WORDS` rarest words, in their original order.

    Words unique to one text rank last.
    """
    long_indices = [index for index, text in enumerate(texts) if text.count(" ") >= MAX_WORDS]
    if long_indices:
        frequencies = Counter(word for text in texts for word in set(text.split()))
        cost = {word: frequency if frequency > 1 else inf for word, frequency in frequencies.items()}
        for index in long_indices:
            words = list(dict.fromkeys(texts[index].split()))
            rarest_words = set(sorted(words, key=cost.__getitem__)[:MAX_WORDS])
            texts[index] = " ".join(filter(rarest_words.__contains__, words))
    return texts


def _infer_month_first(attribute: Tensor, text: Tensor, texts: Sequence[str]) -> Tensor:
    """Return a mask of the rows with an ambiguous date, such as 03/04/2001, whose attribute's other dates are
    month-first.
    """
    text_ids, text = group_keys(text)
    votes = [detect_month_first(texts[text_id]) for text_id in text_ids.tolist()]
    is_ambiguous = text.new_tensor([vote == 0 for vote in votes]).bool()[text]
    attributes, attribute = group_keys(attribute)
    vote_totals = sum_by_group(
        text.new_tensor([vote or 0 for vote in votes])[text], attribute, len(attributes)
    )
    return is_ambiguous & (vote_totals[attribute] > 0)


def build_value_bags(task: Task, values: Values) -> Bags:
    """Build a bag of each entity's values. The role is 2 * attribute for a whole value, plus 1 for a part."""
    lists = values.lists[values.value]
    lists.sizes[values.attribute >= task.size] = 0
    row, entry = lists.flatten()
    owner, key = values.owner[row], values.key[entry]
    is_part = entry != lists.starts[row]
    weight = torch.where(is_part, lists.sizes[row].float() ** -0.5, 1) * compute_key_rarity(task, owner, key)
    return build_role_bags(task, owner, key, weight, 2 * values.attribute[row] + is_part)
