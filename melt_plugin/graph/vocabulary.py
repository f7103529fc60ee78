"""The RDF, OWL, SKOS and OBO terms that the graph builder interprets."""

from melt_plugin.common.io.namespaces import (
    LABEL,
    OBO,
    OBO_DEFINITION,
    OBO_IN_OWL,
    OBO_REPLACEMENT,
    OWL,
    PARENT,
    RDF,
    RDFS,
    SKOS,
    SKOSXL,
    TYPE,
    XREF,
    XSD,
)
from melt_plugin.graph.model import Origin

BUILT_IN = (RDF, RDFS, OWL, XSD, SKOS, SKOSXL, OBO_IN_OWL, "http://www.w3.org/2003/11/swrl")


def expand_names(namespace: str, names: str) -> tuple[str, ...]:
    """Return the IRI in `namespace` of each of the space-separated `names`."""
    return tuple(namespace + name for name in names.split())


DOMAIN = RDFS + "domain"
RANGE = RDFS + "range"
INVERSE = OWL + "inverseOf"
DISJOINT = OWL + "disjointWith"
EQUIVALENT = OWL + "equivalentClass"
RELATED = SKOS + "related"
DEFINITION = SKOS + "definition"
#: Added to every graph, because the builder normalizes other predicates to these.
RELATIONS = (TYPE, PARENT, DOMAIN, RANGE, INVERSE, DISJOINT, EQUIVALENT, RELATED, DEFINITION)

NAMES = {
    Origin.LABEL: (LABEL, SKOS + "prefLabel", SKOSXL + "prefLabel"),
    Origin.EXACT_SYNONYM: (
        SKOS + "altLabel",
        SKOSXL + "altLabel",
        OBO_IN_OWL + "hasExactSynonym",
        OBO + "IAO_0000118",  # alternative label
    ),
    Origin.RELATED_SYNONYM: (
        SKOS + "hiddenLabel",
        SKOSXL + "hiddenLabel",
        *expand_names(OBO_IN_OWL, "hasRelatedSynonym hasSynonym"),
    ),
    Origin.BROAD_SYNONYM: (OBO_IN_OWL + "hasBroadSynonym",),
    Origin.NARROW_SYNONYM: (OBO_IN_OWL + "hasNarrowSynonym",),
}
DEFINITIONS = (
    DEFINITION,
    SKOS + "scopeNote",
    RDFS + "comment",
    OBO_IN_OWL + "hasDefinition",
    OBO_DEFINITION,
)
IDENTITIES = (SKOS + "exactMatch", OWL + "sameAs")
REFERENCES = (XREF, *IDENTITIES)
EQUIVALENCES = (EQUIVALENT, OWL + "equivalentProperty")
LOOSER_MATCHES = expand_names(SKOS, "closeMatch broadMatch narrowMatch relatedMatch mappingRelation")
#: These refer to another vocabulary's term without making it part of the graph.
MENTIONS = (*REFERENCES, *EQUIVALENCES, *LOOSER_MATCHES, RDFS + "seeAlso")
#: The subject of one of these predicates is deprecated.
SUPERSEDED = ("http://schema.org/supersededBy", "https://schema.org/supersededBy")
REPLACED = (*SUPERSEDED, OBO_REPLACEMENT, OBO_IN_OWL + "replacedBy", "http://purl.org/dc/terms/isReplacedBy")
#: Predicates for the text of a name or definition that is represented as a separate node.
TEXT_OF_NODE = (LABEL, SKOSXL + "literalForm", RDF + "value")

BROADER = expand_names(SKOS, "broader broaderTransitive")
NARROWER = expand_names(SKOS, "narrower narrowerTransitive")
FILLERS = expand_names(OWL, "someValuesFrom allValuesFrom onClass")
#: Nodes of these types describe the document, not its subject.
METADATA_TYPES = (
    *expand_names(OWL, "Ontology Axiom Annotation AllDisjointClasses AllDifferent"),
    *expand_names(SKOS, "ConceptScheme Collection OrderedCollection"),
    SKOSXL + "Label",
    RDFS + "Datatype",
    RDF + "Statement",
)
OBJECT_PROPERTY_TYPES = tuple(
    f"{OWL}{name}Property"
    for name in ("Object", "Transitive", "Symmetric", "Asymmetric", "Reflexive", "Irreflexive")
)
