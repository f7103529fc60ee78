"""The review page, tested in Chromium."""

import json
import os

from playwright.sync_api import expect

from chromium import NON_LOOPBACK_HOST, SPECIAL_CHARACTER_LABEL
from melt_plugin import read_alignment
from review.client import (
    BOOK,
    LIBRARY,
    PERSON,
    SOURCE,
    TARGET,
    UNRELATED,
    ReviewClient,
    build_ontology,
    get_pair_iris,
    suspend_worker,
)
from review.pages import (
    confirm_accept_if_prompted,
    drop_files,
    expect_count,
    expect_selected,
    get_button,
    open_review,
    press_keys,
    search_pairs,
)
from server.server_process import run_server, wait_until


def test_dropped_files_can_be_reviewed_exported_and_deleted(page, server, tmp_path):
    requested_urls = []
    page.on("request", lambda request: requested_urls.append(request.url))
    page.goto(server.url)
    drop_files(page, "h1", **{path.name: path.read_text() for path in (SOURCE, TARGET)})
    page.get_by_role("button", name="Start the review").click()
    page.wait_for_selector(".evidence")
    search_pairs(page, "library#book", "Book")
    expect(page.locator(".profile.target")).to_contain_text("Publications")
    expect(page.locator(".contributions")).to_contain_text("lexical")
    expect(page.locator('.heat td.matched[title^="Novel = Novels"]')).to_be_visible()
    page.get_by_role("button", name="Reject").click()
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "library-bookshop.sssom.tsv"
    exported = read_alignment(download.value.path())
    assert [(cell.source, cell.target, cell.relation) for cell in exported if cell.reviewed] == [(*BOOK, "%")]
    assert all(url.removeprefix("blob:").startswith(server.url) for url in requested_urls)

    review_link = page.locator(f"[href='#{page.url.partition('#')[2]}']")
    page.get_by_role("link", name="RobINT").click()
    entry = page.locator(".reviews li", has=review_link)
    expect(entry).to_contain_text("1 decided")
    entry.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 decided")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(entry).to_have_count(0)


def test_keystrokes_apply_to_successive_pairs(page, review):
    first, second, _, fourth = map(get_pair_iris, review.get("/pairs")["items"][:4])
    competitor = get_pair_iris(review.get_evidence(fourth)["rivals"][0]["pair"])
    open_review(page, review)
    press_keys(page, "arj1")
    confirm_accept_if_prompted(page, 2)
    assert (review.list_pairs("accepted"), review.list_pairs("rejected")) == (
        {first, competitor},
        {second, fourth},
    )
    page.keyboard.press("u")
    page.keyboard.press("Control+z")
    expect(page.get_by_label("Show")).to_contain_text("Rejected (0)")
    expect(page.locator("#item-1")).to_have_attribute("aria-selected", "true")
    assert review.list_pairs("accepted") == {first}


def test_threshold_change_persists_after_reload(page, review):
    third = review.get("/pairs")["items"][2]
    open_review(page, review)
    page.keyboard.type("jj")
    slider = page.get_by_label("Threshold")
    box = slider.bounding_box()
    slider.drag_to(slider, target_position={"x": box["width"] - 1, "y": 9})
    expect(page.locator(".threshold")).to_contain_text("1.000 in the alignment")
    expect(page.locator(".outcome")).to_contain_text("below the threshold of 1")
    expect_selected(page, third)
    items = review.get("/pairs")["items"]
    page.keyboard.press("ArrowDown")
    expect_selected(page, items[list(map(get_pair_iris, items)).index(get_pair_iris(third)) + 1])
    page.reload()
    expect(page.locator(".outcome")).to_contain_text("below the threshold of 1")


def test_manually_paired_entity_is_reported_missing_after_target_update(page, review):
    open_review(page, review)
    page.get_by_label("Show").select_option("source")
    page.get_by_label("Kind").select_option("class")
    page.wait_for_selector(".list .out")
    # The entity search dialog opens before the list's search request has been sent.
    page.keyboard.type("/loan\nt")
    page.get_by_role("dialog").get_by_label("Search").fill("customer")
    expect(page.locator(".results .option")).to_have_count(1)
    expect(page.locator(".results")).to_contain_text(UNRELATED[1])
    page.keyboard.press("Enter")
    expect(page.locator(".notices")).to_contain_text("That was the last of this list")
    expect(page.locator(".list .accepted")).to_contain_text("Customer")
    assert (review.list_pairs("accepted"), review.list_pairs("rejected")) == ({UNRELATED}, set())

    page.get_by_role("button", name="Match again").click()
    new_target = TARGET.read_bytes().replace(b":C08 a", b":C99 a")
    drop_files(page, "dialog h2", **{"target-2.ttl": new_target.decode()})
    page.get_by_role("button", name="Match", exact=True).click()
    page.get_by_role("button", name="List them").click()
    expect(page.locator(".list li")).to_have_count(len(vanished_pairs := review.list_pairs("vanished")))
    page.locator(".list .accepted").click()
    expect(page.locator(".outcome")).to_contain_text("accepted in review. The target is not in its graph")
    page.get_by_role("button", name="Clear").click()
    expect_count(page, f"Vanished terms ({len(vanished_pairs) - 1})")


