"""Chromium helpers for the tests of the review page and the HTML report."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

import pytest
from playwright.sync_api import Browser, Page, sync_playwright

#: A non-loopback host name that the browser resolves to 127.0.0.1.
NON_LOOPBACK_HOST = "review.test"
#: Contains markup, quotes, whitespace, a control character and a spreadsheet formula prefix.
SPECIAL_CHARACTER_LABEL = '=1+1 </script><b id="bold">Tom & "Jerry"</b>\tone\ntwo\x1b[31m'


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    path = os.environ.get("ROBINT_CHROMIUM") or shutil.which("chromium")
    if path is None:
        pytest.skip("no chromium on the PATH; install it, or set ROBINT_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path,
            args=["--disable-gpu", f"--host-resolver-rules=MAP {NON_LOOPBACK_HOST} 127.0.0.1"],
        )


@contextmanager
def open_checked_page(browser: Browser) -> Iterator[Page]:
    """Yield a page; fail the test on any script error or content security policy violation."""
    errors = []
    with browser.new_context() as context:
        context.set_default_timeout(120_000)
        context.on("weberror", lambda web_error: errors.append(web_error.error))
        context.on(
            "console", lambda message: "Security Policy" in message.text and errors.append(message.text)
        )
        yield context.new_page()
    assert errors == []
