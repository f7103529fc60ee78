"""Optimistic concurrency: each action carries the revision that the curator saw.

Covers double clicks, two tabs and server outages.
"""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from review.client import (
    BOOK,
    PERSON,
    UNRELATED,
    ReviewClient,
    build_decisions,
    call_api,
    get_pair_iris,
    suspend_worker,
)
from review.pages import (
    block_revision_polling,
    click_repeatedly,
    confirm_accept_if_prompted,
    duplicate_tab,
    expect_count,
    expect_selected,
    get_button,
    open_review,
    press_keys,
    search_pairs,
    wait_until_idle,
)
from server.server_process import run_server


def test_duplicate_or_stale_request_returns_409_and_changes_nothing(review):
    def is_conflict(method, path, body=None):
        before = review.get()
        response = call_api(
            review.server, method, f"/{review.id}{path}", json=body, params={"revision": revision}
        )
        return response.status_code == 409 and review.get() == before

    revision = review.get()["revision"]
    review.decide({BOOK: "accepted"}, revision=revision)
    first_step = review.get()["steps"]
    assert is_conflict("POST", "/decisions", build_decisions({BOOK: "accepted"}))
    assert is_conflict("POST", "/decisions", build_decisions({PERSON: "accepted", BOOK: "rejected"}))
    assert is_conflict("GET", "/export/xml")
    review.decide({PERSON: "rejected"}, revision=revision)
    review.send_request("PUT", "/threshold", json=0.7, params={"revision": revision})
    assert is_conflict("PUT", "/threshold", 0.2)

    review.decide({BOOK: "rejected"})
    second_step = review.get()["steps"]
    assert is_conflict("DELETE", f"/decisions/{first_step}")
    review.send_request("DELETE", f"/decisions/{second_step}")
    assert is_conflict("DELETE", f"/decisions/{second_step}")
    assert (review.list_pairs("accepted"), review.list_pairs("rejected")) == ({BOOK}, {PERSON})

    revision = review.get()["revision"]
    assert review.rematch() is None
    assert is_conflict("POST", "/decisions", build_decisions({UNRELATED: "accepted"}))


def test_repeated_verdict_adds_no_undo_step(review):
    for _ in range(2):
        review.decide({BOOK: "accepted"})
    review.undo()
    assert review.list_pairs("accepted") == set()


def test_double_click_makes_one_decision_and_slower_clicks_make_one_each(page, review):
    pairs = list(map(get_pair_iris, review.get("/pairs")["items"]))
    open_review(page, review)
    click_repeatedly(page, get_button(page, "Reject"), 2, interval_seconds=0.15)
    assert review.list_pairs("rejected") == {pairs[0]}
    click_repeatedly(page, get_button(page, "Reject"), 5, interval_seconds=0.4)
    assert review.list_pairs("rejected") == set(pairs[:6])


def test_double_click_on_choose_makes_one_decision(page, review):
    open_review(page, review)
    search_pairs(page, "writer", "Author")
    page.locator(".competitors li", has_text="Customer").get_by_role("button", name="Choose").dblclick()
    expect_count(page, "Rejected (1)")
    page.keyboard.press("?")
    page.wait_for_selector("dl.keys")
    assert [review.get()["counts"][name] for name in ("accepted", "rejected")] == [1, 1]


def test_key_applies_only_to_pair_that_was_on_screen(page, review):
    first, second = review.get("/pairs")["items"][:2]
    open_review(page, review)
    page.route("**/evidence?*", lambda route: page.keyboard.press("r") or route.continue_(), times=1)
    page.keyboard.press("a")
    expect(page.locator("#toast")).to_contain_text("Nothing was decided")
    expect_selected(page, second)

    page.route("**/evidence?*", lambda route: page.keyboard.press("r") or route.continue_(), times=1)
    page.keyboard.type("/person\n")
    expect(page.locator(".profile.source h2")).to_have_text("Person")
    wait_until_idle(page)
    assert (review.list_pairs("accepted"), review.list_pairs("rejected")) == ({get_pair_iris(first)}, set())


