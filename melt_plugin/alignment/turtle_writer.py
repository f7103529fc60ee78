"""Writes Turtle: one triple per correspondence, plus an OWL axiom annotation with its details."""

import json
import logging
import re
from collections.abc import Iterator

from melt_plugin.alignment.correspondences import Correspondence, CorrespondenceSet
from melt_plugin.alignment.predicates import (
    OWL_PREDICATES,
    SKOS_PREDICATES,
    get_justification,
)
from melt_plugin.alignment.prefixes import BUILT_IN_PREFIXES, Prefixes
from melt_plugin.common.io.identifiers import INVALID_IRI_CHARACTERS, percent_encode
from melt_plugin.common.io.namespaces import XSD

log = logging.getLogger(__name__)

#: Its `relation` marks a triple whose subject is the target, since OWL has no "superclass of".
ALIGN = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"

_PREFIXES = {**BUILT_IN_PREFIXES, "align": ALIGN, "xsd": XSD}
_ANNOTATION_SLOTS = "confidence mapping_justification subject_label object_label subject_source object_source"
#: The non-ASCII characters that an IRI may contain: `ucschar` of RFC 3987.
_UCS_CHARACTERS = "\xa0-\ud7ff\uf900-\ufdcf\ufdf0-\uffef\U000e1000-\U000efffd" + "".join(
    f"{chr(plane << 16)}-{chr(plane << 16 | 0xFFFD)}" for plane in range(1, 14)
)
_INVALID_IRI_CHARACTER = re.compile(f"[{INVALID_IRI_CHARACTERS}]|[^\0-\x7f{_UCS_CHARACTERS}]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def write_owl(alignment: CorrespondenceSet) -> Iterator[str]:
    """Yield Turtle with OWL predicates where one applies, and SKOS predicates otherwise."""
    if unknown_kind_count := sum(not cell.kind and cell.relation in ("=", "<", ">") for cell in alignment):
        log.warning(
            "pairs written as classes, because their kind is not known: %d; "
            "give the two graphs, or choose SKOS",
            unknown_kind_count,
        )
    return write_turtle(alignment, prefer_owl=True)


def write_turtle(alignment: CorrespondenceSet, *, prefer_owl: bool = False) -> Iterator[str]:
    if invalid_count := sum(
        bool(_INVALID_IRI_CHARACTER.search(cell.source + cell.target)) for cell in alignment
    ):
        log.warning("pairs with an IRI that Turtle forbids, now percent-encoded: %d", invalid_count)
    yield from (f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in _PREFIXES.items())
    yield "\n[] a owl:Ontology"
    for slot, iri in (("subject_source", alignment.source_iri), ("object_source", alignment.target_iri)):
        if iri:
            yield f" ;\n  sssom:{slot} {_format_iri(iri)}"
    yield " .\nalign:relation a owl:AnnotationProperty .\n"
    yield from (f"sssom:{slot} a owl:AnnotationProperty .\n" for slot in _ANNOTATION_SLOTS.split())
    prefixes = Prefixes(alignment.metadata.get("curie_map", {}))
    yield from (_format_statement(cell, prefixes, prefer_owl=prefer_owl) for cell in alignment)


def _select_predicate(cell: Correspondence, prefixes: Prefixes, *, prefer_owl: bool) -> tuple[str, bool]:
    """Return the predicate of `cell`, and whether its subject is the target."""
    if prefer_owl and (
        predicate := OWL_PREDICATES.get((cell.kind or "class", cell.relation.replace(">", "<")))
    ):
        return predicate, cell.relation == ">"
    # "?" stands for any predicate that RobINT has no relation for, such as skos:closeMatch.
    iri = cell.relation == "?" and prefixes.expand(cell.extra.get("predicate_id", ""))
    return _format_iri(iri) if iri else SKOS_PREDICATES[cell.relation], False


def _format_statement(cell: Correspondence, prefixes: Prefixes, *, prefer_owl: bool) -> str:
    predicate, swapped = _select_predicate(cell, prefixes, prefer_owl=prefer_owl)
    entities = [(_format_iri(cell.source), cell.source_label), (_format_iri(cell.target), cell.target_label)]
    (subject, subject_label), (object_term, object_label) = entities[::-1] if swapped else entities
    annotations = [
        f"owl:annotatedSource {subject}",
        f"owl:annotatedProperty {predicate}",
        f"owl:annotatedTarget {object_term}",
        *[f'sssom:confidence "{float(cell.confidence)!r}"^^xsd:double'] * cell.states_confidence(),
        f"sssom:mapping_justification {_format_justification(cell, prefixes)}",
    ]
    texts = {"sssom:subject_label": subject_label, "sssom:object_label": object_label}
    texts["align:relation"] = ">" if swapped else ""
    annotations += [f"{slot} {_format_string(text)}" for slot, text in texts.items() if text]
    return (
        f"\n{subject} {predicate} {object_term} .\n[] a owl:Axiom ;\n  " + " ;\n  ".join(annotations) + " .\n"
    )


def _format_justification(cell: Correspondence, prefixes: Prefixes) -> str:
    curie = get_justification(cell)
    return curie if re.fullmatch("semapv:[A-Za-z]+", curie) else _format_iri(prefixes.expand(curie) or curie)


def _format_string(text: str) -> str:
    # Every JSON string is a Turtle string, unless it has a lone surrogate.
    return json.dumps(_SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text), ensure_ascii=False)


def _format_iri(iri: str) -> str:
    return f"<{_INVALID_IRI_CHARACTER.sub(percent_encode, iri)}>"
