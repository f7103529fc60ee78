"""Stores indexes in the disk cache, so that an ontology is parsed only once."""

import hashlib
import inspect
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import safetensors.torch
import torch

from melt_plugin.annotation.index import STORED_TYPES
from melt_plugin.common.cache import BlobCache
from melt_plugin.graph.parsing.imports import list_importable_files

_TYPES_BY_NAME = {stored_type.__name__: stored_type for stored_type in STORED_TYPES}


def compute_fingerprint(path: Path, *, follow_imports: bool) -> str | None:
    """Return a key of the ontology's content and imports, or None unless `path` is a readable file."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            content_digest = hashlib.file_digest(file, "sha256").hexdigest()
        imports = filter(Path.exists, list_importable_files(path) if follow_imports else ())
        return repr(
            (content_digest, [(name, name.stat().st_mtime_ns, name.stat().st_size) for name in imports])
        )
    except OSError:
        return None


def load_or_build[T](
    key: object, build: Callable[[], T], device: torch.device, is_current: Callable[[], bool]
) -> T:
    """Return the value cached under `key`, or else `build()`, which is cached if `is_current()` is true."""
    blobs, digest = BlobCache(), hashlib.sha256(ascii((_hash_package(), key)).encode()).digest()
    if content := blobs.get([digest]).get(digest):
        cached: T = _deserialize(content, device)
        return cached
    value = build()
    if is_current():
        blobs.put({digest: _serialize(value)})
    return value


def _serialize(value: object) -> bytes:
    """Return a safetensors file of the tensors in `value`, with its other content as JSON in one more."""
    tensors: dict[str, torch.Tensor] = {}

    def encode_object(item: object) -> object:
        if isinstance(item, torch.Tensor):
            tensors[name := str(len(tensors))] = item.cpu().contiguous()
            return {"tensor": name}
        arguments = [getattr(item, name) for name in inspect.signature(type(item)).parameters]
        return {"type": type(item).__name__, "arguments": arguments}

    text = json.dumps(value, default=encode_object)
    tensors["json"] = torch.frombuffer(bytearray(text.encode()), dtype=torch.uint8)
    return safetensors.torch.save(tensors)


def _deserialize(content: bytes, device: torch.device) -> Any:
    tensors = safetensors.torch.load(content)

    def decode_object(item: dict[str, Any]) -> object:
        if "tensor" in item:
            return tensors[item["tensor"]].to(device)
        return _TYPES_BY_NAME[item["type"]](*item["arguments"])

    return json.loads(tensors["json"].numpy().tobytes(), object_hook=decode_object)


@cache
def _hash_package() -> str:
    """Return a digest of RobINT's code and data, since another version may build a different index."""
    package = Path(__file__).parents[1]
    paths = sorted([*package.rglob("*.py"), *package.glob("preprocess/lexical_resources/*.safetensors")])
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()
