"""MELT's layout for a local track: one directory per test case."""

from pathlib import Path

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import Location, to_local_path

REFERENCE_FILE = "reference.rdf"


class Case:
    """A directory with two graphs and their reference alignment."""

    def __init__(self, directory: Path, source: str = "source.rdf", target: str = "target.rdf") -> None:
        self.name = directory.name or directory.resolve().name
        self.source = directory / source
        self.target = directory / target
        self.reference = directory / REFERENCE_FILE

    def exists(self) -> bool:
        """Return whether any of the files exists, so that an incomplete case fails and is not skipped."""
        return any(path.exists() for path in (self.source, self.target, self.reference))


def find_cases(track: Location) -> list[Case]:
    """Return the cases in `track` sorted by name, or `track` itself if it is a case."""
    directory = to_local_path(track)
    usage_hint = (
        f"give a directory with source.rdf, target.rdf and {REFERENCE_FILE}, or a directory of such cases"
    )
    try:
        if Case(directory).exists():
            return [Case(directory)]
        cases = [case for case in map(Case, sorted(directory.iterdir())) if case.exists()]
    except OSError as error:
        raise InputError(f"{track}: cannot be listed ({error.strerror}); {usage_hint}") from error
    if not cases:
        raise InputError(f"{track}: holds no test case; {usage_hint}")
    return cases
