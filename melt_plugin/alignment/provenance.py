"""The provenance metadata of a result."""

from collections.abc import Mapping
from dataclasses import fields, replace
from importlib.metadata import version
from pathlib import Path

from melt_plugin.alignment.correspondences import Correspondence
from melt_plugin.alignment.model import Alignment
from melt_plugin.alignment.sssom.slots import PROVENANCE_SLOTS
from melt_plugin.common.io.files import get_label
from melt_plugin.common.settings import Settings

JUSTIFICATION = "CompositeMatching"
_SIDE_PREFIXES = ("subject", "object", "source", "target", "predicate", "mapping_cardinality")


def add_provenance(alignment: Alignment, seeds: Alignment, provenance: Mapping[str, str]) -> Alignment:
    """Return `alignment` with `provenance` and a justification per cell. Seeds keep their own metadata."""
    seeds_by_pair = {
        (seed.source, seed.target): seed for seed in propagate_provenance(seeds) if seed.relation == "="
    }

    def add_justification(cell: Correspondence) -> Correspondence:
        if cell.relation == "=":
            if seed := seeds_by_pair.get((cell.source, cell.target)):
                return replace(
                    cell, reviewed=seed.reviewed, justification=seed.justification, extra=seed.extra
                )
            # Columns such as subject_category would be wrong for a reversed seed.
            if seed := seeds_by_pair.get((cell.target, cell.source)):
                extra = {
                    name: text for name, text in seed.extra.items() if not name.startswith(_SIDE_PREFIXES)
                }
                return replace(cell, reviewed=seed.reviewed, justification=seed.justification, extra=extra)
        return cell if cell.justification else replace(cell, justification=JUSTIFICATION)

    # These slots define the seeds' extra columns.
    seed_metadata = {
        slot: value
        for slot, value in seeds.metadata.items()
        if slot in ("curie_map", "extension_definitions")
    }
    metadata = {"curie_map": {}, **seed_metadata, **provenance}
    return replace(alignment, correspondences=list(map(add_justification, alignment)), metadata=metadata)


def propagate_provenance(seeds: Alignment) -> Alignment:
    """Copy the tool, date and other provenance slots of an SSSOM set into its rows.

    The rows can then join a result without being attributed to RobINT. An empty `mapping_tool` marks a row
    whose tool is unknown.
    """
    if seeds.format != "sssom":
        return seeds
    # SSSOM does not propagate a slot for which any row has a value.
    row_slots = set(seeds.extra_columns())
    set_slots = {
        slot: "|".join(map(str, value)) if isinstance(value, list) else str(value)
        for slot in PROVENANCE_SLOTS
        if slot not in row_slots and (value := seeds.metadata.get(slot))
    }
    own_tool = get_tool_metadata()

    def add_slots(cell: Correspondence) -> Correspondence:
        extra = {"mapping_tool": "", **set_slots, **cell.extra}
        if own_tool.items() <= extra.items():
            extra = {slot: text for slot, text in extra.items() if slot not in own_tool}
        return replace(cell, extra=extra)

    return replace(seeds, correspondences=list(map(add_slots, seeds)))


def build_run_metadata(settings: Settings) -> dict[str, str]:
    """Return the tool, its version, the method, the effort and each non-default setting."""
    reported_settings = {
        field.name: value
        for field in fields(settings)
        if (value := getattr(settings, field.name)) != field.default or field.name in ("method", "effort")
    }
    # A published file must not reveal local paths or addresses.
    reported_settings.pop("ray", None)
    if settings.background:
        reported_settings["background"] = tuple(Path(get_label(graph)).name for graph in settings.background)
    if settings.model and Path(settings.model).is_absolute():
        reported_settings["model"] = Path(settings.model).name
    if settings.judge is not None:
        reported_settings["judge"] = "server" if isinstance(settings.judge, str) else "function"
    assignments = (
        f"{name}={','.join(value) if isinstance(value, tuple) else value}"
        for name, value in reported_settings.items()
    )
    return {**get_tool_metadata(), "comment": f"Settings: {' '.join(assignments)}"}


def get_tool_metadata() -> dict[str, str]:
    return {"mapping_tool": "RobINT", "mapping_tool_version": version("robint")}
