PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE log (
    source TEXT NOT NULL, target TEXT NOT NULL, relation TEXT NOT NULL, step INTEGER NOT NULL,
    verdict TEXT CHECK (verdict IN ('accepted', 'rejected')),
    source_label TEXT NOT NULL, target_label TEXT NOT NULL,
    decided TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), tab TEXT,
    PRIMARY KEY (source, target, relation, step)
) WITHOUT ROWID;
INSERT INTO "log" VALUES('http://a.example/Bird','http://b.example/Horse','skos:closeMatch',0,'rejected','Bird','Horse','2027-01-10T08:03:56Z',NULL);
INSERT INTO "log" VALUES('http://a.example/Cat','http://b.example/Cat','=',0,'accepted','Cat','Cat','2027-01-10T08:03:56Z',NULL);
INSERT INTO "log" VALUES('http://a.example/Dog','http://b.example/Dog','=',2,'rejected','Dog','Dog','2027-01-10T08:03:56Z','1-1');
INSERT INTO "log" VALUES('http://a.example/Fish','http://b.example/Fish','skos:closeMatch',4,'accepted','Fish','Fish','2027-01-10T08:03:56Z','1-1');
INSERT INTO "log" VALUES('http://a.example/Horse','','=',0,'rejected','Horse','any term','2027-01-10T08:03:56Z',NULL);
INSERT INTO "log" VALUES('http://a.example/Pet','http://b.example/Pet','=',3,'accepted','Pet','Pet','2027-01-10T08:03:56Z','1-1');
CREATE TABLE review (
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), files TEXT NOT NULL, title TEXT, run TEXT,
    threshold REAL, revision INTEGER NOT NULL DEFAULT 0, matched_at INTEGER NOT NULL DEFAULT 0,
    moved_at INTEGER NOT NULL DEFAULT 0, failure TEXT
);
INSERT INTO "review" VALUES('2027-01-10T08:03:55Z','{"source": "a.ttl", "target": "b.ttl", "alignment": "theirs.sssom.tsv"}','a.ttl (a.example) ↔ b.ttl (b.example), no. 2','run-1',NULL,4,1,0,NULL);
CREATE INDEX log_by_step ON log (step);
CREATE VIEW decisions AS
    SELECT source, target, max(step) AS step, verdict, relation, source_label, target_label, decided
    FROM log GROUP BY source, target, relation;
COMMIT;
