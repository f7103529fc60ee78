"""Parses the OBO flat file format, versions 1.0 to 1.4, into the statements of its OWL translation.

Section numbers refer to the 1.4 specification.
"""

import re
from functools import cache, lru_cache
from typing import BinaryIO

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import read_text
from melt_plugin.common.io.identifiers import is_iri
from melt_plugin.common.io.namespaces import (
    LABEL,
    OBO,
    OBO_DEFINITION,
    OBO_IN_OWL,
    OBO_REPLACEMENT,
    OWL,
    PARENT,
    RDFS,
    TYPE,
)
from melt_plugin.graph.parsing.obo_statements import STANDARD_ID_SPACES, OboTriplesBuilder, resolve_id
from melt_plugin.graph.parsing.obo_syntax import (
    QUOTED,
    Frame,
    parse_frames,
    parse_ids,
    parse_qualifiers,
    parse_unquoted_text,
    parse_xref,
    unescape_text,
)

_FRAME_TYPES = {"Term": "Class", "Typedef": "ObjectProperty", "Instance": "NamedIndividual"}
_LITERAL_PREDICATES = {
    "name": LABEL,
    "comment": RDFS + "comment",
    "is_obsolete": OWL + "deprecated",
    "alt_id": OBO_IN_OWL + "hasAlternativeId",
}
_LINK_PREDICATES = {
    "instance_of": TYPE,
    "replaced_by": OBO_REPLACEMENT,
    "disjoint_from": OWL + "disjointWith",
    "domain": RDFS + "domain",
    "range": RDFS + "range",
    "inverse_of": OWL + "inverseOf",
    "equivalent_to": OWL + "equivalentClass",
    # An intersection or union is reduced to the subclass links that it implies.
    **dict.fromkeys(("is_a", "intersection_of", "union_of"), PARENT),
    "relationship": None,
}
#: The same for the clauses of a Typedef.
_RELATION_PREDICATES = _LINK_PREDICATES | {
    "disjoint_from": None,
    "equivalent_to": OWL + "equivalentProperty",
    **dict.fromkeys(("is_a", "intersection_of", "union_of"), RDFS + "subPropertyOf"),
}
_CHARACTERISTICS = {
    f"is_{name}": f"{OWL}{name.title().replace('_', '')}Property"
    for name in ("functional", "inverse_functional", "symmetric", "transitive")
}
_SYNONYM_PREDICATES = {
    scope: f"{OBO_IN_OWL}has{scope.title()}Synonym" for scope in ("EXACT", "BROAD", "NARROW", "RELATED")
}
#: The qualifier value that each header macro implies for the xrefs to a prefix (4.4.2).
_XREF_MACROS = {
    "treat-xrefs-as-equivalent": "equivalent",
    "treat-xrefs-as-is_a": "narrower",
    "treat-xrefs-as-has-subclass": "broader",
    "treat-xrefs-as-relationship": "related",
}
#: Matches the names of the qualifiers that change the semantics of an axiom.
_LOGICAL_QUALIFIER = re.compile("gci_|ardinality|all_only")
_SYNONYM_TYPEDEF = re.compile(r'(\S+)\s+"(?:[^"\\]|\\.)*+"\s*(\w+)')


def read_obo(stream: BinaryIO, label: str) -> OboTriplesBuilder:
    """Parse the terms, relations and instances of an OBO file."""
    header, *frames = parse_frames(read_text(stream, label), label)
    frames_with_ids = [(_get_frame_id(frame, label), frame) for frame in frames if frame.kind in _FRAME_TYPES]
    # Typedef frames come last, but define the shorthand ids that earlier term frames use.
    translator = _FrameTranslator(
        header, [(name, frame) for name, frame in frames_with_ids if frame.kind == "Typedef"]
    )
    for name, frame in frames_with_ids:
        translator.add_frame(name, frame)
    return translator.builder


def _get_frame_id(frame: Frame, label: str) -> str:
    if len(frame_ids := frame.get_ids("id")) != 1:
        raise InputError(
            f"{label}, line {frame.line}: this [{frame.kind}] has {len(frame_ids)} ids; give it one"
        )
    return frame_ids[0][0]


