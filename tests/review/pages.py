"""Playwright helpers for the review page."""

from playwright.sync_api import expect

expect.set_options(timeout=120_000)


def open_review(page, review):
    page.goto(f"{review.server.url}/#{review.id}")
    page.wait_for_selector(".evidence")


def duplicate_tab(page):
    """Open the URL of `page` with a copy of its sessionStorage, as "Duplicate tab" does."""
    with page.expect_popup() as popup:
        page.evaluate("void window.open(location.href)")
    popup.value.wait_for_selector(".evidence")
    return popup.value


def block_revision_polling(page):
    """Leave revision requests pending, so that `page` stays stale as it does between two polls."""
    page.context.route("**/revision?*", lambda route: None)


def search_pairs(page, query, expected_label):
    page.keyboard.press("/")
    page.keyboard.type(query)
    page.keyboard.press("Enter")
    expect(page.locator(".list li").first).to_contain_text(expected_label)
    expect(page.locator(".profile.source h2")).to_have_text(expected_label)
    wait_until_idle(page)


def wait_until_idle(page):
    """Wait until the page has run its queued actions, or one of them has opened a dialog."""
    page.wait_for_selector(".review-view[aria-busy=false], dialog[open]")


def press_keys(page, keys):
    """Press each of `keys` once the page shows the result of the previous one."""
    for key in keys:
        wait_until_idle(page)
        page.keyboard.press(key)
    wait_until_idle(page)


def click_repeatedly(page, button, count, interval_seconds):
    """Click `button` with timestamps `interval_seconds` apart, each time after the page has responded."""
    box, session = button.bounding_box(), page.context.new_cdp_session(page)
    start = page.evaluate("performance.timeOrigin") / 1000
    for index in range(count):
        for event_type in ("mousePressed", "mouseReleased"):
            position = {"x": box["x"] + 9, "y": box["y"] + 9, "timestamp": start + index * interval_seconds}
            session.send(
                "Input.dispatchMouseEvent",
                {"type": event_type, "button": "left", "clickCount": index + 1, **position},
            )
        wait_until_idle(page)


def get_button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def confirm_accept_if_prompted(page, accepted_count):
    """Confirm the dialog if it opens, then wait for `accepted_count` accepted pairs.

    It opens only if the alternative candidate is already matched, which depends on the matcher.
    """
    count_option = page.locator(f"option:text-is('Accepted ({accepted_count})')")
    expect(page.get_by_role("dialog").or_(count_option)).to_be_attached()
    if not count_option.count():
        get_button(page, "Accept it").click()
    expect(count_option).to_be_attached()


def expect_count(page, text):
    expect(page.get_by_label("Show")).to_contain_text(text)


def expect_selected(page, pair):
    """Assert that the selected row and the evidence panel both show `pair`, an item of the API's list."""
    labels = [pair[side]["label"] for side in ("source", "target")]
    expect(page.locator(".profile h2")).to_have_text(labels)
    expect(page.locator("[aria-selected=true] .labels span")).to_have_text([labels[0], f"= {labels[1]}"])


def drop_files(page, selector, **files):
    data_transfer = page.evaluate_handle(
        """files => {
            const transfer = new DataTransfer();
            Object.entries(files).forEach(([name, text]) => transfer.items.add(new File([text], name)));
            return transfer;
        }""",
        files,
    )
    page.dispatch_event(selector, "drop", {"dataTransfer": data_transfer})
