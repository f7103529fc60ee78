"""Detection of record graphs, and of the attributes that name their records."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from urllib.parse import unquote

import numpy as np

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.namespaces import TYPE
from melt_plugin.graph import Graph, Kind, Origin
from melt_plugin.graph.local_names import split_iri
from melt_plugin.graph.model import Ids, Mask
from melt_plugin.graph.relational_ops import deduplicate_rows, stack_columns
from melt_plugin.preprocess.normalization.value_parsing import is_placeholder, parse_value

log = logging.getLogger(__name__)

#: The maximum fraction of records that may link to others.
_MAX_LINKED_FRACTION = 0.1
#: The minimum number of records for fitting weights.
_MIN_RECORDS = 10
_SAMPLE_SIZE = 2000
_NAME_WORDS = ("name", "title", "label")
#: Headers of the parts of a person's name, in order, without the suffix "name".
_PERSON_NAME_PARTS = (
    ("first", "given", "fore", "christian", "f", "vor", "prenom"),
    ("middle", "m"),
    ("last", "family", "sur", "l", "nach", "nom"),
)
#: Headers of a column that names someone other than the record.
RELATIVE_HEADER = re.compile("guardian|parent|mother|father|spouse|emergency")
#: Longer values do not count as names.
_MAX_NAME_LENGTH = 150
#: Two columns share a vocabulary if this fraction of one's words occurs in the other.
_MIN_WORD_OVERLAP = 0.25


def are_tables(graphs: Sequence[Graph]) -> bool:
    """Return whether both `graphs` contain records, and one is a table or has `_MIN_RECORDS` instances."""
    return all(map(contains_records, graphs)) and any(
        graph.table or _get_instance_mask(graph).sum() >= _MIN_RECORDS for graph in graphs
    )


def contains_records(graph: Graph) -> bool:
    """Return whether `graph` is tabular: mostly instances, with values and few links.

    A link to a node that only contains values of its single owner counts as nesting, not as a link.
    """
    instance = _get_instance_mask(graph)
    records = instance & _build_mask(graph, graph.attributes[:, 0])
    subject, relation, _ = graph.edges.T
    facts = (relation != graph.find(TYPE)) & instance[subject]
    head, _, tail = graph.edges[facts].T
    nested = (np.bincount(tail, minlength=len(graph)) == 1) & ~_build_mask(graph, head) & records
    linked = _build_mask(graph, head[graph.described[tail] & ~nested[tail]])
    entities = graph.described & ((graph.kinds <= Kind.CONCEPT) | instance)
    return bool(
        records.any()
        and 2 * records.sum() >= entities.sum()
        and linked.sum() <= _MAX_LINKED_FRACTION * records.sum()
    )


@dataclass(frozen=True, eq=False)
class Column:
    """The values that instances have for one attribute, or their labels."""

    graph: Graph
    iri: str
    header: str
    #: Rows of instance and text.
    rows: Ids

    @cached_property
    def key(self) -> str:
        return _normalize_header(self.header)

    @cached_property
    def _sample(self) -> list[str]:
        return [
            self.graph.texts[text] for text in self.rows[:: len(self.rows) // _SAMPLE_SIZE + 1, 1].tolist()
        ]

    @cached_property
    def words(self) -> set[str]:
        return {
            word for text in self._sample for word in parse_value(text).normalized.split() if word.isalpha()
        }

    @cached_property
    def letter_fraction(self) -> float:
        """The mean fraction of letters in the values.

        Long texts, URLs, email addresses and numbers count as 0.
        """
        texts = [
            text
            for text in self._sample
            if len(text) <= _MAX_NAME_LENGTH and "@" not in text and "://" not in text
        ]
        fractions = (
            sum(letter.isalpha() or letter == " " for letter in text) / len(text) for text in texts if text
        )
        return sum(fractions) / len(self._sample)

    @cached_property
    def distinct_count(self) -> int:
        return len(np.unique(self.rows[:, 1]))


#: Columns whose values, joined, make a name.
NameColumns = Sequence[Column]


def add_record_names(
    graphs: Sequence[Graph], requested: Sequence[Sequence[str]], auto_detect: Sequence[bool]
) -> list[Graph]:
    """Return `graphs` with labels from the `requested` attributes or, where `auto_detect` is set, detected
    ones.
    """
    if not any(requested) and not any(auto_detect):
        return list(graphs)
    columns, named_graphs = list(map(_collect_columns, graphs)), list(graphs)
    names = [
        [[_resolve_column(graph, available, requested_name) for requested_name in graph_requested]]
        if graph_requested
        else _select_by_header(available)
        for graph, available, graph_requested in zip(graphs, columns, requested, strict=True)
    ]
    for side, graph in enumerate(graphs):
        if requested[side] or auto_detect[side]:
            other_columns = [column for name in names[side - 1] for column in name]
            other_columns = other_columns or _filter_name_candidates(columns[side - 1])
            names[side] = names[side] or _select_by_values(columns[side], other_columns)
            description = " or ".join(" + ".join(column.header for column in name) for name in names[side])
            log.info(
                "%s: %s",
                graph.label,
                f"records are named by {description}" if description else "records have no name",
            )
            named_graphs[side] = _add_labels(graph, names[side], replace_existing=bool(requested[side]))
    return named_graphs


def have_common_words(graphs: Sequence[Graph]) -> bool:
    """Return whether the instance labels of both `graphs` have a common vocabulary, in any language."""
    labels = [_build_label_column(graph) for graph in graphs]
    return (
        not all(len(column.rows) for column in labels)
        or _compute_word_overlap(labels[0], labels[1:]) >= _MIN_WORD_OVERLAP
    )


def _collect_columns(graph: Graph) -> list[Column]:
    """Return the non-empty columns of `graph`, with the label column first."""
    rows = graph.attributes[_get_instance_mask(graph)[graph.attributes[:, 0]]]
    rows = rows[np.argsort(rows[:, 1], kind="stable")]
    columns = [_build_label_column(graph)]
    for attribute_rows in np.split(rows, np.flatnonzero(np.diff(rows[:, 1])) + 1) if len(rows) else ():
        iri = graph.iris[attribute_rows[0, 1]]
        columns.append(Column(graph, iri, unquote(split_iri(iri)[1]), attribute_rows[:, [0, 2]]))
    return [column for column in columns if len(column.rows)]


def _build_label_column(graph: Graph) -> Column:
    owner, origin, *_ = graph.names.T
    labels = _get_instance_mask(graph)[owner] & (origin == Origin.LABEL)
    rows = graph.names[labels]
    return Column(graph, "", "label", rows[:, [0, 2]])


def _resolve_column(graph: Graph, columns: list[Column], requested_name: str) -> Column:
    matches = [column for column in columns if requested_name in (column.iri, column.header)]
    matches += [column for column in columns if _normalize_header(requested_name) == column.key]
    if not matches:
        largest = sorted(columns, key=lambda column: -len(column.rows))[:20]
        hint = f"choose from {', '.join(column.header for column in largest)}" if columns else "leave it out"
        raise InputError(
            f"{graph.label}: no record has a value for {requested_name!r} to be named by; {hint}"
        )
    return matches[0]


def _select_by_header(columns: list[Column]) -> list[NameColumns]:
    """Return the names indicated by headers, most likely first.

    Later ones cover records that lack the earlier ones.
    """
    name_columns = [
        column for column in columns if column.key.endswith(_NAME_WORDS) and column.letter_fraction >= 0.5
    ]
    parts = [
        [column for column in columns if column.key.removesuffix("name") in words]
        for words in _PERSON_NAME_PARTS
    ]
    person_columns = [matches[0] for matches in parts if matches] if parts[0] and parts[-1] else []
    name_columns = sorted(
        (column for column in name_columns if column not in person_columns),
        key=lambda column: (bool(column.iri), column.key not in _NAME_WORDS, -column.distinct_count),
    )
    distinctive_columns = _filter_name_candidates(columns)
    candidates: list[NameColumns] = [
        [column] for column in name_columns if column.key in _NAME_WORDS or column in distinctive_columns
    ]
    if person_columns:
        candidates.insert(sum(column.key in ("name", "label") for column in name_columns), person_columns)
    names, named_owners = [], np.zeros(0, dtype=np.int32)
    for name in candidates:
        owners = np.unique(np.concatenate([column.rows[:, 0] for column in name]))
        if 2 * np.isin(owners, named_owners).sum() < len(owners):
            names.append(name)
            named_owners = np.union1d(named_owners, owners)
    return names


def _select_by_values(columns: list[Column], other_columns: Sequence[Column]) -> list[NameColumns]:
    """Return the column of short, alphabetic, distinct values that best overlaps `other_columns`, if any."""
    scores = {
        column: column.distinct_count * column.letter_fraction**4 * overlap
        for column in _filter_name_candidates(columns)
        if (overlap := _compute_word_overlap(column, other_columns)) >= _MIN_WORD_OVERLAP
    }
    return [[max(scores, key=scores.__getitem__)]] if scores else []


def _filter_name_candidates(columns: list[Column]) -> list[Column]:
    """Return the alphabetic columns whose values are mostly distinct, apart from repeated rows."""
    row_count = max((column.distinct_count for column in columns if column.letter_fraction >= 0.5), default=0)
    return [
        column
        for column in columns
        if column.letter_fraction >= 0.7
        and not RELATIVE_HEADER.search(column.key)
        and column.distinct_count >= max(0.7 * min(len(column.rows), row_count), 0.25 * len(column.rows))
    ]


def _compute_word_overlap(column: Column, others: Sequence[Column]) -> float:
    words = set[str]().union(*(other.words for other in others))
    return len(column.words & words) / max(1, min(len(column.words), len(words)))


def _add_labels(graph: Graph, names: Sequence[NameColumns], replace_existing: bool) -> Graph:
    """Return `graph` with labels from `names`.

    With `replace_existing`, a labelled instance loses its previous names.
    """
    labels: dict[int, list[str]] = {}
    for name in names:
        parts: defaultdict[int, list[list[str]]] = defaultdict(lambda: [[] for _ in name])  # noqa: B023
        for index, column in enumerate(name):
            for owner, text in column.rows.tolist():
                if not is_placeholder(graph.texts[text]):
                    parts[owner][index].append(graph.texts[text])
        for owner, owner_texts in parts.items():
            labels.setdefault(
                owner,
                owner_texts[0]
                if len(owner_texts) == 1
                else [" ".join(part[0] for part in owner_texts if part)],
            )
    if all(len(name) == 1 and not name[0].iri for name in names):
        return graph
    text_ids = {text: index for index, text in enumerate(graph.texts)}
    rows = [
        (owner, text_ids.setdefault(text, len(text_ids)))
        for owner, owner_texts in labels.items()
        for text in owner_texts
    ]
    added = np.array(rows, dtype=np.int32).reshape(-1, 2)
    languages = graph.languages if "" in graph.languages else [*graph.languages, ""]
    existing = graph.names[~np.isin(graph.names[:, 0], added[:, 0])] if replace_existing else graph.names
    labelled = existing[existing[:, 1] == Origin.LABEL, 0]
    is_new = ~np.isin(added[:, 0], labelled)
    added = added[is_new]
    all_rows = np.concatenate(
        [existing, stack_columns(added[:, 0], Origin.LABEL, added[:, 1], languages.index(""))]
    )
    return replace(graph, texts=list(text_ids), languages=languages, names=deduplicate_rows(all_rows))


def _get_instance_mask(graph: Graph) -> Mask:
    return graph.matchable & (graph.kinds == Kind.INSTANCE)


def _build_mask(graph: Graph, entities: Ids) -> Mask:
    return np.bincount(entities, minlength=len(graph)) > 0


def _normalize_header(header: str) -> str:
    return "".join(parse_value(header).normalized.split())
