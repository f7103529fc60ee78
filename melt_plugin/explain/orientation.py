"""Resolves the entities of an imported cell and orients it from source to target."""

import re
import unicodedata
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from melt_plugin.alignment import Alignment, Correspondence
from melt_plugin.common.io.identifiers import DEFAULT_BASE, LOCAL_ID_NAMESPACE, get_iri_variants
from melt_plugin.common.io.namespaces import OBO
from melt_plugin.evaluate.assertions import get_assertion

_INVERSES = {"<": ">", ">": "<", "InstanceOf": "HasInstance", "HasInstance": "InstanceOf"} | {
    symmetric: symmetric
    for symmetric in ("=", "?", "skos:closeMatch", "skos:relatedMatch", "skos:mappingRelation")
}
#: What may separate the prefix of an OBO id from its local part.
_PREFIX_SEPARATOR = re.compile("_#|#_|:")


class OrientedCell(NamedTuple):
    """A cell's statement, source first and in the graphs' IRIs."""

    source: str
    target: str
    relation: str
    #: Whether the original cell is target first.
    is_reversed: bool


def invert_relation(relation: str) -> str:
    """Return the inverse of `relation`. One with no known inverse gets the prefix ^, as in SPARQL."""
    return _INVERSES.get(relation) or (relation[1:] if relation.startswith("^") else f"^{relation}")


class GraphIris:
    """The IRIs of the source and of the target."""

    def __init__(self, source: Collection[str], target: Collection[str]) -> None:
        self._iris = frozenset(source), frozenset(target)
        self._have_common_ids = any(iri.startswith(DEFAULT_BASE) for iri in self._iris[0] & self._iris[1])

    def orient_cell(self, cell: Correspondence) -> OrientedCell:
        """Return `cell` source first, reversing it if the graphs contain more of its entities in that order.

        An IRI is global, but an id such as 3 is local to its term list. So if both lists have ids in common,
        a cell with such an id is never reversed.
        """
        relation, iris = get_assertion(cell).relation, (cell.source, cell.target)
        forward, backward = (
            [self.resolve_iri(side, iri) for side, iri in enumerate(ordered_iris)]
            for ordered_iris in (iris, iris[::-1])
        )
        keep_orientation = self._have_common_ids and any(iri.startswith(DEFAULT_BASE) for iri in iris)
        if keep_orientation or forward.count(None) <= backward.count(None):
            return OrientedCell(forward[0] or cell.source, forward[1] or cell.target, relation, False)
        return OrientedCell(
            backward[0] or cell.target, backward[1] or cell.source, invert_relation(relation), True
        )

    def get_candidates(self, alignment: Alignment) -> Alignment:
        """Return the distinct pairs of `alignment` whose entities are in the graphs, for RobINT to score."""
        pairs = (self.orient_cell(cell)[:2] for cell in alignment)
        return Alignment(
            [Correspondence(*pair) for pair in dict.fromkeys(pairs) if self.contains_pair(*pair)]
        )

    def contains_pair(self, source: str, target: str) -> bool:
        return source in self._iris[0] and target in self._iris[1]

    def resolve_iri(self, side: int, identifier: str) -> str | None:
        """Return the IRI on `side` that `identifier` denotes in any spelling, or None."""
        if not identifier or identifier in self._iris[side]:
            return identifier or None
        variant = next((iri for iri in get_iri_variants(identifier) if iri in self._iris[side]), None)
        return variant or self._iris_by_key[side].get(_get_spelling_key(identifier))

    @cached_property
    def _iris_by_key(self) -> list[dict[str, str | None]]:
        """Each side's IRIs by spelling key, with None for a key that several have."""
        indices: list[dict[str, str | None]] = [{}, {}]
        for index, iris in zip(indices, self._iris, strict=True):
            for iri in iris:
                key = _get_spelling_key(iri)
                index[key] = None if key in index else iri
        return indices


def _get_spelling_key(iri: str) -> str:
    """Return a key that is equal for the IRIs that tools, and releases of RobINT, derive from one id."""
    key = unicodedata.normalize("NFC", unquote(iri))
    for namespace in (OBO, LOCAL_ID_NAMESPACE):
        if key.startswith(namespace):
            return _PREFIX_SEPARATOR.sub("_", key.removeprefix(namespace))
    return key
