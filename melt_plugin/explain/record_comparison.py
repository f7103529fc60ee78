"""Compares two instances field by field, with corresponding values in the same row."""

import json
import math
import re
from functools import lru_cache
from typing import NamedTuple

from melt_plugin.explain.evidence_store import EvidenceStore
from melt_plugin.explain.model import Comparison, Field
from melt_plugin.explain.profile import Value, get_values
from melt_plugin.explain.schema import MATCHED
from melt_plugin.explain.search import fold_text
from melt_plugin.preprocess.normalization.value_parsing import parse_value

#: The limit for each record, since the comparison is quadratic.
_MAX_VALUES = 60
#: Under different attributes, shorter values such as 1 or "yes" agree by chance.
_MIN_VALUE_LENGTH = 4
#: The agreement for each criterion of `_test_criteria`.
_AGREEMENTS = ("agree", "overlap", "differ", "agree", "overlap", "overlap", "differ")
#: A quantity that was converted to another unit has usually been rounded.
_CONVERSION_TOLERANCE = 0.005


class FieldPair(NamedTuple):
    """Two columns that the matcher compares. The `about` table has a list of them as `field_pairs`."""

    #: The entity ids of the attributes, or None for the name.
    source: int | None
    target: int | None
    #: Converts the target's numbers to the source's unit.
    factor: float
    source_month_first: bool
    target_month_first: bool


def compare_records(evidence_store: EvidenceStore, source: int, target: int) -> list[Comparison]:
    """Return the comparison rows: the columns that the matcher paired, other corresponding values, the rest.

    Empty unless both are instances.
    """
    if any(evidence_store.get_term(entity).kind != "instance" for entity in (source, target)):
        return []
    sources, targets = (
        dict(enumerate(_get_own_values(evidence_store, entity))) for entity in (source, target)
    )
    sql = f"""SELECT source, target FROM pairs
        WHERE source IN (SELECT value FROM json_each(:ids)) AND relation = '=' AND {MATCHED}"""
    ids = [entity for value in sources.values() for entity in (value.predicate, value.neighbour)]
    matched = set(map(tuple, evidence_store.query(sql, ids=json.dumps(ids))))
    field_pairs = {
        tuple(item[:2]): FieldPair(*item) for item in evidence_store.get_metadata("field_pairs") or ()
    }
    candidates = sorted(
        (criteria.index(True), left, right)
        for left in sources
        for right in targets
        if any(criteria := _test_criteria(sources[left], targets[right], matched, field_pairs))
    )
    rows = [
        Comparison(Field(*sources.pop(left)[:2]), Field(*targets.pop(right)[:2]), _AGREEMENTS[criterion])
        for criterion, left, right in candidates
        if left in sources and right in targets
    ]
    rows += [Comparison(Field(value.name, value.text), None, None) for value in sources.values()]
    return rows + [Comparison(None, Field(value.name, value.text), None) for value in targets.values()]


def _test_criteria(
    left: Value,
    right: Value,
    matched: set[tuple[int, ...]],
    field_pairs: dict[tuple[int | None, ...], FieldPair],
) -> tuple[bool, ...]:
    """Return whether the two values meet each criterion for sharing a row, strongest first.

    `matched` has the pairs of entity ids that are in the alignment.
    """
    field_pair = field_pairs.get((left.predicate, right.predicate))
    same_attribute = (
        _normalize_value(left.name) == _normalize_value(right.name)
        or (left.predicate, right.predicate) in matched
    )
    equal = (
        _normalize_value(left.text) == _normalize_value(right.text)
        or (left.neighbour, right.neighbour) in matched
    )
    words = _tokenize(left.text), _tokenize(right.text)
    shared = words[0] & words[1]
    overlap = 2 * len(shared) > min(map(len, words)) and len("".join(shared)) >= _MIN_VALUE_LENGTH
    return (
        _agree_in_field(left.text, right.text, field_pair)
        if field_pair and left.neighbour is None
        else equal and (same_attribute or bool(field_pair)),
        bool(field_pair) and overlap,
        bool(field_pair),
        equal and len(left.text) >= _MIN_VALUE_LENGTH,
        overlap and same_attribute,
        overlap,
        same_attribute,
    )


def _agree_in_field(source_text: str, target_text: str, field_pair: FieldPair) -> bool:
    source = parse_value(source_text, month_first=field_pair.source_month_first)
    target = parse_value(target_text, month_first=field_pair.target_month_first)
    if not math.isnan(source.number + target.number):
        tolerance = 0 if field_pair.factor == 1 else _CONVERSION_TOLERANCE
        return math.isclose(source.number, target.number * field_pair.factor, rel_tol=tolerance)
    return (source.keys or [source_text])[0] == (target.keys or [target_text])[0]


def _get_own_values(evidence_store: EvidenceStore, entity: int) -> list[Value]:
    # A record's name may be taken from one of its attributes.
    sql = """SELECT text FROM names WHERE entity = :entity AND origin = 'label'
        EXCEPT SELECT text FROM attributes WHERE entity = :entity"""
    names = [Value("name", text) for (text,) in evidence_store.query(sql, entity=entity)]
    return [*names, *(value for value in get_values(evidence_store, entity) if not value.is_incoming)][
        :_MAX_VALUES
    ]


@lru_cache(maxsize=8 * _MAX_VALUES)
def _tokenize(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", fold_text(text)))


@lru_cache(maxsize=8 * _MAX_VALUES)
def _normalize_value(text: str) -> str:
    """Return a comparison key: a number's or date's value, or text without case, accents and punctuation."""
    return next(iter(parse_value(text).keys), text)
