PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE log (
    source TEXT NOT NULL, target TEXT NOT NULL, relation TEXT NOT NULL, step INTEGER NOT NULL,
    verdict TEXT CHECK (verdict IN ('accepted', 'rejected')),
    source_label TEXT NOT NULL, target_label TEXT NOT NULL,
    decided TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), tab TEXT,
    PRIMARY KEY (source, target, relation, step)
) WITHOUT ROWID;
INSERT INTO "log" VALUES('http://a.example/Alga','http://b.example/Alga','=',3,'accepted','Alga','Alga','2027-01-10T08:03:53Z','1-1');
INSERT INTO "log" VALUES('http://a.example/Fern','http://b.example/Fern','=',7,'accepted','Fougère','Fougère','2027-01-10T08:03:54Z','1-1');
INSERT INTO "log" VALUES('http://a.example/Fern','http://b.example/Fern','=',8,NULL,'Fougère','Fougère','2027-01-10T08:03:55Z','1-1');
INSERT INTO "log" VALUES('http://a.example/Moss','http://b.example/Moss','=',4,'rejected','Moss','Moss','2027-01-10T08:03:53Z','1-1');
INSERT INTO "log" VALUES('http://a.example/Moss','http://b.example/Plant','<',4,'accepted','Moss','Plant','2027-01-10T08:03:53Z','1-1');
INSERT INTO "log" VALUES('http://a.example/Plant','http://b.example/Plant','=',2,'accepted','Plant','Plant','2027-01-10T08:03:53Z','1-1');
CREATE TABLE review (
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), files TEXT NOT NULL, title TEXT, run TEXT,
    threshold REAL, revision INTEGER NOT NULL DEFAULT 0, matched_at INTEGER NOT NULL DEFAULT 0,
    moved_at INTEGER NOT NULL DEFAULT 0, failure TEXT
);
INSERT INTO "review" VALUES('2027-01-10T08:03:45Z','{"source": "a.ttl", "target": "b.ttl"}','a.ttl (a.example) ↔ b.ttl (b.example)','run-1',0.3,8,6,5,NULL);
CREATE INDEX log_by_step ON log (step);
CREATE VIEW decisions AS
    SELECT source, target, max(step) AS step, verdict, relation, source_label, target_label, decided
    FROM log GROUP BY source, target, relation;
COMMIT;
