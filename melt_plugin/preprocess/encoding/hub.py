"""Locates a model's files: in a directory, in the Hugging Face cache, or by download."""

import logging
import posixpath
import re
import sys
from collections.abc import Mapping
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub import constants

from melt_plugin.common.errors import ModelError
from melt_plugin.preprocess.encoding.defaults import DEFAULT_MODELS, ENGLISH_MODEL
from melt_plugin.preprocess.encoding.download_errors import format_download_error, get_http_status

log = logging.getLogger(__name__)

#: Maps each file's path to its size in bytes, or to None if the hub does not publish it.
type FileSizes = Mapping[str, int | None]

_CONFIG_PATTERNS = [
    "config.json",
    "modules.json",
    "config_sentence_transformers.json",
    "sentence_*_config.json",
]
_TOKENIZER_PATTERNS = ["tokenizer.json", "tokenizer_config.json"]
_LEGACY_TOKENIZER_PATTERNS = ["*vocab*", "merges.txt", "*.model", "*token*.json"]
_WEIGHT_PATTERNS = ["model.safetensors*", "model-*.safetensors"]
_LEGACY_WEIGHT_PATTERNS = ["pytorch_model.bin*", "pytorch_model-*.bin"]

# A timeout of years is a common way to disable it, and overflows when the client polls its socket.
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 24 * 3600)


def fetch_model(name: str) -> Path:
    """Return the directory of the model `name`.

    The network is used only if no complete copy is known to be cached.
    """
    if Path(name).is_dir():
        return Path(name)
    pin = DEFAULT_MODELS.get(name)
    # A cached default is found by its path, since importing the hub's client would slow every start.
    directory = _get_snapshot_path(name, pin.revision) if pin else _find_cached_main(name)
    if directory and _is_complete(name, directory):
        return directory
    try:
        return _download_model(name, directory.name if directory else None)
    except Exception as error:  # The client raises its HTTP library's errors beside its own.
        directory = _find_cached_main(name)
        # If the hub responded with an HTTP error, do not fall back from a pinned revision.
        if directory and not (pin and get_http_status(error)) and _may_be_complete(name, directory):
            message = "%s: Hugging Face cannot be reached, so revision %s is used as it is"
            log.warning(message, name, directory.name[:7])
            return directory
        raise ModelError(f"{name}: {format_download_error(error)}") from error


def get_model_name(directory: Path) -> str | None:
    """Return the model name of a snapshot `directory` in the Hugging Face cache, or None.

    The directory's own name is the commit.
    """
    if directory.parent.name == "snapshots" and directory.parent.parent.name.startswith("models--"):
        return directory.parent.parent.name.removeprefix("models--").replace("--", "/")
    return None


def _get_snapshot_path(name: str, revision: str) -> Path:
    return Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots", revision)


def _find_cached_main(name: str) -> Path | None:
    """Return the snapshot of the main branch at its last download, complete or not, or None."""
    try:
        return Path(hub.snapshot_download(name, local_files_only=True, allow_patterns="config.json"))
    except hub.errors.HFValidationError as error:
        raise ModelError(
            f"{name}: it is not a directory, nor a Hugging Face name such as {ENGLISH_MODEL}; check the path"
        ) from error
    except OSError:
        return None


def _get_expected_files(name: str, revision: str) -> FileSizes:
    """Return the required files of `revision`, or none if they are unknown without the network."""
    if (pin := DEFAULT_MODELS.get(name)) and pin.revision == revision:
        return pin.file_sizes
    try:
        tree = hub.get_cached_repo_tree(name, revision=revision)
    except hub.errors.CachedRepoTreeNotFoundError:
        return {}
    return _select_required_files({file.path: file.size for file in tree})


def _is_complete(name: str, snapshot: Path) -> bool:
    files = _get_expected_files(name, snapshot.name)
    return bool(files) and not _find_missing_files(snapshot, files)


