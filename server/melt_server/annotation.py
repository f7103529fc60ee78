"""A request to annotate a list of terms."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

from flask import Request

from melt_plugin import InputError, Settings
from melt_plugin.annotation.annotator import DEFAULT_TOP, validate_top
from melt_plugin.annotation.result import validate_format
from melt_plugin.annotation.terms import read_terms
from melt_plugin.common.io.table import TABLE_SETTINGS
from melt_plugin.common.progress import ignore_progress
from melt_server.documents import save_uploads
from melt_server.task import Task

log = logging.getLogger(__name__)

_DOCUMENT_FIELDS = ("terms", "ontology")
#: The setting for each form field, such as source_id for sourceId.
_FIELDS = {name[:6] + name[7:].title(): name for name in (*TABLE_SETTINGS, "source_language")} | {
    "column": "source_name"
}


#: The media type of each format that a request may ask for.
MEDIA_TYPES = {
    "tsv": "text/tab-separated-values",
    "sssom": "text/tab-separated-values",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
    "xml": "application/xml",
    "owl": "text/turtle",
    "skos": "text/turtle",
}


@dataclass(frozen=True)
class RankingOptions:
    """The form fields that annotation and crosswalks share."""

    #: The fields of `Settings` that the request chooses.
    settings: Mapping[str, Any]
    top: int
    format: str

    @classmethod
    def from_request(cls, request: Request, default_top: int) -> Self:
        values = request.values
        settings: dict[str, Any] = {
            name: value for field, name in _FIELDS.items() if (value := values.get(field))
        }
        settings["target_prefix"] = list(filter(None, values.getlist("targetPrefix")))
        settings["target_branch"] = list(filter(None, values.getlist("targetBranch")))
        if threshold := values.get("threshold"):
            settings["threshold"] = values.get("threshold", type=float)
            if settings["threshold"] is None:
                raise InputError(f"threshold is {threshold[:20]!r}; give a number from 0 to 1")
        Settings(**settings)
        top = values.get("top") or str(default_top)
        return cls(
            settings,
            validate_top(int(top) if top.isdecimal() and len(top) < 10 else top[:20]),
            validate_format(values.get("format") or "tsv"),
        )

    def merge_settings(self, defaults: Settings) -> dict[str, Any]:
        """Return `settings` with the operator's choice of the model, the device and the cache."""
        return {"model": defaults.model, "device": defaults.device, "cache": defaults.cache, **self.settings}


@dataclass(frozen=True)
class AnnotationTask(Task):
    options: RankingOptions
    keep_columns: bool

    def run(self, defaults: Settings, max_bytes: int | None = None) -> None:
        from melt_plugin.annotation.stages import LazyOntology, annotate_terms

        settings = Settings(**self.options.merge_settings(defaults))
        terms = self.documents["terms"].read(
            partial(read_terms, options=settings.get_table_options("source"), max_bytes=max_bytes)
        )
        ontology_document = self.documents["ontology"]
        ontology = LazyOntology(ontology_document.path, ontology_document.label, max_bytes)
        annotations = annotate_terms(
            terms, ontology, self.options.top, settings, ignore_progress, keep_columns=self.keep_columns
        )
        annotations.save(self.result, self.options.format)
        log.info("%s", annotations.summary())


def create_annotation_task(request: Request, directory: Path) -> AnnotationTask:
    """Validate the fields of `request`, before it is queued, and save its documents in `directory`."""
    return AnnotationTask(
        options=RankingOptions.from_request(request, DEFAULT_TOP),
        keep_columns=request.values.get("keepColumns") == "true",
        documents=save_uploads(request, directory, _DOCUMENT_FIELDS, _DOCUMENT_FIELDS),
        result=directory / "result",
    )
