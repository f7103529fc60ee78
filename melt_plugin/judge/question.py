"""The input and output types of a judge."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Description:
    """The statements of a graph about one entity."""

    #: Such as "class", "object property" or "instance".
    kind: str
    #: The main name first.
    names: tuple[str, ...]
    definitions: tuple[str, ...] = ()
    #: The names of its superclasses, superproperties, broader concepts or types.
    parents: tuple[str, ...] = ()
    #: Its other relations and attributes, each as a name and a value.
    facts: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Question:
    """Are these two entities the same?"""

    #: The IRIs.
    source: str
    target: str
    about_source: Description
    about_target: Description
    #: "=" asks whether they are the same, and "<" whether the source is the same or narrower.
    relation: str = "="


#: For each question the probability of "the same", or None for no opinion.
type Judge = Callable[[list[Question]], Iterable[float | None]]
