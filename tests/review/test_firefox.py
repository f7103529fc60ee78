"""The main workflow in Firefox, over WebDriver BiDi, because Playwright drives only its own Firefox build."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from copy import copy
from itertools import count

import pytest
from websockets.sync.client import connect

from melt_plugin import read_alignment
from review.client import BOOK, PERSON, SOURCE, TARGET
from server.server_process import TIMEOUT_SECONDS, wait_until

ENTER, ESCAPE = "\ue007", "\ue00c"
IDLE = ".review-view[aria-busy=false]"


class FirefoxTab:
    def __init__(self, socket):
        self._socket, self._request_ids = socket, count()
        self._send_command("session.new", capabilities={})
        self._context = self._send_command("browsingContext.create", type="tab")["context"]

    def _send_command(self, method, **params):
        request_id = next(self._request_ids)
        self._socket.send(json.dumps({"id": request_id, "method": method, "params": params}))
        while (response := json.loads(self._socket.recv(TIMEOUT_SECONDS))).get("id") != request_id:
            pass
        assert response["type"] == "success", response
        return response["result"]

    def _evaluate(self, expression):
        target = {"context": self._context}
        return self._send_command(
            "script.evaluate", expression=expression, target=target, awaitPromise=False
        )["result"]

    def _perform_actions(self, kind, actions):
        self._send_command(
            "input.performActions",
            context=self._context,
            actions=[{"type": kind, "id": kind, "actions": actions}],
        )

    def duplicate(self):
        """Return a new tab with a copy of this tab's sessionStorage, as "Duplicate tab" makes."""
        self._evaluate("void window.open(location.href)")
        tab = copy(self)
        tab._context = self._send_command("browsingContext.getTree")["contexts"][-1]["context"]
        return tab

    def navigate(self, url):
        self._send_command("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def reload(self):
        self._send_command("browsingContext.reload", context=self._context, wait="complete")

    def wait_for_element(self, selector, text=""):
        """Wait for an element that matches `selector` and contains `text`, and return its reference."""
        elements_expression = f"[...document.querySelectorAll({json.dumps(selector)})]"
        expression = f"{elements_expression}.find((each) => each.textContent.includes({json.dumps(text)}))"
        element = {}
        wait_until(lambda: element.update(self._evaluate(expression)) or "sharedId" in element)
        return {"sharedId": element["sharedId"]}

    def click(self, selector, text="", click_count=1):
        move = {
            "type": "pointerMove",
            "x": 0,
            "y": 0,
            "origin": {"type": "element", "element": self.wait_for_element(selector, text)},
        }
        self._perform_actions(
            "pointer",
            [
                move,
                *[{"type": event_type, "button": 0} for event_type in ("pointerDown", "pointerUp")]
                * click_count,
            ],
        )

    def type_keys(self, keys):
        self._perform_actions(
            "key", [{"type": event_type, "value": key} for key in keys for event_type in ("keyDown", "keyUp")]
        )

    def upload(self, selector, path):
        self._send_command(
            "input.setFiles",
            context=self._context,
            element=self.wait_for_element(selector),
            files=[str(path)],
        )


@contextmanager
def launch_firefox(directory):
    executable = shutil.which("firefox-esr") or shutil.which("firefox")
    if executable is None:
        pytest.skip("no firefox-esr or firefox on the PATH")
    (profile := directory / "profile").mkdir()
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(directory),
        "network.dns.disabled": True,
        "dom.disable_open_during_load": False,
    }
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(preference)[1:-1]});\n" for preference in preferences.items())
    )
    command = [executable, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if "WebDriver BiDi listening" in line).split()[-1]
            with connect(f"{address}/session", proxy=None) as socket:
                yield FirefoxTab(socket)
        finally:
            process.terminate()


def test_upload_review_and_export_work_in_firefox(server, tmp_path):
    with launch_firefox(tmp_path) as tab:
        tab.navigate(server.url)
        tab.upload("[name=source]", SOURCE)
        tab.upload("[name=target]", TARGET)
        tab.click("button", "Start the review")
        tab.wait_for_element(".evidence")
        tab.type_keys(f"/library#book{ENTER}")
        tab.wait_for_element(f"{IDLE} .profile.source h2", "Book")
        tab.type_keys("r")
        tab.wait_for_element(f"{IDLE} select", "Rejected (1)")
        tab.type_keys(f"/isbn{ESCAPE}")
        tab.wait_for_element(f"{IDLE} .list", "Person")
        tab.type_keys(f"/person{ENTER}")
        tab.wait_for_element(f"{IDLE} .profile.source h2", "Person")
        tab.click("button.accept", click_count=2)
        tab.wait_for_element("select", "Accepted (1)")
        tab.type_keys("t")
        tab.wait_for_element(".results .option", "Customer")
        tab.click("dialog button", "Cancel")
        tab.wait_for_element("body:not(:has(dialog))")
        tab.reload()
        tab.wait_for_element(f"{IDLE} button.undo:enabled")
        tab = tab.duplicate()
        tab.wait_for_element(IDLE)
        tab.type_keys("u")
        tab.wait_for_element("#toast", "This tab has nothing to undo")
        tab.click("header button", "Export")
        tab.click("dialog button", "Download")
        exported = tmp_path / "library-bookshop.sssom.tsv"
        wait_until(
            lambda: exported.exists() and exported.stat().st_size and not list(tmp_path.glob("*.part"))
        )
    reviewed_cells = [
        (cell.source, cell.target, cell.relation) for cell in read_alignment(exported) if cell.reviewed
    ]
    assert reviewed_cells == [(*BOOK, "%"), (*PERSON, "=")]
