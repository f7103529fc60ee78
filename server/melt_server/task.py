"""One MELT task, as it arrives over HTTP or on the command line."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import melt_plugin
from melt_plugin import Alignment, InputError, Settings, read_alignment
from melt_server.input_alignment import split_input_alignment
from melt_server.parameters import Parameters, read_parameters

REQUIRED_FIELDS = ("source", "target")
FIELDS = (*REQUIRED_FIELDS, "inputAlignment", "parameters")

log = logging.getLogger(__name__)
T = TypeVar("T")


@dataclass(frozen=True)
class Document:
    """The file of one request field."""

    path: Path
    #: The name used in messages.
    label: str
    #: The client sent only its URL, so error messages that may quote its content go to the log instead.
    confidential: bool = False

    def read(self, reader: Callable[..., T]) -> T:
        try:
            return reader(self.path, label=self.label)
        except InputError as error:
            if not self.confidential:
                raise
            log.warning("%s", error)
            raise InputError(
                f"{self.label}: cannot be used; see the server's log, or upload the file to be told why"
            ) from None


@dataclass(frozen=True)
class Task:
    """The documents of one match, by field, and the path of its result file."""

    documents: Mapping[str, Document]
    result: Path

    def run(self, defaults: Settings, max_bytes: int | None = None) -> None:
        """Match and write the result. `max_bytes` bounds each document's decompressed size."""
        parameters = Parameters(defaults)
        if parameters_document := self.documents.get("parameters"):
            parameters = parameters_document.read(partial(read_parameters, defaults=defaults))
        input_alignment = Alignment()
        if (alignment_document := self.documents.get("inputAlignment")) and parameters.mode != "ignore":
            input_alignment = alignment_document.read(partial(read_alignment, max_bytes=max_bytes))
        seeds, candidates = split_input_alignment(input_alignment, parameters.mode)
        source, target = (
            self.documents[side].read(
                partial(
                    melt_plugin.load_graph,
                    max_bytes=max_bytes,
                    table_options=parameters.settings.get_table_options(side),
                )
            )
            for side in REQUIRED_FIELDS
        )
        alignment = melt_plugin.Matcher(parameters.settings).match(
            source, target, seeds=seeds, candidates=candidates
        )
        alignment.save(self.result)
        log.info("%s", alignment.summary())
