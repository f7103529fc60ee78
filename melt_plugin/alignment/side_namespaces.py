"""Gives the plain ids of each side a namespace of its own in files that need IRIs.

In memory, the id 17 of either input is `LOCAL_ID_NAMESPACE` + "17", and only its position in a correspondence
says which input it belongs to. An RDF triple has no such position, so the written IRIs must differ.
"""

import re
from collections.abc import Callable
from dataclasses import fields, replace
from operator import attrgetter
from urllib.parse import unquote

from melt_plugin.alignment.correspondences import Correspondence, CorrespondenceSet
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.identifiers import (
    DEFAULT_BASE,
    INVALID_IRI_CHARACTERS,
    LOCAL_ID_NAMESPACE,
    id_to_iri,
    is_iri,
)

ABSOLUTE_IRI = re.compile(rf"[A-Za-z][A-Za-z0-9+.-]*:[^{INVALID_IRI_CHARACTERS}]+")
#: The SSSOM prefix of each side's namespace.
SIDE_PREFIXES = ("source", "target")
DEFAULT_NAMESPACES = (DEFAULT_BASE + "source/", DEFAULT_BASE + "target/")
# `dataclasses.replace` takes three times as long, and an alignment may have millions of cells.
_get_other_fields = attrgetter(*(field.name for field in fields(Correspondence)[2:]))


def get_namespaces(alignment: CorrespondenceSet) -> tuple[str, str]:
    """Return the namespaces in which the source's and the target's plain ids are written."""
    return (
        alignment.source_namespace or DEFAULT_NAMESPACES[0],
        alignment.target_namespace or DEFAULT_NAMESPACES[1],
    )


def validate_namespaces(*namespaces: str | None) -> None:
    """Raise InputError if one of `namespaces` is neither None nor an absolute IRI."""
    for namespace in namespaces:
        if namespace is not None and not (is_iri(namespace) and ABSOLUTE_IRI.fullmatch(namespace)):
            raise InputError(
                f"{namespace!r} cannot be a namespace; give an IRI such as https://example.org/codes/"
            )


def set_namespaces[T: CorrespondenceSet](alignment: T, source: str | None, target: str | None) -> T:
    """Return `alignment` with the plain ids of a side moved into its given namespace.

    A side whose namespace is None, or that has no plain id, is unchanged.
    """
    validate_namespaces(source, target)
    has_plain_ids = (
        source and any(cell.source.startswith(LOCAL_ID_NAMESPACE) for cell in alignment),
        target and any(cell.target.startswith(LOCAL_ID_NAMESPACE) for cell in alignment),
    )
    alignment = replace(
        alignment,
        source_namespace=source if has_plain_ids[0] else alignment.source_namespace,
        target_namespace=target if has_plain_ids[1] else alignment.target_namespace,
    )
    return (
        qualify_ids(alignment, lambda _, side: not has_plain_ids[side]) if any(has_plain_ids) else alignment
    )


def qualify_ids[T: CorrespondenceSet](
    alignment: T, is_exempt: Callable[[Correspondence, int], bool] = lambda cell, side: False
) -> T:
    """Return `alignment` with each plain id in its side's namespace, unless `is_exempt(cell, side)`."""
    namespaces = get_namespaces(alignment)

    def qualify(cell: Correspondence, side: int, iri: str) -> str:
        is_plain_id = iri.startswith(LOCAL_ID_NAMESPACE) and not is_exempt(cell, side)
        return namespaces[side] + iri.removeprefix(LOCAL_ID_NAMESPACE) if is_plain_id else iri

    return map_iris(alignment, qualify)


def unqualify_ids[T: CorrespondenceSet](alignment: T) -> T:
    """Return `alignment` with each IRI in its side's namespace as a plain id, undoing `qualify_ids`."""
    namespaces = get_namespaces(alignment)
    return map_iris(alignment, lambda _, side, iri: to_plain_id(iri, namespaces[side]))


def restore_plain_ids[T: CorrespondenceSet](alignment: T) -> T:
    """Return an alignment that was just read with the IRIs in the default namespaces as plain ids."""
    # Pairs within one table have the source's namespace on both sides.
    if len(alignment) and all(
        cell.source.startswith(DEFAULT_NAMESPACES[0]) and cell.target.startswith(DEFAULT_NAMESPACES[0])
        for cell in alignment
    ):
        alignment = replace(alignment, target_namespace=DEFAULT_NAMESPACES[0])
    return unqualify_ids(alignment)


def to_plain_id(iri: str, namespace: str) -> str:
    """Return the local IRI of the id that `iri` has in `namespace`, or `iri` if it is not in it."""
    if not iri.startswith(namespace):
        return iri
    name = iri[len(namespace) :]
    return LOCAL_ID_NAMESPACE + name if name.isascii() and name.isalnum() else id_to_iri(unquote(name))


def map_iris[T: CorrespondenceSet](alignment: T, convert: Callable[[Correspondence, int, str], str]) -> T:
    """Return `alignment` with each IRI replaced by `convert(cell, side, iri)`. The source is side 0."""

    def convert_cell(cell: Correspondence) -> Correspondence:
        source, target = convert(cell, 0, cell.source), convert(cell, 1, cell.target)
        is_unchanged = source == cell.source and target == cell.target
        return cell if is_unchanged else Correspondence(source, target, *_get_other_fields(cell))

    return replace(alignment, correspondences=list(map(convert_cell, alignment)))
