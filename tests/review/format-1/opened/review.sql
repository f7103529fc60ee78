PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE log (
    source TEXT NOT NULL, target TEXT NOT NULL, step INTEGER NOT NULL,
    verdict TEXT CHECK (verdict IN ('accepted', 'rejected')), relation TEXT NOT NULL,
    source_label TEXT NOT NULL, target_label TEXT NOT NULL,
    decided TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    PRIMARY KEY (source, target, step)
) WITHOUT ROWID;
INSERT INTO "log" VALUES('http://a.example/Bird','http://b.example/Horse',0,'accepted','?','Bird','Horse','2027-01-05T17:27:13Z');
INSERT INTO "log" VALUES('http://a.example/Dog','http://b.example/Pet',1,'rejected','<','Dog','Pet','2027-01-05T17:27:13Z');
INSERT INTO "log" VALUES('http://a.example/Fish','http://b.example/Fish',2,'accepted','?','Fish','Fish','2027-01-05T17:27:13Z');
INSERT INTO "log" VALUES('http://a.example/Horse','',0,'rejected','=','Horse','','2027-01-05T17:27:13Z');
INSERT INTO "log" VALUES('http://a.example/Pet','http://b.example/Dog',4,'accepted','%','Pet','Dog','2027-01-05T17:27:14Z');
INSERT INTO "log" VALUES('http://a.example/Pet','http://b.example/Pet',3,'accepted','=','Pet','Pet','2027-01-05T17:27:13Z');
CREATE TABLE review (
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), files TEXT NOT NULL, run TEXT,
    threshold REAL
);
INSERT INTO "review" VALUES('2027-01-05T17:27:13Z','{"source": "source.file", "target": "target.file", "alignment": "alignment.file"}','run-1',NULL);
CREATE INDEX log_by_step ON log (step);
CREATE VIEW decisions AS
    SELECT source, target, max(step) AS step, verdict, relation, source_label, target_label, decided
    FROM log GROUP BY source, target;
COMMIT;
