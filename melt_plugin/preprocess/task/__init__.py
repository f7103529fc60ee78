"""Two graphs in one id space, with constraints, features and scores for their entity pairs."""

from melt_plugin.preprocess.task.model import EntityCategory, Task

__all__ = ["EntityCategory", "Task"]
