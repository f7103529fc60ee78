PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE about (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "about" VALUES('graphs','[{"label": "source.file", "iri": null}, {"label": "target.file", "iri": null}]');
INSERT INTO "about" VALUES('threshold','0');
INSERT INTO "about" VALUES('floor','0');
INSERT INTO "about" VALUES('opened','true');
INSERT INTO "about" VALUES('metadata','{"curie_map": {"a": "http://a.example/", "b": "http://b.example/", "people": "https://example.org/people/"}, "mapping_set_id": "https://example.org/pets", "license": "https://creativecommons.org/publicdomain/zero/1.0/"}');
INSERT INTO "about" VALUES('notes','["cells that repeat a pair, of which the most confident is kept: 1"]');
CREATE TABLE attributes (entity INTEGER, attribute INTEGER, text TEXT);
CREATE TABLE edges (
    head INTEGER, relation INTEGER, tail INTEGER, PRIMARY KEY (head, relation, tail)
) WITHOUT ROWID;
CREATE TABLE entities (
    id INTEGER PRIMARY KEY, side INTEGER NOT NULL, iri TEXT NOT NULL, label TEXT NOT NULL,
    kind TEXT NOT NULL, state TEXT NOT NULL, family INTEGER NOT NULL, words TEXT NOT NULL
);
INSERT INTO "entities" VALUES(0,0,'http://a.example/Bird','Bird','class','present',0,'bird
bird
http://a.example/bird');
INSERT INTO "entities" VALUES(1,0,'http://a.example/Cat','Cat','class','present',0,'cat
cat
http://a.example/cat');
INSERT INTO "entities" VALUES(2,0,'http://www.w3.org/2002/07/owl#Class','Class','class','deprecated',-1,'class
http://www.w3.org/2002/07/owl#class');
INSERT INTO "entities" VALUES(3,0,'http://a.example/Dog','Dog','class','present',0,'dog
dog
http://a.example/dog');
INSERT INTO "entities" VALUES(4,0,'http://a.example/Fish','Fish','class','present',0,'fish
fish
http://a.example/fish');
INSERT INTO "entities" VALUES(5,0,'http://a.example/Horse','Horse','class','present',0,'horse
horse
http://a.example/horse');
INSERT INTO "entities" VALUES(6,0,'http://a.example/Pet','Pet','class','present',0,'pet
pet
http://a.example/pet');
INSERT INTO "entities" VALUES(7,0,'http://www.w3.org/2004/02/skos/core#definition','definition','instance','deprecated',-1,'definition
http://www.w3.org/2004/02/skos/core#definition');
INSERT INTO "entities" VALUES(8,0,'http://www.w3.org/2002/07/owl#disjointWith','disjointWith','instance','deprecated',-1,'disjointwith
http://www.w3.org/2002/07/owl#disjointwith');
INSERT INTO "entities" VALUES(9,0,'http://www.w3.org/2000/01/rdf-schema#domain','domain','instance','deprecated',-1,'domain
http://www.w3.org/2000/01/rdf-schema#domain');
INSERT INTO "entities" VALUES(10,0,'http://www.w3.org/2002/07/owl#equivalentClass','equivalentClass','instance','deprecated',-1,'equivalentclass
http://www.w3.org/2002/07/owl#equivalentclass');
INSERT INTO "entities" VALUES(11,0,'http://www.w3.org/2002/07/owl#inverseOf','inverseOf','instance','deprecated',-1,'inverseof
http://www.w3.org/2002/07/owl#inverseof');
INSERT INTO "entities" VALUES(12,0,'http://www.w3.org/2000/01/rdf-schema#range','range','instance','deprecated',-1,'range
http://www.w3.org/2000/01/rdf-schema#range');
INSERT INTO "entities" VALUES(13,0,'http://www.w3.org/2004/02/skos/core#related','related','instance','deprecated',-1,'related
http://www.w3.org/2004/02/skos/core#related');
INSERT INTO "entities" VALUES(14,0,'http://www.w3.org/2000/01/rdf-schema#subClassOf','subClassOf','instance','deprecated',-1,'subclassof
http://www.w3.org/2000/01/rdf-schema#subclassof');
INSERT INTO "entities" VALUES(15,0,'http://www.w3.org/1999/02/22-rdf-syntax-ns#type','type','rdf-property','deprecated',-1,'type
http://www.w3.org/1999/02/22-rdf-syntax-ns#type');
INSERT INTO "entities" VALUES(16,1,'http://b.example/Bird','Bird','class','present',0,'bird
bird
http://b.example/bird');
INSERT INTO "entities" VALUES(17,1,'http://b.example/Cat','Cat','class','present',0,'cat
cat
http://b.example/cat');
INSERT INTO "entities" VALUES(18,1,'http://www.w3.org/2002/07/owl#Class','Class','class','deprecated',-1,'class
http://www.w3.org/2002/07/owl#class');
INSERT INTO "entities" VALUES(19,1,'http://b.example/Dog','Dog','class','present',0,'dog
dog
http://b.example/dog');
INSERT INTO "entities" VALUES(20,1,'http://b.example/Fish','Fish','class','present',0,'fish
fish
http://b.example/fish');
INSERT INTO "entities" VALUES(21,1,'http://b.example/Horse','Horse','class','present',0,'horse
horse
http://b.example/horse');
INSERT INTO "entities" VALUES(22,1,'http://b.example/Pet','Pet','class','present',0,'pet
pet
http://b.example/pet');
INSERT INTO "entities" VALUES(23,1,'http://www.w3.org/2004/02/skos/core#definition','definition','instance','deprecated',-1,'definition
http://www.w3.org/2004/02/skos/core#definition');
INSERT INTO "entities" VALUES(24,1,'http://www.w3.org/2002/07/owl#disjointWith','disjointWith','instance','deprecated',-1,'disjointwith
http://www.w3.org/2002/07/owl#disjointwith');
INSERT INTO "entities" VALUES(25,1,'http://www.w3.org/2000/01/rdf-schema#domain','domain','instance','deprecated',-1,'domain
http://www.w3.org/2000/01/rdf-schema#domain');
INSERT INTO "entities" VALUES(26,1,'http://www.w3.org/2002/07/owl#equivalentClass','equivalentClass','instance','deprecated',-1,'equivalentclass
http://www.w3.org/2002/07/owl#equivalentclass');
INSERT INTO "entities" VALUES(27,1,'http://www.w3.org/2002/07/owl#inverseOf','inverseOf','instance','deprecated',-1,'inverseof
http://www.w3.org/2002/07/owl#inverseof');
INSERT INTO "entities" VALUES(28,1,'http://www.w3.org/2000/01/rdf-schema#range','range','instance','deprecated',-1,'range
http://www.w3.org/2000/01/rdf-schema#range');
INSERT INTO "entities" VALUES(29,1,'http://www.w3.org/2004/02/skos/core#related','related','instance','deprecated',-1,'related
http://www.w3.org/2004/02/skos/core#related');
INSERT INTO "entities" VALUES(30,1,'http://www.w3.org/2000/01/rdf-schema#subClassOf','subClassOf','instance','deprecated',-1,'subclassof
http://www.w3.org/2000/01/rdf-schema#subclassof');
INSERT INTO "entities" VALUES(31,1,'http://www.w3.org/1999/02/22-rdf-syntax-ns#type','type','rdf-property','deprecated',-1,'type
http://www.w3.org/1999/02/22-rdf-syntax-ns#type');
INSERT INTO "entities" VALUES(32,1,'','','unknown','missing',-1,'
');
CREATE TABLE names (entity INTEGER, origin TEXT, text TEXT, language TEXT);
INSERT INTO "names" VALUES(0,'local name','Bird','');
INSERT INTO "names" VALUES(1,'local name','Cat','');
INSERT INTO "names" VALUES(2,'local name','Class','');
INSERT INTO "names" VALUES(3,'local name','Dog','');
INSERT INTO "names" VALUES(4,'local name','Fish','');
INSERT INTO "names" VALUES(5,'local name','Horse','');
INSERT INTO "names" VALUES(6,'local name','Pet','');
INSERT INTO "names" VALUES(7,'local name','definition','');
INSERT INTO "names" VALUES(8,'local name','disjointWith','');
INSERT INTO "names" VALUES(9,'local name','domain','');
INSERT INTO "names" VALUES(10,'local name','equivalentClass','');
INSERT INTO "names" VALUES(11,'local name','inverseOf','');
INSERT INTO "names" VALUES(12,'local name','range','');
INSERT INTO "names" VALUES(13,'local name','related','');
INSERT INTO "names" VALUES(14,'local name','subClassOf','');
INSERT INTO "names" VALUES(15,'local name','type','');
INSERT INTO "names" VALUES(16,'local name','Bird','');
INSERT INTO "names" VALUES(17,'local name','Cat','');
INSERT INTO "names" VALUES(18,'local name','Class','');
INSERT INTO "names" VALUES(19,'local name','Dog','');
INSERT INTO "names" VALUES(20,'local name','Fish','');
INSERT INTO "names" VALUES(21,'local name','Horse','');
INSERT INTO "names" VALUES(22,'local name','Pet','');
INSERT INTO "names" VALUES(23,'local name','definition','');
INSERT INTO "names" VALUES(24,'local name','disjointWith','');
INSERT INTO "names" VALUES(25,'local name','domain','');
INSERT INTO "names" VALUES(26,'local name','equivalentClass','');
INSERT INTO "names" VALUES(27,'local name','inverseOf','');
INSERT INTO "names" VALUES(28,'local name','range','');
INSERT INTO "names" VALUES(29,'local name','related','');
INSERT INTO "names" VALUES(30,'local name','subClassOf','');
INSERT INTO "names" VALUES(31,'local name','type','');
CREATE TABLE pairs (
    source INTEGER NOT NULL, target INTEGER NOT NULL, relation TEXT NOT NULL DEFAULT '=',
    standing TEXT NOT NULL, confidence REAL, score REAL,
    listed INTEGER NOT NULL DEFAULT 0, eligible INTEGER NOT NULL DEFAULT 0, doubt INTEGER NOT NULL DEFAULT 0,
    kind TEXT NOT NULL, vanished INTEGER NOT NULL DEFAULT 0, verdict TEXT,
    views TEXT, shares TEXT, clash TEXT, provenance TEXT
);
INSERT INTO "pairs" VALUES(0,16,'=','scored',0.96483540534973145,0.96483540534973145,0,0,4648,'class',0,NULL,'{"name":1,"lexical":1}','{"name":12.5,"lexical":12.5,"crowding":0,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(0,19,'=','scored',2.5834766347543337e-05,2.5834766347543337e-05,0,0,0,'class',0,NULL,'{"name":0.353,"lexical":0.307}','{"name":4.42,"lexical":3.83,"crowding":2.23,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(0,20,'=','scored',9.7505371741135605e-06,9.7505371741135605e-06,0,0,0,'class',0,NULL,'{"name":0.286,"lexical":0.172}','{"name":3.58,"lexical":2.15,"crowding":2.82,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(0,21,'?','opened',0.9,1.9662047634483315e-06,1,1,0,'class',0,'accepted','{"name":0.2,"lexical":0.00032}','{"name":2.5,"lexical":0.004,"crowding":2.84,"bar":-18.4}',NULL,'{"justification": "ManualMappingCuration", "extra": {"author_id": "people:1", "comment": "far apart", "predicate_id": "skos:closeMatch", "predicate_modifier": "Not"}}');
INSERT INTO "pairs" VALUES(0,22,'=','scored',3.376058884896338e-05,3.376058884896338e-05,0,0,0,'class',0,NULL,'{"name":0.361,"lexical":0.321}','{"name":4.51,"lexical":4.02,"crowding":2.49,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(1,17,'=','opened',0.9,0.96463990211486816,1,1,9646,'class',0,NULL,'{"name":1,"lexical":1}','{"name":12.5,"lexical":12.5,"crowding":0,"bar":-18.4}',NULL,'{"justification": "LexicalMatching", "extra": {"comment": "same word"}}');
INSERT INTO "pairs" VALUES(1,19,'=','scored',0.00024983490584418178,0.00024983490584418178,0,0,0,'class',0,NULL,'{"name":0.486,"lexical":0.573}','{"name":6.08,"lexical":7.16,"crowding":1.78,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(1,20,'=','scored',5.0577059482748155e-06,5.0577059482748155e-06,0,0,0,'class',0,NULL,'{"name":0.263,"lexical":0.126}','{"name":3.29,"lexical":1.58,"crowding":2.36,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(1,21,'=','scored',8.9009375869864016e-07,8.9009375869864016e-07,0,0,0,'class',0,NULL,'{"name":0.11,"lexical":0}','{"name":1.37,"lexical":0,"crowding":2.38,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(1,22,'=','scored',0.0027546393685042858,0.0027546393685042858,0,0,0,'class',0,NULL,'{"name":0.623,"lexical":0.8}','{"name":7.79,"lexical":10,"crowding":2.03,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(3,16,'=','scored',2.5834766347543337e-05,2.5834766347543337e-05,0,0,0,'class',0,NULL,'{"name":0.353,"lexical":0.307}','{"name":4.42,"lexical":3.83,"crowding":2.23,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(3,17,'=','scored',0.00024983490584418178,0.00024983490584418178,0,0,0,'class',0,NULL,'{"name":0.486,"lexical":0.573}','{"name":6.08,"lexical":7.16,"crowding":1.78,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(3,19,'=','opened',0.95,0.96439051628112793,1,1,9643,'class',0,NULL,'{"name":1,"lexical":1}','{"name":12.5,"lexical":12.5,"crowding":0,"bar":-18.4}',NULL,'{"justification": "LexicalMatching", "extra": {}}');
INSERT INTO "pairs" VALUES(3,21,'=','scored',6.4652876972104423e-06,6.4652876972104423e-06,0,0,0,'class',0,NULL,'{"name":0.281,"lexical":0.162}','{"name":3.51,"lexical":2.03,"crowding":2.18,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(3,22,'<','opened',0.7,0.0041730175726115704,1,1,41,'class',0,'rejected','{"name":0.706,"lexical":0.8}','{"name":8.82,"lexical":10,"crowding":1.82,"bar":-18.4}',NULL,'{"justification": "LexicalMatching", "extra": {}}');
INSERT INTO "pairs" VALUES(4,16,'=','scored',9.7505371741135605e-06,9.7505371741135605e-06,0,0,0,'class',0,NULL,'{"name":0.286,"lexical":0.172}','{"name":3.58,"lexical":2.15,"crowding":2.82,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(4,17,'=','scored',5.0577059482748155e-06,5.0577059482748155e-06,0,0,0,'class',0,NULL,'{"name":0.263,"lexical":0.126}','{"name":3.29,"lexical":1.58,"crowding":2.36,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(4,20,'?','opened',0.6,0.96483540534973145,1,1,9648,'class',0,'accepted','{"name":1,"lexical":1}','{"name":12.5,"lexical":12.5,"crowding":0,"bar":-18.4}',NULL,'{"justification": "LexicalMatching", "extra": {"predicate_id": "skos:closeMatch"}}');
INSERT INTO "pairs" VALUES(4,21,'=','scored',3.7673505630664295e-06,3.7673505630664295e-06,0,0,0,'class',0,NULL,'{"name":0.237,"lexical":0.0739}','{"name":2.96,"lexical":0.923,"crowding":2.76,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(4,22,'=','scored',1.5925401157801389e-06,1.5925401157801389e-06,0,0,0,'class',0,NULL,'{"name":0.2,"lexical":0}','{"name":2.5,"lexical":0,"crowding":2.41,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(5,16,'=','scored',1.9662047634483315e-06,1.9662047634483315e-06,0,0,0,'class',0,NULL,'{"name":0.2,"lexical":0.00032}','{"name":2.5,"lexical":0.004,"crowding":2.84,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(5,17,'=','scored',8.9009375869864016e-07,8.9009375869864016e-07,0,0,0,'class',0,NULL,'{"name":0.11,"lexical":0}','{"name":1.37,"lexical":0,"crowding":2.38,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(5,19,'=','scored',6.4652876972104423e-06,6.4652876972104423e-06,0,0,0,'class',0,NULL,'{"name":0.281,"lexical":0.162}','{"name":3.51,"lexical":2.03,"crowding":2.18,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(5,20,'=','scored',3.7673505630664295e-06,3.7673505630664295e-06,0,0,0,'class',0,NULL,'{"name":0.237,"lexical":0.0739}','{"name":2.96,"lexical":0.923,"crowding":2.76,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(5,21,'=','scored',0.96483540534973145,0.96483540534973145,0,0,4648,'class',0,NULL,'{"name":1,"lexical":1}','{"name":12.5,"lexical":12.5,"crowding":0,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(6,16,'=','scored',3.376058884896338e-05,3.376058884896338e-05,0,0,0,'class',0,NULL,'{"name":0.361,"lexical":0.321}','{"name":4.51,"lexical":4.02,"crowding":2.49,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(6,17,'=','scored',0.0027546393685042858,0.0027546393685042858,0,0,0,'class',0,NULL,'{"name":0.623,"lexical":0.8}','{"name":7.79,"lexical":10,"crowding":2.03,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(6,19,'%','opened',0.9,0.0041730175726115704,1,0,41,'class',0,'accepted','{"name":0.706,"lexical":0.8}','{"name":8.82,"lexical":10,"crowding":1.82,"bar":-18.4}',NULL,'{"justification": "LogicalReasoning", "extra": {}}');
INSERT INTO "pairs" VALUES(6,20,'=','scored',1.5925401157801389e-06,1.5925401157801389e-06,0,0,0,'class',0,NULL,'{"name":0.2,"lexical":0}','{"name":2.5,"lexical":0,"crowding":2.41,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(6,22,'=','scored',0.96420294046401978,0.96420294046401978,0,0,4641,'class',0,'accepted','{"name":1,"lexical":1}','{"name":12.5,"lexical":12.5,"crowding":0,"bar":-18.4}',NULL,NULL);
INSERT INTO "pairs" VALUES(2,18,'=','shared',NULL,NULL,0,0,0,'class',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(7,23,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(8,24,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(9,25,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(10,26,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(11,27,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(12,28,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(13,29,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(14,30,'=','shared',NULL,NULL,0,0,0,'instance',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(15,31,'=','shared',NULL,NULL,0,0,0,'rdf-property',1,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(5,32,'=','opened',1.0,NULL,1,0,0,'class',1,'rejected',NULL,NULL,NULL,'{"justification": "ManualMappingCuration", "extra": {"author_id": "people:1"}}');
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