def _may_be_complete(name: str, snapshot: Path) -> bool:
    """Return whether `snapshot` looks complete.

    Older clients and transformers store no file list, and transformers omits the pooling module.
    """
    if _get_expected_files(name, snapshot.name):
        return _is_complete(name, snapshot)
    lacks_modules = name.startswith("sentence-transformers/") and not (snapshot / "modules.json").exists()
    weight_patterns = _WEIGHT_PATTERNS + _LEGACY_WEIGHT_PATTERNS
    return not lacks_modules and any(any(snapshot.glob(pattern)) for pattern in weight_patterns)


def _select_required_files(files: FileSizes) -> FileSizes:
    """Return the `files` that loading needs, with one format of weights and tokenizer per module."""
    modules = {posixpath.dirname(path) for path in files}
    required = []
    for module in {"", *filter(re.compile(r"\d+_[^/]*").fullmatch, modules)}:
        names = [path.removeprefix(f"{module}/") for path in files if posixpath.dirname(path) == module]
        weights = _filter_names(names, _WEIGHT_PATTERNS) or _filter_names(names, _LEGACY_WEIGHT_PATTERNS)
        tokenizer_patterns = _TOKENIZER_PATTERNS if "tokenizer.json" in names else _LEGACY_TOKENIZER_PATTERNS
        selected = weights + _filter_names(names, _CONFIG_PATTERNS + tokenizer_patterns)
        required += [posixpath.join(module, name) for name in selected]
    return {path: files[path] for path in required}


def _filter_names(names: list[str], patterns: list[str]) -> list[str]:
    return [name for name in names if any(fnmatch(name, pattern) for pattern in patterns)]


def _find_missing_files(directory: Path, files: FileSizes) -> list[str]:
    """Return the `files` that are absent from `directory` or have the wrong size."""
    return [
        path
        for path, size in files.items()
        if not (directory / path).is_file() or size not in (None, (directory / path).stat().st_size)
    ]


def _download_model(name: str, revision: str | None) -> Path:
    """Download the missing files of `revision`, or of the main branch if it is None."""
    try:
        info = _fetch_model_info(name, revision)
    except hub.errors.HfHubHTTPError as error:
        if not revision or get_http_status(error) != 404:
            raise
        directory = _download_model(name, None)
        log.warning("%s: this hub lacks revision %s, so its main branch is used", name, revision[:7])
        return directory
    files = _select_required_files({file.rfilename: file.size for file in info.siblings or []})
    directory = _get_snapshot_path(name, revision or str(info.sha))
    if missing := _find_missing_files(directory, files):
        size = sum(files[path] or 0 for path in missing)
        log.info("downloading %s (%s)", name, f"{size / 1e6:,.0f} MB" if size else "size not published")
    options: dict[str, Any] = {"revision": revision, "tqdm_class": _get_progress_bar_class()}
    if truncated := [path for path in missing if (directory / path).exists()]:
        hub.snapshot_download(name, allow_patterns=truncated, force_download=True, **options)
    # Even if no file is missing, this caches the file list that the next run checks.
    return Path(hub.snapshot_download(name, allow_patterns=list(files), **options))


def _fetch_model_info(name: str, revision: str | None) -> "hub.ModelInfo":
    """Return the commit and the file list. Unlike `HfApi.model_info`, this retries on HTTP 429 and 5xx."""
    response = hub.utils.http_backoff(
        "GET",
        f"{constants.ENDPOINT}/api/models/{name}/revision/{revision or 'main'}",
        params={"blobs": True},
        headers=hub.utils.build_hf_headers(),
        timeout=constants.HF_HUB_ETAG_TIMEOUT,
        max_retries=3,
        retry_on_exceptions=(),
    )
    hub.utils.hf_raise_for_status(response)
    return hub.ModelInfo(**response.json())


def _get_progress_bar_class() -> type | None:
    """Return None (the client's default progress bar) on a terminal, and a disabled tqdm class elsewhere."""
    from tqdm.auto import tqdm

    class DisabledProgress(tqdm):  # type: ignore[type-arg]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*arguments, **{**options, "disable": True})

    return None if log.isEnabledFor(logging.INFO) and sys.stderr.isatty() else DisabledProgress
