"""Non-streaming JSON parsing."""

import json
from typing import Any, BinaryIO

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import read_text


def read_json(stream: BinaryIO, label: str) -> Any:
    """Parse `stream` as JSON, keeping each number as its source string."""
    try:
        return json.loads(read_text(stream, label), parse_float=str, parse_int=str, parse_constant=str)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{label}, line {error.lineno}: not valid as JSON ({error.msg}); "
            "fix it, or download the file again if it was cut short"
        ) from None
    except RecursionError:
        raise InputError(f"{label}: its JSON is nested too deeply; export the file again") from None
