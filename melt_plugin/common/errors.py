"""RobINT's exceptions. Each message is one line that names the input, the error and the fix."""


class RobintError(Exception):
    """An error that the caller can fix: exit status 2 on the command line, 400 over HTTP."""


class InputError(RobintError, ValueError):
    """A graph, an alignment, a path or a setting cannot be used."""


class ModelError(RobintError):
    """A model cannot be found, downloaded or loaded."""
