PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE about (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "about" VALUES('graphs','[{"label": "source.file", "iri": null}, {"label": "target.file", "iri": null}]');
INSERT INTO "about" VALUES('threshold','0.5');
INSERT INTO "about" VALUES('floor','0.1');
INSERT INTO "about" VALUES('metadata','{"curie_map": {}, "mapping_tool": "RobINT", "mapping_tool_version": "0.1.0", "comment": "Settings: method=roberta-int effort=balanced cache=False"}');
INSERT INTO "about" VALUES('notes','[]');
CREATE TABLE attributes (entity INTEGER, attribute INTEGER, text TEXT);
INSERT INTO "attributes" VALUES(0,12,'It purrs.');
INSERT INTO "attributes" VALUES(14,26,'It purrs.');
CREATE TABLE edges (
    head INTEGER, relation INTEGER, tail INTEGER, PRIMARY KEY (head, relation, tail)
) WITHOUT ROWID;
INSERT INTO "edges" VALUES(0,7,2);
INSERT INTO "edges" VALUES(1,7,2);
INSERT INTO "edges" VALUES(14,21,16);
INSERT INTO "edges" VALUES(15,21,16);
CREATE TABLE entities (
    id INTEGER PRIMARY KEY, side INTEGER NOT NULL, iri TEXT NOT NULL, label TEXT NOT NULL,
    kind TEXT NOT NULL, state TEXT NOT NULL, family INTEGER NOT NULL, words TEXT NOT NULL
);
INSERT INTO "entities" VALUES(0,0,'http://a.example/Cat','Cat','class','present',0,'cat
cat
http://a.example/cat');
INSERT INTO "entities" VALUES(1,0,'http://a.example/Dog','Dog','class','present',0,'dog
dog
http://a.example/dog');
INSERT INTO "entities" VALUES(2,0,'http://a.example/Pet','Pet','class','present',0,'pet
pet
http://a.example/pet');
INSERT INTO "entities" VALUES(7,0,'http://www.w3.org/2000/01/rdf-schema#subClassOf','subClassOf','rdf-property','deprecated',-1,'subclassof
http://www.w3.org/2000/01/rdf-schema#subclassof');
INSERT INTO "entities" VALUES(12,0,'http://www.w3.org/2004/02/skos/core#definition','definition','instance','deprecated',-1,'definition
http://www.w3.org/2004/02/skos/core#definition');
INSERT INTO "entities" VALUES(14,1,'http://b.example/Cat','Cat','class','present',0,'cat
cat
http://b.example/cat');
INSERT INTO "entities" VALUES(15,1,'http://b.example/Dog','Dog','class','present',0,'dog
dog
http://b.example/dog');
INSERT INTO "entities" VALUES(16,1,'http://b.example/Pet','Pet','class','present',0,'pet
pet
http://b.example/pet');
INSERT INTO "entities" VALUES(21,1,'http://www.w3.org/2000/01/rdf-schema#subClassOf','subClassOf','rdf-property','deprecated',-1,'subclassof
http://www.w3.org/2000/01/rdf-schema#subclassof');
INSERT INTO "entities" VALUES(26,1,'http://www.w3.org/2004/02/skos/core#definition','definition','instance','deprecated',-1,'definition
http://www.w3.org/2004/02/skos/core#definition');
CREATE TABLE names (entity INTEGER, origin TEXT, text TEXT, language TEXT);
INSERT INTO "names" VALUES(0,'local name','Cat','');
INSERT INTO "names" VALUES(1,'local name','Dog','');
INSERT INTO "names" VALUES(2,'local name','Pet','');
INSERT INTO "names" VALUES(14,'local name','Cat','');
INSERT INTO "names" VALUES(15,'local name','Dog','');
INSERT INTO "names" VALUES(16,'local name','Pet','');
CREATE TABLE pairs (
    source INTEGER NOT NULL, target INTEGER NOT NULL, relation TEXT NOT NULL DEFAULT '=',
    standing TEXT NOT NULL, confidence REAL, score REAL,
    listed INTEGER NOT NULL DEFAULT 0, eligible INTEGER NOT NULL DEFAULT 0, doubt INTEGER NOT NULL DEFAULT 0,
    kind TEXT NOT NULL, vanished INTEGER NOT NULL DEFAULT 0, verdict TEXT,
    views TEXT, shares TEXT, clash TEXT, provenance TEXT
);
INSERT INTO "pairs" VALUES(0,14,'=','scored',0.9978,9.97821092605590820312e-01,1,1,4978,'class',0,'accepted','{"name":1,"lexical":1,"structure":0.494,"values":0.78}','{"name":12.5,"lexical":12.5,"crowding":0,"structure":3.71,"values":1.95,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(0,15,'=','scored',8.39864878798835e-06,8.39864878798835e-06,0,0,0,'class',0,NULL,'{"name":0.487,"lexical":0.365,"structure":0.494,"values":0}','{"name":6.09,"lexical":4.57,"crowding":3.22,"structure":3.71,"values":0,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(0,16,'=','scored',4.02648356612189672887e-06,4.02648356612189672887e-06,0,0,0,'class',0,NULL,'{"name":0.623,"lexical":0.627,"structure":0,"values":0}','{"name":7.78,"lexical":7.84,"crowding":3.2,"structure":-0.599,"values":0,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(1,14,'=','scored',8.39864878798835e-06,8.39864878798835e-06,0,0,0,'class',0,NULL,'{"name":0.487,"lexical":0.365,"structure":0.494,"values":0}','{"name":6.09,"lexical":4.57,"crowding":3.22,"structure":3.71,"values":0,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(1,15,'=','scored',0.9943,9.94250535964965820312e-01,1,1,4943,'class',0,'rejected','{"name":1,"lexical":1,"structure":0.494,"values":0}','{"name":12.5,"lexical":12.5,"crowding":0,"structure":3.71,"values":0,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(1,16,'=','scored',3.76585630874615162611e-05,3.76585630874615162611e-05,0,0,0,'class',0,NULL,'{"name":0.704,"lexical":0.755,"structure":0,"values":0}','{"name":8.8,"lexical":9.43,"crowding":3.11,"structure":-0.599,"values":0,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(2,14,'=','scored',4.02648356612189672887e-06,4.02648356612189672887e-06,0,0,0,'class',0,NULL,'{"name":0.623,"lexical":0.627,"structure":0,"values":0}','{"name":7.78,"lexical":7.84,"crowding":3.2,"structure":-0.599,"values":0,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(2,15,'=','scored',3.76585630874615162611e-05,3.76585630874615162611e-05,0,0,0,'class',0,NULL,'{"name":0.704,"lexical":0.755,"structure":0,"values":0}','{"name":8.8,"lexical":9.43,"crowding":3.11,"structure":-0.599,"values":0,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(2,16,'=','scored',0.998,9.97990846633911132812e-01,1,1,4980,'class',0,NULL,'{"name":1,"lexical":1,"structure":0.776,"values":0}','{"name":12.5,"lexical":12.5,"crowding":0,"structure":5.82,"values":0,"bar":-18.4}',NULL,NULL);
CREATE UNIQUE INDEX entity_by_iri ON entities (side, iri);
CREATE INDEX entity_by_label ON entities (side, label COLLATE NOCASE);
CREATE INDEX name_by_entity ON names (entity);
CREATE INDEX attribute_by_entity ON attributes (entity);
CREATE INDEX edge_by_tail ON edges (tail);
CREATE UNIQUE INDEX pair_by_source ON pairs (source, target);
CREATE INDEX pair_by_target ON pairs (target);
CREATE INDEX pair_by_doubt ON pairs (
    doubt, source, target, confidence, listed, eligible, verdict, kind, vanished, standing
) WHERE (listed OR verdict IS NOT NULL);
COMMIT;
