PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE log (
    source TEXT NOT NULL, target TEXT NOT NULL, relation TEXT NOT NULL, step INTEGER NOT NULL,
    verdict TEXT CHECK (verdict IN ('accepted', 'rejected')),
    source_label TEXT NOT NULL, target_label TEXT NOT NULL,
    decided TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), tab TEXT,
    PRIMARY KEY (source, target, relation, step)
) WITHOUT ROWID;
INSERT INTO "log" VALUES('http://relative.invalid/id/r4','http://example.org/plants/05','?',3,'rejected','courgettes / zucchini','shrub','2027-01-10T08:03:59Z','1-1');
INSERT INTO "log" VALUES('http://relative.invalid/id/r5','http://example.org/plants/09','=',2,'accepted','lavendar','lavender','2027-01-10T08:03:59Z','1-1');
CREATE TABLE review (
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), files TEXT NOT NULL, title TEXT, run TEXT,
    threshold REAL, revision INTEGER NOT NULL DEFAULT 0, matched_at INTEGER NOT NULL DEFAULT 0,
    moved_at INTEGER NOT NULL DEFAULT 0, failure TEXT
);
INSERT INTO "review" VALUES('2027-01-10T08:03:57Z','{"source": "requests.csv", "target": "plants.obo", "alignment": "annotation.tsv"}','requests.csv ↔ plants.obo','run-1',NULL,3,1,0,NULL);
CREATE INDEX log_by_step ON log (step);
CREATE VIEW decisions AS
    SELECT source, target, max(step) AS step, verdict, relation, source_label, target_label, decided
    FROM log GROUP BY source, target, relation;
COMMIT;
