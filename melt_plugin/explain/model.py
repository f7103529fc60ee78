"""The evidence for one pair, as plain data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Term:
    iri: str
    label: str
    kind: str
    #: "present", "built-in", "deprecated", "missing", or "none" for the wildcard of a "no counterpart" cell.
    state: str
    #: In lists, what distinguishes it from another entity with the same label.
    qualifier: str = ""


@dataclass(frozen=True)
class Pair:
    source: Term
    target: Term
    relation: str
    #: The value compared with the threshold: the imported alignment's confidence, or else RobINT's.
    confidence: float | None
    #: RobINT's confidence.
    score: float | None
    #: "scored", "unscored", "seed", "shared", "forbidden", "repaired" or "opened" (imported).
    standing: str
    #: The reviewer's decision: "accepted", "rejected" or None.
    verdict: str | None
    matched: bool
    #: Whether the imported alignment negates the statement.
    denied: bool


@dataclass(frozen=True)
class Fact:
    """One line of a profile, such as "parent" with the labels of the parents."""

    name: str
    values: list[str]
    #: The number of values omitted from `values`.
    more: int


@dataclass(frozen=True)
class Profile:
    term: Term
    #: Its IRI, or its id in a term list.
    id: str
    facts: list[Fact]


@dataclass(frozen=True)
class Contribution:
    view: str
    meaning: str
    #: The view's own score, from 0 to 1, where it has one.
    score: float | None
    #: The view's contribution to the pair's log-odds, if the method provides it.
    log_odds: float | None
    #: "for" or "against" the pair, "neither", or "start" for the bias term.
    leaning: str
    #: What the view compared in this pair, such as the fields that differ.
    detail: str = ""


@dataclass(frozen=True)
class Field:
    name: str
    value: str


@dataclass(frozen=True)
class Comparison:
    """One row of two records side by side."""

    source: Field | None
    target: Field | None
    #: "agree", "overlap" or "differ", where both have a value.
    agreement: str | None


@dataclass(frozen=True)
class Neighbour:
    label: str
    role: str


@dataclass(frozen=True)
class HeatMapCell:
    row: int
    column: int
    confidence: float
    matched: bool


@dataclass(frozen=True)
class HeatMap:
    """The source's neighbours (rows) against the target's (columns). Only scored pairs have a cell."""

    rows: list[Neighbour]
    columns: list[Neighbour]
    cells: list[HeatMapCell]


@dataclass(frozen=True)
class Competitor:
    """Another pair for one of the two entities."""

    pair: Pair
    #: The side that differs: "source" or "target".
    side: str
    #: The label of the counterpart that the differing entity is matched with.
    taken_by: str | None


@dataclass(frozen=True)
class Explanation:
    pair: Pair
    #: One or two sentences on why the pair is in the alignment or not.
    reason: str
    #: Warnings against accepting the pair, other than its score and competitors.
    cautions: list[str]
    #: One line for each cell of the imported alignment about this pair.
    cells: list[str]
    source: Profile
    target: Profile
    #: The two entities' values, if both are instances.
    records: list[Comparison]
    shares: list[Contribution]
    neighbours: HeatMap
    rivals: list[Competitor]
