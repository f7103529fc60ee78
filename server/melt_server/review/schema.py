"""The tables of a review. docs/review.md describes each column."""

VERSION = 2
REVIEW_FILE, EVIDENCE_FILE = "review.sqlite", "dossier.sqlite"

TABLES = f"""
PRAGMA user_version = {VERSION};
CREATE TABLE review (
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), files TEXT NOT NULL, title TEXT, run TEXT,
    threshold REAL, revision INTEGER NOT NULL DEFAULT 0, matched_at INTEGER NOT NULL DEFAULT 0,
    moved_at INTEGER NOT NULL DEFAULT 0, failure TEXT
);
CREATE TABLE log (
    source TEXT NOT NULL, target TEXT NOT NULL, relation TEXT NOT NULL, step INTEGER NOT NULL,
    verdict TEXT CHECK (verdict IN ('accepted', 'rejected')),
    source_label TEXT NOT NULL, target_label TEXT NOT NULL,
    decided TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), tab TEXT,
    PRIMARY KEY (source, target, relation, step)
) WITHOUT ROWID;
CREATE INDEX log_by_step ON log (step);
CREATE VIEW decisions AS
    SELECT source, target, max(step) AS step, verdict, relation, source_label, target_label, decided
    FROM log GROUP BY source, target, relation;
"""
