"""Paginated lists of pairs and entities, and their counts."""

from collections.abc import Sequence
from dataclasses import dataclass

from melt_plugin import InputError
from melt_plugin.explain import EvidenceStore, Statement
from melt_plugin.explain.evidence_store import SIDES
from melt_plugin.explain.model import Term
from melt_plugin.explain.profile import add_qualifiers, qualify_term
from melt_plugin.explain.schema import MATCHED, VISIBLE
from melt_plugin.explain.search import build_word_conditions

DEFAULT_PAGE_SIZE = 100
_HISTOGRAM_BINS = 50
#: The sort key once the threshold has moved. Rewriting `doubt` instead would take seconds in a large review.
_THRESHOLD_DISTANCE = "CAST(10000 * abs(coalesce(confidence, :threshold) - :threshold) AS INTEGER)"
_ACCEPTED_EQUIVALENCES = (
    f"FROM pairs WHERE {VISIBLE} AND verdict = 'accepted' AND relation = '=' AND NOT vanished"
)
#: The SQL condition for each selectable list of pairs.
FILTERS = {
    "undecided": "verdict IS NULL AND NOT denied AND (:vanished OR NOT vanished)",
    "matched": MATCHED,
    "accepted": "verdict = 'accepted'",
    "rejected": "verdict = 'rejected'",
    "denied": "verdict IS NULL AND denied",
    "repaired": "standing = 'repaired' AND verdict IS NULL",
    "contested": f"""verdict IS NULL AND relation = '=' AND {MATCHED}
        AND (+source IN (SELECT source {_ACCEPTED_EQUIVALENCES})
            OR +target IN (SELECT target {_ACCEPTED_EQUIVALENCES}))""",
    "vanished": "vanished",
    "all": "1",
}

type _Conditions = tuple[list[str], dict[str, str]]


@dataclass(frozen=True)
class ListFilter:
    """The entity kind and search text that filter every list and its count."""

    kind: str = ""
    search: str = ""

    def build_pair_conditions(self) -> _Conditions:
        word_conditions, parameters = build_word_conditions(self.search)
        subqueries = [
            f"(SELECT id FROM entities WHERE {word_condition})" for word_condition in word_conditions
        ]
        conditions = [f"(+source IN {subquery} OR +target IN {subquery})" for subquery in subqueries]
        return [VISIBLE, "(:kind = '' OR kind = :kind)", *conditions], parameters | {"kind": self.kind}

    def build_unmatched_conditions(self, side: int) -> _Conditions:
        word_conditions, parameters = build_word_conditions(self.search)
        conditions = [
            f"side = {side}",
            "state = 'present'",
            "family >= 0",
            "(:kind = '' OR kind = :kind)",
            *word_conditions,
        ]
        is_unmatched = f"id NOT IN (SELECT +{SIDES[side]} FROM pairs WHERE {MATCHED} AND NOT vanished)"
        return [*conditions, is_unmatched], parameters | {"kind": self.kind}


def count_items(
    evidence_store: EvidenceStore, list_filter: ListFilter, *, unmatched: bool = True
) -> dict[str, int]:
    """Return the length of each list. Counting the `unmatched` entities takes most of the time."""
    columns = ", ".join(
        f"count(*) FILTER (WHERE {condition}) AS '{name}'" for name, condition in FILTERS.items()
    )
    conditions, parameters = list_filter.build_pair_conditions()
    item_counts = dict(
        evidence_store.query(
            f"SELECT {columns} FROM pairs WHERE {' AND '.join(conditions)}", **parameters
        ).fetchone()
    )
    for side, name in enumerate(SIDES if unmatched else ()):
        conditions, parameters = list_filter.build_unmatched_conditions(side)
        sql = f"SELECT count(*) FROM entities NOT INDEXED WHERE {' AND '.join(conditions)}"
        (item_counts[name],) = evidence_store.query(sql, **parameters).fetchone()
    return item_counts


