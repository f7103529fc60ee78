"""Builds the judge's questions from entity pairs."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from operator import itemgetter

from melt_plugin.common.io.namespaces import PARENT, TYPE
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.graph import Graph, Kind, Origin
from melt_plugin.graph.local_names import split_iri
from melt_plugin.graph.model import Ids
from melt_plugin.graph.vocabulary import DEFINITION, DISJOINT
from melt_plugin.judge.question import Description, Question
from melt_plugin.preprocess.normalization.names import Names
from melt_plugin.preprocess.task import Task

#: Limits on list items and on characters per text, so that a question fits a small model's context.
_MAX_ITEMS = 8
_MAX_TEXT_LENGTH = 400


def build_questions(task: Task, names: Names, pairs: Pairs) -> list[Question]:
    main_phrases = names.get_main_phrases().tolist()
    source = _DescriptionBuilder(task.source, names.phrases, main_phrases[: task.target_offset])
    target = _DescriptionBuilder(task.target, names.phrases, main_phrases[task.target_offset :])
    return [
        Question(task.iris[left], task.iris[right], source(left), target(right - task.target_offset))
        for left, right in zip(pairs.source.tolist(), pairs.target.tolist(), strict=True)
    ]


class _DescriptionBuilder:
    def __init__(self, graph: Graph, phrases: list[str], main_phrases: list[int]) -> None:
        self._graph, self._phrases, self._main_phrases = graph, phrases, main_phrases

    def __call__(self, entity: int) -> Description:
        graph = self._graph
        values = [
            (predicate, graph.texts[text])
            for _, predicate, text in _get_entity_rows(graph.attributes, entity)
        ]
        values += [
            (predicate, self._get_names(tail)[0])
            for _, predicate, tail in _get_entity_rows(graph.edges, entity)
        ]

        def get_values(*relations: str) -> tuple[str, ...]:
            return _truncate_texts(value for predicate, value in values if graph.iris[predicate] in relations)

        facts: dict[int, str] = {}
        for predicate, value in values:
            if graph.iris[predicate] not in (DEFINITION, PARENT, TYPE, DISJOINT) and len(facts) < _MAX_ITEMS:
                facts.setdefault(predicate, value[:_MAX_TEXT_LENGTH])
        return Description(
            Kind(graph.kinds[entity]).name.lower().replace("_", " "),
            self._get_names(entity),
            get_values(DEFINITION),
            get_values(PARENT, TYPE),
            tuple((self._get_names(predicate)[0], value) for predicate, value in facts.items()),
        )

    def _get_names(self, entity: int) -> tuple[str, ...]:
        """Return the declared names of `entity`, or else a name detected in its attributes or its IRI."""
        graph, main_phrase = self._graph, self._main_phrases[entity]
        rows = _get_entity_rows(graph.names, entity)
        declared_names = _truncate_texts(
            graph.texts[text] for _, origin, text, _ in rows if origin <= Origin.RELATED_SYNONYM
        )
        iri = graph.iris[entity]
        return declared_names or _truncate_texts(
            [self._phrases[main_phrase] if main_phrase >= 0 else split_iri(iri)[1] or iri]
        )


def _get_entity_rows(table: Ids, entity: int) -> list[list[int]]:
    """Return the rows of `entity` in `table`, which is sorted by its first column."""
    start, stop = (find(table, entity, key=itemgetter(0)) for find in (bisect_left, bisect_right))
    rows: list[list[int]] = table[start:stop].tolist()
    return rows


def _truncate_texts(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text[:_MAX_TEXT_LENGTH] for text in texts))[:_MAX_ITEMS]