def test_escape_ends_search_and_shortcuts_are_off_in_form_controls(page, review):
    first = review.get("/pairs")["items"][0]
    open_review(page, review)
    page.keyboard.type("/isbn")
    expect(page.locator(".list")).not_to_contain_text(first["source"]["label"])
    page.keyboard.press("Escape")
    expect(page.locator(".list li")).to_have_count(review.get()["totals"]["undecided"])
    expect_selected(page, first)
    for control in ("Threshold", "Show"):
        page.get_by_label(control).press("r")
    expect(page.get_by_label("Show")).to_have_value("rejected")
    wait_until_idle(page)
    assert review.list_pairs("rejected") == set()


def test_dialog_closes_on_navigation_and_enter_waits_for_search_results(page, review):
    page.goto(review.server.url)
    open_review(page, review)
    search_pairs(page, "cookbook", "Cookbook")
    press_keys(page, "t")
    page.go_back()
    expect(page.locator(".drop.source")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert review.list_pairs("accepted") == set()

    page.go_forward()
    wait_until_idle(page)
    search_pairs(page, "cookbook", "Cookbook")
    press_keys(page, "t")
    page.get_by_label("Relation", exact=True).select_option("<")
    page.route(
        "**/entities/*search=invoice*", lambda route: page.keyboard.press("Enter") or route.continue_()
    )
    page.get_by_role("dialog").get_by_label("Search").fill("invoice")
    expect(page.locator("#toast")).to_contain_text("Accepted “Cookbook” < “Invoice” instead")


def test_threshold_move_reorders_list_warns_of_competitors_and_can_be_undone(page, review):
    review.send_request("PUT", "/threshold", json=0.99)
    competitor = next(pair for pair in review.get("/pairs")["items"] if not pair["matched"])
    other_target = UNRELATED[1] if competitor["target"]["iri"] != UNRELATED[1] else BOOK[1]
    review.decide({(competitor["source"]["iri"], other_target): "accepted"})
    open_review(page, review)
    slider, order = page.get_by_label("Threshold"), page.locator(".list .labels").all_text_contents()
    slider.press("Home")
    expect(page.locator(".notices")).to_contain_text("compete with an accepted pair")
    assert get_pair_iris(competitor) in review.list_pairs("contested")
    wait_until_idle(page)
    assert page.locator(".list .labels").all_text_contents() != order

    page.get_by_label("Show").select_option("matched")
    search_pairs(
        page, f"{competitor['source']['iri']} {competitor['target']['iri']}", competitor["source"]["label"]
    )
    press_keys(page, "u")
    assert (review.get()["threshold"], len(review.list_pairs("accepted"))) == (0.99, 1)
    expect(page.locator(".list li:not(.empty)")).to_have_count(0)
    press_keys(page, "y")
    assert review.get()["threshold"] == 0.1


@pytest.mark.parametrize("action", ["accept it", "choose another"])
def test_previewed_alternative_replaces_original_pair(page, review, action):
    previewed_pair, other_pair = (
        competitor["pair"] for competitor in review.get_evidence(BOOK)["rivals"][:2]
    )
    open_review(page, review)
    search_pairs(page, "library#book", "Book")
    get_button(page, "Look").first.click()
    expect(page.locator(".profile.target h2")).to_have_text(previewed_pair["target"]["label"])
    page.keyboard.press("a" if action == "accept it" else "2")
    confirm_accept_if_prompted(page, 1)
    expected_pair = get_pair_iris(previewed_pair if action == "accept it" else other_pair)
    assert (review.list_pairs("accepted"), review.list_pairs("rejected")) == ({expected_pair}, {BOOK})


def test_undo_after_reload_restores_row(page, review):
    first, second = review.get("/pairs")["items"][:2]
    open_review(page, review)
    page.keyboard.press("r")
    expect_count(page, "Rejected (1)")
    page.reload()
    expect_selected(page, second)
    press_keys(page, "u")
    expect_selected(page, first)
    page.keyboard.press("a")
    expect_selected(page, second)
    assert (review.list_pairs("accepted"), review.list_pairs("rejected")) == ({get_pair_iris(first)}, set())


def test_each_tab_undoes_own_decision_and_syncs_with_other_tab(page, review):
    first, second = review.get("/pairs")["items"][:2]
    open_review(page, review)
    other_tab = duplicate_tab(page)
    page.keyboard.press("a")
    expect_count(page, "Accepted (1)")
    expect(other_tab.locator(".outcome")).to_contain_text("Accepted")
    press_keys(other_tab, "jr")
    expect_count(page, "Rejected (1)")
    expect(page.locator(".outcome")).to_contain_text("Rejected")
    page.keyboard.press("u")
    expect_selected(page, first)
    assert (review.list_pairs("accepted"), review.list_pairs("rejected")) == (set(), {get_pair_iris(second)})
    expect(get_button(page, "Undo")).to_be_disabled()
    expect(get_button(duplicate_tab(other_tab), "Undo")).to_be_disabled()
    page.get_by_label("Threshold").press("End")
    expect(other_tab.locator(".threshold")).to_contain_text("Threshold 1.00")
    expect_count(other_tab, "Accepted (0)")


def test_stale_tab_overwrites_nothing_and_refreshes(page, review):
    first = review.get("/pairs")["items"][0]
    block_revision_polling(page)
    open_review(page, review)
    other_tab = duplicate_tab(page)
    other_tab.keyboard.press("r")
    expect_count(other_tab, "Rejected (1)")
    page.keyboard.press("a")
    expect(page.locator("#toast")).to_contain_text(
        "has been rejected in the meantime, so nothing was changed"
    )
    expect(page.locator(".outcome")).to_contain_text("Rejected")
    expect_selected(page, first)

    review.send_request("PUT", "/threshold", json=0.8)
    page.get_by_label("Threshold").press("End")
    expect(page.locator("#toast")).to_contain_text("the threshold has been moved")
    expect(page.get_by_label("Threshold")).to_have_value("0.8")
    page.keyboard.press("Escape")

    assert review.rematch() is None
    page.keyboard.press("a")
    expect(page.locator("#toast")).to_contain_text("matched again elsewhere")
    assert (review.list_pairs("accepted"), review.get()["threshold"]) == (set(), 0.8)


def test_key_pressed_during_refresh_is_discarded(page, review):
    first = get_pair_iris(review.get("/pairs")["items"][0])
    open_review(page, review)
    page.route("**/evidence?*", lambda route: page.keyboard.press("a") or route.continue_(), times=1)
    review.decide({first: "rejected"})
    expect(page.locator("#toast")).to_contain_text("What you pressed meanwhile was not applied")
    assert review.list_pairs("rejected") == {first}


def test_decision_with_lost_response_is_shown_and_undoable(page, review):
    open_review(page, review)
    page.route("**/decisions?*", lambda route: route.fetch() and route.abort())
    page.keyboard.press("a")
    expect(page.locator(".outcome")).to_contain_text("Accepted")
    get_button(page, "Undo").click()
    expect_count(page, "Accepted (0)")


def test_page_shows_stored_state_during_server_outage(page, tmp_path, store_directory, review):
    first = review.get("/pairs")["items"][0]
    with ExitStack() as servers:

        def start_server(name, port):
            return servers.enter_context(
                run_server(tmp_path / name, "--reviews", store_directory, "--port", port)
            )

        def kill_server(server):
            worker = server.get_worker()
            server.process.kill()
            server.process.wait()
            worker.kill()

        server = start_server("first", "0")
        port = server.url.rpartition(":")[2]
        open_review(page, ReviewClient(server, review.id))
        with suspend_worker(server):
            progress_tab = page.context.new_page()
            progress_tab.goto(f"{server.url}/#{ReviewClient.start(server).id}")
            progress_tab.wait_for_selector(".stages li")
            kill_server(server)
        expect(progress_tab.get_by_role("alert")).to_contain_text("The server does not answer")
        page.get_by_label("Threshold").press("End")
        expect(page.locator("#toast")).to_contain_text("the server does not answer")
        expect(page.locator(".threshold b")).to_have_text("0.50")
        page.keyboard.press("Escape")
        page.keyboard.type("aj")
        expect(page.get_by_role("alert")).to_contain_text("does not answer")
        expect_selected(page, first)

        start_server("second", port)
        expect(progress_tab.get_by_role("alert")).to_contain_text("the server was stopped before the match")
        expect(page.get_by_role("alert")).to_have_count(0)
        expect(page.locator("#toast")).to_contain_text("shows what is stored again")
        assert review.get()["revision"] == review.get()["matched_at"]
        page.keyboard.press("a")
        expect_count(page, "Accepted (1)")