def compute_histogram(evidence_store: EvidenceStore) -> list[int]:
    """Return the number of eligible pairs in each of `_HISTOGRAM_BINS` equal confidence bins from 0 to 1."""
    sql = f"""SELECT max(0, min({_HISTOGRAM_BINS - 1}, CAST(confidence * {_HISTOGRAM_BINS} AS INTEGER))),
        count(*) FROM pairs
        WHERE {VISIBLE} AND eligible GROUP BY 1"""
    bin_counts = dict(map(tuple, evidence_store.query(sql)))
    return [bin_counts.get(bin_index, 0) for bin_index in range(_HISTOGRAM_BINS)]


def list_kinds(evidence_store: EvidenceStore) -> list[str]:
    sql = "SELECT DISTINCT kind FROM entities WHERE family >= 0 ORDER BY kind"
    return [kind for (kind,) in evidence_store.query(sql)]


def list_pairs(
    evidence_store: EvidenceStore,
    list_name: str,
    list_filter: ListFilter,
    cursor: Sequence[str],
    page_size: int,
) -> dict[str, object]:
    """Return the page of pairs after `cursor`, most uncertain first.

    Deciding earlier pairs does not shift it.
    """
    if list_name not in FILTERS:
        raise InputError(f"unknown list {list_name!r}; choose from {', '.join(FILTERS)}")
    # An imported alignment is sorted by RobINT's scores, whatever the threshold.
    is_moved = evidence_store.threshold != evidence_store.get_metadata(
        "threshold"
    ) and not evidence_store.get_metadata("opened")
    sort_columns = (_THRESHOLD_DISTANCE if is_moved else "doubt", "source", "target", "relation")
    conditions, parameters = add_cursor_condition(list_filter.build_pair_conditions(), cursor, *sort_columns)
    sql = f"""SELECT {", ".join(sort_columns)} FROM pairs
        WHERE {" AND ".join([FILTERS[list_name], *conditions])} ORDER BY 1, 2, 3, 4 LIMIT :size"""
    keyed_items = [
        (tuple(key), add_qualifiers(evidence_store, evidence_store.get_pair(Statement(*key[1:]))[0]))
        for key in evidence_store.query(sql, size=page_size, **parameters)
    ]
    return build_page(keyed_items, page_size)


def list_unmatched(
    evidence_store: EvidenceStore, side: int, list_filter: ListFilter, cursor: Sequence[str], page_size: int
) -> dict[str, object]:
    """Return the page of unmatched entities on `side` after `cursor`, sorted by label."""
    conditions, parameters = add_cursor_condition(
        list_filter.build_unmatched_conditions(side), cursor, "label COLLATE NOCASE", "id"
    )
    sql = f"""SELECT iri, label, kind, state, id FROM entities WHERE {" AND ".join(conditions)}
        ORDER BY label COLLATE NOCASE, id LIMIT :size"""
    rows = evidence_store.query(sql, size=page_size, **parameters)
    return build_page(
        [((row["label"], row["id"]), qualify_term(evidence_store, side, Term(*row[:4]))) for row in rows],
        page_size,
    )


def add_cursor_condition(conditions: _Conditions, cursor: Sequence[str], *columns: str) -> _Conditions:
    """Return `conditions` extended with the keyset condition that `columns` sort after `cursor`."""
    if not cursor:
        return conditions
    if len(cursor) != len(columns):
        raise InputError("`after` is not a position in this list; repeat it for each value of `next`")
    parameters = {f"after{index}": value for index, value in enumerate(cursor)}
    condition = f"({', '.join(columns)}) > ({', '.join(f':{name}' for name in parameters)})"
    return [*conditions[0], condition], conditions[1] | parameters


def build_page(keyed_items: Sequence[tuple[object, object]], page_size: int) -> dict[str, object]:
    return {
        "items": [item for _, item in keyed_items],
        "next": keyed_items[-1][0] if len(keyed_items) == page_size else None,
    }
