"""The annotation stages in order: index, query variants, retrieval, ranking."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter

import torch

from melt_plugin.alignment.provenance import get_tool_metadata
from melt_plugin.annotation.candidates import retrieve_candidates
from melt_plugin.annotation.index import Index, IndexVectors
from melt_plugin.annotation.index_cache import compute_fingerprint, load_or_build
from melt_plugin.annotation.queries import prepare_queries
from melt_plugin.annotation.query_variants import MAX_TERM_LENGTH
from melt_plugin.annotation.ranking import rank_candidates
from melt_plugin.annotation.result import Annotation, Annotations
from melt_plugin.annotation.target_terms import select_scope
from melt_plugin.annotation.terms import Term
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import to_local_path
from melt_plugin.common.io.identifiers import iri_to_id, is_iri
from melt_plugin.common.io.table import normalize_header
from melt_plugin.common.progress import Progress
from melt_plugin.common.settings import Settings
from melt_plugin.compute.tensors.device import select_device
from melt_plugin.graph import Graph, load_graph
from melt_plugin.graph.label_graph import build_label_graph
from melt_plugin.graph.parsing import GraphInput
from melt_plugin.graph.parsing.cells import is_empty
from melt_plugin.graph.table_conversion import apply_table_options, convert_to_terms
from melt_plugin.matching.selection.top_k import RELATION_SYMBOLS
from melt_plugin.preprocess.encoding.defaults import MIN_STATIC_TERM_COUNT, choose_model
from melt_plugin.preprocess.encoding.model import Model
from melt_plugin.preprocess.lexical_resources import load_lexical_resources
from melt_plugin.preprocess.normalization.languages import Languages
from melt_plugin.preprocess.normalization.tokenization import get_base_form, normalize_name, tokenize_text
from melt_plugin.roberta_int.model_loader import load_model

log = logging.getLogger(__name__)

#: The approximate number of candidates in memory at once, regardless of the length of the list.
_CANDIDATES_PER_BATCH = 100_000
_TYPICAL_CANDIDATE_COUNT = 25
#: The normalized headers of the columns that describe a row's term, and a cell that is only an id.
_CONTEXT_HEADER = re.compile(
    "definition|description|meaning|category|parent|broader|^(?:def|class|type|group|domain|context)$"
)
_CODE = re.compile(r"\S*\d\S*")
_LANGUAGE_SAMPLE_SIZE = 300
#: The language detector misclassifies a few names such as "Sjögren", so it runs only if at least this many
#: words, and half of all words, are neither English nor in the ontology.
_MIN_FOREIGN_WORDS = 5


@dataclass(frozen=True)
class LazyOntology:
    """An ontology that is parsed only if its index is not cached. The fields are `load_graph`'s arguments."""

    source: "GraphInput | Graph"
    label: str | None = None
    max_bytes: int | None = None
    follow_imports: bool = False

    def build_index(self, settings: Settings, device: torch.device, *, is_only: bool) -> Index | None:
        """Index the terms in the scope of `settings`. Without any, return None unless `is_only` is set."""
        options, source = settings.get_table_options("target"), self.source
        load = partial(
            load_graph, label=self.label, max_bytes=self.max_bytes, follow_imports=self.follow_imports
        )
        graph = convert_to_terms(
            apply_table_options(source, options)
            if isinstance(source, Graph)
            else load(source, table_options=options)
        )
        in_scope = select_scope(graph, settings.target_prefix, settings.target_branch, strict=is_only)
        return Index.from_graph(graph, in_scope, device) if is_only or in_scope.any() else None

    def get_name(self) -> str:
        source = self.source
        if isinstance(source, str | os.PathLike):
            return self.label or to_local_path(source).name
        return source.label if isinstance(source, Graph) else type(source).__name__

    def compute_fingerprint(self) -> str | None:
        if not isinstance(self.source, str | os.PathLike):
            return None
        return compute_fingerprint(to_local_path(self.source), follow_imports=self.follow_imports)


@torch.no_grad()
def annotate_terms(
    terms: Sequence[Term],
    ontologies: LazyOntology | Sequence[LazyOntology],
    top: int,
    settings: Settings,
    progress: Progress,
    *,
    keep_columns: bool = False,
) -> Annotations:
    """Return the `top` candidates in all `ontologies` together for each of `terms`."""
    ontologies = [ontologies] if isinstance(ontologies, LazyOntology) else ontologies
    keys = [(term.text, _get_context(term)) for term in terms]
    distinct_keys = list(dict.fromkeys(key for key in keys if not is_empty(key[0])))
    candidates, iris, is_only = defaultdict(list), [], len(ontologies) == 1
    for ontology in ontologies:
        progress("indexing", 0, 1)
        if loaded := _load_index(ontology, [text for text, _ in distinct_keys], settings, progress, is_only):
            iris.append(loaded[0].iri)
            for key, candidate in _search_index(distinct_keys, *loaded, top, progress):
                candidates[key].append(replace(candidate, ontology="" if is_only else ontology.get_name()))
    if not iris:
        scope = ", ".join([*settings.target_prefix, *settings.target_branch])
        raise InputError(f"no ontology has a term within {scope}; give the start of an id, or a term's id")
    rows = [
        replace(
            row,
            source=term.id,
            source_label=term.text,
            rank=rank,
            columns=term.columns if keep_columns else {},
        )
        for term, key in zip(terms, keys, strict=True)
        for rank, row in enumerate(_merge_candidates(candidates[key])[:top] or [Annotation("", "")], 1)
    ]
    return Annotations(rows, iris[0] if is_only else None, get_tool_metadata()).above(settings.threshold)


