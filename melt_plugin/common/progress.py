"""The progress callback of long-running operations."""

from collections.abc import Callable

#: Called with the stage name, the completed count and the total count. Raising an exception cancels the
#: operation.
Progress = Callable[[str, int, int], None]


def ignore_progress(stage: str, done: int, total: int) -> None:
    """A `Progress` callback that does nothing."""
