"""Resolves a URL to a local file, within the operator's allowlists."""

from collections.abc import Collection
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import BaseHandler, Request, build_opener

from melt_plugin.common.errors import InputError
from melt_plugin.common.io.files import to_local_path

TIMEOUT_SECONDS = 60
_CHUNK_BYTES = 1 << 20
_ERROR_HINT = "upload the file, or start the server with"


@dataclass(frozen=True)
class UrlAccess:
    """The directories and hosts that URLs may refer to. None allows any, for a caller who is the operator."""

    directories: Collection[Path] | None = None
    #: As written in a URL: "example.org" or "example.org:8000".
    hosts: Collection[str] | None = None
    max_bytes: int | None = None

    def fetch(self, url: str, download_path: Path) -> Path:
        """Return the local file for `url`. A remote file is saved to `download_path`."""
        try:
            if url.startswith("file:"):
                return self._resolve_local_path(url)
            self._download_file(url, download_path)
        except InputError:
            raise
        except OSError as error:
            # An HTTPError's text is the remote server's, so only its status is passed on.
            cause = getattr(error, "code", None) or getattr(error, "reason", None) or error.strerror
            raise InputError(f"{url}: cannot be fetched ({cause or 'timed out'}); check the URL") from None
        except (ValueError, RuntimeError, HTTPException) as error:
            raise InputError(f"{url}: cannot be fetched ({type(error).__name__}); check the URL") from None
        return download_path

    def check_remote(self, url: str) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https"):
            raise InputError(f"{url}: not a file: or http(s): URL; give one of those")
        if self.hosts is not None and parts.netloc.lower() not in map(str.lower, self.hosts):
            raise InputError(f"{parts.netloc}: not an allowed host; {_ERROR_HINT} --allow-host")

    def _resolve_local_path(self, url: str) -> Path:
        # Resolve first, so that neither ".." nor a symlink escapes the allowed directories. Check the
        # allowlist before existence, so that the error reveals nothing about other paths.
        resolved_path = to_local_path(url).resolve()
        if self.directories is not None and not any(
            resolved_path.is_relative_to(f.resolve()) for f in self.directories
        ):
            raise InputError(f"{url}: outside the allowed directories; {_ERROR_HINT} --allow-folder")
        if not resolved_path.is_file():
            raise InputError(f"{url}: no such file; check the URL")
        return resolved_path

    def _download_file(self, url: str, download_path: Path) -> None:
        self.check_remote(url)
        opener = build_opener(_HostCheckHandler(self))
        with opener.open(url, timeout=TIMEOUT_SECONDS) as response, download_path.open("wb") as file:
            while chunk := response.read(_CHUNK_BYTES):
                file.write(chunk)
                if self.max_bytes is not None and file.tell() > self.max_bytes:
                    raise InputError(f"{url}: larger than the server's --max-upload; raise that limit")
            if response.length:
                raise InputError(f"{url}: the download broke off; try again")


class _HostCheckHandler(BaseHandler):
    """Checks the host of every request before it is sent, including redirects."""

    def __init__(self, access: UrlAccess) -> None:
        self._access = access

    def http_request(self, request: Request) -> Request:
        self._access.check_remote(request.full_url)
        return request

    https_request = ftp_request = http_request
