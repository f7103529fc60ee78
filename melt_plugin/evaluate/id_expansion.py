"""Spells the entities of two alignments alike, where one has CURIEs or plain ids and the other full IRIs."""

import logging
import re
from collections import Counter, defaultdict

from melt_plugin.alignment import Alignment
from melt_plugin.alignment.side_namespaces import map_iris
from melt_plugin.common.io.identifiers import LOCAL_ID_NAMESPACE, get_iri_variants

log = logging.getLogger(__name__)

_CURIE = re.compile(r"(?:([A-Za-z][\w.-]*):)?(.*)", re.S)
_SEPARATOR = re.compile(r"[#/_:=]")
#: A local name starts after one of an IRI's last separators.
_MAX_SEPARATORS = 8


def unify_ids(first: Alignment, second: Alignment) -> tuple[Alignment, Alignment]:
    """Return both alignments, each with its CURIEs and plain ids expanded to the IRIs of the other."""
    return _expand_ids(first, second), _expand_ids(second, first)


def _expand_ids(alignment: Alignment, other: Alignment) -> Alignment:
    prefix_map = other.metadata.get("curie_map", {})
    expansions = [
        _find_expansions(
            {getattr(cell, side) for cell in alignment}, {getattr(cell, side) for cell in other}, prefix_map
        )
        for side in ("source", "target")
    ]
    return (
        map_iris(alignment, lambda _, side, iri: expansions[side].get(iri, iri))
        if any(expansions)
        else alignment
    )


def _find_expansions(iris: set[str], other_iris: set[str], prefix_map: dict[str, str]) -> dict[str, str]:
    """Return the full IRI of each local id in `iris` whose prefix `other_iris` does not abbreviate too."""
    names_by_prefix, other_prefixes = _group_by_prefix(iris), _group_by_prefix(other_iris)
    prefixes = names_by_prefix.keys() - other_prefixes.keys()
    votes = _count_namespaces({prefix: names_by_prefix[prefix] for prefix in prefixes}, other_iris)
    expansions = {}
    for prefix in sorted(prefixes):
        namespace = prefix_map.get(prefix) or max(
            sorted(votes[prefix]), key=votes[prefix].__getitem__, default=""
        )
        if namespace and prefix not in prefix_map:
            log.info(
                "%s are read in the namespace %s", f"ids with {prefix}:" if prefix else "plain ids", namespace
            )
        for name, iri in names_by_prefix[prefix].items():
            obo_iris = other_iris.intersection(get_iri_variants(iri))
            expansions[iri] = min(obo_iris, default=namespace + name if namespace else iri)
    return expansions


def _group_by_prefix(iris: set[str]) -> dict[str, dict[str, str]]:
    """Return the local ids in `iris` by CURIE prefix ("" for a plain id), then by local name."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for iri in iris:
        if iri.startswith(LOCAL_ID_NAMESPACE) and (match := _CURIE.match(iri, len(LOCAL_ID_NAMESPACE))):
            groups[match[1] or ""][match[2]] = iri
    return groups


def _count_namespaces(names_by_prefix: dict[str, dict[str, str]], iris: set[str]) -> dict[str, Counter[str]]:
    """Count, for each prefix, the namespaces in which `iris` has its local names."""
    prefixes_by_name = defaultdict(list)
    for prefix, names in names_by_prefix.items():
        for name in names:
            prefixes_by_name[name].append(prefix)
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for iri in iris if prefixes_by_name else ():
        for separator in list(_SEPARATOR.finditer(iri))[-_MAX_SEPARATORS:]:
            namespace = iri[: separator.end()]
            # Codes recur across vocabularies, so a namespace must contain the prefix that abbreviates it.
            for prefix in prefixes_by_name.get(iri[separator.end() :], ()):
                if prefix.lower() in namespace.lower() and not iri.startswith(LOCAL_ID_NAMESPACE):
                    votes[prefix][namespace] += 1
    return votes
