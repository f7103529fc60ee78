"""A request for a crosswalk between two classifications."""

import logging
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from flask import Request

from melt_plugin import Settings, build_crosswalk, load_graph, read_alignment
from melt_plugin.annotation.crosswalk import Level, parse_level
from melt_server.annotation import RankingOptions
from melt_server.documents import save_uploads
from melt_server.task import Task

log = logging.getLogger(__name__)

_SIDES = ("source", "target")


@dataclass(frozen=True)
class CrosswalkTask(Task):
    options: RankingOptions
    level: Level

    def run(self, defaults: Settings, max_bytes: int | None = None) -> None:
        settings = self.options.merge_settings(defaults)
        load = partial(load_graph, max_bytes=max_bytes)
        source, target = (
            self.documents[side].read(
                partial(load, table_options=Settings(**settings).get_table_options(side))
            )
            for side in _SIDES
        )
        seeds_document = self.documents.get("seeds")
        seeds = seeds_document.read(partial(read_alignment, max_bytes=max_bytes)) if seeds_document else None
        crosswalk = build_crosswalk(source, target, self.level, self.options.top, seeds=seeds, **settings)
        crosswalk.save(self.result, self.options.format)
        log.info("%s", crosswalk.summary())


def create_crosswalk_task(request: Request, directory: Path) -> CrosswalkTask:
    """Validate the fields of `request`, before it is queued, and save its documents in `directory`."""
    return CrosswalkTask(
        options=RankingOptions.from_request(request, default_top=1),
        level=parse_level(request.values.get("level") or None),
        documents=save_uploads(request, directory, (*_SIDES, "seeds"), [*_SIDES]),
        result=directory / "result",
    )
