"""Rejects cross-origin browser requests."""

import re

from flask import abort, request

_LOOPBACK_HOST = re.compile(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", re.IGNORECASE)


def reject_cross_origin(loopback: bool, *, requires_token: bool = False) -> None:
    """Abort with 403 if a browser sent the request from another origin. MELT and curl send no Origin.

    With `requires_token`, same-origin requests are allowed under any host name, also through a TLS proxy.
    """
    if requires_token:
        if request.origin not in (None, f"http://{request.host}", f"https://{request.host}"):
            abort(403, "this page's origin is not the server's name; a proxy must pass on the Host header")
        return
    # DNS rebinding can make another site same-origin; checking the Host header detects it.
    is_loopback_host = _LOOPBACK_HOST.fullmatch(request.host) is not None
    if loopback and not is_loopback_host:
        abort(403, "this server answers only to localhost; call it by that name, or start it with --host")
    if request.origin is not None and not (is_loopback_host and request.origin == f"http://{request.host}"):
        abort(403, "web pages from other origins may not use this server; call it from MELT or curl")
