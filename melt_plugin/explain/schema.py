"""The SQLite schema of an evidence store. docs/review.md describes each column."""

#: Stored reviews contain an evidence store, so any schema change needs a new version.
VERSION = 2

TABLES = f"""
PRAGMA user_version = {VERSION};
CREATE TABLE about (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE entities (
    id INTEGER PRIMARY KEY, side INTEGER NOT NULL, iri TEXT NOT NULL, label TEXT NOT NULL,
    kind TEXT NOT NULL, state TEXT NOT NULL, family INTEGER NOT NULL, words TEXT NOT NULL
);
CREATE TABLE names (entity INTEGER, origin TEXT, text TEXT, language TEXT);
CREATE TABLE attributes (entity INTEGER, attribute INTEGER, text TEXT);
CREATE TABLE edges (
    head INTEGER, relation INTEGER, tail INTEGER, PRIMARY KEY (head, relation, tail)
) WITHOUT ROWID;
CREATE TABLE vectors (
    side INTEGER, family INTEGER, first INTEGER, last INTEGER, owners BLOB, vectors BLOB
);
CREATE TABLE pairs (
    source INTEGER NOT NULL, target INTEGER NOT NULL, relation TEXT NOT NULL DEFAULT '=',
    standing TEXT NOT NULL, confidence REAL, score REAL,
    listed INTEGER NOT NULL DEFAULT 0, eligible INTEGER NOT NULL DEFAULT 0, doubt INTEGER NOT NULL DEFAULT 0,
    kind TEXT NOT NULL, vanished INTEGER NOT NULL DEFAULT 0, denied INTEGER NOT NULL DEFAULT 0,
    verdict TEXT, revision INTEGER NOT NULL DEFAULT 0, views TEXT, shares TEXT, clash TEXT
);
CREATE TABLE cells (
    place INTEGER PRIMARY KEY, source INTEGER NOT NULL, target INTEGER NOT NULL, relation TEXT NOT NULL,
    turned INTEGER NOT NULL, cell TEXT NOT NULL
);
"""

#: Selects one statement in `pairs` or `cells`.
STATEMENT_CONDITION = "source = :source AND target = :target AND relation = :relation"
#: The pairs shown to a reviewer. SQLite uses a partial index only if the query repeats its condition.
VISIBLE = "(listed OR verdict IS NOT NULL)"
#: The pairs in the alignment, for the review page, exports and reports alike. A verdict overrides both the
#: threshold and repair.
MATCHED = f"""({VISIBLE} AND (:vanished OR NOT vanished)
    AND coalesce(verdict = 'accepted', eligible AND confidence >= :threshold, 0))"""

#: Created after the rows are inserted, which is faster.
INDEXES = f"""
CREATE UNIQUE INDEX entity_by_iri ON entities (side, iri);
CREATE INDEX entity_by_label ON entities (side, label COLLATE NOCASE);
CREATE INDEX name_by_entity ON names (entity);
CREATE INDEX attribute_by_entity ON attributes (entity);
CREATE INDEX edge_by_tail ON edges (tail);
CREATE INDEX cell_by_pair ON cells (source, target, relation);
CREATE UNIQUE INDEX pair_by_source ON pairs (source, target, relation);
CREATE INDEX pair_by_target ON pairs (target);
CREATE INDEX pair_by_doubt ON pairs (
    doubt, source, target, relation, confidence, listed, eligible, verdict, kind, vanished, denied, standing
) WHERE {VISIBLE};
"""
