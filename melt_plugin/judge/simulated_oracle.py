"""OAEI's interactive oracle, simulated from a reference."""

import random

from melt_plugin.alignment import Alignment
from melt_plugin.judge.question import Question


class SimulatedOracle:
    """Answers from `reference`, incorrectly at `error_rate`. A pair always gets the same answer.

    It returns None for a pair that `reference` marks "?", or that a `partial` reference does not cover.
    """

    def __init__(
        self, reference: Alignment, error_rate: float, *, partial: bool = False, seed: int = 0
    ) -> None:
        self._matches = {(cell.source, cell.target) for cell in reference if cell.relation == "="}
        self._undecided = {(cell.source, cell.target) for cell in reference if cell.relation == "?"}
        self._sources, self._targets = ({pair[side] for pair in self._matches} for side in (0, 1))
        self._error_rate, self._partial, self._seed = error_rate, partial, seed
        self.question_count = 0

    def __call__(self, questions: list[Question]) -> list[float | None]:
        self.question_count += len(questions)
        return [self._answer_pair(question.source, question.target) for question in questions]

    def _answer_pair(self, source: str, target: str) -> float | None:
        unmentioned = source not in self._sources and target not in self._targets
        if (source, target) in self._undecided or (self._partial and unmentioned):
            return None
        is_error = random.Random(f"{self._seed} {source} {target}").random() < self._error_rate
        return float(((source, target) in self._matches) != is_error)