class _FrameTranslator:
    def __init__(self, header: Frame, relations: list[tuple[str, Frame]]) -> None:
        self.builder = OboTriplesBuilder()
        self._get_iri = cache(self._resolve_iri)
        declared_spaces = {ids[0]: unescape_text(ids[1]) for ids in header.get_ids("idspace") if ids[1:]}
        self._id_spaces = STANDARD_ID_SPACES | declared_spaces
        self._macro_comments = {
            ids[0]: [comment] for tag, comment in _XREF_MACROS.items() for ids in header.get_ids(tag)
        }
        self._synonym_scopes = {
            match[1]: match[2]
            for tag, value in header.clauses
            if tag == "synonymtypedef" and (match := _SYNONYM_TYPEDEF.match(value))
        }
        name = next((unescape_text(ids[0]) for ids in header.get_ids("ontology")), "")
        self._base = name if is_iri(name) or not name else OBO + name
        ontology = _resolve_ontology_iri(name) if name else "_:ontology"
        self.builder.add_link(ontology, TYPE, OWL + "Ontology")
        for ids in header.get_ids("import"):
            self.builder.add_link(ontology, OWL + "imports", _resolve_ontology_iri(unescape_text(ids[0])))
        # A shorthand relation id stands for one of its xrefs (5.9.3).
        self._relation_ids = {
            name: min(codes, key=lambda code: _rank_prefix(code.partition(":")[0], declared_spaces))
            for name, frame in relations
            if ":" not in name and (codes := [ids[0] for ids in frame.get_ids("xref") if ":" in ids[0]])
        }
        self._annotation_properties, self._class_level_relations = (
            {self._get_iri(name) for name, frame in relations if ["true"] in frame.get_ids(flag)}
            for flag in ("is_metadata_tag", "is_class_level")
        )

    def add_frame(self, name: str, frame: Frame) -> None:
        builder, subject = self.builder, self._get_iri(name)
        builder.add_link(
            subject,
            TYPE,
            OWL
            + ("AnnotationProperty" if subject in self._annotation_properties else _FRAME_TYPES[frame.kind]),
        )
        for tag, value in frame.clauses:
            if tag in _LINK_PREDICATES:
                self._add_axiom(frame.kind, subject, tag, value)
            elif tag in ("xref", "xref_analog"):
                code, comments = parse_xref(value)
                if code:
                    builder.add_xref(
                        subject, code, comments + self._macro_comments.get(code.partition(":")[0], [])
                    )
            elif tag in _LITERAL_PREDICATES:
                if text := parse_unquoted_text(value):
                    builder.add_value(subject, _LITERAL_PREDICATES[tag], text, None)
            elif quoted := tag.endswith(("def", "synonym")) and QUOTED.match(value):
                predicate = (
                    OBO_DEFINITION
                    if tag == "def"
                    else _get_synonym_predicate(
                        tag, quoted[2], quoted[3], self._synonym_scopes.get(quoted[2], "")
                    )
                )
                builder.add_value(subject, predicate, unescape_text(quoted[1]), None)
            elif tag == "property_value":
                self._add_property(subject, *value.split(maxsplit=1))
            elif tag in _CHARACTERISTICS and frame.kind == "Typedef" and parse_ids(value) == ["true"]:
                builder.add_link(subject, TYPE, _CHARACTERISTICS[tag])

    def _add_property(self, subject: str, name: str = "", value: str = "") -> None:
        if not (words := parse_ids(value)):
            return
        predicate = self._get_iri(name)
        self.builder.declare_annotation_property(predicate)
        if quoted := QUOTED.match(value):
            self.builder.add_value(subject, predicate, unescape_text(quoted[1]), None)
        elif words[-1].startswith("xsd:") and words[1:]:
            self.builder.add_value(subject, predicate, unescape_text(" ".join(words[:-1])), None)
        else:
            self.builder.add_link(subject, predicate, self._get_iri(words[0]))

    def _add_axiom(self, kind: str, subject: str, tag: str, value: str) -> None:
        words, qualifiers_by_name = (
            parse_ids(value),
            dict(parse_qualifiers(value)) if _LOGICAL_QUALIFIER.search(value) else {},
        )
        # A GCI holds only for some members of the class, such as those in one species (5.2.2).
        if not words or "gci_relation" in qualifiers_by_name or "gci_filler" in qualifiers_by_name:
            return
        add_link, first_iri = self.builder.add_link, self._get_iri(words[0])
        if tag in ("relationship", "intersection_of") and len(words) > 1:
            if kind != "Term" or first_iri in self._annotation_properties:
                add_link(subject, first_iri, self._get_iri(words[1]))
            elif quantifier := _get_quantifier(
                qualifiers_by_name, class_level=first_iri in self._class_level_relations
            ):
                self.builder.add_restriction(subject, first_iri, self._get_iri(words[1]), quantifier)
        elif predicate := (_RELATION_PREDICATES if kind == "Typedef" else _LINK_PREDICATES)[tag]:
            head, tail = (first_iri, subject) if tag == "union_of" else (subject, first_iri)
            add_link(head, predicate, tail)
            if tag == "replaced_by":
                self.builder.declare_annotation_property(OBO_REPLACEMENT)

    def _resolve_iri(self, name: str) -> str:
        name = unescape_text(self._relation_ids.get(name, name))
        return f"{self._base}#{name}" if self._base and ":" not in name else resolve_id(name, self._id_spaces)


@lru_cache(maxsize=1024)
def _get_synonym_predicate(tag: str, first_token: str, second_token: str, type_scope: str) -> str:
    """Return the predicate for a synonym's own scope, else its tag's (exact_synonym), else its type's."""
    scopes = map(str.upper, (first_token, second_token, tag.partition("_")[0], type_scope, "RELATED"))
    return next(_SYNONYM_PREDICATES[scope] for scope in scopes if scope in _SYNONYM_PREDICATES)


def _rank_prefix(prefix: str, declared_spaces: dict[str, str]) -> tuple[bool, bool]:
    return prefix not in ("BFO", "RO"), prefix not in declared_spaces


def _get_quantifier(qualifiers_by_name: dict[str, str], *, class_level: bool) -> str | None:
    """Return the OWL quantifier of a relationship (5.3); None for only an upper bound, or a bound of 0."""
    if not qualifiers_by_name.keys().isdisjoint(("cardinality", "minCardinality", "maxCardinality")):
        min_cardinality = qualifiers_by_name.get("cardinality") or qualifiers_by_name.get(
            "minCardinality", ""
        )
        return "someValuesFrom" if min_cardinality.strip("0") else None
    if qualifiers_by_name.get("all_only") == "true" and qualifiers_by_name.get("all_some") != "true":
        return "allValuesFrom"
    return "hasValue" if class_level else "someValuesFrom"


def _resolve_ontology_iri(name: str) -> str:
    return name if is_iri(name) else OBO + (name if name.endswith((".owl", ".obo")) else name + ".owl")
