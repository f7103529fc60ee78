"""MELT's parameters file, turned into settings."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from melt_plugin.common.errors import InputError
from melt_plugin.common.settings import Settings
from melt_plugin.matching.selection.policy import DEFAULT_THRESHOLD
from melt_server.input_alignment import MODES

MELT_PREFIX = "http://oaei.ontologymatching.org/"
ROBINT_PREFIX = "robint."
MAX_BYTES = 1 << 20


@dataclass(frozen=True)
class Parameters:
    """The parameters of one request."""

    settings: Settings
    #: What the input alignment means: one of `MODES`.
    mode: str = "auto"


class _JavaYamlLoader(yaml.SafeLoader):
    """Reads a value that SnakeYAML has tagged with a Java class, such as !!java.net.URI, as plain data."""

    def construct_java_object(self, class_name: str, node: yaml.Node) -> object:
        if not re.fullmatch(r"[\w$.]+", class_name):
            raise yaml.YAMLError(f"{class_name} is not a Java class")
        if isinstance(node, yaml.MappingNode):
            return self.construct_mapping(node)
        return self.construct_sequence(node) if isinstance(node, yaml.SequenceNode) else node.value


_JavaYamlLoader.add_multi_constructor("tag:yaml.org,2002:", _JavaYamlLoader.construct_java_object)


def _parse_string(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("a string")
    return value


def _parse_bool(value: object) -> bool:
    # Java's Properties.setProperty can store booleans only as strings.
    if value not in (True, False, "true", "false"):
        raise ValueError("true or false")
    return value in (True, "true")


def _parse_float(value: Any) -> float:
    try:
        return float(value)
    except TypeError, ValueError, OverflowError:
        raise ValueError("a number") from None


def _parse_iris(value: object) -> tuple[str, ...]:
    # MELT writes a Java set into YAML as a set.
    if not isinstance(value, list | set) or not all(isinstance(item, str) for item in value):
        raise ValueError("a list of class IRIs")
    return tuple(sorted(value))


def _parse_headers(value: object) -> tuple[str, ...]:
    return tuple(map(_parse_string, value if isinstance(value, list) else [value]))


def _parse_sheet(value: object) -> str:
    return str(value) if type(value) is int else _parse_string(value)


def _parse_mode(value: object) -> str:
    if value not in MODES:
        raise ValueError(f"one of {', '.join(MODES)}")
    return str(value)


_KINDS = {
    MELT_PREFIX + "matchingClasses": "class",
    MELT_PREFIX + "matchingObjectProperties": "object-property",
    MELT_PREFIX + "matchingDataProperties": "data-property",
    MELT_PREFIX + "matchingRDFProperties": "rdf-property",
    MELT_PREFIX + "matchingInstances": "instance",
}
# The only fields that a request can set. The model, the device and background files are the operator's.
_FIELDS: dict[str, tuple[str, Callable[[object], object]]] = {
    MELT_PREFIX + "matchingInstanceTypes": ("instance_types", _parse_iris),
    MELT_PREFIX + "nonMatchingInstanceTypes": ("excluded_instance_types", _parse_iris),
    MELT_PREFIX + "sourceLanguage": ("source_language", _parse_string),
    MELT_PREFIX + "targetLanguage": ("target_language", _parse_string),
    ROBINT_PREFIX + "sourceNamespace": ("source_namespace", _parse_string),
    ROBINT_PREFIX + "targetNamespace": ("target_namespace", _parse_string),
    ROBINT_PREFIX + "method": ("method", _parse_string),
    ROBINT_PREFIX + "effort": ("effort", _parse_string),
    ROBINT_PREFIX + "threshold": ("threshold", _parse_float),
    ROBINT_PREFIX + "inputAlignment": ("mode", _parse_mode),
    ROBINT_PREFIX + "returnSeeds": ("return_seeds", _parse_bool),
    ROBINT_PREFIX + "oneToOne": ("one_to_one", _parse_bool),
    ROBINT_PREFIX + "repair": ("repair", _parse_bool),
    ROBINT_PREFIX + "subsumption": ("subsumption", _parse_bool),
    ROBINT_PREFIX + "sourceSheet": ("source_sheet", _parse_sheet),
    ROBINT_PREFIX + "sourceId": ("source_id", _parse_string),
    ROBINT_PREFIX + "sourceName": ("source_name", _parse_headers),
    ROBINT_PREFIX + "sourceParent": ("source_parent", _parse_string),
    ROBINT_PREFIX + "targetSheet": ("target_sheet", _parse_sheet),
    ROBINT_PREFIX + "targetId": ("target_id", _parse_string),
    ROBINT_PREFIX + "targetName": ("target_name", _parse_headers),
    ROBINT_PREFIX + "targetParent": ("target_parent", _parse_string),
}


def read_parameters(path: Path, defaults: Settings, *, label: str) -> Parameters:
    """Apply a JSON or YAML map to the operator's settings. Other matchers' keys are ignored."""
    changes: dict[str, Any] = {}
    kinds = list(defaults.kinds)
    for key, value in _read_map(path, label).items():
        try:
            if key in _FIELDS:
                field, convert = _FIELDS[key]
                changes[field] = convert(value)
            elif key in _KINDS and not _parse_bool(value):
                kinds = [kind for kind in kinds if kind != _KINDS[key]]
        except ValueError as expected:
            raise InputError(f"{label}: {key} must be {expected}") from None
        if str(key).startswith(ROBINT_PREFIX) and key not in _FIELDS:
            valid_keys = ", ".join(name for name in _FIELDS if name.startswith(ROBINT_PREFIX))
            raise InputError(f"{label}: unknown key {key!r}; choose from {valid_keys}")
    mode = changes.pop("mode", "auto")
    if mode == "candidates":
        # A filter selects a subset of its input; rescoring without a threshold would keep all of it.
        changes = {"rescore": True, "threshold": DEFAULT_THRESHOLD} | changes
    if changes.get("method") == "amd":
        # The operator's encoder applies only to the default method, and the client cannot unset it.
        changes["model"] = None
    return Parameters(replace(defaults, kinds=tuple(kinds), **changes), mode)


def _read_map(path: Path, label: str) -> Mapping[Any, object]:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{label}: larger than {MAX_BYTES >> 20} MiB; send a flat map of keys and values")
    content = path.read_bytes()
    # JSON first, as in MELT. PyYAML alone would reject JSON that is indented with tabs.
    for parse in (json.loads, partial(yaml.load, Loader=_JavaYamlLoader)):
        try:
            parsed = parse(content)
        except ValueError, yaml.YAMLError, RecursionError:
            continue
        if parsed is None or isinstance(parsed, dict):
            return parsed or {}
    raise InputError(f'{label}: not a JSON or YAML map; send one such as {{"robint.effort": "fast"}}')
