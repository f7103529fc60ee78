"""Error messages for failed model downloads."""

import errno
from typing import Any

from huggingface_hub import constants

_DIRECTORY_HINT = "or give a model's directory with --model"
_LOGIN_HINT = "run `hf auth login` or set HF_TOKEN"
_DISK_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS, errno.ENOTDIR, errno.EEXIST)


def get_first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__


def get_http_status(error: BaseException) -> int | None:
    """Return the HTTP status that caused `error`, or None if there was no response."""
    response = _find_response(error)
    return None if response is None else int(response.status_code)


def format_download_error(error: BaseException) -> str:
    """Return a message with the cause of `error` and its remedy."""
    if (response := _find_response(error)) is not None:
        return _format_http_error(response)
    if constants.HF_HUB_OFFLINE:
        return (
            f"it is incomplete on disk, and HF_HUB_OFFLINE forbids a download; unset that, {_DIRECTORY_HINT}"
        )
    if isinstance(error, OSError) and error.errno in _DISK_ERRNOS:
        return (
            f"it cannot be stored in {constants.HF_HUB_CACHE} ({error.strerror}); "
            "set HF_HOME to a writable directory with free space"
        )
    return (
        f"it is not a directory, and it cannot be downloaded from Hugging Face ({get_first_line(error)}); "
        f"check the name and the network, {_DIRECTORY_HINT}"
    )


def _format_http_error(response: Any) -> str:
    from huggingface_hub.utils import parse_ratelimit_headers

    status = response.status_code
    if response.headers.get("X-Error-Code") == "GatedRepo":
        return (
            f"the model is gated (HTTP {status}); ask for access on its Hugging Face page, then {_LOGIN_HINT}"
        )
    if status == 401 and "Authorization" in response.request.headers:
        return (
            "Hugging Face does not accept your token for it (HTTP 401); "
            "check the name, and renew the token with `hf auth login` or in HF_TOKEN"
        )
    if status == 401:
        # The hub does not tell an unauthenticated client whether a private model exists.
        return (
            "it is not a directory, and there is no public model on Hugging Face (HTTP 401); "
            f"check the name, and for a private model {_LOGIN_HINT}"
        )
    if status == 404:
        return (
            "it is not a directory, and Hugging Face has no such model (HTTP 404); check the name, "
            f"{_DIRECTORY_HINT}"
        )
    if status == 429:
        rate_limit = parse_ratelimit_headers(response.headers)
        seconds = str(rate_limit.reset_in_seconds) if rate_limit else response.headers.get("Retry-After", "")
        delay = f"{seconds} seconds" if seconds.isdecimal() else "a few minutes"
        return (
            f"Hugging Face's rate limit is reached (HTTP 429); wait {delay} and try again, "
            f"or {_LOGIN_HINT} for a higher limit"
        )
    if status >= 500:
        return f"Hugging Face is unavailable (HTTP {status}); try again later, {_DIRECTORY_HINT}"
    return (
        f"the download is refused (HTTP {status}); check your token's permissions and any proxy, "
        f"{_DIRECTORY_HINT}"
    )


def _find_response(error: BaseException | None) -> Any:
    while error and getattr(error, "response", None) is None:
        error = error.__cause__
    return getattr(error, "response", None)
