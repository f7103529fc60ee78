"""The parameters of selection."""

from dataclasses import dataclass

#: By default a pair is returned if its probability is at least 0.5.
DEFAULT_THRESHOLD = 0.5


@dataclass(frozen=True, kw_only=True)
class SelectionPolicy:
    #: The minimum confidence of a predicted match. Pairs below it are not repaired.
    decision_threshold: float = DEFAULT_THRESHOLD
    #: The minimum confidence to return, if the user set one.
    threshold: float | None = None
    one_to_one: bool = False
    repair: bool = True
