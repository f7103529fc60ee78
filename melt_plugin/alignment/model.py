"""The public `Alignment` type."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from melt_plugin.alignment.correspondences import CorrespondenceSet
from melt_plugin.alignment.formats import infer_format, serialize_chunks
from melt_plugin.alignment.side_namespaces import ABSOLUTE_IRI, unqualify_ids
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import Location
from melt_plugin.common.io.identifiers import iri_to_id
from melt_plugin.common.io.output import write_output
from melt_plugin.common.io.table_writer import DataFrameLibrary, Row, build_dataframe


@dataclass(frozen=True)
class Alignment(CorrespondenceSet):
    """The correspondences between two graphs."""

    def above(self, threshold: float) -> "Alignment":
        """Return the correspondences with confidence >= `threshold`. `counts` is reset."""
        return replace(
            self, correspondences=[cell for cell in self if cell.confidence >= threshold], counts={}
        )

    def with_set_id(self, iri: str) -> "Alignment":
        """Return a copy with `iri` as its `mapping_set_id`, regardless of edits."""
        return replace(
            self, metadata={**self.metadata, "mapping_set_id": validate_set_id(iri)}, identity=None
        )

    def summary(self) -> str:
        """One line, such as "1,204 correspondences (shared IRIs: 3, removed by repair: 2)"."""
        total = f"{len(self):,} correspondence{'' if len(self) == 1 else 's'}"
        breakdown = ", ".join(f"{name}: {count:,}" for name, count in self.counts.items() if count)
        return f"{total} ({breakdown})" if breakdown else total

    def to_dataframe(self, library: DataFrameLibrary = "pandas") -> Any:
        """Return a pandas or polars DataFrame with a row per correspondence. A table's ids stay plain."""
        header = ["source", "source_label", "relation", "target", "target_label", "confidence"]
        extra_columns = self.extra_columns()
        rows: Iterator[Row] = (
            [
                *(cell.source and iri_to_id(cell.source), cell.source_label, cell.relation),
                *(cell.target and iri_to_id(cell.target), cell.target_label, float(cell.confidence)),
                *(cell.extra.get(name, "") for name in extra_columns),
            ]
            for cell in unqualify_ids(self)
        )
        return build_dataframe(header + extra_columns, rows, library)

    def serialize(self, format: str = "xml") -> bytes:
        """Return UTF-8 bytes in `format`, one of `FORMATS`. Unsupported cells are omitted with a warning."""
        return b"".join(serialize_chunks(self, format))

    def to_xml(self) -> bytes:
        """Return the alignment serialized as Alignment XML."""
        return self.serialize("xml")

    def save(self, path: Location, format: str | None = None) -> None:
        """Write to `path` atomically. `format` defaults to the one implied by the suffix.

        `.sssom.tsv` is SSSOM, `.tsv` Bio-ML's table, `.skos.ttl` SKOS, `.ttl` OWL, and any other XML.
        """
        write_output(path, serialize_chunks(self, format or infer_format(path)))


def validate_set_id(iri: str) -> str:
    """Return `iri`, or raise InputError if it is not a valid `mapping_set_id`."""
    if not ABSOLUTE_IRI.fullmatch(iri):
        raise InputError(
            f"{iri!r} cannot be a mapping_set_id; give an IRI such as https://example.org/sets/1"
        )
    return iri
