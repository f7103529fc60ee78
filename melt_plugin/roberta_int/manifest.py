"""`robint.json`: the contents of a trained model's directory, and which training stages are complete."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from melt_plugin.common.errors import ModelError
from melt_plugin.common.io.output import write_output
from melt_plugin.roberta_int.config import TrainingConfig

MANIFEST_FILE = "robint.json"
SCORER_FILE = "scorer.safetensors"
#: Increment whenever stored weights would be read, or their features computed, differently.
FORMAT_VERSION = 2
#: Format 1 has no correction and no held-out links.
_SUPPORTED_VERSIONS = (1, FORMAT_VERSION)


@dataclass(frozen=True)
class Manifest:
    recipe: TrainingConfig
    #: Digests of the two graphs and of the training links.
    graphs: str
    links: str
    #: The SHA-256 of each file of a stage, once that stage is complete.
    encoder: dict[str, str] = field(default_factory=dict)
    scorer: dict[str, str] = field(default_factory=dict)
    #: The fields of a `Correction`. Empty if the held-out links showed no gain, and None until that check.
    correction: dict[str, Any] | None = None

    def save(self, directory: Path) -> None:
        write_output(
            directory / MANIFEST_FILE,
            [json.dumps({"format": FORMAT_VERSION, **asdict(self)}, indent=2).encode(), b"\n"],
        )


def read_manifest(directory: Path) -> Manifest:
    try:
        stored = json.loads((directory / MANIFEST_FILE).read_bytes())
        if (version := stored["format"]) not in _SUPPORTED_VERSIONS:
            raise ModelError(
                f"{directory}: the model has format {version!r} and this RobINT reads up to "
                f"format {FORMAT_VERSION}; "
                "upgrade RobINT, or train the model again"
            )
        config = TrainingConfig(**stored["recipe"] | {"without": tuple(stored["recipe"]["without"])})
        files = dict(stored["encoder"]), dict(stored["scorer"])
        return Manifest(
            config, stored["graphs"], stored["links"], *files, _parse_correction(stored.get("correction"))
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(
            f"{directory / MANIFEST_FILE}: it is damaged ({error}); restore it, or train the model again"
        ) from error


def _parse_correction(stored: dict[str, Any] | None) -> dict[str, Any] | None:
    if not stored:
        return stored
    weights = {name: float(weight) for name, weight in stored["weights"].items()}
    return {"family": int(stored["family"]), "weights": weights, "offset": float(stored["offset"])}


def is_correction_model(directory: Path) -> bool:
    """Return whether `directory` holds a model that corrects the default scorer.

    Raises ModelError if the model has held-out links and has not yet been validated on them.
    """
    if not (directory / MANIFEST_FILE).is_file():
        return False
    manifest = read_manifest(directory)
    if manifest.recipe.held_out and manifest.correction is None:
        raise build_unfinished_error(directory)
    return manifest.correction is not None


def build_unfinished_error(directory: Path) -> ModelError:
    return ModelError(f"{directory}: its training is unfinished; run the same robint train command to resume")


def compute_digests(directory: Path, names: Iterable[str]) -> dict[str, str]:
    digests = {}
    for name in sorted(names):
        with (directory / name).open("rb") as file:
            digests[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return digests


def check_files(directory: Path, expected_digests: dict[str, str], component: str) -> None:
    """Raise ModelError unless the files in `directory` match `expected_digests`."""
    for name, digest in expected_digests.items():
        try:
            is_unchanged = (directory / name).is_file() and compute_digests(directory, [name])[name] == digest
        except OSError as error:
            raise ModelError(
                f"{directory / name}: cannot be read ({error.strerror}); check its permissions"
            ) from error
        if not is_unchanged:
            raise ModelError(
                f"{directory / name}: it is missing, "
                f"or not of the {component} that this model was trained with; "
                "restore the file, or train the model again"
            )
