"""The data of an alignment, on which the writers depend. `model.Alignment` adds the operations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

RELATIONS = ("=", "<", ">", "%", "?", "~>", "InstanceOf", "HasInstance")
#: An XML element as plain data: its name, its attributes, and its texts and elements in their order.
type Markup = tuple[str, Mapping[str, str], Sequence[str | Markup]]


@dataclass(frozen=True, slots=True)
class Correspondence:
    """An assertion that a relation holds between a source entity and a target entity."""

    source: str
    target: str
    #: "=", "<" (the source is narrower), ">", "%" (incompatible) or "?" (unknown).
    relation: str = "="
    confidence: float = 1.0
    #: Each view's score, by the view's name.
    views: Mapping[str, float] = field(default_factory=dict, compare=False)
    source_label: str = field(default="", compare=False)
    target_label: str = field(default="", compare=False)
    #: "class", "concept", "property" or "instance", where known. OWL has other predicates for each.
    kind: str = field(default="", compare=False)
    #: True if a person made the decision. A rejection is a reviewed "%".
    reviewed: bool = field(default=False, compare=False)
    #: The matching method, as a SEMAPV term such as "LexicalMatching".
    justification: str = field(default="", compare=False)
    #: The values of uninterpreted table columns, by header.
    extra: Mapping[str, str] = field(default_factory=dict, compare=False)
    #: False where the file gave no confidence. It then counts as 1, and none is written.
    confidence_stated: bool = field(default=True, compare=False)
    #: Other content of its Alignment XML `Cell`, such as an id, a comment or an explanation.
    markup: Markup | None = field(default=None, compare=False)

    def states_confidence(self) -> bool:
        """Return whether the confidence is explicit, and so is serialized."""
        return self.confidence_stated or self.confidence != 1


@dataclass(frozen=True)
class CorrespondenceSet:
    """Correspondences with their set-level metadata."""

    correspondences: Sequence[Correspondence] = ()
    #: The IRIs of the two ontologies, where they declare one.
    source_iri: str | None = None
    target_iri: str | None = None
    #: Additional counts for the summary line, such as {"shared IRIs": 3, "removed by repair": 2}.
    counts: Mapping[str, int] = field(default_factory=dict, compare=False)
    #: Set-level metadata by SSSOM slot name: `curie_map`, `license`, `mapping_tool` and so on.
    metadata: Mapping[str, Any] = field(default_factory=dict, compare=False)
    #: If read from a file, the member of `FORMATS` that represents it losslessly.
    format: str | None = field(default=None, compare=False)
    #: The Alignment XML document that it was read from, without the cells.
    markup: Markup | None = field(default=None, compare=False)
    #: The `mapping_set_id` and the content digest at read time, used to detect edits.
    identity: Sequence[str] | None = field(default=None, compare=False)
    #: The namespaces in which each side's plain ids are written as IRIs. None selects the side's default.
    source_namespace: str | None = field(default=None, compare=False)
    target_namespace: str | None = field(default=None, compare=False)
    #: The spreadsheet formulas that the SSSOM file had without an escape. They are written back unchanged.
    verbatim_formulas: Sequence[str] = field(default=(), compare=False)

    def __iter__(self) -> Iterator[Correspondence]:
        return iter(self.correspondences)

    def __len__(self) -> int:
        return len(self.correspondences)

    def extra_columns(self) -> list[str]:
        """Return the headers of the `extra` columns, in order of first occurrence."""
        return list(dict.fromkeys(name for cell in self for name, text in cell.extra.items() if text))
