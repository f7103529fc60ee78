"""Read and write access to a recorded match."""

import json
import sqlite3
from collections.abc import Iterator
from typing import Any, NamedTuple

from melt_plugin.alignment import Correspondence
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.identifiers import iri_to_id
from melt_plugin.explain.model import Pair, Term
from melt_plugin.explain.orientation import GraphIris
from melt_plugin.explain.schema import MATCHED, STATEMENT_CONDITION
from melt_plugin.explain.search import build_search_text
from melt_plugin.graph.vocabulary import BUILT_IN

SIDES = ("source", "target")
#: The states of an entity that is absent from its graph or deprecated in it.
VANISHED_STATES = ("missing", "deprecated")

_TERM_COLUMNS = ", ".join(f"{end}.{field}" for end in "st" for field in ("iri", "label", "kind", "state"))


class Statement(NamedTuple):
    """A relation between two entity ids: the key for evidence and decisions."""

    source: int
    target: int
    relation: str = "="


class EvidenceStore:
    """A recorded match with a confidence threshold, by default the recorded one."""

    def __init__(self, connection: sqlite3.Connection, threshold: float | None = None) -> None:
        connection.row_factory = sqlite3.Row
        self.connection = connection
        self.threshold: float = self.get_metadata("threshold") if threshold is None else threshold
        #: Whether pairs with a vanished term count as matched. An imported alignment keeps them.
        self.include_vanished = bool(self.get_metadata("opened"))

    def query(self, sql: str, **values: object) -> sqlite3.Cursor:
        """Execute `sql` with the named parameters `values`, plus the two that `MATCHED` needs."""
        return self.connection.execute(
            sql, {"threshold": self.threshold, "vanished": self.include_vanished, **values}
        )

    def get_metadata(self, name: str) -> Any:
        """Return the JSON value stored under `name` in the `about` table, or None."""
        row = self.connection.execute("SELECT value FROM about WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else None

    def set_metadata(self, name: str, value: object) -> None:
        self.connection.execute("REPLACE INTO about VALUES (?, ?)", (name, json.dumps(value, default=str)))

    def get_graph_iris(self) -> GraphIris:
        sql = "SELECT iri FROM entities WHERE side = :side"
        return GraphIris(*([iri for (iri,) in self.query(sql, side=side)] for side in (0, 1)))

    def find_entity(self, side: int, iri: str) -> int | None:
        row = self.query("SELECT id FROM entities WHERE side = :side AND iri = :iri", side=side, iri=iri)
        return next((entity for (entity,) in row), None)

    def require_entity(self, side: int, iri: str) -> int:
        if (entity := self.find_entity(side, iri)) is None:
            raise InputError(f"the {SIDES[side]} has no entity {iri}; give the full IRI of one that it has")
        return entity

    def get_or_add_entity(self, side: int, iri: str, label: str = "") -> int:
        """Return the id of `iri` on `side`, adding it as "missing" if the graph lacks it.

        The empty IRI is a wildcard, used by cells that state that an entity has no counterpart.
        """
        if (entity := self.find_entity(side, iri)) is not None:
            return entity
        label, state = (
            (label or iri_to_id(iri), get_entity_state(iri, "missing")) if iri else ("any term", "none")
        )
        sql = "INSERT INTO entities VALUES (NULL, ?, ?, ?, 'unknown', ?, -1, ?)"
        return (
            self.connection.execute(sql, (side, iri, label, state, build_search_text(iri, [label]))).lastrowid
            or 0
        )

    def get_or_add_statement(self, graph_iris: GraphIris, cell: Correspondence) -> tuple[Statement, bool]:
        """Return the statement that `cell` asserts or denies, and whether `cell` is target first."""
        source, target, relation, is_reversed = graph_iris.orient_cell(cell)
        labels = (cell.source_label, cell.target_label)[:: -1 if is_reversed else 1]
        entities = self.get_or_add_entity(0, source, labels[0]), self.get_or_add_entity(1, target, labels[1])
        return Statement(*entities, relation), is_reversed

    def set_pair(self, statement: Statement, **columns: object) -> None:
        """Update `columns` of the pair, inserting it as "unscored" if it has no row."""
        self.query(
            f"""INSERT INTO pairs (source, target, relation, standing, kind, vanished)
            SELECT s.id, t.id, :relation, 'unscored', iif(s.kind = 'unknown', t.kind, s.kind),
                s.state IN {VANISHED_STATES} OR t.state IN {VANISHED_STATES}
            FROM entities s, entities t WHERE s.id = :source AND t.id = :target ON CONFLICT DO NOTHING""",
            **statement._asdict(),
        )
        assignments = ", ".join(f"{name} = :{name}" for name in columns)
        self.query(
            f"UPDATE pairs SET {assignments} WHERE {STATEMENT_CONDITION}", **statement._asdict(), **columns
        )

    def get_term(self, entity: int) -> Term:
        row = self.query("SELECT iri, label, kind, state FROM entities WHERE id = :id", id=entity).fetchone()
        return Term(*row)

    def get_category(self, entity: int) -> int:
        """Return the category within which `entity` is matched, or -1 if it is excluded from matching."""
        return int(self.query("SELECT family FROM entities WHERE id = :id", id=entity).fetchone()[0])

    def select_pairs(self, clauses: str, **values: object) -> Iterator[tuple[Pair, sqlite3.Row]]:
        """Yield each pair selected by `clauses` (WHERE, ORDER BY, LIMIT) with its full row."""
        sql = f"""SELECT {_TERM_COLUMNS}, p.* FROM (SELECT *, {MATCHED} AS matched FROM pairs {clauses}) p
            CROSS JOIN entities s ON s.id = p.source CROSS JOIN entities t ON t.id = p.target"""
        for row in self.query(sql, **values):
            columns = {name: row[name] for name in ("relation", "confidence", "score", "standing", "verdict")}
            terms = Term(*row[:4]), Term(*row[4:8])
            yield Pair(*terms, **columns, matched=bool(row["matched"]), denied=bool(row["denied"])), row

    def get_pair(self, statement: Statement) -> tuple[Pair, sqlite3.Row | None]:
        """Return the pair for `statement`, and its row if it was scored, imported or decided."""
        for result in self.select_pairs(f"WHERE {STATEMENT_CONDITION}", **statement._asdict()):
            return result
        terms = self.get_term(statement.source), self.get_term(statement.target)
        return Pair(*terms, statement.relation, None, None, "unscored", None, False, False), None

    def find_counterpart(self, side: int, entity: int) -> Term | None:
        """Return the term matched with `entity`, preferring equivalence and then the highest confidence."""
        clauses = f"""WHERE {SIDES[side]} = :entity AND {MATCHED} AND NOT vanished
            ORDER BY relation != '=', confidence DESC LIMIT 1"""
        return next(((p.target, p.source)[side] for p, _ in self.select_pairs(clauses, entity=entity)), None)

    def find_best_candidate(self, side: int, entity: int) -> Statement | None:
        """Return the matched pair of `entity`, or else its best candidate that is not rejected or denied."""
        sql = f"""SELECT source, target, relation FROM pairs WHERE {SIDES[side]} = :entity AND NOT vanished
            AND ({MATCHED} OR verdict IS NULL AND NOT denied AND standing != 'forbidden'
                AND confidence NOT NULL)
            ORDER BY {MATCHED} DESC, confidence DESC LIMIT 1"""
        return next((Statement(*row) for row in self.query(sql, entity=entity)), None)


def get_entity_state(iri: str, default: str) -> str:
    """Return "built-in" for a term of a standard vocabulary such as OWL, otherwise `default`.

    Built-in terms may be excluded from matching or absent from a graph, but do not count as vanished.
    """
    return "built-in" if iri.startswith(BUILT_IN) else default


def statement_from_row(row: sqlite3.Row) -> Statement:
    return Statement(row["source"], row["target"], row["relation"])
