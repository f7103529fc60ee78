"""Reads the OAEI Bio-ML table (SrcEntity, TgtEntity, Score) and similar plain tables."""

from melt_plugin.alignment.columns import iter_records, parse_confidence
from melt_plugin.alignment.correspondences import Correspondence
from melt_plugin.alignment.model import Alignment
from melt_plugin.alignment.predicates import parse_relation
from melt_plugin.common.io.identifiers import id_to_iri
from melt_plugin.common.io.mapping_table import ENTITY_TYPE_COLUMN, LOGMAP_KINDS
from melt_plugin.common.io.table import Table

_ROLES = ("source", "target", "confidence", "source_label", "target_label", "relation")
#: The column that marks the result of `robint annotate`.
RANK_COLUMN = "rank"


def read_tsv(table: Table) -> Alignment:
    cells = []
    for line, cells_by_role, extra in iter_records(table, _ROLES):
        source, target, score = cells_by_role["source"], cells_by_role["target"], cells_by_role["confidence"]
        # An annotation row without a candidate means that its term is unmatched.
        default_relation = "%" if RANK_COLUMN in extra and not target else "="
        if not (parsed_relation := parse_relation(cells_by_role["relation"] or default_relation)):
            raise table.create_error(
                line, f"{cells_by_role['relation'][:40]!r} is not a relation; write =, <, >, % or ?"
            )
        relation, predicate = parsed_relation
        if not (source and target) and not (relation == "%" and (source or target)):
            raise table.create_error(line, "the row does not name two entities; fill it in or delete it")
        cells.append(
            Correspondence(
                source and id_to_iri(source),
                target and id_to_iri(target),
                relation,
                parse_confidence(score, f"{table.label}, line {line}") if score else 1.0,
                source_label=cells_by_role["source_label"],
                target_label=cells_by_role["target_label"],
                kind=LOGMAP_KINDS.get(extra.get(ENTITY_TYPE_COLUMN, ""), ""),
                extra={"predicate_id": predicate, **extra} if predicate else extra,
                confidence_stated=bool(score),
            )
        )
    return Alignment(cells, format="tsv")
