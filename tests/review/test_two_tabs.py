"""Seeded random input in two tabs, checked after each event against a model of what the tabs showed."""

import os
import random
from collections import Counter
from dataclasses import dataclass, field

from playwright.sync_api import Page, expect

from review.client import get_pair_iris
from review.pages import block_revision_polling, duplicate_tab, get_button, open_review, wait_until_idle

SEED, EVENT_COUNT = (
    int(os.environ.get(f"ROBINT_TABS_{name}", default)) for name, default in (("SEED", 1), ("EVENTS", 70))
)
EVENT_WEIGHTS = {
    "a": 5,
    "r": 5,
    "c": 2,
    "1": 2,
    "u": 5,
    "y": 3,
    "j": 1,
    "k": 5,
    "row": 3,
    "search": 2,
    "list": 1,
    "reload": 1,
}
BUTTONS = {"a": "Accept", "r": "Reject", "c": "Clear", "u": "Undo", "y": "Redo"}
VERDICTS = {"a": "accepted", "r": "rejected", "c": None}
READ_SCREEN = """() => {
    const text = (selector) => document.querySelector(selector)?.textContent;
    const pair = [text(".profile.source .iri"), text(".profile.target .iri")];
    const competitor = document.querySelector(".competitor");
    const isTarget = text(".competitors .overline") === "Other targets";
    return {
        pair: pair.every(Boolean) ? pair : null,
        verdict: { Accepted: "accepted", Rejected: "rejected" }[text(".outcome .badge")] ?? null,
        competitor: competitor && pair.with(isTarget ? 1 : 0, competitor.title.split("\\n")[1]),
        error: text("#toast .failure") ?? "",
    };
}"""


@dataclass
class Tab:
    page: Page
    #: For each undone step, its verdicts and those that the undo restored.
    redo_stack: list = field(default_factory=list)


class Model:
    """The steps that have not been undone, each as the tab that made it and its verdicts by pair."""

    def __init__(self):
        self.steps, self.outcomes = [], Counter()

    @property
    def verdicts(self):
        latest = {pair: verdict for _, verdicts in self.steps for pair, verdict in verdicts.items()}
        return {pair: verdict for pair, verdict in latest.items() if verdict}

    def decide(self, tab, verdicts):
        if changes := {
            pair: verdict for pair, verdict in verdicts.items() if self.verdicts.get(pair) != verdict
        }:
            self.steps.append((tab, changes))
            tab.redo_stack.clear()
            self.outcomes["decided"] += 1

    def undo(self, tab):
        """Remove the last step of `tab` whose pairs no later step has changed."""
        for index, (owner, verdicts) in reversed(list(enumerate(self.steps))):
            if owner is tab and all(
                verdicts.keys().isdisjoint(later) for _, later in self.steps[index + 1 :]
            ):
                del self.steps[index]
                tab.redo_stack.append((verdicts, {pair: self.verdicts.get(pair) for pair in verdicts}))
                self.outcomes["undone"] += 1
                return

    def redo(self, tab):
        if tab.redo_stack:
            verdicts, restored = tab.redo_stack.pop()
            if restored == {pair: self.verdicts.get(pair) for pair in verdicts}:
                self.steps.append((tab, verdicts))
                self.outcomes["redone"] += 1


def send_event(page, event, rng):
    """Send `event` to `page`, and return False if it cancels a dialog that the event opens."""
    use_mouse, confirm, choice = rng.random() < 0.25, rng.random() < 0.7, rng.randrange(3)
    if event == "row":
        if row_count := page.locator(".list [role=option]").count():
            page.locator(".list [role=option]").nth(choice % row_count).click()
    elif event == "search":
        page.keyboard.type(f"/{('book', 'zzz', 'e')[choice]}")
        page.keyboard.press("Enter" if confirm and choice != 1 else "Escape")
    elif event == "list":
        page.get_by_label("Show").select_option(("undecided", "all", "matched")[choice])
    elif event == "reload":
        page.reload()
    elif use_mouse and event in BUTTONS and get_button(page, BUTTONS[event]).is_enabled():
        get_button(page, BUTTONS[event]).click()
    else:
        page.keyboard.press(event)
    wait_until_idle(page)
    if not page.get_by_role("dialog").count():
        return True
    get_button(page, "Accept it" if confirm else "Cancel").click()
    page.wait_for_selector(".review-view[aria-busy=false]")
    return confirm


def test_store_equals_what_each_tab_showed_as_decided(page, review):
    rng, model = random.Random(SEED), Model()
    # Without polling the tabs are often stale, and a run does not depend on timing.
    block_revision_polling(page)
    open_review(page, review)
    tabs = [Tab(page), Tab(duplicate_tab(page))]
    for event in rng.choices(list(EVENT_WEIGHTS), list(EVENT_WEIGHTS.values()), k=EVENT_COUNT):
        tab = rng.choice(tabs)
        wait_until_idle(tab.page)
        tab.page.evaluate("document.getElementById('toast').replaceChildren()")
        before = tab.page.evaluate(READ_SCREEN)
        is_confirmed, pair = send_event(tab.page, event, rng), tuple(before["pair"] or ())
        error = tab.page.evaluate(READ_SCREEN)["error"]
        if event in ("u", "y"):
            (model.undo if event == "u" else model.redo)(tab)
        elif error:
            assert "in the meantime, so nothing was changed" in error
            model.outcomes["stale"] += 1
        elif (
            is_confirmed
            and pair
            and event in ("a", "r", "1" if before["competitor"] else "", "c" if before["verdict"] else "")
        ):
            assert before["verdict"] == model.verdicts.get(pair), "a stale tab has overwritten a decision"
            model.decide(
                tab,
                {pair: "rejected", tuple(before["competitor"]): "accepted"}
                if event == "1"
                else {pair: VERDICTS[event]},
            )
        stored = review.get("/pairs", show="all")["items"]
        assert {get_pair_iris(item): item["verdict"] for item in stored if item["verdict"]} == model.verdicts
    assert model.outcomes.keys() == {"decided", "undone", "redone", "stale"}
    for tab in tabs:
        tab.page.reload()
        tab.page.get_by_label("Show").select_option("all")
        for verdict in ("accepted", "rejected"):
            expected = [
                f"{item['source']['label']}= {item['target']['label']}"
                for item in stored
                if item["verdict"] == verdict
            ]
            expect(tab.page.locator(f".list .{verdict} .labels")).to_have_text(expected)
