PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE about (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "about" VALUES('graphs','[{"label": "coast.obo", "iri": "http://purl.obolibrary.org/obo/coast.owl"}, {"label": "marine.obo", "iri": "http://purl.obolibrary.org/obo/marine.owl"}]');
INSERT INTO "about" VALUES('threshold','0.5');
INSERT INTO "about" VALUES('floor','0.1');
INSERT INTO "about" VALUES('metadata','{"curie_map": {}, "mapping_tool": "RobINT", "mapping_tool_version": "0.1.0", "comment": "Settings: method=roberta-int effort=balanced cache=False"}');
INSERT INTO "about" VALUES('notes','[]');
CREATE TABLE attributes (entity INTEGER, attribute INTEGER, text TEXT);
CREATE TABLE edges (
    head INTEGER, relation INTEGER, tail INTEGER, PRIMARY KEY (head, relation, tail)
) WITHOUT ROWID;
CREATE TABLE entities (
    id INTEGER PRIMARY KEY, side INTEGER NOT NULL, iri TEXT NOT NULL, label TEXT NOT NULL,
    kind TEXT NOT NULL, state TEXT NOT NULL, family INTEGER NOT NULL, words TEXT NOT NULL
);
INSERT INTO "entities" VALUES(0,0,'http://purl.obolibrary.org/obo/COAST_grey_seal','grey seal','class','present',0,'grey seal
coast_grey_seal
coast grey seal
http://purl.obolibrary.org/obo/coast_grey_seal');
INSERT INTO "entities" VALUES(1,0,'http://purl.obolibrary.org/obo/COAST_harbour_porpoise','harbour porpoise','class','present',0,'harbour porpoise
coast_harbour_porpoise
coast harbour porpoise
http://purl.obolibrary.org/obo/coast_harbour_porpoise');
INSERT INTO "entities" VALUES(2,0,'http://purl.obolibrary.org/obo/COAST_sea_otter','sea otter','class','present',0,'sea otter
coast_sea_otter
coast sea otter
http://purl.obolibrary.org/obo/coast_sea_otter');
INSERT INTO "entities" VALUES(3,0,'http://www.w3.org/2002/07/owl#Class','Class','class','deprecated',-1,'class
http://www.w3.org/2002/07/owl#class');
INSERT INTO "entities" VALUES(4,0,'http://www.w3.org/2002/07/owl#Ontology','Ontology','class','deprecated',-1,'ontology
http://www.w3.org/2002/07/owl#ontology');
INSERT INTO "entities" VALUES(5,0,'http://www.w3.org/2004/02/skos/core#definition','definition','instance','deprecated',-1,'definition
http://www.w3.org/2004/02/skos/core#definition');
INSERT INTO "entities" VALUES(6,0,'http://www.w3.org/2002/07/owl#disjointWith','disjointWith','instance','deprecated',-1,'disjointwith
http://www.w3.org/2002/07/owl#disjointwith');
INSERT INTO "entities" VALUES(7,0,'http://www.w3.org/2000/01/rdf-schema#domain','domain','instance','deprecated',-1,'domain
http://www.w3.org/2000/01/rdf-schema#domain');
INSERT INTO "entities" VALUES(8,0,'http://www.w3.org/2002/07/owl#equivalentClass','equivalentClass','instance','deprecated',-1,'equivalentclass
http://www.w3.org/2002/07/owl#equivalentclass');
INSERT INTO "entities" VALUES(9,0,'http://www.w3.org/2002/07/owl#inverseOf','inverseOf','instance','deprecated',-1,'inverseof
http://www.w3.org/2002/07/owl#inverseof');
INSERT INTO "entities" VALUES(10,0,'http://www.w3.org/2000/01/rdf-schema#label','label','rdf-property','deprecated',-1,'label
http://www.w3.org/2000/01/rdf-schema#label');
INSERT INTO "entities" VALUES(11,0,'http://www.w3.org/2000/01/rdf-schema#range','range','instance','deprecated',-1,'range
http://www.w3.org/2000/01/rdf-schema#range');
INSERT INTO "entities" VALUES(12,0,'http://www.w3.org/2004/02/skos/core#related','related','instance','deprecated',-1,'related
http://www.w3.org/2004/02/skos/core#related');
INSERT INTO "entities" VALUES(13,0,'http://www.w3.org/2000/01/rdf-schema#subClassOf','subClassOf','instance','deprecated',-1,'subclassof
http://www.w3.org/2000/01/rdf-schema#subclassof');
INSERT INTO "entities" VALUES(14,0,'http://www.w3.org/1999/02/22-rdf-syntax-ns#type','type','rdf-property','deprecated',-1,'type
http://www.w3.org/1999/02/22-rdf-syntax-ns#type');
INSERT INTO "entities" VALUES(15,1,'http://purl.obolibrary.org/obo/MARINE_grey_seal','grey seal','class','present',0,'grey seal
marine_grey_seal
marine grey seal
http://purl.obolibrary.org/obo/marine_grey_seal');
INSERT INTO "entities" VALUES(16,1,'http://purl.obolibrary.org/obo/MARINE_harbour_porpoise','harbour porpoise','class','present',0,'harbour porpoise
marine_harbour_porpoise
marine harbour porpoise
http://purl.obolibrary.org/obo/marine_harbour_porpoise');
INSERT INTO "entities" VALUES(17,1,'http://purl.obolibrary.org/obo/MARINE_sea_otter','sea otter','class','present',0,'sea otter
marine_sea_otter
marine sea otter
http://purl.obolibrary.org/obo/marine_sea_otter');
INSERT INTO "entities" VALUES(18,1,'http://www.w3.org/2002/07/owl#Class','Class','class','deprecated',-1,'class
http://www.w3.org/2002/07/owl#class');
INSERT INTO "entities" VALUES(19,1,'http://www.w3.org/2002/07/owl#Ontology','Ontology','class','deprecated',-1,'ontology
http://www.w3.org/2002/07/owl#ontology');
INSERT INTO "entities" VALUES(20,1,'http://www.w3.org/2004/02/skos/core#definition','definition','instance','deprecated',-1,'definition
http://www.w3.org/2004/02/skos/core#definition');
INSERT INTO "entities" VALUES(21,1,'http://www.w3.org/2002/07/owl#disjointWith','disjointWith','instance','deprecated',-1,'disjointwith
http://www.w3.org/2002/07/owl#disjointwith');
INSERT INTO "entities" VALUES(22,1,'http://www.w3.org/2000/01/rdf-schema#domain','domain','instance','deprecated',-1,'domain
http://www.w3.org/2000/01/rdf-schema#domain');
INSERT INTO "entities" VALUES(23,1,'http://www.w3.org/2002/07/owl#equivalentClass','equivalentClass','instance','deprecated',-1,'equivalentclass
http://www.w3.org/2002/07/owl#equivalentclass');
INSERT INTO "entities" VALUES(24,1,'http://www.w3.org/2002/07/owl#inverseOf','inverseOf','instance','deprecated',-1,'inverseof
http://www.w3.org/2002/07/owl#inverseof');
INSERT INTO "entities" VALUES(25,1,'http://www.w3.org/2000/01/rdf-schema#label','label','rdf-property','deprecated',-1,'label
http://www.w3.org/2000/01/rdf-schema#label');
INSERT INTO "entities" VALUES(26,1,'http://www.w3.org/2000/01/rdf-schema#range','range','instance','deprecated',-1,'range
http://www.w3.org/2000/01/rdf-schema#range');
INSERT INTO "entities" VALUES(27,1,'http://www.w3.org/2004/02/skos/core#related','related','instance','deprecated',-1,'related
http://www.w3.org/2004/02/skos/core#related');
INSERT INTO "entities" VALUES(28,1,'http://www.w3.org/2000/01/rdf-schema#subClassOf','subClassOf','instance','deprecated',-1,'subclassof
http://www.w3.org/2000/01/rdf-schema#subclassof');
INSERT INTO "entities" VALUES(29,1,'http://www.w3.org/1999/02/22-rdf-syntax-ns#type','type','rdf-property','deprecated',-1,'type
http://www.w3.org/1999/02/22-rdf-syntax-ns#type');
CREATE TABLE names (entity INTEGER, origin TEXT, text TEXT, language TEXT);
INSERT INTO "names" VALUES(0,'label','grey seal','');
INSERT INTO "names" VALUES(0,'local name','COAST_grey_seal','');
INSERT INTO "names" VALUES(1,'label','harbour porpoise','');
INSERT INTO "names" VALUES(1,'local name','COAST_harbour_porpoise','');
INSERT INTO "names" VALUES(2,'label','sea otter','');
INSERT INTO "names" VALUES(2,'local name','COAST_sea_otter','');
INSERT INTO "names" VALUES(3,'local name','Class','');
INSERT INTO "names" VALUES(4,'local name','Ontology','');
INSERT INTO "names" VALUES(5,'local name','definition','');
INSERT INTO "names" VALUES(6,'local name','disjointWith','');
INSERT INTO "names" VALUES(7,'local name','domain','');
INSERT INTO "names" VALUES(8,'local name','equivalentClass','');
INSERT INTO "names" VALUES(9,'local name','inverseOf','');
INSERT INTO "names" VALUES(10,'local name','label','');
INSERT INTO "names" VALUES(11,'local name','range','');
INSERT INTO "names" VALUES(12,'local name','related','');
INSERT INTO "names" VALUES(13,'local name','subClassOf','');
INSERT INTO "names" VALUES(14,'local name','type','');
INSERT INTO "names" VALUES(15,'label','grey seal','');
INSERT INTO "names" VALUES(15,'local name','MARINE_grey_seal','');
INSERT INTO "names" VALUES(16,'label','harbour porpoise','');
INSERT INTO "names" VALUES(16,'local name','MARINE_harbour_porpoise','');
INSERT INTO "names" VALUES(17,'label','sea otter','');
INSERT INTO "names" VALUES(17,'local name','MARINE_sea_otter','');
INSERT INTO "names" VALUES(18,'local name','Class','');
INSERT INTO "names" VALUES(19,'local name','Ontology','');
INSERT INTO "names" VALUES(20,'local name','definition','');
INSERT INTO "names" VALUES(21,'local name','disjointWith','');
INSERT INTO "names" VALUES(22,'local name','domain','');
INSERT INTO "names" VALUES(23,'local name','equivalentClass','');
INSERT INTO "names" VALUES(24,'local name','inverseOf','');
INSERT INTO "names" VALUES(25,'local name','label','');
INSERT INTO "names" VALUES(26,'local name','range','');
INSERT INTO "names" VALUES(27,'local name','related','');
INSERT INTO "names" VALUES(28,'local name','subClassOf','');
INSERT INTO "names" VALUES(29,'local name','type','');
CREATE TABLE pairs (
    source INTEGER NOT NULL, target INTEGER NOT NULL, relation TEXT NOT NULL DEFAULT '=',
    standing TEXT NOT NULL, confidence REAL, score REAL,
    listed INTEGER NOT NULL DEFAULT 0, eligible INTEGER NOT NULL DEFAULT 0, doubt INTEGER NOT NULL DEFAULT 0,
    kind TEXT NOT NULL, vanished INTEGER NOT NULL DEFAULT 0, verdict TEXT,
    views TEXT, shares TEXT, clash TEXT, provenance TEXT
);
INSERT INTO "pairs" VALUES(0,15,'=','scored',0.9598,0.95977616310119629,1,1,4598,'class',0,'accepted','{"name":1,"lexical":1}','{"name":12.5,"lexical":12.5,"crowding":0,"bar":-18.7}',NULL,NULL);
INSERT INTO "pairs" VALUES(0,16,'=','scored',0.00012343740672804415,0.00012343740672804415,0,0,0,'class',0,NULL,'{"name":0.476,"lexical":0.373}','{"name":5.95,"lexical":4.66,"crowding":2.74,"bar":-18.7}',NULL,NULL);
INSERT INTO "pairs" VALUES(0,17,'=','scored',0.00029015529435127974,0.00029015529435127974,0,0,0,'class',0,NULL,'{"name":0.497,"lexical":0.508}','{"name":6.21,"lexical":6.35,"crowding":2.49,"bar":-18.7}',NULL,NULL);
INSERT INTO "pairs" VALUES(1,15,'=','scored',6.8459550675470382e-05,6.8459550675470382e-05,0,0,0,'class',0,NULL,'{"name":0.451,"lexical":0.292}','{"name":5.64,"lexical":3.65,"crowding":2.88,"bar":-18.7}',NULL,NULL);
INSERT INTO "pairs" VALUES(1,16,'=','scored',0.9598,0.95977753400802612,1,1,4598,'class',0,'accepted','{"name":1,"lexical":1}','{"name":12.5,"lexical":12.5,"crowding":0,"bar":-18.7}',NULL,NULL);
INSERT INTO "pairs" VALUES(1,17,'=','scored',0.00015683483798056841,0.00015683483798056841,0,0,0,'class',0,NULL,'{"name":0.44,"lexical":0.447}','{"name":5.5,"lexical":5.58,"crowding":2.75,"bar":-18.7}',NULL,NULL);
INSERT INTO "pairs" VALUES(2,15,'=','scored',0.00027026314637623727,0.00027026314637623727,0,0,0,'class',0,NULL,'{"name":0.479,"lexical":0.508}','{"name":5.99,"lexical":6.35,"crowding":2.58,"bar":-18.7}',NULL,NULL);
INSERT INTO "pairs" VALUES(2,16,'=','scored',0.00019951727881561965,0.00019951727881561965,0,0,0,'class',0,NULL,'{"name":0.461,"lexical":0.469}','{"name":5.76,"lexical":5.86,"crowding":2.69,"bar":-18.7}',NULL,NULL);
INSERT INTO "pairs" VALUES(2,17,'=','scored',0.9598,0.95977616310119629,1,1,4598,'class',0,'rejected','{"name":1,"lexical":1}','{"name":12.5,"lexical":12.5,"crowding":0,"bar":-18.7}',NULL,NULL);
INSERT INTO "pairs" VALUES(3,18,'=','shared',NULL,NULL,0,0,0,'class',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(4,19,'=','shared',NULL,NULL,0,0,0,'class',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(5,20,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(6,21,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(7,22,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(8,23,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(9,24,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(10,25,'=','shared',NULL,NULL,0,0,0,'rdf-property',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(11,26,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(12,27,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(13,28,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(14,29,'=','shared',NULL,NULL,0,0,0,'rdf-property',1,NULL,NULL,NULL,NULL,NULL);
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
