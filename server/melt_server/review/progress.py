"""The file through which a job reports its progress to the server.

The job only appends lines: Windows refuses to replace a file that another process is reading.
"""

import json
import os
from contextlib import suppress
from pathlib import Path

PROGRESS_FILE = "progress.jsonl"
#: More than the length of two lines.
_TAIL_BYTES = 512


def append_progress(directory: Path, stage: str, done: int, total: int) -> None:
    with (directory / PROGRESS_FILE).open("a", encoding="utf-8") as file:
        file.write(json.dumps({"stage": stage, "done": done, "total": total}) + "\n")


def read_progress(directory: Path) -> object:
    """Return the last complete line, or the stage "waiting" if there is none."""
    with suppress(FileNotFoundError), (directory / PROGRESS_FILE).open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
        if lines := file.read().split(b"\n")[:-1]:
            return json.loads(lines[-1])
    return {"stage": "waiting", "done": 0, "total": 1}
