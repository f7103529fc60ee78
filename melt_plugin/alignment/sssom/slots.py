"""The parts of the SSSOM schema that the readers and the writer need."""

from collections.abc import Iterator, Mapping

from melt_plugin.alignment.prefixes import Prefixes
from melt_plugin.common.io.namespaces import OWL, RDF, RDFS, SKOS, SSSOM

_DCTERMS = "http://purl.org/dc/terms/"


def _expand_side_slots(*names: str) -> set[str]:
    return {f"{side}_{name}" for side in ("subject", "object") for name in names}


#: Slots whose values are identifiers, which SSSOM/TSV writes as CURIEs.
REFERENCE_SLOTS = _expand_side_slots("source", "match_field", "preprocessing") | {
    *("record_id", "predicate_id", "mapping_justification", "author_id", "reviewer_id", "creator_id"),
    *("mapping_source", "mapping_tool_id", "curation_rule", "issue_tracker_item", "property", "type_hint"),
    "derived_from",
}
MULTIVALUED_SLOTS = _expand_side_slots("match_field", "preprocessing") | {
    *("author_id", "author_label", "reviewer_id", "reviewer_label", "creator_id", "creator_label"),
    *("mapping_set_source", "curation_rule", "curation_rule_text", "cardinality_scope", "match_string"),
    *("see_also", "derived_from"),
}
#: A set that uses one of these slots must declare `sssom_version` 1.1.
VERSION_1_1_SLOTS = {
    *("record_id", "review_date", "reviewer_agreement", "predicate_type", "cardinality_scope"),
    *("mapping_tool_id", "mapping_set_confidence", "derived_from"),
}
#: Version 1.0 has these slots on mappings, but not on the set.
VERSION_1_1_SET_SLOTS = {"similarity_measure", "curation_rule", "curation_rule_text"}
#: The values that version 1.1 added to the slots of 1.0, other than justifications.
VERSION_1_1_VALUES = {
    *((slot, "composed entity expression") for slot in _expand_side_slots("type")),
    ("mapping_cardinality", "0:0"),
}
VERSION_1_0_JUSTIFICATIONS = {
    *("CompositeMatching", "LexicalMatching", "LexicalSimilarityThresholdMatching", "LogicalReasoning"),
    *("ManualMappingCuration", "MappingChaining", "MappingReview", "SemanticSimilarityThresholdMatching"),
    "UnspecifiedMatching",
}
TOOL_SLOTS = ("mapping_tool", "mapping_tool_id", "mapping_tool_version")
#: The slots of a set that say how each of its mappings was made.
PROVENANCE_SLOTS = (
    *TOOL_SLOTS,
    *("mapping_date", "mapping_provider", "curation_rule", "curation_rule_text", "similarity_measure"),
    *sorted(_expand_side_slots("source_version", "match_field", "preprocessing")),
)
#: The slots whose RDF property is not their name in SSSOM's namespace.
SLOT_BY_PROPERTY = {
    OWL + "annotatedSource": "subject_id",
    OWL + "annotatedProperty": "predicate_id",
    OWL + "annotatedTarget": "object_id",
    OWL + "versionInfo": "mapping_set_version",
    RDFS + "comment": "comment",
    RDFS + "seeAlso": "see_also",
    _DCTERMS + "title": "mapping_set_title",
    _DCTERMS + "description": "mapping_set_description",
    _DCTERMS + "creator": "creator_id",
    _DCTERMS + "license": "license",
    _DCTERMS + "created": "mapping_date",
    _DCTERMS + "issued": "publication_date",
    "http://purl.org/pav/authoredBy": "author_id",
    "http://purl.org/pav/authoredOn": "mapping_date",
    "http://www.w3.org/ns/prov#wasDerivedFrom": "mapping_set_source",
}
LITERAL = "rdfs literal"
#: The placeholder counterpart of an unmatched entity.
NO_TERM_FOUND = SSSOM + "NoTermFound"
#: The key in a record's `other` for a confidence outside 0 to 1, which SSSOM's own slot does not allow.
UNBOUNDED_CONFIDENCE_KEY = "unbounded_confidence="
ENUM_SLOTS = {"subject_type", "object_type", "predicate_type", "predicate_modifier", "sssom_version"}
#: The values of `ENUM_SLOTS`, keyed by their IRIs in RDF.
ENUM_VALUE_BY_IRI = {
    OWL + "Class": "owl class",
    OWL + "ObjectProperty": "owl object property",
    OWL + "DatatypeProperty": "owl data property",
    # The schema had this IRI before version 1.1.
    OWL + "DataProperty": "owl data property",
    OWL + "AnnotationProperty": "owl annotation property",
    OWL + "NamedIndividual": "owl named individual",
    SKOS + "Concept": "skos concept",
    RDFS + "Resource": "rdfs resource",
    RDFS + "Class": "rdfs class",
    RDFS + "Literal": LITERAL,
    RDFS + "Datatype": "rdfs datatype",
    RDF + "Property": "rdf property",
    SSSOM + "ComposedEntityExpression": "composed entity expression",
    SSSOM + "NegatedPredicate": "Not",
    SSSOM + "version1.0": "1.0",
    SSSOM + "version1.1": "1.1",
}
#: The justification for each `match_type` of the versions before 1.0.
JUSTIFICATION_BY_MATCH_TYPE = {
    "Lexical": "LexicalMatching",
    "Logical": "LogicalReasoning",
    "HumanCurated": "ManualMappingCuration",
    "Complex": "CompositeMatching",
    "Unspecified": "UnspecifiedMatching",
    "SemanticSimilarity": "SemanticSimilarityThresholdMatching",
}


def to_tsv_slots(slots: Mapping[str, list[str]], prefixes: Prefixes) -> dict[str, str]:
    """Convert the JSON or RDF values of a record to TSV cells, in which "|" separates values."""
    return {
        slot: "|".join(map(_escape_separators, values) if slot in MULTIVALUED_SLOTS else values)
        for slot, values in _compress_values(slots, prefixes)
    }


def to_metadata(slots: Mapping[str, list[str]], prefixes: Prefixes) -> dict[str, str | list[str]]:
    """Convert the JSON or RDF values of a mapping set to those of its YAML metadata."""
    return {
        slot: values if slot in MULTIVALUED_SLOTS or len(values) > 1 else values[0]
        for slot, values in _compress_values(slots, prefixes)
    }


def _compress_values(slots: Mapping[str, list[str]], prefixes: Prefixes) -> Iterator[tuple[str, list[str]]]:
    """Yield each slot with its IRIs replaced by CURIEs or enum values."""
    for slot, values in slots.items():
        if slot in ENUM_SLOTS:
            values = [ENUM_VALUE_BY_IRI.get(value, value) for value in values]
        yield slot, list(map(prefixes.to_curie, values)) if slot in REFERENCE_SLOTS else values


def _escape_separators(value: str) -> str:
    return value.replace("\\", "\\\\").replace("|", "\\|")
