"""The titles of reviews."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import chain, count

from melt_plugin.common.io.identifiers import DEFAULT_BASE
from melt_plugin.explain import EvidenceStore
from melt_plugin.explain.evidence_store import SIDES
from melt_plugin.graph.local_names import split_iri

_SAMPLE_SIZE = 1000


def join_file_names(files: Mapping[str, str]) -> str:
    return " ↔ ".join(files.get(side, "?") for side in SIDES)


def build_title(
    files: Mapping[str, str], evidence_store: EvidenceStore, used_titles: Collection[str] = ()
) -> str:
    """Join the file names, each with its ontology name unless it contains that.

    Number a title in `used_titles`.
    """
    names = {}
    for side, graph in enumerate(evidence_store.get_metadata("graphs")):
        file, ontology_name = (
            files[SIDES[side]],
            _get_short_name(graph["iri"] or _find_main_namespace(evidence_store, side)),
        )
        names[SIDES[side]] = (
            file if ontology_name.casefold() in file.casefold() else f"{file} ({ontology_name})"
        )
    title = join_file_names(names)
    return next(
        candidate
        for candidate in chain([title], (f"{title}, no. {n}" for n in count(2)))
        if candidate not in used_titles
    )


def _find_main_namespace(evidence_store: EvidenceStore, side: int) -> str:
    sql = f"SELECT iri FROM entities WHERE side = :side AND family >= 0 LIMIT {_SAMPLE_SIZE}"
    namespace_counts = Counter(split_iri(iri)[0] for (iri,) in evidence_store.query(sql, side=side))
    return max(namespace_counts, key=namespace_counts.__getitem__, default="")


def _get_short_name(iri: str) -> str:
    return "" if iri.startswith(DEFAULT_BASE) else re.sub(r"\.(owl|rdf|ttl|obo)$", "", split_iri(iri)[1])
