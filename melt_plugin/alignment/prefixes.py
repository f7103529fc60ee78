"""Converts between IRIs and CURIEs, generating prefixes for undeclared namespaces.

`curies.Converter` is not used: its `expand` takes time linear in the number of prefixes, of which published
sets have thousands, and importing it nearly doubles the start-up time of `convert`.
"""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache

from melt_plugin.alignment.side_namespaces import DEFAULT_NAMESPACES, to_plain_id
from melt_plugin.common.io.identifiers import LOCAL_ID_NAMESPACE, is_iri, percent_encode
from melt_plugin.common.io.namespaces import OBO, OWL, RDF, RDFS, SKOS, SSSOM, XSD

#: The prefixes that an SSSOM file may use without declaring them.
BUILT_IN_PREFIXES = {
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "semapv": "https://w3id.org/semapv/vocab/",
    "skos": SKOS,
    "sssom": SSSOM,
}
#: Also implicit, but needed only in extension definitions.
_EXTENSION_PREFIXES = {"xsd": XSD, "linkml": "https://w3id.org/linkml/"}

#: The prefix name of each namespace of plain ids. Their CURIEs are percent-encoded to ASCII.
_PLAIN_ID_PREFIXES = {
    LOCAL_ID_NAMESPACE: "local",
    DEFAULT_NAMESPACES[0]: "source",
    DEFAULT_NAMESPACES[1]: "target",
}
_PLAIN_ID_NAMESPACE = re.compile("|".join(map(re.escape, _PLAIN_ID_PREFIXES)))
_OBO_NAMESPACE = re.compile(rf"{re.escape(OBO)}([A-Za-z][A-Za-z0-9]*)_(?=[^/#]+\Z)")
LOCAL_CURIE_PREFIX = re.compile(rf"{re.escape(LOCAL_ID_NAMESPACE)}([A-Za-z][\w.-]*):", re.A)
_NAMESPACE = re.compile(r".*[#/](?=.)|.*:(?=.)", re.S)
# sssom-py drops a row whose CURIE has a character that is invalid in a URI, such as an accented letter.
# Escaping it would change the IRI, so the namespace is extended past the last such character.
_UNSAFE_START = re.compile(r".*(?:[^\w.~!$&'()*+,;=:@/?%-]|%(?![0-9A-Fa-f]{2}))", re.S | re.A)
_NON_ASCII = re.compile(r"[^\0-\x7f]")
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_STOP_WORDS = {"http", "https", "urn", "www", "com", "org", "net", "owl", "rdf", "ttl", "xml", "ontology"}


class Prefixes:
    """A prefix map that grows as IRIs are compressed."""

    def __init__(self, prefix_map: Mapping[str, str], *, keep_local_curies: bool = False) -> None:
        """With `keep_local_curies`, an id with an undeclared prefix, such as HP:1, stays that CURIE."""
        self.namespaces = {**prefix_map, **BUILT_IN_PREFIXES}
        self._implicit_prefixes = BUILT_IN_PREFIXES.keys() - prefix_map.keys()
        self._keep_local_curies = keep_local_curies
        self._prefixes = {namespace: prefix for prefix, namespace in self.namespaces.items()}
        self._initial_prefixes = dict(self._prefixes)
        self._namespace_lengths = sorted(set(map(len, self._initial_prefixes)), reverse=True)
        self._collision_counts: Counter[str] = Counter()
        #: `compress` for a name that may be a CURIE already, cached for repeated predicates and authors.
        self.to_curie = cache(lambda name: self.compress(name) if is_iri(name) else name)

    def get_declared(self) -> dict[str, str]:
        """Return the supplied and generated prefixes, without the implicit built-in ones."""
        return {
            prefix: namespace
            for prefix, namespace in self.namespaces.items()
            if prefix not in self._implicit_prefixes
        }

    def expand(self, curie: str) -> str:
        """Return the IRI of `curie`, or "" if its prefix is unknown. A full IRI is returned as is."""
        prefix, colon, local_name = curie.partition(":")
        namespace = self.namespaces.get(prefix) or _EXTENSION_PREFIXES.get(prefix)
        if colon and namespace and not curie.startswith(("http://", "https://")):
            iri = namespace + local_name
            match = _PLAIN_ID_NAMESPACE.match(iri)
            return to_plain_id(iri, match[0]).replace(LOCAL_ID_NAMESPACE, match[0], 1) if match else iri
        return curie if is_iri(curie) else ""

    def compress(self, iri: str) -> str:
        """Return the CURIE of `iri`, generating a prefix if none matches."""
        if _PLAIN_ID_NAMESPACE.match(iri):
            iri = _NON_ASCII.sub(percent_encode, iri)
        min_length = unsafe.end() if (unsafe := _UNSAFE_START.match(iri)) else 0
        for length in self._namespace_lengths:
            if length >= min_length and (prefix := self._initial_prefixes.get(iri[:length])):
                return f"{prefix}:{iri[length:]}"
        namespace, name = _infer_namespace(iri)
        if self._keep_local_curies and (curie_match := LOCAL_CURIE_PREFIX.match(iri)):
            namespace, name = curie_match[0], curie_match[1]
        namespace = iri[: max(min_length, len(namespace))]
        if namespace not in self._prefixes:
            prefix = name
            while prefix in self.namespaces:
                self._collision_counts[name] += 1
                prefix = f"{name}{self._collision_counts[name] + 1}"
            self.namespaces[prefix], self._prefixes[namespace] = namespace, prefix
        return f"{self._prefixes[namespace]}:{iri[len(namespace) :]}"


def _infer_namespace(iri: str) -> tuple[str, str]:
    """Return the namespace of `iri` and a prefix name for it."""
    if match := _PLAIN_ID_NAMESPACE.match(iri):
        return match[0], _PLAIN_ID_PREFIXES[match[0]]
    if match := _OBO_NAMESPACE.match(iri):
        return match[0], match[1]
    namespace = match[0] if (match := _NAMESPACE.match(iri)) else ""
    return namespace, _name_namespace(namespace)


@lru_cache(maxsize=256)
def _name_namespace(namespace: str) -> str:
    words = [word for word in _WORD.findall(namespace) if word.lower() not in _STOP_WORDS]
    return words[-1] if words else "ns"


#: Expands a CURIE that has a built-in prefix.
expand_built_in_curie = Prefixes({}).expand
