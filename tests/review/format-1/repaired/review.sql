PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE log (
    source TEXT NOT NULL, target TEXT NOT NULL, step INTEGER NOT NULL,
    verdict TEXT CHECK (verdict IN ('accepted', 'rejected')), relation TEXT NOT NULL,
    source_label TEXT NOT NULL, target_label TEXT NOT NULL,
    decided TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    PRIMARY KEY (source, target, step)
) WITHOUT ROWID;
INSERT INTO "log" VALUES('http://a.example/Fern','http://b.example/Fern',4,'rejected','=','Fougère','Fougère','2027-01-05T17:27:11Z');
INSERT INTO "log" VALUES('http://a.example/Fern','http://b.example/Fern',5,NULL,'=','Fougère','Fougère','2027-01-05T17:27:11Z');
INSERT INTO "log" VALUES('http://a.example/Kelp','http://b.example/Kelp',2,'accepted','=','Kelp','Kelp','2027-01-05T17:27:11Z');
INSERT INTO "log" VALUES('http://a.example/Moss','http://b.example/Moss',3,'rejected','=','Moss','Moss','2027-01-05T17:27:11Z');
INSERT INTO "log" VALUES('http://a.example/Plant','http://b.example/Plant',1,'accepted','=','Plant','Plant','2027-01-05T17:27:11Z');
CREATE TABLE review (
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), files TEXT NOT NULL, run TEXT,
    threshold REAL
);
INSERT INTO "review" VALUES('2027-01-05T17:26:57Z','{"source": "source.file", "target": "target.file"}','run-1',0.3);
CREATE INDEX log_by_step ON log (step);
CREATE VIEW decisions AS
    SELECT source, target, max(step) AS step, verdict, relation, source_label, target_label, decided
    FROM log GROUP BY source, target;
COMMIT;
