PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE about (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "about" VALUES('graphs','[{"label": "source.file", "iri": null}, {"label": "target.file", "iri": null}]');
INSERT INTO "about" VALUES('threshold','0.5');
INSERT INTO "about" VALUES('floor','0.1');
INSERT INTO "about" VALUES('metadata','{"curie_map": {}, "mapping_tool": "RobINT", "mapping_tool_version": "0.1.0", "comment": "Settings: method=roberta-int effort=balanced cache=False"}');
INSERT INTO "about" VALUES('notes','["seeds left out, because they name an entity that the graphs lack: 1, such as http://a.example/Kelp = http://b.example/Kelp"]');
CREATE TABLE attributes (entity INTEGER, attribute INTEGER, text TEXT);
CREATE TABLE edges (
    head INTEGER, relation INTEGER, tail INTEGER, PRIMARY KEY (head, relation, tail)
) WITHOUT ROWID;
INSERT INTO "edges" VALUES(2,14,5);
INSERT INTO "edges" VALUES(18,22,20);
CREATE TABLE entities (
    id INTEGER PRIMARY KEY, side INTEGER NOT NULL, iri TEXT NOT NULL, label TEXT NOT NULL,
    kind TEXT NOT NULL, state TEXT NOT NULL, family INTEGER NOT NULL, words TEXT NOT NULL
);
INSERT INTO "entities" VALUES(0,0,'http://a.example/Fern','Fougère','class','present',0,'fougère
fern
fern
http://a.example/fern');
INSERT INTO "entities" VALUES(1,0,'http://www.w3.org/2002/07/owl#Class','Class','class','deprecated',-1,'class
http://www.w3.org/2002/07/owl#class');
INSERT INTO "entities" VALUES(2,0,'http://a.example/Coral','Coral','class','present',0,'coral
coral
http://a.example/coral');
INSERT INTO "entities" VALUES(3,0,'http://a.example/Kelp','Kelp','class','present',0,'kelp
kelp
http://a.example/kelp');
INSERT INTO "entities" VALUES(4,0,'http://a.example/Moss','Moss','class','present',0,'moss
moss
http://a.example/moss');
INSERT INTO "entities" VALUES(5,0,'http://a.example/Plant','Plant','class','present',0,'plant
plant
http://a.example/plant');
INSERT INTO "entities" VALUES(6,0,'http://www.w3.org/2004/02/skos/core#definition','definition','instance','deprecated',-1,'definition
http://www.w3.org/2004/02/skos/core#definition');
INSERT INTO "entities" VALUES(7,0,'http://www.w3.org/2002/07/owl#disjointWith','disjointWith','instance','deprecated',-1,'disjointwith
http://www.w3.org/2002/07/owl#disjointwith');
INSERT INTO "entities" VALUES(8,0,'http://www.w3.org/2000/01/rdf-schema#domain','domain','instance','deprecated',-1,'domain
http://www.w3.org/2000/01/rdf-schema#domain');
INSERT INTO "entities" VALUES(9,0,'http://www.w3.org/2002/07/owl#equivalentClass','equivalentClass','instance','deprecated',-1,'equivalentclass
http://www.w3.org/2002/07/owl#equivalentclass');
INSERT INTO "entities" VALUES(10,0,'http://www.w3.org/2002/07/owl#inverseOf','inverseOf','instance','deprecated',-1,'inverseof
http://www.w3.org/2002/07/owl#inverseof');
INSERT INTO "entities" VALUES(11,0,'http://www.w3.org/2000/01/rdf-schema#label','label','rdf-property','deprecated',-1,'label
http://www.w3.org/2000/01/rdf-schema#label');
INSERT INTO "entities" VALUES(12,0,'http://www.w3.org/2000/01/rdf-schema#range','range','instance','deprecated',-1,'range
http://www.w3.org/2000/01/rdf-schema#range');
INSERT INTO "entities" VALUES(13,0,'http://www.w3.org/2004/02/skos/core#related','related','instance','deprecated',-1,'related
http://www.w3.org/2004/02/skos/core#related');
INSERT INTO "entities" VALUES(14,0,'http://www.w3.org/2000/01/rdf-schema#subClassOf','subClassOf','rdf-property','deprecated',-1,'subclassof
http://www.w3.org/2000/01/rdf-schema#subclassof');
INSERT INTO "entities" VALUES(15,0,'http://www.w3.org/1999/02/22-rdf-syntax-ns#type','type','rdf-property','deprecated',-1,'type
http://www.w3.org/1999/02/22-rdf-syntax-ns#type');
INSERT INTO "entities" VALUES(16,1,'http://b.example/Fern','Fougère','class','present',0,'fougère
fern
fern
http://b.example/fern');
INSERT INTO "entities" VALUES(17,1,'http://www.w3.org/2002/07/owl#Class','Class','class','deprecated',-1,'class
http://www.w3.org/2002/07/owl#class');
INSERT INTO "entities" VALUES(18,1,'http://b.example/Coral','Coral','class','present',0,'coral
coral
http://b.example/coral');
INSERT INTO "entities" VALUES(19,1,'http://b.example/Moss','Moss','class','present',0,'moss
moss
http://b.example/moss');
INSERT INTO "entities" VALUES(20,1,'http://b.example/Plant','Plant','class','present',0,'plant
plant
http://b.example/plant');
INSERT INTO "entities" VALUES(21,1,'http://www.w3.org/2004/02/skos/core#definition','definition','instance','deprecated',-1,'definition
http://www.w3.org/2004/02/skos/core#definition');
INSERT INTO "entities" VALUES(22,1,'http://www.w3.org/2002/07/owl#disjointWith','disjointWith','rdf-property','deprecated',-1,'disjointwith
http://www.w3.org/2002/07/owl#disjointwith');
INSERT INTO "entities" VALUES(23,1,'http://www.w3.org/2000/01/rdf-schema#domain','domain','instance','deprecated',-1,'domain
http://www.w3.org/2000/01/rdf-schema#domain');
INSERT INTO "entities" VALUES(24,1,'http://www.w3.org/2002/07/owl#equivalentClass','equivalentClass','instance','deprecated',-1,'equivalentclass
http://www.w3.org/2002/07/owl#equivalentclass');
INSERT INTO "entities" VALUES(25,1,'http://www.w3.org/2002/07/owl#inverseOf','inverseOf','instance','deprecated',-1,'inverseof
http://www.w3.org/2002/07/owl#inverseof');
INSERT INTO "entities" VALUES(26,1,'http://www.w3.org/2000/01/rdf-schema#label','label','rdf-property','deprecated',-1,'label
http://www.w3.org/2000/01/rdf-schema#label');
INSERT INTO "entities" VALUES(27,1,'http://www.w3.org/2000/01/rdf-schema#range','range','instance','deprecated',-1,'range
http://www.w3.org/2000/01/rdf-schema#range');
INSERT INTO "entities" VALUES(28,1,'http://www.w3.org/2004/02/skos/core#related','related','instance','deprecated',-1,'related
http://www.w3.org/2004/02/skos/core#related');
INSERT INTO "entities" VALUES(29,1,'http://www.w3.org/2000/01/rdf-schema#subClassOf','subClassOf','instance','deprecated',-1,'subclassof
http://www.w3.org/2000/01/rdf-schema#subclassof');
INSERT INTO "entities" VALUES(30,1,'http://www.w3.org/1999/02/22-rdf-syntax-ns#type','type','rdf-property','deprecated',-1,'type
http://www.w3.org/1999/02/22-rdf-syntax-ns#type');
INSERT INTO "entities" VALUES(31,1,'http://b.example/Kelp','Kelp','unknown','missing',-1,'kelp
http://b.example/kelp');
CREATE TABLE names (entity INTEGER, origin TEXT, text TEXT, language TEXT);
INSERT INTO "names" VALUES(0,'label','Fougère','');
INSERT INTO "names" VALUES(0,'local name','Fern','');
INSERT INTO "names" VALUES(1,'local name','Class','');
INSERT INTO "names" VALUES(2,'local name','Coral','');
INSERT INTO "names" VALUES(3,'local name','Kelp','');
INSERT INTO "names" VALUES(4,'local name','Moss','');
INSERT INTO "names" VALUES(5,'local name','Plant','');
INSERT INTO "names" VALUES(6,'local name','definition','');
INSERT INTO "names" VALUES(7,'local name','disjointWith','');
INSERT INTO "names" VALUES(8,'local name','domain','');
INSERT INTO "names" VALUES(9,'local name','equivalentClass','');
INSERT INTO "names" VALUES(10,'local name','inverseOf','');
INSERT INTO "names" VALUES(11,'local name','label','');
INSERT INTO "names" VALUES(12,'local name','range','');
INSERT INTO "names" VALUES(13,'local name','related','');
INSERT INTO "names" VALUES(14,'local name','subClassOf','');
INSERT INTO "names" VALUES(15,'local name','type','');
INSERT INTO "names" VALUES(16,'label','Fougère','');
INSERT INTO "names" VALUES(16,'local name','Fern','');
INSERT INTO "names" VALUES(17,'local name','Class','');
INSERT INTO "names" VALUES(18,'local name','Coral','');
INSERT INTO "names" VALUES(19,'local name','Moss','');
INSERT INTO "names" VALUES(20,'local name','Plant','');
INSERT INTO "names" VALUES(21,'local name','definition','');
INSERT INTO "names" VALUES(22,'local name','disjointWith','');
INSERT INTO "names" VALUES(23,'local name','domain','');
INSERT INTO "names" VALUES(24,'local name','equivalentClass','');
INSERT INTO "names" VALUES(25,'local name','inverseOf','');
INSERT INTO "names" VALUES(26,'local name','label','');
INSERT INTO "names" VALUES(27,'local name','range','');
INSERT INTO "names" VALUES(28,'local name','related','');
INSERT INTO "names" VALUES(29,'local name','subClassOf','');
INSERT INTO "names" VALUES(30,'local name','type','');
CREATE TABLE pairs (
    source INTEGER NOT NULL, target INTEGER NOT NULL, relation TEXT NOT NULL DEFAULT '=',
    standing TEXT NOT NULL, confidence REAL, score REAL,
    listed INTEGER NOT NULL DEFAULT 0, eligible INTEGER NOT NULL DEFAULT 0, doubt INTEGER NOT NULL DEFAULT 0,
    kind TEXT NOT NULL, vanished INTEGER NOT NULL DEFAULT 0, verdict TEXT,
    views TEXT, shares TEXT, clash TEXT, provenance TEXT
);
INSERT INTO "pairs" VALUES(0,16,'=','scored',0.9504,0.9504430890083313,1,1,4504,'class',0,NULL,'{"name":1,"lexical":1}','{"name":12.5,"lexical":12.5,"crowding":0,"bar":-19}',NULL,NULL);
INSERT INTO "pairs" VALUES(0,18,'=','scored',2.8060510885552503e-05,2.8060510885552503e-05,0,0,0,'class',0,NULL,'{"name":0.306,"lexical":0.211}','{"name":3.82,"lexical":2.64,"crowding":3.53,"bar":-19}',NULL,NULL);
INSERT INTO "pairs" VALUES(0,19,'=','scored',0.010888576507568359,0.010888576507568359,0,0,0,'class',0,NULL,'{"name":0.462,"lexical":0.524}','{"name":5.77,"lexical":6.55,"crowding":3.62,"bar":-19}',NULL,NULL);
INSERT INTO "pairs" VALUES(2,16,'=','scored',2.73946479865117e-05,2.73946479865117e-05,0,0,0,'class',0,NULL,'{"name":0.306,"lexical":0.211}','{"name":3.82,"lexical":2.64,"crowding":3.48,"bar":-19}',NULL,NULL);
INSERT INTO "pairs" VALUES(2,18,'=','repaired',0.95253574848175049,0.95253574848175049,1,0,2000,'class',0,NULL,'{"name":1,"lexical":1}','{"name":12.5,"lexical":12.5,"crowding":0,"bar":-19}','{"class": "Coral", "with": [["Plant", "Plant"]]}',NULL);
INSERT INTO "pairs" VALUES(2,19,'=','scored',0.00019234998035244644,0.00019234998035244644,0,0,0,'class',0,NULL,'{"name":0.245,"lexical":0.0903}','{"name":3.06,"lexical":1.13,"crowding":3.7,"bar":-19}',NULL,NULL);
INSERT INTO "pairs" VALUES(3,16,'=','scored',3.42596358677838e-05,3.42596358677838e-05,0,0,0,'class',0,NULL,'{"name":0.0549,"lexical":0}','{"name":0.686,"lexical":0,"crowding":3.71,"bar":-19}',NULL,NULL);
INSERT INTO "pairs" VALUES(3,18,'=','scored',8.2026883319485933e-05,8.2026883319485933e-05,0,0,0,'class',0,NULL,'{"name":0.188,"lexical":0}','{"name":2.35,"lexical":0,"crowding":3.84,"bar":-19}',NULL,NULL);
INSERT INTO "pairs" VALUES(3,19,'=','scored',0.0010806621285155416,0.0010806621285155416,0,0,0,'class',0,NULL,'{"name":0.114,"lexical":0}','{"name":1.42,"lexical":0,"crowding":3.92,"bar":-19}',NULL,NULL);
INSERT INTO "pairs" VALUES(4,16,'=','scored',0.01080551091581583,0.01080551091581583,0,0,0,'class',0,NULL,'{"name":0.462,"lexical":0.524}','{"name":5.77,"lexical":6.55,"crowding":3.6,"bar":-19}',NULL,NULL);
INSERT INTO "pairs" VALUES(4,18,'=','scored',0.00019550554861780256,0.00019550554861780256,0,0,0,'class',0,NULL,'{"name":0.245,"lexical":0.0903}','{"name":3.06,"lexical":1.13,"crowding":3.73,"bar":-19}',NULL,NULL);
INSERT INTO "pairs" VALUES(5,20,'=','repaired',0.96350699663162231,0.96350699663162231,1,0,2000,'class',0,'accepted','{"name":1,"lexical":1}','{"name":12.5,"lexical":12.5,"crowding":0,"bar":-18.5}','{"class": "Coral", "with": [["Coral", "Coral"]]}',NULL);
INSERT INTO "pairs" VALUES(1,17,'=','shared',NULL,NULL,0,0,0,'class',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(6,21,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(7,22,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(8,23,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(9,24,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(10,25,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(11,26,'=','shared',NULL,NULL,0,0,0,'rdf-property',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(12,27,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(13,28,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(14,29,'=','shared',NULL,NULL,0,0,0,'rdf-property',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(15,30,'=','shared',NULL,NULL,0,0,0,'rdf-property',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(4,19,'=','scored',0.9635,0.96350401639938355,1,1,4635,'class',0,'rejected','{"name":1,"lexical":1}','{"name":12.5,"lexical":12.5,"crowding":0,"bar":-18.5}',NULL,NULL);
INSERT INTO "pairs" VALUES(3,31,'=','unscored',NULL,NULL,0,0,0,'class',1,'accepted',NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(5,16,'=','scored',0.0001171185213024728,0.0001171185213024728,0,0,0,'class',0,NULL,'{"name":0.402,"lexical":0.404}','{"name":5.02,"lexical":5.05,"crowding":3.37,"bar":-18.5}',NULL,NULL);
INSERT INTO "pairs" VALUES(5,18,'=','scored',5.1460224312904757e-06,5.1460224312904757e-06,0,0,0,'class',0,NULL,'{"name":0.232,"lexical":0.0634}','{"name":2.9,"lexical":0.793,"crowding":3.51,"bar":-18.5}',NULL,NULL);
INSERT INTO "pairs" VALUES(5,19,'=','scored',1.0998550351359881e-05,1.0998550351359881e-05,0,0,0,'class',0,NULL,'{"name":0.276,"lexical":0.152}','{"name":3.45,"lexical":1.91,"crowding":3.36,"bar":-18.5}',NULL,NULL);
INSERT INTO "pairs" VALUES(0,20,'=','scored',0.0001171185213024728,0.0001171185213024728,0,0,0,'class',0,NULL,'{"name":0.402,"lexical":0.404}','{"name":5.02,"lexical":5.05,"crowding":3.37,"bar":-18.5}',NULL,NULL);
INSERT INTO "pairs" VALUES(2,20,'=','scored',5.1895094657083973e-06,5.1895094657083973e-06,0,0,0,'class',0,NULL,'{"name":0.232,"lexical":0.0648}','{"name":2.9,"lexical":0.81,"crowding":3.51,"bar":-18.5}',NULL,NULL);
INSERT INTO "pairs" VALUES(3,20,'=','scored',1.4321952903628699e-06,1.4321952903628699e-06,0,0,0,'class',0,NULL,'{"name":0.0734,"lexical":0}','{"name":0.917,"lexical":0,"crowding":3.72,"bar":-18.5}',NULL,NULL);
INSERT INTO "pairs" VALUES(4,20,'=','scored',1.0998550351359881e-05,1.0998550351359881e-05,0,0,0,'class',0,NULL,'{"name":0.276,"lexical":0.152}','{"name":3.45,"lexical":1.91,"crowding":3.36,"bar":-18.5}',NULL,NULL);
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
