"""HTTP requests to an OpenAI-compatible chat server: its URL, key, proxy, retries and errors."""

import logging
import os
from contextlib import suppress
from typing import Any
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3 import BaseHTTPResponse
from urllib3.exceptions import HTTPError, InvalidHeader, LocationParseError, ProxyError
from urllib3.util import Retry, Timeout, Url, parse_url

from melt_plugin.common.errors import InputError, ModelError

log = logging.getLogger(__name__)

#: Not OPENAI_API_KEY, which would then be sent to any configured server.
KEY_VARIABLE = "ROBINT_JUDGE_KEY"
_PATH = "/chat/completions"
_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")
#: A server may load its model on the first request, and a reasoning model may take long to answer.
_TIMEOUT = Timeout(connect=10, read=600)
_ADVICE_BY_STATUS = {
    401: f"put a valid key in {KEY_VARIABLE}",
    403: f"put a valid key in {KEY_VARIABLE}",
    404: "check the URL, which usually ends in /v1, and --judge-model",
    429: "check the account's quota and rate limit, or lower --questions",
}


class _Retry(Retry):
    """Accepts any Retry-After header, and reports a long wait."""

    def parse_retry_after(self, retry_after: str) -> float:
        # HTTP allows only whole seconds or a date, but some services send fractions.
        with suppress(ValueError):
            return min(max(0, float(retry_after)), self.retry_after_max)
        with suppress(InvalidHeader):
            return super().parse_retry_after(retry_after)
        return 0

    def sleep(self, response: BaseHTTPResponse | None = None) -> None:
        if response is not None and len(self.history) == 3:
            log.warning("the judge answers with status %d; retrying for some minutes", response.status)
        super().sleep(response)


#: The waits are 0, 2, 4, 8 and 16 seconds and then 30 each: five minutes, which outlasts a per-minute quota.
_RETRIES = _Retry(
    total=14,
    connect=2,
    read=1,
    other=0,
    backoff_factor=1,
    backoff_max=30,
    status_forcelist=(408, 409, 429, *range(500, 600)),
    allowed_methods=None,
    raise_on_status=False,
    retry_after_max=120,
)


class ChatEndpoint:
    """Follows no redirect. Only HTTPS uses a proxy, which then sees neither the key nor the messages."""

    def __init__(self, url: str) -> None:
        self.url = _parse_endpoint(url)
        self._api_key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._api_key.isascii() and self._api_key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} contains an invalid character; set it to the key alone")

    def create_pool(self) -> urllib3.PoolManager:
        headers = {"Authorization": f"Bearer {self._api_key}"} if self._api_key else {}
        options: dict[str, Any] = {"headers": headers, "retries": _RETRIES, "timeout": _TIMEOUT}
        proxy = getproxies().get("https") if self.url.scheme == "https" else None
        if not proxy or self.url.host in _LOOPBACK_HOSTS or proxy_bypass(self.url.netloc or ""):
            return urllib3.PoolManager(**options)
        try:
            proxy_url = parse_url(proxy if "://" in proxy else f"http://{proxy}")
            proxy_headers = urllib3.make_headers(proxy_basic_auth=proxy_url.auth and unquote(proxy_url.auth))
            return urllib3.ProxyManager(proxy_url.url, proxy_headers=proxy_headers, **options)
        except ValueError:
            raise InputError("HTTPS_PROXY is not an http or https URL; correct it, or unset it") from None

    def post(self, pool: urllib3.PoolManager, request: dict[str, Any]) -> BaseHTTPResponse:
        try:
            return pool.request("POST", self.url.url, json=request, redirect=False)
        except HTTPError as error:
            reason = getattr(error, "reason", None) or error
            cause = getattr(reason.__cause__, "strerror", None) or type(reason).__name__
            advice = (
                "check HTTPS_PROXY, or add the host to NO_PROXY"
                if isinstance(reason, ProxyError)
                else "check that its server runs"
            )
            raise self.build_error(f"does not answer ({cause})", advice) from None

    def build_status_error(self, response: BaseHTTPResponse) -> ModelError:
        body = response.data.decode(errors="replace")
        body = " ".join((body.replace(self._api_key, "[key]") if self._api_key else body).split())[:200]
        problem = f"answered with status {response.status} ({''.join(filter(str.isprintable, body))})"
        advice = "try again later" if response.status >= 500 else "check the URL"
        return self.build_error(
            problem, _ADVICE_BY_STATUS.get(response.status, f"{advice}, and see the server's log")
        )

    def build_error(self, problem: str, advice: str) -> ModelError:
        return ModelError(f"{self.url._replace(query=None).url}: the judge {problem}; {advice}")


def _parse_endpoint(text: str) -> Url:
    """Return the endpoint for a server address, API base or endpoint.

    Errors omit `text`, which may be secret.
    """
    try:
        url = parse_url(text.strip())
    except LocationParseError:
        url = Url()
    if url.scheme not in ("http", "https") or not url.host:
        raise InputError("the judge is not an http or https URL; give one such as http://localhost:8080/v1")
    if url.auth:
        raise InputError(f"the judge's URL contains a user or a password; put the key in {KEY_VARIABLE}")
    base = (url.path or "").rstrip("/").removesuffix(_PATH) if (url.path or "").strip("/") else "/v1"
    return url._replace(path=base + _PATH, fragment=None)
