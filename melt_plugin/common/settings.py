"""The user-facing settings of a match."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import DataFrame, Document
from melt_plugin.common.io.table import TableOptions
from melt_plugin.common.view_registry import SWITCHES

METHODS = ("roberta-int", "amd")
EFFORTS = ("fast", "balanced", "best")
DEVICES = ("auto", "cpu", "cuda")
KINDS = ("class", "object-property", "data-property", "rdf-property", "instance")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The settings of one match. The defaults suit every input."""

    method: str = "roberta-int"
    effort: str = "balanced"
    #: A Hugging Face model name or a directory. None selects a default by the inputs' languages.
    model: str | None = None
    device: str = "auto"
    #: The minimum confidence returned. None uses the method's default.
    threshold: float | None = None
    one_to_one: bool = False
    repair: bool = True
    #: Also return broader (>) and narrower (<) correspondences.
    subsumption: bool = False
    #: Ontologies or thesauri that bridge the inputs with synonyms and cross-references.
    background: Sequence[Document] = ()
    #: The kinds of entity to return. SKOS concepts count as classes and as instances.
    kinds: Collection[str] = KINDS
    #: Class IRIs: return only, or never, the instances of these.
    instance_types: Collection[str] = ()
    excluded_instance_types: Collection[str] = ()
    #: Match only the entities whose IRI starts with one of these.
    source_prefix: Collection[str] = ()
    target_prefix: Collection[str] = ()
    #: Match only these entities, their descendants, and the instances of those.
    source_branch: Collection[str] = ()
    target_branch: Collection[str] = ()
    #: ISO 639 codes of the inputs' main languages. None detects them.
    source_language: str | None = None
    target_language: str | None = None
    #: The columns or attributes whose joined values name a record or a term. If empty, they are detected.
    source_name: Sequence[str] = ()
    target_name: Sequence[str] = ()
    #: The headers of a table's id column and of a term list's parent column. None detects them.
    source_id: str | None = None
    target_id: str | None = None
    source_parent: str | None = None
    target_parent: str | None = None
    #: A workbook's sheet, by name or by number from 1. None selects the first that holds data.
    source_sheet: str | int | None = None
    target_sheet: str | int | None = None
    #: The namespaces of the inputs' plain ids in the result. None selects a default for each side.
    source_namespace: str | None = None
    target_namespace: str | None = None
    return_seeds: bool = True
    #: Return the caller's candidates, each with its confidence, filtered by `threshold` if that is set.
    rescore: bool = False
    #: Labels uncertain pairs: a function, or the URL of an OpenAI-compatible chat server.
    judge: Callable[[list[Any]], Iterable[float | None]] | str | None = None
    #: The model name to send to the judge's server.
    judge_model: str | None = None
    #: The maximum number of questions to the judge.
    questions: int = 300
    #: Cache text embeddings and a chat server's answers on disk.
    cache: bool = True
    #: Run on Ray: "local" to start it on this machine, or a cluster's address.
    ray: str | None = None
    #: Views and mechanisms to disable.
    without: Collection[str] = ()

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            # A single string given for a collection is one item, not a sequence of characters.
            if isinstance(field.default, tuple):
                items = (value,) if isinstance(value, str | os.PathLike | DataFrame) else tuple(value)
                object.__setattr__(self, field.name, items)
        _check_choices("method", [self.method], METHODS)
        _check_choices("effort", [self.effort], EFFORTS)
        _check_choices("device", [self.device], DEVICES)
        _check_choices("kind", self.kinds, KINDS)
        _check_choices("view", self.without, SWITCHES)
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError(f"threshold {self.threshold} is out of range; give a number from 0 to 1")
        if not isinstance(self.questions, int) or self.questions < 0:
            raise InputError(f"questions {self.questions!r} is invalid; give a non-negative integer")

    def get_table_options(self, side: str) -> TableOptions:
        """Return the sheet and the columns that are chosen for `side`, "source" or "target"."""
        return TableOptions.from_settings(vars(self), side)


def _check_choices(setting_name: str, values: Iterable[str], allowed: Sequence[str]) -> None:
    for value in values:
        if value not in allowed:
            raise InputError(f"unknown {setting_name} {value!r}; choose from {', '.join(allowed)}")
