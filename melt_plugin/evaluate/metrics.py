"""Evaluation metrics, and their micro and macro averages over a track."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

#: What identifies a correspondence in scoring: source, target and relation.
Cell = tuple[str, str, str]


@dataclass(frozen=True)
class Scores:
    """The measures that the OAEI reports."""

    precision: float
    recall: float
    #: Recall on the reference cells that label equality does not solve. None without the two graphs.
    recall_plus: float | None = None

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return _safe_divide(2 * self.precision * self.recall, self.precision + self.recall)


@dataclass(frozen=True, repr=False)
class Evaluation:
    """The classified cells from which the metrics are computed. 0/0 is 0, as in MELT."""

    true_positives: frozenset[Cell]
    false_positives: frozenset[Cell]
    false_negatives: frozenset[Cell]
    #: The reference cells that label equality solves. None without the two graphs.
    trivial: frozenset[Cell] | None = None
    #: One-line warnings that the metrics may be invalid.
    warnings: tuple[str, ...] = ()

    @property
    def precision(self) -> float:
        """True positives / (true positives + false positives)."""
        return _compute_fraction(self.true_positives, self.false_positives)

    @property
    def recall(self) -> float:
        """True positives / (true positives + false negatives)."""
        return _compute_fraction(self.true_positives, self.false_negatives)

    @property
    def recall_plus(self) -> float | None:
        """Recall on the reference cells that are not trivial."""
        if self.trivial is None:
            return None
        return _compute_fraction(self.true_positives - self.trivial, self.false_negatives - self.trivial)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return Scores(self.precision, self.recall).f1

    def __repr__(self) -> str:
        return f"Evaluation(precision={self.precision:.3f}, recall={self.recall:.3f}, f1={self.f1:.3f})"


def micro_average(cases: Sequence[Evaluation]) -> Evaluation:
    """Pool the cells of all cases. A cell that occurs in two cases counts once, as in MELT."""
    trivial = [case.trivial for case in cases if case.trivial is not None]
    return Evaluation(
        _union_sets(case.true_positives for case in cases),
        _union_sets(case.false_positives for case in cases),
        _union_sets(case.false_negatives for case in cases),
        _union_sets(trivial) if trivial else None,
    )


def macro_average(cases: Sequence[Evaluation]) -> Scores:
    """Average the cases' scores. F1 is that of the mean precision and recall, as in MELT 3.3."""
    recalls_plus = [value for case in cases if (value := case.recall_plus) is not None]
    return Scores(
        _safe_divide(sum(case.precision for case in cases), len(cases)),
        _safe_divide(sum(case.recall for case in cases), len(cases)),
        _safe_divide(sum(recalls_plus), len(cases)) if recalls_plus else None,
    )


def _union_sets(sets: Iterable[frozenset[Cell]]) -> frozenset[Cell]:
    return frozenset(chain.from_iterable(sets))


def _compute_fraction(subset: frozenset[Cell], complement: frozenset[Cell]) -> float:
    return _safe_divide(len(subset), len(subset) + len(complement))


def _safe_divide(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else 0.0
