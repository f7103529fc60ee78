"""Writes the OAEI Bio-ML table: SrcEntity, TgtEntity and Score."""

from collections.abc import Iterator
from itertools import compress

from melt_plugin.alignment.correspondences import Correspondence, CorrespondenceSet
from melt_plugin.common.io.identifiers import iri_to_id
from melt_plugin.common.io.table import format_tsv_lines


def write_tsv(alignment: CorrespondenceSet) -> Iterator[str]:
    """Yield lines with Bio-ML's three columns, Relation unless all are "=", and the extra columns.

    An alignment read from this format also keeps its labels, and a missing score stays missing.
    """
    is_original_format, extra = alignment.format == "tsv", alignment.extra_columns()
    has_labels = is_original_format and any(cell.source_label or cell.target_label for cell in alignment)
    is_written = {
        "SrcEntity": True,
        "TgtEntity": True,
        "Score": not is_original_format or any(cell.states_confidence() for cell in alignment),
        "Relation": any(cell.relation != "=" for cell in alignment),
        "source_label": has_labels,
        "target_label": has_labels,
    }

    def format_row(cell: Correspondence) -> list[str]:
        values = (
            cell.source and iri_to_id(cell.source),
            cell.target and iri_to_id(cell.target),
            repr(float(cell.confidence)) if cell.states_confidence() or not is_original_format else "",
            cell.relation,
            cell.source_label,
            cell.target_label,
        )
        return [*compress(values, is_written.values()), *(cell.extra.get(name, "") for name in extra)]

    yield from format_tsv_lines([[*filter(is_written.get, is_written), *extra]])
    yield from format_tsv_lines(map(format_row, alignment))
