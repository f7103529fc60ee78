"""The OAEI ranking tasks of Bio-ML and DISO: each source has a pool of candidate targets to rank."""

import ast
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import product

from melt_plugin.alignment.columns import iter_records
from melt_plugin.alignment.correspondences import Correspondence
from melt_plugin.alignment.model import Alignment
from melt_plugin.alignment.side_namespaces import unqualify_ids
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.identifiers import get_iri_variants, id_to_iri, iri_to_id
from melt_plugin.common.io.table import Table, format_tsv_lines

#: The member of DISO's pools that stands for "no match".
NO_MATCH = "https://oaei.ontologymatching.org/2026/diso/NIL"


class Layout(Enum):
    #: Bio-ML's SrcEntity, TgtEntity and TgtCandidates. The result keeps TgtEntity.
    WITH_ANSWERS = auto()
    #: Bio-ML's layout for a test split, without TgtEntity.
    PLAIN = auto()
    #: DISO's JSON lines.
    POOLS = auto()


@dataclass(frozen=True)
class Query:
    source: str
    #: The true target, or "" where the file withholds it.
    answer: str
    candidates: Sequence[str]
    #: One per candidate. Without them, the candidates' order is their rank.
    scores: Sequence[float] | None = None
    #: DISO's query id.
    qid: int | str | None = None


@dataclass(frozen=True)
class Rankings:
    queries: Sequence[Query]
    layout: Layout = Layout.WITH_ANSWERS

    def get_candidate_pairs(self) -> Alignment:
        """Return the distinct pairs to score, sorted so that their order does not leak the answers."""
        pairs = {(query.source, target) for query in self.queries for target in query.candidates}
        return Alignment([Correspondence(*pair) for pair in sorted(pairs) if pair[1] != NO_MATCH])

    def rank_by_alignment(self, alignment: Alignment, no_match_score: float = 0) -> "Rankings":
        """Sort each query's candidates by descending confidence in `alignment`; absent pairs score 0.

        `NO_MATCH` ranks after the candidates that score at least `no_match_score`.
        """
        cells = (*alignment, *unqualify_ids(alignment))
        scores = {(cell.source, cell.target): cell.confidence for cell in cells if cell.relation == "="}

        def get_score(source: str, target: str) -> float:
            if target == NO_MATCH:
                return no_match_score
            iri_pairs = product(get_iri_variants(source), get_iri_variants(target))
            return next((scores[pair] for pair in iri_pairs if pair in scores), 0.0)

        queries = []
        for query in self.queries:
            # Ties are broken by IRI, because a file may list the answer first.
            ranked = sorted(
                (-get_score(query.source, candidate), candidate == NO_MATCH, candidate)
                for candidate in query.candidates
            )
            queries.append(
                replace(query, candidates=[t for *_, t in ranked], scores=[-s for s, *_ in ranked])
            )
        return replace(self, queries=queries)

    def drop_scores(self) -> "Rankings":
        """Return the rankings as plain lists. The 2026 scoring kit gives 0 to a list with scores."""
        return replace(self, queries=[replace(query, scores=None) for query in self.queries])

    def serialize_chunks(self) -> Iterator[bytes]:
        """Yield the serialized file, one row per chunk."""
        return (line.encode(errors="backslashreplace") for line in self._iter_lines())

    def _iter_lines(self) -> Iterator[str]:
        if self.layout is Layout.POOLS:
            for query in self.queries:
                yield json.dumps({"qid": query.qid, "ranking": list(map(iri_to_id, query.candidates))}) + "\n"
        elif self.layout is Layout.PLAIN:
            yield "SrcEntity\tTgtCandidates\n"
            yield from format_tsv_lines(
                [iri_to_id(query.source), _format_candidates(query)] for query in self.queries
            )
        else:
            yield "SrcEntity\tTgtEntity\tTgtCandidates\n"
            yield from format_tsv_lines(
                [iri_to_id(query.source), query.answer and iri_to_id(query.answer), _format_candidates(query)]
                for query in self.queries
            )


def read_rankings(table: Table) -> Rankings:
    queries = []
    for line, cells_by_role, _ in iter_records(table, ("source", "target", "candidates")):
        try:
            candidates, scores = _parse_candidates(cells_by_role["candidates"])
        except (ValueError, SyntaxError, RecursionError, MemoryError, TypeError, OverflowError):
            raise table.create_error(
                line, "TgtCandidates is not a list; write ['IRI', ...] or [('IRI', 0.9), ...]"
            ) from None
        if not cells_by_role["source"]:
            raise table.create_error(line, "the row has no SrcEntity; fill it in or delete it")
        # Bio-LLM's files mark a source without a counterpart as "UnMatched".
        answer = "" if cells_by_role["target"] in ("", "UnMatched") else id_to_iri(cells_by_role["target"])
        queries.append(Query(id_to_iri(cells_by_role["source"]), answer, candidates, scores))
    return Rankings(queries, Layout.WITH_ANSWERS if "target" in table.columns else Layout.PLAIN)


def read_pools(lines: list[str], label: str) -> Rankings:
    queries: dict[int | str, Query] = {}
    for line_number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            pool = json.loads(line)
        except (ValueError, RecursionError):
            pool = None
        match pool:
            case {"qid": int(qid) | str(qid), "source": str(source), "candidates": list(candidates)} if all(
                isinstance(candidate, str) for candidate in candidates
            ):
                if qid in queries:
                    raise InputError(
                        f"{label}, line {line_number}: qid {qid} comes twice; give each pool its own"
                    )
                queries[qid] = Query(id_to_iri(source), "", list(map(id_to_iri, candidates)), qid=qid)
            case _:
                raise InputError(
                    f"{label}, line {line_number}: this is not a pool; "
                    'write {"qid": 0, "source": "IRI", "candidates": ["IRI", ...]} on one line'
                )
    return Rankings(list(queries.values()), Layout.POOLS)


def _parse_candidates(text: str) -> tuple[list[str], list[float] | None]:
    # The cell is a Python list literal. It is parsed, never executed.
    items = ast.literal_eval(text)
    if not isinstance(items, list | tuple):
        raise TypeError
    if all(isinstance(item, str) for item in items):
        return list(map(id_to_iri, items)), None
    if not all(
        isinstance(item, list | tuple) and len(item) > 1 and isinstance(item[0], str) for item in items
    ):
        raise TypeError
    return [id_to_iri(item[0]) for item in items], [float(item[1]) for item in items]


def _format_candidates(query: Query) -> str:
    targets = list(map(iri_to_id, query.candidates))
    if query.scores is None:
        return repr(targets)
    return repr(list(zip(targets, map(float, query.scores), strict=True)))
