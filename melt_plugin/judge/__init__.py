"""Active learning: asks a judge about uncertain pairs, and updates the scores from its answers."""

from melt_plugin.judge.question import Description, Judge, Question

__all__ = ["Description", "Judge", "Question"]
