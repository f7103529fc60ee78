PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE log (
    source TEXT NOT NULL, target TEXT NOT NULL, step INTEGER NOT NULL,
    verdict TEXT CHECK (verdict IN ('accepted', 'rejected')), relation TEXT NOT NULL,
    source_label TEXT NOT NULL, target_label TEXT NOT NULL,
    decided TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    PRIMARY KEY (source, target, step)
) WITHOUT ROWID;
INSERT INTO "log" VALUES('http://a.example/Cat','http://b.example/Cat',1,'accepted','=','Cat','Cat','2027-01-02T15:20:33Z');
INSERT INTO "log" VALUES('http://a.example/Dog','http://b.example/Dog',2,'rejected','=','Dog','Dog','2027-01-02T15:20:33Z');
CREATE TABLE review (
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), files TEXT NOT NULL, run TEXT,
    threshold REAL
);
INSERT INTO "review" VALUES('2027-01-02T15:20:26Z','{"source": "source.file", "target": "target.file"}','run-1',NULL);
CREATE INDEX log_by_step ON log (step);
CREATE VIEW decisions AS
    SELECT source, target, max(step) AS step, verdict, relation, source_label, target_label, decided
    FROM log GROUP BY source, target;
COMMIT;
