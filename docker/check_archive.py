"""Checks what MELT reads from an image's archive, and prints the image's command as JSON."""

import json
import sys
import tarfile
from pathlib import Path

path = Path(sys.argv[1])
with tarfile.open(path, "r|gz") as archive:
    # Read all members under 1 MiB (no layers) in one pass: a backward seek restarts gzip decompression.
    metadata_files = {
        m.name: archive.extractfile(m).read() for m in archive if m.isfile() and m.size < 1 << 20
    }

if "repositories" not in metadata_files:
    sys.exit(f"{path.name} has no repositories entry, where MELT looks for the image's name")
name, tags = next(iter(json.loads(metadata_files["repositories"]).items()))
config = json.loads(metadata_files[json.loads(metadata_files["manifest.json"])[0]["Config"]])["config"]
for description, actual, expected in (
    ("the file's name", path.name, f"{name.removeprefix('docker.io/library/')}-latest.tar.gz"),
    ("the tags", list(tags), ["latest"]),
    ("the exposed ports", list(config["ExposedPorts"]), ["8080/tcp"]),
):
    if actual != expected:
        sys.exit(f"{description}: expected {expected}, found {actual}")
print(f"repositories names {name}:latest; one port is exposed", file=sys.stderr)
print(json.dumps(config["Cmd"]))
