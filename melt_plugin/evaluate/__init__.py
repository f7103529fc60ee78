"""Scores an alignment against a reference, by MELT's rules."""

from melt_plugin.evaluate.comparison import evaluate
from melt_plugin.evaluate.metrics import Evaluation, Scores, macro_average, micro_average

__all__ = ["Evaluation", "Scores", "evaluate", "macro_average", "micro_average"]
