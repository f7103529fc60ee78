PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE about (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "about" VALUES('graphs','[{"label": "requests.csv", "iri": null}, {"label": "plants.obo", "iri": "http://purl.obolibrary.org/obo/plants.owl"}]');
INSERT INTO "about" VALUES('subsumption','false');
INSERT INTO "about" VALUES('threshold','0');
INSERT INTO "about" VALUES('floor','0');
INSERT INTO "about" VALUES('heading','{"correspondences": [], "source_iri": null, "target_iri": null, "counts": {}, "metadata": {}, "format": "tsv", "markup": null, "identity": null}');
INSERT INTO "about" VALUES('opened','true');
INSERT INTO "about" VALUES('format','"tsv"');
INSERT INTO "about" VALUES('turned','false');
INSERT INTO "about" VALUES('files','{"source": "requests.csv", "target": "plants.obo", "alignment": "annotation.tsv"}');
INSERT INTO "about" VALUES('notes','[]');
CREATE TABLE attributes (entity INTEGER, attribute INTEGER, text TEXT);
CREATE TABLE cells (
    place INTEGER PRIMARY KEY, source INTEGER NOT NULL, target INTEGER NOT NULL, relation TEXT NOT NULL,
    turned INTEGER NOT NULL, cell TEXT NOT NULL
);
INSERT INTO "cells" VALUES(1,0,7,'=',0,'{"source": "http://relative.invalid/id/r1", "target": "http://example.org/plants/03", "confidence": 0.8916, "source_label": "Apple trees", "target_label": "apple tree", "extra": {"rank": "1"}}');
INSERT INTO "cells" VALUES(2,0,10,'<',0,'{"source": "http://relative.invalid/id/r1", "target": "http://example.org/plants/02", "relation": "<", "confidence": 0.0888, "source_label": "Apple trees", "target_label": "fruit tree", "extra": {"rank": "2"}}');
INSERT INTO "cells" VALUES(3,0,13,'?',0,'{"source": "http://relative.invalid/id/r1", "target": "http://example.org/plants/04", "relation": "?", "confidence": 0.0439, "source_label": "Apple trees", "target_label": "pear tree", "extra": {"rank": "3"}}');
INSERT INTO "cells" VALUES(4,1,7,'<',0,'{"source": "http://relative.invalid/id/r2", "target": "http://example.org/plants/03", "relation": "<", "confidence": 0.3819, "source_label": "dwarf apple tree", "target_label": "apple tree", "extra": {"rank": "1"}}');
INSERT INTO "cells" VALUES(5,1,10,'<',0,'{"source": "http://relative.invalid/id/r2", "target": "http://example.org/plants/02", "relation": "<", "confidence": 0.1067, "source_label": "dwarf apple tree", "target_label": "fruit tree", "extra": {"rank": "2"}}');
INSERT INTO "cells" VALUES(6,1,13,'?',0,'{"source": "http://relative.invalid/id/r2", "target": "http://example.org/plants/04", "relation": "?", "confidence": 0.065, "source_label": "dwarf apple tree", "target_label": "pear tree", "extra": {"rank": "3"}}');
INSERT INTO "cells" VALUES(7,2,15,'=',0,'{"source": "http://relative.invalid/id/r3", "target": "http://example.org/plants/06", "confidence": 0.9166, "source_label": "roses, unspecified", "target_label": "rose", "extra": {"rank": "1"}}');
INSERT INTO "cells" VALUES(8,2,9,'>',0,'{"source": "http://relative.invalid/id/r3", "target": "http://example.org/plants/08", "relation": ">", "confidence": 0.2556, "source_label": "roses, unspecified", "target_label": "climbing rose", "extra": {"rank": "2"}}');
INSERT INTO "cells" VALUES(9,2,14,'<',0,'{"source": "http://relative.invalid/id/r3", "target": "http://example.org/plants/01", "relation": "<", "confidence": 0.0168, "source_label": "roses, unspecified", "target_label": "plant", "extra": {"rank": "3"}}');
INSERT INTO "cells" VALUES(10,3,19,'=',0,'{"source": "http://relative.invalid/id/r4", "target": "http://example.org/plants/11", "confidence": 0.6319, "source_label": "courgettes / zucchini", "target_label": "zucchini", "extra": {"rank": "1"}}');
INSERT INTO "cells" VALUES(11,3,14,'<',0,'{"source": "http://relative.invalid/id/r4", "target": "http://example.org/plants/01", "relation": "<", "confidence": 0.016, "source_label": "courgettes / zucchini", "target_label": "plant", "extra": {"rank": "2"}}');
INSERT INTO "cells" VALUES(12,3,16,'?',0,'{"source": "http://relative.invalid/id/r4", "target": "http://example.org/plants/05", "relation": "?", "confidence": 0.0132, "source_label": "courgettes / zucchini", "target_label": "shrub", "extra": {"rank": "3"}}');
INSERT INTO "cells" VALUES(13,4,11,'=',0,'{"source": "http://relative.invalid/id/r5", "target": "http://example.org/plants/09", "confidence": 0.9676, "source_label": "lavendar", "target_label": "lavender", "extra": {"rank": "1"}}');
INSERT INTO "cells" VALUES(14,4,14,'<',0,'{"source": "http://relative.invalid/id/r5", "target": "http://example.org/plants/01", "relation": "<", "confidence": 0.0167, "source_label": "lavendar", "target_label": "plant", "extra": {"rank": "2"}}');
INSERT INTO "cells" VALUES(15,4,16,'<',0,'{"source": "http://relative.invalid/id/r5", "target": "http://example.org/plants/05", "relation": "<", "confidence": 0.0153, "source_label": "lavendar", "target_label": "shrub", "extra": {"rank": "3"}}');
INSERT INTO "cells" VALUES(16,5,8,'<',0,'{"source": "http://relative.invalid/id/r6", "target": "http://example.org/plants/07", "relation": "<", "confidence": 0.8025, "source_label": "Other climbing plants", "target_label": "climbing plant", "extra": {"rank": "1"}}');
INSERT INTO "cells" VALUES(17,5,14,'<',0,'{"source": "http://relative.invalid/id/r6", "target": "http://example.org/plants/01", "relation": "<", "confidence": 0.447, "source_label": "Other climbing plants", "target_label": "plant", "extra": {"rank": "2"}}');
INSERT INTO "cells" VALUES(18,5,9,'?',0,'{"source": "http://relative.invalid/id/r6", "target": "http://example.org/plants/08", "relation": "?", "confidence": 0.045, "source_label": "Other climbing plants", "target_label": "climbing rose", "extra": {"rank": "3"}}');
INSERT INTO "cells" VALUES(19,6,17,'=',0,'{"source": "http://relative.invalid/id/r7", "target": "http://example.org/plants/12", "confidence": 0.9265, "source_label": "love apple", "target_label": "tomato", "extra": {"rank": "1"}}');
INSERT INTO "cells" VALUES(20,6,7,'?',0,'{"source": "http://relative.invalid/id/r7", "target": "http://example.org/plants/03", "relation": "?", "confidence": 0.0571, "source_label": "love apple", "target_label": "apple tree", "extra": {"rank": "2"}}');
INSERT INTO "cells" VALUES(21,6,14,'<',0,'{"source": "http://relative.invalid/id/r7", "target": "http://example.org/plants/01", "relation": "<", "confidence": 0.0168, "source_label": "love apple", "target_label": "plant", "extra": {"rank": "3"}}');
CREATE TABLE edges (
    head INTEGER, relation INTEGER, tail INTEGER, PRIMARY KEY (head, relation, tail)
) WITHOUT ROWID;
INSERT INTO "edges" VALUES(9,33,8);
INSERT INTO "edges" VALUES(7,33,10);
INSERT INTO "edges" VALUES(13,33,10);
INSERT INTO "edges" VALUES(8,33,14);
INSERT INTO "edges" VALUES(10,33,14);
INSERT INTO "edges" VALUES(16,33,14);
INSERT INTO "edges" VALUES(18,33,14);
INSERT INTO "edges" VALUES(9,33,15);
INSERT INTO "edges" VALUES(11,33,16);
INSERT INTO "edges" VALUES(15,33,16);
INSERT INTO "edges" VALUES(17,33,18);
INSERT INTO "edges" VALUES(19,33,18);
CREATE TABLE entities (
    id INTEGER PRIMARY KEY, side INTEGER NOT NULL, iri TEXT NOT NULL, label TEXT NOT NULL,
    kind TEXT NOT NULL, state TEXT NOT NULL, family INTEGER NOT NULL, words TEXT NOT NULL
);
INSERT INTO "entities" VALUES(0,0,'http://relative.invalid/id/r1','Apple trees','class','present',0,'
r1
apple trees
apple trees
');
INSERT INTO "entities" VALUES(1,0,'http://relative.invalid/id/r2','dwarf apple tree','class','present',0,'
r2
dwarf apple tree
dwarf apple tree
');
INSERT INTO "entities" VALUES(2,0,'http://relative.invalid/id/r3','roses, unspecified','class','present',0,'
r3
roses, unspecified
roses, unspecified
');
INSERT INTO "entities" VALUES(3,0,'http://relative.invalid/id/r4','courgettes / zucchini','class','present',0,'
r4
courgettes / zucchini
courgettes / zucchini
');
INSERT INTO "entities" VALUES(4,0,'http://relative.invalid/id/r5','lavendar','class','present',0,'
r5
lavendar
lavendar
');
INSERT INTO "entities" VALUES(5,0,'http://relative.invalid/id/r6','Other climbing plants','class','present',0,'
r6
other climbing plants
other climbing plants
');
INSERT INTO "entities" VALUES(6,0,'http://relative.invalid/id/r7','love apple','class','present',0,'
r7
love apple
love apple
');
INSERT INTO "entities" VALUES(7,1,'http://example.org/plants/03','apple tree','class','present',0,'
03
apple tree
malus domestica
apple tree
');
INSERT INTO "entities" VALUES(8,1,'http://example.org/plants/07','climbing plant','class','present',0,'
07
climbing plant
climber
climbing plant
');
INSERT INTO "entities" VALUES(9,1,'http://example.org/plants/08','climbing rose','class','present',0,'
08
climbing rose
climbing rose
');
INSERT INTO "entities" VALUES(10,1,'http://example.org/plants/02','fruit tree','class','present',0,'
02
fruit tree
fruit tree
');
INSERT INTO "entities" VALUES(11,1,'http://example.org/plants/09','lavender','class','present',0,'
09
lavender
lavender
');
INSERT INTO "entities" VALUES(12,1,'http://example.org/plants/13','obsolete love apple','class','deprecated',-1,'
13
obsolete love apple
obsolete love apple
');
INSERT INTO "entities" VALUES(13,1,'http://example.org/plants/04','pear tree','class','present',0,'
04
pear tree
pear tree
');
INSERT INTO "entities" VALUES(14,1,'http://example.org/plants/01','plant','class','present',0,'
01
plant
plant
');
INSERT INTO "entities" VALUES(15,1,'http://example.org/plants/06','rose','class','present',0,'
06
rose
rose
');
INSERT INTO "entities" VALUES(16,1,'http://example.org/plants/05','shrub','class','present',0,'
05
shrub
shrub
');
INSERT INTO "entities" VALUES(17,1,'http://example.org/plants/12','tomato','class','present',0,'
12
tomato
tomato
');
INSERT INTO "entities" VALUES(18,1,'http://example.org/plants/10','vegetable','class','present',0,'
10
vegetable
vegetable
');
INSERT INTO "entities" VALUES(19,1,'http://example.org/plants/11','zucchini','class','present',0,'
11
zucchini
zucchini
');
INSERT INTO "entities" VALUES(20,1,'http://www.w3.org/2002/07/owl#AnnotationProperty','AnnotationProperty','class','built-in',-1,'
annotationproperty
annotationproperty
');
INSERT INTO "entities" VALUES(21,1,'http://www.w3.org/2002/07/owl#Class','Class','class','built-in',-1,'
class
class
');
INSERT INTO "entities" VALUES(22,1,'http://www.w3.org/2002/07/owl#Ontology','Ontology','class','built-in',-1,'
ontology
ontology
');
INSERT INTO "entities" VALUES(23,1,'http://www.w3.org/2004/02/skos/core#definition','definition','instance','built-in',-1,'
definition
definition
');
INSERT INTO "entities" VALUES(24,1,'http://www.w3.org/2002/07/owl#deprecated','deprecated','rdf-property','built-in',-1,'
deprecated
deprecated
');
INSERT INTO "entities" VALUES(25,1,'http://www.w3.org/2002/07/owl#disjointWith','disjointWith','instance','built-in',-1,'
disjointwith
disjointwith
');
INSERT INTO "entities" VALUES(26,1,'http://www.w3.org/2000/01/rdf-schema#domain','domain','instance','built-in',-1,'
domain
domain
');
INSERT INTO "entities" VALUES(27,1,'http://www.w3.org/2002/07/owl#equivalentClass','equivalentClass','instance','built-in',-1,'
equivalentclass
equivalentclass
');
INSERT INTO "entities" VALUES(28,1,'http://www.geneontology.org/formats/oboInOwl#hasExactSynonym','hasExactSynonym','rdf-property','built-in',-1,'
hasexactsynonym
hasexactsynonym
');
INSERT INTO "entities" VALUES(29,1,'http://www.w3.org/2002/07/owl#inverseOf','inverseOf','instance','built-in',-1,'
inverseof
inverseof
');
INSERT INTO "entities" VALUES(30,1,'http://www.w3.org/2000/01/rdf-schema#label','label','rdf-property','built-in',-1,'
label
label
');
INSERT INTO "entities" VALUES(31,1,'http://www.w3.org/2000/01/rdf-schema#range','range','instance','built-in',-1,'
range
range
');
INSERT INTO "entities" VALUES(32,1,'http://www.w3.org/2004/02/skos/core#related','related','instance','built-in',-1,'
related
related
');
INSERT INTO "entities" VALUES(33,1,'http://www.w3.org/2000/01/rdf-schema#subClassOf','subClassOf','rdf-property','built-in',-1,'
subclassof
subclassof
');
INSERT INTO "entities" VALUES(34,1,'http://www.w3.org/1999/02/22-rdf-syntax-ns#type','type','rdf-property','built-in',-1,'
type
type
');
INSERT INTO "entities" VALUES(35,1,'http://purl.obolibrary.org/obo/IAO_0100001','IAO_0100001','rdf-property','present',-1,'
iao 0100001
');
CREATE TABLE names (entity INTEGER, origin TEXT, text TEXT, language TEXT);
INSERT INTO "names" VALUES(0,'label','Apple trees','');
INSERT INTO "names" VALUES(1,'label','dwarf apple tree','');
INSERT INTO "names" VALUES(2,'label','roses, unspecified','');
INSERT INTO "names" VALUES(3,'label','courgettes / zucchini','');
INSERT INTO "names" VALUES(4,'label','lavendar','');
INSERT INTO "names" VALUES(5,'label','Other climbing plants','');
INSERT INTO "names" VALUES(6,'label','love apple','');
INSERT INTO "names" VALUES(7,'label','apple tree','');
INSERT INTO "names" VALUES(7,'exact synonym','Malus domestica','');
INSERT INTO "names" VALUES(8,'label','climbing plant','');
INSERT INTO "names" VALUES(8,'exact synonym','climber','');
INSERT INTO "names" VALUES(9,'label','climbing rose','');
INSERT INTO "names" VALUES(10,'label','fruit tree','');
INSERT INTO "names" VALUES(11,'label','lavender','');
INSERT INTO "names" VALUES(12,'label','obsolete love apple','');
INSERT INTO "names" VALUES(13,'label','pear tree','');
INSERT INTO "names" VALUES(14,'label','plant','');
INSERT INTO "names" VALUES(15,'label','rose','');
INSERT INTO "names" VALUES(16,'label','shrub','');
INSERT INTO "names" VALUES(17,'label','tomato','');
INSERT INTO "names" VALUES(18,'label','vegetable','');
INSERT INTO "names" VALUES(19,'label','zucchini','');
INSERT INTO "names" VALUES(20,'local name','AnnotationProperty','');
INSERT INTO "names" VALUES(21,'local name','Class','');
INSERT INTO "names" VALUES(22,'local name','Ontology','');
INSERT INTO "names" VALUES(23,'local name','definition','');
INSERT INTO "names" VALUES(24,'local name','deprecated','');
INSERT INTO "names" VALUES(25,'local name','disjointWith','');
INSERT INTO "names" VALUES(26,'local name','domain','');
INSERT INTO "names" VALUES(27,'local name','equivalentClass','');
INSERT INTO "names" VALUES(28,'local name','hasExactSynonym','');
INSERT INTO "names" VALUES(29,'local name','inverseOf','');
INSERT INTO "names" VALUES(30,'local name','label','');
INSERT INTO "names" VALUES(31,'local name','range','');
INSERT INTO "names" VALUES(32,'local name','related','');
INSERT INTO "names" VALUES(33,'local name','subClassOf','');
INSERT INTO "names" VALUES(34,'local name','type','');
CREATE TABLE pairs (
    source INTEGER NOT NULL, target INTEGER NOT NULL, relation TEXT NOT NULL DEFAULT '=',
    standing TEXT NOT NULL, confidence REAL, score REAL,
    listed INTEGER NOT NULL DEFAULT 0, eligible INTEGER NOT NULL DEFAULT 0, doubt INTEGER NOT NULL DEFAULT 0,
    kind TEXT NOT NULL, vanished INTEGER NOT NULL DEFAULT 0, denied INTEGER NOT NULL DEFAULT 0,
    verdict TEXT, revision INTEGER NOT NULL DEFAULT 0, views TEXT, shares TEXT, clash TEXT
);
INSERT INTO "pairs" VALUES(0,7,'=','opened',0.8916,0.92054730653762817,1,1,9205,'class',0,0,NULL,0,'{"name":1,"lexical":1,"sameness":null}','{"name":6.25,"lexical":6.25,"conflict":0,"leftover":0,"synonyms":0,"sameness":0,"crowding":0,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(0,8,'=','scored',0.00012197588512208313,0.00012197588512208313,0,0,0,'class',0,0,NULL,0,'{"name":0.286,"lexical":0.193,"sameness":null}','{"name":-2.68,"lexical":-3.83,"conflict":0,"leftover":-1,"synonyms":-0.52,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(0,9,'=','scored',2.4415734515059739e-05,2.4415734515059739e-05,0,0,0,'class',0,0,NULL,0,'{"name":0.167,"lexical":0,"sameness":null}','{"name":-4.16,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(0,10,'=','scored',6.9738038291689009e-05,6.9738038291689009e-05,0,0,0,'class',0,0,NULL,0,'{"name":0.184,"lexical":0.137,"sameness":null}','{"name":2.95,"lexical":0.594,"conflict":-12,"leftover":-0.828,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(0,11,'=','scored',8.5724750533699989e-06,8.5724750533699989e-06,0,0,0,'class',0,0,NULL,0,'{"name":0,"lexical":0,"sameness":null}','{"name":-6.25,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(0,13,'=','scored',5.6367967772530392e-05,5.6367967772530392e-05,0,0,0,'class',0,0,NULL,0,'{"name":0.159,"lexical":0.131,"sameness":null}','{"name":1.68,"lexical":0.324,"conflict":-10.9,"leftover":-0.868,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(0,14,'=','scored',0.0001884911471279338,0.0001884911471279338,0,0,0,'class',0,0,NULL,0,'{"name":0.235,"lexical":0.259,"sameness":null}','{"name":-3.32,"lexical":-3.01,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(0,15,'=','scored',1.8484201063984074e-05,1.8484201063984074e-05,0,0,0,'class',0,0,NULL,0,'{"name":0.122,"lexical":0,"sameness":null}','{"name":-4.72,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(0,16,'=','scored',0.00034455265267752111,0.00034455265267752111,0,0,0,'class',0,0,NULL,0,'{"name":0.303,"lexical":0.287,"sameness":null}','{"name":-2.46,"lexical":-2.66,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(0,17,'=','scored',4.4274661377130542e-06,4.4274661377130542e-06,0,0,0,'class',0,0,NULL,0,'{"name":0.163,"lexical":0,"sameness":null}','{"name":-4.21,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(0,18,'=','scored',2.7487441911944188e-05,2.7487441911944188e-05,0,0,0,'class',0,0,NULL,0,'{"name":0.186,"lexical":0,"sameness":null}','{"name":-3.93,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(0,19,'=','scored',8.7018714111763984e-05,8.7018714111763984e-05,0,0,0,'class',0,0,NULL,0,'{"name":0.295,"lexical":0.0757,"sameness":null}','{"name":-2.56,"lexical":-5.3,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(1,7,'=','scored',0.057990450412034988,0.057990450412034988,0,0,0,'class',0,0,NULL,0,'{"name":0.836,"lexical":0.699,"sameness":0.641}','{"name":4.2,"lexical":2.49,"conflict":0,"leftover":-1,"synonyms":-0.52,"sameness":0.468,"crowding":1.29,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(1,8,'=','scored',0.0010016541928052902,0.0010016541928052902,0,0,0,'class',0,0,NULL,0,'{"name":0.296,"lexical":0.14,"sameness":null}','{"name":-2.55,"lexical":-4.5,"conflict":0,"leftover":-1,"synonyms":-0.52,"sameness":0,"crowding":1.82,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(1,9,'=','scored',0.00025696819648146629,0.00025696819648146629,0,0,0,'class',0,0,NULL,0,'{"name":0.169,"lexical":0,"sameness":null}','{"name":-4.14,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.75,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(1,10,'=','scored',0.022056829184293747,0.022056829184293747,0,0,0,'class',0,0,NULL,0,'{"name":0.667,"lexical":0.41,"sameness":0.000247}','{"name":2.08,"lexical":-1.13,"conflict":0,"leftover":-0.975,"synonyms":0,"sameness":-2.49,"crowding":1.81,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(1,11,'=','scored',0.00010275908425683156,0.00010275908425683156,0,0,0,'class',0,0,NULL,0,'{"name":0.00524,"lexical":0,"sameness":null}','{"name":-6.18,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(1,13,'=','scored',0.01886432059109211,0.01886432059109211,0,0,0,'class',0,0,NULL,0,'{"name":0.678,"lexical":0.521,"sameness":0.032}','{"name":2.22,"lexical":0.264,"conflict":0,"leftover":-0.868,"synonyms":0,"sameness":-4.53,"crowding":1.89,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(1,14,'=','scored',0.00081719079753383994,0.00081719079753383994,0,0,0,'class',0,0,NULL,0,'{"name":0.18,"lexical":0.172,"sameness":null}','{"name":-4,"lexical":-4.1,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.78,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(1,15,'=','scored',0.00019527564290910959,0.00019527564290910959,0,0,0,'class',0,0,NULL,0,'{"name":0.107,"lexical":0,"sameness":null}','{"name":-4.91,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(1,16,'=','scored',0.0035544170532375574,0.0035544170532375574,0,0,0,'class',0,0,NULL,0,'{"name":0.323,"lexical":0.26,"sameness":null}','{"name":-2.22,"lexical":-3,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.84,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(1,17,'=','scored',4.705956598627381e-05,4.705956598627381e-05,0,0,0,'class',0,0,NULL,0,'{"name":0.154,"lexical":0,"sameness":null}','{"name":-4.33,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.91,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(1,18,'=','scored',0.00020740080799441785,0.00020740080799441785,0,0,0,'class',0,0,NULL,0,'{"name":0.12,"lexical":0,"sameness":null}','{"name":-4.76,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.94,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(1,19,'=','scored',0.00089984794612973929,0.00089984794612973929,0,0,0,'class',0,0,NULL,0,'{"name":0.291,"lexical":0.0622,"sameness":null}','{"name":-2.62,"lexical":-5.47,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(2,9,'=','scored',0.029513362795114517,0.029513362795114517,0,0,0,'class',0,0,NULL,0,'{"name":0.531,"lexical":0.441,"sameness":0.142}','{"name":0.391,"lexical":-0.743,"conflict":0,"leftover":-1,"synonyms":0,"sameness":-0.716,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(2,10,'=','scored',0.00023885189148131758,0.00023885189148131758,0,0,0,'class',0,0,NULL,0,'{"name":0.139,"lexical":0,"sameness":null}','{"name":-4.51,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(2,11,'=','scored',0.00094522722065448761,0.00094522722065448761,0,0,0,'class',0,0,NULL,0,'{"name":0.315,"lexical":0.0453,"sameness":null}','{"name":-2.32,"lexical":-5.68,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(2,13,'=','scored',0.00027094787219539285,0.00027094787219539285,0,0,0,'class',0,0,NULL,0,'{"name":0.159,"lexical":0,"sameness":null}','{"name":-4.26,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(2,14,'=','scored',0.00026049846201203764,0.00026049846201203764,0,0,0,'class',0,0,NULL,0,'{"name":0.153,"lexical":0,"sameness":null}','{"name":-4.34,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(2,15,'=','opened',0.9166,0.011965934187173843,1,1,119,'class',0,0,NULL,0,'{"name":0.627,"lexical":0.551,"sameness":0.0135}','{"name":1.58,"lexical":0.636,"conflict":0,"leftover":-1,"synonyms":0,"sameness":-5.13,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(2,16,'=','scored',0.00046172799193300307,0.00046172799193300307,0,0,0,'class',0,0,NULL,0,'{"name":0.245,"lexical":0,"sameness":null}','{"name":-3.19,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(3,7,'=','scored',1.4774093870073557e-05,1.4774093870073557e-05,0,0,0,'class',0,0,NULL,0,'{"name":0.135,"lexical":0.0513,"sameness":null}','{"name":-4.56,"lexical":-5.61,"conflict":0,"leftover":-1,"synonyms":-0.52,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(3,8,'=','scored',0.00023457602947019041,0.00023457602947019041,0,0,0,'class',0,0,NULL,0,'{"name":0.173,"lexical":0.0197,"sameness":null}','{"name":-4.09,"lexical":-6,"conflict":0,"leftover":-1,"synonyms":-0.52,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(3,14,'=','scored',0.00018475056276656687,0.00018475056276656687,0,0,0,'class',0,0,NULL,0,'{"name":0.0746,"lexical":0.0245,"sameness":null}','{"name":-5.32,"lexical":-5.94,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(3,16,'=','scored',0.00010220429976470768,0.00010220429976470768,0,0,0,'class',0,0,NULL,0,'{"name":0.00432,"lexical":0,"sameness":null}','{"name":-6.2,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(3,17,'=','scored',0.00072042702231556177,0.00072042702231556177,0,0,0,'class',0,0,NULL,0,'{"name":0.251,"lexical":0.335,"sameness":null}','{"name":-3.11,"lexical":-2.06,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(3,18,'=','scored',0.03340868279337883,0.03340868279337883,0,0,0,'class',0,0,NULL,0,'{"name":0.429,"lexical":0.507,"sameness":null}','{"name":-0.886,"lexical":0.0858,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(3,19,'=','opened',0.6319,0.10097729414701462,1,1,1009,'class',0,0,NULL,0,'{"name":0.757,"lexical":0.654,"sameness":0.0318}','{"name":3.21,"lexical":1.93,"conflict":0,"leftover":-1,"synonyms":0,"sameness":-3.59,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(4,7,'=','scored',7.0365567808039486e-05,7.0365567808039486e-05,0,0,0,'class',0,0,NULL,0,'{"name":0.281,"lexical":0.145,"sameness":null}','{"name":-2.74,"lexical":-4.44,"conflict":0,"leftover":-0.871,"synonyms":-0.52,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(4,11,'=','opened',0.9676,0.090040199458599091,1,1,900,'class',0,0,'accepted',2,'{"name":0.226,"lexical":0.786,"sameness":0.937}','{"name":-3.42,"lexical":3.57,"conflict":0,"leftover":-0.214,"synonyms":0,"sameness":0.353,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(4,14,'=','scored',0.0001341626193607226,0.0001341626193607226,0,0,0,'class',0,0,NULL,0,'{"name":0.0476,"lexical":0,"sameness":null}','{"name":-5.66,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(4,15,'=','scored',0.00021784330601803958,0.00021784330601803958,0,0,0,'class',0,0,NULL,0,'{"name":0.125,"lexical":0,"sameness":null}','{"name":-4.69,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(4,16,'=','scored',0.0014143134467303753,0.0014143134467303753,0,0,0,'class',0,0,NULL,0,'{"name":0.271,"lexical":0.142,"sameness":null}','{"name":-2.86,"lexical":-4.47,"conflict":0,"leftover":-0.858,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(4,19,'=','scored',0.00016464086365886033,0.00016464086365886033,0,0,0,'class',0,0,NULL,0,'{"name":0.0813,"lexical":0,"sameness":null}','{"name":-5.23,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(5,7,'=','scored',4.1642226278781891e-05,4.1642226278781891e-05,0,0,0,'class',0,0,NULL,0,'{"name":0.273,"lexical":0.14,"sameness":null}','{"name":-2.84,"lexical":-4.5,"conflict":0,"leftover":-1,"synonyms":-0.52,"sameness":0,"crowding":1.37,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(5,8,'=','scored',0.29953265190124512,0.29953265190124512,0,0,8536,'class',0,0,NULL,0,'{"name":0.916,"lexical":0.746,"sameness":0.0992}','{"name":5.2,"lexical":3.08,"conflict":0,"leftover":-1,"synonyms":-0.52,"sameness":-3.47,"crowding":1.89,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(5,9,'=','scored',0.025954136624932289,0.025954136624932289,0,0,0,'class',0,0,NULL,0,'{"name":0.579,"lexical":0.339,"sameness":null}','{"name":0.99,"lexical":-2.01,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.82,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(5,10,'=','scored',0.0025315796956419945,0.0025315796956419945,0,0,0,'class',0,0,NULL,0,'{"name":0.296,"lexical":0.241,"sameness":null}','{"name":-2.55,"lexical":-3.24,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.89,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(5,13,'=','scored',0.0016004720237106085,0.0016004720237106085,0,0,0,'class',0,0,NULL,0,'{"name":0.278,"lexical":0.179,"sameness":null}','{"name":-2.78,"lexical":-4.01,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(5,14,'=','scored',0.014560209587216377,0.014560209587216377,0,0,0,'class',0,0,NULL,0,'{"name":0.423,"lexical":0.49,"sameness":0.00569}','{"name":-0.968,"lexical":-0.121,"conflict":0,"leftover":-1,"synonyms":0,"sameness":-1.14,"crowding":1.85,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(5,16,'=','scored',0.0024057729169726372,0.0024057729169726372,0,0,0,'class',0,0,NULL,0,'{"name":0.272,"lexical":0.255,"sameness":null}','{"name":-2.86,"lexical":-3.06,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.91,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(5,17,'=','scored',0.00022180030646268278,0.00022180030646268278,0,0,0,'class',0,0,NULL,0,'{"name":0.236,"lexical":0.174,"sameness":null}','{"name":-3.3,"lexical":-4.07,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(5,18,'=','scored',0.0020959058310836554,0.0020959058310836554,0,0,0,'class',0,0,NULL,0,'{"name":0.288,"lexical":0.213,"sameness":null}','{"name":-2.66,"lexical":-3.59,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(5,19,'=','scored',0.00058320286916568875,0.00058320286916568875,0,0,0,'class',0,0,NULL,0,'{"name":0.277,"lexical":0.0198,"sameness":null}','{"name":-2.79,"lexical":-6,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(6,7,'=','scored',4.1656076064100489e-06,4.1656076064100489e-06,0,0,0,'class',0,0,NULL,0,'{"name":0.139,"lexical":0.112,"sameness":null}','{"name":0.723,"lexical":-0.626,"conflict":-9.45,"leftover":-1,"synonyms":-0.52,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(6,8,'=','scored',2.3566142772324383e-05,2.3566142772324383e-05,0,0,0,'class',0,0,NULL,0,'{"name":0.0929,"lexical":0,"sameness":null}','{"name":-5.09,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":-0.52,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(6,9,'=','scored',5.5892651289468631e-05,5.5892651289468631e-05,0,0,0,'class',0,0,NULL,0,'{"name":0.123,"lexical":0.0531,"sameness":null}','{"name":-4.71,"lexical":-5.59,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(6,10,'=','scored',0.00032770735560916364,0.00032770735560916364,0,0,0,'class',0,0,NULL,0,'{"name":0.367,"lexical":0.092,"sameness":null}','{"name":-1.66,"lexical":-5.1,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(6,11,'=','scored',1.8505999832996167e-05,1.8505999832996167e-05,0,0,0,'class',0,0,NULL,0,'{"name":0,"lexical":0,"sameness":null}','{"name":-6.25,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(6,13,'=','scored',0.00019672136113513261,0.00019672136113513261,0,0,0,'class',0,0,NULL,0,'{"name":0.307,"lexical":0.0708,"sameness":null}','{"name":-2.42,"lexical":-5.36,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(6,14,'=','scored',2.735439375101123e-05,2.735439375101123e-05,0,0,0,'class',0,0,NULL,0,'{"name":0.0618,"lexical":0,"sameness":null}','{"name":-5.48,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(6,15,'=','scored',6.4903644670266658e-05,6.4903644670266658e-05,0,0,0,'class',0,0,NULL,0,'{"name":0.131,"lexical":0.0691,"sameness":null}','{"name":-4.61,"lexical":-5.39,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(6,17,'=','opened',0.9265,0.8411017656326294,1,1,8411,'class',0,0,NULL,0,'{"name":0.83,"lexical":0.83,"sameness":0.221}','{"name":4.12,"lexical":4.12,"conflict":0,"leftover":0,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(6,18,'=','scored',2.7102623789687641e-05,2.7102623789687641e-05,0,0,0,'class',0,0,NULL,0,'{"name":0.0604,"lexical":0,"sameness":null}','{"name":-5.5,"lexical":-6.25,"conflict":0,"leftover":-1,"synonyms":0,"sameness":0,"crowding":1.97,"bar":-6.89}',NULL);
INSERT INTO "pairs" VALUES(0,10,'<','opened',0.0888,NULL,1,1,0,'class',0,0,NULL,0,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(0,13,'?','opened',0.0439,NULL,1,1,0,'class',0,0,NULL,0,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(1,7,'<','opened',0.3819,NULL,1,1,579,'class',0,0,NULL,0,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(1,10,'<','opened',0.1067,NULL,1,1,220,'class',0,0,NULL,0,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(1,13,'?','opened',0.065,NULL,1,1,188,'class',0,0,NULL,0,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(2,9,'>','opened',0.2556,NULL,1,1,295,'class',0,0,NULL,0,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(2,14,'<','opened',0.0168,NULL,1,1,2,'class',0,0,NULL,0,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(3,14,'<','opened',0.016,NULL,1,1,1,'class',0,0,NULL,0,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(3,16,'?','opened',0.0132,NULL,1,1,1,'class',0,0,'rejected',3,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(4,14,'<','opened',0.0167,NULL,1,1,1,'class',0,0,NULL,0,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(4,16,'<','opened',0.0153,NULL,1,1,14,'class',0,0,NULL,0,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(5,8,'<','opened',0.8025,NULL,1,1,2995,'class',0,0,NULL,0,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(5,14,'<','opened',0.447,NULL,1,1,145,'class',0,0,NULL,0,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(5,9,'?','opened',0.045,NULL,1,1,259,'class',0,0,NULL,0,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(6,7,'?','opened',0.0571,NULL,1,1,0,'class',0,0,NULL,0,NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(6,14,'<','opened',0.0168,NULL,1,1,0,'class',0,0,NULL,0,NULL,NULL,NULL);
CREATE TABLE vectors (
    side INTEGER, family INTEGER, first INTEGER, last INTEGER, owners BLOB, vectors BLOB
);
INSERT INTO "vectors" VALUES(0,0,0,6,X'00000000010000000200000003000000040000000500000006000000',X'09FF051707070102FF000602080A0501F7F901FE0C01020102F7FD00F8FC02F9050005F90FFE0709FB03F8FDF4080002FAFA04FEFBF70009FD0309FD0301F7FB05FF02FEFB03090405FEFE0B0AEFF10CFA0504F7FE01FAF9FCF802FA0501F905FE0100020201030101F4F105FBFC0905F2FBFFFD0BF5FCFD020804FC020501FF05FE03F40208FA07FE01F10007F70FF0F9F8FA06FFFE03FB00FEFAF40905FF070202F90707FE09FF09FE0DFC01FF03F5FDF308FEFE02F3FBF9060909FCFC1101FBFCFFFCF900FDFD02FDFD09FDFAFFFEFC050401F905040502FD060102FA00020205FC060402F108F400FC0C0BFCFFFE02FD01F60607040000F7090004F306FB01FFFFFFFEF4FC0A0400F8F100FAFD07FBFF0108FFF70303FA01FC080203FF0402FA0108FAFDFD01FB0AFFFC0101FFE9000904FC0AF80704FEF8FB06050AF9040000FB060B01040903FA0212F2FDFCF8FD0D0205FCFFF70C0208FF03FF06FC06FEF8FDF7F8FF02F909FC0206F802FD03FB0505FC070A050605FD08FC0203130400FC010F0605F8FFFAFC0CFD00070608FB000507090001F700FAFCFFF6FC020303FBFEFE0CFB08FFFF030102F904FA07FDFE0307F4F70006FBFA000700FDFBF5FFFBF8F7F50200FC06FDFF0105F9FF06F30D04FA040AFEFAF8F701FF0A02FA0100FAFF02FAFC080601FAF902F9F70007F20402031101FB0500030305FE13040903FAFFF50606FA0105FBEB0008F809F1FE00FC0702FF05F801FAFDFDFF09FD020A03FC0B000006FAFDFB0AFBF9FD0BFBFC050A01FF0201FE08F708FEFA010A06FEF9FFFDFD06FCFFFA04FC0DFBFAF9F9F80805F7F208000500FB010302F8FF02040101020906F006EEFCFE0C03F703000200FAFA0AFFFFFCFEF7090404F708FFFDFE00FCF8F1010402FFF5EF0AF20002FD02050905F605FFFA04FEFE05060301FDF50002FEFDFC05F907FCFE020401E9040709FEFCFC0B000602FEFEF20301F7F5FBF2020AF8050603FE0109FD010801F60702090308FA0F04060A0B0206FE07FBF304F2FAFCFEFD0B010206FA03FD04FB0C02020106020A05FE07FFFDFC0900FFFCFAFEFDFF03FEFEF906FBF7FC0AFC0006F9FA0511FF09FB0DFF0301FFEDFDFAFD03F80CFF0804F5FB00FAFBFAF304FBFF06090002F6F7FA0400FDFF0A0EFF080A03FAFF0602FE0D03F7FB00030603FC0CFCFD010106F8FB0300FD000200FEFFFDF802FF00F50502FFFCFC06FC000DFDFE04FB06FEF9FBFAF7020CF90AFF030DFBF40CF90611FE05FEF705FB05FC04080CF7FEF7FE02020407F7050BFAFC0F000F070507FE0EFEFD000BFE0005080201FE0005FEFA0603FEFFF5FD01FCF20003FD09FCFCFF020B07F60604090800F5050405FE0207FF00F3FC0707FAFB080302FB05FF00FA04080AFBF707FCFFF9FC0703050A04FAFD0700080008F9F903FFFB0006F4000002FF05F9010CFCFFF8FE08FB00FA03060002F9FFFC09FD050CFF06EF06F700F40BF2FEEBFEFC06F901000AF7F505020000FB0200060205F803F709F7FFFD05F700F9FDF40403FAFFF7F9FA0DFBFB06F6FDFBF9FEFAFF060208030A0000FC04FAFFF5F9030002090DFA02FEFB0604020D0700080106060C00FE07FBFCFEF5FCFA0507FE03FBFCFC03FD03FF0402FAFCFAFDFE080502FCF4FE0005010405FDFF0301F9FB020600F306F8F608FE05010B06FCFE07FFFBF70A00FD0A04FAFBFAFB0802FE05040002F3FEF9010003070303F1FA030104FE0100060003FE0C01F8F30004FEFE06020306FD03F900030103FFFF08FBFBF9FCFAFEFD03F8FC00070AFEF1020603FC090301FEFEFA05F8F5FDFD03F702FF000505F7060100FCF800F7F9EEF003F502FCFA0807030E03FB0BFF03060BF9FAFF01FDFC0A010002090405FEFEFBF801FCF7050405F5F80CFAFFFFFF020D00FDF5FD02FF01F408F8F80803FFFF05F5FDFF00FE020AF3FC0000FAF6FCF6130800F5FFFE0003FF0003080402010203FBFC0AFFEFFC0C0AFEFCFB030CFEFDEF070600F9F7060BFE090A0AFF080200030607FDEFFC0501F809F7FE0FFFF90BF905FBFAF507050903060A0DFC0706FDFDF80206FBF90303010304030E0304FE0D04FE00FE02FE020201F5FD0705FBFF0804FF010A00EB0008F1F807FFF4FE02051308070209FCFC0403EEFFFEFB06FEF4F60203FF0003F1F70302FB04FE05FF03F8FF040402F3FE080BF4FE0603FAFFFF00FA0704FD03FEFFFB0102FA04FA00F801FC07FA06F708FE07F8FFFEF7FF04FD0501FAFDFD06FB08F90A0906FDFA00070607060C04FA050506FF02F9FE0104070AFFF102F307FF030AFE00F903FA02F9F6030A02090702FF05000404FAF3FBF6FFFBFB08FE07FA08FE0BFB0003FCF6E50605F8060CFA0404FD02FA03FBFB0203FBFC0408FCFBFE0403FC0EF4020304FF0AFEF80501030C0103FC02F9FF05FA05020303F8F3FEFA000109F807FC0B020A03FE04020DFEF60104FDFFFB04FE0807FAFD04FBFFFFFE09040FF7050303000602030109FAF5FCFCFF0201F80C0200FCF1FD03F9E10306FEECFAFF05FAFD02F7F9020A03FD000200FE050002010004FE00F701F7FC00FB08F60DF606FFF7040106F402070AF90308FBFA07FCF9FEF60102FF070103070504040407001000FA08F7FB1101FAFDEFFB0105FF02050206F807FF040302F5020206FEF900FCFE040F01FEFFFD02FE02070102F805040600FE0EF8FA02070C00F905FE06FFF9FFFF01FE02F8FC0703EFF810010EFCF8F702F60807FB0200FE060AFDF302FF03FBFD00030C02FFF908FBFB0404FDF60802050F0002F709FF02030001FA07FEF7FF0CFE00FEFC0605FDF90809F5F7FDFEFB07F403FDFBF70D0206F702FAFE020203FCF90701010103FC0205FD0C01FAFA0905070507FEF2F806FB02F105FB050902060904010007EDFAF904FCFAFCFD0602F8FD0008FFFD0901FBFBF6F402F70706090603F9F5FD06FE09FE0B060803FFF5F9F90AFDFEFEF6F90302FCFF00FCF8FB08FC000A070302F5000306EF0904FD0302FBFC0704F7FE0904FDFEF906FC04FB01FCFCF9F70705FB0502FEF50100FBFEF70A05060701000201F702FAFEFD03F003F806FF03FD010FFD0B04FA000104F4FDFA04030107FA09FFF8EEF6F9FBFE03F905FEFE03F8FD06FE03FEFDFD0703FAEE06FC00FBFE0707000402F5FC000AFFFF0005F504FFFB00FB04F802040C00FD040600FEFE04060706F7F5F81004010207F907FC0900FBF4FCFC14FD010A0C020D080801F9FDF80F090F0103F9F700FFFB0707FBF9F907FAFCF7F310F904FDFBFD03FE02FDFAF9FAFDFD0109F2020304FA0C0EFEFDFCF700010606FFFB0704F9FD020906F8060BFDF5FB06FC000201FAFFFCF305FB0003FE01020CFE00F4FF0D00040C03F0F7050E0802FFFDF8030005FA0E060C00F903FDF1090205F905EEF40A02FEFAFFFD0400F90AF6F7FA00FBF70303FAFF0300F90AF9F8FC010AFE040103060005F3FF01FF0200F604F701FCFD06FA01FC0205FD09FA130500050700EBF3F600FCF706FF05F4020C03070407F600FC0A0402060808F6F905FFFEF507FF04F8FE0508030705F6FC0005F402FA02070105FE03FEFC00F70AFD01FE0202FA01040604FF04FBFDFA03FB01FF0004F9F6050405FCF803060608060801FEFFFA07FCF6010506F8FF0103030BFD0303F9F70101FAFDF603FE05F70001FD0902010702FCFDFDF90CFD0405FE09FCFCFA03080100F60603FBFAF90106F5FD0301FC0002F8040505FCF6FDFFF40703F9FC050800FBFBFD01070D030E05');
INSERT INTO "vectors" VALUES(1,-1,12,12,X'0C000000',X'FB000007FF10060301FFF40606FF09010401FA02FD03FF09FCFF0001F9FBF4F913EE00F904FB02FC0406FCFEF5F905FD0DF9FFFEFEF60D06FB0106F8FDFFFDFCFCF90BFEFA02FC0C06FA070303FEFE03030101FE010700FD09FB080107020507FF09F5F909FC04070BFAEE0201FE04FE00FB010306F9FE0509FFFA0100EC060504FEFDF9F607FDF90000F30400FA0EFDFD0009F3F6FD06FEFC0500F305F8EF030106F403020705FC09F803030900030103FC0706F701F0FDFF05090307F70A030102FA00EFF4FCFAFCFE0D0106FC050C05030606F300FD08090605FD01F8FA000801F40C01FDF1FFFC0A080704F8FB0606F8FFFB0208000003FFFBFDFCF603FE0BF70203F8020CFF0804FB01F9F601FF08020B02FDF7FF0707FDFFFE0402090205FEFBFDF804FBF2FF02FD0100FC010706000706F8F6FD020000FD050307F7FAFF000500000402FEFEFAFA09010609060204F4FC03FFFEF7FF1106FD00000606F5FD03FFFFF705F805030004FCFA01FC04FDF9F60702FAF9F8FDFA070EFC0F02');
INSERT INTO "vectors" VALUES(1,0,7,19,X'07000000070000000800000008000000090000000A0000000B0000000D0000000E0000000F00000010000000110000001200000013000000',X'09FF051707070102FF000602080A0501F7F901FE0C01020102F7FD00F8FC02F9050005F90FFE0709FB03F8FDF4080002FAFA04FEFBF70009FD0309FD0301F7FB05FF02FEFB03090405FEFE0B0AEFF10CFA0504F7FE01FAF9FCF802FA0501F905FE0100020201030101F4F105FBFC0905F2FBFFFD0BF5FCFD020804FC020501FF05FE03F40208FA07FE01F10007F70FF0F9F8FA06FFFE03FB00FEFAF40905FF070202F90707FE09FF09FE0DFC01FF03F5FDF308FEFE02F3FBF9060909FCFC1101FBFCFFFCF900FDFD02FDFD09FDFAFFFEFC050401F905040502FD060102FA00020205FC060402F108F400FC0C0BFCFFFE02FD01F60607040000F7090004F306FB01FFFFFFFEF4FC0A0400F8F100FAFD07FBFF0108FFF70303FA01FC080203FF0402FA0108FAFDFD01FB0AFFFC0101FFE9000904FC0AF80704FEF8FB06050AF9040000FB060B01040903FA0212F2FDFCF8FD0D0205FCFFF70C0208FF03FF06FC06FEF8FDF7F8FF02F909FC0206F802FD03FB0505FC070A050605FD08FC02031304FB01FB0400FFFEF7F6F802FD02F8FEFAF0F700030400060200050A0DF9FFFCFF0AFFFCFB0600030AF6F90107FB01FF030202F701FC01F70300F805FC0305000509FBF4FE0203FAFEFEF800FE06FE0900090A0301FEFAF5FFF700F90203040AF901FAFDFC0501FF110AFF05FA05FAFF0EFDFCF50D05F401F0FCFFFD1114F9F9FCF70002FCF7F9FAFE02020604F9000401FEFD020DFC04F501FDFB040DF8FE0503FE06F6060301F60CFEF70102FF0301FDF603FA0700FCF603FEFB030108040C08FFFF03FFFC01FA08030BFBFD05FDF80401071406030B02000304010AF6010006FC010405F9FBFB0E05FE040511070C0400F40A00060609FEFDFD00FFFAFD0802FB08F8F406FEFA07FB05FFFDF0F5F8FAFAF90702FFFFFE020EFDF5F90402FA05020D060501F90AF5F70F01FEFD04FDFEFEFBFFFCF5F906F306FAFE0E0403FE02FC0204FC08F2F9FDFCFA020C0301FEFBFD08010706FCF9F4F3FE01FE0609FA0600FDFD0301FD01F602FC0BF9FAF8F4FC02F6FAF304FF0203020003FF08F8010703F9070300FEFD0BF9F4FF060907F70AF90102F601FE06FD05F8FB0606F2FD030107FBFFF904010904F600FF000C06FEF305000200F7FF090805FCFB00F900FE01FDEF0600FE0E04FFF90CFD070004FFFB0304F6FF0FFFFFFEFE0407F8FBFB0500F4F9FDF907F403FBFCF5050206EF0CFB03020002F9F80C01010402FAFC01FF0DFFFEFF020405070702F6FD040503F409FCFE06FF0506FEFCFD04ECF805FFF4F40001FEF601FEFFFDFD0303030102F2080001100B0503FCFAF2FF080208030B0305F901F403040CFCFAFEFAFE0601FA030808F4FB08FA0801040BFC04F80105F60704FC0305F6F90204F40406000400FD0003FFFCFDF8F9F0F608FB0500F8FAF30203FE07FC09020B0600FC05000103F8F9FB03F90104FEFD0700040AFC0701FE020509F3FBFA060D05F9F603FDF8F3FD04020005FB01FE0205FEF600FE03FCFA050707FFF006FDFCFAFB05FE000003FBFCFB07FD030607010600FC04FEFEFC060500FDFBFF07FCFE0401FCF90EF306F5070B020516F905FE0CFBF5F6FE0207F8FE090B03F9000402F806FFFCF6FB05FB020AFEFFFC040004EFF80300FC02F6010EFB05F8F6FAFEF9FB010506090003FB04FC0505FD051605FC04FDFE00050407F6F6FD03FB0CFB01FC0AFBFF03FCF6F8FD00F8FD020500FCFF07FEF8F20F07FB01F7FAF802EF05FC0002FA0AFC010003FD0AF7F9FC0104FB07F8FDFEFEFC03FF0002F6FE010705060103F0FD0106FF08F5F70401FB0408FEFF09F6F8F8FDFDF9F90007FAFCFDFCFCFB05FFFAFEFBFEF804FD01FF0703FE02000104FA0D0707FF080AFDF8FAF9FC0207FFFAF7FE0EF006FE04F101FAFCFD0404FD04F9060603FEFB05FD03FEFA0602F7F1110B000CFCEF09FA01FD04FFFAFAFF03040E05F9F7020000060FFDFE0200090502FC0403FFF606010108FF030B0A0106F708030A0A02020407FCFEF8FE05FDFDF30506FAF4FAF903FF00F60606030401010DFAFB05010104FEF4F902F705FC01F60604F906F608FDFEFD0306FFFC02FC0100FCFC0002070AFFFC0705080201050AF701F4FC02FE070D0413F607FF0607F905FEEE090400FE0504F9FC0EFEFA05FFFC0104FDF90302F900010BFF0AF5FF0801FFF5FDF906FFFF03FC010705F608FFFE05FB06000C0208FFFEFF0E0305F80002050F02F902FC01FF0206FE07F504FC0408FD02F9070CFCFC060301F7FD0304F3FAFC0200FEF9FD0003F004FBF0FD0509FDF91305FD03F600FAFF0704020403FBF8FF000C0400030204060106FFEF050407FC0011FDF4FEF40500F6F80905F9FD03FEFAF8000103FE000603F4F20AFBFC0C07FF01F4FC0002FFFEFE0200F40A0603FE0AFA070303F2FD040EF5FE050600F70FF0030AFDF20609FB03F9FB030608F50205FBFD01FA0002FF0001FBF40F020008FE06F7FA020302F2FFF70A0AFF030106F4F60104010DFE0102020314FC0409F702FBF4F3020403FF00FE04FDFD02F806FFFFF80F02F7FA0AFF0EF600F80303FEFE04F903FFFCFA0201000305F807F90501FE040207FD0304FF08F4FAF7FD00FCFAF8FEFD00FE0502FFF5FFF6F80AFA04000AFD0304FB03030200080901F905F4FF00F704050110FB020404FC000701FD0707FDFE070B00060C010101FE04050A01F6FBFEF90602080501FEF8F0FAFA080307FC09F6090909010002FD08F508FE0BFDFB03FB03F9FB05FB01FCF40BF6F9EDFD04F500FFFF030405F8FDFF05F9F309FA020AF8FA07F801FEFF090805FDF4F8FCF90602FC0802FBFCF5FA05F3FDFD05F7FEFEFFFFFBFE0203030A05FB05FEF6000404F6FE04FA02FDFBF2000DF505F805FAFA07FFFC00F9FD03FDF70B0804FE0404040901FE0A01050108FDFEF907FCFEF402010405EDFF0203060402050BFDFB06F7F7F9030203FFF70409FF00FDFFFC0005FBF90803FC0DF7000202FC02FB0005F7FB0D08F800F0F8F90B0E07FD07040103FC000406FD01FC07F606F806F80207F9FCFCF0F809F908F9FA04FAFC0CFFFF0504FDFE0201FD00FC04020201FBF6020505FDFEFC0AFF07FEFCF8FDFBF2F30C01F70AFEFD04FEF904080607FC0201FBFD090404FF0901FCFB05F8FFFE02F710020C0603FE0609010203FB07FE03FFF502F9FEFE08FA08FDFD0AF800F905F30DFE05FE0D0802080307F8FE060F030704080104FD02F9FB0609FD09110106F80BFE06F9FE0504FFF6FEF4030AFFFBF9FF0002FD0207FCF7FC02F602FDF6FD03F408FC02FD01F6F600010CFA01FF01F9FEFE08FA01FB04FBFCFA0BF7050DFF070B010BFEF6FA02FDF8FD16F50109FCFBF8FD0106F3FAFC00FB0DF9080AFB0300FCF8F306FFFD01FBF80DFEFE00FFFD0305FC02F803FDF9FBFFF4F90103FA01FF00FFFFF60105FC05080100040D0401F502F9FF0506FF0605FEFEEF010A04F607F3FFFE0105040F04F900FCFE0904FC0CFDF8080301FE0809F7FD0205010AFBF1F9FF030503F904040302020C02F5FB06F6060BFD0505020102FCFFFFFEFC05FE080103FC09FD00F80900FAF8FDF9FFF7FFF8FBFB07F6F905F6110809FEFB0007FC09FE020A02FBF6010201FC0004FBFBF50B02FDFA02F5FC08060A0EFA00010203F80703F6F50AF4040AF7F70A0605FF02030AFFF90C0500F6F6F5FFFBFC090CFB05FFF90901FE02FCF9FFF4FC03FE0200FDFBFB02F70309FF01FC010211FEF9000201040505F400FF0503F90802F509FCFFFE050200FCFE030307FE0806FFF7F804F9190A010602FAFCF5F7F8030A020604F90DFC0800FEFDF90AFA05FF04FBF702FF07F10004F90105F70CF800F70102FB02FDFC00080201FF0205FAEE06F90F04F9FF02F6FDFC01070801FFFAFFFEF4FF01FCFF01FBF9F9FF06F900FEFAFD01FB0706FB02FF000712FBFA0A04FD000903F30402F508FD03FCFE0BFC01F8F4FFFC05040003F5FC02FEF50B090708FDFDF804FDFC06FF05080CF7FF0009F6F9EF0700FDFBF20A02FA0307FBFE01F8FC04F702FB08F9F80101FD03FD060402F40304F8FB0DFD0909FA02F6F9FAFFF605FCF9000208FEFDF1FB000D0A06FE02000202F2020B01FFF9F80DFB000102FFF40304F9F7F8FC08F403FEF904F9FCFF0601010603FDFE06FBFC0201FC03FD00FFF70101FAFCFE07FC00FC01FE01F6F4F80BFDFF08F9030A00FC0307010FFFFFF9FFF80C0A04050608F9040BF4000100F909070BFA01FA0703FC0002FC01FA0303F506FCFBFF0C000AFFFF0AFE0A05FEFCFE0302090B0B0006040BFDFF030EFA02FA02000105FE06F9F7FF060E0BFB08F603FEFD01FE02FF0102FC0301F2000C0701FF03010F070602F6F604FA020AFBF5FF03FD01F7FD00020501FD03F8F8FAFF00EF0401F80B08FBFD070406FD0201010201FA040DFEFB0203020A0002FB0400F2FEFEFC07FF0001FCF309FE0AF000F505FB0408FBFA02FD000305FBFE03FC09FCFEFF03030505FFFFFAF70103FFF801FFFD0E000904FBFFF701EFFB04FCF6F803FAFCFE05FEFB0108060605FCFEF1100206140C0503FEF9F20402040506080700F0FAFE060605FDF700FDFF0DF40404010600010AFA0906010CFE03F50005F603FDFF0208FBFC0409FBF805FFFD0002FD04FFFAFBFEFAF1F207F800FFF6FFF50304F800F70A040AFFF8FB05FD02FF01FF01FFF30002F7FD07FB0A05010200FF07FC0AF9FCFA07090EF8FB01FCFBF2FC0902010700FCFB030201F9FB0003F60005060A04E80600F402FB1402FC010300000006FA0004060809FDFFF801FFFC020500FDFBF9FFF6FC03FEFEFD0E0104EE0B06FFFF0AFC00FF0802F6F30006050503F70406FDFC0AFFFE07FDFD040DF7F506FF0000030A0208FE0206FC04F404FC0004030F04070503F50103F8FAFD06050A050601FFFE07FB05FB0305070DFFF307FFFFFFFD020007F6FD020309F905FD080C01000302FEF7020208F800FC0000FFFEFE0503F80200ECFD0B07FEFC0C02FEFCF605FA02FC02010407FCF801FC09030005030307FEFEFBEF020206F6070E00EF04F10AFCF1F90803FF0101FBFCFB03FB0407040800F3F70FFAFB0C050108F1000001FDFE010404F5050AFF0008FB04FDFEF9FF060AF3FD080D02F907F40405F8FC0F0DFA04FCF5030C09EF0106FBF6F8FCFE05070502FDFA09FFFF03FD0FF1F8030302F501F80D0AFCFD000AF7F80305FC0AFA000300FD14FA0509F5FD05F7F5FE0203FCFBFE03F700FAFB02FD01F90B00FCFB0FFD0CF901FE0104030105FB02FFFBFEFE0001000AFB04F906FC0504000A0201040103F7FA0000FCFCF7FB0102FEFC04FFFCF600F0FA01FB080108FB0406FAFEFAFEFF090904FC0301FBFCF6FD03FB04FEFC08FD03040B03FF06FDFFFD0404ED0001F5010107FB04000804060004010805FEFAF7F8FAF90102FEF90606FA0A03FE04F50AF909FB0303FF0DF90102FDFBF6FFFB000AFD0402FBF9F607FA0500FC04FEFAFD08F305FBFBF60310FB0804070CF10207FC0B0601F00801F60309FF0600F706FA060F0406FDFFFA0902F409FEFF06FC080C05FC0508F30CFC00FC0101FF0003FE02030B050602FEFFF301F8FD05FF04FB0BF10307020603FAF603FAF800FBFAFD0CF807FD0CFBFEFF03080900F80501FD0C04FD0303FA00FAF104FDFB0C0506F6F9FE0902FD03FAF600FCFB080705050602FEFC06FFF809FE0903FB0BF902F600F1050CFD020AFC000000FA0105F504FC07F9FAFC01F9F0FCFDFCF9FFF70100FE02F7080B03FC040406020209FDF0010700FF0D00FDF800F6FB01FDFDFC010B0BFF010BF4F5F2030003FC02F90205000308F7FEFB03FEFA01FC080603F404FE020800F5F8FA050504FDFCFC04FD080800F700F60201FC020100F8FDFC01FF03F80A0100F90108EE07FC06070AFDFE01FF00FFF8F70502FDF20603FEFBFE03FC0406FC0005FFFF0202FCFCF001FC030503F8F5F3FCFF04050102F503FA07F9FF02FC07FBFDF7FC09F5FF02FCED01FE0100F200FFFC0AFB01FA0201FBFD030903040DFD05F8F304FCFFFDFDFC0CF502FA06FC06FF07F603F3F4FF050A07FF040601FA00FDF5FFFFF8F406FE09FD02FC0AFA060DF4030503FD0504FDFF020102F6F6F2F80BFD04FD0200FDFD070BFFFCF606020000060406FE03F8F8FE020007F201FF0202060A01FEF90B030AFF02FAFCF70A020505ED03FF05FCFA030509F6000FFAFF0304030600FBFEF1FC06FF040904080407F200F201020102020507FDFEF80BFBFDFB0102FDFE07F601F8F8F6FEF8FCFC0401FEFC0301010102F301FCFA04F904000401040203010CFB01FA030AFF00FB09FA01060AF800040807FC090AFFFA02FB0602FF060A0A0104F20702F800F9030409F7030006FD0901F8030D08FC000404FEF70B07040F09FE0DFB060EFAFE0BF8FCFDF601FBFC01F90201F700F7FFFD0001FFF5F5FA08100112FFFEFE0408FDFC0F08FAFEFEFF07FEFBFA02F60206FD020CFC06080EFFFFF7FBFD0302F9ECFBF9FCFE040005F8F901FD0AFA0002FEFFF913F9FA09FE02FFFEFAF9FA00FCFBFF04F70A08F3F702FFF4050A0303050CF818F6FA01FD02FC030003FD0FF3FE00060C06FEF801EBFA00FD050003F904F9FBF903FD07FBFAFEF804FDFD0200FCFA0501010BFDFFFBF9FEFA0001F6FF01FC0006FFFF00FF0208F8FE040B0900FA03FC00070605FE02FD02F7F7011103FC05030202090304020CF70C05FAFE070500FFFF0AFEFCFEFDF5FD03FD0502FF03FF0CFB05F50107FFFFFAFB03FEFA0AFD02120C040004F1FD02090D06FFF40400FC0106EE0705EF0000FBFCFE0005FE00FF0905EF01F5FE02FCFBF7FB06FCFB00F6070A08040804FFFF09ED0F00000104040504FF0803FE06FE0801FAF1030B00F60305F9FE02FA05010103F5FE07F90304FE0106070903F9000301F904030301050A07F9010304F7FE020804FF0109F80002F20806F902FE00FCFDFB050206FFFB03FA05FF02F404FF010109000104FB0F04F2050A04F8FEFEF6FE0004FF0106F7FB04FAFA02FF05010000F704FF080606FBF702FF0704020A080206FBFEFD0C0700FB06F8F509FA01040203FDFE09F9FFF60203FB0606F5F9F7F70304050503F706F5F8FA09FEFD01050901000203FC050306000503020704F0F40009F7FF07FEFB01FD06F6FF0EFFFD03FF04F500F8FCF7FDFE04FC02FE0208F8FA070404FA020303070AFC07F4FAFD00FDF705FD01FD00F9060202FBF404FBFBF7F400F90302F703030309FC030C04020407FF00FEFEFAFB04FA0301030504F7FCFCF405FAF60101FFF6F811F9FEF9F5040F02FFFDFDFF02F9F500FEFD030CF70305FEF8FAFCFC0A0AF6F9FA00FAF7FCF516FEFFF407FFFF0801040008050206F8FBFF0405FEF6030904FCF5FC080E01FFF5060700FBFD0C07030B08010409F9FFFF0304FAF1000907FA04FCFE0402FF0901FDFDF3F60C0609FA0D010DF8060701FCFBFF00FBFDFD01FEFD0600090704020805FBF3010502020501F9F90108F9010DFEFDFB0501E7FD08F6F90805F802050314050C000602F7FD02');
CREATE UNIQUE INDEX entity_by_iri ON entities (side, iri);
CREATE INDEX entity_by_label ON entities (side, label COLLATE NOCASE);
CREATE INDEX name_by_entity ON names (entity);
CREATE INDEX attribute_by_entity ON attributes (entity);
CREATE INDEX edge_by_tail ON edges (tail);
CREATE INDEX cell_by_pair ON cells (source, target, relation);
CREATE UNIQUE INDEX pair_by_source ON pairs (source, target, relation);
CREATE INDEX pair_by_target ON pairs (target);
CREATE INDEX pair_by_doubt ON pairs (
    doubt, source, target, relation, confidence, listed, eligible, verdict, kind, vanished, denied, standing
) WHERE (listed OR verdict IS NOT NULL);
COMMIT;
