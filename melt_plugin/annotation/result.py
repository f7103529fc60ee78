"""The results of annotation and of crosswalks, and their file formats."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from melt_plugin.alignment import Alignment, Correspondence, formats
from melt_plugin.alignment.side_namespaces import set_namespaces
from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import Location
from melt_plugin.common.io.identifiers import id_to_iri
from melt_plugin.common.io.output import write_output
from melt_plugin.common.io.table_writer import (
    TABLE_FORMATS,
    DataFrameLibrary,
    Row,
    build_dataframe,
    infer_table_format,
    serialize_table,
)

FORMATS = tuple(dict.fromkeys(["tsv", *TABLE_FORMATS, *formats.FORMATS]))
#: The comments that mark an SSSOM mapping set as an annotation or as a crosswalk.
ANNOTATION_COMMENT = "Annotation: the best candidates for each term"
CROSSWALK_COMMENT = "Crosswalk: the best targets for each term"
#: An alignment asserts each of its mappings, so by default it omits the candidates below this score.
MIN_ASSERTED_SCORE = 0.15


@dataclass(frozen=True, slots=True)
class Annotation:
    """One candidate for one input row. A row without candidates has one with an empty `target`."""

    #: The row's id.
    source: str
    source_label: str
    #: 1 for the best candidate.
    rank: int = 1
    #: A full IRI, or the id in a term list that has no IRIs.
    target: str = ""
    target_label: str = ""
    #: The target is the same ("="), broader ("<"), narrower (">"), or only related ("?").
    relation: str = ""
    score: float = 0.0
    #: The name of the target's file, if several ontologies were searched.
    ontology: str = ""
    #: The row's other cells by header, if they were requested.
    columns: Mapping[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Annotations:
    """Annotations sorted by input row, then by rank."""

    rows: Sequence[Annotation]
    #: The ontology's own IRI, where it declares one.
    target_iri: str | None = None
    #: Metadata of the whole set, keyed by SSSOM slot name.
    metadata: Mapping[str, str] = field(default_factory=dict, compare=False)
    #: The minimum score that `above` has applied, if any.
    threshold: float | None = None
    #: The namespaces of the source's and the target's plain ids in an alignment. None is the default.
    namespaces: tuple[str | None, str | None] = (None, None)

    def __iter__(self) -> Iterator[Annotation]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> Annotation:
        return self.rows[index]

    def above(self, threshold: float | None) -> Self:
        """Return the candidates with at least this score. A term that has none keeps a row with no target."""
        if threshold is None:
            return self
        rows = [
            row if row.score >= threshold else Annotation(row.source, row.source_label, columns=row.columns)
            for row in self
            if row.score >= threshold or row.rank == 1
        ]
        return replace(self, rows=rows, threshold=threshold)

    def summary(self) -> str:
        """One line, such as "411 terms (best candidate the same: 210, broader: 150)"."""
        top_relations = [row.relation for row in self if row.rank == 1]
        relation_labels = {"=": "the same", "<": "broader", ">": "narrower", "?": "related", "": "missing"}
        counts = ", ".join(
            f"{label}: {top_relations.count(relation):,}"
            for relation, label in relation_labels.items()
            if relation in top_relations
        )
        return f"{len(top_relations):,} term{'' if len(top_relations) == 1 else 's'}" + (
            f" (best candidate {counts})" if top_relations else ""
        )

    def to_alignment(self) -> Alignment:
        """Return one correspondence per row that reaches `threshold`, or else `MIN_ASSERTED_SCORE`.

        A term without such a row is marked as having no match.
        """
        cells = [
            Correspondence(
                id_to_iri(row.source),
                row.target and id_to_iri(row.target),
                row.relation or "%",
                row.score,
                source_label=row.source_label,
                target_label=row.target_label,
                justification="CompositeMatching",
                extra={"predicate_id": "skos:relatedMatch"} if row.relation == "?" else {},
                confidence_stated=bool(row.target),
            )
            for row in self.above(MIN_ASSERTED_SCORE if self.threshold is None else None)
        ]
        metadata = {"comment": ANNOTATION_COMMENT, **self.metadata}
        return set_namespaces(
            Alignment(cells, target_iri=self.target_iri, metadata=metadata), *self.namespaces
        )

    def to_dataframe(self, library: DataFrameLibrary = "pandas") -> Any:
        """Return a DataFrame of "pandas" or "polars" with the TSV's columns."""
        return build_dataframe(*self._build_table(), library)

    def pieces(self, format: str = "tsv") -> Iterator[bytes]:
        """Yield the serialized file in chunks."""
        if validate_format(format) in TABLE_FORMATS:
            return serialize_table(*self._build_table(), format)
        return formats.serialize_chunks(self.to_alignment(), format)

    def save(self, path: Location, format: str | None = None) -> None:
        """Write in `format`, or in the one that the suffix of `path` implies, or else as TSV."""
        write_output(path, self.pieces(format or infer_format(path)))

    def _build_table(self) -> tuple[list[str], Iterable[Row]]:
        names = [column.name for column in fields(Annotation)][
            : -1 if any(row.ontology for row in self) else -2
        ]
        kept = list(dict.fromkeys(header for row in self for header in row.columns))
        # A reader of the table would mistake a kept column named "score" or "target" for the result's.
        header = names + [f"input_{name}" if name.lower() in names else name for name in kept]
        return header, (
            [*(getattr(row, name) for name in names), *map(row.columns.get, kept)] for row in self
        )


def infer_format(path: Location) -> str:
    return formats.infer_format(path, infer_table_format(path) or "tsv")


def validate_format(format: str) -> str:
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    return format
