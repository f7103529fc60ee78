"""The public annotation API. It validates its input before the slow import of torch."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from melt_plugin.alignment.side_namespaces import validate_namespaces
from melt_plugin.annotation.result import Annotations
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import DataFrame, Document
from melt_plugin.common.io.table import NO_OPTIONS, TABLE_SETTINGS
from melt_plugin.common.progress import Progress, ignore_progress
from melt_plugin.common.settings import Settings

if TYPE_CHECKING:
    from melt_plugin.graph import Graph
    from melt_plugin.graph.parsing import GraphInput

DEFAULT_TOP = 5
MAX_TOP = 1000
ANNOTATION_SETTINGS = frozenset(
    {
        *TABLE_SETTINGS,
        "source_language",
        "model",
        "device",
        "cache",
        "threshold",
        "target_prefix",
        "target_branch",
    }
)


def annotate(
    terms: Document | Iterable[str],
    ontology: "GraphInput | Graph | list[GraphInput | Graph]",
    top: int = DEFAULT_TOP,
    *,
    column: str | None = None,
    keep_columns: bool = False,
    source_namespace: str | None = None,
    target_namespace: str | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Annotations:
    """Find the `top` best-matching terms of `ontology`, or of a list of ontologies, for each of `terms`.

    `terms` is a list of strings, the path of a plain list, or a table (a path or a DataFrame) whose `column`
    contains them. With `keep_columns`, each row of the result has the table's other cells. Further keywords
    are the fields of `Settings` in `ANNOTATION_SETTINGS`; the ontology is the target.
    """
    from melt_plugin.annotation.terms import convert_to_terms, read_terms

    if unknown_keywords := settings.keys() - ANNOTATION_SETTINGS:
        raise TypeError(f"annotate() got an unexpected keyword argument {min(unknown_keywords)!r}")
    options = Settings(**settings)
    if column is not None:
        options = replace(options, source_name=[column])
    validate_top(top)
    validate_namespaces(source_namespace, target_namespace)
    if not (ontologies := list(ontology) if isinstance(ontology, list | tuple) else [ontology]):
        raise InputError("the list of ontologies is empty; give at least one")
    if isinstance(terms, str | os.PathLike | DataFrame):
        rows = read_terms(terms, options.get_table_options("source"))
    elif options.get_table_options("source") != NO_OPTIONS:
        raise InputError("a list of strings has no columns; leave out the column, or give a table")
    else:
        rows = convert_to_terms(terms)
    from melt_plugin.annotation.stages import LazyOntology, annotate_terms

    targets = [LazyOntology(item, follow_imports=True) for item in ontologies]
    result = annotate_terms(
        rows, targets, top, options, progress or ignore_progress, keep_columns=keep_columns
    )
    return replace(result, namespaces=(source_namespace, target_namespace))


def validate_top(top: object) -> int:
    """Return `top`, or raise InputError unless it is an integer from 1 to `MAX_TOP`."""
    if not isinstance(top, int) or not 1 <= top <= MAX_TOP:
        raise InputError(f"top is {top!r}; give a whole number from 1 to {MAX_TOP}")
    return top
