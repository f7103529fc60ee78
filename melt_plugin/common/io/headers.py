"""The accepted column headers of term lists and correspondence tables, by role."""

TERM_LIST_HEADERS = {
    "label": ("label", "preferredlabel", "preflabel", "name", "preferredterm", "termname", "term", "title"),
    "id": ("id", "iri", "uri", "curie", "identifier", "termid", "classid", "conceptid", "code"),
    "synonyms": ("synonyms", "synonym", "altlabel", "altlabels", "aliases", "alias"),
    "parents": ("parent", "parents", "parentid", "parentids", "parentcode", "broader", "subclassof", "isa"),
    "definition": ("definition", "definitions", "description"),
    "xrefs": ("xref", "xrefs"),
    "obsolete": ("obsolete", "deprecated"),
}
MAPPING_HEADERS = {
    "source": ("subjectid", "srcentity", "source", "sourceid", "sourceiri", "entity1", "subject"),
    "target": ("objectid", "tgtentity", "target", "targetid", "targetiri", "entity2", "object"),
    "confidence": ("confidence", "score", "measure"),
    "source_label": ("subjectlabel", "sourcelabel"),
    "target_label": ("objectlabel", "targetlabel"),
    "relation": ("relation",),
    "predicate": ("predicateid", "predicate"),
    "modifier": ("predicatemodifier",),
    "justification": ("mappingjustification",),
    "candidates": ("tgtcandidates",),
}
