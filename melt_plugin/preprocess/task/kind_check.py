"""A warning for two graphs that contain different kinds of entity, and so cannot match."""

import logging

from melt_plugin.preprocess.task import EntityCategory, Task

log = logging.getLogger(__name__)

_CATEGORY_LABELS = {
    EntityCategory.CLASS: "classes and concepts",
    EntityCategory.PROPERTY: "properties",
    EntityCategory.INSTANCE: "instances",
}


def warn_on_kind_mismatch(task: Task) -> None:
    """Warn if most entities of the smaller graph cannot have a counterpart of their category."""
    sides = task.category[: task.target_offset], task.category[task.target_offset :]
    counts = [[int((side == category).sum()) for category in _CATEGORY_LABELS] for side in sides]
    source, target = (list(_CATEGORY_LABELS.values())[row.index(max(row))] for row in counts)
    if source != target and 2 * sum(map(min, *counts)) < min(map(sum, counts)):
        log.warning(
            "%s has mostly %s, and %s has mostly %s; only entities of one kind are paired",
            task.graphs[0].label,
            source,
            task.graphs[1].label,
            target,
        )