def _get_context(term: Term) -> str:
    """Return the text of the row's definition, parent and category columns, without ids and codes."""
    cells = (
        cell
        for header, cell in term.columns.items()
        if _CONTEXT_HEADER.search(normalize_header(header))
        and not is_empty(cell)
        and not _CODE.fullmatch(cell)
    )
    return ". ".join(cells)[:MAX_TERM_LENGTH]


def _merge_candidates(candidates: list[Annotation]) -> list[Annotation]:
    """Sort by score. A term that several ontologies contain is listed once."""
    best: dict[object, Annotation] = {}
    for row in sorted(candidates, key=attrgetter("score"), reverse=True):
        best.setdefault(row.target if is_iri(row.target) else (row.target, row.ontology), row)
    return list(best.values())


def _load_index(
    ontology: LazyOntology, texts: Sequence[str], settings: Settings, progress: Progress, is_only: bool
) -> tuple[Index, IndexVectors, Model] | None:
    """Return the index, and the vectors and the encoder that suit the language of `texts`."""
    device = select_device(settings.device)
    fingerprint = ontology.compute_fingerprint() if settings.cache else None
    scope = settings.target_prefix, settings.target_branch
    index_key = fingerprint, settings.get_table_options("target"), scope, any(scope) and is_only

    def load_cached[T](key: object, build: Callable[[], T]) -> T:
        if not fingerprint:
            return build()
        return load_or_build(
            (index_key, key), build, device, lambda: ontology.compute_fingerprint() == fingerprint
        )

    index = load_cached(ontology.max_bytes, partial(ontology.build_index, settings, device, is_only=is_only))
    if index is None:
        return None
    language = _detect_language(texts, index, settings.source_language)
    translated = not index.is_english or language != "en"
    is_monolingual = language not in (None, "en") and language == index.language
    is_monolingual &= len(index.iris) >= MIN_STATIC_TERM_COUNT
    if translated and not is_monolingual:
        log.info(
            "the terms or the ontology are not English, so the multilingual encoder encodes all its names"
        )
    model_name = settings.model or choose_model(english=not translated, monolingual=is_monolingual)
    model, _ = load_model(model_name, device, cache=settings.cache)
    build_vectors = partial(IndexVectors.from_index, index, model, progress, translated=translated)
    return index, load_cached((model.encoder.version, device.type, translated), build_vectors), model


def _search_index(
    keys: Sequence[tuple[str, str]],
    index: Index,
    vectors: IndexVectors,
    model: Model,
    top: int,
    progress: Progress,
) -> Iterator[tuple[tuple[str, str], Annotation]]:
    """Yield the `top` candidates of each (text, context) in `keys`, best first."""
    batch_size = _CANDIDATES_PER_BATCH // max(top, _TYPICAL_CANDIDATE_COUNT)
    for start in range(0, len(keys), batch_size):
        progress("annotating", start, len(keys))
        texts, contexts = zip(*keys[start : start + batch_size], strict=True)
        if queries := prepare_queries(texts, contexts, index, vectors, model):
            ranked, phrases = rank_candidates(queries, retrieve_candidates(queries, top), top)
            columns = (column.tolist() for column in (*ranked, phrases))
            for term, entity, relation, score, phrase in zip(*columns, strict=True):
                target = iri_to_id(index.iris[entity]), index.labels[entity] or index.names.phrases[phrase]
                candidate = Annotation("", "", 1, *target, RELATION_SYMBOLS[relation], round(score, 4))
                yield keys[start + term - len(index.iris)], candidate


def _detect_language(texts: Sequence[str], index: Index, declared_language: str | None) -> str | None:
    """Return the language of `texts`, if they have one. It is the only decision that all rows share."""
    sample = [text[:MAX_TERM_LENGTH] for text in texts[:: len(texts) // _LANGUAGE_SAMPLE_SIZE + 1]]
    tokens = (token for text in sample for token in tokenize_text(normalize_name(text)))
    words = set(map(get_base_form, filter(str.isalpha, tokens)))
    resources = load_lexical_resources(index.context_words.device)
    word_ids = resources.get_word_ids(list(words.difference(index.words.vocabulary)))
    unknown_count = (word_ids == resources.unknown_word_id).sum()
    if (
        declared_language is None
        and unknown_count < max(_MIN_FOREIGN_WORDS, len(words) / 2)
        and index.is_english
    ):
        return "en"
    languages = Languages.from_graphs([build_label_graph(sample, sample)], [declared_language])
    return "en" if languages.is_english else languages.common_language
