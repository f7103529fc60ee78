"""What each column says about a record: who it is, or which household it belongs to.

Values alone cannot tell twins from a person who has moved: both agree in all columns but one.
"""

import re
from collections import defaultdict
from typing import NamedTuple

import torch
from torch import Tensor

from melt_plugin.compute.tensors.hashing import hash_integers
from melt_plugin.compute.tensors.pairs import pack_ids
from melt_plugin.compute.tensors.ragged import rank_by_group, sort_unique, sum_by_group
from melt_plugin.graph import Origin
from melt_plugin.preprocess.normalization.name_columns import RELATIVE_HEADER
from melt_plugin.preprocess.normalization.records import Records
from melt_plugin.preprocess.normalization.tokenization import normalize_name
from melt_plugin.preprocess.normalization.value_parsing import parse_value
from melt_plugin.preprocess.normalization.values import DATE_UNIT_ID

_SUBPREMISE = r"\b(flat|unit|apt|apartment|suite|floor|house ?(no|num\w*)?|hausn\w+)\b"
_FAMILY_NAME = re.compile(r"\b((sur|last|family|nach|l) ?name|last|nom|apellidos?)$")
_CONTACT = re.compile(
    rf"{_SUBPREMISE}|ad+res|street|strasse|phone|telefon|post ?(al)? ?code|mail|household|"
    rf"{RELATIVE_HEADER.pattern}|"
    r"\b(addr|road|rue|calle|direccion|city|town|suburb|village|locality|ort|stadt|ville|ciudad|county|state|"
    r"province|region|country|zip|zipcode|plz|tel|mobile|cell|fax|lat|latitude|lon|lng|longitude)\d?\b"
)
_SUFFIX = re.compile(r"suffix|generation")
_BIRTH = re.compile(r"birth|born|\bdob|yob|geb(urt|oren)|naissance|nacimiento")
_DIGIT = re.compile(r"\d")
_SAMPLE_SIZE = 50
#: A column is a key if it has at least this many distinct values per row.
_MIN_KEY_DISTINCTNESS = 0.95


class ColumnRoles(NamedTuple):
    """Masks by column."""

    #: Relatives and neighbours differ in it: a name, a birth date, a suffix such as "Jr".
    is_identity: Tensor
    #: Relatives share it, and it changes over time: an address, a phone number, a family name.
    is_household: Tensor
    #: Neither, with digits, and nearly unique: an account number.
    is_key: Tensor


def infer_column_roles(records: Records) -> ColumnRoles:
    column_count = len(records.is_code)
    headers = [parse_value(normalize_name(header.replace("/", " "))).normalized for header in records.headers]

    def match_headers(pattern: re.Pattern[str] | str) -> Tensor:
        return records.is_code.new_tensor([bool(re.search(pattern, header)) for header in headers])

    row_counts = torch.bincount(records.column, minlength=column_count).clamp(min=1)
    column_keys = sort_unique(pack_ids(records.column, records.values.whole_key[records.value]))
    distinct_counts = torch.bincount(column_keys >> 32, minlength=column_count)
    has_digits = row_counts.new_tensor([bool(_DIGIT.search(text)) for text in records.values.normalized])
    is_date, is_numeric, is_coded = (
        sum_by_group(mask[records.value].float(), records.column, column_count) > row_counts / 2
        for mask in (records.values.unit == DATE_UNIT_ID, records.values.number.isfinite(), has_digits)
    )
    is_name, is_contact = _find_name_columns(records) & ~records.is_code, match_headers(_CONTACT)
    is_family_name = match_headers(_FAMILY_NAME)
    is_identity = (is_name & ~is_family_name) | match_headers(_SUFFIX) | (match_headers(_BIRTH) & is_numeric)
    if not (is_name & ~is_contact).any():
        # Unnamed records, such as dwellings, are identified by their most distinctive columns.
        is_identity |= match_headers(_SUBPREMISE) | (distinct_counts > row_counts / 2)
    is_identity &= ~records.is_code
    is_household = (is_contact | is_family_name) & ~is_identity
    is_key = (distinct_counts >= _MIN_KEY_DISTINCTNESS * row_counts) & is_coded & ~is_date & ~records.is_code
    return ColumnRoles(is_identity, is_household, is_key & ~is_identity & ~is_household)


def _find_name_columns(records: Records) -> Tensor:
    """Return a mask of the columns whose values are mostly part of their record's label."""
    rows = hash_integers(records.owner).float()
    rows = (rank_by_group(rows, records.column) < _SAMPLE_SIZE).nonzero()[:, 0]
    names = records.inputs.names
    names = names[(names[:, 1] == Origin.LABEL) & torch.isin(names[:, 0], records.owner[rows])]
    labels = defaultdict[int, str](str)
    for owner, _, text in names.tolist():
        labels[owner] += f" {parse_value(records.inputs.texts[text]).normalized} "
    is_in_label = [
        set(records.values.normalized[value].split()) <= set(labels[owner].split())
        for owner, value in zip(records.owner[rows].tolist(), records.value[rows].tolist(), strict=True)
    ]
    return sum_by_group(2 * rows.new_tensor(is_in_label) - 1, records.column[rows], len(records.is_code)) > 0
