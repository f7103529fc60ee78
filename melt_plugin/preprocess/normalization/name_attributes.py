"""Finding the attributes that act as names."""

import numpy as np

from melt_plugin.graph import Graph, Origin
from melt_plugin.graph.local_names import split_iri
from melt_plugin.graph.model import Ids
from melt_plugin.graph.relational_ops import stack_columns
from melt_plugin.graph.vocabulary import DEFINITION
from melt_plugin.preprocess.normalization.tokenization import normalize_name, tokenize_text

_SAMPLE_SIZE = 500
_MAX_NAME_LENGTH = 120
#: Words that end the label of a name attribute.
_NAME_WORDS = frozenset({"name", "label", "title", "term", "synonym", "alias"})


def discover_names(graph: Graph, other: Graph) -> Ids:
    """Return rows in the format of `graph.names` from attributes that act as names.

    Their values are short, alphabetic and mostly distinct, and either the attribute's label ends in one of
    `_NAME_WORDS` or the values often occur among the names of `other`.
    """
    rows = graph.attributes[graph.attributes[:, 1] != graph.find(DEFINITION)]
    rows = rows[np.argsort(rows[:, 1], kind="stable")]
    name_tables = [graph.names[:0]]
    if not len(rows):
        return name_tables[0]
    other_names = {_normalize_text(other.texts[text]) for text in other.names[:, 2].tolist()}
    for attribute_rows in np.split(rows, np.flatnonzero(np.diff(rows[:, 1])) + 1):
        if len(np.unique(attribute_rows[:, 2])) < 0.7 * len(attribute_rows):
            continue
        sample = attribute_rows[:: len(attribute_rows) // _SAMPLE_SIZE + 1].tolist()
        texts = [graph.texts[text] for _, _, text in sample]
        if sum(map(_is_alphabetic, texts)) < 0.8 * len(texts):
            continue
        overlap_count = sum(_normalize_text(text) in other_names for text in texts)
        is_name_attribute = _is_name_attribute(graph, int(attribute_rows[0, 1]))
        if (is_name_attribute or overlap_count >= max(5, 0.1 * len(texts))) and not _refers_to_other_entities(
            graph, sample
        ):
            short_rows = attribute_rows[
                [len(graph.texts[text]) <= _MAX_NAME_LENGTH for text in attribute_rows[:, 2].tolist()]
            ]
            name_tables.append(stack_columns(short_rows[:, 0], Origin.EXACT_SYNONYM, short_rows[:, 2], -1))
    return np.concatenate(name_tables)


def _normalize_text(text: str) -> str:
    return text.casefold().replace("_", " ")


def _is_alphabetic(text: str) -> bool:
    return (
        len(text) <= _MAX_NAME_LENGTH and "/" not in text and sum(map(str.isalpha, text)) >= 0.7 * len(text)
    )


def _is_name_attribute(graph: Graph, attribute: int) -> bool:
    names = [graph.texts[text] for text in _get_name_ids(graph, attribute)] or [
        split_iri(graph.iris[attribute])[1]
    ]
    return any(_NAME_WORDS.intersection(tokenize_text(normalize_name(name))[-1:]) for name in names)


def _get_name_ids(graph: Graph, entity: int) -> list[int]:
    start, end = np.searchsorted(graph.names[:, 0], np.array([entity, entity + 1], dtype=np.int32))
    texts: list[int] = graph.names[start:end, 2].tolist()
    return texts


def _refers_to_other_entities(graph: Graph, sample: list[list[int]]) -> bool:
    """Return whether over 25% of the values in `sample` name an entity other than their owner, as a spouse's
    name does.
    """
    is_name = np.isin([text for _, _, text in sample], graph.names[:, 2])
    names_other_entity = [
        text not in _get_name_ids(graph, owner)
        for (owner, _, text), hit in zip(sample, is_name, strict=True)
        if hit
    ]
    return sum(names_other_entity) > 0.25 * len(sample)
