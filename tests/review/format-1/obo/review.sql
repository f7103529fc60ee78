PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE log (
    source TEXT NOT NULL, target TEXT NOT NULL, step INTEGER NOT NULL,
    verdict TEXT CHECK (verdict IN ('accepted', 'rejected')), relation TEXT NOT NULL,
    source_label TEXT NOT NULL, target_label TEXT NOT NULL,
    decided TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    PRIMARY KEY (source, target, step)
) WITHOUT ROWID;
INSERT INTO "log" VALUES('http://purl.obolibrary.org/obo/COAST_grey_seal','http://purl.obolibrary.org/obo/MARINE_grey_seal',1,'accepted','=','grey seal','grey seal','2027-01-10T08:04:17Z');
INSERT INTO "log" VALUES('http://purl.obolibrary.org/obo/COAST_harbour_porpoise','http://purl.obolibrary.org/obo/MARINE_harbour_porpoise',2,'accepted','=','harbour porpoise','harbour porpoise','2027-01-10T08:04:18Z');
INSERT INTO "log" VALUES('http://purl.obolibrary.org/obo/COAST_sea_otter','http://purl.obolibrary.org/obo/MARINE_sea_otter',3,'rejected','=','sea otter','sea otter','2027-01-10T08:04:18Z');
CREATE TABLE review (
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), files TEXT NOT NULL, run TEXT,
    threshold REAL
);
INSERT INTO "review" VALUES('2027-01-10T08:04:07Z','{"source": "coast.obo", "target": "marine.obo"}','run-1',NULL);
CREATE INDEX log_by_step ON log (step);
CREATE VIEW decisions AS
    SELECT source, target, max(step) AS step, verdict, relation, source_label, target_label, decided
    FROM log GROUP BY source, target;
COMMIT;