def test_match_can_be_cancelled_and_error_names_invalid_file(page, server):
    wait_until(lambda: server.get_health()["status"] == "ready")
    with suspend_worker(server):
        page.goto(f"{server.url}/#{ReviewClient.start(server).id}")
        expect(page.locator(".stages")).to_contain_text("Waiting")
        page.get_by_role("button", name="Cancel").click()
        expect(page.locator(".drop.source")).to_be_visible()
        expect(page.get_by_role("alert")).to_have_text("the match was cancelled")
    page.set_input_files("[name=source]", SOURCE)
    page.set_input_files("[name=target]", {"name": "空 a.owl", "mimeType": "text/plain", "buffer": b""})
    page.get_by_role("button", name="Start the review").click()
    expect(page.get_by_role("alert")).to_contain_text("空 a.owl: the file is empty")
    expect(page.locator(".drop.filled .file-name")).to_have_text(["library.ttl", "空 a.owl"])
    drop_files(page, "h1", **{"shop.ttl": TARGET.read_text()})
    expect(page.locator(".drop.filled .file-name")).to_have_text(["library.ttl", "shop.ttl"])
    page.get_by_role("button", name="Start the review").click()
    expect(page.locator("header h1")).to_have_text("library.ttl ↔ shop.ttl (bookshop)")


def test_changed_file_and_empty_result_are_named(page, server, tmp_path):
    (source := tmp_path / "tools.ttl").write_text(":unfinished")
    page.goto(server.url)
    page.set_input_files("[name=source]", source)
    target = build_ontology("b", ":nests a owl:ObjectProperty .").encode()
    page.set_input_files("[name=target]", {"name": "birds.ttl", "mimeType": "text/turtle", "buffer": target})
    get_button(page, "Start the review").click()
    expect(page.get_by_role("alert")).to_contain_text("tools.ttl")
    source.write_text(build_ontology("a", ":Hammer a owl:Class ."))
    os.utime(source, (0, 0))
    get_button(page, "Start the review").click()
    expect(page.locator("#toast")).to_contain_text("tools.ttl has changed or moved since it was chosen")
    page.set_input_files("[name=source]", source)
    get_button(page, "Start the review").click()
    expect(page.locator(".list")).to_contain_text("No pairs were found")
    expect_count(page, "Unmatched sources (1)")


def test_failed_background_match_shows_error(page, review):
    with suspend_worker(review.server):
        failing_review = ReviewClient.start(review.server, target=":left :running")
        review.send_request("POST", "/match", files={"target": ("release.ttl", b"")})
        page.goto(f"{review.server.url}/#{failing_review.id}")
        page.get_by_role("link", name="Leave it running").click()
        expect(page.locator(".reviews li", has_text="being matched")).to_have_count(2)
        error_count = page.locator(".cause").count()
    expect(page.locator(".cause")).to_have_count(error_count + 2)
    expect(page.locator(".reviews")).to_contain_text(f"Not matched: {failing_review.wait_for_match()}")
    open_review(page, review)
    expect(page.get_by_role("alert")).to_contain_text("release.ttl: the file is empty")
    get_button(page, "Dismiss").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    assert review.wait_for_match() is None


def test_entity_search_ranks_best_candidate_first_and_allows_preview(page, review):
    open_review(page, review)
    search_pairs(page, "cookbook", "Cookbook")
    search_dialog = page.get_by_role("dialog")
    page.keyboard.press("t")
    expect(search_dialog.locator(".option").first).to_contain_text("Cookery books")
    page.keyboard.type("zzz")
    expect(search_dialog).to_contain_text("No name, id or value")
    page.keyboard.press("Enter")
    expect(search_dialog).to_be_visible()
    page.keyboard.press("Escape")
    expect(search_dialog).to_have_count(0)

    page.keyboard.press("t")
    search_dialog.get_by_label("Search").fill("amount")
    expect(search_dialog.locator(".option")).to_have_count(1)
    get_button(page, "Look first").click()
    expect(page.locator(".profile h2")).to_have_text(["Cookbook", "amount"])
    page.keyboard.press("a")
    expect(search_dialog).to_contain_text("different kinds: class and data-property")
    page.keyboard.press("Escape")
    get_button(page, "Back").click()
    expect(page.locator(".profile h2")).to_have_text(["Cookbook", "Cookery books"])
    assert review.get()["revision"] == review.get()["matched_at"]


