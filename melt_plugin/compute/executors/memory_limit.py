"""The memory that this process and its children may use."""

from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil


def get_memory_limit(root: Path = Path("/")) -> int:
    """Return the machine's memory in bytes, or the lowest limit of this process's Linux control groups.

    A batch system limits an ancestor group. A container sees its own group as the root of the hierarchy.
    """
    limits = [psutil.virtual_memory().total]
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group_name = line.split(":", 2)
            # Version 2 has one hierarchy, without a list of controllers.
            if not controllers or "memory" in controllers.split(","):
                mount = root / "sys/fs/cgroup" / controllers
                file_name = "memory.limit_in_bytes" if controllers else "memory.max"
                group = PurePosixPath(group_name.lstrip("/"))
                for ancestor in (group, *group.parents):
                    # The file may be absent, or say "max".
                    with suppress(OSError, ValueError):
                        limits.append(int((mount / ancestor / file_name).read_text()))
    return min(limits)
