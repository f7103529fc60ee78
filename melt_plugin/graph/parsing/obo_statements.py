"""The OWL patterns that the OBO flat file and OBO Graphs JSON parsers share."""

from collections.abc import Mapping, Sequence

from melt_plugin.common.io.identifiers import id_to_iri, is_iri, to_obo_iri
from melt_plugin.common.io.namespaces import OBO_IN_OWL, OWL, PARENT, RDF, RDFS, SKOS, TYPE, XREF, XSD
from melt_plugin.graph.parsing.triples import TriplesBuilder
from melt_plugin.graph.parsing.xref_comments import classify_exactness

#: Prefixes that published files use without declaring them.
STANDARD_ID_SPACES = {
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "xsd": XSD,
    "skos": SKOS,
    "oboInOwl": OBO_IN_OWL,
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": "http://purl.org/dc/terms/",
}


def resolve_id(name: str, id_spaces: Mapping[str, str] = STANDARD_ID_SPACES) -> str:
    """Return the IRI or blank node for the OBO id `name`. `id_spaces` maps prefixes to namespaces."""
    prefix, colon, local_id = name.partition(":")
    if is_iri(name) or name.startswith("_:"):
        return name
    if colon and prefix in id_spaces:
        return id_spaces[prefix] + local_id
    return to_obo_iri(name) if colon else id_to_iri(name)


class OboTriplesBuilder(TriplesBuilder):
    """Adds OWL patterns. Each new blank node is labelled with the current number of nodes."""

    def add_restriction(self, term: str, relation: str, filler: str, quantifier: str) -> None:
        node = f"_:restriction{len(self.nodes)}"
        self.add_link(term, PARENT, node)
        self.add_link(node, OWL + "onProperty", relation)
        self.add_link(node, OWL + quantifier, filler)

    def add_xref(self, term: str, code: str, comments: Sequence[str]) -> None:
        """Add a cross-reference from `term` to `code`. Only the exactness stated in `comments` is stored."""
        exactness_flags = [classify_exactness(comment) for comment in comments]
        exact, inexact = True in exactness_flags, False in exactness_flags
        self.add_value(term, SKOS + "exactMatch" if exact and not inexact else XREF, code, None)
        if inexact and not exact:
            axiom = f"_:axiom{len(self.nodes)}"
            self.add_link(axiom, OWL + "annotatedSource", term)
            self.add_link(axiom, OWL + "annotatedProperty", XREF)
            self.add_value(axiom, OWL + "annotatedTarget", code, None)
            self.add_value(axiom, RDFS + "comment", "inexact", None)

    def declare_annotation_property(self, predicate: str) -> None:
        self.add_link(predicate, TYPE, OWL + "AnnotationProperty")