def test_matched_counterpart_can_be_reassigned(page, review):
    open_review(page, review)
    page.get_by_label("Show").select_option("source")
    search_pairs(page, "librarian", "Librarian")
    page.keyboard.press("t")
    page.get_by_role("dialog").get_by_label("Search").fill("person")
    expect(page.locator(".results .option")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("“Person” is already matched with “Person”")
    page.get_by_label("Reject “Person” = “Person”").check()
    get_button(page, "Accept it").click()
    expect(page.locator(".list .accepted")).to_be_visible()
    assert (review.list_pairs("accepted"), review.list_pairs("rejected")) == (
        {(LIBRARY + "Librarian", PERSON[1])},
        {PERSON},
    )


def test_search_shows_result_counts_for_other_lists(page, review):
    review.decide({PERSON: "accepted"})
    open_review(page, review)
    page.get_by_label("Search").fill("person")
    expect_count(page, "To review (0)")
    get_button(page, "Accepted (1)").click()
    expect(page.locator(".list .accepted")).to_contain_text("Person")


def test_focused_list_menu_handles_arrow_keys(page, review):
    open_review(page, review)
    page.get_by_label("Show").focus()
    for _ in range(2):
        page.keyboard.press("ArrowDown")
    expect(page.get_by_label("Show")).to_have_value("accepted")
    expect(page.locator(".list")).to_have_text("Nothing is on this list.")


def test_record_comparison_and_grouped_evidence_are_shown(page, review):
    open_review(page, review)
    search_pairs(page, "b2", "b2")
    agreeing_cells = page.locator(".records .agree").first.locator("th, td")
    expect(agreeing_cells).to_have_text(["isbn", "978-0-00-000002-6", "=", "ISBN", "9780000000026"])
    expect(page.locator(".records .overlap")).to_contain_text("The Modern Prometheus")
    expect(page.locator(".contributions .for")).to_contain_text("values in common")
    expect(page.locator(".contributions .against")).to_be_visible()


def test_all_alternatives_fit_in_laptop_viewport(page, server):
    text = "A definition that goes on for some lines. " * 12
    classes = " ".join(
        f':Vein{n} a owl:Class ; rdfs:label "vein {n}" ; skos:definition "{text}" .' for n in "ABCDEFGH"
    )
    review = ReviewClient.create_matched(
        server, source=build_ontology("a", classes), target=build_ontology("b", classes)
    )
    page.set_viewport_size({"width": 1280, "height": 800})
    open_review(page, review)
    expect(page.locator(".competitors li").nth(6)).to_be_attached()
    expect(page.locator(".competitors li").last).to_be_in_viewport(ratio=1)
    page.locator(".competitor bdi").first.evaluate("label => label.append(' of the lower limb'.repeat(5))")
    assert page.locator(".competitor").first.evaluate("label => label.scrollWidth <= label.clientWidth")


def test_label_with_markup_is_rendered_as_text(page, server):
    source = SOURCE.read_text() + f":Person rdfs:label {json.dumps(SPECIAL_CHARACTER_LABEL)} .\n"
    review = ReviewClient.create_matched(server, source=source)
    review.decide({PERSON: "accepted"})
    open_review(page, review)
    page.get_by_label("Show").select_option("accepted")
    expect(page.locator(".outcome")).to_contain_text("Accepted")
    assert page.text_content(".profile.source h2") == SPECIAL_CHARACTER_LABEL
    assert page.text_content(".list .labels span") == SPECIAL_CHARACTER_LABEL
    expect(page.locator("#bold")).to_have_count(0)


def test_phone_viewport_has_no_horizontal_overflow(page, review):
    page.set_viewport_size({"width": 360, "height": 740})
    open_review(page, review)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_page_prompts_for_token_on_non_loopback_host(page, tmp_path, monkeypatch, store_directory, review):
    monkeypatch.setenv("ROBINT_REVIEW_TOKEN", "a-token-for-these-tests")
    with run_server(tmp_path, "--host", "0.0.0.0", "--reviews", store_directory) as server:
        page.goto(f"{server.url.replace('127.0.0.1', NON_LOOPBACK_HOST)}/#{review.id}")
        page.get_by_label("Token", exact=True).fill("a-token-from-last-week")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("That token is not the server's.")
        get_button(page, "Cancel").click()
        get_button(page, "Give the token").click()
        page.get_by_label("Token", exact=True).fill("a-token-for-these-tests")
        page.keyboard.press("Enter")
        page.wait_for_selector(".evidence")
        page.keyboard.press("a")
        expect(page.get_by_label("Show")).to_contain_text("Accepted (1)")

        page.evaluate("sessionStorage.setItem('token', 'a-token-from-last-week')")
        get_button(page, "Cancel").click()
        get_button(page, "Give the token").click()
        page.get_by_label("Token", exact=True).fill("a-token-for-these-tests")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_count(0)
        review.decide({UNRELATED: "rejected"})
        expect_count(page, "Rejected (1)")
